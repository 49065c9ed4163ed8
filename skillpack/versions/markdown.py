"""A diff for the reviewer of a pull request: what is new first, and each file's diff folded away."""

from collections.abc import Iterator
from html import escape

from skilllint.report.markdown import clause, code, document, fenced
from skilllint.report.terminal import printable
from skilllint.skill.tokens import without_tokens
from skillpack.versions.diff import NOTHING_NEW, Difference, News, file_title, news


def render_markdown(differences: list[Difference]) -> str:
    summaries = (line for difference in differences for line in _summary(difference))
    diffs = (block for difference in differences for block in _diffs(difference))
    return document(("## What changed in these skills", "", *summaries, *diffs, *([] if differences else ["Nothing."])))


def _summary(difference: Difference) -> Iterator[str]:
    yield f"### {code(difference.name)} ({difference.status})\n"
    yield from list(map(_item, news(difference))) or [f"It {NOTHING_NEW}."]
    yield f"\nFiles: {', '.join(f'{code(file.path)} ({file.status})' for file in difference.files)}\n"


def _item(each: News) -> str:
    return f"- **{each.label}**{each.text and f': {clause(each.text)}'}{each.where and f' at {code(each.where)}'}"


def _diffs(difference: Difference) -> Iterator[str]:
    for file in difference.files:
        if file.lines:
            title = f"<details><summary><code>{escape(printable(file_title(difference, file)))}</code></summary>"
            yield "\n".join((title, "", *fenced(map(without_tokens, file.lines), "diff"), "", "</details>", ""))
