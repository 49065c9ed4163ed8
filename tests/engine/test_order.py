"""`join`, `widen` and `covers` obey the laws that a fixpoint rests on."""

from hypothesis import given, settings
from hypothesis import strategies as st

from skilllint.engine import limits
from skilllint.engine.domain.arguments import ArgumentTable
from skilllint.engine.domain.order import Ascent, Order, widen
from skilllint.engine.domain.state import State, join_held
from skilllint.engine.domain.values import LOST, Api, Stretch, elements, join, options
from skilllint.model.holes import UNKNOWN

SEEDED = settings(derandomize=True, max_examples=60, deadline=None, database=None)
WORDS = st.sampled_from(["ls", "rm", "-i", "a b", "", UNKNOWN, "x" + UNKNOWN, None, 0, 7, Api("os", "remove")])
VALUES = st.lists(WORDS, min_size=1, max_size=4).map(join)
LISTS = st.lists(WORDS, max_size=4).map(lambda items: Stretch((tuple(items),)))


def order():
    return Order(State(ArgumentTable()), 0)


@SEEDED
@given(VALUES, VALUES)
def test_join_and_widen_cover_both_sides(first, second):
    for upper in (join([first, second]), widen(first, second)):
        assert order().covers(upper, first)
        assert order().covers(upper, second)


@SEEDED
@given(LISTS, LISTS)
def test_a_widened_list_loses_no_element(old, new):
    widened = widen(old, join_held(old, new))

    assert set(elements((widened,))) == {*elements((old, new))}


@SEEDED
@given(st.lists(WORDS, max_size=3), st.lists(WORDS, min_size=1, max_size=3))
def test_a_list_that_grows_by_the_same_items_stops_rising(start, added):
    held = Stretch((tuple(start),))
    turns = []
    for _ in range(3):
        held = widen(held, join_held(held, Stretch(((*held.options[0], *added),))))
        turns.append(held)

    assert order().covers(turns[1], turns[2])


def test_a_value_does_not_cover_another_constant_or_another_position():
    assert not order().covers(join(["ls", UNKNOWN]), "-i")
    assert not order().covers(Stretch((("ls", "rm"),)), Stretch((("rm", "ls"),)))
    assert not order().covers("t/a/..", "t/a/../..")
    assert order().covers("ls -l", "ls -l -l")


def test_a_text_that_keeps_growing_gets_an_unknown_end():
    ascent, held, text = Ascent(State(ArgumentTable()), 0), "a", "a"
    for turn in range(limits.RISES):
        text += str(turn)
        rose, held = ascent.step("place", held, join([held, text]))
        if not rose:
            break

    assert not rose
    assert "a" + UNKNOWN in options(held)


def test_objects_that_a_join_has_no_room_for_are_lost_and_not_taken_for_text():
    state = State(ArgumentTable())
    plain = [state.record({"n": str(number)}) for number in range(limits.OPTIONS)]

    assert LOST in options(join([*plain, state.record({"n": Api("requests", "Session")})]))
    assert LOST not in options(join([*plain, state.record({"n": "text"})]))
