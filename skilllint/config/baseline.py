"""Findings that a repository has accepted for now, so that only new ones fail."""

import json
import os
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from skilllint.config.atomic import behind_link, exclusive, write_file
from skilllint.config.settings import Config
from skilllint.model.errors import SkillError
from skilllint.model.faults import INTERNAL_ERROR
from skilllint.model.records import NamedTuple
from skilllint.report.model import Located

VERSION = 1
DEFAULT_FILE = Path("skilllint-baseline.json")


class BaselineEntry(NamedTuple):
    """One accepted finding. Paths start from the baseline's folder, so it works from anywhere."""

    skill: str
    path: str
    rule: str
    anchor: str


class Baseline(NamedTuple):
    file: Path
    entries: Counter[BaselineEntry]

    def new_findings(self, skill: Path, findings: Iterable[Located]) -> list[Located]:
        """An entry answers for one finding, so a second copy of an accepted line is new."""
        used: Counter[BaselineEntry] = Counter()
        new = []
        # A call that was accepted when its host had no name stays accepted. So do the other calls of that file to
        # hosts from the environment, since one finding stood for them all.
        nameless: set[str] = set()
        for finding in findings:
            entry = self._entry(skill, finding)
            used[entry] += 1
            if used[entry] <= self.entries[entry]:
                continue
            if finding.hostless_anchor and self.entries[entry._replace(anchor=finding.hostless_anchor)]:
                nameless.add(finding.span.path)
            else:
                new.append(finding)
        return [found for found in new if not (found.span.path in nameless and found.wanted.startswith("$"))]

    def updated(self, checked: Mapping[Path, Sequence[Located]]) -> "Baseline":
        """With these findings for the skills that were checked. Other skills keep theirs while they exist."""
        replaced = {self._relative(skill) for skill in checked}
        kept = (
            entry
            for entry in self.entries.elements()
            if entry.skill not in replaced and os.path.exists(self.file.parent / entry.skill)
        )
        added = (
            self._entry(skill, finding)
            for skill, findings in checked.items()
            for finding in findings
            if finding.rule != INTERNAL_ERROR
        )
        return Baseline(self.file, Counter((*kept, *added)))

    def write(self) -> None:
        """A line for each entry, in order, so that git merges it well."""
        rows = ",".join(f"\n    {json.dumps(entry._asdict())}" for entry in sorted(self.entries.elements()))
        write_file(behind_link(self.file), f'{{\n  "version": {VERSION},\n  "findings": [{rows}\n  ]\n}}\n'.encode())

    def _entry(self, skill: Path, finding: Located) -> BaselineEntry:
        return BaselineEntry(
            self._relative(skill), self._relative(Path(finding.span.path)), finding.rule, finding.anchor
        )

    def _relative(self, path: Path) -> str:
        return Path(os.path.relpath(path, self.file.parent)).as_posix()


class Baselines:
    """The baseline of each skill in a run: the one that was given, or else the one that its configuration names."""

    def __init__(self, given: Path | None = None, *, writing: bool = False) -> None:
        self._given, self._writing = given, writing
        self._read: dict[Path, Baseline] = {}
        if given:  # a fault in it is reported before any work is done
            self._read[given] = read_baseline(given, may_be_new=writing)

    def of(self, config: Config) -> Baseline | None:
        file = self._given or (config.baseline and Path(os.path.relpath(config.baseline)))
        if file is None and not self._writing:
            return None
        file = file or DEFAULT_FILE
        if file not in self._read:
            self._read[file] = read_baseline(file, may_be_new=self._writing)
        return self._read[file]

    def accept(self, checked: Iterable[tuple[Path, Config, Sequence[Located]]]) -> list[Baseline]:
        """Write these skills' findings, each to its baseline."""
        by_file: dict[Path, dict[Path, Sequence[Located]]] = {file: {} for file in self._read}
        for skill, config, findings in checked:
            if baseline := self.of(config):
                by_file.setdefault(baseline.file, {})[skill] = findings
        for file, findings_by_skill in by_file.items():
            with exclusive(behind_link(file)):  # and read again, since another run may have written meanwhile
                self._read[file] = read_baseline(file, may_be_new=True).updated(findings_by_skill)
                self._read[file].write()
        return list(self._read.values())

    def new_findings(self, skill: Path, config: Config, findings: Iterable[Located]) -> list[Located]:
        baseline = self.of(config)
        return baseline.new_findings(skill, findings) if baseline else list(findings)


def read_baseline(file: Path, *, may_be_new: bool = False) -> Baseline:
    if not file.exists():
        if may_be_new:
            return Baseline(file, Counter())
        raise SkillError(f"{file}: there is no such baseline; add --write-baseline to make it")
    if not file.is_file():
        raise SkillError(f"{file}: a baseline must be a file")
    try:
        document = json.loads(file.read_bytes().strip() or json.dumps({"version": VERSION, "findings": []}))
        if not isinstance(version := document["version"], int):
            raise TypeError
        if version != VERSION:
            raise SkillError(
                f"{file}: it has version {version!r}, and this skilllint reads {VERSION}; upgrade skilllint"
            )
        entries = Counter(
            BaselineEntry(*(str(row[name]) for name in BaselineEntry._fields)) for row in document["findings"]
        )
    except (ValueError, RecursionError) as error:
        raise SkillError(f"{file}: it is not valid JSON: {error}") from error
    except (KeyError, TypeError) as error:
        raise SkillError(f"{file}: it is not a skilllint baseline") from error
    return Baseline(file, entries)
