"""Sorts a command's words into subcommands, options and operands, as the command itself would."""

from collections.abc import Sequence
from itertools import pairwise

from skilllint.catalogue.data import Catalogue
from skilllint.catalogue.entries import CommandEntry
from skilllint.catalogue.roles import LINE_STARTING_ROLES, NO_ROLE
from skilllint.model.globs import fnmatchcase
from skilllint.model.holes import HOLE, NUMBER, UNKNOWN_WORDS, is_known
from skilllint.model.records import NamedTuple, dataclass, field
from skilllint.model.regexes import regex

_HELP_FLAGS = frozenset({"--short", "--client", "--json", "-a", "--all"})
_HELP_VALUES = dict.fromkeys(("-o", "--output", "--format"), (NO_ROLE,))
_ASSIGNMENT = regex(rf"(?:\w|{HOLE.pattern})+=")


class Option(NamedTuple):
    name: str
    value: str | None
    at: int  # the index of the word that holds the value
    nth: int = 0  # for an option that takes several values
    abbreviation: str = ""  # as it was written, if it only starts like `name`


@dataclass(slots=True)
class Level:
    """The words that belong to a command, or to one of its subcommands."""

    entry: CommandEntry
    path: list[str]  # its name, and any groups that follow the name
    options: list[Option] = field(default_factory=list)
    operands: list[int] = field(default_factory=list)
    unknown_options: bool = False  # a word may be any option
    is_lost: bool = False  # the last word of `path` is no subcommand that we know, so the rest was not read
    is_help: bool = False  # the word `help` or `version`, which any command with subcommands is taken to know
    inert: list[int] = field(default_factory=list)  # the words that can't be options

    @property
    def has_unknown_subcommand(self) -> bool:
        return self.is_lost or ("groups" in self.entry.syntax and len(self.path) > 1)

    @property
    def asks_for_help(self) -> bool:
        if self.is_help or self.operands or self.is_lost or not self.options:
            return self.is_help
        return all(option.name in self.entry.help and option.value is None for option in self.options)


def split_levels(name: str, entry: CommandEntry, words: Sequence[str], catalogue: Catalogue) -> list[Level]:
    levels = [Level(entry, [name])]
    at = _read_bundle(levels[0], words) if "bundled" in entry.syntax else 1
    options_ended = False
    while at < len(words) and not levels[-1].is_lost:
        level, word = levels[-1], words[at]
        if word == "--" and not options_ended:
            options_ended, at = True, at + 1
        elif not options_ended and _is_option(level, word):
            at = _read_option(level, words, at)
            last = level.options[-1]
            role = level.entry.options.get(last.name, ("",))[:1]
            if role == ("module",) and (module := level.entry.subcommand(last.value or "", catalogue)):
                level.options.pop()
                levels.append(Level(module, [last.name, last.value or ""]))
            elif role in (("module",), (level.entry.settings.get("language"),)):
                options_ended = True
        elif ("assignments" in level.entry.syntax and not level.operands and _ASSIGNMENT.match(word)) or (
            level.entry.subcommands and _expects_subcommand(level) and _descend(levels, words[at:], catalogue)
        ):
            at += 1
        else:
            starts_line = _role_of_next_operand(level) in LINE_STARTING_ROLES
            level.unknown_options |= UNKNOWN_WORDS in word and not options_ended and not starts_line
            level.inert += [at] if options_ended else []
            options_ended |= starts_line or ("ordered" in level.entry.syntax and not level.entry.subcommands)
            level.operands.append(at)
            at += 1
    return levels


def _role_of_next_operand(level: Level) -> str:
    slots, count = level.entry.slots, len(level.operands)
    if count >= len(slots) or (count and any(slot.many for slot in slots[:count])):
        return ""
    return slots[count].role


def _expects_subcommand(level: Level) -> bool:
    entry = level.entry
    if not entry.subcommands or entry.runs_modules:
        return False
    if any(slot.role == "subcommand" for slot in entry.slots):
        return _role_of_next_operand(level) == "subcommand"
    return not level.operands


def _descend(levels: list[Level], rest: Sequence[str], catalogue: Catalogue) -> bool:
    """Take the first of these words as a subcommand or a group of them. False if it is an operand after all."""
    level, word = levels[-1], rest[0]
    entry, role = level.entry, _role_of_next_operand(level)
    is_blank = HOLE.fullmatch(word.removeprefix(UNKNOWN_WORDS)) and role not in LINE_STARTING_ROLES
    if is_blank and UNKNOWN_WORDS not in word and all(name.startswith("-") for name in entry.subcommands):
        is_blank = None  # one value is taken for an operand, and not for an option
    child = entry.subcommand(word, catalogue) if is_known(word) else None
    if child and not _is_group(entry, child, rest):
        levels.append(Level(child, [word]))
    elif not child and _asks_for_help(level, rest):
        levels.append(Level(_help_entry(entry), [word], is_help=True))
    elif entry.slots and role != "subcommand" and not is_blank:
        return False
    else:
        level.path.append(word)
        level.is_lost = "groups" not in entry.syntax or not is_known(word) or not _may_be_group(entry, word)
    return True


def _may_be_group(entry: CommandEntry, word: str) -> bool:
    return not entry.groups or any(fnmatchcase(word, glob) for glob in entry.groups)


def _is_group(entry: CommandEntry, child: CommandEntry, rest: Sequence[str]) -> bool:
    """Whether a word that could be the verb names a group, as `query` does in `az … query delete`."""
    if entry.is_open or "groups" not in entry.syntax or len(rest) < 2 or rest[1].startswith("-"):
        return False
    if child.subcommands or child.slots:
        return False
    if "verb-last" in entry.syntax:
        return True
    reads = child.settings.get("effect", "read") == "read" and not child.clauses
    return reads and rest[1] in entry.subcommands and _may_be_group(entry, rest[0])


def _asks_for_help(level: Level, rest: Sequence[str]) -> bool:
    """After a word that may be an unknown verb, `version` may be its operand."""
    if rest[0] == "version" and (level.entry.is_open or len(level.path) == 1):
        return not any(not word.startswith("-") and before not in _HELP_VALUES for before, word in pairwise(rest))
    return rest[0] == "help"


def _help_entry(parent: CommandEntry) -> CommandEntry:
    named = _HELP_FLAGS.union(_HELP_VALUES, parent.flags)
    return CommandEntry(options=_HELP_VALUES, flags=parent.flags, named=named, is_open=parent.is_open)


def _is_option(level: Level, word: str) -> bool:
    """A listed option need not start with a dash (`of=a`), and a subcommand may (`firewall-cmd --reload`)."""
    entry, (name, equals, _) = level.entry, word.partition("=")
    if not word.startswith("-"):
        return name + equals in entry.options or word in entry.attached
    if name in entry.options or name in entry.flags or name in entry.attached or name in entry.help:
        return True
    is_named = entry.subcommands and entry.spelling(word) is not None
    return word != "-" and not (is_named and (entry.is_open or _expects_subcommand(level)))


def _read_option(level: Level, words: Sequence[str], at: int) -> int:
    """Read the option, or cluster of options, in `words[at]`. Returns the index of the next word to read."""
    entry, word = level.entry, words[at]
    name, equals, value = word.partition("=")
    if not word.startswith("-"):
        return _read_values(level, name + equals, value if equals else None, words, at)
    if word.startswith("--") or "long" in entry.syntax or (len(name) > 2 and _is_whole(entry, name)):
        level.unknown_options |= not is_known(name.replace(NUMBER, ""))
        full, start = _full_name(entry, name), len(level.options)
        at = _read_values(level, full, value if equals else None, words, at)
        if full != name and full.lstrip("-") != name.lstrip("-"):
            level.options[start:] = [option._replace(abbreviation=name) for option in level.options[start:]]
        return at
    for end, letter in enumerate(word[1:], 2):
        name, rest = f"-{letter}", word[end:]
        level.unknown_options |= not (letter.isascii() or letter == NUMBER or is_known(letter))
        if entry.options.get(name) or name in entry.attached:
            return _read_values(level, name, rest.removeprefix("=") if rest else None, words, at)
        level.options.append(Option(name, None, at))
    return at + 1


def _is_whole(entry: CommandEntry, name: str) -> bool:
    """Whether `-name` is one option, in a tool that takes clusters of letters too."""
    return name in entry.options or (not entry.is_open and name in entry.named)


def _read_values(level: Level, name: str, attached: str | None, words: Sequence[str], at: int) -> int:
    roles = level.entry.options.get(name, ())
    is_left_out = roles == ("count",) and "".join(words[at + 1 : at + 2]).startswith("--")  # `journalctl -n --rotate`
    wanted = 0 if name in level.entry.attached or is_left_out else len(roles)
    count = 0
    if attached is not None:
        level.options.append(Option(name, attached, at))
        level.unknown_options |= UNKNOWN_WORDS in attached
        count = 1
    while count < wanted and at + 1 < len(words):
        at += 1
        level.options.append(Option(name, words[at], at, count))
        count += 1
        if UNKNOWN_WORDS in words[at]:
            level.unknown_options = True
        else:
            level.inert.append(at)
    if not count:
        level.options.append(Option(name, None, at))
    return at + 1


def _full_name(entry: CommandEntry, name: str) -> str:
    """The spelling that the entry uses: GNU tools take any unique start of a name, and Go tools one dash or two."""
    if name in entry.options:
        return name
    if "long" in entry.syntax and name.startswith("--") and name[1:] in _names(entry):
        return name[1:]
    if not entry.is_open:
        return _acting_option(entry, name)
    if "long" in entry.syntax:
        return name
    if "abbreviated" in entry.syntax and name not in _names(entry):
        return min((known for known in _names(entry) if known.startswith(name)), key=len, default=name)
    return name


def _acting_option(entry: CommandEntry, start: str) -> str:
    """The start of an option that acts is taken for that option. The start of a harmless one proves nothing."""
    if start in entry.named or start in entry.help or not start.startswith("--"):
        return start
    return min(sorted(name for name in entry.acting if name.startswith(start)), key=len, default=start)


def _names(entry: CommandEntry) -> list[str]:
    tested = (test.subject for clause in entry.clauses for condition in clause.conditions for test in condition.tests)
    return [*entry.options, *entry.attached, *entry.dry, *tested, *(() if entry.is_open else entry.named)]


def _read_bundle(level: Level, words: Sequence[str]) -> int:
    """Read options written as `tar xzf FILE`, whose values follow in the order of the letters."""
    if len(words) < 2 or words[1].startswith("-"):
        return 1
    level.unknown_options = not is_known(words[1])
    at = 2
    for letter in words[1]:
        at = _read_values(level, f"-{letter}", None, words, at - 1)
    return at
