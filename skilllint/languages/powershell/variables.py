"""Variables. A function reads its callers' variables, and an assignment makes one of its own."""

import posixpath

from skilllint.engine.domain.values import Record, Value, join, options
from skilllint.engine.effects.working_folder import folders
from skilllint.engine.machine.machine import Machine
from skilllint.engine.machine.scopes import bind, enclosing, from_environment, named, set_environment
from skilllint.languages.powershell import nodes
from skilllint.languages.powershell.streams import NULL, or_null, text
from skilllint.model.facts import EffectKind
from skilllint.model.holes import NUMBER, SKILL_ROOT, UNKNOWN

SCRIPT = "\0script"  # set in the scope that `$script:` means

_CONSTANTS: dict[str, Value] = {"true": True, "false": False, "null": NULL, "lastexitcode": NUMBER, "pid": NUMBER}
_SCOPES = ("", "local", "private", "script", "global", "using", "variable")


def opaque(m: Machine, subject: str, does: str) -> None:
    m.effect(EffectKind.OPAQUE, subject, f"`{subject}` {does}")


def lookup(m: Machine, name: str, scope: Record | None = None) -> Value:
    """With None among its options if it may not be set at all."""
    found: list[Value] = []
    scope = scope or m.frame.scope
    while scope:
        held = options(scope.get(name))
        found += [each for each in held if each is not None]
        if None not in held:
            return join(found)
        scope = enclosing(scope)
    return join([*found, None])


def _home(m: Machine, drive: str) -> Record:
    scope = m.frame.scope
    while drive in ("script", "global") and not (drive == "script" and scope.get(SCRIPT)):
        if not (outer := enclosing(scope)):
            break
        scope = outer
    return scope


def _note_defaults(m: Machine, node: nodes.Variable) -> None:
    if node.name == "psdefaultparametervalues":
        m.at = node.at
        opaque(m, "$PSDefaultParameterValues", "can give any cmdlet parameters that we don't see")


def read(m: Machine, node: nodes.Variable) -> Value:
    if node.drive == "env":
        return from_environment(m, node.name.upper())
    if node.drive not in _SCOPES:
        return UNKNOWN
    if node.name in _CONSTANTS:
        return _CONSTANTS[node.name]
    _note_defaults(m, node)
    value = lookup(m, "_" if node.name == "psitem" else node.name, _home(m, node.drive))
    return _automatic(m, node.name) if value is None else or_null(value)


def _automatic(m: Machine, name: str) -> Value:
    path = f"{SKILL_ROOT}/{m.frame.source.path}"
    if name == "myinvocation":
        return m.state.record({"mycommand": m.state.record({"path": path, "definition": path, "source": path})})
    if name == "home":
        return from_environment(m, "HOME")
    if name == "pwd":
        return working_folder(m)
    return {"psscriptroot": posixpath.dirname(path), "pscommandpath": path}.get(name, UNKNOWN)


def working_folder(m: Machine) -> Value:
    return join([each or "." for each in folders(m)])


def export(m: Machine, name: str, value: Value) -> None:
    set_environment(m, name.upper(), text(m, value))


def write(m: Machine, node: nodes.Variable, value: Value) -> None:
    _note_defaults(m, node)
    if node.drive == "env":
        export(m, node.name, value)
    elif node.drive not in _SCOPES:
        m.at = node.at
        opaque(m, f"${node.drive}:", "is assigned to, which changes a file, a function or an alias")
    elif node.name != "null":
        if m.process.scope.get(f"fixed {node.name}"):  # it may be a constant, which refuses the new value
            value = join([lookup(m, node.name), value])
        label = "\0" if " " in node.name else f"${node.name}"
        bind(m, _home(m, node.drive).cell(node.name), named(m, or_null(value), label))
