"""What an owner needs in order to decide about a draft, on one screen."""

import os
from collections.abc import Iterator
from textwrap import wrap
from typing import Any

from skilllint.report.terminal import paint, printable
from skilllint.skill.metadata import schema_for
from skillpack.drafts.manifest import SCRIPT
from skillpack.drafts.review import Draft, heading_of

_GUTTER = 13
_AROUND = 4  # rows for the heading, the prompt and the gaps


def render_card(draft: Draft, position: str, size: os.terminal_size, *, colour: bool) -> str:
    """Further calls and reasons give way when room is short. The first command, parameters and warnings never do."""

    def rows(label: str, values: list[str]) -> list[str]:
        heading = paint(label.ljust(_GUTTER - 2), "warning" if label == "warning" else "gutter", colour)
        wrapped = (wrap(printable(value), max(20, size.columns - _GUTTER), break_on_hyphens=False) for value in values)
        return [
            f"  {heading}{row}" if not at else " " * _GUTTER + row for each in wrapped for at, row in enumerate(each)
        ]

    commands = draft.record.commands
    edited = ["you edited it, so view it before you enable it"] * (draft.state == "edited")
    top = [*rows("does", [draft.description]), *rows("command", commands[:1])]
    bottom = [
        *rows("tier", [draft.tier.label]),
        *rows("parameter", list(_parameters(draft))),
        *rows("warning", [*edited, *draft.warnings]),
    ]
    said = rows("reason", draft.reasons[:2]) + rows("note", [draft.record.note])
    middle = [*rows("command", commands[1:4]), *said, *rows("chat", draft.sources[:1])]
    room = max(0, size.lines - _AROUND - len(top) - len(bottom) - 1)
    if len(middle) > room or commands[4:] or draft.reasons[2:]:
        middle = [*middle[:room], " " * _GUTTER + f"… `skillpack review {printable(draft.name)} | less` shows all"]
    return "\n".join((f"{heading_of(draft, colour)}  ({position})", *top, *middle, *bottom, ""))


def _parameters(draft: Draft) -> Iterator[str]:
    schema = schema_for(draft.skill, SCRIPT) or {}
    properties, required = schema.get("properties"), schema.get("required")
    for name, each in properties.items() if isinstance(properties, dict) else ():
        if isinstance(each, dict):
            is_required = isinstance(required, list) and name in required
            unless = f"; {each['default']} by default" if "default" in each else "" if is_required else "; optional"
            yield f"{name}: {_allowed(each)}{unless}"


def _allowed(schema: dict[str, Any]) -> str:
    if isinstance(choices := schema.get("enum"), list):
        return f"{'one of' if choices[1:] else 'only'} {', '.join(map(str, choices))}"
    if "minimum" in schema and "maximum" in schema:
        return f"from {schema['minimum']} to {schema['maximum']}"
    return f"any that fits {schema['pattern']}" if "pattern" in schema else "anything"
