"""`skillpack diff` and `skillpack lock`."""

import os
from contextlib import nullcontext
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from skilllint.config.atomic import behind_link, exclusive
from skilllint.config.lockfile import Lock, read_lock, write_lock
from skilllint.config.settings import Config
from skilllint.model.errors import Refusal
from skilllint.report.console import ConfigOption, FormatOption, OutputFormat, print_json, use_colour, warn, write
from skilllint.report.terminal import counted, printable
from skilllint.run.selection import Overrides, select_skills
from skilllint.skill.plugin_files import is_plugin_manifest
from skillpack.cli.options import PathsArgument, own_config, shown_path
from skillpack.sources.library import skills_if_any
from skillpack.versions.diff import compare, difference_json, render_differences
from skillpack.versions.locking import RENEWED, LockChange, approve, changes, default_lock
from skillpack.versions.markdown import render_markdown
from skillpack.versions.sides import folder_of, pairs, whole_of


class DiffFormat(StrEnum):
    TEXT = "text"
    JSON = "json"
    MARKDOWN = "markdown"


def diff(
    old: Annotated[str, typer.Argument(metavar="OLD", help="A folder, a zip, a GitHub address, REV or REV:FOLDER.")],
    new: Annotated[str, typer.Argument(metavar="NEW", help="The same. By default, the files as they are now.")] = "",
    exit_code: Annotated[bool, typer.Option("--exit-code", help="Exit 1 if anything differs.")] = False,
    summary: Annotated[bool, typer.Option("--summary", help="Leave out the files' diffs.")] = False,
    config: ConfigOption = None,
    output: Annotated[DiffFormat, typer.Option("--format", help="How to print the result.")] = DiffFormat.TEXT,
) -> None:
    """Show a version's new abilities and findings, and its diff.

    A git revision with no folder takes that of the other side: `skillpack diff HEAD~1 skills/backup`.
    """
    new = new or ("." if os.path.exists(old) else folder_of(old))
    old, new = whole_of(old), whole_of(new)
    settings = own_config(Path(new), config)
    found = [difference for pair in pairs(old, new) if (difference := compare(*pair, settings))]
    found = [difference.without_diffs() for difference in found] if summary else found
    if output is DiffFormat.JSON:
        print_json({"skills": [difference_json(difference) for difference in found]})
    elif output is DiffFormat.MARKDOWN:
        write(render_markdown(found))
    else:
        write(render_differences(found, colour=use_colour()) or "No differences.\n")
    raise typer.Exit(exit_code and bool(found))


def lock(
    paths: PathsArgument = None,
    check: Annotated[bool, typer.Option("--check", help="Write nothing, and exit 1 if a skill has drifted.")] = False,
    file: Annotated[
        Path | None, typer.Option("--lock", metavar="FILE", help="Use this lock, not the repository's.")
    ] = None,
    config: ConfigOption = None,
    output: FormatOption = OutputFormat.TEXT,
) -> None:
    """Approve skills as they are now, in skillpack.lock.

    It shows and records each skill's fingerprint, tier and abilities, and the findings that its comments suppress.
    `run` and `skilllint gate` accept those findings in exactly this version.
    """
    file = file or default_lock()
    if check and not file.exists():
        raise Refusal(f"there is no {file}, so no skill is approved; `skillpack lock` writes one")
    with nullcontext() if check else exclusive(behind_link(file)):
        approved = read_lock(file, merging=not check) if file.exists() else Lock(file)
        scope = paths or [Path()]
        skills = _lockable(scope, approved, config, check=check)
        every = sorted(changes(approved, skills, scope, renewing=not check), key=lambda change: change.path)
        found = [change for change in every if change.status != RENEWED or change.details]
        failed = [change for change in found if change.status != "removed" and not change.entry]
        if not check and (approved.entries or len(found) > len(failed)):
            write_lock(approve(approved, every))
    if output is OutputFormat.TEXT:
        write("".join(map(_change_text, found)))
    if output is OutputFormat.JSON:
        listed = [{"path": change.path, "status": change.status, "details": change.details} for change in found]
        print_json({"lock": shown_path(file), "skills": len(skills), "changes": listed})
    if check and found:
        raise Refusal(
            f"{file} doesn't match {counted(len(found), 'skill')}; review, then approve with `skillpack lock`"
        )
    if failed:
        raise Refusal(f"{counted(len(failed), 'skill')} could not be approved: {', '.join(c.path for c in failed)}")
    if output is OutputFormat.TEXT:
        write(printable(f"{file} {'now ' if found else ''}matches {counted(len(skills), 'skill')}.") + "\n")


def _lockable(scope: list[Path], approved: Lock, config: Path | None, *, check: bool) -> list[tuple[Path, Config]]:
    """Skill folders and plugins. Where the lock has entries, finding none is a change to report, not a mistake."""
    present = [path for path in scope if path.exists() or not approved.entry_for(path)]
    if approved.entries:
        skills = skills_if_any(present, config, plugins=True)
    else:
        skills = select_skills(scope, Overrides(config), plugins=True)
    lockable = []
    for path, settings in skills:
        if not path.is_dir() and not is_plugin_manifest(path):
            warn(f"passed over {path}: a lock holds only skill folders and plugins")
        elif check and not approved.covers(path):
            warn(f"the plugin in {path.parent.parent} is not covered by this older lock; `skillpack lock` adds it")
        else:
            lockable.append((path, settings))
    return lockable


def _change_text(change: LockChange) -> str:
    lines = (f"{change.path}: {change.status}", *(f"  {detail}" for detail in change.details))
    return "".join(f"{printable(line)}\n" for line in lines)
