"""From the paths and flags on a command line to skills, each with the configuration that governs it."""

import os
from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path

from skilllint.config.patterns import read_patterns
from skilllint.config.settings import ALL, Config, config_in, load_config, read_selectors, read_targets
from skilllint.model.errors import SkillError
from skilllint.model.records import NamedTuple, replace
from skilllint.skill.discovery import claude_code_units, find_skills, skill_of
from skilllint.skill.ignores import Ignores
from skilllint.skill.model import MANIFEST

ConfigFor = Callable[[str], Config]  # by absolute folder


class Overrides(NamedTuple):
    """What the command line changes in every configuration. As in ruff, `select` and `exclude` replace the file's."""

    config: Path | None = None
    isolated: bool = False
    targets: Sequence[str] = ()
    select: Sequence[str] = ()
    ignore: Sequence[str] = ()
    exclude: Sequence[str] = ()
    extend_exclude: Sequence[str] = ()
    capabilities: Sequence[str] | None = None
    no_ignores: bool = False

    def apply(self, config: Config) -> Config:
        if self.no_ignores:
            config = replace(config, select=(ALL,), ignore=(), per_file_ignores=(), baseline=None, suppressions=False)
        if self.select:
            config = replace(config, select=read_selectors(self.select), ignore=())
        return replace(
            config,
            targets=read_targets(self.targets) or config.targets,
            ignore=config.ignore + read_selectors(self.ignore),
            exclude=(read_patterns(Path.cwd(), self.exclude),) if self.exclude else config.exclude,
            extend_exclude=(*config.extend_exclude, read_patterns(Path.cwd(), self.extend_exclude)),
            capabilities=config.capabilities if self.capabilities is None else tuple(self.capabilities),
        )


def configurations(overrides: Overrides) -> ConfigFor:
    """A folder takes the nearest configuration at or above it, or else that of the working directory."""
    if overrides.isolated and overrides.config:
        raise SkillError("give --config or --isolated, not both")
    fallback = overrides.apply(Config() if overrides.isolated else load_config(Path.cwd(), overrides.config))

    @cache
    def config_for(folder: str) -> Config:
        if overrides.isolated or overrides.config:
            return fallback
        if own := config_in(Path(folder)):
            return overrides.apply(own)
        parent = os.path.dirname(folder)
        return fallback if parent == folder else config_for(parent)

    return config_for


def select_skills(
    paths: Sequence[Path],
    overrides: Overrides,
    *,
    pre_commit: bool = False,
    ignores: Ignores | None = None,
    plugins: bool = False,
) -> list[tuple[Path, Config]]:
    """The skills at or under `paths`. For `pre_commit`, those that the commit touches, which may be none."""
    config_for = configurations(overrides)

    @cache
    def excluded(path: str) -> bool:
        parent = os.path.dirname(path)
        if parent == path:
            return False
        # The outer folder is asked first, so that a configuration inside an excluded one is never read.
        return excluded(parent) or config_for(parent).excludes(path, folder=os.path.isdir(path))

    def is_excluded(path: Path) -> bool:
        return excluded(os.path.abspath(path))

    def wanted(skill: Path) -> bool:
        return not is_excluded(skill / MANIFEST if os.path.isdir(skill) else skill)

    aetheris = "aetheris" in config_for(os.getcwd()).targets
    if pre_commit:
        touched = {skill_of(file, aetheris=aetheris) for file in (*paths, *_deleted_files())}
        touched.update(unit for file in paths if plugins for unit in claude_code_units(file))
        skills = sorted(skill for skill in touched if skill and wanted(skill))
    else:
        # What the user names is checked even if it is excluded.
        paths = paths or [Path()]
        named = [path for path in paths if not wanted(path)]
        find = partial(find_skills, ignores=ignores, worktrees=overrides.no_ignores, plugins=plugins)
        found = find(filter(wanted, paths), is_excluded, aetheris=aetheris)
        searched = filter(wanted, found)
        if ignores:
            ignores.passed_over += (skill for skill in found if not wanted(skill) and os.path.isdir(skill))
        skills = sorted({os.path.realpath(s): s for s in (*searched, *find(named))}.values())
        if not skills:
            usual = f"a skill is a folder with a {MANIFEST}, a zip of one, or an Aetheris file with a `skills` list"
            cause = "every one is excluded" if find_skills(paths, None, ignores) else usual
            if cause == usual and find_skills(paths, None, Ignores(hiding=False)):
                cause = "every one is ignored by git or among installed packages, where --no-ignores looks"
            raise SkillError(f"no skill found in {', '.join(map(str, paths))}; {cause}")
    return [(skill, config_for(os.path.abspath(skill if os.path.isdir(skill) else skill.parent))) for skill in skills]


def _deleted_files() -> list[Path]:
    """pre-commit passes only files that exist, so ask git for the rest."""
    import subprocess

    old, new = os.environ.get("PRE_COMMIT_FROM_REF"), os.environ.get("PRE_COMMIT_TO_REF")
    change = ("--end-of-options", f"{old}...{new}") if old and new else ("--cached",)
    command = ("git", "diff", "--name-only", "--no-renames", "--diff-filter=D", "--relative", "-z", *change)
    done = subprocess.run(command, capture_output=True, check=False)
    if done.returncode:
        cause = os.fsdecode(done.stderr).partition("\n")[0]
        raise SkillError(f"--pre-commit needs git to list the deleted files, and it said: {cause}")
    return [Path(os.fsdecode(name)) for name in done.stdout.split(b"\0") if name]
