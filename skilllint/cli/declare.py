"""`skilllint declare`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from skilllint.model.errors import SkillError
from skilllint.model.faults import guarded
from skilllint.model.findings import Finding, Span
from skilllint.report.console import ConfigOption, IsolatedOption, use_colour, warn, write
from skilllint.report.diff import render_diff
from skilllint.report.terminal import counted, printable
from skilllint.report.text import render_concise
from skilllint.run.rewrite import write_change
from skilllint.run.selection import Overrides, select_skills
from skilllint.skill.ignores import Ignores
from skilllint.skill.misnamed import load_for_check

if TYPE_CHECKING:
    from skilllint.run.declaring import Declared

_PATHS = typer.Argument(help="Repositories or skills. Default: the working directory.")
_DIFF = typer.Option("--diff", help="Print the changes as a diff, and write nothing.")


def declare(
    paths: Annotated[list[Path] | None, _PATHS] = None,
    diff: Annotated[bool, _DIFF] = False,
    config: ConfigOption = None,
    isolated: IsolatedOption = False,
) -> None:
    """Write each skill's proved tier and hosts into its header.

    A tier that is there is left alone, and so is a skill that has no scripts or can't be judged.
    """
    from skilllint.run.declaring import declaration

    say = (lambda text: warn(text.removesuffix("\n"))) if diff else write  # only the patch goes to stdout
    ignores = Ignores()
    skills = select_skills(paths or [], Overrides(config=config, isolated=isolated), ignores=ignores)
    done: list[Declared] = []
    for path, settings in skills:
        faults: list[Finding] = []
        with guarded(Span(path.as_posix()), faults):
            try:
                found = declaration(path, load_for_check(path, ignores), settings)
                if found.change and not diff and (failure := write_change(found.change)):
                    raise SkillError(failure)
            except SkillError as error:
                warn(f"error: {error}")
                continue
            if found.change and diff:
                write(render_diff(*found.change, colour=use_colour()))
            say(printable(f"{path.as_posix()}: {_outcome(found)}") + "\n")
            done.append(found)
        if faults:
            warn(render_concise(faults).rstrip())
    if errors := [error for found in done for error in found.errors]:
        say(f"\nWith a tier to keep, these {'would be' if diff else 'are now'} errors:\n{render_concise(errors)}\n")
    changed = sum(bool(found.change) for found in done)
    say(f"{'Would change' if diff else 'Changed'} {counted(changed, 'header')} of {len(skills):,}.\n")
    raise typer.Exit(SkillError.exit_code if len(done) < len(skills) else 0)


def _outcome(found: "Declared") -> str:
    hosts = f"contacts {', '.join(found.hosts)}" if found.hosts else ""
    if found.tier is not None:
        return "; ".join(filter(None, (f"tier {found.tier.label}", hosts)))
    return f"{hosts}; {found.left}" if hosts else f"left alone, as {found.left}"
