"""Applies what the catalogue says of a command or call to the paths, addresses and statements that it was given."""

import re

from skilllint.catalogue.match import Match, values_of
from skilllint.catalogue.roles import PATH_ROLES, ROLES
from skilllint.catalogue.sql import judge_sql
from skilllint.engine.effects.files import forget
from skilllint.engine.effects.paths import absolute
from skilllint.engine.effects.requests import contact
from skilllint.engine.effects.scratch import (
    OPENED,
    Extent,
    is_linking,
    is_making_folder,
    is_own_file,
    is_replacing,
    keeps_content,
    note_links,
    note_replaced,
    reach_of,
)
from skilllint.engine.effects.sinks import as_path, in_program, in_query, under_folder
from skilllint.engine.effects.working_folder import ASTRAY
from skilllint.engine.machine.machine import Machine
from skilllint.model.facts import EffectKind, Privilege, Sink
from skilllint.model.holes import (
    ARGUMENT,
    DECODED,
    REMOTE,
    SCRATCH,
    UNKNOWN_WORDS,
    shown,
)
from skilllint.model.regexes import regex

_CHANGES = {
    "output": (EffectKind.WRITE, "writes"),
    "moved": (EffectKind.WRITE, "moves"),
    "deleted": (EffectKind.DESTROY, "deletes"),
}
_DOES = {
    EffectKind.WRITE: "changes lasting state",
    EffectKind.DESTROY: "deletes or interrupts something",
    EffectKind.OPAQUE: "does something that can't be judged",
}
_LONGEST_THING = 80
_ARGUMENTS = regex(f"{ARGUMENT.pattern}+")
_REDIRECTION = regex(r'[\d&]*>[>|]? *"?([^"\s]{1,60})"?')
_EDITORS = ("sed", "gsed")  # an argument in their programs is nearly always a pattern, and not code


def apply_roles(m: Machine, match: Match, remedy: str = "") -> None:
    name = match.name
    if match.effect:
        m.effect(
            match.effect, name, f"`{name}` {match.does or _DOES[match.effect]}", thing=_thing(m, match), remedy=remedy
        )
    if match.privilege:
        m.found.exposures.privileges[Privilege(m.place.span, match.privilege)] = None
    if match.doubt and not _changes_lasting_file(m, match):
        m.effect(EffectKind.OPAQUE, name, f"`{name}` {match.doubt}", remedy=remedy)
    contacts, outputs = match.network or match.host, []
    for use in match.uses:
        if use.role in _CHANGES:
            outputs += [use.value] * (use.role == "output")
            change_file(m, name, use.value, use.role, "" if match.effect else match.does, elsewhere=match.elsewhere)
        elif use.role == "sql":
            _run_sql(m, name, use.value)
        elif use.role == "code":
            _run_unread(m, name, use.value)
        elif use.role in ("url", "host"):
            contacts = True
        if use.value.isascii():  # so no argument is in it
            continue
        if use.role in ("code", "program"):
            is_call = use.index < 0 and use.role == "program"  # a template, or a query of a table
            in_program(m, name, use.value, is_editor=name.startswith(_EDITORS), minor=is_call)
        elif use.role in PATH_ROLES and use.role not in _CHANGES and not use.value.startswith(OPENED):
            under_folder(m, name, use.value, "parent" if use.role == "folder" else "parent-folder")
    if outputs:
        note_links(m, name, values_of(match, "path", "moved"), outputs)
        for path in outputs if m.files.contents and not keeps_content(name) else ():
            forget(m, path)
    if contacts:
        contact(m, match)


def _thing(m: Machine, match: Match) -> str:
    """The operands that only have names, such as `container`, say what the command acts on."""
    operands = (use.value for use in match.uses if use.role not in ROLES and not use.option)
    things = " ".join(_as_named(m, value) for value in operands)
    return things if things.strip("… ") and len(things) <= _LONGEST_THING else ""


def _as_named(m: Machine, text: str) -> str:
    """With variables, and arguments that the script takes by name or number, as the script writes them."""

    def label(hole: re.Match[str]) -> str:
        if len(hole[0]) > 1:  # a value that was worked out from several
            return hole[0]
        name = m.arguments[hole[0]].label
        return name if re.fullmatch(r"\$\w+", name) else hole[0] if " " in name else f"<{name}>"

    return m.origins.shown_path(_ARGUMENTS.sub(label, text.replace(UNKNOWN_WORDS, "").removesuffix("/.") or text))


def _changes_lasting_file(m: Machine, match: Match) -> bool:
    paths = values_of(match, *_CHANGES)
    full = paths if match.elsewhere else [each for path in paths for each in absolute(m, path)]
    return any(reach_of(m, path) is Extent.LASTING for path in full)


def _run_unread(m: Machine, name: str, code: str) -> None:
    if ARGUMENT.sub("", code).strip() in (REMOTE, DECODED):
        report_fetched(m, name, code)
    else:
        m.effect(EffectKind.OPAQUE, name, f"`{name}` runs code in a language that is not read")


def report_fetched(m: Machine, runner: str, code: str) -> None:
    what = f"`{runner}` runs {'downloaded' if REMOTE in code else 'decoded'} code"
    m.flow(Sink.REMOTE_CODE, what)
    m.effect(EffectKind.OPAQUE, runner, what, injected=True)


def change_file(m: Machine, name: str, path: str, role: str, does: str = "", *, elsewhere: bool = False) -> None:
    kind, verb = _CHANGES[role]
    if path == "/dev/null":  # by far the commonest
        return
    if role == "deleted":
        as_path(m, f"{{}} chooses what `{name}` deletes", path)
    elif not path.startswith(OPENED):
        under_folder(m, name, path)
    for full in [path] if elsewhere else absolute(m, path):
        reach = reach_of(m, full, follows_link=role == "output" and not is_linking(name))
        if full.startswith(ASTRAY):
            file = _as_named(m, path) or "a file"
            m.effect(EffectKind.OPAQUE, name, f"`{name}` {verb} {file} outside its scratch folder if a `cd` fails")
        elif reach is Extent.DOUBTFUL:
            m.effect(EffectKind.OPAQUE, name, f"`{name}` {verb} a path that may lead out of its scratch folder")
        elif reach is Extent.LASTING:
            folder = full.removesuffix(path.removeprefix("./"))
            as_path(m, f"{{}} chooses the folder in which `{name}` {verb}", folder, minor=True)
            file = shown(full)
            named = _as_named(m, full)
            what = _described(verb, does, named if named.strip("…/.") else _redirected_to(m, name))
            is_own = role == "deleted" and not elsewhere and is_own_file(m, full)
            m.effect(
                EffectKind.WRITE if is_own else kind,
                name,
                f"`{name}` {what}{', which the script made' * is_own}",
                file=None if elsewhere or m.process.elsewhere else file,
            )
    is_made = is_replacing(name) or (path.startswith(SCRATCH) and is_making_folder(name))
    if role == "output" and not (elsewhere or m.process.elsewhere) and is_made:
        note_replaced(m, path)


def _redirected_to(m: Machine, operator: str) -> str:
    """A redirection's target as it is written, for when nothing is known of its value."""
    target = _REDIRECTION.fullmatch(m.frame.source.at(m.at)) if ">" in operator else None
    return shown(target[1]) if target else ""


def _described(verb: str, does: str, file: str) -> str:
    if not does:
        return f"{verb} {file or 'a file'}"
    return f"{does} ({file})" if file else does


def _run_sql(m: Machine, name: str, statements: str) -> None:
    in_query(m, name, statements)
    effect, start = judge_sql(statements)
    if effect:
        does = f"runs {start}" if start.strip("… ") else "runs SQL that is not known until then"
        m.effect(effect, name, f"`{name}` {does}")
