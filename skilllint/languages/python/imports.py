"""Finds what a Python import names: one of the skill's files, or a library."""

import posixpath
from collections.abc import Iterable

from skilllint.engine.domain.values import REST, Api, Record, Value, join
from skilllint.engine.effects.paths import skill_files
from skilllint.engine.effects.programs import load_module, note_load
from skilllint.engine.interpreter.library import below, is_library
from skilllint.engine.interpreter.members import member
from skilllint.engine.machine.machine import Machine
from skilllint.model.facts import EffectKind
from skilllint.model.holes import SKILL_ROOT, is_known, shown

# Scripts put these on `sys.path` in many ways, so all are tried for a name that the catalogue doesn't have.
_USUAL_FOLDERS = ("", "scripts", "lib", "src", "scripts/lib")


def prepare(m: Machine, scope: Record) -> None:
    scope.cell("__file__", f"{SKILL_ROOT}/{m.frame.source.path}")
    scope.cell("__doc__", "")


def import_module(m: Machine, name: str) -> Value:
    """The name is a dotted one, the path of a file, or the path of a package's member without its ending."""
    if name.endswith(".py") and (files := skill_files(m, name)):
        return join([load_module(m, path, {}) for path in files])
    if not is_known(name) or name.startswith("/"):
        m.effect(EffectKind.OPAQUE, "import", "a module that is not known until then is imported")
        return Api(shown(name))
    if "/" in name:
        return _package_member(m, posixpath.normpath(name))
    if name.startswith("."):
        return _relative(m, name)
    top, *rest = name.split(".")
    for folder in _folders(m, top):
        if module := _load(m, posixpath.join(folder, top)):
            return _member_at(m, module, rest)
        if rest and not is_library(m, top) and (module := _load(m, posixpath.join(folder, top, *rest))):
            return module
    return Api(top, ".".join(rest))


def submodule(m: Machine, api: Api, name: str) -> Value:
    """What looked like a library that we don't know may be a folder of the skill with no `__init__.py`."""
    if name == REST or is_library(m, api.module) or not m.world.has_stem(api.module):
        return None
    own = import_module(m, f"{api.module}.{below(api, name).path}")
    return own if isinstance(own, Record) else None


def _member_at(m: Machine, package: Value, path: list[str]) -> Value:
    return _member_at(m, member(m, package, path[0]), path[1:]) if path else package


def _folders(m: Machine, top: str) -> Iterable[str]:
    """Where in the skill a module may lie. Only a file beside the script can hide a library, and not from itself."""
    here, entry = posixpath.dirname(m.frame.source.path), posixpath.dirname(m.process.path)
    if m.process.elsewhere:
        return ()
    if is_library(m, top):
        return () if posixpath.join(entry, top + ".py") == m.frame.source.path else (entry,)
    return dict.fromkeys((entry, here, posixpath.dirname(here), *_USUAL_FOLDERS, *m.files.search_path))


def _package_member(m: Machine, stem: str) -> Value:
    if module := _load(m, stem) or _folder(m, stem):
        return module
    # An `__init__.py` may make names in ways that we don't follow.
    has_code = posixpath.join(posixpath.dirname(stem), "__init__.py") in m.world.files
    return _missing(m, posixpath.basename(stem), stem) if not has_code else None


def _relative(m: Machine, name: str) -> Value:
    dotted = name.lstrip(".")
    climb = [".."] * (len(name) - len(dotted) - 1)
    stem = posixpath.normpath(posixpath.join(posixpath.dirname(m.frame.source.path), *climb, *dotted.split(".")))
    return _load(m, stem) or _folder(m, stem) or _missing(m, name, stem)


def _folder(m: Machine, stem: str) -> Value:
    """A package with no `__init__.py`."""
    exists = stem == "." or m.world.has_folder(stem)
    return m.state.record({"__package__": stem}, "module") if exists else None


def _missing(m: Machine, name: str, stem: str) -> Value:
    if not stem.startswith("..") and not m.context.catching and is_known(stem) and REST not in stem:
        note_load(m, stem + ".py", found=False)
    m.effect(EffectKind.OPAQUE, name, f"`{name}` is imported, but is not in the skill")
    return Api(name)


def _load(m: Machine, stem: str) -> Value:
    stem = posixpath.normpath(stem)
    for path, package in ((f"{stem}/__init__.py", stem), (f"{stem}.py", None)):
        if (path := path.removeprefix("./")) in m.world.files:
            return load_module(m, path, {"__package__": package} if package else {})
    return None
