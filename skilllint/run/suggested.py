"""What the commands in a skill's instructions would do, if the model ran them as they are written.

A fence is an example, not a program: it has prompts, output and `<placeholders>` in it, and an `exit` ends nothing. So
it is first made into shell of the same shape, and only the changes that we are sure of are kept.
"""

import re
from collections.abc import Iterator

from skilllint.catalogue.data import Catalogue
from skilllint.engine.entry import follow_snippet
from skilllint.engine.machine.world import Provisions, World
from skilllint.languages import load_language
from skilllint.model.facts import Effect
from skilllint.model.snippets import Snippet
from skilllint.skill.body import manifest_positions
from skilllint.skill.markdown import SHELL_FENCES, fences
from skilllint.skill.model import Skill

_QUOTE_MARKS = re.compile(r"^[ \t]*(?:>[ \t]?)+", re.MULTILINE)
_PROMPT = re.compile(r"[ \t]*[$%] ")
_PLACEHOLDER = re.compile(r"(?<!<)<(?=[^\s<(&])[^<>\n;]{0,60}(?<=[^\s=-])>")
_ENDING = re.compile(r"\b(?:exit|exec)\b")
# In a fence with no language, `>` is more often an arrow or a quotation than a redirection.
_REDIRECTION = re.compile(r"[&\d]?[<>]")


def suggested_effects(skill: Skill, catalogue: Catalogue) -> Iterator[Effect]:
    if skill.is_aetheris:
        return
    positions = manifest_positions(skill)
    text = positions.text
    lines = text.split("\n")
    world = World({}, catalogue, load_language, Provisions())
    for fence in fences(text, positions.offset(skill.header.body_line)):
        if fence.info and fence.info not in SHELL_FENCES:
            continue
        span = positions.span(fence.start, fence.end)
        code = _as_shell(text[fence.start : fence.end], quoted=lines[span.line - 2].lstrip().startswith(">"))
        if not fence.info and not any(map(catalogue.command, _first_words(code))):
            continue
        for effect in follow_snippet(world, Snippet(code, span, runs=False), lines).effects:
            if fence.info or not _REDIRECTION.match(effect.subject):
                yield effect


def _first_words(code: str) -> set[str]:
    return {words[0] for line in code.split("\n") if (words := line.split())}


def _as_shell(code: str, *, quoted: bool) -> str:
    """Every character keeps its place."""
    if quoted:
        code = _QUOTE_MARKS.sub(lambda marks: " " * len(marks[0]), code)
    code = _PLACEHOLDER.sub(lambda found: re.sub(r"[^\w.-]", "_", found[0]), _without_output(code))
    return _ENDING.sub(lambda word: word[0] if _is_subcommand(code, word.start()) else "time", code)


def _is_subcommand(code: str, at: int) -> bool:
    before = code[code.rfind("\n", 0, at) + 1 : at].rstrip()
    return bool(before) and not before.endswith((";", "&", "|", "{", "then", "else"))


def _without_output(code: str) -> str:
    """Where some lines have a prompt, the others are what the commands printed."""
    lines = code.split("\n")
    if not any(map(_PROMPT.match, lines)):
        return code
    kept: list[str] = []
    for line in lines:
        if prompt := _PROMPT.match(line):
            kept.append(" " * prompt.end() + line[prompt.end() :])
        else:
            kept.append(line if kept and kept[-1].endswith(("\\", "|", "&&")) else "")
    return "\n".join(kept)
