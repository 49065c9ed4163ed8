"""`skilllint rules` and `skilllint explain`."""

from enum import StrEnum
from typing import Annotated

import typer

from skilllint.model import rulebook
from skilllint.model.suggestions import one_of
from skilllint.report.console import FormatOption, OutputFormat, print_json, use_colour, write
from skilllint.report.rules import explanation_json, render_explanation, render_rules, rule_json, rules_markdown


class ListFormat(StrEnum):
    TEXT = "text"
    JSON = "json"
    MARKDOWN = "markdown"


def rules(
    output: Annotated[
        ListFormat, typer.Option("--format", help="Markdown gives the whole reference.")
    ] = ListFormat.TEXT,
) -> None:
    """List the rules."""
    every = rulebook.rules().values()
    if output is ListFormat.JSON:
        print_json({"rules": [rule_json(rule) for rule in every]})
    elif output is ListFormat.MARKDOWN:
        write(rules_markdown(every))
    else:
        write(render_rules(every, colour=use_colour()))


def explain(
    rule: Annotated[str, typer.Argument(help="A rule's name, as a finding gives it in brackets.")],
    output: FormatOption = OutputFormat.TEXT,
) -> None:
    """Say why a rule exists, with a bad and a good example."""
    found = rulebook.rules()[one_of("rule", rule, rulebook.rules())]
    if output is OutputFormat.JSON:
        print_json(explanation_json(found))
    else:
        write(render_explanation(found, colour=use_colour()))
