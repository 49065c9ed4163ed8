"""The commands of `skilllint`."""

from importlib import import_module

import typer

from skilllint.report.console import make_app

# Each with its module, in the order of the help.
_COMMANDS = {
    "check": "check",
    "init": "init",
    "declare": "declare",
    "audit": "audit",
    "effects": "effects",
    "rules": "rules",
    "explain": "rules",
    "draft-from-log": "draft_from_log",
    "gate": "gate",
    "server": "server",
}


def app_for(first_word: str) -> typer.Typer:
    """An app with only the command that is asked for, or with all of them if the word names none."""
    app = make_app("skilllint", "Check that an AI assistant's skills keep the promises in their headers.")
    for name in [first_word] if first_word in _COMMANDS else _COMMANDS:
        module = import_module(f"skilllint.cli.{_COMMANDS[name]}")
        app.command(cls=module.CheckCommand if name == "check" else None)(getattr(module, name.replace("-", "_")))
    return app
