"""The user's settings: `skilllint.toml`, or `[tool.skilllint]` in pyproject.toml."""

import os
import stat
import tomllib
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from skilllint.catalogue.data import API_LANGUAGES, Catalogue
from skilllint.catalogue.endpoints import is_endpoint
from skilllint.config.patterns import Patterns, read_patterns
from skilllint.hosts import TARGETS
from skilllint.model.errors import SkillError
from skilllint.model.file_names import CONFIG_NAMES
from skilllint.model.findings import Finding, Severity
from skilllint.model.records import dataclass, field, replace
from skilllint.model.rulebook import FAMILIES, rules
from skilllint.model.suggestions import one_of
from skilllint.skill.metadata import HOST_OR_VARIABLE
from skilllint.skill.model import MANIFEST

VERSION = 1
ALL = "ALL"
_MAX_BYTES = 1024 * 1024


@dataclass(frozen=True)
class Config:
    """A *selector* is a rule's name, a family's, or `ALL`."""

    file: Path | None = None
    targets: tuple[str, ...] = ()
    select: tuple[str, ...] = (ALL,)
    ignore: tuple[str, ...] = ()
    severity: Mapping[str, Severity] = field(default_factory=dict)
    per_file_ignores: tuple[tuple[Patterns, tuple[str, ...]], ...] = ()
    exclude: tuple[Patterns, ...] = ()
    extend_exclude: tuple[Patterns, ...] = ()
    allowed_hosts: tuple[str, ...] = ()
    capabilities: tuple[str, ...] | None = None
    catalogue: Catalogue = field(default_factory=Catalogue)
    baseline: Path | None = None  # for `check` and the commit hooks alone
    suppressions: bool = True  # whether comments may hide findings

    def excludes(self, path: str | Path, *, folder: bool = False) -> bool:
        return any(patterns.match(path, folder=folder) for patterns in self.exclude + self.extend_exclude)

    def apply(self, findings: Iterable[Finding], root: str) -> Iterator[Finding]:
        """The findings that the user wants of the skill at `root`, at the severity that they chose."""
        # A skill that is excluded whole gets here only if the user named it, and then all of it counts.
        named = self.excludes(os.path.join(root, MANIFEST))
        for finding in findings:
            path = os.path.join(root, finding.span.path)
            if self._reports(finding.rule, path) and (named or not self.excludes(path)):
                severity = self.severity.get(finding.rule)
                yield replace(finding, severity=severity) if severity else finding

    def _reports(self, rule: str, path: str) -> bool:
        """The more exact of `select` and `ignore` decides, and `ignore` wins a tie."""
        return _exactness(self.select, rule) > _exactness(self.ignore, rule) and not any(
            _exactness(selectors, rule) and patterns.match(path) for patterns, selectors in self.per_file_ignores
        )


def _exactness(selectors: tuple[str, ...], rule: str) -> int:
    if rule in selectors:
        return 3
    if any(selector in FAMILIES and selector == rules()[rule].family for selector in selectors):
        return 2
    return int(ALL in selectors)


def load_config(start: Path, explicit: Path | None = None) -> Config:
    """The configuration in `explicit`, or else the nearest one at or above `start`."""
    if explicit:
        if config := _read(explicit):
            return config
        raise SkillError(f"{explicit}: there is no [tool.skilllint] table")
    start = Path(os.path.abspath(start))
    return next(filter(None, map(config_in, (start, *start.parents))), Config())


def config_in(folder: Path) -> Config | None:
    files = (folder / name for name in CONFIG_NAMES)
    return next(filter(None, map(_read, filter(os.path.isfile, files))), None)


def read_selectors(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(one_of("rule", name, (*rules(), *FAMILIES, ALL)) for name in names)


def read_targets(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(one_of("target", name, TARGETS) for name in names))


def _read(file: Path) -> Config | None:
    """None for a pyproject.toml that says nothing of us."""
    shared = file.name == "pyproject.toml"
    try:
        if not stat.S_ISREG(file.stat().st_mode):
            raise SkillError("it is not a plain file")
        with file.open("rb") as source:
            data = source.read(_MAX_BYTES + 1)
        if shared and b"skilllint" not in data:
            return None
        if len(data) > _MAX_BYTES:
            raise SkillError("it is larger than 1 MiB")
        document = tomllib.loads(data.decode("utf-8-sig"))
        table = _table(document.get("tool", {})).get("skilllint")
        if shared and table is None:
            return None
        # People paste the pyproject.toml form into skilllint.toml.
        wrapped = shared or (table is not None and len(document) == 1)
        return _parse(_table(table if wrapped else document), Path(os.path.abspath(file)))
    except OSError as error:
        raise SkillError(f"{file}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise SkillError(f"{file}: it is not UTF-8; save it in that encoding") from error
    except RecursionError as error:
        raise SkillError(f"{file}: it is nested too deeply") from error
    except ValueError as error:
        raise SkillError(f"{file}: it is not valid TOML: {error}") from error
    except SkillError as error:
        raise SkillError(f"{file}: {error}") from error


def _parse(table: Mapping[str, Any], file: Path) -> Config:
    if (version := table.get("version", VERSION)) != VERSION:
        raise SkillError(f"it has version {version!r}, and this skilllint reads version {VERSION}; upgrade skilllint")

    def patterns(value: object) -> Patterns:
        return read_patterns(file.parent, _strings(value))

    def selectors(value: object) -> tuple[str, ...]:
        return read_selectors(_strings(value))

    readers: dict[str, Callable[[object], object]] = {
        "targets": lambda value: read_targets(_strings(value)),
        "select": selectors,
        "ignore": selectors,
        "severity": _severities,
        "per-file-ignores": lambda value: tuple((patterns([k]), selectors(v)) for k, v in _table(value).items()),
        "exclude": lambda value: (patterns(value),),
        "extend-exclude": lambda value: (patterns(value),),
        "allowed-hosts": _hosts,
        "baseline": lambda value: file.parent / _path(value),
        "capabilities": _strings,
        "commands": _table,
        "modules": _modules,
        "requests": _requests,
        "env-files": _strings,
        "version": lambda value: value,
    }
    settings: dict[str, Any] = {}
    for key, value in table.items():
        reader = readers[one_of("key", key, readers)]
        try:
            settings[key.replace("-", "_")] = reader(value)
        except SkillError as error:
            raise SkillError(f"`{key}`: {error}") from error
    settings.pop("version", None)
    catalogue = _catalogue(settings.pop("commands", {}), settings.pop("modules", {}))
    catalogue = replace(catalogue, requests=settings.pop("requests", {}), env_files=settings.pop("env_files", ()))
    return Config(file=file, catalogue=catalogue, **settings)


def _catalogue(commands: dict[str, Any], modules: dict[str, Any]) -> Catalogue:
    catalogue = Catalogue(commands=commands, apis=modules)
    if commands or modules:
        from skilllint.catalogue.validation import catalogue_problems

        if problems := catalogue_problems(catalogue):
            raise SkillError("\n".join(problems))
    return catalogue


def _strings(value: object) -> tuple[str, ...]:
    if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
        raise SkillError(f'expected a list of strings, such as ["{value if isinstance(value, str) else "name"}"]')
    return tuple(value)


def _path(value: object) -> str:
    if not isinstance(value, str) or not value or "\0" in value:
        raise SkillError('expected a file\'s path, such as "skilllint-baseline.json"')
    return value


def _table(value: object) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise SkillError(f"expected a table, not {value!r}")
    return value


def _severities(value: object) -> dict[str, Severity]:
    return {
        one_of("rule", rule, rules()): Severity(one_of("severity", str(level), list(Severity)))
        for rule, level in _table(value).items()
    }


def _hosts(value: object) -> tuple[str, ...]:
    hosts = _strings(value)
    for host in hosts:
        if not HOST_OR_VARIABLE.fullmatch(host.lower()):
            raise SkillError(f"`{host}` is not a host name; leave out the scheme, port and path")
    return tuple(host if host.startswith("$") else host.lower() for host in hosts)


def _requests(value: object) -> dict[str, tuple[str, ...]]:
    lists = {one_of("key", key, ("read", "write", "destroy")): _strings(each) for key, each in _table(value).items()}
    if wrong := [pattern for patterns in lists.values() for pattern in patterns if not is_endpoint(pattern)]:
        raise SkillError(f"`{wrong[0]}` is not a method and a URL that starts with its scheme, `$NAME` or `*`")
    return lists


def _modules(value: object) -> dict[str, dict[str, Any]]:
    return {one_of("language", name, API_LANGUAGES): _table(table) for name, table in _table(value).items()}
