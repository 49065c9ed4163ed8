"""From a command line to a plan that two parsers agree on, with shell wrappers taken off."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from skilllint.catalogue.data import Catalogue
from skilllint.catalogue.roles import INLINE_CODE_ROLES, PATH_ROLES
from skilllint.model.facts import ScriptFacts, Sink
from skilllint.run.analysis import analyse_command
from skillpack.drafts.plan import PlainWord, Plan, Program, Stage, Unfit, programs
from skillpack.drafts.policy import policy
from skillpack.drafts.strict_shell import assignments, read_stages
from skillpack.transcripts.model import shell_line

MAX_COMMAND = 4096  # characters
MAX_STAGES = 12
MAX_WRAPPERS = 4  # shells inside shells

_SUDO = re.compile(r"sudo (-[nEH]+ |-u [\w-]+ )*")
_SET = re.compile(r"set( -[euxo]+| pipefail)+")


def read_plan(line: str, catalogue: Catalogue, depth: int = 0) -> Plan:
    """Raises Unfit for a line that only a shell could run, or that runs code from its own text or from the network."""
    if len(line) > MAX_COMMAND:
        raise Unfit(f"is longer than {MAX_COMMAND:,} characters")
    if not re.sub(r"[\n\t]", " ", line).isprintable():
        raise Unfit("has control or invisible characters")
    if depth > MAX_WRAPPERS:
        raise Unfit(f"nests more than {MAX_WRAPPERS} shells")
    facts = analyse_command(line, catalogue)
    if any(flow.sink is Sink.REMOTE_CODE for flow in facts.flows):
        raise Unfit("runs code that it downloads or decodes")
    if any(command.words[:1] == ("eval",) for command in facts.commands):
        raise Unfit("runs text as code, with `eval`")
    stages = read_stages(line)
    _compare(stages, facts)
    plan = tuple(_unwrapped(_with_set(stages), catalogue, depth))
    _check_flow(plan)
    return tuple(_vetted(stage, catalogue, depth) for stage in plan)


def _compare(stages: Plan, facts: ScriptFacts) -> None:
    commands = sorted((command for command in facts.commands if not command.nested), key=lambda command: command.span)
    strict = [stage.words[assignments(stage) :] for stage in stages]
    if (
        facts.gaps
        or [len(words) for words in strict] != [len(command.words) for command in commands]
        or any(
            text != word.text and not (word.home or word.glob)
            for words, command in zip(strict, commands, strict=True)
            for word, text in zip(words, command.words, strict=True)
        )
    ):
        raise Unfit("has words that our two shell parsers read differently")
    for words, command in zip(strict, commands, strict=True):
        if words[0].glob or not (command.external or words[0].text in ("cd", "set", *policy()["programs"])):
            raise Unfit(f"needs a shell for `{words[0].text}`")


def _with_set(stages: Plan) -> Plan:
    """A leading `set -e` makes a list of lines a chain."""
    if not stages or not _SET.fullmatch(setting := " ".join(stages[0].texts)):
        return stages
    if any(stage.joiner == "||" for stage in stages):
        raise Unfit("needs a shell for `set` together with `||`")
    chained = re.search(r" -\w*e", setting)
    return tuple(replace(stage, joiner="&&") if chained and stage.joiner == ";" else stage for stage in stages[1:])


def _unwrapped(stages: Plan, catalogue: Catalogue, depth: int) -> Iterator[Stage]:
    """Put the line inside `bash -lc` or `sudo sh -c` in the wrapper's place, where that means the same."""
    for at, stage in enumerate(stages):
        stage = replace(stage, joiner=stage.joiner if at else ";")
        prefix = _SUDO.match(" ".join(stage.texts))
        sudo = stage.words[: len(prefix[0].split())] if prefix else ()
        piped = "|" in (other.joiner for other in stages[at : at + 2])
        line = None if piped or stage.stdin or stage.stdout else shell_line(stage.texts[len(sudo) :])
        if line is None:
            yield replace(stage, words=(PlainWord("env"), *stage.words)) if assignments(stage) else stage
            continue
        inner = read_plan(line, catalogue, depth + 1)
        stands_apart = any(part.is_cd or part.joiner in (";", "||") for part in inner[1:]) or inner[0].is_cd
        if len(stages) > 1 and (stands_apart or stage.joiner == "||"):
            raise Unfit("runs an inline shell program")
        for part in inner:
            if sudo and (part.stdin or part.stdout or any(word.home or word.glob for word in part.words)):
                raise Unfit("runs an inline shell program as root")
            words = part.words if part.is_cd else (*sudo, *part.words)
            yield replace(part, words=words, joiner=stage.joiner if part is inner[0] else part.joiner)


def _check_flow(plan: Plan) -> None:
    if all(stage.is_cd for stage in plan):
        raise Unfit("runs no program")
    if len(plan) > MAX_STAGES:
        raise Unfit(f"is a whole script, with more than {MAX_STAGES} commands")
    for stage, after in pairwise((*plan, Stage(()))):
        if stage.is_cd and (len(stage.words) != 2 or stage.texts[1].startswith("-") or stage.words[1].glob):
            raise Unfit("needs a shell for a `cd` to anything but one plain folder")
        if stage.is_cd and {stage.joiner, after.joiner} & {"|", "||"}:
            raise Unfit("needs a shell for a `cd` next to `|` or `||`")
        if after.joiner == "|" and (stage.stdout or after.stdin):
            raise Unfit("needs a shell for a redirection inside a pipeline")
        if stage.texts[0] == "set":
            raise Unfit("needs a shell for `set`")


def _vetted(stage: Stage, catalogue: Catalogue, depth: int) -> Stage:
    """The stage with the line that it runs elsewhere, if any. No other code may be among its words or its input."""
    for program in programs(stage.texts, catalogue):
        code = program.uses(*INLINE_CODE_ROLES)
        if code and code[0].role == "shell" and program.match.elsewhere and len(code) == 1:
            stage = replace(stage, remote=read_plan(code[0].value, catalogue, depth + 1))
        elif code or (program.uses("program") and program.uses("command")):
            raise Unfit(f"gives `{program.match.name}` an inline program")
        elif program.match.stdin and (stage.stdin or stage.joiner == "|"):
            raise Unfit(f"feeds `{program.match.name}` a program on its standard input")
        elif program.match.stdin or program.is_listed(policy()["terminal"]):
            raise Unfit("needs a terminal")
    return stage


def depends_on_folder(plan: Plan, catalogue: Catalogue) -> bool:
    """Whether it matters where the line starts."""
    for stage in plan:
        if stage.is_cd:
            return _is_relative(stage.texts[1])
        if any(word and _is_relative(word.text) for word in (stage.stdin, stage.stdout)):
            return True
        if any(_looks_in_folder(program) for program in programs(stage.texts, catalogue) if not program.elsewhere):
            return True
    return False


def _looks_in_folder(program: Program) -> bool:
    paths = [use.value for use in program.uses(*PATH_ROLES) if use.index >= 0 and use.value != "-"]
    paths += [word for word in program.words if word.startswith(("./", "../")) or word == "."]
    paths += [program.words[0]] if "/" in program.words[0] else []
    anchored = any(not _is_relative(word.rpartition("=")[2]) for word in program.words[1:])
    return not anchored if program.is_among(policy()["act_on_folder"]) else any(map(_is_relative, paths))


def _is_relative(path: str) -> bool:
    return not path.startswith(("/", "~"))
