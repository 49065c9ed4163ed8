"""The commands of `skilllint`."""

from skilllint.cli.audit import audit
from skilllint.cli.check import CheckCommand, check
from skilllint.cli.declare import declare
from skilllint.cli.draft_from_log import draft_from_log
from skilllint.cli.effects import effects
from skilllint.cli.gate import gate
from skilllint.cli.init import init
from skilllint.cli.rules import explain, rules
from skilllint.cli.server import server
from skilllint.report.console import make_app

app = make_app("skilllint", "Check that an AI assistant's skills keep the promises in their headers.")
app.command(cls=CheckCommand)(check)
for command in (init, declare, audit, effects, rules, explain, draft_from_log, gate, server):
    app.command()(command)
