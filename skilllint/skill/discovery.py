"""Find the skills that some paths stand for."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import compress, pairwise
from pathlib import Path

from skilllint.model.errors import SkillError
from skilllint.model.records import NamedTuple
from skilllint.model.regexes import regex
from skilllint.skill.folder import entries_of, holds_manifest, holds_packages
from skilllint.skill.ignores import Ignores, IsIgnored, nothing_ignored, with_ignore_file
from skilllint.skill.limits import MAX_YAML_CHARACTERS
from skilllint.skill.model import MANIFEST, PLUGIN_MANIFEST
from skilllint.skill.paths import CLUTTER, is_misnamed, is_staging
from skilllint.skill.plugin_files import is_plugin_manifest, plugin_around

ZIP_SUFFIXES = (".zip", ".skill")
YAML_SUFFIXES = (".yaml", ".yml")

_ENVIRONMENTS = frozenset({".venv", "venv", ".tox", "site-packages"})
_SKILLS_KEY = regex(
    rb"""^(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?["']?skills["']?[ \t]*:.*(?:\n(?![\w"']).*)*""", re.MULTILINE
)
_KEY = regex(rb"""[\s{,"'](\w+)["']?[ \t]*:""")
_AETHERIS_KEYS = frozenset({b"command", b"requires_confirmation", b"parameters"})
_HEADER_KEYS = frozenset({b"name", b"description"})

Exclude = Callable[[Path], bool]


def find_skills(
    paths: Iterable[Path],
    exclude: Exclude | None = None,
    ignores: Ignores | None = None,
    *,
    aetheris: bool = False,
    worktrees: bool = True,
    plugins: bool = False,
) -> list[Path]:
    """Skill folders, zips and Aetheris files: each once, sorted. A file that belongs to no skill gives nothing.

    `aetheris` says that the user expects such files. Without `worktrees`, a git worktree that lies inside a repository
    is passed over, as another checkout of the same skills. With `plugins`, what is only for Claude Code is found too:
    each plugin's manifest, a skill that was saved as a flat file, and a command that is named.
    """
    ignores = ignores or Ignores()
    excluded = exclude or (lambda _: False)
    found: dict[str, Path] = {}
    for path in map(Path, paths):
        if not os.path.lexists(path):
            raise SkillError(f"{path.as_posix()}: no such file or folder")
        below = list(_skills_below(path, excluded, ignores, aetheris, worktrees)) if os.path.isdir(path) else []
        is_own = [is_plugin_manifest(each) or is_page(each) for each in below]
        skills = [each for each, own in zip(below, is_own, strict=True) if not own] or _standing_for(path)
        others = [*compress(below, is_own), *([] if below else claude_code_units(path))] if plugins else []
        for skill in (*skills, *others):
            real = os.path.realpath(skill)
            if not excluded(skill) and (real not in found or real == os.path.abspath(skill)):  # rather not a link
                found[real] = skill
    return sorted(found.values())


def upwards(path: Path) -> Iterator[str]:
    """The full path, and then each folder above it."""
    yield (full := os.path.abspath(path))
    while full != (full := os.path.dirname(full)):
        yield full


def enclosing_skill(path: Path) -> Path | None:
    """The folder of the nearest SKILL.md above `path`, within its repository. The path need not exist."""
    for inner, folder in pairwise(upwards(path)):
        if os.path.lexists(os.path.join(inner, ".git")):
            break
        manifest = os.path.join(folder, MANIFEST)
        if os.path.lexists(manifest) and (os.path.isfile(manifest) or os.path.islink(manifest)):
            return Path(folder if path.is_absolute() else os.path.relpath(folder))
    return None


def skill_of(file: Path, *, aetheris: bool = False) -> Path | None:
    """The skill that a file stands for, unless it is a zip."""
    if owner := enclosing_skill(file):
        return owner
    if _is_misnamed_manifest(file):
        return file.parent
    return file if is_aetheris_file(file, expected=aetheris) else None


def claude_code_units(path: Path) -> list[Path]:
    """The command or the plugin that a path stands for. One inside a skill stands for that skill alone."""
    if is_page(path):
        return [path]
    plugin, skill = plugin_around(path), enclosing_skill(path)
    return [plugin] if plugin and (skill is None or plugin.resolve().is_relative_to(skill.resolve())) else []


def is_page(path: Path) -> bool:
    """Whether this is a lone Markdown file that is meant to be loaded: a command, or a skill without a folder."""
    if path.suffix != ".md" or path.name == MANIFEST or not os.path.isfile(path):
        return False
    folder = Path(os.path.abspath(path)).parent.as_posix() + "/"
    return "/.claude/commands/" in folder or (folder.endswith("/.claude/skills/") and _has_skill_header(path))


def is_aetheris_file(path: Path, *, expected: bool = False) -> bool:
    """Whether a YAML file lists skills that run commands. It isn't parsed, so that a broken one is still found."""
    data = _start_of(path) if path.suffix.lower() in YAML_SUFFIXES else b""
    if not (skills := b"skills" in data and _SKILLS_KEY.search(data)):
        return False
    keys = set(_KEY.findall(skills[0]))
    named = "aetheris" in "/".join(path.parts[-3:]).lower()
    return named or bool(keys & _AETHERIS_KEYS) or (expected and keys >= _HEADER_KEYS)


def _is_misnamed_manifest(path: Path) -> bool:
    """A `skill.md` with a skill's header, as opposed to a page about skills. Loading its folder says what is wrong."""
    return is_misnamed(path.name) and _has_skill_header(path)


def _has_skill_header(path: Path) -> bool:
    before, _, rest = _start_of(path).partition(b"---")
    return b"\n" not in before and set(_KEY.findall(rest.partition(b"\n---")[0])) >= _HEADER_KEYS


def _start_of(path: Path) -> bytes:
    if not os.path.isfile(path):
        return b""
    try:
        with path.open("rb") as file:
            return file.read(MAX_YAML_CHARACTERS).replace(b"\0", b"")  # so that one in UTF-16 gets its message
    except OSError:
        return b""


def _standing_for(path: Path) -> list[Path]:
    owner = skill_of(path, aetheris=True)
    if path.suffix.lower() in ZIP_SUFFIXES and not os.path.isdir(path):
        from skilllint.skill.archive import holds_skill

        return [owner if owner and not holds_skill(path) else path]
    return [owner] if owner else []


class _Stop(NamedTuple):
    """A folder that the search has yet to look in."""

    folder: Path
    prefix: str  # its path as `is_ignored` takes it
    is_ignored: IsIgnored
    in_repository: bool
    in_skill: bool


def _start_at(folder: Path, ignores: Ignores, in_skill: bool) -> _Stop:
    is_ignored = ignores.inside(folder) if ignores.hiding else nothing_ignored
    return _Stop(folder, "", is_ignored or nothing_ignored, is_ignored is not None, in_skill)


def _skills_below(top: Path, excluded: Exclude, ignores: Ignores, aetheris: bool, worktrees: bool) -> Iterator[Path]:
    pending = [_start_at(top, ignores, enclosing_skill(top) is not None)]
    followed: set[str] = set()
    while pending:
        stop = pending.pop()
        try:
            entries = entries_of(stop.folder)
        except OSError:
            if not stop.in_skill:
                yield stop.folder  # it may hold a skill, and loading it says what is wrong
            continue
        is_skill = holds_manifest(entries)
        if stop.folder is not top:
            name = stop.folder.name
            is_installed = holds_packages(name, entries) or (name in _ENVIRONMENTS and not is_skill)
            is_copy = ".git" in entries and stop.in_repository and not worktrees and _is_worktree(stop.folder)
            if is_copy or (is_installed and ignores.hiding):
                ignores.passed_over.append(stop.folder)
                continue
            if ".git" in entries:
                stop = _start_at(stop.folder, ignores, stop.in_skill)
        if is_skill:
            stop = stop._replace(in_skill=True)
            yield stop.folder
        if ".claude-plugin" in entries and os.path.lexists(stop.folder / PLUGIN_MANIFEST):
            yield stop.folder / PLUGIN_MANIFEST
        if stop.folder.name == "skills" and not stop.in_skill:
            yield from (stop.folder / name for name in entries if is_page(stop.folder / name))
        if ".gitignore" in entries and not stop.in_repository and not stop.in_skill:
            stop = stop._replace(is_ignored=with_ignore_file(stop.is_ignored, entries[".gitignore"], stop.prefix))
        for name, entry in entries.items():
            if entry.is_dir(follow_symlinks=False):
                inner = stop._replace(folder=stop.folder / name, prefix=f"{stop.prefix}{name}/")
                is_clutter = name == ".git" or (ignores.hiding and (name in CLUTTER or is_staging(name)))
                if is_clutter or stop.is_ignored(inner.prefix) or excluded(inner.folder):
                    ignores.passed_over.append(inner.folder)
                else:
                    pending.append(inner)
            elif not stop.in_skill and (
                entry.is_symlink() or name.lower().endswith(YAML_SUFFIXES) or is_misnamed(name)
            ):
                path = stop.folder / name
                if os.path.isdir(path):  # a link; if it is followed, its skills are among the checked ones
                    ignores.passed_over.append(path)
                if stop.is_ignored(stop.prefix + name) or excluded(path):
                    continue
                if skill := skill_of(path, aetheris=aetheris):
                    yield skill
                elif _leads_to_skills(path) and (real := os.path.realpath(path)) not in followed:
                    followed.add(real)
                    pending.append(_start_at(path, ignores, in_skill=False))


def _is_worktree(folder: Path) -> bool:
    """Anyone can write a `.git` file, and a submodule has one. Only a worktree's is named back by git's own data."""
    data = folder / os.fsdecode(_start_of(folder / ".git").removeprefix(b"gitdir:").strip())
    back = os.fsdecode(_start_of(data / "gitdir").strip())
    return bool(back) and os.path.realpath(data / back) == os.path.realpath(folder / ".git")


def _leads_to_skills(link: Path) -> bool:
    """People link a skill, or a `skills` folder, into place. Any other link could lead over the whole disk."""
    return os.path.isfile(link / MANIFEST) or (link.name == "skills" and os.path.isdir(link))
