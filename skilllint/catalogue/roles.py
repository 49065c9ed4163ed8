"""The roles that an operand or argument can play, and every set of them. docs/catalogue.md says what each means.

A role is a word in the catalogue's data. Any word that isn't here only names an operand for drafts, and has no effect.
Each analysed language is a role too, whose value is code in that language, so a new language needs no edit here.
"""

from skilllint.model.languages import ANALYSED

NO_ROLE = "_"

# Files.
CHANGING_ROLES = frozenset({"output", "deleted", "moved"})
PATH_ROLES = CHANGING_ROLES | {"path", "folder", "upload", "script"}

# Code. The role `code` is for a language that we don't read, and `program` for a tool's own small one, such as awk.
SHELL = "shell"  # for a library call, a command line that the system's shell is started for
LANGUAGE_ROLES = ANALYSED
INLINE_CODE_ROLES = LANGUAGE_ROLES | {"code"}  # the value is the code itself
CODE_ROLES = INLINE_CODE_ROLES | {"script", "module"}  # or it names the code
INTERPRETED_ROLES = INLINE_CODE_ROLES | {"script", "program", "sql"}  # whoever writes the value chooses what happens
RUNNING_ROLES = CODE_ROLES | {"command", "sql"}
LINE_STARTING_ROLES = frozenset({"command", "script", "shell"})  # the options after such an operand are its own

# The arguments of a library call that starts a process: what it runs, and the process's surroundings.
COMMAND_ROLES = frozenset({"argv", "shell", "script"})
PROCESS_ROLES = frozenset({"stdin", "folder", "environment", "child"})
LAUNCHING_ROLES = LANGUAGE_ROLES | COMMAND_ROLES | PROCESS_ROLES

# With one of these, a command or a library call may change or run something.
ACTING_ROLES = CHANGING_ROLES | RUNNING_ROLES | {"program", "method"}
ACTING_API_ROLES = CHANGING_ROLES | LANGUAGE_ROLES | COMMAND_ROLES

NETWORK_ROLES = frozenset({"url", "host", "body"})
_MINOR_ROLES = frozenset(
    {"literal", "subcommand", "setting", "placeholder", "endpoint", "remote", "socket", "address", "password", "login"}
)
ROLES = ACTING_ROLES | PATH_ROLES | NETWORK_ROLES | LAUNCHING_ROLES | _MINOR_ROLES | {NO_ROLE}

# A word that is nearly one of these is refused as a slip. The set must not grow with the registry: a configuration
# that names an operand `sharp` would stop loading because `csharp` is close to it.
EASILY_MISSPELT_ROLES = (
    (ACTING_ROLES - LANGUAGE_ROLES) | PATH_ROLES | NETWORK_ROLES | {NO_ROLE, "shell", "python", "javascript"}
)
