"""What stands against the skills that a call would run.

Each file that the call would run is traced to the skill or installed plugin that holds it, and so is a name that the
host is about to load. Most calls lead to none, and end here without the checks having been imported.
"""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from skilllint.catalogue.data import Catalogue
from skilllint.gate.objection import Objection, Unit, own_config
from skilllint.gate.places import Places, skills_around
from skilllint.gate.quick import config_files
from skilllint.gate.scripts import ScriptRun, find_runs
from skilllint.hooks.hook import ToolCall
from skilllint.model.errors import SkillError
from skilllint.model.grants import SHELL_TOOLS
from skilllint.report.terminal import printable
from skilllint.skill.model import PLUGIN_MANIFEST

Units = dict[str, Unit]  # by real path


def objections(call: ToolCall, places: Places, host: str, config_file: Path | None) -> Iterator[Objection]:
    catalogue, units = _catalogue(call.cwd, config_file), Units()
    if call.folder:
        places.enter(call.folder)
    _add_runs(units, find_runs(call, places, catalogue), places)
    if call.loads and not _add_loaded(units, call, places, catalogue) and not call.may_be_built_in:
        advice = "Its owner can give the gate its folder with `--skills DIR`."
        yield Objection(f"The skill `{printable(call.loads)}` was not found, so it can't be checked. {advice}", False)
    if units:
        from skilllint.gate.judging import objections_to

        for unit in units.values():
            yield from objections_to(unit, call.cwd, host, config_file)


def _add_loaded(units: Units, call: ToolCall, places: Places, catalogue: Catalogue) -> bool:
    """Whether the name was found. Loading starts a page's commands, hooks and grants, and calls no hook for them."""
    from skilllint.gate.loading import find_loadable
    from skilllint.skill.body import snippets
    from skilllint.skill.grants import grants

    found, is_sure = find_loadable(call.loads, places)
    for path, page, plugin in found:
        lines, granted = [snippet.text for snippet in snippets(page) if snippet.runs], grants(page)
        runs_code = bool(lines) or page.is_plugin or any(grant.tool in SHELL_TOOLS for grant in granted)
        if runs_code or granted:
            # An update leaves the old version of a plugin in the cache, with this mark, for chats that still use it.
            is_current = not (plugin and found[1:] and os.path.lexists(plugin / ".orphaned_at"))
            unit = _unit(units, path)
            unit.runs_code |= runs_code
            unit.certain |= is_current
            if is_current:
                folders = {"CLAUDE_SKILL_DIR": page.root, "CLAUDE_PLUGIN_ROOT": str(plugin or page.root)}
                _add_runs(units, find_runs(ToolCall(call.cwd, tuple(lines)), places, catalogue, folders), places)
    return is_sure


def _add_runs(units: Units, runs: Iterable[ScriptRun], places: Places) -> None:
    """A file counts for the skill that its path goes through, and for the one that a link leads into."""
    for run in runs:
        for path in map(Path, (os.path.abspath(run.path), os.path.realpath(run.path))):
            if around := skills_around(path):
                unit, folder = _unit(units, around[0]), around[0]
            elif plugin := places.plugin_around(path):
                unit, folder = _unit(units, plugin / PLUGIN_MANIFEST), plugin
            else:
                continue
            unit.started.append(path.relative_to(folder))
            unit.runs_code = True
            unit.certain |= run.certain


def _unit(units: Units, path: Path) -> Unit:
    return units.setdefault(os.path.realpath(path), Unit(path))


def _catalogue(cwd: Path, explicit: Path | None) -> Catalogue:
    try:
        return own_config(cwd, explicit).catalogue if config_files(cwd, explicit) else Catalogue()
    except (SkillError, OSError):  # it blocks a skill's script later, and must not block the call that would mend it
        return Catalogue()
