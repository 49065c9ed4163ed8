"""Spelling values out: exactly while there are few spellings, and with nothing silently lost once there are many."""

import pytest

from skilllint.engine import limits
from skilllint.engine.domain.spelling import as_text, concatenated, lines, texts
from skilllint.engine.domain.values import Api, Pattern, Stretch, Truth, join, many
from skilllint.model.holes import FIRST_ARGUMENT, UNKNOWN, UNKNOWN_WORDS

ARGUMENT = FIRST_ARGUMENT


def one_of(stem, count):
    return join(f"{stem}{n:02}" for n in range(count))


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (None, ""),
        (3, "3"),
        (join([None, 3]), "3"),
        (Pattern("a+"), "a+"),
        (Truth({}, {}, "group"), "group"),
        (Api("os"), UNKNOWN),
        (Api("os", taint=ARGUMENT), UNKNOWN + ARGUMENT),
    ],
)
def test_any_value_reads_as_text(value, text):
    assert as_text(value) == text


def test_text_with_choices_has_each_combination():
    assert concatenated(["a", "", 1, None]) == "a1"
    assert concatenated([]) == ""
    assert concatenated(["", choice := join(["a", "b"])]).options == choice.options
    assert texts(concatenated([choice, "-", join(["c", "d"])])) == ["a-c", "a-d", "b-c", "b-d"]
    assert texts(join([None, "a"])) == ["a"]


def test_text_from_too_many_branches_is_unknown_but_keeps_its_arguments():
    shallow = concatenated([join(["a", "b"]), ARGUMENT])
    assert texts(concatenated([shallow, "c"], deepest=3)) == [f"a{ARGUMENT}c", f"b{ARGUMENT}c"]
    assert concatenated([shallow, "c"], deepest=1) == UNKNOWN + ARGUMENT


def test_a_very_long_text_keeps_its_start_and_its_arguments():
    half = "a" * (limits.TEXT // 2)
    cut = "a" * (limits.TEXT // 100) + UNKNOWN + ARGUMENT
    assert concatenated([half, half]) == half * 2
    assert concatenated([half, half + ARGUMENT]) == cut
    assert texts(concatenated([half, join(["", half + ARGUMENT])])) == [half, cut]


@pytest.mark.parametrize("count", [6, 20])
def test_many_spellings_are_thinned_to_a_few_that_have_every_word(count):
    first, second = one_of("a", count), one_of("b", count)
    words = {*first.options, *second.options}

    as_texts = [tuple(text.split()) for text in texts(concatenated([first, " ", second]))]

    for found in (as_texts, lines((first, second))):
        assert {word for line in found for word in line} == words
        assert {(line[0][0], line[1][0], len(line)) for line in found} == {("a", "b", 2)}
        assert (first.options[-1], second.options[-1]) in found
        assert len(found) <= 2 * count


def test_the_shortest_and_the_longest_line_are_kept():
    found = lines(tuple(Stretch(((f"-{n}",), ())) for n in range(5)))
    assert (found[0], found[-1], len(found)) == ((), ("-0", "-1", "-2", "-3", "-4"), 7)


def test_words_beyond_the_limit_become_unknown_and_keep_their_arguments():
    tails = [(f"a{n:03}",) for n in range(limits.OPTIONS)] + [("long", ARGUMENT)]

    found = lines(("git", Stretch(tuple(tails))))
    spelt = texts(join([concatenated([one_of(stem, 20), " "]) for stem in "abcd"] + ["long " + ARGUMENT]))

    assert found[:-1] == [("git", *tail) for tail in tails[: limits.SPELLINGS]]
    assert found[-1] == ("git", UNKNOWN_WORDS + UNKNOWN + ARGUMENT)
    assert (len(spelt), spelt[0], spelt[-1]) == (limits.SPELLINGS + 1, "a00 ", UNKNOWN + ARGUMENT)


def test_a_long_report_keeps_only_its_first_and_last_spelling():
    start = "x" * limits.LINE
    assert texts(concatenated([start, one_of("a", 30)])) == [start + "a00", start + "a29", UNKNOWN]
    assert len(texts(concatenated([start, one_of("a", 5)]))) == 5
    assert len(texts(concatenated(["x ", one_of("a", 30)]))) == 30


def test_only_a_hole_that_repeats_stands_for_any_number_of_words():
    assert lines((many("a"), many(ARGUMENT), many("a" + ARGUMENT))) == [("a", UNKNOWN_WORDS + ARGUMENT, "a" + ARGUMENT)]
    assert lines((Stretch(((ARGUMENT,),)),)) == [(ARGUMENT,)]
