"""Lists with stretches in them: their positions, their joins and their widening."""

import pytest

from skilllint.engine import limits
from skilllint.engine.domain.lists import bounded, join_items, unordered, weight
from skilllint.engine.domain.order import widen
from skilllint.engine.domain.state import join_held
from skilllint.engine.domain.values import Stretch, elements, item_at, join, many, options
from skilllint.engine.machine.contents import dropping, optional
from skilllint.model.holes import FIRST_ARGUMENT, UNKNOWN

OPTIONAL = Stretch((("b",), ()))


def written(items):
    """`(a|b)` is one of several sequences, and `*` marks one that repeats."""

    def one(item):
        if isinstance(item, Stretch):
            return f"({'|'.join(map(written, item.options))})" + "*" * item.repeats
        return ",".join(options(item))

    return " ".join(map(one, items))


@pytest.mark.parametrize(
    ("position", "expected"), [(0, "a"), (1, "bcd"), (2, "bcde"), (-1, "e"), (-3, "c"), (-4, "ab"), (5, "bcde")]
)
def test_a_position_after_a_stretch_may_be_any_near_it(position, expected):
    assert set(options(item_at(("a", OPTIONAL, "c", "d", "e"), position))) == set(expected)


def test_a_position_beyond_the_end_holds_nothing():
    assert (item_at(("a",), 1), item_at(("a",), -2)) == (None, None)


@pytest.mark.parametrize(
    ("sequences", "ordered", "loose"),
    [
        (["ab", "ab"], "a b", "a b"),
        (["ab", "a"], "a (b|)", "a (b)*"),
        (["abc", "adc"], "a (b c|d c)", "a (b,c,d)*"),
        (["ab", "cb", "ad"], "(a b|c b|a d)", "(a,b,c,d)*"),
    ],
)
def test_joined_lists_share_their_start(sequences, ordered, loose):
    assert written(join_items([*map(tuple, sequences)])) == ordered
    assert written(unordered([*map(tuple, sequences)])) == loose


def test_many_versions_of_a_list_lose_their_order():
    versions = [Stretch((("a", str(n)),)) for n in range(limits.VERSIONS + 1)]
    assert [join_held(*some).options[0][1].repeats for some in (versions[1:], versions)] == [False, True]


def test_a_long_list_keeps_its_start_in_order_and_all_its_elements():
    items = tuple(f"w{n % 40}" for n in range(2 * limits.OPTIONS))
    assert bounded(items) == items
    *start, rest = bounded((*items, "last"))
    assert (tuple(start), rest.repeats) == (items[: limits.OPTIONS // 2], True)
    assert set(options(*elements((rest,)))) == {*items, "last"}


def test_branches_count_towards_the_length_of_a_list():
    assert weight(join_items([("a", "b", "c"), ("a", "d")])) == 5
    long = ("x",) * limits.OPTIONS
    assert written(join_items([("a", *long), ("a", "y", *long)])) == "a (x,y)*"


@pytest.mark.parametrize(
    ("old", "new", "widened"),
    [("ab", "ab", "a b"), ("a", "abc", "a (b c)*"), ("abc", "ad", "a (b|c|d|)*"), ("ab", "a", "a (b|)*")],
)
def test_a_widened_list_repeats_what_changed(old, new, widened):
    assert written(widen(Stretch((tuple(old),)), Stretch((tuple(new),))).options[0]) == widened


def test_what_later_turns_add_goes_into_the_same_stretch():
    first = widen(Stretch((("a",),)), Stretch((("a", OPTIONAL),)))
    second = widen(first, Stretch(((*first.options[0], "c"),)))
    other = widen(Stretch(((many("a"),),)), Stretch(((many("a"), "c"),)))
    assert [written(each.options[0]) for each in (first, second, other)] == ["a (b|)*", "a (b||c)*", "(a)* (c)*"]


def test_a_widened_text_keeps_the_shared_start_and_the_arguments():
    new = "ac" + FIRST_ARGUMENT
    assert options(widen(join(["", "ab"]), new)) == ("", "ab", new, "a" + UNKNOWN + FIRST_ARGUMENT)
    assert options(widen("a", "ab")) == ("a", "ab", "a" + UNKNOWN)
    assert options(widen(1, 2)) == (1, 2)


def test_dropping_counts_into_a_stretch():
    given = Stretch((("x",),), repeats=True, first=2)
    assert dropping(("a", "b", "c"), 2) == ("c",)
    assert dropping(("a", given, "z"), 4) == (given._replace(first=5), optional("z"))
    assert dropping(("a", many("x")._replace(skipped=1)), 3) == (many("x")._replace(skipped=3),)
    assert dropping(("a", OPTIONAL, "z"), 2) == (OPTIONAL._replace(skipped=1), optional("z"))
    assert written(dropping(("a", Stretch((("b", "c"), ("d", "e", "f")))), 2)) == "(c|e f)"
