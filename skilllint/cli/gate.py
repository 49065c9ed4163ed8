"""`skilllint gate`."""

from pathlib import Path
from typing import Annotated

import typer

from skilllint.model.errors import SkillError
from skilllint.model.suggestions import one_of
from skilllint.report.console import ConfigOption, warn, write

# Claude Code blocks on this code alone. Every other failure of ours ends with it too, so the gate fails closed.
_BLOCK = SkillError.exit_code


def gate(
    host: Annotated[str, typer.Option("--host", metavar="HOST", help="claude-code or lectic.")],
    skills: Annotated[
        list[Path] | None,
        typer.Option("--skills", metavar="DIR", help="Another folder in which the host finds skills. May be repeated."),
    ] = None,
    config: ConfigOption = None,
) -> None:
    """Stop a faulty or changed skill's script, from an assistant's pre-tool hook.

    Reads the host's event. Blocks a call that runs a skill with errors, and asks about one that no longer matches
    skillpack.lock. Says nothing about any other call, and never grants a permission.
    """
    from skilllint.gate.places import Places
    from skilllint.gate.verdict import objections
    from skilllint.hosts import HOOKS

    read_call, skill_folders, question = HOOKS[one_of("host", host, HOOKS)]
    try:
        call = read_call()
        places = Places([call.cwd], [*(folder.absolute() for folder in skills or ()), *skill_folders(call.cwd)])
        found = [*objections(call, places, host, config)]
    except SkillError as error:  # a Refusal's own exit code would let the call through
        raise SkillError(f"skilllint blocked this call, because it can't check it: {error}") from error
    if not found:
        return
    reason = "\n".join(objection.reason for objection in found)
    if question and not any(objection.blocks for objection in found):
        write(question(f"skilllint: {reason}") + "\n")
    else:
        warn(f"Blocked by skilllint. {reason}")
        raise typer.Exit(_BLOCK)
