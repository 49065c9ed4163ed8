"""From a recipe to a whole skill that has been through our own checks."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from skilllint.catalogue.data import Catalogue
from skilllint.config.settings import Config
from skilllint.model.facts import EffectKind, ScriptFacts
from skilllint.model.findings import Finding, Severity
from skilllint.model.tiers import Tier
from skilllint.run.analysis import analyse_command, analyse_script
from skilllint.run.lint import lint_skill
from skilllint.skill.load import skill_from_files
from skilllint.skill.model import Skill, SkillFile
from skillpack.drafts.manifest import SCRIPT, needed_settings, write_manifest
from skillpack.drafts.objections import irreversible
from skillpack.drafts.plan import Unfit, all_programs, as_line
from skillpack.drafts.policy import policy
from skillpack.drafts.reading import depends_on_folder
from skillpack.drafts.recipe import Recipe
from skillpack.drafts.script import write_script

_HOST = re.compile(r"\$?[\w.:\[\]-]+", re.ASCII)


@dataclass(frozen=True)
class Generated:
    skill: Skill
    tier: Tier
    warnings: tuple[str, ...]


@dataclass(frozen=True)
class Trial:
    """A recipe's script and what the analysis makes of it, each worked out once."""

    recipe: Recipe
    catalogue: Catalogue

    @cached_property
    def script(self) -> SkillFile:
        return SkillFile(SCRIPT, write_script(self.recipe, self.catalogue).encode(), executable=True)

    @cached_property
    def facts(self) -> ScriptFacts:
        return analyse_script(SCRIPT, {SCRIPT: self.script}, self.catalogue)

    @cached_property
    def lines(self) -> tuple[ScriptFacts, ...]:
        """A parameter's value can decide what a command does, so the command line is judged with each of its choices.

        A file of settings is left out, since the script only reads it.
        """
        recipe = self.recipe
        choices = [{parameter.name: choice} for parameter in recipe.parameters for choice in parameter.choices]
        plans = (tuple(stage for stage in recipe.filled(each) if stage.kind != "source") for each in ({}, *choices))
        return tuple(analyse_command(line, self.catalogue) for line in set(map(as_line, plans)))

    @property
    def tier(self) -> Tier:
        """The tier that the script needs. What can't be judged is never `read`."""
        return max(Tier.CHANGE if facts.tier is None else facts.tier for facts in (self.facts, *self.lines))

    @property
    def hosts(self) -> list[str]:
        """The hosts that are known whatever the parameters are. An example's host is not one."""
        is_closed = all(parameter.choices for parameter in self.recipe.parameters)
        found = (self.facts, *(self.lines if is_closed else ()))
        hosts = {effect.host for facts in found for effect in facts.effects if effect.host}
        return sorted(filter(_HOST.fullmatch, hosts))


def generate(name: str, description: str, trial: Trial, note: str = "") -> Generated:
    text = write_manifest(name, description, trial.recipe, trial.tier, note, trial.hosts)
    skill = skill_from_files([SkillFile("SKILL.md", text.encode()), trial.script], name, name)
    report = lint_skill(skill, Config(catalogue=trial.catalogue), trusted=False)
    if error := next((finding for finding in report.findings if finding.severity is Severity.ERROR), None):
        raise Unfit(f"would give a skill that fails the check: {as_warning(error)}")
    return Generated(skill, trial.tier, tuple(dict.fromkeys(map(as_warning, report.findings))))


def cautions(trial: Trial) -> Iterator[str]:
    """What an owner should know that no check reports."""
    recipe, catalogue = trial.recipe, trial.catalogue
    plan = recipe.filled()
    for program in all_programs(plan, catalogue):
        if not program.known:
            yield f"`{program.match.name}` is not in the catalogue, so it may do more than the tier says"
        elif program.is_opaque or program.uses("script"):
            yield f"what `{program.match.name}` does here can't be judged, so it may do more than the tier says"
        if program.is_listed(policy()["endless"]):
            yield f"`{program.match.name}` runs until it is stopped here, so every call ends at the time limit"
        if program.is_among(policy()["slow"]) and not program.only_reads:
            yield f"`{program.match.name}` is stopped part-way if it takes more than {recipe.seconds} seconds"
        if program.shows_settings:
            yield f"`{program.match.name}` shows environment variables, which may hold passwords"
    if all(program.only_reads for program in all_programs(plan, catalogue)):
        yield from (
            f"{each.what}, so the tier is change"
            for each in trial.facts.effects
            if trial.facts.tier is None and each.kind is EffectKind.OPAQUE
        )
    if names := needed_settings(plan):
        hosts = ", ".join(trial.hosts)
        yield f"it takes {', '.join(names)} from the environment{hosts and f', and contacts {hosts}'}"
    if name := irreversible(plan, catalogue):
        yield f"`{name}` deletes for good"
    if depends_on_folder(plan, catalogue):
        yield "it depends on the folder that the host runs it in; add `os.chdir(...)` to the script to fix the folder"


def as_warning(finding: Finding) -> str:
    return f"{finding.rule}: {finding.message}"
