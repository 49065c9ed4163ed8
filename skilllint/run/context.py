"""The part of a check that depends on where a skill lies, and so is settled outside the cache."""

from collections.abc import Iterable
from pathlib import Path

from skilllint.config.settings import Config
from skilllint.model.records import replace
from skilllint.report.model import Located
from skilllint.skill.model import Skill
from skilllint.skill.surroundings import is_parents_page, is_sample, lies_around

# `invalid-setting` is not among them: a slip in a tier would leave the scripts unjudged.
_FOR_LOADED_HEADERS = (
    *("invalid-header", "invalid-name", "name-mismatch", "duplicate-name", "invalid-description"),
    *("unknown-key", "truncated-value", "unportable-metadata", "misnamed-manifest"),
)


def config_for_place(path: Path, skill: Skill, config: Config) -> Config:
    """A page, a sample or a template is not held to the rules for headers. A real build doesn't ask this."""
    if config.suppressions and (is_sample(path, skill) or is_parents_page(path, skill)):
        return replace(config, ignore=(*config.ignore, *_FOR_LOADED_HEADERS))
    return config


def without_files_around(findings: Iterable[Located], skill: Skill) -> tuple[Located, ...]:
    """Drop each `missing-file` for a bare path that lies in the folders around the skill, or is a sample's blank."""
    root = Path(skill.root)

    def is_excused(found: Located) -> bool:
        return is_sample(root, skill) or lies_around(root, found.about, "".join(found.excerpt or ()))

    return tuple(
        found for found in findings if not (found.rule == "missing-file" and found.about and is_excused(found))
    )
