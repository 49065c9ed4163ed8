"""Finds what a Python import names: one of the skill's files, or a library."""

import posixpath

from skilllint.analysis.facts import EffectKind
from skilllint.analysis.flow import ir
from skilllint.analysis.flow.library import is_library
from skilllint.analysis.flow.machine import Machine
from skilllint.analysis.flow.members import member
from skilllint.analysis.flow.programs import load_module, note_load
from skilllint.analysis.flow.values import Api, Record, Value
from skilllint.analysis.text import SKILL_ROOT, is_known, shown

# Scripts put these on `sys.path` in many ways, so all are tried for a name that the catalogue doesn't have.
_USUAL_FOLDERS = ("", "scripts", "lib", "src", "scripts/lib")


def prepare(m: Machine, scope: Record) -> None:
    scope.cell("__file__", f"{SKILL_ROOT}/{m.frame.source.path}")
    scope.cell("__doc__", "")


def import_module(m: Machine, node: ir.Import) -> Value:
    m.at = node.at
    name = node.module
    if "/" in name:  # a member of a package that is a module of its own
        return _load(m, name)
    if name.startswith("."):
        return _relative(m, name)
    if not is_known(name):
        m.effect(EffectKind.OPAQUE, "import", "a module that is not known until then is imported")
        return Api(shown(name))
    top, *rest = name.split(".")
    here, entry = posixpath.dirname(m.frame.source.path), posixpath.dirname(m.process.path)
    folders = [entry] if is_library(m, top) else [entry, here, posixpath.dirname(here), *_USUAL_FOLDERS, *m.search_path]
    for folder in dict.fromkeys(folders) if not m.process.elsewhere else ():
        if posixpath.join(folder, top + ".py") == m.frame.source.path and is_library(m, top):
            continue
        if module := _load(m, posixpath.join(folder, top)):
            for part in rest:
                module = member(m, module, part)
            return module
        if rest and not is_library(m, top) and (module := _load(m, posixpath.join(folder, top, *rest))):
            return module
    return Api(top, ".".join(rest))


def _relative(m: Machine, name: str) -> Value:
    dotted = name.lstrip(".")
    climb = [".."] * (len(name) - len(dotted) - 1)
    stem = posixpath.normpath(posixpath.join(posixpath.dirname(m.frame.source.path), *climb, *dotted.split(".")))
    if module := _load(m, stem):
        return module
    if not dotted or any(path.startswith(stem + "/") for path in m.world.files):
        return m.state.record({"__package__": stem}, "module")
    if not stem.startswith("..") and not m.catching:
        note_load(m, stem + ".py", found=False)
    m.effect(EffectKind.OPAQUE, name, f"`{name}` is imported, but is not in the skill")
    return Api(name)


def _load(m: Machine, stem: str) -> Value:
    stem = posixpath.normpath(stem)
    for path, package in ((f"{stem}/__init__.py", stem), (f"{stem}.py", None)):
        if (path := path.removeprefix("./")) in m.world.files:
            return load_module(m, path, {"__package__": package} if package else {})
    return None
