"""A draft's description: what it does, the command, and every file that it writes.

Every model reads a description, asked or not, so free text from a log is left out of it. That is an argument with three
plain words in a row, which a pattern, a format or a filter seldom has.
"""

import re
from collections.abc import Iterator
from itertools import groupby
from textwrap import shorten

from skilllint.catalogue.data import Catalogue
from skilllint.catalogue.match import gravity
from skilllint.model.tiers import Tier
from skillpack.drafts.manifest import template
from skillpack.drafts.marks import MARK, unmarked
from skillpack.drafts.naming import purpose, subjects
from skillpack.drafts.plan import NULL_DEVICE, Plan, Stage, Unfit, flat, programs
from skillpack.drafts.recipe import Recipe
from skillpack.drafts.script import listed
from skillpack.drafts.variables import read_stages

MAX_DESCRIPTION = 1024
_MAX_LINE = 500  # of a read; the line of a change is never cut
_PLAIN_WORD = re.compile(r"[\w./=,@%+~*:?$&…-]{1,120}", re.ASCII)
_PATTERN = re.compile(r"[ -_a-~]{1,120}")
_PROSE = re.compile(r"""[A-Za-z][.,:;!?'"]*( +['"]*[A-Za-z][A-Za-z'-]*[.,:;!?'"]*){2}(?![\w(])""")
_SQL_WORD = re.compile(r"\b(select|from|where|order by|group by|limit|desc|show)\b", re.IGNORECASE)
_FOR_HEADER = str.maketrans("<>", "\u2039\u203a", "\\")  # a header can hold none of these
_VERBS = {"output": "writes", "deleted": "deletes", "moved": "moves"}


def describe(recipe: Recipe, tier: Tier, catalogue: Catalogue) -> str:
    plan = template(recipe)
    line, found = _line(plan, catalogue), subjects(recipe.filled(), catalogue)
    if tier is Tier.READ:
        line = shorten(line, _MAX_LINE, placeholder=" …")
        shown = dict.fromkeys(purpose(program)[1] for program in found if not program.match.elsewhere)
        is_told = shown and all(shown)
        return f"Shows {listed(list(shown))}, with `{line}`." if is_told else f"Shows the output of `{line}`."
    changes = (program.match for program in found if gravity(program.match.effect) > 1)
    does = ", then ".join(dict.fromkeys(unmarked(match.does) for match in changes if match.does))
    text = f"{does[0].upper()}{does[1:]}, with `{line}`." if does else f"Runs `{line}`."
    if writes := ", ".join(dict.fromkeys(_writes(plan, catalogue))):
        text += f" It {writes}."
    if len(text) > MAX_DESCRIPTION:
        raise Unfit(f"does more than a description of {MAX_DESCRIPTION:,} characters can show")
    return text


def _writes(plan: Plan, catalogue: Catalogue) -> Iterator[str]:
    """A header can't hold `>`, so redirections are told in words."""
    for stage in flat(plan):
        files = [
            (_VERBS[use.role], use.value)
            for program in programs(stage.texts, catalogue)
            for use in program.uses(*_VERBS)
            if use.index >= 0
        ]
        files += [("appends to" if stage.append else "writes", stage.stdout.text)] if stage.stdout else []
        for verb, path in files:
            if path not in (NULL_DEVICE, "-"):
                yield f"{verb} `{re.sub(r'[^A-Za-z0-9_./@%+~*?$=-]', '?', MARK.sub('*', path))}`"
        yield from (f"{write} there" for write in _writes(stage.remote, catalogue))


def _line(plan: Plan, catalogue: Catalogue) -> str:
    """Headings that `echo` prints are left out."""
    fed = {at - 1 for at, stage in enumerate(plan) if stage.joiner == "|"}
    told = [stage for at, stage in enumerate(plan) if not stage.only_prints or stage.inputs or at in fed] or plan
    parts = [part for stage in told for part in (stage.joiner, _stage(stage, catalogue))]
    return " ".join(parts[1:]).replace(" ; ", "; ")


def _stage(stage: Stage, catalogue: Catalogue) -> str:
    start, remote = _remote_line(stage, catalogue)
    inputs = {mark: f"$({_line(commands, catalogue)})" for mark, commands in stage.inputs}
    words = []
    for needs, group in groupby(stage.words[:start], lambda word: word.needs):
        shown = " ".join(_word(word.text, inputs) for word in group)
        words.append(f"[{shown}]" if needs else shown)
    if start < len(stage.words):
        words.append(f"'{_line(read_stages(MARK.sub('…', remote)), catalogue)}'")
    text = " ".join(words)
    if stage.kind == "loop":
        return f"for {unmarked(stage.variable)[1:]} in {text}; do {_line(stage.body, catalogue)}; done"
    return {"set": f"{stage.variable}={text}", "source": f"source {text}"}.get(stage.kind, text)


def _remote_line(stage: Stage, catalogue: Catalogue) -> tuple[int, str]:
    """The line that the stage hands to another machine, and the word where that starts."""
    for program in programs(stage.texts, catalogue) if stage.kind == "command" else ():
        for use in program.uses("shell"):
            if program.match.elsewhere and use.index > 0:
                return program.start + use.index, use.value
    return len(stage.words), ""


def _word(text: str, inputs: dict[str, str]) -> str:
    bare = MARK.sub("_", text)
    shown = MARK.sub(lambda found: inputs.get(found[0]) or unmarked(found[0]), text)
    if _PLAIN_WORD.fullmatch(bare):
        return shown
    if _PATTERN.fullmatch(bare) and not _PROSE.search(_SQL_WORD.sub("*", bare)):
        return f"'{shown.translate(_FOR_HEADER)}'"
    return "…" + "".join(inputs.get(found[0]) or unmarked(found[0]) for found in MARK.finditer(text))
