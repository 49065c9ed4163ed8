"""What the commands of both programs share: the app, its usual options, and the output of `streams`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from skilllint.model.version import __version__
from skilllint.report.streams import listed, print_json, progress, run_command, use_colour, warn, write

__all__ = [
    "ConfigOption",
    "FormatOption",
    "IsolatedOption",
    "OutputFormat",
    "listed",
    "make_app",
    "print_json",
    "progress",
    "run",
    "use_colour",
    "warn",
    "write",
]


class OutputFormat(StrEnum):
    TEXT = "text"
    JSON = "json"


FormatOption = Annotated[OutputFormat, typer.Option("--format", help="How to print the result.")]
ConfigOption = Annotated[
    Path | None, typer.Option("--config", metavar="FILE", help="Use this configuration, not the nearest one.")
]
IsolatedOption = Annotated[bool, typer.Option("--isolated", help="Use no configuration file.")]


def make_app(name: str, about: str) -> typer.Typer:
    """An app with plain help and `--version`."""
    app = typer.Typer(
        name=name,
        help=about,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    )

    def show_version(wanted: bool) -> None:
        if wanted:
            write(f"{name} {__version__}\n")
            raise typer.Exit

    version = typer.Option("--version", "-V", callback=show_version, is_eager=True, help="Show the version and exit.")

    @app.callback()
    def options(_: Annotated[bool, version] = False) -> None:
        pass

    return app


def run(app: typer.Typer) -> None:
    run_command(lambda: app(prog_name=app.info.name))
