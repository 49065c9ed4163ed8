"""What a command may do with its words, by the same catalogue that the full analysis asks."""

from collections.abc import Iterator, Sequence, Set

from skilllint.catalogue.commands import match_command, program_name
from skilllint.catalogue.data import Catalogue
from skilllint.catalogue.match import values_of
from skilllint.catalogue.roles import CHANGING_ROLES, RUNNING_ROLES
from skilllint.gate.conduct import BUILTINS, INDIRECT, INERT, Conduct, by_lists, has_pattern, is_redefined
from skilllint.gate.plain import COMPUTED, NoProofError, PlainCommand
from skilllint.model.data import Table
from skilllint.model.facts import EffectKind
from skilllint.model.globs import fnmatchcase
from skilllint.model.holes import HOLE
from skilllint.model.records import dataclass


@dataclass(frozen=True)
class _BuiltIn(Catalogue):
    """Gives up at an entry that the owner has changed, also where another entry is `like` it."""

    redefined: Sequence[str] = ()

    def command(self, name: str) -> Table | None:
        if is_redefined(name, self.redefined):
            raise NoProofError
        return super().command(name)


def by_catalogue(commands: Sequence[PlainCommand], redefined: Sequence[str]) -> list[Conduct]:
    """Of each command, and of any that it wraps."""
    catalogue, variables = _BuiltIn(redefined=redefined), {each.variable for each in commands if each.variable}
    return [conduct for command in commands for conduct in _conducts(command, variables, catalogue)]


def _conducts(command: PlainCommand, variables: Set[str], catalogue: Catalogue) -> Iterator[Conduct]:
    """`variables` are those that may have been set for it."""
    program, listed = command.words[0], by_lists(command)
    is_listed = program in INERT | BUILTINS | {"cd", "pushd"} or program_name(program) in INDIRECT
    if is_listed or any(COMPUTED in word for word in command.words):
        yield listed
        return
    if not (match := match_command(command.words, catalogue)):
        yield Conduct(command, runs_file="/" in program, runs_text=False)
        return
    roles = {use.role for use in match.uses}
    if running := [use.index for use in match.uses if use.role in RUNNING_ROLES]:
        folders = [*command.words[1 : max(0, *running)], *values_of(match, "folder")]  # as in `env -C DIR sh a.sh`
        if has_pattern(folders):
            raise NoProofError
    is_hooked = any(fnmatchcase(name, glob) for name in variables for glob in match.environment)
    runs_text = is_hooked or bool(match.stdin or roles & RUNNING_ROLES - {"script", "module", "command"})
    runs_file = runs_text or "/" in program or bool(roles & {"script", "module"})
    names_files = runs_file or "command" in roles or match.effect is EffectKind.OPAQUE
    yield Conduct(command._replace(writes=bool(roles & CHANGING_ROLES)), names_files, runs_file, runs_text)

    for inner in (use for use in match.uses if use.role == "command" and use.words):
        settings = [word.partition("=") for word in command.words[: max(inner.index, 0)] if "=" in word]  # for `env`
        yield from (by_lists(PlainCommand((":", value), variable=name)) for name, _, value in settings)
        words = [HOLE.sub(COMPUTED, word) for word in inner.words]
        if match.feeds:
            holder = match.placeholder
            words = [word.replace(holder, COMPUTED) for word in words] if holder else [*words, COMPUTED]
        yield from _conducts(command._replace(words=tuple(words)), {*variables, *(s[0] for s in settings)}, catalogue)
