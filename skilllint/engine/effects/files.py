"""What the script has put in files, in case it goes on to run them or read them back."""

from skilllint.engine.domain.values import Value, join
from skilllint.engine.effects.paths import absolute, skill_files
from skilllint.engine.machine.machine import Machine
from skilllint.model.holes import SKILL_ROOT, UNKNOWN, is_known

TEXT_OF = UNKNOWN + SKILL_ROOT  # before the path of one of the skill's scripts, stands for that script's text


def remember(m: Machine, path: str, content: Value, *, append: bool = False) -> None:
    """Keep what a file was given, in case the script goes on to run it or read it back."""
    for full in absolute(m, path):
        if len(full) > 1 and not full.startswith("/dev/"):
            is_kept = (append or m.context.branching) and full in m.files.contents  # the other branch may be taken
            m.files.contents[full] = join([m.files.contents[full], content]) if is_kept else content


def recall(m: Machine, path: str) -> Value:
    """What a file holds, if the script wrote it or it is another of the skill's scripts. Otherwise None."""
    paths = absolute(m, path)
    m.files.recalled.update(paths)
    written = [m.files.contents[full] for full in paths if full in m.files.contents]
    if written or not is_known(path.removeprefix(SKILL_ROOT)):
        return join(written)
    return join([TEXT_OF + name for name in skill_files(m, path) if m.world.files[name].language])
