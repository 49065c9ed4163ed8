"""What is kept when a value grows too large or keeps changing, and what going through one costs."""

import pytest

from skilllint.engine import limits
from skilllint.engine.domain.arguments import AGAIN, EACH
from skilllint.engine.domain.cells import EVERY_NAME
from skilllint.engine.domain.order import Ascent, Order, widen
from skilllint.engine.domain.patterns import own
from skilllint.engine.domain.reshaping import Reshape, trimmed
from skilllint.engine.domain.spelling import concatenated, lines, texts
from skilllint.engine.domain.strings import ANY, EMPTY, LISTED, language, listing
from skilllint.engine.domain.values import (
    LOST,
    REST,
    Api,
    Closure,
    Native,
    Record,
    Stretch,
    Truth,
    elements,
    join,
    many,
    objects_in,
    options,
    pick,
    taint,
)
from skilllint.model.holes import FILE_NAME, REMOTE, UNKNOWN, UNKNOWN_WORDS

A, LETTERS = listing("a"), language(own("[a-z]+"))
WORDS = [f"w{n:03}" for n in range(limits.OPTIONS + 1)]
KEPT = limits.OPTIONS // 4


@pytest.fixture
def functions(machine):
    return machine({"a.py": "def f(): pass\ndef g(): pass\n"}).process.scope


def copy_of(function, **changes):
    copy = Closure(function.function, function.scope, function.source)
    for name, value in changes.items():
        setattr(copy, name, value)
    return copy


def test_a_large_join_keeps_some_of_each_kind_and_every_function(state, functions, first):
    assert options(join([*WORDS, first, 5])) == (*WORDS[:KEPT], 5, UNKNOWN + first)
    called = [*(copy_of(functions.get("f")) for _ in WORDS), *(Native(lambda _: None) for _ in WORDS)]
    libraries = [Api("os", word) for word in WORDS]
    instances = [Record("instance", state, (word,)) for word in WORDS]
    for distinct in (called, libraries, instances):
        assert options(join(distinct)) == tuple(distinct)
    choice = join("ab")
    assert join(["a", choice]) is choice
    assert options(join(["c", choice])) == ("c", "a", "b")


def test_a_dropped_object_is_lost_unless_one_of_its_kind_is_kept(state, functions):
    kinds = {
        "instance": lambda word: Record("instance", state, ("class",)),
        "library": lambda word: Api("os", "path", word),
        "function": lambda word: copy_of(functions.get("f")),
        "other class": lambda word: Record("instance", state, (word,)),
        "other library": lambda word: Api("os", word),
        "module": lambda word: Record("module", state),
        "text": str,
    }
    lost = [name for name, make in kinds.items() if LOST in options(join(state.new_list((make(w),)) for w in WORDS))]
    assert lost == ["other class", "other library", "module"]


def test_picking_a_part(state):
    record = state.record({"a": state.new_list(("x", "y")), REST: "rest"})
    assert [pick(record, way) for way in ("a.1", "b", "a.k a.5 a.0", "b.0")] == ["y", "rest", "x", None]
    assert Api("os", made=record, keeps="a.0").kept == pick(Api("os", made=record), "a.0") == "x"


def test_going_through_a_value_is_charged_by_its_size(state, table, first, cost):
    size, array = len(WORDS), state.new_list(tuple(WORDS))
    parts = "".join(table.child(first, word, None, word) for word in WORDS)
    assert cost(taint, UNKNOWN) == cost(taint, "plain") == cost(texts, concatenated([join(["a", None]), "b"])) == 0
    assert cost(taint, "x" * 1000, UNKNOWN) == 2
    assert cost(taint, "é" * 32 * size) >= size
    assert cost(taint, parts) >= size // 2
    assert cost(elements, array.items) >= size // 2
    assert cost(table.derived, "title", None, parts, checks={}) >= 4 * size
    assert cost(table.settled, parts, {first: LETTERS}) >= 4 * size
    assert cost(table.settled, parts, {}) == 0
    assert cost(join, WORDS) >= 2 * size
    assert cost(texts, join(WORDS[:10])) >= 10
    assert 4 <= cost(texts, join(["a" * 512, "b" * 512])) < 64
    order = Order(state, 0)
    for function, value in [(taint, array), (objects_in, array), (order.traits, array), (order.traits, parts)]:
        assert cost(function, value) >= size
    assert cost(order.traits, parts) < size
    assert cost(order.news, order.traits(array), order.traits("new")) >= size // 4


def test_a_text_is_searched_for_arguments_once(first, cost):
    text = concatenated([join(WORDS[:40]), first])
    assert cost(taint, text) > 40 > cost(taint, text)
    assert texts(text) is texts(text)


def test_too_many_combinations_still_have_each_word_in_its_place():
    heads, tails = ([f"{mark}{n:02}" for n in range(20)] for mark in "ht")
    found = lines((join(heads), join(tails)))
    assert {head for head, _ in found} == set(heads)
    assert {tail for _, tail in found} == set(tails)
    assert {("h00", "t19"), ("h19", "t00")} <= set(found)


def test_lines_beyond_the_limit_keep_their_common_start(first):
    given = Stretch((*((word,) for word in WORDS), ("last", first)))
    *kept, rest = lines(("ls", "-l", given))
    assert kept == [("ls", "-l", word) for word in WORDS[: limits.SPELLINGS]]
    assert rest == ("ls", "-l", UNKNOWN_WORDS + UNKNOWN + first)


def test_functions_are_compared_by_all_that_they_hold(state, functions):
    f, order = functions.get("f"), Order(state, 0)
    assert order.covers(f, copy_of(f))
    assert order.covers(Native(len), Native(str))
    others = [
        functions.get("g"),
        Native(len),
        copy_of(f, scope=state.record({"k": "v"})),
        copy_of(f, receiver="r"),
        copy_of(f, defaults={"k": "v"}),
    ]
    assert [other for other in others if order.covers(f, other)] == []


def test_what_one_value_does_and_does_not_cover(state, table, first, second):
    order, new = Order(state, 0), state.new_list

    def deep(key):
        return new((state.record({key: join(["a", "b"])}),))

    assert order.covers(first + second + UNKNOWN, first + UNKNOWN + second + second)
    assert order.covers("-l ls", "-l -l ls")
    assert order.covers("a b", "a b b")
    assert order.covers("a.", "a.a")
    assert order.covers(new((many("a"), "b")), new((many("b"), "a")))
    unlike = [
        (first + second, second + first),
        (first + UNKNOWN, first + second),
        (first, REMOTE),
        ("", " "),
        (deep("j"), deep("k")),
        (new(("a -l", "b")), new(("a -l", "a -l -l"))),
        (new(("a", "b -r")), new(("a -r", "b -r"))),
        (new(("a", "b", many("c"))), new(("a", many("c")))),
        (None, new(())),
        (state.record({}), state.record({}, "instance")),
        (Api("os", "a.c"), Api("os", "b.c")),
        (Api("os"), Api("re")),
        (Truth({}, {}), Truth(None, {})),
        (Truth({}, {}), Truth({}, None)),
    ]
    assert [pair for pair in unlike if order.covers(*pair)] == []


def test_what_a_value_shares_with_the_last_is_not_gone_through_again(state):
    order, array = Order(state, 0), state.new_list(("a",))
    assert order.traits(join([array, "b", 1]), beside=join([array, 1])) == order.traits(join(["b", 1]))


def test_widening_a_list():
    one, other = Stretch((("a",), ())), Stretch((("a",),), True)

    def widened(old, new):
        return widen(Stretch((old,)), Stretch((new,))).options[0]

    assert widened(("x", one), ("x", other)) == ("x", other)
    assert widened(("x", one), ("x", many("b"))) == ("x", Stretch((("a",), ("b",), ()), True, weight=2))
    assert (
        widened(("x", one), ("x", "a"))
        == widened(("x", "a"), ("x", one))
        == ("x", one._replace(repeats=True, weight=1))
    )
    own_arguments = other._replace(first=1)
    assert widened((), (own_arguments,))[0].options == ((own_arguments,),)
    for last in (other, one._replace(weight=1)):
        assert widened((last,), (last, "b")) == (last, Stretch((("b",),), True, weight=1))
    assert len(widened((), tuple(WORDS * 3))[0].options[0]) == 1
    assert options(widen(1, "")) == (1, "")


def rising(state, make):
    """The value after more changes than a loop is allowed."""
    ascent, value = Ascent(state, 0), make("start")
    for word in WORDS[: limits.RISES + 1]:
        _, value = ascent.step("place", value, make(word))
    return value


def test_what_keeps_changing_may_be_anything_and_keeps_its_arguments(state, first):
    last = WORDS[limits.RISES]
    assert rising(state, lambda word: Stretch(((word, first),))).options == ((last, first, many(UNKNOWN + first)),)
    *_, record, anything = options(rising(state, lambda word: state.record({"k": word + first})))
    assert (record.get("k"), anything) == (last + first, UNKNOWN + first)
    assert options(rising(state, str))[1:] == (last, "w0" + UNKNOWN)
    assert rising(state, lambda word: Api("os", word)) == Api("os", last)


def test_a_text_is_widened_only_after_it_has_grown_a_few_times(state):
    ascent, text = Ascent(state, 0), "a"
    for _ in range(5):
        assert ascent.step("place", "a", "a") == (False, "a")
    for word in WORDS[: limits.GROWTH]:
        old, text = text, f"{text} {word}"
        assert ascent.step("place", old, text) == (True, text)
    assert ascent.step("place", text, "b") == (True, "b")
    rose, value = ascent.step("place", text, text + " z")
    assert (rose, options(value)) == (True, (text, text + " z", text + UNKNOWN))


def test_a_loop_notes_each_turn_in_which_an_argument_gets_somewhere_new(state, first, second):
    ascent, moved = Ascent(state, 0), []
    assert not ascent.moved_argument
    for value in ("x" + first, second, "y" + first, "y" + second, REMOTE, 5):
        ascent.turn()
        ascent.step("place", first, value)
        moved.append(ascent.moved_argument)
    assert moved == [False, True, False, False, True, False]


def test_only_a_plain_argument_among_other_values_gets_a_hole_of_its_own(table, argv, first):
    quoted = table.child(first, "quote", None, quoted=True)
    mixed = table.mixed(join([first, 5]), "here")
    for left in (first, join([argv, 5]), join([quoted, 5]), join(["a", 5]), mixed):
        assert table.mixed(left, "here") is left
    hole = options(mixed)[0]
    assert len({first, hole, options(table.mixed(mixed, "there"))[0]}) == 3
    narrowed = join([table.narrowed(hole, LETTERS), 5])
    assert (table.mixed(narrowed, "here"), table.steps(hole)) == (narrowed, ["1"])


def test_parts_are_replaced_only_by_an_open_argument_of_the_same_name(table, argv, first):
    def parts(parent, label="", count=limits.PARTS + 1):
        return "".join(table.child(parent, f".{label}{n}", None, label) for n in range(count))

    quoted, stdin = table.child(first, "quote", None, quoted=True), table.root(table[argv].channel, "other")
    for kept in (parts(first, "k"), parts(quoted), parts(first, "k") + parts(stdin, "k")):
        assert table.fewer(kept, {}) == kept
    several = parts(first, count=limits.GUARDED_PARTS + 1)
    assert table.fewer(several, dict.fromkeys(several, LETTERS)) == first
    assert table.fewer(several, {first: LETTERS}) == several


def test_checks_of_a_value_and_of_what_can_be_undone_stack(table, first):
    stripped = table.child(first, "trim", None, reshape=trimmed())
    found = table.allowed(first, {first: language(own("[ a-]+")), stripped: LETTERS})
    assert found == language(own(" *a+ *"))


def test_a_whole_input_is_not_narrowed_by_a_check_that_leaves_every_character(table, argv, first):
    loose = language(own("[^-].*"))
    assert table.narrowed(argv, loose) == argv
    assert {table.narrowed(argv, LETTERS), table.narrowed(first, loose)}.isdisjoint({argv, first})
    quoted = table.child(table.narrowed(first, language(own("a|1"))), "quote", None, quoted=True)
    assert table.allowed(table.unquoted(table.narrowed(quoted, LETTERS)), {}) == language(own("a"))


def test_a_variable_takes_another_argument_in_a_later_turn(table, first):
    again = table.child(first, AGAIN, None)
    assert [table.steps(table.renamed(each, "v", None)) for each in (first, again)] == [["=v"], ["=v" + AGAIN]]


def test_whether_a_part_of_a_value_has_been_checked(table, first, second):
    host, path, other = (table.child(*each, None) for each in [(first, ".host"), (first, ".path"), (second, ".host")])
    same = options(table.mixed(join([table.narrowed(first, LETTERS), 5]), "here"))[0]

    def is_checked(hole, checks):
        return table.has_checked_part(hole, (".host",), checks)

    assert is_checked(first, {host: A})
    assert is_checked(same, {table.narrowed(host, LETTERS): A})
    assert not any(is_checked(first, each) for each in ({host: EMPTY}, {host: ANY}, {path: A}, {other: A}))
    assert not is_checked(path, {host: A})


def test_a_check_of_each_element_of_an_input(m, table, first):
    line, letter = table.child(m.process.stdin, EACH, None), table.child(first, EACH, None)
    assert table.of_all({line: listing(["ab"])}) == {m.process.stdin: LISTED}
    found = table.of_all({letter: language(own("1"))._replace(texts=frozenset({"ab"}))})[first]
    assert found.may == own("(1|ab)+")


def test_settling_text(table, first, second):
    narrowed = table.narrowed(first, LETTERS._replace(texts=frozenset("1")))
    assert table.settled(f"<{first}{UNKNOWN}{second}>", {first: A}) == f"<a{UNKNOWN}{second}>"
    assert table.settled(narrowed, {second: A}) is narrowed
    assert table.derived("encode", None, "/srv/a", checks={}) == table.derived("split", None, 5, checks={}) == UNKNOWN
    assert table.derived("basename", None, "a", 5, checks={}) == FILE_NAME


def test_a_run_of_holes_is_known_by_its_first_and_the_set_of_the_others(state, first, second):
    order = Order(state, 0)
    assert order.covers(first + second, first + second + first)
    assert not order.covers(first + UNKNOWN, second + UNKNOWN)
    assert order.covers(join(["a b", 5]), "a b b")


def test_what_a_place_has_held_is_no_news_again(state, first):
    ascent = Ascent(state, 0)
    for word in WORDS[: limits.RISES + 1]:
        ascent.step("place", "start", word)
    assert ascent.step("place", "start", join(["more", 5]))[0]
    assert [ascent.step("other", "start", new)[0] for new in ("x" + first, "x" + first)] == [True, False]
    ascent.turn()
    ascent.step("other", "start", "y" + first)
    assert not ascent.moved_argument


def test_a_method_keeps_its_defaults(functions):
    method = copy_of(functions.get("f"), defaults={"k": "v"}).with_receiver("r")
    assert (method.receiver, method.defaults) == ("r", {"k": "v"})


def test_an_object_reads_as_the_text_of_what_it_keeps(state):
    assert concatenated([Api("os", made=state.record({"0": 5}), keeps="0"), "a"]) == "5a"


def test_a_step_does_not_quote_unless_it_says_so(m, table, argv, first):
    assert not table[table.derived("a", None, first, checks={})].quoted
    assert not table[m.derived("b", first)].quoted
    assert table.has_checked_part(argv, (".host",), {table.child(argv, ".host", None): A})
    letter = table.child(first, EACH, None)
    assert table.of_all({letter: LISTED}) == {first: LISTED}


def test_settling_leaves_a_part_whose_checks_go_along_with_it(table, first, second):
    part = table.child(table.narrowed(first, LETTERS), "title", None)
    assert table.settled(part, {second: A}) == part


def test_what_checks_allow_is_worked_out_once_and_not_kept_for_ever(table, first):
    calls = []
    counted = table.child(first, "a", None, reshape=Reshape(lambda given: calls.append(given) or given))
    checks, others = {first: A}, [{first: listing([word])} for word in WORDS + WORDS]
    for each in (checks, others[0], checks):
        table.allowed(counted, each)
    assert calls.count(A) == 1
    for each in (*others, checks):
        table.allowed(counted, each)
    assert calls.count(A) == 2


def test_only_a_name_that_an_older_record_lacks_is_logged(state):
    old = state.record({"k": "v"})

    def look():
        assert (old.get("k"), old.get("j"), state.record({}).get("j")) == ("v", None, None)
        assert list(old.cells) == ["k"]

    _, reads = state.watching(state.checkpoint(), look)
    assert (list(reads.absent), reads.appeared()) == ([(old, "j"), (old, EVERY_NAME)], [])
