"""An Aetheris entry as a skill: its template becomes fixed argument lists, and its parameters get checks."""

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from skilllint.catalogue.data import Catalogue
from skilllint.catalogue.operands import operands
from skilllint.catalogue.roles import CODE_ROLES, INTERPRETED_ROLES
from skilllint.model.errors import SkillError
from skilllint.model.tiers import Tier
from skilllint.report.paths import user_path
from skilllint.skill import aetheris
from skilllint.skill.model import Skill
from skillpack.drafts import objections
from skillpack.drafts.description import MAX_DESCRIPTION, describe
from skillpack.drafts.generate import Generated, Trial, cautions, generate
from skillpack.drafts.naming import slug
from skillpack.drafts.plan import Plan, Program, Unfit, all_programs, programs, rewritten
from skillpack.drafts.policy import policy
from skillpack.drafts.reading import read_plan
from skillpack.drafts.recipe import Recipe, RecipeParameter, hole
from skillpack.drafts.redaction import redact

SECONDS = 60  # as in Aetheris

_MARK = "XPARAMETER{}X"  # stands in for a placeholder while the shell parsers read the template
_MARKS = re.compile(_MARK.format(r"(\d+)"))
_QUOTED = re.compile(r"\"[^\"]*\"|'[^']*'")
_TYPES = {
    "integer": r"0|-?[1-9][0-9]{0,11}",
    "number": r"-?(0|[1-9][0-9]{0,11})(\.[0-9]{1,12})?",
    "boolean": "true|false",
}


class Unconverted(NamedTuple):
    name: str
    line: int
    reason: str


def convert_file(source: Skill, into: Path, catalogue: Catalogue) -> tuple[list[Generated], list[Unconverted]]:
    """The skills that would go into `into`, and the entries that can't. Nothing is written."""
    path = user_path(source.root, source.manifest)
    if source.is_aetheris and (problems := source.header.problems):
        raise SkillError(f"{path}:{problems[0].span.line}: {problems[0].message}")
    entries = aetheris.entries(source)
    if not source.is_aetheris or not entries:
        raise SkillError(f"{path} is not an Aetheris file: it has no `skills` list with entries in it")
    last = {slug(entry.name): entry for entry in entries}  # as in Aetheris, a repeated name replaces the earlier entry
    converted, skipped = [], []
    for entry in entries:
        name = slug(entry.name)
        try:
            if name and entry is not last[name]:
                raise Unfit(f"is replaced by a later entry that also gives the name `{name}`")
            if name and os.path.lexists(into / name):
                raise Unfit(f"would replace {user_path(str(into), name)}, which already exists")
            converted.append(_convert(entry, catalogue))
        except Unfit as reason:
            skipped.append(Unconverted(entry.name, source.value_span(*entry.keys).line, f"it {reason}"))
    return converted, skipped


def _convert(entry: aetheris.AetherisEntry, catalogue: Catalogue) -> Generated:
    if not slug(entry.name) or not entry.command.strip():
        raise Unfit("has no command" if slug(entry.name) else "has no name with a letter or digit in it")
    if redact(bare := aetheris.PLACEHOLDER.sub("$_", entry.command), catalogue) != bare or _MARKS.search(entry.command):
        raise Unfit("holds a token or password")
    if "${" in entry.command:
        raise Unfit("needs a shell for a variable")
    names = list(dict.fromkeys(aetheris.PLACEHOLDER.findall(entry.command)))
    declared = {parameter.name: parameter for parameter in entry.parameters}
    if missing := next((name for name in names if name not in declared), None):
        raise Unfit(f"uses `{{{missing}}}`, which it doesn't declare")
    marked = aetheris.PLACEHOLDER.sub(lambda found: _MARK.format(names.index(found[1])), entry.command)
    try:
        plan = rewritten(read_plan(marked, catalogue), lambda text: _MARKS.sub(lambda mark: hole(int(mark[1])), text))
    except Unfit as reason:
        raise Unfit(_MARKS.sub(lambda mark: f"{{{names[int(mark[1])]}}}", str(reason))) from None
    if not all(stage.is_plain for stage in plan):
        raise Unfit("needs a shell for a variable, a substitution or a loop")
    if objection := objections.foreign_code(plan, catalogue):
        raise Unfit(objection)
    quoted = aetheris.PLACEHOLDER.findall(" ".join(_QUOTED.findall(entry.command)))
    parameters = (
        _parameter(declared[name], hole(number), plan, catalogue, quoted=name in quoted)
        for number, name in enumerate(names)
    )
    recipe = Recipe(plan, tuple(parameters), SECONDS)
    trial = Trial(recipe, catalogue)
    tier = trial.tier
    description = redact(entry.description).strip()[:MAX_DESCRIPTION] or describe(recipe, tier, catalogue)
    generated = generate(slug(entry.name), description, trial)
    notes = (*cautions(trial), *_differences(entry, recipe, tier, catalogue))
    return replace(generated, warnings=(*generated.warnings, *notes))


def _parameter(
    declared: aetheris.AetherisParameter, place: str, plan: Plan, catalogue: Catalogue, *, quoted: bool
) -> RecipeParameter:
    name, kind = declared.name, declared.type if declared.type in _TYPES else "string"
    if not name.isascii() or name == "help":
        raise Unfit(f"has a parameter, `{name}`, whose name can't be an option's")
    choices = tuple(dict.fromkeys(map(_text, declared.enum))) or (("true", "false") if kind == "boolean" else ())
    default = None if declared.default is None else _text(declared.default)
    if any(redact(f"{name}={value}") != f"{name}={value}" for value in (*choices, default or "")):
        raise Unfit(f"holds a token or password, in `{name}`")
    if odd := next((choice for choice in choices if not re.fullmatch(r"[\w@%+=:,./-]+", choice)), None):
        raise Unfit(f"lets `{name}` be {odd!r}, which only a shell could split or expand")
    if "" in choices or not all(re.fullmatch(_TYPES.get(kind, ".*"), choice) for choice in choices):
        raise Unfit(f"has an `enum` for `{name}` with a value that is empty or not of the type {kind}")

    role = _role(name, place, plan, catalogue, limited=bool(choices))
    known, fallback = operands().get(role), policy()["converted"]
    parameter = RecipeParameter(
        name, redact(declared.description) or (known.description if known else f"The {name}."), "1", kind
    )
    if choices:
        parameter = replace(parameter, choices=choices, example=choices[0])
    elif kind == "number":
        parameter = replace(parameter, pattern=fallback["number"])
    elif kind == "string":
        pattern = (known and known.pattern) or fallback.get(role) or fallback["phrase" if quoted else "text"]
        example = known.example if known and re.fullmatch(pattern, known.example) else "example"
        parameter = replace(parameter, pattern=pattern, example=example)
    elif known and known.minimum is not None and known.maximum is not None:
        parameter = replace(parameter, limits=(known.minimum, known.maximum), example=known.example)
    if default is not None and not parameter.allows(default):
        raise Unfit(f"has a default for `{name}`, {default!r}, that its own check would refuse")
    return replace(parameter, default=default, example=default or parameter.example)


def _role(name: str, place: str, plan: Plan, catalogue: Catalogue, *, limited: bool) -> str:
    """What the catalogue takes the parameter for. Unless its values are `limited`, it may not choose what is run."""
    roles = []
    for stage in plan:
        if any(word and word.text == place for word in (stage.stdin, stage.stdout)) or stage.texts == ("cd", place):
            roles.append("path")
        for program in programs(stage.texts, catalogue):
            in_code = any(place in use.value for use in program.uses(*INTERPRETED_ROLES, *CODE_ROLES))
            if place in program.words[0] or (in_code and not limited):
                raise Unfit(f"lets `{{{name}}}` become a command or code")
            as_flag = any(re.match(f"-+\\w?{place}", word) and not _is_value(word, program) for word in program.words)
            if not limited and (as_flag or _is_subcommand(program, place, catalogue)):
                raise Unfit(f"lets `{{{name}}}` choose a subcommand or an option; give it an `enum`")
            roles += [use.role for use in program.match.uses if use.value == place]
    role = next((role for role in roles if role != "command"), "")
    return "path" if role in ("folder", "output") else policy()["operands"]["named_as"].get(role, role)


def _is_value(word: str, program: Program) -> bool:
    return any(use.option and word == use.option + use.value for use in program.match.uses)


def _is_subcommand(program: Program, place: str, catalogue: Catalogue) -> bool:
    """The catalogue puts an unknown subcommand into the command's name."""
    trial = next(programs([word.replace(place, _MARK) for word in program.words], catalogue))
    return _MARK in trial.match.name


def _differences(entry: aetheris.AetherisEntry, recipe: Recipe, tier: Tier, catalogue: Catalogue) -> Iterator[str]:
    if entry.requires_confirmation and tier is Tier.READ:
        yield "Aetheris asked before running it, and a host won't at the read tier; raise `lucia.tier` to keep that"
    if leak := objections.leak(recipe.filled(), catalogue):
        yield f"it {leak}"
    for parameter in recipe.parameters:
        if parameter.name == "node":
            yield "Lucia takes `node` for the server's name and doesn't pass it on, so rename that parameter"
        if parameter.pattern == policy()["converted"]["path"]:
            yield f"`{parameter.name}` may be any path; an `enum` would limit it"
        elif not leak:
            probes = filter(parameter.allows, policy()["operands"]["probes"])
            trials = (recipe.filled({parameter.name: probe}) for probe in probes)
            if any(program.match.credentials for plan in trials for program in all_programs(plan, catalogue)):
                yield f"some values of `{parameter.name}` would show credentials; an `enum` would limit it"


def _text(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)
