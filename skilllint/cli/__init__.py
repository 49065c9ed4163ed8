"""The `skilllint` command."""

import atexit
import gc
import os
import sys
from contextlib import suppress

from skilllint.model.errors import INTERRUPTED


def main() -> None:
    gc.disable()  # Imports make many objects and no garbage. `run` switches it on again.
    exit_codes: list[int] = []
    atexit.register(_end_at_once, exit_codes)  # the first to be registered is the last to be called
    try:
        from skilllint.cli.direct import run_directly

        run_directly(sys.argv[1:])
        from skilllint.cli.app import app_for
        from skilllint.report.console import run

        app = app_for("".join(sys.argv[1:2]))
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except SystemExit as ending:
        exit_codes += [ending.code] if isinstance(ending.code, int) else []
        raise
    run(app)


def _end_at_once(exit_codes: list[int]) -> None:
    """All that is left for Python to do is to free each object in turn, which adds a twentieth to a short run."""
    for code in exit_codes:
        for stream in filter(None, (sys.stdout, sys.stderr)):
            with suppress(OSError, ValueError):
                stream.flush()
        os._exit(code)
