"""Where the hosts that we know keep their skills: the user's, and those of the project in hand."""

import os
from collections.abc import Iterator
from pathlib import Path

from skilllint.hooks import HOOKS
from skilllint.model.data import read_table


def installed_folders() -> list[Path]:
    """Those that exist, each once."""
    here = Path.cwd()
    found: dict[str, Path] = {}
    for folder in (*_listed(here), *(folder for hook in HOOKS.values() for folder in hook.skill_folders(here))):
        if os.path.isdir(folder):
            found.setdefault(os.path.realpath(folder), folder)
    return list(found.values())


def _listed(here: Path) -> Iterator[Path]:
    for host in read_table("installed.toml").values():
        # A variable that is not set is left as it is written, and names no folder.
        yield from (Path(os.path.expanduser(os.path.expandvars(folder))) for folder in host.get("user", ()))
        yield from (above / folder for above in (here, *here.parents) for folder in host.get("project", ()))
