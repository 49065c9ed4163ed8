"""Judges one call of a cmdlet by its entry in rules/powershell/."""

import re

from skilllint.catalogue.match import Match, Use, effect_named
from skilllint.catalogue.roles import CHANGING_ROLES, PATH_ROLES
from skilllint.engine.domain.values import MAYBE, Closure, Value, elements, join, options, taint
from skilllint.engine.effects.files import recall, remember
from skilllint.engine.effects.roles import apply_roles
from skilllint.engine.effects.secret_steps import through_call
from skilllint.engine.effects.sinks import on_command_line
from skilllint.engine.interpreter.functions import closures_in
from skilllint.engine.machine.contents import keys_of, serialised
from skilllint.engine.machine.machine import Machine
from skilllint.languages.powershell import nodes
from skilllint.languages.powershell.binding import Bound, Given, bind_words
from skilllint.languages.powershell.catalogue import Cmdlet
from skilllint.languages.powershell.dotnet import as_files
from skilllint.languages.powershell.models import MODELS, Call, mapped
from skilllint.languages.powershell.streams import any_item, sequence, text
from skilllint.languages.powershell.variables import export, opaque, write
from skilllint.model.holes import NUMBER, REMOTE, UNKNOWN

_DRIVE = re.compile(r"(?i)(?:[\w.]+/)?(env|environment|function|alias|variable)::?/?(.*)", re.S)
_WILDCARD = re.compile(r"[*?]+")
_SHARE = re.compile(r"//([\w.-]*\w)[/@]")
_INTO_VARIABLE = ("OutVariable", "ErrorVariable", "WarningVariable", "InformationVariable", "PipelineVariable")


def run_cmdlet(m: Machine, cmdlet: Cmdlet, words: Given, piped: Value) -> Value:
    name, entry, at = cmdlet.name, cmdlet.entry, m.at
    bound = bind_words(cmdlet.signature, words)
    named = bound.named
    _report_doubts(m, cmdlet, bound)
    if bound.rest and (rest := entry.get("rest")):
        named[rest] = m.state.new_list((*sequence(m, named.get(rest)), *bound.rest))
    if piped is not None and (taker := entry.get("input", "InputObject")) not in named:
        named[taker] = piped
    for key in [key for key in named if key not in entry.get("blocks", "").split()]:
        # A script block in the place of a value is run for each item, and so is one in a calculated property.
        results = (
            [mapped(m, piped or UNKNOWN, block) for block in closures_in(named[key])] if key != "InputObject" else []
        )
        if results:
            named[key] = join([*(each for each in options(named[key]) if not isinstance(each, Closure)), *results])
    m.at = at
    if m.state.stopped or (named.get("WhatIf") is True):
        return None
    match = _match(m, cmdlet, named)
    apply_roles(m, match)
    for word in (use.value for use in match.uses if use.role == "name"):
        on_command_line(m, name, word, may_be_option=False)
    call = Call(name, named, named.get("InputObject"))
    result = MODELS[entry["model"]](m, call) if "model" in entry else _result(m, entry.get("returns", ""), call, match)
    m.at = at
    if match.uses:
        result = through_call(m, match, entry or {"returns": ""}, ("", None, None, *named.values()), None, result)
        content = REMOTE if entry.get("returns") == "remote" else named.get(entry.get("content", ""))
        for use in match.uses if content is not None else ():
            if use.role == "output":
                remember(m, use.value, text(m, content, "\n"), append=name == "Add-Content" or "Append" in named)
    for key in (*_INTO_VARIABLE, *entry.get("sets", "").split()):
        _fill_variable(m, name, named.get(key), join([result, UNKNOWN + taint(result, piped)]))
    return result


def _report_doubts(m: Machine, cmdlet: Cmdlet, bound: Bound) -> None:
    name, entry = cmdlet.name, cmdlet.entry
    refused = [f"-{key}" for key in entry.get("refused", "").split() if key in bound.named]
    for key, pattern in entry.get("accepts", {}).items():
        if key in bound.named and not all(re.match(pattern, each) for each in m.spell(bound.named[key])):
            refused.append(f"-{key}")
    if unlisted := [*bound.strangers, *refused]:
        opaque(m, name, f"is given `{unlisted[0]}`, which its entry doesn't account for")
    elif bound.unseen is not None and entry.keys() & {"roles", "refused", "model"} and "prints" not in entry:
        opaque(m, name, "is given parameters that are not known until then")
    elif bound.rest and "rest" not in entry and bound.unseen is None:
        opaque(m, name, "is given more words than it has places for")


def _fill_variable(m: Machine, cmdlet: str, name: Value, value: Value) -> None:
    for each in keys_of(m, name) if name is not None else ():
        if each.lstrip("+").isidentifier():
            write(m, nodes.Variable(each.lstrip("+").lower(), "", m.at), value)
        else:
            opaque(m, cmdlet, "sets a variable that is not known until then")


def _match(m: Machine, cmdlet: Cmdlet, named: dict[str, Value]) -> Match:
    entry = cmdlet.entry
    uses: list[Use] = []
    for keys, role in entry.get("roles", {}).items():
        values = [named[key] for key in keys.split() if key in named]
        if role == "method" and (not values or any(None in options(each) for each in values)):
            values.append("GET")
        elif not values and keys.split()[0] in entry.get("implied", "").split():
            values.append(".")
        for value in values:
            uses += [use for each in _spellings(m, role, value) if (use := _use(m, cmdlet, role, each, named))]
    if leaves := m.spell(any_item(m, named[entry["leaf"]])) if entry.get("leaf") in named else []:
        outputs = [Use("output", f"{use.value}/{leaf}") for use in uses if use.role == "output" for leaf in leaves]
        uses = [use for use in uses if use.role != "output"] + outputs
    shares = (_SHARE.match(use.value) for use in uses if use.role in PATH_ROLES)
    uses = uses + [Use("host", share[1]) for share in shares if share]
    effect, _, does = entry.get("effect", "read").partition(": ")
    network = entry.get("network", False)
    host = network if isinstance(network, str) else ""
    return Match(cmdlet.name, effect_named(effect), does, bool(network), host, tuple(uses))


def _spellings(m: Machine, role: str, value: Value) -> list[str]:
    if role == "body":
        return m.spell(serialised(value))
    found = [each for item in elements(sequence(m, value)) for each in m.spell(item)]
    if role == "method":
        return [each.upper() for each in found]
    return [each.replace("\\", "/") for each in found] if role in PATH_ROLES else found


def _use(m: Machine, cmdlet: Cmdlet, role: str, value: str, named: dict[str, Value]) -> Use | None:
    """A path on one of the session's own drives is no file."""
    if role not in PATH_ROLES or not (drive := _DRIVE.fullmatch(value)):
        return Use(role, value)
    if role in CHANGING_ROLES and drive[1].lower().startswith("env"):
        export(m, drive[2], named.get("Value", ""))
    elif role in CHANGING_ROLES:
        opaque(m, cmdlet.name, f"changes the session's `{drive[1]}:` drive")
    return None


def _result(m: Machine, returns: str, call: Call, match: Match) -> Value:
    paths = [use.value for use in match.uses if use.role in ("path", "output")]
    if returns == "content" and (known := [recall(m, each) for each in paths]) and None not in known:
        return join(known)
    if returns in ("path", "children", "scratch"):
        found = [_WILDCARD.sub(UNKNOWN, each) + f"/{UNKNOWN}" * (returns == "children") for each in paths or ["."]]
        return as_files(m, [m.scratch()] if returns == "scratch" else found if match.uses else [f"./{UNKNOWN}"])
    plain: dict[str, Value] = {"nothing": None, "data": UNKNOWN, "content": UNKNOWN, "truth": MAYBE}
    plain |= {"number": NUMBER, "remote": REMOTE, "same": call.piped}
    return plain[returns] if returns in plain else m.derived(call.name, UNKNOWN, *call.named.values())
