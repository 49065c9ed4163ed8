"""Which clauses of a catalogue entry a call may fit, and when an argument that isn't seen makes it opaque."""

from types import SimpleNamespace

import pytest

from skilllint.engine.domain.arguments import ArgumentTable
from skilllint.engine.domain.state import State
from skilllint.engine.domain.values import REST, Api, Arguments, many, options
from skilllint.engine.interpreter.signatures import as_record, doubt_about, variants, with_command_line
from skilllint.model.holes import UNKNOWN

SPREAD = Arguments(("a",), {REST: UNKNOWN})
WRITES = {"arg": "mode", "matches": "w", "args": {"0": "output"}}
MODE, OPTIONS = "opens a file in a mode", "is given options that"


@pytest.fixture
def m():
    return SimpleNamespace(state=State(ArgumentTable()))


def test_a_spread_list_may_fill_its_own_place_and_the_next(m):
    given = as_record(m, Arguments(("a", "b", many("c"), "d")), None)
    assert [set(options(given.get(place))) for place in "0123"] == [{"a"}, {"b"}, {"c", "d"}, {"c", "d"}]


@pytest.mark.parametrize(
    ("entry", "clause", "doubt"),
    [
        ({}, WRITES, MODE),
        ({}, {"arg": "out", "args": {"0": "output"}}, OPTIONS),
        ({}, {"arg": "mode", "matches": "w", "effect": "write"}, OPTIONS),
        ({}, {"arg": "data", "method": "POST"}, OPTIONS),
        ({}, {"arg": "quiet", "returns": "data"}, None),
        ({}, {"arg": "0", "effect": "write"}, None),
        ({}, {"arg": "1", "effect": "write"}, None),
        ({}, {"arg": "self", "effect": "write"}, None),
        ({}, {"arg": "options.force", "effect": "write"}, None),
        ({"effect": "write"}, WRITES, None),
        ({"args": {"1": "output"}}, {"arg": "force", "effect": "destroy"}, None),
        ({"args": {"0": "sql"}}, {"arg": "many", "args": {"1": "sql"}}, None),
    ],
)
def test_a_hidden_keyword_matters_if_its_clause_would_do_more(m, entry, clause, doubt):
    found = variants(m, {**entry, "network": True, "when": [clause]}, SPREAD, None)
    assert [each["does"][: len(doubt or "")] for each in found if "does" in each] == ([doubt] if doubt else [])
    assert all(each["network"] for each in found)


def test_an_absent_argument_matches_no_pattern(m):
    entry = {"when": [{"arg": "mode", "matches": "", "effect": "write"}]}
    assert variants(m, entry, Arguments(), None) == [entry]


@pytest.mark.parametrize(
    ("pattern", "value", "is_accepted"),
    [("", False, True), ("", True, False), ("", [], False), ("^a$", ["a"], True), ("^a$", ["a", "b"], False)],
)
def test_what_an_entry_accepts(m, pattern, value, is_accepted):
    arguments = Arguments((), {"hook": m.state.new_list(tuple(value)) if isinstance(value, list) else value})
    assert (not doubt_about({"accepts": {"hook": pattern}}, as_record(m, arguments, None), arguments)) is is_accepted


@pytest.mark.parametrize("is_seen", [False, True])
def test_an_object_from_a_library_may_hold_any_option_unless_we_saw_it_made(m, is_seen):
    arguments = Arguments((Api("frob", "Options", made=m.state.record({}) if is_seen else None, called=True),))
    entry = {"accepts": {"0.hook": ""}}
    assert (not doubt_about(entry, as_record(m, arguments, None), arguments)) is is_seen


def test_the_other_roles_stay_when_the_command_line_is_put_together(m):
    built = with_command_line(m, Api("git", "log"), {"command": "git"}, {"cwd": ["/srv"]}, Arguments())
    assert (built["cwd"], built["argv"][0].items) == (["/srv"], ("git", "log"))

    replaced = with_command_line(m, Api("frob"), {}, {"executable": ["rm"], "argv": ["ls", "a"]}, Arguments())
    assert (replaced["argv"][0].items, replaced["argv"][1:]) == (("rm",), ["a"])
