"""Build several skills for several targets. One that fails never stops the others."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from skilllint.config.atomic import write_file
from skilllint.config.baseline import Baselines
from skilllint.config.settings import Config
from skilllint.hosts import TARGETS, Target
from skilllint.hosts.collection import HostedSkill, check_collection, member
from skilllint.model.errors import SkillError
from skilllint.report.model import Located
from skilllint.run.context import config_for_place
from skilllint.run.lint import targets_for
from skilllint.run.locate import locate
from skilllint.skill.ignores import Ignores
from skilllint.skill.load import load_skill
from skilllint.skill.misnamed import load_for_check
from skilllint.skill.model import Skill
from skillpack.bundles.bundle import Bundle, Rejected, errors_in, make_bundle


@dataclass(frozen=True)
class BuildRequest:
    out: Path
    check_scripts: bool = True
    single_file: bool = False
    dry_run: bool = False
    as_hook: bool = False  # then what `check` lets pass, by a baseline or in a sample, fails no commit


class Failure(NamedTuple):
    name: str
    path: Path
    target: str | None  # None if the skill could not be read
    error: SkillError


def build_all(skills: Sequence[tuple[Path, Config]], request: BuildRequest) -> Iterator[Bundle | Failure]:
    ignores = Ignores()
    built: list[HostedSkill] = []
    baselines = Baselines()
    for path, config in skills:
        try:
            skill = (load_for_check if request.as_hook else load_skill)(path, ignores)
        except SkillError as error:
            yield Failure(path.name, path, None, error)
            continue
        targets = build_targets(skill, config)
        for target in targets:
            # Two hosts can share a fingerprint and still want different zips.
            out = request.out / target.name if targets[1:] else request.out
            try:
                _refuse_clash(skill, target, config, built)
                bundle, content = make_bundle(
                    skill, target, config, out, check_scripts=request.check_scripts, single_file=request.single_file
                )
            except SkillError as error:
                if request.as_hook and isinstance(error, Rejected):
                    if not (errors := _unexcused(error.errors, path, skill, config, baselines)):
                        continue
                    error = Rejected(errors)
                yield Failure(skill.name, path, target.name, error)
                continue
            if not request.dry_run:
                write_file(bundle.path, content)
            built.append(member(skill, [target]))
            yield bundle


def _unexcused(
    errors: Sequence[Located], path: Path, skill: Skill, config: Config, baselines: Baselines
) -> list[Located]:
    waived = config_for_place(path, skill, config).ignore[len(config.ignore) :]
    return baselines.new_findings(path, config, (error for error in errors if error.rule not in waived))


def build_targets(skill: Skill, config: Config) -> Sequence[Target]:
    if config.targets == ("aetheris",):
        return [TARGETS["aetheris"]]  # to be refused for a SKILL.md, rather than built for a host that nobody named
    return targets_for(skill, config)


def _refuse_clash(skill: Skill, target: Target, config: Config, built: Sequence[HostedSkill]) -> None:
    """Refuse a skill whose name the host would already have from an earlier one."""
    members = [*(other for other in built if other.name == skill.name), member(skill, [target])]
    found = (finding for index, finding in check_collection(members) if index == len(members) - 1)
    if errors := errors_in(locate(config.apply(found, skill.root), skill)):
        raise Rejected(errors)
