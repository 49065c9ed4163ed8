"""Small rewritings that the languages share, the order of a class's bases, and what tells two calls apart."""

from functools import reduce

import pytest

from skilllint.engine import ir, limits, lowering
from skilllint.engine.domain.arguments import ArgumentTable
from skilllint.engine.domain.spelling import concatenated
from skilllint.engine.domain.state import State
from skilllint.engine.domain.values import NO_CHECKS, Record, Stretch, Truth, join
from skilllint.engine.interpreter.lineage import lineage
from skilllint.engine.interpreter.summaries import _shape
from skilllint.engine.source import Source
from skilllint.languages import load_language


def lowered(text):
    language, source = load_language("python"), Source("a.py", "python", text + "\n")
    return language.lower(source, language.parse(source)).body


@pytest.mark.parametrize(
    ("loop", "is_copy"),
    [
        ("for a in b: c.append(a)", True),
        ("for a in b: c.d.append(a)", True),
        ("for a in b: a.append(a)", False),
        ("for a in b: a.d.append(a)", False),
        ("for a in b: c().append(a)", False),
        ("for a in b: append(a)", False),
        ("for a, d in b: c.append(a)", False),
    ],
)
def test_only_a_loop_that_copies_to_one_list_becomes_a_call(loop, is_copy):
    assert ("ForEach" not in repr(lowered(loop))) is is_copy


@pytest.mark.parametrize(("operator", "value", "is_folded"), [("-", 1, True), ("~", 1, False), ("-", "a", False)])
def test_only_a_negative_number_is_a_constant(operator, value, is_folded):
    assert isinstance(lowering.signed(operator, ir.Const(value)), ir.Const) is is_folded


def test_only_texts_are_put_together_as_they_are_read():
    assert lowering.text_of([ir.Const("a"), ir.Const("b")]) == ir.Const("ab")
    assert isinstance(lowering.text_of([ir.Const("a"), ir.Const(1)]), ir.Format)


def test_depth_counts_towards_the_limit_but_length_does_not(monkeypatch):
    monkeypatch.setattr(limits, "NESTING", 10)
    lowered("a = [" + "[1], " * 20 + "]")
    with pytest.raises(limits.LimitError):
        lowered("a = " + "[" * 20 + "]" * 20)


def test_a_base_that_is_inherited_twice_is_met_once():
    state = State(ArgumentTable())
    top = Record("class", state)
    left, right = (Record("class", state, (top,)) for _ in range(2))
    found = list(lineage(bottom := Record("class", state, (left, right))))
    assert (found[:2], len(found), set(found)) == ([bottom, left], 4, {bottom, left, right, top})


def test_values_that_code_can_tell_apart_never_share_a_summary():
    state, choice = State(ArgumentTable()), join(["a", "b"])
    values = [
        concatenated(("c", choice)),
        state.new_list(("c", choice)),
        state.new_list(("a", "b")),
        state.record({"a": "b"}),
        choice,
        Stretch((("a",),)),
        Stretch((("a",),), repeats=True),
        Truth(NO_CHECKS, None),
        Truth(None, NO_CHECKS),
        Truth(NO_CHECKS, NO_CHECKS),
    ]
    assert len({_shape(value, []) for value in values}) == len(values)


def test_large_arguments_are_not_compared_by_their_contents():
    state = State(ArgumentTable())
    long = state.new_list(tuple(map(str, range(limits.OPTIONS))))
    wide = join(map(str, range(limits.SUMMARY_BOXES + 1)))
    assert (_shape(long, []), _shape(wide, [])) == (long, wide)

    deep, boxes = reduce(lambda inner, _: state.new_list((inner,)), range(2 * limits.SUMMARY_BOXES), "a"), []
    _shape(deep, boxes)
    assert len(boxes) == limits.SUMMARY_BOXES
