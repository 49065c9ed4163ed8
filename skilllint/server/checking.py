"""Checks one skill again and again, as `skilllint check` would check it if every open file were saved."""

import os
from collections.abc import Callable, Hashable, Iterable, Mapping
from functools import cached_property, partial
from pathlib import Path

from skilllint.config.baseline import Baselines
from skilllint.config.settings import Config
from skilllint.model.errors import SkillError
from skilllint.model.facts import Facts
from skilllint.model.faults import INTERNAL_ERROR, guarded
from skilllint.model.file_names import CONFIG_NAMES
from skilllint.model.findings import Span
from skilllint.model.records import dataclass, replace
from skilllint.report.gathering import gathered
from skilllint.report.model import Located
from skilllint.run.analysis import analyse
from skilllint.run.context import config_for_place, without_files_around
from skilllint.run.declaring import Declared, declaration
from skilllint.run.follower import Follower
from skilllint.run.lint import judge
from skilllint.run.locate import locate
from skilllint.run.selection import Overrides, configurations
from skilllint.server.loading import load_edited
from skilllint.server.previews import Previews, Shown
from skilllint.server.reuse import ReusingFollower
from skilllint.skill.ignores import Ignores
from skilllint.skill.model import MANIFEST, Skill

_UNUSED = "unused-suppression"
_Stamp = tuple[int, int, int] | None


@dataclass(frozen=True)
class Checked:
    """One state of a skill, with all that is known of it."""

    path: Path
    skill: Skill
    config: Config
    findings: tuple[Located, ...]
    facts: Facts
    follower: Follower

    def place(self, inner: str) -> Path:
        return Path(self.skill.root, inner)

    def inner(self, place: Path) -> str:
        return Path(os.path.relpath(place, self.skill.root)).as_posix()

    @cached_property
    def declaration(self) -> Declared:
        return declaration(self.path, self.skill, self.config, self.follower)


class Checker:
    """Its methods run on one thread, but for `changed_on_disk`."""

    def __init__(self, path: Path, overrides: Overrides) -> None:
        self.follower = ReusingFollower()
        self.problems: tuple[str, ...] = ()  # of the last check: input that it could not read
        self._path, self._overrides = path, overrides
        self._config = Config()
        self._ignores = Ignores()
        self._skill: Skill | None = None
        self._stamps: dict[str, _Stamp] = {}
        self._shown: dict[Hashable, Shown] = {}
        self._unused: set[str] = set()  # the anchors of the suppressions that the last whole check found unused

    def check(
        self,
        texts: Mapping[Path, str],
        is_stale: Callable[[], bool] = lambda: False,
        preview: Callable[[Checked], None] = lambda _: None,
    ) -> Checked | None:
        """None if the skill is excluded, or can't be read. `texts` are those of its open files."""
        stamps = _stamps(self._stamps)  # before anything is read, so that a change during the check is noticed
        if stamps != self._stamps:
            self._ignores = Ignores()
        self.problems = ()
        try:
            self._read_config()
            if self._config.excludes(self._path if self._path.is_file() else self._path / MANIFEST):
                return None
            self._skill = load_edited(self._path, texts, self._ignores, self._skill)
        except SkillError as error:
            self.problems += (str(error),)
            return None
        finally:
            self._stamps = {place: stamps[place] if place in stamps else _stamp(place) for place in self._inputs()}
        return self._judge(self._skill, is_stale, preview)

    def changed_on_disk(self) -> bool:
        stamps = self._stamps
        return _stamps(stamps) != stamps

    def _judge(self, skill: Skill, is_stale: Callable[[], bool], preview: Callable[[Checked], None]) -> Checked:
        config = config_for_place(self._path, skill, self._config)

        def show(follower: Follower) -> None:
            with guarded(Span(skill.manifest), []):  # or the running machine would take the fault for its own
                checked = self._checked(skill, config, follower)
                preview(replace(checked, findings=tuple(filter(self._may_be_previewed, checked.findings))))

        previews = Previews(self.follower.kept, self._shown, skill.files, show)
        self.follower.begin(is_stale, previews)
        with guarded(Span(skill.manifest), []):  # the check proper meets any fault again, and reports it
            previews.follow_cheapest_first(partial(analyse, skill, config.catalogue), self.follower)
        checked = self._checked(skill, config, self.follower)
        self.follower.end()
        self._shown = {key: shown for key, shown in self._shown.items() if key in self.follower.kept}
        self._unused = {found.anchor for found in checked.findings if found.rule == _UNUSED}
        return checked

    def _may_be_previewed(self, finding: Located) -> bool:
        """A suppression may only seem unused because its finding has not been made again yet."""
        return finding.rule != INTERNAL_ERROR and (finding.rule != _UNUSED or finding.anchor in self._unused)

    def _checked(self, skill: Skill, config: Config, follower: Follower) -> Checked:
        judged = judge(skill, config, follower=follower)
        findings = list(without_files_around(locate(judged.findings, skill, judged.secrets), skill))
        try:
            findings = Baselines().new_findings(self._path, config, findings)
        except SkillError as error:
            self.problems = tuple(dict.fromkeys((*self.problems, str(error))))
        return Checked(self._path, skill, self._config, gathered(findings), judged.facts, self.follower)

    def _read_config(self) -> None:
        """A configuration that is half-written leaves the last good one in force."""
        try:
            config = configurations(self._overrides)(str(self._path.parent if self._path.is_file() else self._path))
        except SkillError as error:
            self.problems += (str(error),)
            return
        if config != self._config:  # the old one has its catalogue's entries prepared
            self._config = config

    def _inputs(self) -> set[str]:
        """The files that a check reads or looks for, and the skill's folders, which show a new file."""
        around = {self._path, *self._path.parents, Path.cwd(), *Path.cwd().parents}
        places: set[Path | None] = {folder / name for folder in around for name in (*CONFIG_NAMES, ".gitignore")}
        places |= {self._path, self._overrides.config, self._config.baseline}
        inputs = {str(place) for place in places if place}
        if skill := self._skill:
            inner = {*skill.files, *(file.path for file in skill.unread)}
            inner |= {path[:end] for path in inner for end, char in enumerate(path) if char == "/"}
            is_folder = skill.is_plugin or self._path.is_dir()
            inputs |= {os.path.join(skill.root, path) for path in (*inner, *[""] * is_folder)}
        return inputs


def _stamps(places: Iterable[str]) -> dict[str, _Stamp]:
    return {place: _stamp(place) for place in places}


def _stamp(place: str) -> _Stamp:
    try:
        status = os.stat(place)
    except OSError:
        return None
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size
