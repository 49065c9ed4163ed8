"""Put the fixers' work on disk."""

from pathlib import Path
from typing import TYPE_CHECKING

from skilllint.config.atomic import write_file
from skilllint.config.settings import Config
from skilllint.model.records import NamedTuple
from skilllint.report.paths import user_path
from skilllint.skill.model import Skill

if TYPE_CHECKING:
    from skilllint.run.follower import Follower


class Fixing(NamedTuple):
    unsafe: bool
    write: bool  # False to only work out the changes


class FixedFile(NamedTuple):
    path: str  # the user's
    old: bytes
    new: bytes


def rewrite(
    skill: Skill, config: Config, fixing: Fixing, follower: "Follower"
) -> tuple[tuple[FixedFile, ...], tuple[str, ...]]:
    """The skill's changes, and why any of them could not be written."""
    from skilllint.fixes import fix_skill
    from skilllint.run.lint import judge

    fixed = fix_skill(skill, lambda version: judge(version, config, follower=follower).findings, unsafe=fixing.unsafe)
    changes = tuple(
        FixedFile(user_path(skill.root, path), skill.files[path].data, fixed[path]) for path in sorted(fixed)
    )
    return changes, tuple(filter(None, map(write_change, changes))) if fixing.write else ()


def write_change(change: FixedFile) -> str | None:
    """Why it could not be written, if it couldn't."""
    file = Path(change.path)
    try:
        if file.read_bytes() != change.old:
            return f"{change.path} was not fixed: it changed while it was being checked"
        write_file(file, change.new)
    except OSError as error:
        return f"{change.path} was not fixed: {error.strerror}"
    return None
