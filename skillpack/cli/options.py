"""What several commands share: options, the question to the user, and the report of a check."""

import sys
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from skilllint.config.settings import Config, load_config
from skilllint.hosts import TARGETS
from skilllint.model.errors import Refusal
from skilllint.model.findings import Severity
from skilllint.report.console import listed
from skilllint.report.model import Located
from skilllint.report.paths import user_path
from skilllint.report.terminal import printable
from skilllint.report.text import render_findings
from skilllint.run.selection import Overrides
from skillpack.sources.received import outside

PathsArgument = Annotated[
    list[Path] | None,
    typer.Argument(metavar="PATH", help="Skills, or folders to search for them. By default, this folder."),
]
TargetsOption = Annotated[
    list[str] | None,
    typer.Option("--target", metavar="HOST", help=f"One of {', '.join(TARGETS)}. May be repeated."),
]
IntoOption = Annotated[
    Path, typer.Option("--into", metavar="DIR", file_okay=False, help="The folder that holds your skills.")
]
FingerprintOption = Annotated[
    str | None, typer.Option("--fingerprint", metavar="HASH", help="Refuse any other version. 12 to 64 hex digits.")
]
NameArgument = Annotated[str, typer.Argument(metavar="NAME", help="A skill's name or path, or a built-in's name.")]
SkillsOption = Annotated[
    Path | None, typer.Option("--skills", metavar="DIR", help="Look for the name here, not under this folder.")
]
YesOption = Annotated[bool, typer.Option("--yes", "-y", help="Go ahead without asking.")]


def own_config(skill: Path, explicit: Path | None, targets: Iterable[str] | None = None) -> Config:
    """The user's configuration, never one that came with the skill."""
    return Overrides(targets=listed(targets)).apply(load_config(outside(skill), explicit))


def findings_text(findings: Sequence[Located], colour: bool) -> str:
    """Errors and warnings, without the advice to pass `--fix`, which is skilllint's option."""
    shown = (replace(found, fix=None) for found in findings if found.severity is not Severity.NOTE)
    return render_findings(shown, colour=colour)


def confirm(action: str, why: str = "") -> None:
    """Ask on the terminal. Only a person's yes returns; piped input is nobody's."""
    because = why and f": {why}"
    if not (sys.stdin and sys.stdin.isatty()):
        raise Refusal(f"it needs your approval to {action}{because}. There is no terminal to ask on, so pass --yes")
    question = f"{why and f'This needs approval: {why}. '}{action[0].upper()}{action[1:]}? [y/N] "
    print(printable(question), end="", file=sys.stderr, flush=True)
    if sys.stdin.readline().strip().lower() not in ("y", "yes"):
        raise Refusal("declined; nothing was done")


def shown_path(path: Path) -> str:
    return user_path(str(path), "")
