"""From a recipe to a whole skill that has been through our own checks."""

from collections.abc import Iterator
from dataclasses import dataclass

from skilllint.catalogue.data import Catalogue
from skilllint.config.settings import Config
from skilllint.model.findings import Finding, Severity
from skilllint.model.tiers import Tier
from skilllint.run.analysis import analyse_command, analyse_script
from skilllint.run.lint import lint_skill
from skilllint.skill.load import skill_from_files
from skilllint.skill.model import Skill, SkillFile
from skillpack.drafts.manifest import SCRIPT, write_manifest
from skillpack.drafts.objections import irreversible
from skillpack.drafts.plan import Unfit, all_programs, as_line
from skillpack.drafts.policy import policy
from skillpack.drafts.reading import depends_on_folder
from skillpack.drafts.recipe import Recipe
from skillpack.drafts.script import write_script


@dataclass(frozen=True)
class Generated:
    skill: Skill
    tier: Tier
    warnings: tuple[str, ...]


def tier_of(recipe: Recipe, catalogue: Catalogue) -> Tier:
    """The tier that the recipe's script needs. What can't be judged is never `read`.

    A parameter's value can decide what a command does, so the command line is judged with each of its choices too.
    """
    trials = [{parameter.name: choice} for parameter in recipe.parameters for choice in parameter.choices]
    lines = {as_line(recipe.filled(values)) for values in ({}, *trials)}
    script = analyse_script(SCRIPT, {SCRIPT: _script(recipe)}, catalogue)
    tiers = (script.tier, *(analyse_command(line, catalogue).tier for line in lines))
    return max(Tier.CHANGE if tier is None else tier for tier in tiers)


def generate(
    name: str, description: str, recipe: Recipe, tier: Tier, catalogue: Catalogue, note: str = ""
) -> Generated:
    manifest = SkillFile("SKILL.md", write_manifest(name, description, recipe, tier, note).encode())
    skill = skill_from_files([manifest, _script(recipe)], name, name)
    report = lint_skill(skill, Config(catalogue=catalogue), trusted=False)
    if error := next((finding for finding in report.findings if finding.severity is Severity.ERROR), None):
        raise Unfit(f"would give a skill that fails the check: {as_warning(error)}")
    return Generated(skill, tier, tuple(dict.fromkeys(map(as_warning, report.findings))))


def cautions(recipe: Recipe, catalogue: Catalogue) -> Iterator[str]:
    """What an owner should know that no check reports."""
    plan = recipe.filled()
    for program in all_programs(plan, catalogue):
        if not program.known:
            yield f"`{program.match.name}` is not in the catalogue, so it may do more than the tier says"
        elif program.is_opaque or program.uses("script"):
            yield f"what `{program.match.name}` does here can't be judged, so it may do more than the tier says"
        if program.is_listed(policy()["endless"]):
            yield f"`{program.match.name}` runs until it is stopped here, so every call ends at the time limit"
        if program.is_among(policy()["slow"]):
            yield f"`{program.match.name}` is stopped part-way if it takes more than {recipe.seconds} seconds"
        if program.shows_settings:
            yield f"`{program.match.name}` shows environment variables, which may hold passwords"
    if name := irreversible(plan, catalogue):
        yield f"`{name}` deletes for good"
    if depends_on_folder(plan, catalogue):
        yield "it depends on the folder that the host runs it in; add `os.chdir(...)` to the script to fix the folder"


def as_warning(finding: Finding) -> str:
    return f"{finding.rule}: {finding.message}"


def _script(recipe: Recipe) -> SkillFile:
    return SkillFile(SCRIPT, write_script(recipe).encode(), executable=True)
