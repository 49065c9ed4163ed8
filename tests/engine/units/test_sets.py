"""Automata, sets of strings and the guards that make them, against what they are defined to hold."""

import re
from itertools import product

import pytest

from skilllint.engine import limits
from skilllint.engine.domain import automata, guards, images, strings
from skilllint.engine.domain.automata import ANYTHING, EVERY, NOTHING, symbols
from skilllint.engine.domain.checks import both, narrows
from skilllint.engine.domain.guards import checks_on, equality, membership, one_of
from skilllint.engine.domain.hazards import breach, hazard, holding, witness
from skilllint.engine.domain.patterns import dialect, glob_strings, group_strings, own, regex_strings, single_symbols
from skilllint.engine.domain.reshaping import cut, field, only, replaced, reshape_of, rewritten, trimmed
from skilllint.engine.domain.scratch import gives_name
from skilllint.engine.domain.strings import ANY, EMPTY, LISTED, NONE, UNSURE, Strings, language, listing
from skilllint.engine.domain.values import MAYBE, REST, Api, join
from skilllint.model.holes import CHECKED, FILE_NAME, NUMBER, SKILL_ROOT, UNKNOWN

A, LETTERS = listing("a"), language(own("[a-z]+"))


def matching(pattern):
    return language(own(pattern))


@pytest.mark.parametrize(
    ("operation", "given", "arguments", "expected"),
    [
        (images.padded, "ab?", [symbols(" ")], " *ab? *"),
        (images.padded, "a-b", [symbols("-")], "-*a-b-*"),
        (images.translated, "a/b/", [symbols("/"), "_"], "a_b_"),
        (images.translated, "/a//b/", [symbols("/"), ""], "ab"),
        (images.translated, "[a/]b", [symbols("/"), "b"], "[ab]b"),
        (images.untranslated, "a__", [symbols("/"), "__"], "a(__|/)"),
        (images.untranslated, "a", [symbols("/"), ""], "/*a/*"),
        (images.pieces, "ab/c", [symbols("/"), symbols("/")], "ab|c|ab/c"),
        (images.pieces, "abc", [0, EVERY], "|a|ab|abc"),
        (images.between, "abcde", ["a", "e", False, False], "bcd"),
        (images.between, "abcde", ["b", "e", True, False], "cd"),
        (images.between, "abcde", ["a", "d", False, True], "bc"),
        (images.repeated, "ab|c", [], "(ab|c)+"),
        (images.starting_with, "a|bc", [], "a.*"),
        (images.starting_with, "a?", [], "(a.*)?"),
        (images.with_line, "ab", [], r"(.*\n)?ab(\n.*)?"),
        (automata.intersection, "a.*", [own(".*b")], "a.*b"),
        (automata.union, "a", [own("b+")], "a|b+"),
    ],
)
def test_an_operation_gives_the_very_automaton_of_its_language(operation, given, arguments, expected):
    assert operation(own(given), *arguments) == own(expected)


def test_equal_languages_have_equal_automata():
    assert automata.exactly(frozenset({"zb", "a", "A"})) == own("A|a|zb") != own("a|zb")
    assert automata.made_of(symbols("ab")) == own("[ab]*") != "[ab]*"
    assert automata.in_both_cases(symbols("aZ-{@")) == symbols("aAzZ-{@")
    assert list(own("z|a0").classes) == sorted(own("z|a0").classes, key=lambda each: each & -each)
    assert [automata.shortest(own(each)) for each in ("..", "[^\0-\x7f]", "[-0]x")] == ["aa", "é", "0x"]


def test_a_trivial_intersection_builds_nothing(monkeypatch):
    some = own("trivial")
    monkeypatch.setattr(limits, "AUTOMATON_STATES", 0)
    pairs = [(some, some), (some, ANYTHING), (ANYTHING, some), (some, NOTHING), (NOTHING, some)]
    assert [automata.intersection.__wrapped__(*pair) for pair in pairs] == [some, some, some, NOTHING, NOTHING]


TEXTS = ["".join(each) for size in range(4) for each in product("aB1 \n-", repeat=size)]


@pytest.mark.parametrize(
    "pattern",
    [
        r"(?m)^a$",
        r"(?m)a\Z",
        r"(?m)^B",
        r"a$",
        r"^(?!a).",
        r"^(?=.1)a",
        r"a(?!1)(?!B)",
        r"^(?!^a)(?!.$).",
        r"(?m)\n(?=^a)",
        r"(?=a(?=1))",
        r"a(?!^)",
        r"(?m)(?=^a)",
        r"^(?i:b)a",
        r"^(?i:a)b",
        r"(?i)^[^b]$",
        r"(?s)^.$",
        r"^.$",
        r"^a{2}$",
        r"^a{2,}$",
        r"^a{,2}$",
        r"^a{1,2}?$",
        r"^(?P<n>a|1)+$",
        r"^(?:a|)1",
        r"^\x61$",
        r"^\u0042",
        r"^\S\s$",
        r"^\W\D$",
        r"^[\d\-]+$",
        r"^[a-]$",
        r"^[]a]$",
        r"^[^]a]$",
        r"^[1-B]$",
        r"\Aa\n",
        r"a|^B",
        r"^a?1*B+$",
        r"^\0?a",
        "(?x) ^ a  1 # why",
    ],
)
def test_a_pattern_without_guesswork_is_exact(pattern):
    found = regex_strings(pattern, dialect("python"))
    expected = [text for text in TEXTS if re.search(pattern, text)]
    assert list(filter(found.may.accepts, TEXTS)) == list(filter(found.sure.accepts, TEXTS)) == expected


@pytest.mark.parametrize(
    ("name", "pattern", "text", "verdict"),
    [
        ("python", r"\w+", "é", "may"),
        ("python", r"(\w|-)+", "é", "may"),
        ("python", r"[^\w]", "é", "may"),
        ("python", r"[a-é]", "ü", "may"),
        ("python", r"é", "ü", "may"),
        ("python", r"[^é]", "é", "may"),
        ("python", r"(a|b)\1", "ab", "may"),
        ("python", r"(a|b)\1", "ac", "no"),
        ("python", r"a*+a", "aa", "may"),
        ("python", r"(?>a*)a", "aa", "may"),
        ("python", r"a(?<!a)", "a", "may"),
        ("python", r"a\bb", "ab", "may"),
        ("python", r"(?!(a)\1).*", "aa", "may"),
        ("python", r"a{1,20}", "a" * 21, "may"),
        ("python", r"a{1,20}", "a" * 12, "sure"),
        ("python", r"a{20}", "a" * 12, "may"),
        ("python", r"a{20,}", "a" * 12, "may"),
        ("python", r"a{20}", "a" * 11, "no"),
        ("python", "x" + NUMBER, "x12", "may"),
        ("python", "x" + NUMBER, "xa", "no"),
        ("python", "x" + UNKNOWN, "xa-_1", "may"),
        ("python", "x" + UNKNOWN, "x-a", "no"),
        ("perl", r"\p{L}\p{Nd}", "a1", "sure"),
        ("perl", r"[[:upper:]]", "A", "sure"),
        ("python", r"[[:upper:]]", "u]", "sure"),
        ("extended", r"\d\x41\n", "dx41n", "sure"),
        ("extended", r"[\w]", "\\", "sure"),
        ("extended", r"\p{L}", "p{L}", "sure"),
        ("python", r"[\d-]", "-", "sure"),
        ("extended", r"a+?", "", "sure"),
        ("extended", r"\<a\>", "a", "may"),
        ("python", r"\<a\>", "<a>", "sure"),
        ("basic", r"^*a^b$c$", "*a^b$c", "sure"),
        ("basic", r"\(a\|b\)\{2\}(+)", "ab(+)", "sure"),
    ],
)
def test_how_sure_a_pattern_is_of_a_text(name, pattern, text, verdict):
    found = regex_strings(pattern, dialect(name), start=True, end=True)
    assert (found.may.accepts(text), found.sure.accepts(text)) == (verdict != "no", verdict == "sure")


@pytest.mark.parametrize(
    ("glob", "pattern"),
    [("@(a|bc|d)", "a|bc|d"), ("+(a|b)?(c)*(d)", "[ab]+c?d*"), (r"[\]a]\*?", r"[]a]\*."), ("[!a]*[", r"[^a].*\[")],
)
def test_a_glob_is_this_pattern(glob, pattern):
    assert glob_strings(glob) == matching(pattern)


def test_groups_and_single_classes():
    python = dialect("python")
    assert group_strings(r"^(a(?!b)$)(?P<n>c)(?>d)", python, 1) == Strings(may=own("a"))
    assert group_strings(r"(?<=x)(?>d)(?P<n>c)", python, 1) == Strings(may=own("c"))
    assert [single_symbols(each, python) for each in ("[ab]+", "a{2}", "ab", "(")] == [symbols("ab"), 0, 0, 0]
    assert regex_strings(r"[a-\d]", python) == regex_strings("a" * (limits.PATTERN_STATES + 1), python) == UNSURE


def test_lists_that_the_script_computed_meet_other_sets():
    assert strings.meet(LISTED, LETTERS) == strings.meet(LETTERS, LISTED) == strings.meet(LISTED, LISTED) == LISTED
    assert strings.meet(LISTED, A) == strings.meet(listing("a1"), LETTERS) == strings.meet(A, listing("ab")) == A
    assert strings.meet(A, listing("b")) == NONE
    assert strings.all_but(LISTED) == UNSURE
    assert strings.spelt_out(listing(["a", "é", CHECKED])) == Strings(LISTED.texts, own("a|é"), own("a"))


def test_guards_that_exclude_each_other_leave_something(first, second):
    digits = matching("[0-9]+")
    pairs = [(LETTERS, digits), (LETTERS, listing("1")), (A, digits), (LETTERS, matching("a|1"))]
    assert [strings.stacked(*pair) for pair in pairs] == [LETTERS, listing("1"), digits, matching("a")]
    assert both({first: LETTERS}, {first: listing("a1"), second: A}) == {first: A, second: A}
    assert (narrows({first: EMPTY}), narrows({first: EMPTY, second: A})) == (False, True)


@pytest.mark.parametrize(
    ("reshape", "given", "expected"),
    [
        (lambda: replaced(symbols("/"), "_"), "a/b", "a_b"),
        (lambda: replaced(symbols("/"), "_-"), "a/b", "[ab_-]*"),
        (lambda: only(symbols("a1\n")), "ab", r"[a\n]*"),
        (lambda: cut(symbols("/"), 0, without=symbols("/")), "a/b/c", "c"),
        (lambda: trimmed(), " a", " a|a|"),
        (lambda: trimmed(), "ab", "ab"),
        (lambda: trimmed(symbols("-")), "-a", "a?"),
        (lambda: trimmed(symbols("-"), start=False), "-a", "(-?a)?"),
        (lambda: rewritten("x"), "a-", "([aAx][aAx-]*)?"),
        (lambda: rewritten("x"), "-a", "[aAx-]*"),
        (lambda: rewritten("-"), "a", "[aA-]*"),
        (lambda: rewritten(""), "a-", "[aA-]*"),
        (lambda: rewritten("x"), r"a\.", r"(?!\.\.\z)[aAx.]*"),
        (lambda: rewritten(".x"), "a", "[aAx.]*"),
        (lambda: rewritten("x/.."), "a", r"[aAx/.]*"),
        (lambda: reshape_of("unquote"), "a-", "a-"),
        (lambda: reshape_of("unquote"), "%2d", ".*"),
        (lambda: reshape_of("no such step"), "a-", "[aA-]*"),
    ],
)
def test_a_step_leaves_no_more_than_this(reshape, given, expected):
    assert reshape().forward(matching(given)).may == own(expected)
    assert reshape().forward(listing(["-/ "])).texts == {CHECKED}


def test_what_is_sure_after_a_step_and_before_it():
    slash = replaced(symbols("/"), "_")
    assert slash.forward(matching("a|/")).sure == own("a")
    assert (slash.backward(listing("_")), slash.backward(LISTED)) == (matching("[_/]"), ANY)
    assert trimmed().forward(A) == A
    assert trimmed().backward(A) == matching("[ \t\n\r\f\v]*a[ \t\n\r\f\v]*")
    assert trimmed(symbols("-")).backward(A) == Strings(may=own("-*a-*"))
    assert trimmed(start=False).backward(A).sure == NOTHING
    assert (cut(0, 0).cleans, only(1).cleans, slash.cleans) == (False, True, True)


def test_what_a_message_says_of_a_guard():
    option, slash = hazard("option"), holding("/")
    assert (breach(None, []), breach(LETTERS, [option]), breach(None, [slash, option])) == (
        None,
        None,
        (slash, "", False),
    )
    assert breach(matching("a/\t"), [option, slash]) == (slash, "it can still be `a/\\t`", False)
    assert breach(Strings(may=own("a/")), [slash]) == (slash, "its guard doesn't rule out `/`", False)
    assert breach(UNSURE, [slash]) == (slash, "", False)
    assert breach(Strings(may=own(r"a|.*\n.*")), [slash]) == (slash, "its guard doesn't rule out `/`", True)
    assert not breach(matching(r"/\n"), [slash]).by_line


def test_a_check_of_a_text_reaches_each_argument_in_it(first, second):
    assert checks_on(join([first, second, 5]), A) == {first: A, second: A}
    assert checks_on(first) == {first: guards.numbers()}
    assert checks_on("a" + first + "c", matching("ab+c")) == {first: matching("b+")}
    assert checks_on(first + "c", matching("b+c")) == checks_on("a" + first, matching("ab+")) == {first: matching("b+")}
    assert checks_on(first + "=" + second, matching("a=b")) == {
        first: Strings(may=own("a")),
        second: Strings(may=own("b")),
    }
    assert checks_on(join(["a" + first, "b" + first]), matching("ax|by")) == {first: matching("x|y")}
    assert checks_on(first + "=" + first, matching("[ab]=[bc]")) == {first: Strings(may=own("b"))}
    assert checks_on("a" + first, listing(["ab"])) == {first: LISTED}
    assert checks_on("a" + first, NONE) == checks_on("a" + first, matching("b")) == checks_on(first, ANY) == {}
    long = first * (2 * limits.GUARDED_PARTS + 1)
    assert (checks_on(long, A), checks_on(join([long, second]), A)) == ({first: LISTED}, {})
    assert guards.if_empty(join([first, "a" + second, 5])) == {first: EMPTY}


def sides(test):
    return test.true, test.false


def test_equality(first, second):
    assert (
        sides(equality("a", "a"))
        == sides(equality(SKILL_ROOT, SKILL_ROOT))
        == sides(equality(None, None))
        == ({}, None)
    )
    assert sides(equality("a", "b")) == sides(equality(1, None)) == (None, {})
    for undecided in [(join("ab"), "a"), ("a", join("ab")), (UNKNOWN, "a"), ("a", UNKNOWN), (first, second)]:
        assert sides(equality(*undecided)) == ({}, {})
    assert sides(equality(first, "a")) == sides(equality("a", first)) == ({first: A}, {})
    assert sides(equality(first, UNKNOWN)) == ({first: LISTED}, {})
    assert equality(first, "..").false == {first: matching(r"(?!\.\.\z).*")}
    assert (sides(one_of("a", ["a", "b"])), sides(one_of("c", ["a", "b"]))) == (({}, None), (None, {}))
    assert sides(one_of("a", [join("ab")])) == sides(one_of("a", [UNKNOWN])) == ({}, {})
    assert sides(one_of(first, ["-"])) == ({first: listing("-")}, {first: matching(r"(?!-\z).*")})


def test_membership(state, first, second):
    dash = state.new_list(("-",))
    assert sides(membership(first, dash)) == sides(one_of(first, ["-"]))
    assert sides(membership(first, join([dash, None]))) == ({first: listing("-")}, {})
    assert membership(first, state.record({"a": 1, REST: 2})).true == {first: listing(["a", CHECKED])}
    for computed in (Api("os"), UNKNOWN, state.new_list(())):
        assert sides(membership(first, computed)) == ({first: LISTED}, {})
    assert membership(first, "ab").true == {first: Strings(may=own("[ab]*"), sure=own("[ab]"))}
    assert membership(first, "a").true == {first: Strings(may=own("a*"), sure=own("a"))}
    for unsure in (state.record({REST: second}), second, UNKNOWN + "a", join(["ab", dash]), 5):
        assert sides(membership(first, unsure)) == ({}, {})
    assert membership("a", dash) is guards.among("a", A) is MAYBE


def test_a_search_is_a_guard_only_for_known_marks_in_text(state, first):
    assert sides(guards.search("/", join([first, None]))) == ({first: matching(".*/.*")}, {first: matching("[^/]*")})
    for item, text in [
        ("", first),
        ("a/", first),
        (UNKNOWN, first),
        (5, first),
        ("/", join([first, state.record({})])),
    ]:
        assert guards.search(item, text) is MAYBE


def test_a_check_of_the_first_character_says_nothing_of_a_lists_first_element():
    backward = reshape_of("[0]").backward
    assert backward(A) == matching("a.*")
    assert backward(listing(["ab"])) == backward(listing(["a", CHECKED])) == ANY


def test_steps_that_promise_little():
    assert (field("/").cleans, gives_name("upper", FILE_NAME)) == (False, False)


def test_a_listed_text_beside_a_pattern_also_reaches_the_argument_in_it(first):
    assert checks_on("a" + first, matching("ab")._replace(texts=frozenset({"ac"}))) == {first: matching("b|c")}
    assert checks_on(Api("os", taint=first), A) == {}


def test_an_example_of_harm_is_built_around_a_value_that_passes():
    for pattern, expected in [("b|b.+", "b;x"), ("b|.+b", ";xb"), (r"b|.*\nb", ";x\nb")]:
        assert witness(matching(pattern), holding(";")._replace(examples=(";x",))) == expected


def test_the_states_of_an_intersection_stop_where_either_side_has_refused(monkeypatch):
    short, long = own("a"), own("[ab]{0,12}")
    monkeypatch.setattr(limits, "AUTOMATON_STATES", 5)
    assert automata.intersection.__wrapped__(short, long) == automata.intersection.__wrapped__(long, short) == short
