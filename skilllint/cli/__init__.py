"""The `skilllint` command."""

import gc


def main() -> None:
    gc.disable()  # Imports make many objects and no garbage. `run` switches it on again.
    from skilllint.cli.app import app
    from skilllint.console import run

    run(app)
