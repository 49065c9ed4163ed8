"""`skilllint server`."""

from importlib.util import find_spec
from typing import Annotated

import typer

from skilllint.model.errors import SkillError
from skilllint.report.console import ConfigOption, IsolatedOption
from skilllint.run.selection import Overrides


def server(
    config: ConfigOption = None,
    isolated: IsolatedOption = False,
    _: Annotated[bool, typer.Option("--stdio", hidden=True)] = False,  # some editors add it by themselves
) -> None:
    """Show findings in an editor as you type. The editor starts this, and talks to it on stdin and stdout."""
    if find_spec("pygls") is None:
        raise SkillError(
            "the server needs the extra `server`. In a clone of the repository, run `pip install '.[server]'`, "
            "or `pipx install --force '.[server]'`"
        )
    if config and isolated:
        raise SkillError("give --config or --isolated, not both")
    from skilllint.server.protocol import serve

    serve(Overrides(config=config, isolated=isolated))
