"""Files of `NAME=value` lines, which a script loads for its settings."""

from skilllint.engine.effects.paths import absolute, normal, skill_files
from skilllint.engine.effects.secrets import read_file
from skilllint.engine.machine.machine import Machine
from skilllint.model.facts import Exposure
from skilllint.model.globs import fnmatchcase

SOURCING = "source"  # as a runner: the file is run in the script's own scope


def load_settings(m: Machine, loader: str, path: str) -> bool:
    """Whether the owner says that this file holds no code. One that we can read ourselves is judged as it is."""
    if any(full in m.files.contents for full in absolute(m, path)) or skill_files(m, path):
        return False
    read_file(m, loader, path)
    name = m.origins.shown_path(normal(path))
    patterns = (m.origins.shown_path(pattern.replace("${HOME}", "$HOME")) for pattern in m.world.catalogue.env_files)
    is_declared = any(fnmatchcase(name, each) and ("/../" not in name or "/../" in each) for each in patterns)
    if is_declared:
        m.expose(Exposure.USED, name)  # tokens are what such files are for
    return is_declared
