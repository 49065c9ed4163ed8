"""From the name that Claude Code is about to load to the files that it may stand for.

A skill goes by its folder's name and by its header's, and a command by its path with `:` between the parts. In a
plugin, the plugin's name comes first. The host loads one of the files that fit, and we judge them all.

A file that fits only the last part of the name is judged as well, but it is no proof that we have found the right one:
a harmless namesake must not vouch for a skill in a place that we can't see.
"""

import os
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from skilllint.gate.places import Places, walk
from skilllint.model.records import NamedTuple
from skilllint.skill.ignores import Ignores
from skilllint.skill.load import load_page
from skilllint.skill.model import MANIFEST, PLUGIN_MANIFEST, Skill
from skilllint.skill.plugin import plugin_parts
from skilllint.skill.plugin_files import load_plugin

_MOST_FOLDERS = 20_000  # searched for a nested `.claude`


class Loadable(NamedTuple):
    unit: Path  # what is judged: a skill's folder, a plugin's manifest or a command's file
    page: Skill  # has the text that is loaded as its manifest
    plugin: Path | None = None  # the folder of the plugin that it belongs to


def find_loadable(name: str, places: Places) -> tuple[list[Loadable], bool]:
    """What may be loaded, and whether it surely includes the right thing."""
    homes = [root.parent for root in places.roots if root.name == "skills"]
    found = [*_in_homes(name, homes), *_in_plugins(name, places)]
    found = found or list(_in_nested_homes(name, places.folders[0]))
    return (found, True) if found else (list(_skills_named(name.rpartition(":")[2], places.installed)), False)


def _in_homes(name: str, homes: Iterable[Path]) -> Iterator[Loadable]:
    """A home is a folder such as `.claude`, which holds `skills` and `commands`."""
    for home in dict.fromkeys(homes):
        yield from _skills_named(name, sorted(file.parent for file in home.glob(f"skills/*/{MANIFEST}")))
        for folder, files in walk([home / "commands"]):
            for file in (folder / file for file in files if file.lower().endswith(".md")):
                is_skill = file.name == MANIFEST
                if (
                    ":".join((folder if is_skill else file.with_suffix("")).relative_to(home / "commands").parts)
                    == name
                ):
                    yield Loadable(folder if is_skill else file, load_page(file))


def _in_nested_homes(name: str, cwd: Path) -> Iterator[Loadable]:
    """The host takes in `pkg/.claude` once it has read a file there, as `pkg:name` if the name is taken."""
    project = Path(os.environ.get("CLAUDE_PROJECT_DIR") or cwd)
    for folder, _ in islice(walk([project], links=False), _MOST_FOLDERS):
        if folder.name == ".claude":
            yield from _in_homes(name.removeprefix(f"{folder.parent.relative_to(project).as_posix()}:"), [folder])


def _in_plugins(name: str, places: Places) -> Iterator[Loadable]:
    owner, _, own = name.partition(":") if ":" in name else ("", "", name)
    for folder in places.plugins:
        if owner and owner not in _names_of(folder):
            continue
        skills = (skill for skill in places.installed if skill.is_relative_to(folder))
        found = [*_skills_named(own.rpartition(":")[2], skills), *(_commands_named(own, folder) if owner else ())]
        # The Skill tool takes a plugin's skill without the plugin's name only by the name in its header.
        yield from (
            each._replace(plugin=folder) for each in found if owner or each.page.header.fields.get("name") == own
        )


def _names_of(plugin: Path) -> tuple[str, ...]:
    """One without a manifest goes by its folder, which in the cache is the one above its version."""
    if not os.path.isfile(plugin / PLUGIN_MANIFEST):
        return plugin.name, plugin.parent.name
    return (load_page(plugin / PLUGIN_MANIFEST, PLUGIN_MANIFEST).name,)


def _commands_named(name: str, folder: Path) -> Iterator[Loadable]:
    plugin = load_plugin(folder / PLUGIN_MANIFEST, Ignores())
    declared = plugin.header.fields.get("commands")
    is_declared = isinstance(declared, dict) and name in declared
    for page in plugin_parts(plugin).pages:
        if is_declared or f"/{page.manifest}".endswith(f"/{name.replace(':', '/')}.md"):
            yield Loadable(folder / PLUGIN_MANIFEST, page)
    if is_declared:
        yield Loadable(folder / PLUGIN_MANIFEST, plugin)


def _skills_named(name: str, folders: Iterable[Path]) -> Iterator[Loadable]:
    for folder in folders:
        if folder.name == name:
            yield Loadable(folder, load_page(folder / MANIFEST))
        elif os.path.isfile(folder / MANIFEST) and os.access(folder / MANIFEST, os.R_OK):
            with (folder / MANIFEST).open("rb") as file:
                may_fit = os.fsencode(name) in file.read(1 << 16)  # few do, and only those are parsed
            if may_fit and (page := load_page(folder / MANIFEST)).name == name:
                yield Loadable(folder, page)
