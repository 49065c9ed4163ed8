"""What the command or call under the cursor does to the system, and the tier that this needs.

The answer comes from the facts of the last check, so it holds for the values that reach that very place. It says
`read` only of a command that was followed and is known, and has nothing to say of code that no entry point reaches.
"""

from collections.abc import Iterable, Sequence

from lsprotocol import types

from skilllint.catalogue.commands import match_command
from skilllint.catalogue.roles import CODE_ROLES
from skilllint.model.facts import Command, Effect, EffectKind, Facts, ScriptFacts
from skilllint.model.findings import Span
from skilllint.model.holes import shown
from skilllint.model.tiers import Tier
from skilllint.report.terminal import printable
from skilllint.run.analysis import analyse_script
from skilllint.server.checking import Checked
from skilllint.server.text import View

_MOST_EFFECTS = 10


def hover(view: View, cursor: Span) -> types.Hover | None:
    scripts = _scripts_through(view.checked, cursor.path)
    effects = Facts(scripts).effects
    commands = [command for script in scripts for command in script.commands]
    spans = [span for span in (*(c.span for c in commands), *(e.span for e in effects)) if _covers(span, cursor)]
    span = max(spans, key=lambda span: (span.line, span.column, -span.end_line, -span.end_column), default=None)
    from_line = [effect for effect in effects if _comes_from(effect, span or cursor)]
    if span:
        own = [command for command in commands if command.span == span]
        lines = _about(view.checked, span, own, scripts, from_line)
    elif from_line:  # such as a call of the script's own function
        lines = ["This line leads to:", *_listed(from_line, cursor)]
    else:
        return None
    # Plain text, since the words are partly the skill's own.
    content = types.MarkupContent(types.MarkupKind.PlainText, "\n".join(map(printable, lines)))
    return types.Hover(content, view.text(cursor.path).range(span) if span else None)


def _scripts_through(checked: Checked, path: str) -> tuple[ScriptFacts, ...]:
    """The entry points that run a file. One that none runs, such as an example, is followed by itself."""
    scripts = checked.facts.scripts
    found = tuple(each for each in scripts if path in (each.path, *(load.path for load in each.loads)))
    if found or not checked.skill.files[path].language:
        return found
    return (analyse_script(path, checked.skill.files, checked.config.catalogue),)


def _about(
    checked: Checked, span: Span, commands: list[Command], scripts: Sequence[ScriptFacts], from_line: list[Effect]
) -> list[str]:
    facts = Facts(tuple(scripts))
    loaded = {load.path for script in scripts for load in script.loads if _covers(span, load.span)} - {span.path}
    runs_code = bool(loaded) or any(_runs_code(command, checked) for command in commands)
    own = [
        effect
        for effect in facts.effects
        if _covers(span, effect.span) or effect.span.path in loaded or (runs_code and _is_reached(effect, span))
    ]
    gaps = [gap for script in scripts for gap in script.gaps if _may_hide(gap.span, span, script)]
    name = shown(commands[0].texts[0]) if commands else ""
    # An effect is recorded once, for the first way to it. So what other code does can't all be traced back to here.
    is_partial = runs_code and facts.tier is not Tier.READ and _tier(own) is not Tier.DESTRUCTIVE
    if is_partial:
        whole = "can't be judged" if facts.tier is None else f"needs the tier {facts.tier.label}"
        verdict = f"`{name or 'This'}` runs other code. With that, the whole script {whole}."
        lines = [*_listed(own, span)[:-1], verdict]
    elif own:
        lines = _listed(own, span)
    elif gaps or not all(command.known or loaded for command in commands):
        lines = [f"`{name}` can't be judged{f': {gaps[0].reason}' if gaps else ''}.", "Tier: unknown"]
    else:
        lines = [f"`{name}` itself changes nothing, but for scratch files.", f"Tier: {Tier.READ.label}"]
    others = [effect for effect in from_line if effect not in own]
    return [*lines, "", "Also from this line:", *_listed(others, span)] if others else lines


def _may_hide(gap: Span, span: Span, script: ScriptFacts) -> bool:
    """Where a whole script was given up on, other values might have reached any command."""
    return gap == Span(script.path) or _covers(gap, span) or _covers(span, gap)


def _runs_code(command: Command, checked: Checked) -> bool:
    match = match_command(command.texts, checked.config.catalogue) if command.external else None
    return bool(match and (match.stdin in CODE_ROLES or any(use.role in CODE_ROLES for use in match.uses)))


def _listed(effects: Sequence[Effect], here: Span) -> list[str]:
    """A line for each effect, the gravest first, and a last one for the tier."""

    def line(effect: Effect) -> str:
        is_here = effect.span[:2] == here[:2]
        return f"{effect.kind}: {effect.what}" + ("" if is_here else f" ({effect.span.path}:{effect.span.line})")

    lines = list(dict.fromkeys(map(line, sorted(effects, key=lambda effect: -effect.tier))))
    if more := lines[_MOST_EFFECTS:]:
        lines[_MOST_EFFECTS:] = [f"and {len(more)} more"]
    tier = _tier(effects)
    at_least = "at least " * (tier is Tier.CHANGE and any(effect.kind is EffectKind.OPAQUE for effect in effects))
    return [*lines, f"Tier: {'unknown' if tier is None else at_least + tier.label}"]


def _tier(effects: Iterable[Effect]) -> Tier | None:
    return ScriptFacts("", "", tuple(effects)).tier


def _comes_from(effect: Effect, span: Span) -> bool:
    return _is_reached(effect, span) or (
        effect.span.path == span.path and span.line <= effect.span.line <= span.end_line
    )


def _is_reached(effect: Effect, span: Span) -> bool:
    return any((step.path, step.line) == (span.path, span.line) for step in effect.trace)


def _covers(outer: Span, inner: Span) -> bool:
    return outer.path == inner.path and outer[1:3] <= inner[1:3] and inner[3:] <= outer[3:]
