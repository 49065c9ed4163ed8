"""Reading and changing lists and records, where positions or keys are only partly known."""

import pytest

from skilllint.engine import limits
from skilllint.engine.domain.arguments import AGAIN, EACH
from skilllint.engine.domain.lists import weight
from skilllint.engine.domain.spelling import concatenated, texts
from skilllint.engine.domain.values import REST, Api, Stretch, elements, join, many, options, taint
from skilllint.engine.machine import contents
from skilllint.engine.machine.command_line import command_line_argument
from skilllint.engine.machine.contents import (
    another,
    copy_fields,
    dropping,
    each_of,
    element_at,
    extend,
    field_of,
    items_of,
    optional,
    part_of,
    put,
    serialised,
    slice_of,
    splice,
)
from skilllint.model.facts import Channel
from skilllint.model.holes import CHECKED, REMOTE, UNKNOWN

X, OS = many("x"), Api("os")


def written(items):
    """`(a|b)` is one of several sequences, and `*` marks one that repeats."""

    def one(item):
        if isinstance(item, Stretch):
            return f"({'|'.join(map(written, item.options))})" + "*" * item.repeats
        return ",".join(options(item))

    return " ".join(map(one, items))


def inputs(m):
    return [(each.channel, each.name) for each in m.found.inputs]


def fields(record):
    return {key: set(options(record.get(key))) for key in record.cells}


def test_what_iterating_over_a_value_gives(m, state, table, first):
    ab, c, instance = state.new_list(("a", "b")), state.new_list(("c",)), state.record({"k": "v"}, "instance")
    assert written(items_of(m, join([ab, c]))) == "(a b|c)"
    assert items_of(m, join([ab, None])) == items_of(m, join([ab, state.new_list(("a", "b"))])) == ("a", "b")
    assert items_of(m, None) == ()
    assert items_of(m, state.record({"k": first}, "environment")) == (many(UNKNOWN),)
    assert items_of(m, state.record({"k": "v", REST: first})) == ("k", many(UNKNOWN + first))
    assert options(*elements(items_of(m, instance))) == (instance, UNKNOWN)
    assert items_of(m, OS) == (many(OS),)
    assert table.steps(*elements(items_of(m, first))) == ["1", EACH]
    assert each_of(m, state.new_list(())) == UNKNOWN


def test_lists_stay_short_however_they_grow(m, state):
    long = tuple(map(str, range(2 * limits.OPTIONS)))
    either = items_of(m, join([state.new_list(long), state.new_list(("a",))]))
    at_once, spliced, by_turns = state.new_list(("a",)), state.new_list(("a",)), state.new_list(long)
    branching = state.new_list(())
    extend(m, at_once, long)
    splice(m, spliced, 0, 0, long)
    extend(m, by_turns, ("a",))
    extend(m, branching, ("a", Stretch((long,), weight=len(long))))
    for items in (either, at_once.items, spliced.items, by_turns.items, branching.items):
        assert weight(items) <= limits.OPTIONS


def test_only_the_command_line_has_elements_that_are_arguments(m, state, table, argv, first):
    stdin = m.process.stdin
    assert options(each_of(m, state.new_list((stdin, first, OS)))) == (stdin, first, OS)
    assert inputs(m) == []
    assert table.steps(each_of(m, m.process.argv, "*2")) == ["*2"]
    assert inputs(m) == [(Channel.ARGV, None)]
    assert table.steps(element_at(m, ("a", argv), 1)) == ["?1"]


def test_the_scripts_own_arguments_are_known_by_number(m, table, argv):
    given = ("python", "a.py", *m.process.argv.items)
    assert (element_at(m, given, 1), inputs(m)) == ("a.py", [])
    assert [table[element_at(m, given, at)].label for at in (2, 4)] == ["argument 1", "argument 3"]
    assert inputs(m) == [(Channel.ARGV, None)]
    assert table[element_at(m, dropping(given, 5), 0)].label == "argument 4"
    assert table.steps(options(element_at(m, given, -1))[0]) == ["?-1+0"]
    assert table.steps(options(element_at(m, (optional("a"), *given[2:]), 1))[1]) == ["?1+0"]
    assert element_at(m, (Stretch((("a",),), True, first=1),), 0) == "a"
    assert element_at(m, (Stretch(((OS,),), True, first=1),), 0) == OS


def test_each_position_in_a_stretch_that_repeats_is_checked_apart(m, table, first):
    repeating, nested = (many(first),), (Stretch(((many(first),), ())),)
    taken = [element_at(m, items, at) for items, at in [(repeating, 0), (repeating, 1), (dropping(repeating, 2), 0)]]
    assert [table.steps(each)[1:] for each in taken] == [["?0+0"], ["?1+0"], ["?0+2"]]
    assert element_at(m, nested, 0) == taken[0]
    assert element_at(m, (many("-" + first),), 0) == "-" + taken[0]
    assert (
        element_at(m, (first, X), 0) == element_at(m, (X, first), -1) == element_at(m, (optional(first),), 0) == first
    )
    plain, library = concatenated([join("ab"), "c"]), Api("os", taint=first)
    assert [element_at(m, (many(each),), 0) for each in (plain, library)] == [plain, library]
    again, *others = options(another(m, join([first, plain, library])))
    assert (table.steps(again), others) == (["1", AGAIN], [plain, library])


def test_dropping_from_a_stretch():
    choice = Stretch((("a", "b", "c"), ("d", "e")))
    assert dropping(("z", choice), 2) == (Stretch((("b", "c"), ("e",))),)
    assert dropping(("z", choice, "y"), 2) == (choice._replace(skipped=1), "y")
    assert dropping(("z", X._replace(skipped=4)), 3) == (X._replace(skipped=6),)
    assert dropping(("z", X._replace(first=4), "y"), 3) == (X._replace(first=6), optional("y"))


@pytest.mark.parametrize(
    ("items", "start", "stop", "expected"),
    [
        (("a", "b", "c"), -2, -1, "b"),
        (("a", "b", "c"), UNKNOWN, 2, "(a,b,c)*"),
        (("a", "b", X), 1, None, "b (x)*"),
        (("a", "b", X), None, None, "a b (x)*"),
        (("a", "b", X), None, 2, "a (b|) (x)*"),
        (("a", "b", X), -1, None, "(a,b,x)*"),
    ],
)
def test_a_slice_of_a_list(m, state, items, start, stop, expected):
    assert written(slice_of(m, state.new_list(items), start, stop).items) == expected


def test_a_slice_of_anything_else(m, table, first):
    assert options(slice_of(m, join(["abc", OS, None]), 1, 2)) == ("b", OS, None)
    assert slice_of(m, "abc", 1, UNKNOWN) == slice_of(m, "abc", UNKNOWN, 1) == slice_of(m, 5, 0, 1) == UNKNOWN
    assert table.steps(slice_of(m, "abc" + first, 1, 2)) == ["1", "[1:2]"]
    assert optional(choice := optional("a")).options == ((choice,), ())


@pytest.mark.parametrize(
    ("items", "start", "stop", "expected"),
    [
        (("a", "b", "c"), 1, 2, "a n c"),
        (("a", "b", X), None, 1, "n b (x)*"),
        (("a", X), None, None, "n"),
        (("a", "b", X), 1, None, "a (b,x,n|)*"),
        (("a", "b"), 1, UNKNOWN, "a (b,n|)*"),
        (("a", "b"), None, UNKNOWN, "(a,b,n|)*"),
        (("a", "b"), -1, UNKNOWN, "(a,b,n|)*"),
        (("a", "b"), UNKNOWN, None, "(a,b,n|)*"),
        ((X, "a"), 1, 2, "(x,a,n|)*"),
    ],
)
def test_splicing_keeps_the_order_only_as_far_as_it_is_known(m, state, items, start, stop, expected):
    splice(m, array := state.new_list(items), start, stop, ("n",))
    assert written(array.items) == expected


def test_a_list_grows_at_either_end(m, state):
    array = state.new_list(("b",))
    extend(m, array, ("c",))
    extend(m, array, ("a",), at_start=True)
    assert (array.items, contents.in_any_order(())) == (("a", "b", "c"), ())


def test_a_field_is_replaced_only_where_that_is_sure(m, state):
    record = state.record({"a": "old", "b": "old", REST: "old"})
    put(m, record, "a", "new")
    put(m, record, "b", "new", surely=False)
    put(m, record, REST, "any")
    assert fields(record) == {"a": {"new"}, "b": {"old", "new"}, REST: {"old", "any"}}
    assert set(options(field_of(m, record, "a"))) == set(options(field_of(m, record, REST))) == {"new", "old", "any"}
    assert contents.keys_of(m, join(["a", UNKNOWN, REMOTE])) == ["a", REST]


@pytest.mark.parametrize(("kind", "key", "kept_as"), [("data", "k", REST), ("data", "0", "0"), ("module", "k", "k")])
def test_a_large_table_takes_no_more_keys(m, state, kind, key, kept_as):
    record = state.record(dict.fromkeys(map(str, range(4 * limits.OPTIONS + 1))), kind)
    put(m, record, key, "v")
    assert "v" in options(record.get(kept_as))


def test_copying_fields(m, state, table, first):
    def copied(source):
        copy_fields(m, record := state.record({"k": "old"}), source)
        return fields(record)

    new = state.record({"k": "new"})
    assert copied(new) == {"k": {"new"}}
    assert copied(join([new, state.record({})])) == {"k": {"old", "new"}}
    assert copied(state.record({"k": join(["new", None])})) == {"k": {"old", "new", None}}
    assert copied(state.new_list((optional(state.new_list(("k", "new"))),))) == {"k": {"old", "new"}}
    assert [copied(each)[REST] for each in (OS, first, "a" + REMOTE)] == [{None, OS}, {None, first}, {None, REMOTE}]
    assert table.steps(taint(*copied("a" + first)[REST])) == ["1", EACH]
    assert copied(5) == copied(None) == {"k": {"old"}}


def test_a_field_of_the_whole_input_is_an_argument_of_its_own(m, table, first):
    part = part_of(m, first, "k")
    assert (table[part].label, table.steps(part), inputs(m)) == ("$1", ["1", ".k"], [])
    named, unnamed = part_of(m, m.process.stdin, "k"), part_of(m, m.process.stdin, REST)
    assert (table[named].label, table.steps(named), table[unnamed].label) == ("k", [".k"], "standard input")
    assert table.steps(unnamed) == ["." + m.frame.source.at(m.at)]
    assert inputs(m) == [(Channel.STDIN, "k"), (Channel.STDIN, "*")]
    assert (part_of(m, CHECKED, "k"), part_of(m, "text", "k")) == (CHECKED, UNKNOWN)


def test_data_is_sent_with_its_text_and_the_marks_of_the_rest(state, first):
    record = state.record({"q": join(["a", "b"]), "n": 1, "deep": state.new_list((first,)), REST: "r"})
    spellings = ['{"q": "' + each + '", ' + UNKNOWN + first + "}" for each in "ab"]
    assert texts(serialised(record)) == spellings
    assert texts(serialised(join([record, None, 1]))) == [*spellings, "1"]
    assert [serialised(each) for each in (None, "a", state.new_list((first,)))] == [None, "a", UNKNOWN + first]


def test_an_option_that_a_library_parses(m, state, table, first):
    named, labelled = command_line_argument(m, "a"), command_line_argument(m, "b", "--b")
    assert [(table[each].label, table.steps(each)) for each in (named, labelled)] == [("a", [".a"]), ("--b", [".b"])]
    assert inputs(m) == [(Channel.ARGV, "a"), (Channel.ARGV, "b")]
    m.process.argv = state.new_list((first,))
    part = command_line_argument(m, "a")
    assert (table[part].label, table.steps(part)) == ("$1", ["1", ".a"])
    for given, expected in [("x", UNKNOWN), (REMOTE, REMOTE)]:
        m.process.argv = state.new_list((given,))
        assert command_line_argument(m, "a") == expected


def test_any_element_of_the_command_line_is_an_input(m, argv):
    element_at(m, (many(argv),), 0)
    assert inputs(m) == [(Channel.ARGV, None)]
    assert dropping(("z", Stretch((("a", "b", "c"),))), 3) == (Stretch((("c",),)),)


@pytest.mark.parametrize(
    ("stretch", "after"),
    [
        (X, "(p|) (x)* (q|) r"),
        (Stretch((("a",), ("b", "c"))), "(p|) (x)* q r"),
        (Stretch((("a", "b", "c"),)), "p (x)* q r"),
        (Stretch(((X, X),)), "(p|) (x)* (q|) r"),
        (Stretch(()), "(p|) (x)* (q|) r"),
    ],
)
def test_what_follows_a_short_stretch_may_be_dropped_instead(stretch, after):
    assert written(dropping(("z", stretch, "p", X, "q", "r"), 3)[1:]) == after
