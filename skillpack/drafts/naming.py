"""A draft's name and description, made from the catalogue's words for its commands."""

import re
from collections.abc import Container, Sequence
from itertools import accumulate, chain, count
from textwrap import shorten

from skilllint.catalogue.data import Catalogue
from skilllint.catalogue.match import gravity
from skilllint.model.tiers import Tier
from skillpack.drafts.manifest import template
from skillpack.drafts.plan import Plan, Program, all_programs
from skillpack.drafts.policy import policy
from skillpack.drafts.recipe import Recipe
from skillpack.drafts.shapes import Shape

_MAX_NAME = 60  # leaves room for a number
_MAX_LINE = 160
_PLAIN_WORD = re.compile(r"[\w./=,@%+~*:?-]*[\w/=%*]|[.~]|--", re.ASCII)


def slug(text: str) -> str:
    return "-".join(re.findall(r"[a-z0-9]+", text.lower()))[:_MAX_NAME].strip("-")


def free_name(shape: Shape, catalogue: Catalogue, taken: Container[str]) -> str:
    """The commands' names. If that is taken, the words that set this shape apart are added, and then a number."""
    open_words = {slot.value for slot in shape.slots}
    names = [_name(program, open_words) for program in _subjects(shape.plan, catalogue)]
    base = slug(" ".join(dict.fromkeys(word for name in names[:3] for word in name.split()))) or "command"
    if "-" not in base:  # a tool's name alone doesn't say what the skill is for
        base = slug(f"{base} {_purpose(base)[0] or next((slot.role for slot in shape.slots), '')}")
    filters = (stage.texts[0] for stage in shape.plan if stage.joiner == "|")
    words = dict.fromkeys(map(slug, (*filters, *fixed_words(shape))))
    telling = [word for word in words if 0 < len(word) <= 20 and f"-{word}-" not in f"-{base}-"]
    telling.sort(key=lambda word: len(word) < 3)  # a lone letter says least
    longer = map(slug, accumulate(telling[:2], lambda name, word: f"{name}-{word}", initial=base))
    return next(name for name in chain(longer, (f"{base}-{number}" for number in count(2))) if name not in taken)


def fixed_words(shape: Shape) -> list[str]:
    slots = {(slot.stage, slot.word) for slot in shape.slots}
    return [
        text
        for number, stage in enumerate(shape.plan)
        for index, text in enumerate(stage.texts)
        if (number, index) not in slots and not stage.is_cd and text != "sudo"
    ]


def describe(recipe: Recipe, tier: Tier, catalogue: Catalogue) -> str:
    """Every model reads a description, asked or not, so free text from a log is left out of it."""
    stages = (
        f"{stage.joiner} {' '.join(text if _PLAIN_WORD.fullmatch(text) else '…' for text in stage.texts)}"
        for stage in template(recipe)
    )
    line = shorten(" ".join(stages)[2:].replace(" ;", ";"), _MAX_LINE, placeholder=" …")
    if tier is Tier.READ:
        shown = dict.fromkeys(_purpose(program.match.name)[1] for program in _subjects(recipe.plan, catalogue))
        return f"Shows {' and '.join(shown)}, with `{line}`." if all(shown) else f"Shows the output of `{line}`."
    changes = (program.match for program in _subjects(recipe.plan, catalogue) if gravity(program.match.effect) > 1)
    does = ", then ".join(dict.fromkeys(match.does for match in changes if match.does))
    return f"{does[0].upper()}{does[1:]}, with `{line}`." if does else f"Runs `{line}`."


def _purpose(command: str) -> Sequence[str]:
    """Words for the name of a command's draft, and what the command shows. Either may be empty."""
    found = (purpose for names, purpose in policy()["purposes"].items() if command in names.split(", "))
    return next(found, ("", ""))


def _subjects(plan: Plan, catalogue: Catalogue) -> list[Program]:
    """The programs that the line is about: not its wrappers, nor the filters and chatter around them."""
    found = [
        (program, stage.joiner != "|" and stage.texts[0] not in ("echo", "true", "sleep"))
        for stage in plan
        for program in all_programs((stage,), catalogue)
        if not program.uses("command") or program.match.elsewhere or program.uses("path")
    ]
    leading = [
        program
        for program, leads in found
        if leads or not program.known or program.match.effect or program.uses("output")
    ]
    return leading or [*all_programs(plan, catalogue)]


def _name(program: Program, open_words: Container[str]) -> str:
    """`sed -i` loses its flag and `backup.sh` its extension. `kubectl get pods` and `systemctl --failed` stay whole."""
    scripts = [] if program.elsewhere else program.uses("script")
    name = scripts[0].value.rpartition("/")[2] if scripts else program.match.name
    rest = program.words[len(name.split()) :]
    follows = (
        rest and program.words[: len(name.split())] == tuple(name.split()) and not program.uses("command", "shell")
    )
    if (
        follows
        and rest[0] not in open_words
        and re.fullmatch("[a-z]{3,20}" if rest[1:] else "(--)?[a-z]{3,20}", rest[0])
    ):
        return f"{name} {rest[0]}"
    return re.sub(r" -\w\b|\.\w+$", "", name)
