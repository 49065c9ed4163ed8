"""Where in a command a value may stand that is only found when the script runs.

The owner reviews a draft without seeing such values, so none may choose what is run. A word from a command's output
may stand only where a read-tier draft would take any value for a parameter, or be printed. A value from the environment
may only be a token or an address.
"""

import re
from collections.abc import Iterator

from skilllint.catalogue.credentials import is_listed, is_token_variable
from skilllint.catalogue.data import Catalogue
from skilllint.catalogue.operands import operands
from skilllint.catalogue.roles import CODE_ROLES, INTERPRETED_ROLES
from skilllint.model.holes import UNKNOWN
from skillpack.drafts.marks import MARK, WordSource, names_in, pieces
from skillpack.drafts.plan import Program, Stage, Unfit, programs
from skillpack.drafts.policy import policy

_HOST = re.compile(r"(?:\w+://)?(?:[^/@]*@)?([^/:?#]*)")


def check_placement(stage: Stage, catalogue: Catalogue) -> None:
    """Raises Unfit. The stage's fixed loop words must have been put in."""
    if stage.is_plain:
        return
    for file in filter(None, (stage.stdin, stage.stdout, *(word for word in stage.words if word.glob or stage.is_cd))):
        if names_in(file.text, WordSource.OUTPUT, WordSource.ENVIRONMENT):
            raise Unfit(f"may read credentials or change any file, since `{file.text}` could be any path")
    chain = list(programs(stage.texts, catalogue))
    for at, origin, value in _values(stage):
        program = next(program for program in reversed(chain) if program.start <= at)
        roles = {use.role for use in program.match.uses if value in use.value and use.role != "command"}
        is_code = roles & (INTERPRETED_ROLES | CODE_ROLES) and not (
            origin is WordSource.FACT and program.match.elsewhere
        )
        if is_code or program.start == at or (stage.texts[0] == "printf" and at == 1):
            raise Unfit(f"lets `{value}` become a command or code")
        if origin is WordSource.ENVIRONMENT:
            _check_setting(value, stage.texts[at], program, roles)
        elif origin is WordSource.OUTPUT and not stage.only_prints:
            _check_output(stage, program, roles, catalogue)
        elif origin is WordSource.MATCH and roles & {"url", "host", "body", "domain"}:
            raise Unfit(f"sends local files' names out, with `{program.match.name}`")


def _values(stage: Stage) -> Iterator[tuple[int, WordSource, str]]:
    for at, text in enumerate(stage.texts):
        yield from ((at, WordSource(found["origin"]), found[0]) for found in MARK.finditer(text))


def _check_setting(value: str, word: str, program: Program, roles: set[str]) -> None:
    if program.match.name == "env" and is_token_variable(word.partition("=")[0]):
        return
    if not (program.reaches_network or "password" in roles) or roles.difference(policy()["values"]["setting_roles"]):
        raise Unfit(f"would print or misuse `{value}`: a draft takes only a token or an address from the environment")
    is_token = any(map(is_token_variable, names_in(value, WordSource.ENVIRONMENT)))
    for use in program.uses("url", "host"):
        found = _HOST.match(use.value)
        if found and value in found[1] and (is_token or len(pieces(found[1])) > 1):
            raise Unfit(f"lets `{value}` change the host that `{program.match.name}` contacts")


def _check_output(stage: Stage, program: Program, roles: set[str], catalogue: Catalogue) -> None:
    name = program.match.name
    if stage.stdout and stage.stdout.text != "/dev/null":
        raise Unfit("writes words from a command's output, which a draft can't limit to those seen")
    for probe in (UNKNOWN, *policy()["operands"]["probes"]):
        # Output that is split may reach a later operand, as the second one of `uniq`, which is written to.
        words = [MARK.sub(probe, word.text) for word in stage.words for _ in range(3 if word.split else 1)]
        for trial in programs(words, catalogue):
            if not trial.only_reads:
                raise Unfit("acts on names from a command's output, which a draft can't limit to those seen")
            if trial.match.credentials or trial.shows_settings:
                raise Unfit(f"may read credentials, with `{name}` on names from a command's output")
    if (
        is_listed("commands", "names_only", name)
        and not roles & {"pattern", "host", "url"}
        and not program.uses("command")
    ):
        return
    if program.reaches_network and (not roles or roles & {"url", "host", "body", "domain"}):
        raise Unfit(f"sends local files or data out, with `{name}`")
    if not roles or not all(map(_is_open, roles)):
        raise Unfit(f"may read credentials, since a command's output chooses what `{name}` shows")


def _is_open(role: str) -> bool:
    kind = operands().get(role)
    closed = (*policy()["operands"]["seen_only"], *policy()["values"]["not_from_output"])
    return kind is not None and role not in closed and bool(kind.pattern or kind.maximum)
