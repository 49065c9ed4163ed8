"""What the script has put in files, in case it goes on to run them or read them back."""

from skilllint.engine.domain.values import Value, join, options
from skilllint.engine.effects.paths import absolute, skill_files
from skilllint.engine.machine.machine import Machine
from skilllint.model.globs import fnmatchcase
from skilllint.model.holes import HOLE, SCRATCH, SKILL_ROOT, UNKNOWN, is_known
from skilllint.model.regexes import regex

TEXT_OF = UNKNOWN + SKILL_ROOT  # before the path of one of the skill's scripts, stands for that script's text
_ANY_NAME = regex(f"(?!{SCRATCH}){HOLE.pattern}")


def remember(m: Machine, path: str, content: Value, *, append: bool = False) -> None:
    """Keep what a file was given, in case the script goes on to run it or read it back."""
    for full in absolute(m, path):
        if len(full) > 1 and not full.startswith("/dev/"):
            is_kept = (append or m.context.branching) and full in m.files.contents  # the other branch may be taken
            m.files.contents[full] = join([m.files.contents[full], content]) if is_kept else content


def forget(m: Machine, path: str) -> None:
    """Something that we don't follow writes to this file, or into this folder."""
    for full in absolute(m, path):
        written = _ANY_NAME.sub("*", full.removesuffix("/.").rstrip("/"))
        for known, content in m.files.contents.items():
            if fnmatchcase(known + "/", written + "/*") and UNKNOWN not in options(content):
                m.files.contents[known] = join([content, UNKNOWN])


def recall(m: Machine, path: str) -> Value:
    """What a file holds, if the script wrote it or it is another of the skill's scripts. Otherwise None."""
    paths = absolute(m, path)
    m.files.recalled.update(paths)
    written = [m.files.contents[full] for full in paths if full in m.files.contents]
    if written or not is_known(path.removeprefix(SKILL_ROOT)):
        return join(written)
    return join([TEXT_OF + name for name in skill_files(m, path) if m.world.files[name].language])
