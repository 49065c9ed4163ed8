"""The `skilllint` command."""

import gc
import sys

from skilllint.model.errors import INTERRUPTED


def main() -> None:
    gc.disable()  # Imports make many objects and no garbage. `run` switches it on again.
    try:
        from skilllint.cli.direct import run_directly

        run_directly(sys.argv[1:])
        from skilllint.cli.app import app_for
        from skilllint.report.console import run

        app = app_for("".join(sys.argv[1:2]))
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    run(app)
