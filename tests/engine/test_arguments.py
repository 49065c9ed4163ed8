"""The table of arguments, and the state of a path: what passes from a value to its parts, and across a branch."""

import pytest

from skilllint.engine import limits
from skilllint.engine.domain.arguments import EACH, ArgumentTable
from skilllint.engine.domain.cells import Cell
from skilllint.engine.domain.order import Ascent, Order
from skilllint.engine.domain.patterns import own
from skilllint.engine.domain.reshaping import trimmed
from skilllint.engine.domain.spelling import concatenated, texts
from skilllint.engine.domain.state import State, truth_of
from skilllint.engine.domain.strings import ANY, LISTED, language, listing
from skilllint.engine.domain.values import MAYBE, Api, Record, Truth, join, objects_in, options, pick, taint
from skilllint.model.facts import Channel
from skilllint.model.holes import CHECKED, FILE_NAME, REMOTE, SCRATCH, UNKNOWN

LETTERS = language(own("[a-z]+"))


@pytest.fixture
def table():
    return ArgumentTable()


@pytest.fixture
def state(table):
    return State(table)


@pytest.fixture
def first(table):
    return table.child(table.root(Channel.ARGV, "$@"), "1", None, "$1")


def test_a_part_has_the_label_and_the_origin_of_its_argument(table, first):
    named = table.child(first, ".a", "here", "a")
    part = table.child(named, "title", "there")
    assert (table[part].label, table[part].origin, table.steps(part)) == ("a", "here", ["1", ".a", "title"])
    assert table.child(named, "title", "elsewhere") == part
    assert table[table.child(part, ".b", "there", "b")].origin == "there"
    assert table[table.child(first, "title", "there")].origin == "there"


def test_a_long_lineage_ends_but_quoting_and_narrowing_still_count(table, first):
    hole = first
    for _ in range(limits.LINEAGE + 2):
        hole = table.child(hole, "title", None)
    assert len(table[hole].lineage) == limits.LINEAGE + 1
    assert table[table.child(hole, "quote", None, quoted=True)].quoted
    assert table.allowed(table.narrowed(hole, LETTERS), {}) == LETTERS


def test_a_check_passes_down_and_only_back_through_a_step_that_can_be_undone(table, first):
    part, stripped = table.child(first, "substr", None), table.child(first, "trim", None, reshape=trimmed())
    assert not table.allowed(part, {first: LETTERS}).may.accepts("-")
    assert (
        table.allowed(first, {part: LETTERS}) is table.allowed(part, {}) is table.allowed(first, {first: ANY}) is None
    )
    assert [table.allowed(first, {stripped: LETTERS}).may.accepts(text) for text in (" a", "-a")] == [True, False]
    assert not table.allowed(table.child(first, "basename", None), {}).may.accepts("a/b")


def test_a_narrowed_argument_keeps_its_set_on_any_path(table, first):
    text, narrowed = options(table.narrowed(first, LETTERS._replace(texts=frozenset("1"))))
    assert (text, table.base(narrowed), table.allowed(narrowed, {}), table.steps(narrowed)) == (
        "1",
        first,
        LETTERS,
        ["1"],
    )
    assert table.narrowed(narrowed, LETTERS) == narrowed
    assert table.base(table.narrowed(narrowed, language(own("a+")))) == first
    quoted = table.child(first, "quote", None, quoted=True)
    assert table.unquoted(quoted) == first
    assert table.unquoted(table.narrowed(quoted, LETTERS)) == narrowed
    named = table.renamed(first, "name", None)
    assert table.names_for(table.narrowed(named, LETTERS)) == {table.narrowed(named, LETTERS), named, first}


def test_many_unchecked_parts_stand_for_their_argument(table, first):
    parts = [table.child(first, f".{n}", None) for n in range(limits.PARTS + 1)]
    few, quoted = "".join(parts[1:]), table.child(first, "quote", None, quoted=True)
    assert table.fewer(REMOTE + "".join(parts) + quoted, {}) == REMOTE + quoted + first
    assert table.fewer(few, {}) == few
    assert table.fewer(parts[0] + few, {parts[0]: LETTERS}) == parts[0] + few
    assert table.derived("title", None, *parts, checks={}) == table.child(first, "title", None)
    assert len(table.derived("title", None, few, checks={})) == limits.PARTS


@pytest.mark.parametrize(
    ("step", "values", "result"),
    [
        ("title", ["a"], UNKNOWN),
        ("title", ["a" + REMOTE], REMOTE),
        ("title", [CHECKED, "a"], CHECKED),
        ("title", [CHECKED, UNKNOWN], UNKNOWN),
        ("title", [CHECKED, Api("os")], UNKNOWN),
        ("basename", [UNKNOWN], FILE_NAME),
        ("split", [FILE_NAME], FILE_NAME),
        ("split", [UNKNOWN], UNKNOWN),
        ("encode", [f"{SCRATCH}/t"], f"{SCRATCH}/t"),
        ("glob", [f"{SCRATCH}/t", REMOTE], f"{SCRATCH}/t/{FILE_NAME}{REMOTE}"),
        ("%.*", [f"{SCRATCH}/t/a.b"], f"{SCRATCH}/t/a.b"),
        ("%.*", [f"{SCRATCH}/t"], UNKNOWN),
        ("%./*", [f"{SCRATCH}/t/a.b"], UNKNOWN),
        ("title", [f"{SCRATCH}/t/a.b"], UNKNOWN),
    ],
)
def test_what_a_step_makes_of_other_text(table, step, values, result):
    assert table.derived(step, None, *values, checks={}) == result


def test_what_holds_of_each_element_holds_of_the_whole(table, first):
    whole = table[first].lineage[0]
    word, letter = table.child(whole, EACH, None), table.child(first, EACH, None)
    assert table.of_all({word: listing("ab"), first: LETTERS}) == {whole: listing("ab"), first: LETTERS}
    assert table.of_all({letter: listing(["ab"])}) == table.of_all({letter: LISTED}) == {first: LISTED}
    assert verdicts_of(table.of_all({letter: listing("ab")})[first], "a", "ab", "c") == [(1, 1), (1, 0), (0, 0)]


def verdicts_of(allowed, *texts):
    return [(allowed.may.accepts(text), allowed.sure.accepts(text)) for text in texts]


def branched(state, *ways):
    checkpoint, paths = state.checkpoint(), []
    for way in ways:
        start = state.checkpoint()
        paths.append(state.path(checkpoint, way(), start))
        state.undo(checkpoint)
    value = state.merge(checkpoint, paths)
    state.close(checkpoint)
    return value


def test_a_value_takes_its_checks_along_when_it_leaves_its_path(state, first):
    cell, array = Cell("old", state), state.new_list(("ls",))

    def checked():
        state.assume({first: listing("a")})
        state.set(cell, state.record({"k": state.new_list((first,))}))
        state.set(array, array.held._replace(options=(("ls", first),)))
        return concatenated([join(["x", "y"]), first])

    value = branched(state, checked, lambda: "z")

    assert (state.checks, sorted(texts(value))) == ({}, ["xa", "ya", "z"])
    record, old = options(cell.value)
    assert (pick(record, "k.0"), old) == ("a", "old")
    assert array.items[1].options == (("a",), ())


def test_a_flag_stands_for_the_check_behind_it(state, first):
    def passed():
        state.assume({first: LETTERS})
        return True

    flag = branched(state, passed, lambda: None)
    assert (flag.true, flag.false) == ({first: LETTERS}, {})


@pytest.mark.parametrize(
    ("value", "sides"),
    [
        *((each, (True, False)) for each in ("a", 1, join(["a", 1]))),
        *((each, (False, True)) for each in ("", 0, None, join(["", None]))),
        *((each, (True, True)) for each in (UNKNOWN, join(["a", ""]), Api("os"))),
    ],
)
def test_which_sides_of_a_test_can_be(value, sides):
    assert (truth_of(value).true is not None, truth_of(value).false is not None) == sides


def test_a_watcher_sees_only_reads_of_what_was_there_before(state):
    read, overwritten, grown, record = Cell("a", state), Cell("a", state), Cell("a", state), state.record({})

    def outside():
        young, fresh = Cell("a", state), state.record({})

        def inside():
            state.set(overwritten, "b")
            state.grow(grown, "b")
            assert [each.value for each in (read, overwritten, grown, young)] == list("abba")
            assert record.get("k") is record.get("never") is fresh.get("k") is None

        return young, fresh, state.watching(state.checkpoint(), inside)[1]

    (young, fresh, inner), outer = state.watching(state.checkpoint(), outside)
    record.cell("k")
    fresh.cell("k")
    assert (set(inner.cells), set(outer.cells)) == ({read, grown, young}, {read, grown})
    assert (inner.appeared(), outer.appeared()) == ([(record, "k"), (fresh, "k")], [(record, "k")])


def test_taint_and_objects_are_found_however_deep(state, first):
    instance = state.record({"k": REMOTE}, "instance")
    array = state.new_list((state.record({"k": join([Truth({}, {}, first), instance])}), Api("os")))
    state.set(array, array.held._replace(options=((*array.items, array),)))
    assert (taint(array), set(objects_in(array))) == (first, {instance, Api("os")})


def test_values_are_compared_by_their_traits(state, table, first):
    old = [state.new_list(("a",)), state.new_list(("a",))]
    order = Order(state, state.checkpoint().clock)
    part, quoted = table.child(first, "title", None), table.child(first, "quote", None, quoted=True)

    def nested(text):
        return state.new_list((state.record({"k": state.new_list((text,))}),))

    def instance(kind):
        return Record("instance", state, (kind,))

    alike = [
        (first, part),
        (first + UNKNOWN, first + UNKNOWN + part),
        (nested("a"), nested("a")),
        (Api("os", "a.b.c"), Api("os", "a.x.c")),
        (MAYBE, Truth({}, {})),
        ("ls -l", "ls -l -l"),
    ]
    unlike = [
        old,
        (first, quoted),
        (first, table.narrowed(first, LETTERS)),
        (nested("a"), nested("b")),
        (state.record({"j": "a"}), state.record({"k": "a"})),
        (instance(old[0]), instance(old[1])),
        (Api("os", "a.b"), Api("os", "a.c")),
        (Api("os"), Api("os", taint=first)),
        (Api("os", made=state.record({"k": "a"})), Api("os", made=state.record({"k": "b"}))),
        (Truth({}, None), Truth(None, {})),
        (MAYBE, Truth({}, {}, first)),
        (concatenated([join(["a", "b"]), "-"]), concatenated([join(["a", "c"]), "-"])),
        (1, True),
        ("ls -l", "ls -l -r"),
        ("a", "aa"),
        ("../", "../../"),
    ]
    assert [pair for pair in alike if not order.covers(*pair)] == []
    assert [pair for pair in unlike if order.covers(*pair)] == []


def test_once_a_text_is_unknown_only_another_argument_is_news(state, first):
    ascent, value = Ascent(state, 1), "start"
    for number in range(limits.RISES + 1):
        assert UNKNOWN not in options(value)
        rose, value = ascent.step("place", value, join([value, f"{number:02}"]))
        assert rose
    assert UNKNOWN in options(value)
    assert [ascent.step("place", value, join([value, new]))[0] for new in ("more", first)] == [False, True]


def test_a_loop_that_never_settles_is_reported(state):
    ascent = Ascent(state, 1)
    for _ in range(limits.TURNS):
        ascent.turn()
    with pytest.raises(limits.LimitError, match="still change"):
        ascent.turn()
