"""What the scripts at some paths do, whatever any header says."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from skilllint.config.settings import Config
from skilllint.model.errors import SkillError
from skilllint.model.facts import Gap, ScriptFacts
from skilllint.model.faults import guarded
from skilllint.model.findings import Finding, Span
from skilllint.model.records import dataclass
from skilllint.run.analysis import analyse, analyse_script
from skilllint.run.job import is_zip
from skilllint.run.selection import Overrides, configurations, select_skills
from skilllint.skill.discovery import is_aetheris_file, is_page
from skilllint.skill.ignores import Ignores
from skilllint.skill.load import load_script, load_skill
from skilllint.skill.model import MANIFEST
from skilllint.skill.plugin_files import is_plugin_manifest


@dataclass(frozen=True)
class Survey:
    root: str  # the user's path to the folder that the scripts' paths start from
    scripts: tuple[ScriptFacts, ...] = ()
    failure: str = ""  # why it could not be read


def survey(paths: Sequence[Path], overrides: Overrides) -> Iterator[Survey]:
    """A script stands for itself. Anything else stands for the entry points of the skills that it holds."""
    config_for = configurations(overrides)
    ignores = Ignores(hiding=not overrides.no_ignores)
    seen: set[str] = set()
    for path in paths:
        if not os.path.lexists(path):
            raise SkillError(f"{path.as_posix()}: no such file or folder")
        lone = not (
            os.path.isdir(path)
            or is_zip(path)
            or path.name == MANIFEST
            or is_plugin_manifest(path)
            or is_page(path)
            or is_aetheris_file(path, expected=True)
        )
        folder = os.path.abspath(path.parent)
        for place, config in (
            [(path, config_for(folder))] if lone else select_skills([path], overrides, ignores=ignores, plugins=True)
        ):
            if (absolute := os.path.abspath(place)) not in seen:
                seen.add(absolute)
                yield _survey(place, config, ignores, lone=lone)


def _survey(path: Path, config: Config, ignores: Ignores, *, lone: bool) -> Survey:
    faults: list[Finding] = []
    with guarded(Span(path.name), faults):
        try:
            if not lone:
                skill = load_skill(path, ignores)
                return Survey(skill.root, analyse(skill, config.catalogue).scripts)
            base, inner, files = load_script(path)
        except SkillError as error:
            return Survey(path.as_posix(), failure=str(error))
        if not files[inner].language:
            return Survey(path.as_posix(), failure=f"{path.as_posix()} has neither a script's extension nor a shebang")
        return Survey(base.as_posix(), (analyse_script(inner, files, config.catalogue),))
    gaps = tuple(Gap(fault.span, fault.message, internal=True) for fault in faults)
    return Survey(path.parent.as_posix(), (ScriptFacts(path.name, "unknown", gaps=gaps),))
