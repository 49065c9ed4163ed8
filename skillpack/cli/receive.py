"""`skillpack import` and `skillpack verify`, which take a skill that someone else made."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

from skilllint.model.errors import Refusal
from skilllint.report.audit.model import Audit
from skilllint.report.audit.text import output_width, render_card
from skilllint.report.console import ConfigOption, FormatOption, OutputFormat, print_json, use_colour, warn, write
from skilllint.report.effects import script_json
from skilllint.report.json import finding_json
from skilllint.report.terminal import counted, printable
from skilllint.run.audit import audit_of
from skilllint.run.lint import Report
from skilllint.skill.metadata import tier_label
from skillpack.bundles.bundle import errors_in
from skillpack.bundles.install import folder_for, install
from skillpack.cli.options import (
    FingerprintOption,
    IntoOption,
    TargetsOption,
    YesOption,
    confirm,
    findings_text,
    own_config,
    shown_path,
)
from skillpack.sources.received import (
    ReceivedSkill,
    confirm_fingerprint,
    confirm_stamp,
    judge,
    read_bundle,
    read_source,
)
from skillpack.versions.diff import Difference, compare, difference_json, render_differences
from skillpack.versions.updating import read_installed, update

_ERRORS_SHOWN = 3


def import_skill(
    place: Annotated[
        str, typer.Argument(metavar="SOURCE", help="A zip, a folder, or https://github.com/OWNER/REPO/tree/REF/PATH.")
    ],
    into: IntoOption = Path("skills"),
    updating: Annotated[
        bool, typer.Option("--update", help="Replace the installed version, after showing the diff and asking.")
    ] = False,
    force: Annotated[bool, typer.Option("--force", help="Import even if the check finds errors.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show what it can do, and install nothing.")] = False,
    ask: Annotated[bool, typer.Option("--ask", help="Show what it can do, and ask before installing it.")] = False,
    expected: FingerprintOption = None,
    yes: YesOption = False,
    targets: TargetsOption = None,
    config: ConfigOption = None,
    output: FormatOption = OutputFormat.TEXT,
) -> None:
    """Install a skill from a zip or from GitHub.

    It is checked first, with its own suppressions and configuration disregarded, and its abilities are shown. It
    goes in whole or not at all, and never over an existing skill without --update.
    """
    source = read_source(place)
    if expected is not None:
        confirm_fingerprint(source, expected)
    skill, folder = source.skill, folder_for(into, source.skill.name)
    if os.path.lexists(folder) and not updating:
        raise Refusal(f"{folder} already exists; --update shows what would change, and asks before replacing it")
    installed = read_installed(folder, skill.manifest) if updating else None
    settings = own_config(Path(place) if os.path.isdir(place) else folder, config, targets)
    report = judge(source, settings)
    audit = replace(audit_of(skill, report, settings), path=place)
    difference = compare(skill.name, installed.skill, skill, settings) if installed else None
    if output is OutputFormat.TEXT:
        write(_review_text(source, audit, difference))

    status = "refused"
    try:
        if installed and not difference:
            status = "unchanged"
        elif (errors := errors_in(report.findings)) and not force:
            raise Refusal(f"{skill.name} has {counted(len(errors), 'error')}, and was not imported; --force overrides")
        elif dry_run:
            status = "previewed"
        else:
            if (installed or ask) and not yes:
                if output is OutputFormat.JSON:
                    warn(_review_text(source, audit, difference, colour=False))
                confirm(f"replace {folder}" if installed else f"install it as {folder}")
            if installed:
                update(installed, source, reread=None if yes else place)
            else:
                install(skill.files.values(), into, skill.name)
            status = "updated" if installed else "imported"
    finally:
        if output is OutputFormat.JSON:
            changes = difference_json(difference) if difference else None
            print_json(
                {"status": status, "path": shown_path(folder), **_review_json(source, report, audit), "diff": changes}
            )
    if output is OutputFormat.TEXT:
        outcome = "Nothing was written. It would go to" if status == "previewed" else f"{status.capitalize()}:"
        write(printable(f"{outcome} {shown_path(folder)}") + "\n")


def verify(
    bundle: Annotated[Path, typer.Argument(metavar="BUNDLE", help="A skill's zip.")],
    expected: FingerprintOption = None,
    targets: TargetsOption = None,
    config: ConfigOption = None,
    output: FormatOption = OutputFormat.TEXT,
) -> None:
    """Confirm that a bundle is intact, and check it.

    Its files must give the fingerprint in its comment, and the one that you expect if you give one. Only the second
    guards against someone who rewrites both. Its suppressions and configuration are disregarded.
    """
    source = read_bundle(bundle)
    settings = own_config(bundle, config, targets)
    report = judge(source, settings)
    audit = replace(audit_of(source.skill, report, settings), path=shown_path(bundle))
    if output is OutputFormat.TEXT:
        write(_review_text(source, audit))
    problem = None
    try:
        confirm_stamp(source)
        if expected is not None:
            confirm_fingerprint(source, expected)
        elif not source.stamp:
            raise Refusal(f"{bundle} carries no fingerprint; give the one that you expect with --fingerprint")
        if errors := errors_in(report.findings):
            raise Refusal(f"{bundle} is intact, but has {counted(len(errors), 'error')}")
    except Refusal as refusal:
        problem = refusal
    if output is OutputFormat.JSON:
        result = {"verified": not problem, "reason": problem and str(problem), "path": shown_path(bundle)}
        print_json({**result, **_review_json(source, report, audit)})
    elif not problem:
        write(printable(f"Verified: {shown_path(bundle)}") + "\n")
    if problem:
        raise problem


def _review_text(source: ReceivedSkill, audit: Audit, difference: Difference | None = None, colour: bool = True) -> str:
    """The card, or for an update the diff. Then the first errors in full, as they are what stops an import."""
    colour &= use_colour()
    lines = [f"{counted(len(source.skill.files), 'file')}, fingerprint {source.fingerprint}"]
    lines += [f"commit {source.commit}"] if source.commit else []
    lines += [f"left out {path}, which {reason}" for path, reason in source.left_out]
    summary = (
        render_differences([difference], colour=colour)
        if difference
        else render_card(audit, output_width(), colour=colour)
    )
    errors = errors_in(audit.findings)
    more = f"and {counted(len(errors) - _ERRORS_SHOWN, 'more error')}\n" if errors[_ERRORS_SHOWN:] else ""
    return (
        summary
        + "".join(f"{printable(line)}\n" for line in (*lines, ""))
        + findings_text(errors[:_ERRORS_SHOWN], colour)
        + more
    )


def _review_json(source: ReceivedSkill, report: Report, audit: Audit) -> dict[str, Any]:
    return {
        "name": source.skill.name,
        "fingerprint": source.fingerprint,
        "commit": source.commit,
        "tier": tier_label(source.skill),
        "needs": audit.needs,
        "abilities": audit.abilities.texts(),
        "scripts": [script_json(script, source.skill.root) for script in report.facts.scripts],
        "findings": [finding_json(finding) for finding in report.findings],
        "left_out": [file._asdict() for file in source.left_out],
    }
