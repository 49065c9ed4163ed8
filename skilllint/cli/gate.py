"""`skilllint gate`."""

from pathlib import Path
from typing import Annotated

import typer

from skilllint.cli.direct import tell
from skilllint.report.console import ConfigOption


def gate(
    host: Annotated[
        str, typer.Option("--host", metavar="HOST", help="claude-code, codex, gemini, lectic or opencode.")
    ],
    skills: Annotated[
        list[Path] | None,
        typer.Option("--skills", metavar="DIR", help="Another folder in which the host finds skills. May be repeated."),
    ] = None,
    no_ask: Annotated[bool, typer.Option("--no-ask", help="Block what it would otherwise ask about.")] = False,
    config: ConfigOption = None,
) -> None:
    """Stop a faulty or changed skill, from an assistant's hook.

    Reads the host's event. Blocks a call that runs a skill with errors, and asks about one that no longer matches
    skillpack.lock. Says nothing about any other call, and never grants a permission.
    """
    from skilllint.gate.answer import answer

    tell(*answer(host, skills or (), config, may_ask=not no_ask))
