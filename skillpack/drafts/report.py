"""What `draft-from-log` prints."""

import shlex
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from skilllint.report.paths import user_path
from skilllint.report.terminal import counted, paint, printable
from skillpack.drafts.drafting import DraftRequest
from skillpack.drafts.review import Draft, draft_json, render_draft
from skillpack.transcripts.model import Chat

_MAX_COMMAND = 200  # characters shown of a skipped command


class Result(NamedTuple):
    request: DraftRequest
    chats: Sequence[Chat]
    passed_over: int
    drafts: Sequence[Draft]
    skipped: Mapping[str, str]  # the reason, by command


def result_json(result: Result) -> dict[str, Any]:
    return {
        "chats": [
            {
                "source": chat.source,
                "format": chat.format,
                "updated": chat.updated.isoformat(),
                "counts": {"ran": chat.ran, **chat.counts},
                "not_understood": chat.not_understood,
            }
            for chat in result.chats
        ],
        "passed_over": result.passed_over,
        "calls": [
            {"command": call.command, "outcome": call.outcome, "reason": call.reason, "source": chat.source}
            for chat in result.chats
            for call in chat.calls
        ],
        "drafts": [draft_json(draft, result.request.out) for draft in result.drafts],
        "skipped": [{"command": command, "reason": f"it {reason}"} for command, reason in result.skipped.items()],
    }


def render_result(result: Result, *, colour: bool) -> str:
    sections = (
        "".join(_chats(result)),
        *(render_draft(draft, colour=colour) for draft in result.drafts),
        "".join(
            f"{paint('skipped', 'warning', colour)} {printable(_short(command))}\n  it {printable(reason)}\n"
            for command, reason in result.skipped.items()
        ),
        _summary(result),
    )
    return "\n".join(filter(None, sections))


def _chats(result: Result) -> Iterator[str]:
    for chat in result.chats:
        when = f"{chat.updated:%Y-%m-%d %H:%M}"
        yield f"{when}  {printable(chat.source)} ({chat.format}): {printable(chat.tally)}\n"
    if result.passed_over:
        yield f"Passed over {counted(result.passed_over, 'file')} in no known log format.\n"


def _short(command: str) -> str:
    return command if len(command) <= _MAX_COMMAND else f"{command[:_MAX_COMMAND]}…"


def _summary(result: Result) -> str:
    if not result.drafts:
        unread = sum(chat.not_understood for chat in result.chats)
        but = (
            f", but {counted(unread, 'tool call')} {'was' if unread == 1 else 'were'} not understood" if unread else ""
        )
        return f"Nothing to draft from {counted(len(result.chats), 'chat')}{but}.\n"
    out = user_path(str(result.request.out), "")
    changed = sum(draft.state != "unchanged" for draft in result.drafts)
    if result.request.dry_run:
        return f"Would write {counted(changed, 'draft')} to {printable(out)}. This was a dry run.\n"
    done = f"Wrote {counted(changed, 'draft')} to {out}" if changed else f"Nothing new for the drafts in {out}"
    option = "" if out == ".skill-drafts" else f" --drafts {shlex.quote(out)}"
    return printable(f"{done}. No host can load a draft until you enable it: skillpack review{option}") + "\n"
