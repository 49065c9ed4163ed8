"""The `skilllint` command."""

from skilllint.cli.check import check
from skilllint.cli.draft import draft_from_log
from skilllint.cli.effects import effects
from skilllint.cli.gate import gate
from skilllint.cli.rules import explain, rules
from skilllint.console import make_app, run

app = make_app("skilllint", "Check that an AI assistant's skills keep the promises in their headers.")
for command in (check, effects, rules, explain, draft_from_log, gate):
    app.command()(command)


def main() -> None:
    run(app)
