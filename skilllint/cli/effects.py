"""`skilllint effects`."""

from pathlib import Path
from typing import Annotated

import typer

from skilllint.model.errors import SkillError
from skilllint.report.console import (
    ConfigOption,
    FormatOption,
    IsolatedOption,
    OutputFormat,
    print_json,
    use_colour,
    warn,
    write,
)
from skilllint.run.selection import Overrides


def effects(
    paths: Annotated[list[Path], typer.Argument(help="Scripts, in a skill or not; or skills, zips and repositories.")],
    output: FormatOption = OutputFormat.TEXT,
    config: ConfigOption = None,
    isolated: IsolatedOption = False,
) -> None:
    """Say what each script does, and the tier that it needs."""
    from skilllint.report.effects import render_effects, script_json
    from skilllint.run.survey import survey

    rows = []
    scripts = failures = faults = 0
    for part in survey(paths, Overrides(config=config, isolated=isolated)):
        if part.failure:
            warn(f"error: {part.failure}")
        elif output is OutputFormat.JSON:
            rows += [script_json(script, part.root) for script in part.scripts]
        else:
            write(render_effects(part.scripts, part.root, colour=use_colour()))
        scripts += len(part.scripts)
        failures += bool(part.failure)
        faults += any(gap.internal for script in part.scripts for gap in script.gaps)
    if output is OutputFormat.JSON:
        print_json({"scripts": rows})
    elif not scripts and not failures:
        write("No scripts.\n")
    if faults:
        warn("error: skilllint failed on some scripts; run again with SKILLLINT_DEBUG=1, and report it")
    raise typer.Exit(SkillError.exit_code if failures else min(faults, 1))
