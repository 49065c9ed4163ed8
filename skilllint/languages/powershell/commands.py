"""Pipelines and their commands. A name is an alias, a function or a cmdlet, or else a program."""

import re

from skilllint.engine.domain.spelling import concatenated
from skilllint.engine.domain.values import REST, Closure, Item, Record, Stretch, Text, Value, join, many, options, taint
from skilllint.engine.effects.commands import note_command
from skilllint.engine.effects.files import remember
from skilllint.engine.effects.roles import change_file
from skilllint.engine.effects.secrets import secrets_of, write_file
from skilllint.engine.interpreter.functions import closures_in
from skilllint.engine.machine.machine import Machine
from skilllint.languages.powershell import nodes
from skilllint.languages.powershell.binding import Flag, Given, evaluated
from skilllint.languages.powershell.catalogue import Cmdlet, cmdlet_named, is_listed, is_windows_alias
from skilllint.languages.powershell.cmdlets import run_cmdlet
from skilllint.languages.powershell.functions import call
from skilllint.languages.powershell.models import as_path, mapped, program_name, run_file, run_program
from skilllint.languages.powershell.streams import NULL, any_item, or_null, sequence, text
from skilllint.languages.powershell.variables import lookup
from skilllint.model.holes import UNKNOWN

_SCRIPTS = (".ps1", ".psm1")
_WINDOWS_PATH = re.compile(r"[^\s\\|;&]+(\\[\w. -]+)*\\[\w -]+\.\w+|[^\s\\|;&]*\.\w*(\\[\w. -]+)+")
_MODULE = "microsoft.powershell."  # before a cmdlet's full name


def pipeline(m: Machine, node: nodes.Pipeline) -> Value:
    value: Value = None
    for index, (stage, redirects) in enumerate(node.stages):
        piped = or_null(value) if index else None
        value = _command(m, stage, piped) if isinstance(stage, nodes.Command) else m.run(stage)
        for redirect in redirects:  # its file is opened even if the command goes on to stop the script
            stopped, m.state.stopped = m.state.stopped, False
            value = _redirect(m, redirect, value)
            m.state.stopped |= stopped
        if m.state.stopped and index + 1 < len(node.stages):  # later stages have had its output up to then
            m.state.stopped, value = False, UNKNOWN + taint(value)
    return value


def _redirect(m: Machine, redirect: nodes.Redirect, value: Value) -> Value:
    paths = m.spell(as_path(m, m.run(redirect.target)))
    m.at = redirect.at
    takes_output = redirect.operator[0] in ">1*"
    for path in filter(None, paths):
        change_file(m, redirect.operator.lstrip("123456*"), path, "output")
        if takes_output:
            remember(m, path, text(m, value, "\n"), append=">>" in redirect.operator)
            write_file(m, path, secrets_of(m, value))
    return None if takes_output else value


def _command(m: Machine, node: nodes.Command, piped: Value) -> Value:
    m.budget.spend(1)
    named = [
        each.get("source") or UNKNOWN if isinstance(each, Record) else each
        for each in options(any_item(m, m.run(node.name)))
    ]
    blocks: list[Closure | str] = [each for each in named if isinstance(each, Closure)]
    names = [each for value in named if not isinstance(value, Closure) for each in m.spell(value) if each]
    targets = [*blocks, *(target for name in names for target in _targets(m, name))] or [UNKNOWN]
    for_program = all(isinstance(each, str) and not each.lower().endswith(_SCRIPTS) for each in targets)
    words = evaluated(m, node.words, for_program=for_program)
    if m.state.stopped:
        return None
    m.at = node.at
    return m.each(targets, lambda target: _run(m, node, target, words, piped))


def _targets(m: Machine, name: str) -> list[Closure | Cmdlet | str]:
    key = name.lower().rpartition("\\")[2] if name.lower().startswith(_MODULE) else name.lower()
    cmdlet = cmdlet_named(key)
    own = options(lookup(m, f"function {key}"))
    found: list[Closure | Cmdlet | str] = [each for each in own if isinstance(each, Closure)]
    is_alias = cmdlet is not None and cmdlet.name.lower() != key  # which comes before a function of the same name
    if found and None not in own and not is_alias and key == name.lower():
        return found
    if cmdlet and is_windows_alias(key):
        return [*found, cmdlet._replace(entry={**cmdlet.entry, "program": key})]
    return [*found, cmdlet or name]


def _run(m: Machine, node: nodes.Command, target: Closure | Cmdlet | str, words: Given, piped: Value) -> Value:
    if isinstance(target, Closure):
        m.found.acted |= (
            bool(target.function.name) and not m.frame.closure and not m.frame.source.path.endswith(".psm1")
        )
        return call(m, target, words, piped, dotted=node.dotted)
    if isinstance(target, Cmdlet):
        if "program" in target.entry and _suits_program(target, words):
            return _program(m, target.entry["program"], words, piped)
        if target.entry.get("model") == "move":  # for the gate, which follows a line from folder to folder
            folders = [each for word in words if isinstance(word, str | Text) for each in m.spell(as_path(m, word))]
            note_command(m, ("cd", *folders[:1]), external=False, known=True)
        return run_cmdlet(m, target, words, piped)
    if target.lower().endswith(_SCRIPTS):
        return run_file(m, target.replace("\\", "/"), "." if node.dotted else "", words, piped, dotted=node.dotted)
    return _program(m, target if "-" in target and "." not in target else program_name(target), words, piped)


def _suits_program(cmdlet: Cmdlet, words: Given) -> bool:
    """`rm` and `curl` are cmdlets on Windows and programs elsewhere. Their options show which one is meant."""
    flags = [word.written for word in words if isinstance(word, Flag)]
    if any(isinstance(word, str) and word.startswith("-") for word in words):
        return True
    if not flags:
        return is_listed("programs-first", cmdlet.entry["program"])
    return any(len(each) <= 3 or not cmdlet.signature.resolve(each) for each in flags)


def _program(m: Machine, name: str, words: Given, piped: Value) -> Value:
    at = m.at
    line: list[Item] = [name]
    for word in words:
        if isinstance(word, Flag):
            attached = word.written if word.value is None else concatenated((word.written, ":", text(m, word.value)))
            line.append(many(UNKNOWN + taint(word.value)) if word.written == REST else attached)
        elif isinstance(word, Stretch):
            line.append(word)
        else:
            for block in closures_in(word):
                mapped(m, UNKNOWN, block)
            line += sequence(m, join(map(_with_slashes, options(word)))) or (NULL,)
    m.at = at
    return run_program(m, tuple(line), UNKNOWN if piped is None else text(m, piped, "\n"))


def _with_slashes(word: Value) -> Value:
    return word.replace("\\", "/") if isinstance(word, str) and _WINDOWS_PATH.fullmatch(word) else word
