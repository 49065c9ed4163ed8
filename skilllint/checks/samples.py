"""Code that a skill carries for the user's project. It runs there, if at all, and not as a part of the skill."""

import posixpath
import re

from skilllint.skill.model import Skill

_SAMPLE_FOLDERS = frozenset(
    {"templates", "template", "examples", "samples", "scaffold", "boilerplate", "fixtures", "evals"}
)
_RESOURCE_FOLDERS = frozenset({"assets", "references"})
_OWN_SUFFIXES = frozenset({"", ".py", ".sh", ".bash", ".zsh", ".ps1", ".mjs", ".cjs"})
_RUNNER = r"(?<![\w.-])(?:[Rr]un|(?:ba|z)?sh|python[\d.]*|node|bun|deno|tsx|ruby|perl|php|pwsh)(?: +-\S+)* +\S{0,200}"


def is_for_copying(skill: Skill, path: str) -> bool:
    """Skills do keep their own Python and shell among their assets, but other code there is a sample."""
    folders = path.split("/")[:-1]
    is_resource = not _RESOURCE_FOLDERS.isdisjoint(folders) and posixpath.splitext(path)[1] not in _OWN_SUFFIXES
    return (is_resource or not _SAMPLE_FOLDERS.isdisjoint(folders)) and not _is_run(skill, path)


def _is_run(skill: Skill, path: str) -> bool:
    manifest = skill.files.get(skill.manifest)
    return manifest is not None and path in manifest.text and bool(re.search(_RUNNER + re.escape(path), manifest.text))
