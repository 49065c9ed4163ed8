"""The cmdlets that need more than an entry: those that run code, and those whose result matters to a flow."""

import re
from collections.abc import Callable

from skilllint.catalogue.match import Match, Use
from skilllint.engine import ir
from skilllint.engine.domain.hazards import hazard
from skilllint.engine.domain.spelling import concatenated, reworded
from skilllint.engine.domain.values import (
    MAYBE,
    REST,
    Closure,
    Items,
    List,
    Record,
    Value,
    elements,
    join,
    options,
    taint,
)
from skilllint.engine.effects.commands import note_command, run_command
from skilllint.engine.effects.launching import split_words
from skilllint.engine.effects.paths import change_folder, name_of, parent_of, path_of
from skilllint.engine.effects.programs import isolated, run_here, with_script
from skilllint.engine.effects.roles import apply_roles
from skilllint.engine.effects.working_folder import folders, status_of_move
from skilllint.engine.machine.contents import copy_fields, items_of, keys_of, list_of, put, serialised
from skilllint.engine.machine.machine import Machine
from skilllint.engine.source import Source
from skilllint.languages.powershell import nodes
from skilllint.languages.powershell.binding import Given
from skilllint.languages.powershell.catalogue import is_listed
from skilllint.languages.powershell.dotnet import construct, key_of, property_of, type_named
from skilllint.languages.powershell.expressions import type_name
from skilllint.languages.powershell.functions import as_closure, call
from skilllint.languages.powershell.streams import any_item, collected, emit, for_each_item, sequence, text
from skilllint.languages.powershell.variables import lookup, opaque, working_folder, write
from skilllint.model.facts import Channel, EffectKind, Privilege, Sink
from skilllint.model.holes import ARGUMENT, UNKNOWN, is_known
from skilllint.model.records import NamedTuple

LANGUAGE = "powershell"
_ADDRESS = re.compile(r"(?i)https?://|mailto:")  # the handler of another scheme, such as `file:`, may run what it names
_FOLDERS = "\0folders"  # those that `Push-Location` has left


class Call(NamedTuple):
    name: str
    named: dict[str, Value]
    piped: Value

    def first(self, *keys: str) -> Value:
        return next((self.named[key] for key in keys if key in self.named), None)


def as_path(m: Machine, value: Value) -> Value:
    return reworded(any_item(m, value), lambda each: each.replace("\\", "/"))


def mapped(m: Machine, source: Value, block: Closure) -> Value:
    def turn() -> Value:
        emit(m, call(m, block, dotted=True))
        return None

    return collected(m, lambda: for_each_item(m, source, nodes.Computed(turn)))


def filtered(m: Machine, source: Value, block: Closure) -> Value:
    test = nodes.Computed(lambda: call(m, block, dotted=True))
    keep = nodes.Computed(lambda: emit(m, m.state.settled(lookup(m, "_"), m.state.checks)))
    return collected(m, lambda: for_each_item(m, source, ir.If([(test, keep)], ir.NOTHING)))


def evaluate(m: Machine, runner: str, code: Value) -> Value:
    def run(spelling: str) -> Value:
        for hole in ARGUMENT.findall(spelling):  # unlike most languages' strings, PowerShell's expand `$(...)`
            m.flow(Sink.CODE, f"{{}} becomes code in `{runner}`", hole, [hazard("code"), hazard('command "')])
        return run_here(m, spelling, LANGUAGE, runner)

    m.each(m.spell(text(m, code, "\n")), run)
    return None


def run_file(m: Machine, path: str, runner: str, words: Given, piped: Value, *, dotted: bool) -> Value:
    outputs: list[Value] = []

    def run(source: Source, program: ir.Expr) -> Value:
        outputs.append(call(m, as_closure(m, source, program, dotted=dotted), words, piped, dotted=dotted))
        return None

    note_command(m, (".", path), external=False, known=True)
    with_script(m, path, runner, LANGUAGE, run)
    return join(outputs or [UNKNOWN])


def program_name(word: str) -> str:
    """Windows finds `git` under `Git.exe` too."""
    word = word.replace("\\", "/")
    return word if "/" in word else word.lower().removesuffix(".exe").removesuffix(".cmd")


def run_program(m: Machine, line: Items, stdin: Value) -> Value:
    printed = isolated(m, lambda: run_command(m, line, stdin), capture=True)[1]
    return reworded(printed, lambda each: each.rstrip("\n") if taint(each) or len(each.strip()) == 1 else UNKNOWN)


def _blocks(m: Machine, given: Call, *keys: str) -> list[Closure]:
    found = [each for key in keys for item in elements(sequence(m, given.named.get(key))) for each in options(item)]
    if not all(isinstance(each, Closure) for each in found):
        opaque(m, given.name, "runs a script block or a method that can't be traced")
    return [each for each in found if isinstance(each, Closure)]


def _for_each(m: Machine, given: Call) -> Value:
    name = given.first("MemberName", "Process")
    if isinstance(name, str) and is_listed("plain-properties", name):
        return property_of(m, given.piped, name)
    blocks = _blocks(m, given, "Begin", "Process", "Parallel", "MemberName", "RemainingScripts", "End")

    def run() -> None:
        for block in blocks:
            emit(m, mapped(m, given.piped or UNKNOWN, block))

    return collected(m, run)


def _where(m: Machine, given: Call) -> Value:
    test = given.first("FilterScript", "Property")
    if isinstance(test, Closure):
        return filtered(m, given.piped or UNKNOWN, test)
    if not isinstance(test, str) or not is_known(test):
        for block in _blocks(m, given, "FilterScript", "Property"):
            filtered(m, given.piped or UNKNOWN, block)
    return _some(m, given)


def _some(m: Machine, given: Call) -> Value:
    """Some of the input, in any order."""
    item = any_item(m, given.piped)
    if name := given.named.get("ExpandProperty"):
        item = join([property_of(m, item, each) for each in keys_of(m, name)])
    elif given.name == "Select-Object" and "Property" in given.named:
        item = UNKNOWN + taint(item, given.named["Property"])
    is_one = 1 in (given.named.get("First"), given.named.get("Last")) or List not in map(type, options(given.piped))
    return item if is_one else list_of(m, item)


def _invoke(m: Machine, given: Call) -> Value:
    words, process = sequence(m, given.named.get("ArgumentList")), m.process
    before = process.elsewhere
    process.elsewhere |= given.first("ComputerName", "HostName") is not None
    blocks = _blocks(m, given, "InitializationScript", "ScriptBlock", "Expression")
    is_apart = given.name != "Measure-Command" and (given.name != "Invoke-Command" or process.elsewhere)
    results: list[Value] = []
    for block in blocks:

        def run(block: Closure = block) -> Value:
            results.append(call(m, block, words, given.piped, dotted=given.name == "Measure-Command"))
            return None

        isolated(m, run) if is_apart else run()
    process.elsewhere = before
    return join([*results, UNKNOWN])


def _start(m: Machine, given: Call) -> Value:
    """Its arguments are joined with spaces, and split again by the program."""
    if "Verb" in given.named:
        m.found.exposures.privileges[Privilege(m.place.span, "Start-Process -Verb")] = None
    listed = given.named.get("ArgumentList")
    words = items_of(m, split_words(m, as_path(m, text(m, listed)))) if listed else ()
    target = given.named.get("FilePath", UNKNOWN)

    def start(path: str) -> Value:
        if not _ADDRESS.match(path):
            return run_command(m, (program_name(path), *words), UNKNOWN)
        uses = (Use("url", path),) if path.lower().startswith("http") else ()
        apply_roles(m, Match(given.name, EffectKind.OPAQUE, "opens an address in another program", uses=uses))
        return UNKNOWN

    def run() -> Value:
        if folder := given.named.get("WorkingDirectory"):
            change_folder(m, as_path(m, folder))
        return m.each(m.spell(target), start)

    isolated(m, run, capture=True)
    return UNKNOWN


def _import(m: Machine, given: Call) -> Value:
    def load(path: str) -> Value:
        if not is_listed("modules", path):
            run_file(m, path, given.name, (), None, dotted=True)
        return None

    for item in elements(sequence(m, given.named.get("Name", UNKNOWN))):
        m.each(m.spell(as_path(m, item)), load)
    return None


def _new_object(m: Machine, given: Call) -> Value:
    def make(name: str) -> Value:
        kind = type_named(m, type_name(name) if name != REST else "…")
        made = construct(m, kind, tuple(elements(sequence(m, given.named.get("ArgumentList")))))
        if fields := given.named.get("Property"):
            if isinstance(made, Record) and made.kind == "data":
                copy_fields(m, made, fields)
            else:
                opaque(m, given.name, "sets properties of an object that we don't follow")
        return made

    return m.each(keys_of(m, given.named.get("TypeName", UNKNOWN)), make)


def _add_member(m: Machine, given: Call) -> Value:
    value = given.first("NotePropertyValue", "Value", "NotePropertyMembers") or UNKNOWN
    for owner in options(any_item(m, given.piped)):
        for key in keys_of(m, key_of(given.first("NotePropertyName", "Name") or UNKNOWN)):
            if isinstance(owner, Record):
                put(m, owner, key if "MemberType" not in given.named else REST, value, surely=False)
    return given.piped if "PassThru" in given.named else None


def _set_variable(m: Machine, given: Call) -> Value:
    scope = given.named.get("Scope", "local")
    drive = scope.lower() if isinstance(scope, str) else ""
    names = keys_of(m, key_of(given.named.get("Name", UNKNOWN)))
    if drive not in ("local", "script", "global") or len(names) > 1 or names[0] == REST:
        opaque(m, given.name, "sets a variable that is not known until then")
    else:
        write(m, nodes.Variable(names[0], drive, m.at), given.first("Value", "InputObject"))
        if "Option" in given.named:
            m.process.scope.cell(f"fixed {names[0]}", True)
    return None


def _join_path(m: Machine, given: Call) -> Value:
    children = [*sequence(m, given.named.get("ChildPath")), *sequence(m, given.named.get("AdditionalChildPath"))]
    parts = [given.named.get("Path", UNKNOWN), *(join(elements((each,))) for each in children)]
    return path_of([as_path(m, each) for each in parts], rooted=False)


def _split_path(m: Machine, given: Call) -> Value:
    path = as_path(m, given.first("Path", "LiteralPath") or UNKNOWN)
    if given.named.keys() & {"LeafBase", "Extension", "Qualifier", "NoQualifier", "IsAbsolute"}:
        return m.derived("split-path", UNKNOWN, path)
    return name_of(m, path) if "Leaf" in given.named else parent_of(m, path)


def _move(m: Machine, given: Call) -> Value:
    """`Pop-Location` may go back to any folder that was left."""
    left = m.process.scope.cell(_FOLDERS)
    if given.name == "Push-Location":
        m.state.set(left, join([each for each in (left.value, m.process.cwd.value) if each is not None]))
    if given.name != "Pop-Location":
        before, on_error = folders(m), given.named.get("ErrorAction") or lookup(m, "erroractionpreference")
        change_folder(m, as_path(m, given.first("Path", "LiteralPath") or ("." if "Push" in given.name else "~")))
        if any(each.lower() != "stop" for each in m.spell(on_error)):
            status_of_move(m, before)
    elif left.value is not None:
        m.state.set(m.process.cwd, join([each or "" for each in options(left.value)]))
    return None


def _find_command(m: Machine, given: Call) -> Value:
    name = any_item(m, given.named.get("Name", UNKNOWN))
    name = reworded(name, lambda each: UNKNOWN if set(each) & set("*?[") else each)
    return m.state.record({"source": name, "path": name, "name": name, "definition": name})


def _show(m: Machine, given: Call) -> Value:
    shown = given.first("Object", "Message", "MessageData", "InputObject")
    if given.name in ("Write-Host", "Out-Host") and m.process.out:
        m.print((text(m, shown), "\n"))
    else:
        m.show((text(m, shown),))
    return None


def _read_host(m: Machine, given: Call) -> Value:
    if m.process.stdin not in m.arguments:
        return UNKNOWN + taint(m.process.stdin)
    m.input(Channel.STDIN)
    return m.derived("read", m.process.stdin)


def _from_json(m: Machine, given: Call) -> Value:
    source = any_item(m, given.piped)
    return source if source in m.arguments else m.derived("json", source)


def _stop(m: Machine, given: Call) -> Value:
    m.effect(EffectKind.OPAQUE, given.name, f"`{given.name}` compiles or loads code that is not read")
    return MAYBE


def _add_type(m: Machine, given: Call) -> Value:
    names = m.spell(any_item(m, given.named.get("AssemblyName", UNKNOWN)))
    is_own = all(each.startswith("System.") and not set(each) & set("/\\") and ".dll" not in each for each in names)
    return None if is_own else _stop(m, given)


MODELS: dict[str, Callable[[Machine, Call], Value]] = {
    "add-member": _add_member,
    "add-type": _add_type,
    "evaluate": lambda m, given: collected(m, lambda: evaluate(m, given.name, given.named.get("Command", UNKNOWN))),
    "find-command": _find_command,
    "folder": lambda m, given: working_folder(m),
    "for-each": _for_each,
    "from-json": _from_json,
    "import": _import,
    "invoke": _invoke,
    "join-path": _join_path,
    "move": _move,
    "new-object": _new_object,
    "read-host": _read_host,
    "set-variable": _set_variable,
    "show": _show,
    "some": _some,
    "split-path": _split_path,
    "start": _start,
    "text": lambda m, given: text(m, given.piped, "\n"),
    "to-json": lambda m, given: (
        concatenated((serialised(given.piped),)) if isinstance(given.piped, Record) else UNKNOWN + taint(given.piped)
    ),
    "where": _where,
}
