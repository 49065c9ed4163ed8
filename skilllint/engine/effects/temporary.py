"""Commands and calls that make a temporary file or folder, and where they put it."""

from skilllint.engine.domain.spelling import Line
from skilllint.engine.domain.values import Value, join
from skilllint.engine.effects.paths import absolute
from skilllint.engine.effects.roles import change_file
from skilllint.engine.effects.scratch import new_temporary, temp_folder
from skilllint.engine.machine.machine import Machine
from skilllint.model.holes import UNKNOWN_WORDS


def made(m: Machine, name: str, starts: list[str], suffix: str = "") -> Value:
    """Make a file whose path starts with one of these. Outside the system's own folder, that is a write."""
    paths = [new_temporary(m, full) + suffix for start in starts for full in absolute(m, start or "./")]
    for path in paths:
        change_file(m, name, path, "output")
    return join(paths)


def from_command_line(m: Machine, words: Line) -> Value:
    """A template alone is a path. With `-t` or `--tmpdir` it is in the temporary folder, and with `-p` in another."""
    template, folder, suffix, is_relative = None, "", "", False
    rest = iter(word.removeprefix(UNKNOWN_WORDS) for word in words[1:])
    for word in rest:
        name, _, value = word.partition("=")
        if name == "--tmpdir":
            is_relative, folder = True, value
        elif name == "--suffix":
            suffix = value or next(rest, "")
        elif not word.startswith("-"):
            template = word
        elif not word.startswith("--"):
            letters, has_folder, attached = word.partition("p")
            is_relative |= bool(has_folder) or "t" in letters
            folder = (attached or next(rest, "")) if has_folder else folder
    prefix, _, ending = (template or "").partition("XXX")
    is_path = template is not None and not is_relative
    starts = [prefix] if is_path else [f"{each}/{prefix}" for each in m.spell(folder or temp_folder(m))]
    return made(m, words[0], starts, ending.lstrip("X") + suffix)
