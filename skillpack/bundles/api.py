"""`build` and `fingerprint` as plain functions, which the `skilllint` package exports."""

from os import PathLike
from pathlib import Path

from skilllint.config.atomic import write_file
from skilllint.config.settings import Config, load_config
from skilllint.run.selection import Overrides
from skilllint.skill.load import load_skill
from skillpack.bundles.batch import build_targets
from skillpack.bundles.bundle import Bundle, make_bundle
from skillpack.bundles.fingerprints import fingerprints


def build(
    path: str | PathLike[str], out: str | PathLike[str] = "dist", *, target: str | None = None, check: bool = True
) -> Bundle:
    """Check one skill and write its bundle, or raise Refusal. `check=False` skips the findings about scripts."""
    skill, config = load_skill(Path(path)), _config(Path(path), target)
    bundle, content = make_bundle(skill, build_targets(skill, config)[0], config, Path(out), check_scripts=check)
    write_file(bundle.path, content)
    return bundle


def fingerprint(path: str | PathLike[str], *, target: str | None = None) -> str:
    """The fingerprint that the skill's bundle has."""
    _, _, digest = next(fingerprints(Path(path), _config(Path(path), target)))
    return digest


def _config(path: Path, target: str | None) -> Config:
    return Overrides(targets=[target] if target else ()).apply(load_config(path))
