"""What scripts do, as text and as JSON. `root` is the user's path to the folder that the scripts' paths start from."""

from collections.abc import Iterable
from typing import Any

from skilllint.model.facts import Effect, EffectKind, ScriptFacts
from skilllint.model.findings import Span
from skilllint.report.paths import user_path
from skilllint.report.terminal import paint, printable

_STYLES = {
    **dict.fromkeys(("destroy", "destructive"), "error"),
    **dict.fromkeys(("write", "change"), "warning"),
    **dict.fromkeys(("opaque", "unknown"), "note"),
    "network": "gutter",
    "read": "good",
}


def script_json(script: ScriptFacts, root: str) -> dict[str, Any]:
    return {
        "path": user_path(root, script.path),
        "language": script.language,
        "tier": _tier(script),
        "effects": [
            {
                "kind": effect.kind,
                "path": user_path(root, effect.span.path),
                "line": effect.span.line,
                "column": effect.span.column,
                "what": effect.what,
                "host": effect.host,
            }
            for effect in _effects(script)
        ],
    }


def render_effects(scripts: Iterable[ScriptFacts], root: str, *, colour: bool = False) -> str:
    """A line for each script with its tier, and under it a line for each effect."""
    lines = []
    for script in scripts:
        title = paint(printable(user_path(root, script.path)), "bold", colour)
        tier = paint(_tier(script), _STYLES[_tier(script)], colour)
        lines.append(f"{title} ({printable(script.language)}): {tier}")
        for effect in _effects(script):
            kind = paint(f"{effect.kind:<7}", _STYLES[effect.kind], colour)
            lines.append(f"  {kind}  {printable(f'{_where(effect.span, script, root)}: {effect.what}')}")
    return "".join(f"{line}\n" for line in lines)


def _tier(script: ScriptFacts) -> str:
    return "unknown" if script.tier is None else script.tier.label


def _effects(script: ScriptFacts) -> list[Effect]:
    """The script's effects in source order. What was not analysed is listed as opaque, so that it is never silent."""
    gaps = (Effect(EffectKind.OPAQUE, gap.span, script.path, f"not analysed: {gap.reason}") for gap in script.gaps)
    return sorted((*script.effects, *gaps), key=lambda effect: (effect.span.path != script.path, effect.span))


def _where(span: Span, script: ScriptFacts, root: str) -> str:
    return f"line {span.line}" if span.path == script.path else f"{user_path(root, span.path)}:{span.line}"
