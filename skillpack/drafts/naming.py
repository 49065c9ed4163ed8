"""A draft's name and description, made from the catalogue's words for its commands."""

import re
from collections.abc import Container
from dataclasses import replace
from itertools import accumulate, chain, count

from skilllint.analysis.catalogue.data import Catalogue
from skilllint.analysis.catalogue.match import gravity
from skilllint.skill.model import Tier
from skillpack.drafts.manifest import template
from skillpack.drafts.plan import Plan, Program, all_programs
from skillpack.drafts.recipe import Recipe
from skillpack.drafts.shapes import Shape

_MAX_NAME = 60  # leaves room for a number
_PLAIN_LINE = re.compile(r"""(?!.*(: |\. ))[\w ./=,@%+|&;~*'{}:?-]{1,160}""", re.ASCII)


def slug(text: str) -> str:
    return "-".join(re.findall(r"[a-z0-9]+", text.lower()))[:_MAX_NAME].strip("-")


def free_name(shape: Shape, catalogue: Catalogue, taken: Container[str]) -> str:
    """The commands' names. If that is taken, the words that set this shape apart are added, and then a number."""
    names = [_bare(program) for program in _subjects(shape.plan, catalogue)]
    base = slug(" ".join(dict.fromkeys(word for name in names[:3] for word in name.split()))) or "command"
    slots = {(slot.stage, slot.index) for slot in shape.slots}
    fixed = [
        slug(text)
        for number, stage in enumerate(shape.plan)
        for index, text in enumerate(stage.texts)
        if (number, index) not in slots and not stage.is_cd and text != "sudo"
    ]
    telling = [word for word in dict.fromkeys(fixed) if 0 < len(word) <= 20 and f"-{word}-" not in f"-{base}-"]
    telling.sort(key=lambda word: len(word) < 3)  # a lone letter says least
    longer = map(slug, accumulate(telling[:2], lambda name, word: f"{name}-{word}", initial=base))
    return next(name for name in chain(longer, (f"{base}-{number}" for number in count(2))) if name not in taken)


def describe(recipe: Recipe, tier: Tier, catalogue: Catalogue) -> str:
    unredirected = tuple(replace(stage, stdin=None, stdout=None, stderr="") for stage in recipe.plan)
    line = template(replace(recipe, plan=unredirected))
    subjects = _subjects(recipe.plan, catalogue)
    if not _PLAIN_LINE.fullmatch(line):
        line = "` and `".join(
            dict.fromkeys(slug(_bare(program)).replace("-", " ") or "a command" for program in subjects)
        )
    gravest = max(subjects, key=lambda program: gravity(program.match.effect)).match
    if tier is Tier.READ:
        return f"Shows the output of `{line}`."
    if gravity(gravest.effect) > 1 and re.fullmatch(r"[\w ,'-]+", gravest.does):
        return f"{gravest.does[0].upper()}{gravest.does[1:]}, with `{line}`."
    return f"Runs `{line}`."


def _subjects(plan: Plan, catalogue: Catalogue) -> list[Program]:
    """The programs that the line is about: not its wrappers, nor the filters and chatter around them."""
    found = [
        (program, stage.joiner != "|" and stage.texts[0] not in ("echo", "true", "sleep"))
        for stage in plan
        for program in all_programs((stage,), catalogue)
        if not program.uses("command") or program.match.elsewhere or program.uses("path")
    ]
    leading = [program for program, leads in found if leads or program.match.effect or program.uses("output")]
    return leading or [*all_programs(plan, catalogue)]


def _bare(program: Program) -> str:
    """`sed -i` keeps no flag, and `./backup.sh` no extension."""
    return re.sub(r" -\w\b|\.\w+$", "", program.match.name)
