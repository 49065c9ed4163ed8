"""Code that a skill carries for the user's project. It runs there, if at all, and not as a part of the skill."""

import re

from skilllint.skill.model import Skill

_SAMPLE_FOLDERS = frozenset({"templates", "template", "examples", "samples", "scaffold", "boilerplate"})
_RESOURCE_FOLDERS = frozenset({"assets", "references"})
_FOR_A_PAGE = (".js", ".jsx", ".tsx")
_RUNNER = r"(?<![\w.-])(?:[Rr]un|(?:ba|z)?sh|python[\d.]*|node|bun|deno|tsx|ruby|perl|php|pwsh)(?: +-\S+)* +\S{0,200}"


def is_for_copying(skill: Skill, path: str) -> bool:
    """Skills do keep their own Python and shell among their assets, but JavaScript there is a web page's."""
    folders = path.split("/")[:-1]
    is_resource = not _RESOURCE_FOLDERS.isdisjoint(folders) and path.endswith(_FOR_A_PAGE)
    return (is_resource or not _SAMPLE_FOLDERS.isdisjoint(folders)) and not _is_run(skill, path)


def _is_run(skill: Skill, path: str) -> bool:
    manifest = skill.files.get(skill.manifest)
    return manifest is not None and path in manifest.text and bool(re.search(_RUNNER + re.escape(path), manifest.text))
