"""Writes a recipe's SKILL.md, in a header form that every host reads alike."""

import json
import re
import shlex
from collections.abc import Iterator, Sequence

from skilllint.model.tiers import Tier
from skillpack.drafts.marks import WordSource, names_in
from skillpack.drafts.plan import Plan, as_line, every_stage
from skillpack.drafts.recipe import Recipe, RecipeParameter
from skillpack.drafts.store import name_in_header

SCRIPT = "scripts/run.py"

# Characters that start a comment or a tag, or close a Markdown span, or that a host runs or substitutes.
_ACTIVE_IN_HEADER = re.compile(r"[`<>]|(?<= )#")
_ACTIVE_IN_BODY = re.compile(r"`|\$(?=[\w{])")
_TIER_NOTES = {
    Tier.READ: "It only reads.",
    Tier.CHANGE: "It may change the system. If the user declines, don't try another way.",
    Tier.DESTRUCTIVE: "It interrupts or deletes something, so say what it will do first. "
    "If the user declines, don't try another way.",
}


def write_manifest(name: str, description: str, recipe: Recipe, tier: Tier, note: str, hosts: Sequence[str]) -> str:
    schema = {
        "type": "object",
        "properties": {parameter.name: parameter.schema for parameter in recipe.parameters},
        "required": [
            parameter.name for parameter in recipe.parameters if parameter.default is None and not parameter.optional
        ],
        "additionalProperties": False,
    }
    header = (
        f"name: {name_in_header(name)}",
        f"description: {_scalar(description)}",
        "metadata:",
        f"  lucia.tier: {tier.label}",
        *([f'  skilllint.allowed-domains: "{", ".join(hosts)}"'] if hosts else []),
        "  parameters_schema: '{}'".format(_json(schema, _ACTIVE_IN_HEADER).replace("'", "''")),
    )
    return "\n".join(("---", *header, "---", "", f"# {name}", "", *_instructions(recipe, tier, note), ""))


def needed_settings(plan: Plan) -> list[str]:
    texts = (text for stage in every_stage(plan) for text in stage.texts)
    return list(dict.fromkeys(name for text in texts for name in names_in(text, WordSource.ENVIRONMENT)))


def template(recipe: Recipe) -> Plan:
    """The plan with each parameter's name in capitals, unless it has only one value."""
    return recipe.filled({each.name: each.name.upper() for each in recipe.parameters if len(each.choices) != 1})


def _instructions(recipe: Recipe, tier: Tier, note: str) -> Iterator[str]:
    yield f"Run `{SCRIPT}` instead of this command:"
    yield f"\n    {_inert(as_line(template(recipe)))}\n"
    yield f"{_TIER_NOTES[tier]} It stops after {recipe.seconds} seconds, and prints the end of a long output.\n"
    if names := needed_settings(recipe.plan):
        yield f"It reads {', '.join(names)} from its environment. Never pass or print those values.\n"
    if note:
        yield f"A note from the owner: {_inert(_one_line(note))}\n"
    if recipe.parameters:
        yield from ("## Parameters\n", *map(_explained, recipe.parameters), "")
    if recipe.together:
        yield "Only these combinations are allowed:\n"
        yield from (*(f"    {_json(row, _ACTIVE_IN_BODY)}" for row in recipe.together), "")
    yield "## Example\n"
    options = [word for parameter in recipe.parameters for word in (f"--{parameter.name}", parameter.example)]
    yield f"    {_inert(shlex.join(['python3', SCRIPT, *options]))}"
    if recipe.parameters:
        example = {parameter.name: parameter.typed(parameter.example) for parameter in recipe.parameters}
        yield f"\nWhere the host passes JSON in `LUCIA_SKILL_ARGS`, that is `{_json(example, _ACTIVE_IN_BODY)}`."


def _explained(parameter: RecipeParameter) -> str:
    def code(value: str) -> str:
        return f"`{_inert(value)}`"

    if parameter.choices:
        values = f" {'One of' if parameter.choices[1:] else 'Only'} {', '.join(map(code, parameter.choices))}."
    else:
        values = "" if parameter.pattern else " From {} to {}.".format(*parameter.limits)
    default = "" if parameter.default is None else f" The default is {code(parameter.default)}."
    default += " It may be left out." * parameter.optional
    return f"- `{parameter.name}`: {_inert(_one_line(parameter.description))}{values}{default}"


def _scalar(text: str) -> str:
    """One line that a YAML parser and Lucia's regular expressions both read as it is. Neither form has escapes."""
    text = _one_line(re.sub(r"[<>\\]", " ", text).replace('"', "'").replace("!`", "`"))
    return text if re.fullmatch(r"[A-Z]\w* .*\.", text) and not re.search(r": | #", text) else f'"{text}"'


def _one_line(text: str) -> str:
    return " ".join("".join(letter if letter.isprintable() else " " for letter in text).split())


def _json(value: object, active: re.Pattern[str]) -> str:
    return active.sub(lambda found: f"\\u{ord(found[0]):04x}", json.dumps(value))


def _inert(text: str) -> str:
    return _ACTIVE_IN_BODY.sub(lambda found: r"\x60" if found[0] == "`" else r"\$", text)
