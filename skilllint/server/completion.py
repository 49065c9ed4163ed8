"""Completes a header's keys and our settings' values.

A header that is being typed is seldom valid YAML, so the cursor's place in it is told from the indentation alone.
"""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from lsprotocol import types

from skilllint.checks.settings import LUCIA_DOMAIN
from skilllint.model.edits import Edit
from skilllint.model.facts import Facts
from skilllint.report.terminal import printable
from skilllint.server.text import Text
from skilllint.skill.metadata import DOMAIN_KEYS, HOST_OR_VARIABLE, SCHEMA_KEY
from skilllint.skill.positions import Positions


class _Setting(NamedTuple):
    about: str
    values: Mapping[str, str] = {}


_TIERS = {
    "read": "Changes nothing, so a host may run it without asking",
    "change": "Writes files or changes the system",
    "destructive": "Deletes data, or does what can't be undone",
}
SETTINGS = {
    "lucia.tier": _Setting("The most that the scripts do, on Lucia", _TIERS),
    "lucia.execution": _Setting(
        "Where Lucia runs the scripts",
        {"node": "On a managed server", "spark": "In a throwaway container", "sandbox": "In a micro-VM"},
    ),
    "lucia.allowed-domains": _Setting("The hosts that Lucia's sandbox may contact, with commas"),
    "lucia.network": _Setting(
        "Whether a script on the Spark has the network", {"none": "No network", "bridge": "The network"}
    ),
    "skilllint.tier": _Setting("The most that the scripts do, on any other host", _TIERS),
    "skilllint.allowed-domains": _Setting("The hosts that the scripts contact, with commas"),
    "skilllint.network": _Setting("For a skill whose hosts can't be listed", {"any": "It may contact any host"}),
    SCHEMA_KEY: _Setting("A JSON Schema for the scripts' arguments"),
}
TOP_KEYS = {
    "name": "Lower-case letters, digits and hyphens, as in the folder's name",
    "description": "What the skill does, and when to use it",
    "license": "The licence's name, or its file",
    "compatibility": "What the skill needs of its surroundings",
    "allowed-tools": "Tools that may run without asking",
    "metadata": "Holds the tier and the other settings",
}
_KEY = re.compile(r"""( *)["']?([\w.-]+)["']? *:""")
_IN_KEY = re.compile(r"( *)[\w.-]*")
_IN_VALUE = re.compile(r""" +["']?([\w.-]+)["']? *:( *)["']?(?:[^#]*, *)?([\w.$*-]*)""")
_REST_OF_WORD = re.compile(r"[\w.-]*")


def completions(source: str, text: Text, at: types.Position, facts: Facts) -> list[types.CompletionItem]:
    """`facts` may be some edits old. They supply the hosts that the scripts contact."""
    _, number, column, *_ = text.span(at, at)
    lines = source.split("\n")
    end = next((row for row, line in enumerate(lines) if row and line.rstrip() == "---"), len(lines))
    if lines[0].rstrip() != "---" or not 1 < number <= end:
        return []
    header, row = lines[:end], number - 1
    before, after = lines[row][: column - 1], lines[row][column - 1 :]
    rest = _REST_OF_WORD.match(after)
    cursor, ahead = Positions("", source).offset(number, column), rest.end() if rest else 0

    def item(label: str, about: str, kind: types.CompletionItemKind, typed: int, new: str) -> types.CompletionItem:
        edit = text.edit(Edit(cursor - typed, cursor + ahead, new), "\n")
        return types.CompletionItem(label=printable(label), kind=kind, detail=about, text_edit=edit)

    if in_key := _IN_KEY.fullmatch(before):
        colon = "" if after[ahead:].lstrip().startswith(":") else ": "
        typed, kind = len(before.lstrip()), types.CompletionItemKind.Property
        return [item(key, about, kind, typed, key + colon) for key, about in _keys(header, row, len(in_key[1]))]
    in_value = _IN_VALUE.fullmatch(before)
    if not in_value or not _is_setting(header, row, len(before) - len(before.lstrip())):
        return []
    space, kind = " " * before.endswith(":" + in_value[3]), types.CompletionItemKind.Value
    values = _values(in_value[1], facts, listed=re.split(r"""[\s,"']+""", lines[row]))
    return [item(value, about, kind, len(in_value[3]), space + value) for value, about in values]


def _keys(header: list[str], row: int, indent: int) -> Iterator[tuple[str, str]]:
    """Those that may stand at this place, and aren't written already."""
    if indent and not _is_setting(header, row, indent):
        return
    found = (_KEY.match(line) for other, line in enumerate(header) if other != row)
    written = {key[2] for key in found if key and len(key[1]) == indent}
    offered = {key: setting.about for key, setting in SETTINGS.items()} if indent else TOP_KEYS
    yield from ((key, about) for key, about in offered.items() if key not in written)


def _is_setting(header: list[str], row: int, indent: int) -> bool:
    """Whether a line with this indentation lies directly under `metadata`."""
    above = (line for line in reversed(header[:row]) if line.strip() and not line.lstrip().startswith("#"))
    parent = _KEY.match(next((line for line in above if len(line) - len(line.lstrip()) < indent), ""))
    return parent is not None and parent.groups() == ("", "metadata")


def _values(key: str, facts: Facts, listed: list[str]) -> Iterator[tuple[str, str]]:
    if key in DOMAIN_KEYS:
        pattern = LUCIA_DOMAIN if key == DOMAIN_KEYS[0] else HOST_OR_VARIABLE
        hosts = sorted({effect.host for effect in facts.effects if effect.host} - set(listed))
        yield from ((host, "The scripts contact it") for host in hosts if pattern.fullmatch(host))
    elif key in SETTINGS:
        yield from SETTINGS[key].values.items()
