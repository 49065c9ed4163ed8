"""Library functions that make temporary files, walk a folder, or say where a path leads."""

from skilllint.catalogue.credentials import store_at
from skilllint.engine.domain.spelling import concatenated, reworded
from skilllint.engine.domain.values import NO_CHECKS, Arguments, Truth, Value, elements, join, options
from skilllint.engine.effects.matching import confined
from skilllint.engine.effects.paths import absolute, joined, path_of, resolved
from skilllint.engine.effects.scratch import temp_folder
from skilllint.engine.effects.temporary import made
from skilllint.engine.machine.contents import list_of
from skilllint.engine.machine.machine import Machine, Model
from skilllint.model.holes import FILE_NAME, SCRATCH, UNKNOWN
from skilllint.model.regexes import regex

_RELATIVE = regex(r"[\w.]")
_FOLDER_POSITION = 2  # after the suffix and the prefix


def _call_name(m: Machine) -> str:
    return m.frame.source.at(m.at).partition("(")[0].strip()[:40]


def _temporary(m: Machine, arguments: Arguments) -> Value:
    """Its folder and the start of its name are given apart, and either may be left out."""
    given = arguments.keywords.get("dir") or arguments.at(_FOLDER_POSITION)
    folder = join([temp_folder(m) if each is None else each for each in options(given)])
    return made(m, _call_name(m), m.spell(concatenated((folder, "/", arguments.keywords.get("prefix")))))


def _walk(m: Machine, arguments: Arguments) -> Value:
    """For each folder: its path, and the names of the folders and of the files in it."""

    def below(top: str) -> str:
        return f"{top}/{FILE_NAME}" if top.startswith(SCRATCH) or store_at(top) else m.derived("walk", top)

    names = (list_of(m, FILE_NAME), list_of(m, FILE_NAME))
    return list_of(m, m.state.new_list((reworded(arguments.at(0), below), *names)))


def anchored(m: Machine, path: Value) -> Value:
    """The path from the root. It no longer moves with the working folder, nor lies below one that it is joined to."""

    def anchor(text: str) -> Value:
        found = absolute(m, text)
        return join([f"{UNKNOWN}/{each}".removesuffix("/.") if _RELATIVE.match(each) else each for each in found])

    return reworded(path, anchor)


def lies_in(m: Machine, path: Value, arguments: Arguments) -> Value:
    return Truth(confined(m, path), NO_CHECKS)


def relative_to(m: Machine, path: Value, arguments: Arguments) -> Value:
    """It raises an error unless the path lies in the folder."""
    m.state.assume(confined(m, path))
    return reworded(path, lambda text: FILE_NAME if text.startswith(SCRATCH) else m.derived("relative", text))


PATH_MODELS: dict[str, Model] = {
    "temporary": _temporary,
    "temporary-from-prefix": lambda m, arguments: made(m, _call_name(m), m.spell(arguments.at(0))),
    "temp-folder": lambda m, _: temp_folder(m),
    "walk": _walk,
    "resolved": lambda m, arguments: resolved(m, arguments.at(0)),
    "absolute": lambda m, arguments: resolved(m, anchored(m, arguments.at(0))),
    "resolved-path": lambda m, arguments: resolved(m, anchored(m, joined(m, elements(arguments.positional)))),
    "resolved-join": lambda m, arguments: resolved(m, path_of(elements(arguments.positional), rooted=False)),
}
