"""The state of a path: what a branch undoes, what is kept where paths meet, and what counts as read."""

import pytest

from skilllint.engine import limits
from skilllint.engine.domain.cells import Cell, Shared
from skilllint.engine.domain.spelling import concatenated, texts
from skilllint.engine.domain.state import GONE, Path, folded, truth_of
from skilllint.engine.domain.strings import EMPTY, listing
from skilllint.engine.domain.values import MAYBE, Stretch, Truth, elements, join, options, pick

A, B = listing("a"), listing("b")


def holds(cell):
    return set(options(cell.held))


def branched(m, *ways):
    return m.each(ways, lambda way: way())


def nothing():
    return None


def test_undoing_restores_cells_checks_and_a_stopped_path(state, first):
    cell = Cell("a", state)
    stamp, checkpoint = cell.stamp, state.checkpoint()
    state.set(cell, "b")
    inner = state.checkpoint()
    state.set(cell, "c")
    state.assume({first: A})
    state.stopped = True
    assert (state.earlier(checkpoint), state.earlier(inner)) == ({cell: "a"}, {cell: "b"})
    assert (state.passed_through(checkpoint), state.passed_through(inner)) == ({cell: ["b"]}, {})

    state.undo(checkpoint)

    assert (cell.held, cell.stamp, state.checks, state.stopped) == ("a", stamp, {}, False)
    assert state.checkpoint().depth == inner.depth


def test_only_cells_that_an_open_branch_may_need_stay_on_the_trail(state):
    old, gone = Cell("a", state), Cell("a", state)
    outer = state.checkpoint()
    young = Cell("a", state)
    state.set(young, "b")
    assert state.path(outer).changes == {}
    inner = state.checkpoint()
    for cell in (old, gone, young, gone):
        state.set(cell, "c")
    gone.born = GONE
    assert (state.earlier(outer), state.passed_through(outer)) == ({old: "a"}, {})

    state.close(inner)

    assert state.path(outer).changes == {old: "c"}


def test_what_exists_at_a_jump_can_be_restored_until_it_lands(state):
    checkpoint = state.checkpoint()
    young = Cell("a", state)
    jump = state.leave(checkpoint, "jumped")
    state.set(young, "b")
    assert (state.merge(checkpoint, [jump]), young.held, state.departures) == ("jumped", "a", [])
    assert state.checkpoint().depth == checkpoint.depth + 1


def test_a_watched_jump_is_kept_with_changes_of_its_own(state):
    checkpoint = state.checkpoint()
    (one, other), _ = state.watching(checkpoint, lambda: (state.leave(checkpoint), state.leave(checkpoint)))
    assert state.departures == [(checkpoint, one), (checkpoint, other)]
    assert one.changes is not other.changes


def test_a_stopped_path_adds_nothing_unless_all_have_stopped(m, state):
    cell = Cell("a", state)

    def stopping(value):
        def way():
            state.set(cell, value)
            state.stopped = True
            return value

        return way

    assert (branched(m, stopping("b"), lambda: "on"), holds(cell), state.stopped) == ("on", {"a"}, False)
    branched(m, stopping("b"), stopping("c"))
    assert (holds(cell), state.stopped) == ({"b", "c"}, True)
    assert not Path({}, {}, None, True, 0, 0).going_on().stopped


@pytest.mark.parametrize(
    ("ways", "is_read"),
    [
        ("set set", False),
        ("set grow", True),
        ("set none", True),
        ("set stop", False),
        ("grow stop", True),
    ],
)
def test_a_cell_is_read_from_before_a_loop_unless_every_path_has_set_it(m, state, ways, is_read):
    cell = Cell("a", state)
    steps = {
        "set": lambda: state.set(cell, "b"),
        "grow": lambda: state.grow(cell, "c"),
        "none": nothing,
        "stop": lambda: setattr(state, "stopped", True),
    }
    _, reads = state.watching(state.checkpoint(), lambda: (branched(m, *map(steps.get, ways.split())), cell.value))
    assert (cell in reads.cells) == is_read


@pytest.mark.parametrize("idle", [1, limits.ARMS + 1])
def test_arms_that_leave_a_cell_alone_keep_its_old_value(m, state, first, idle):
    cell = Cell("old", state)

    def checked():
        state.assume({first: A})
        state.set(cell, first)

    branched(m, *[nothing] * idle, checked)
    assert holds(cell) == {"old", "a"}


@pytest.mark.parametrize("jumps_early", [False, True])
def test_a_cell_that_was_born_in_one_arm_takes_nothing_from_the_others(state, jumps_early):
    checkpoint = state.checkpoint()
    idle = state.path(checkpoint, None, state.checkpoint())
    start = state.checkpoint()
    cell = Cell("new", state)
    early = state.path(checkpoint, None, start)
    state.checkpoint()
    state.set(cell, "set")
    late = state.path(checkpoint, None, start)

    state.merge(checkpoint, [idle, *[early] * jumps_early, late])

    assert holds(cell) == ({"new", "set"} if jumps_early else {"set"})


def test_a_finished_function_leaves_no_cells_to_merge(m, state):
    cell = Cell("a", state)

    def way():
        state.set(cell, "b")
        cell.born = GONE

    branched(m, way, nothing)
    assert cell.held == "a"


def test_checks_that_every_arm_makes_stay_in_force(m, state, first, second):
    def checking(allowed):
        return lambda: state.assume({first: A, second: allowed}) or first + second

    assert set(options(branched(m, checking(A), checking(B)))) == {first + "a", first + "b"}
    assert state.checks == {first: A, second: listing("ab")}


def test_a_list_takes_an_arms_checks_only_into_what_that_arm_added(m, state, first):
    def merged(allowed, items):
        array = state.new_list((first,))
        branched(m, lambda: state.assume({first: allowed}) or state.set(array, Stretch((items,))), nothing)
        return elements(array.items)

    assert merged(A, (first, "-f", first)) == [first, "-f", "a"]
    assert merged(A, ("-f", first)) == ["-f", "a", first]
    assert merged(EMPTY, (first, "-f", first)) == [first, "-f", first]


def test_only_a_new_container_is_copied_for_a_check_that_narrows(m, state, first):
    array = state.new_list((first,))

    def merged(before, after, allowed):
        cell = Cell(before, state)
        branched(m, lambda: state.assume({first: allowed}) or state.set(cell, after), lambda: state.set(cell, "z"))
        return options(cell.held)[0]

    assert merged("old", array, A).items == ("a",)
    assert merged(array, array, A) is merged("old", array, EMPTY) is array
    assert merged("old", "x" + first, EMPTY) == "x"


def test_settling_copies_only_what_holds_a_checked_argument(state, first, second):
    checks, many = {first: A}, [str(n) for n in range(3 * limits.GUARDED_PARTS)]
    left_alone = [
        "text",
        join(["x", second]),
        state.new_list((second,)),
        state.record({"k": second}),
        state.record({"k": first}, "instance"),
        join([first, *many]),
        state.new_list((first, *many)),
        state.record(dict.fromkeys(many, first)),
        state.new_list((state.new_list((state.new_list((first,)),)),)),
        state.record({"k": state.record({"k": state.record({"k": first})})}),
    ]
    assert [each for each in left_alone if state.settled(each, checks) is not each] == []
    assert options(state.settled(join(["x", first]), checks)) == ("x", "a")
    assert pick(state.settled(state.new_list((state.record({"k": first}),)), checks), "0.k") == "a"
    assert pick(state.settled(state.record({"k": state.new_list((first,))}), checks), "k.0") == "a"
    optional = state.new_list((Stretch(((first,), ())),))
    assert state.settled(optional, checks).items == (Stretch((("a",), ())),)


def test_text_from_many_branches_is_not_spelt_out_to_settle_it(state, first):
    text = concatenated([join(["x", "y"]), first])
    for _ in range(3):
        text = concatenated([join([text, "z"]), "-"])
    assert "xa---" in texts(state.settled(text, {first: A}))
    assert state.settled(text, {first: A}, 3) is text
    deeper = concatenated([join([text, "z"]), "-"])
    assert state.settled(deeper, {first: A}) is deeper


def test_a_shared_cell_keeps_its_past_and_what_callbacks_wrote(state, first):
    cell, array = Cell("a", state), state.new_list(())
    cell.shared, array.shared = Shared(), Shared()
    cell.shared.stirs["key"] = "listener"
    state.assume({first: B})
    state.set(cell, first)
    assert (cell.held, cell.shared.past, state.stirred) == (first, ["b"], {"key": "listener"})

    cell.shared.written.append("w")
    state.grow(cell, "c")
    assert holds(cell) == {"c", "w"}

    state.overlapping = 1
    state.set(cell, "d")
    state.set(array, Stretch((("x",),)))
    assert (holds(cell), array.items) == ({"c", "d", "w"}, ("x",))


def test_a_guard_on_a_variable_of_two_sources_says_nothing_of_the_argument(m, state, table, first):
    merged, admitted, shared = (Cell("default", state) for _ in range(3))
    shared.shared = Shared()
    shared.shared.written.append("default")
    branched(m, lambda: state.set(merged, first), nothing)
    state.admit(admitted, first)
    state.set(shared, first)
    for cell in (merged, admitted, shared):
        (hole,) = holds(cell) - {"default"}
        assert "default" in holds(cell)
        assert (table.allowed(first, {hole: A}), table.allowed(hole, {first: A})) == (None, A)


def test_a_merge_that_brings_nothing_new_keeps_the_holes(m, state, first):
    cell = Cell(join([first, "x"]), state)
    branched(m, lambda: state.narrow(cell, first), lambda: state.narrow(cell, "x"))
    assert holds(cell) == {first, "x"}


def test_truths_are_merged_side_by_side(m, state, first):
    passed = Truth({first: A}, {first: B}, "group")
    merged = branched(m, lambda: passed, lambda: join([False, None]))
    assert (merged.true, merged.false, merged.text) == ({first: A}, {}, "group")
    assert options(branched(m, lambda: passed, lambda: "x")) == (passed, "x")
    assert options(branched(m, lambda: True, lambda: False)) == (True, False)
    assert branched(m, lambda: state.assume({first: A}), nothing) is None
    failed = branched(m, lambda: state.assume({first: A}) or False, lambda: True)
    assert (failed.true, failed.false) == ({}, {first: A})
    either = truth_of(join([Truth({first: A}, None), Truth({first: B}, {first: A})]))
    assert (either.true, either.false, truth_of(MAYBE)) == ({first: listing("ab")}, {first: A}, MAYBE)


def test_many_throws_are_folded_into_a_path_that_covers_them(state, first):
    cell, gone = Cell("a", state), Cell("a", state, GONE)
    paths = [Path({cell: n, gone: n}, {first: A}, None, True, n, n) for n in range(limits.THROWS + 2)]
    assert folded(paths[: limits.THROWS]) == paths[: limits.THROWS]

    *kept, rest = folded(paths)

    assert (kept, list(rest.changes), rest.checks, rest.stopped) == (paths[: limits.THROWS], [cell], {}, False)
    assert options(rest.changes[cell]) == (rest.start, rest.end) == (limits.THROWS, limits.THROWS + 1)


def test_an_outer_watcher_keeps_what_it_had_missed_already(state):
    record = state.record({})

    def look():
        record.get("j")
        state.watching(state.checkpoint(), lambda: record.get("k"))

    _, outer = state.watching(state.checkpoint(), look)
    assert set(outer.absent) == {(record, "j"), (record, "k")}


def test_branches_are_charged_for_the_cells_that_they_change(state, first, cost):
    cells = [Cell("a", state) for _ in range(40)]
    state.checkpoint()
    for cell in cells[:30]:
        state.set(cell, "b")
    checkpoint = state.checkpoint()
    idle = state.path(checkpoint)
    for cell in cells[30:]:
        state.set(cell, "b")
    assert 0 < cost(state.path, checkpoint) <= 10
    assert cost(state.merge, checkpoint, [idle, state.path(checkpoint)]) >= 20
    assert cost(state.settled, state.new_list(("a",) * 10), {first: A}) >= 10
    assert cost(state.settled, state.new_list(("a",) * 10), {}) == 0


def test_each_side_of_a_merged_flag_keeps_its_own_checks_and_its_paths(m, state, first, second):
    flag = branched(m, lambda: state.assume({first: A}) or Truth({second: A}, {second: B}), lambda: Truth(None, None))
    assert (flag.true, flag.false) == ({first: A, second: A}, {first: A, second: B})


def test_a_few_idle_arms_carry_their_guards_into_a_cell_however_many_others_there_are(m, state, first):
    cell = Cell(first, state)
    branched(m, lambda: state.assume({first: A}), *[lambda: state.set(cell, "x")] * 2 * limits.ARMS)
    assert holds(cell) == {"a", "x"}


def test_a_path_begins_where_its_own_arm_does(state):
    checkpoint, start = state.checkpoint(), state.checkpoint()
    assert [state.path(checkpoint, None, each).start for each in (start, None)] == [start.clock, checkpoint.clock]


def test_a_write_beside_a_running_callback_keeps_both_values(state):
    cell = Cell("old", state)
    cell.shared, state.overlapping = Shared(), 1
    cell.shared.written.append("theirs")
    state.set(cell, "new")
    assert holds(cell) == {"old", "theirs", "new"}
