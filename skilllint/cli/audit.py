"""`skilllint audit`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from skilllint.report.console import ConfigOption, IsolatedOption, print_json, progress, use_colour, write

_BAR_FROM = 20  # skills


class AuditFormat(StrEnum):
    TEXT = "text"
    JSON = "json"
    MARKDOWN = "markdown"
    HTML = "html"


_PATHS = typer.Argument(help="Skills, zips, or folders to search. Default: the working directory.")
_INSTALLED = typer.Option("--installed", help="Look in the user's and the project's skill folders of every known host.")
_JOBS = typer.Option("--jobs", "-j", min=1, metavar="N", help="Processes to use. Default: every core on large inputs.")


def audit(
    paths: Annotated[list[Path] | None, _PATHS] = None,
    installed: Annotated[bool, _INSTALLED] = False,
    output: Annotated[AuditFormat, typer.Option("--format", help="How to print the result.")] = AuditFormat.TEXT,
    config: ConfigOption = None,
    isolated: IsolatedOption = False,
    jobs: Annotated[int | None, _JOBS] = None,
) -> None:
    """Say what each skill can do, the riskiest first.

    That is its tier, writes, hosts, secrets, privileges and unknowns. A skill that is named alone gets a card with the
    place of each. A skill's own suppressions and configuration are disregarded. Exits with 0 whatever it finds.
    """
    from skilllint.report.audit.model import audit_json
    from skilllint.run.audit import audit_skills, auditor_config, every_skill
    from skilllint.run.installed import installed_folders

    settings = auditor_config(config, isolated=isolated)
    skills = every_skill(
        [*(paths or ()), *installed_folders()] if installed else paths or [Path()], needed=not installed
    )
    with progress("Auditing", len(skills), wanted=len(skills) >= _BAR_FROM) as advance:
        audits = audit_skills(skills, settings, jobs, advance)

    if output is AuditFormat.JSON:
        print_json({"skills": list(map(audit_json, audits))})
    elif output is AuditFormat.HTML:
        from skilllint.report.audit.html import render_html

        write(render_html(audits))
    elif not audits:
        write("No skills are installed where a known host would look.\n")
    elif output is AuditFormat.MARKDOWN:
        from skilllint.report.audit.markdown import render_markdown

        write(render_markdown(audits))
    else:
        from skilllint.report.audit.text import output_width, render_card, render_table

        if len(audits) == 1 and not installed:
            write(render_card(audits[0], output_width(), colour=use_colour()))
        else:
            write(render_table(audits, output_width(), colour=use_colour()))
