"""`skilllint draft-from-log`."""

from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

from skilllint.report.console import (
    ConfigOption,
    FormatOption,
    OutputFormat,
    listed,
    print_json,
    progress,
    use_colour,
    warn,
    write,
)

_SKILLS = Path("skills")


def draft_from_log(
    logs: Annotated[list[Path], typer.Argument(metavar="LOG...", help="Logs, folders of them, or - for stdin.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder of drafts.")] = Path(".skill-drafts"),
    skills: Annotated[
        list[Path] | None,
        typer.Option(metavar="DIR", help="Skip what the skills here cover. May be repeated. [default: skills]"),
    ] = None,
    last: Annotated[int | None, typer.Option(metavar="N", min=1, help="Use only the N newest chats.")] = None,
    since: Annotated[
        str | None,
        typer.Option(metavar="WHEN", help="Use only calls since a date (2026-11-02) or an age (12h, 7d, 2w)."),
    ] = None,
    note: Annotated[str, typer.Option(metavar="TEXT", help="Put your own note in each draft's instructions.")] = "",
    include: Annotated[
        list[str] | None,
        typer.Option(metavar="OUTCOME", help="Also draft from calls that were refused, failed or interrupted."),
    ] = None,
    allow_irreversible: Annotated[
        bool, typer.Option("--allow-irreversible", help="Also draft deletions that can't be undone.")
    ] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Say what would be drafted, and write nothing.")] = False,
    output: FormatOption = OutputFormat.TEXT,
    config: ConfigOption = None,
) -> None:
    """Draft narrow skills from commands that you declined.

    Those left unanswered or timed out count too. Reads the logs of Lucia, Claude Code, Codex, Copilot CLI, Gemini CLI,
    opencode and Lectic. No host can load a draft until you enable it, with `skillpack review`.
    """
    from skilllint.config.atomic import exclusive
    from skilllint.config.settings import load_config
    from skillpack.drafts import report, selection
    from skillpack.drafts.drafting import DraftRequest, draft_calls
    from skillpack.drafts.redaction import redact
    from skillpack.transcripts.chats import find_logs, read_chats

    start, outcomes = selection.read_since(since) if since else None, selection.read_outcomes(listed(include))
    catalogue = load_config(Path.cwd(), config).catalogue
    folders = skills or ([_SKILLS] if _SKILLS.is_dir() else [])
    request = DraftRequest(out, catalogue, folders, redact(note, catalogue), allow_irreversible, dry_run)

    files = find_logs(logs)
    with progress("Reading logs", sum(path.stat().st_size for path in files if path.is_file())) as advance:
        reading = read_chats(files, advance)
    for warning in reading.warnings:
        warn(f"warning: {warning}")
    chats = selection.select_chats(reading.chats, start, last, catalogue)
    calls = [(chat.source, call) for chat in chats for call in chat.calls if call.outcome in outcomes]
    with nullcontext() if dry_run else exclusive(out):
        result = report.Result(request, chats, reading.passed_over, *draft_calls(calls, request))
    if output is OutputFormat.JSON:
        print_json(report.result_json(result))
    else:
        write(report.render_result(result, colour=use_colour()))
