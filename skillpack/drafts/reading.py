"""From a command line to a plan that two parsers agree on, with shell wrappers taken off."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import pairwise

from skilllint.catalogue.credentials import store_at
from skilllint.catalogue.data import Catalogue
from skilllint.catalogue.roles import INLINE_CODE_ROLES, PATH_ROLES
from skilllint.model.facts import Exposure, Sink
from skilllint.model.tiers import Tier
from skilllint.run.analysis import analyse_command
from skillpack.drafts.agreement import check_agreement
from skillpack.drafts.marks import MARK, WordSource, names_in
from skillpack.drafts.placement import check_placement
from skillpack.drafts.plan import (
    PlainWord,
    Plan,
    Program,
    Stage,
    Unfit,
    as_line,
    every_stage,
    flat,
    programs,
    with_words,
)
from skillpack.drafts.policy import policy
from skillpack.drafts.variables import assignments, read_stages
from skillpack.transcripts.model import shell_line

MAX_COMMAND = 4096  # characters
MAX_STAGES = 12  # besides those that only print
MAX_ROUNDS = 200  # commands, with each loop spelled out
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
    plan = _whole(stages := read_stages(line), catalogue, depth, outermost=True)
    check_agreement(stages, facts)
    if sum(not stage.only_prints for stage in every_stage(plan)) > MAX_STAGES:
        raise Unfit(f"is a whole script, with more than {MAX_STAGES} commands")
    plan = _vetted(plan, catalogue, depth)
    if any(names_in(word.text, WordSource.ENVIRONMENT) for stage in flat(plan) for word in stage.words):
        for use in facts.secrets:
            if use.exposure is Exposure.LEAKED:
                raise Unfit(f"would leak a secret: {use.what}")
    return plan


def _whole(stages: Plan, catalogue: Catalogue, depth: int, outermost: bool = False) -> Plan:
    """The stages with no `set` and no wrapper, at any level."""
    plan = tuple(
        replace(
            stage,
            inputs=tuple((mark, _whole(commands, catalogue, depth)) for mark, commands in stage.inputs),
            body=_whole(stage.body, catalogue, depth) if stage.kind == "loop" else (),
        )
        for stage in _unwrapped(_with_set(stages), catalogue, depth, outermost)
    )
    _check_flow(plan)
    return plan


def _with_set(stages: Plan) -> Plan:
    """A leading `set -e` makes a list of lines a chain."""
    if not stages or not _SET.fullmatch(setting := " ".join(stages[0].texts)):
        return stages
    if any(stage.joiner == "||" or stage.body for stage in stages):
        raise Unfit("needs a shell for `set` together with `||` or a loop")
    chained = re.search(r" -\w*e", setting)
    return tuple(replace(stage, joiner="&&") if chained and stage.joiner == ";" else stage for stage in stages[1:])


def _unwrapped(stages: Plan, catalogue: Catalogue, depth: int, outermost: bool) -> Iterator[Stage]:
    """Put the line inside `bash -lc` or `sudo sh -c` in the wrapper's place, where that means the same."""
    for at, stage in enumerate(stages):
        stage = replace(stage, joiner=stage.joiner if at else ";")
        if stage.kind == "command" and (stage.texts[0], stage.texts[-1]) == ("[", "]"):
            stage = replace(stage, words=(PlainWord("test"), *stage.words[1:-1]))
        prefix = _SUDO.match(" ".join(stage.texts))
        sudo = stage.words[: len(prefix[0].split())] if prefix else ()
        piped = "|" in (other.joiner for other in stages[at : at + 2])
        line = (
            None if piped or stage.stdin or stage.stdout or not stage.is_plain else shell_line(stage.texts[len(sudo) :])
        )
        if line is None:
            has_settings = stage.kind == "command" and assignments(stage)
            yield replace(stage, words=(PlainWord("env"), *stage.words)) if has_settings else stage
            continue
        inner = read_plan(line, catalogue, depth + 1)
        if any(MARK.search(word.text) for part in every_stage(inner) for word in part.all_words) and not outermost:
            raise Unfit("runs an inline shell program")
        stands_apart = any(part.is_cd or part.joiner in (";", "||") for part in inner[1:]) or inner[0].is_cd
        stands_apart |= not all(part.is_plain for part in inner)
        if len(stages) > 1 and (stands_apart or stage.joiner == "||"):
            raise Unfit("runs an inline shell program")
        for part in inner:
            uses_shell = part.stdin or part.stdout or any(word.home or word.glob for word in part.words)
            if sudo and (uses_shell or not part.is_plain):
                raise Unfit("runs an inline shell program as root")
            words = part.words if part.is_cd else (*sudo, *part.words)
            yield replace(part, words=words, joiner=stage.joiner if part is inner[0] else part.joiner)


def _check_flow(plan: Plan) -> None:
    if all(stage.is_cd or stage.kind in ("set", "source") for stage in plan):
        raise Unfit("runs no program")
    for stage, after in pairwise((*plan, Stage(()))):
        if stage.is_cd and (len(stage.words) != 2 or stage.texts[1].startswith("-") or stage.words[1].glob):
            raise Unfit("needs a shell for a `cd` to anything but one plain folder")
        if (stage.is_cd or stage.kind == "source") and {stage.joiner, after.joiner} & {"|", "||"}:
            raise Unfit("needs a shell for a `cd` or `source` next to `|` or `||`")
        if stage.body and (stage.joiner == "|" or stage.stdin or stage.stdout):
            raise Unfit("needs a shell for a loop's input or redirection")
        apart = [commands for _, commands in stage.inputs] + [stage.body] * (after.joiner == "|")
        if any(each.is_cd for commands in apart for each in every_stage(commands)):
            raise Unfit("needs a shell for a `cd` in a subshell")
        if after.joiner == "|" and (stage.stdout or after.stdin):
            raise Unfit("needs a shell for a redirection inside a pipeline")
        if stage.kind == "command" and (stage.texts[0] == "set" or stage.words[0].glob):
            raise Unfit(f"needs a shell for `{stage.texts[0]}`")


def _vetted(plan: Plan, catalogue: Catalogue, depth: int) -> Plan:
    """The plan with its loops spelled out and its remote lines read, once each command has been found fit."""
    stages = []
    for before, stage in zip((None, *plan), plan, strict=False):
        if before and stage.joiner == "|" and before.only_prints and before.is_plain:
            stage = replace(stage, fed_text=not any(word.glob for word in before.words))
        for _, commands in stage.inputs:
            if analyse_command(as_line(commands), catalogue).tier is not Tier.READ:
                raise Unfit(f"takes the output of `{as_line(commands)}`, which is not known only to read")
        stage = replace(stage, inputs=tuple((mark, _vetted(inner, catalogue, depth)) for mark, inner in stage.inputs))
        if stage.kind == "loop":
            stage = replace(stage, rounds=_rounds(stage, catalogue, depth))
        elif stage.kind == "source":
            _check_source(stage.texts[0])
        elif stage.kind == "command":
            check_placement(stage, catalogue)
            stage = _with_remote(stage, catalogue, depth)
        stages.append(stage)
    return tuple(stages)


def _rounds(loop: Stage, catalogue: Catalogue, depth: int) -> Plan:
    """A wildcard's matches are judged as values found at run time, and then once more as the wildcard itself."""
    if names_in(loop.variable, WordSource.OUTPUT):
        body = tuple(with_words(stage, partial(_as_one_word, loop.variable)) for stage in loop.body)
        return tuple(flat(_vetted(body, catalogue, depth)))
    if names_in(loop.variable, WordSource.MATCH):
        _vetted(loop.body, catalogue, depth)
    rounds: list[Stage] = []
    for item in loop.words:
        body = tuple(with_words(stage, partial(_put_in, loop.variable, item)) for stage in loop.body)
        rounds += flat(_vetted(body, catalogue, depth))
        if len(rounds) > MAX_ROUNDS:
            raise Unfit(f"has a loop that runs more than {MAX_ROUNDS} commands")
    return tuple(rounds)


def _as_one_word(variable: str, word: PlainWord) -> PlainWord:
    return word._replace(split=word.split and word.text != variable)


def _put_in(variable: str, item: PlainWord, word: PlainWord) -> PlainWord:
    if variable not in word.text:
        return word
    home = word.home or (item.home and word.text.startswith(variable))
    return PlainWord(word.text.replace(variable, item.text), home, word.glob or item.glob)


def _check_source(path: str) -> None:
    if store_at(path):
        raise Unfit(f"may read credentials, in `{path}`")
    if MARK.search(path) or re.fullmatch(policy()["values"]["shell_files"], path.rpartition("/")[2]):
        raise Unfit(f"needs a shell to run `{path}`, which is more than NAME=value lines")


def _with_remote(stage: Stage, catalogue: Catalogue, depth: int) -> Stage:
    """The stage with the line that it runs elsewhere, if any. No other code may be among its words or its input."""
    for program in programs(stage.texts, catalogue):
        code = program.uses(*INLINE_CODE_ROLES)
        if code and code[0].role == "shell" and program.match.elsewhere and len(code) == 1:
            stage = replace(stage, remote=_remote(code[0].value, catalogue, depth))
        elif code or (program.uses("program") and program.uses("command")):
            raise Unfit(f"gives `{program.match.name}` an inline program")
        elif program.match.stdin and (stage.stdin or stage.joiner == "|"):
            raise Unfit(f"feeds `{program.match.name}` a program on its standard input")
        elif program.match.stdin or program.is_listed(policy()["terminal"]):
            raise Unfit("needs a terminal")
    return stage


def _remote(line: str, catalogue: Catalogue, depth: int) -> Plan:
    """The only marks that may be in the line are those of facts, such as the date, which are plain words."""
    plan = read_plan(MARK.sub("0", line), catalogue, depth + 1)
    for stage in every_stage(plan):
        texts = " ".join(word.text for word in stage.all_words)
        if stage.kind == "source" or names_in(texts, WordSource.OUTPUT, WordSource.ENVIRONMENT):
            raise Unfit("needs a shell on the other machine for a value that a draft can't check there")
    return tuple(flat(plan))


def depends_on_folder(plan: Plan, catalogue: Catalogue) -> bool:
    """Whether it matters where the line starts."""
    for stage in plan:
        if stage.is_cd:
            return _is_relative(stage.texts[1])
        if stage.kind == "source" and _is_relative(stage.texts[0]):
            return True
        for each in flat((stage,)):
            files = (each.stdin, each.stdout, *(word for word in each.words[1:] if word.glob or each.is_cd))
            if any(word and _is_relative(word.text) and not each.only_prints for word in files):
                return True
            if each.is_cd:
                return False
            if any(_looks_in_folder(program) for program in programs(each.texts, catalogue) if not program.elsewhere):
                return True
    return False


def _looks_in_folder(program: Program) -> bool:
    paths = [use.value for use in program.uses(*PATH_ROLES) if use.index >= 0 and use.value != "-"]
    if any(not _is_relative(use.value) for use in program.uses("folder")):  # `tar -C /srv app`
        paths = [use.value for use in program.uses(*PATH_ROLES) if use.option and use.value != "-"]
    paths += [word for word in program.words if word.startswith(("./", "../"))]
    paths += ["."] if "." in program.words and not program.only_reads else []  # in `jq .` it is no path
    paths += [program.words[0]] if "/" in program.words[0] else []
    anchored = any(not _is_relative(word.rpartition("=")[2]) for word in program.words[1:])
    return not anchored if program.is_among(policy()["act_on_folder"]) else any(map(_is_relative, paths))


def _is_relative(path: str) -> bool:
    return not (path.startswith(("/", "~")) or MARK.match(path))
