"""Sets of strings, by example: what each piece of syntax lets through, and what each step makes of a set."""

import pytest

from skilllint.engine.domain import automata, images
from skilllint.engine.domain.automata import EVERY, symbols
from skilllint.engine.domain.checks import beyond, both, common, narrows
from skilllint.engine.domain.guards import checks_on, membership, search
from skilllint.engine.domain.patterns import (
    dialect,
    glob_strings,
    group_count,
    group_strings,
    literal_strings,
    own,
    regex_strings,
    single_symbols,
)
from skilllint.engine.domain.reshaping import cut, field, replaced, reshape_of, rewritten, trimmed
from skilllint.engine.domain.strings import (
    ANY,
    EMPTY,
    LISTED,
    UNSURE,
    all_but,
    language,
    listing,
    meet,
    spelt_out,
)
from skilllint.engine.domain.values import Api, join
from skilllint.engine.effects.quoting import open_quote
from skilllint.model.holes import CHECKED, FIRST_ARGUMENT, NUMBER, UNKNOWN

A = FIRST_ARGUMENT


def verdicts(allowed, texts):
    """For each text: `+` if it surely gets through, `?` if it may, and `-` if it can't."""
    return "".join("+" if allowed.sure.accepts(text) else "?" if allowed.may.accepts(text) else "-" for text in texts)


def exactly(pattern):
    return language(own(pattern))


@pytest.mark.parametrize(
    ("name", "pattern", "texts", "expected"),
    [
        ("python", r"\x41\u0042\t\0\-", ["AB\t\0-", "x41"], "+-"),
        ("python", r"\w\W\d\D", ["a-1a", "é-1a", "aa1a", "a-11", "aé1a"], "+?--?"),
        ("perl", r"\p{L}\p{Nd}", ["a1", "1a", "é1"], "+-?"),
        ("python", "é[^é]", ["éa", "aa", "éé"], "?-?"),
        ("python", "[]a][a-][b-d]", ["]-b", "aad", "aae", "aaa", "bab"], "++---"),
        ("javascript", "a[]|b[^]", ["a", "a]", "b\n"], "--+"),
        ("python", "(?x) a b # c\n d", ["abd", "a b"], "+-"),
        ("python", "a b", ["ab", "a b"], "-+"),
        ("python", "(?i:a[b-c])d", ["ABd", "acd", "abD"], "++-"),
        ("python", "(?i)[^a]", ["A", "b"], "-+"),
        ("python", ".(?s:.)", ["a\n", "\na"], "+-"),
        ("python", "a{2}b{2,}c{,1}", ["aabb", "aabbbc", "abb", "aaabb", "aab", "aabbcc"], "++----"),
        ("python", "a{1,3}", ["", "a", "aaa", "aaaa"], "-++-"),
        ("python", "a{1,40}", ["", "a" * 12, "a" * 13, "a" * 50], "-+??"),
        ("python", "a{20}", ["a" * 11, "a" * 20], "-?"),
        ("python", "a{}", ["a{}", "a"], "+-"),
        ("python", "a+?", ["aa", ""], "+-"),
        ("python", "a++|(?>b)", ["aa", "b", "c"], "??-"),
        ("python", r"(a|b)\1", ["aa", "ab", "ac"], "??-"),
        ("python", r"(?P<n>a)(?<!b)c", ["ac", "c"], "?-"),
        ("python", r"(?!a\b)\w", ["a", "b"], "?+"),
        ("python", "a$\n?", ["a", "a\n"], "++"),
        ("python", "a\\Z\n?", ["a", "a\n"], "+-"),
        ("javascript", "a$\n?", ["a", "a\n"], "+-"),
        ("python", "(?m)a$\n^b", ["a\nb"], "+"),
        ("python", "a\n^b|c\n\\Ad", ["a\nb", "c\nd"], "--"),
        ("extended", r"[[:digit:]][\d]\d", ["1\\d", "1dd", "111", "add"], "++--"),
        ("extended", r"\<a", ["a", "<a"], "?-"),
        ("basic", r"\(a\|b\)\{2\}+", ["ab+", "ab", "a+"], "+--"),
        ("basic", "^*a^$b$", ["*a^$b", "ab"], "+-"),
        ("python", "a" + NUMBER, ["a12", "ab", "a"], "?--"),
        ("python", UNKNOWN, ["a-b", "-a", "a;"], "?--"),
    ],
)
def test_what_a_pattern_lets_through(name, pattern, texts, expected):
    assert verdicts(regex_strings(pattern, dialect(name), start=True, end=True), texts) == expected


@pytest.mark.parametrize("pattern", [r"\q", r"[a-\d]", "(a", "a)", "[a", "(?#a)", f"[{UNKNOWN}]", "a" * 3000])
def test_syntax_that_we_do_not_know_checks_nothing(pattern):
    assert regex_strings(pattern, dialect("python")) == UNSURE
    assert (group_count(pattern, dialect("python")), single_symbols(pattern, dialect("python"))) == (0, 0)


@pytest.mark.parametrize(
    ("glob", "texts", "expected"),
    [
        ("a?*", ["ab", "abcd", "a"], "++-"),
        (r"\*[!a][\d]", ["*bd", "*ad", "xbd", "*b1"], "+---"),
        ("[a", ["[a", "a"], "+-"),
        ("@(a|b)+(c)?(d)", ["ac", "bccd", "a", "acdd"], "++--"),
        ("x!(a)", ["xb", "b"], "?-"),
    ],
)
def test_what_a_glob_lets_through(glob, texts, expected):
    assert verdicts(glob_strings(glob), texts) == expected


def test_a_search_is_anchored_only_where_it_is_told_to_be():
    texts = ["a", "ab", "ba", "b"]
    for find in (literal_strings, lambda text, **ends: regex_strings(text, dialect("python"), **ends)):
        assert [verdicts(find("a", **ends), texts) for ends in ({}, {"start": True}, {"end": True})] == [
            "+++-",
            "++--",
            "+-+-",
        ]


def test_groups_are_numbered_as_they_open():
    pattern, syntax = "^(a(b))(?:c)(?P<n>d(?=e))(?>f)", dialect("python")
    assert group_count(pattern, syntax) == 3
    found = [verdicts(group_strings(pattern, syntax, number), ["abcdf", "ab", "b", "d"]) for number in range(4)]
    assert found == ["?---", "-?--", "--?-", "---?"]


@pytest.mark.parametrize(("pattern", "chars"), [("[ab]", "ab"), ("a+", "a"), ("a{2}", ""), ("ab", ""), ("a|b", "")])
def test_only_one_class_counts_as_single_symbols(pattern, chars):
    assert single_symbols(pattern, dialect("python")) == symbols(chars)


@pytest.mark.parametrize(
    ("reshape", "given", "texts", "expected"),
    [
        (field(","), "ab,cd", ["ab", "cd", "a", "b", "ab,cd"], "??---"),
        (cut(0, EVERY), "abc", ["", "ab", "abc", "bc"], "???-"),
        (cut(EVERY, 0), "abc", ["bc", "ab"], "?-"),
        (trimmed(), "ab", ["ab", "a"], "+-"),
        (trimmed(), " ab ", ["ab", "a"], "?-"),
        (trimmed(symbols("-")), "-a-", ["a", "-a"], "?-"),
        (trimmed(symbols("-"), start=False), "-a-", ["a", "-a"], "??"),
        (replaced(symbols("-"), "_"), "a-b|c", ["a_b", "a-b", "c", "ab", "__b"], "?-+--"),
        (replaced(symbols("-"), ""), "-a--b", ["ab", "a-b", "a"], "?--"),
        (replaced(symbols("-"), "xy"), "a-b", ["axyb", "a-b", "c"], "?--"),
        (rewritten("x"), "a-", ["x-", "-a", "c"], "?--"),
        (rewritten("-"), "ab", ["-b", "c"], "?-"),
        (rewritten(""), "a-", ["-", "c"], "?-"),
        (reshape_of("title"), "a-", ["A-", "-a", "b"], "?--"),
        (reshape_of("title"), "-a", ["-A"], "?"),
        (reshape_of("no such step"), "a-", ["-A", "b"], "?-"),
        (reshape_of("basename"), "a/b", ["b", "a/b"], "?-"),
        (reshape_of("dirname"), "a/b", ["a", "b"], "?-"),
        (reshape_of("removeprefix"), "abc", ["bc", "cb"], "?-"),
        (reshape_of("*"), "ab", ["ab", "a"], "+-"),
    ],
)
def test_what_a_step_makes_of_a_set(reshape, given, texts, expected):
    assert verdicts(reshape.forward(exactly(given)), texts) == expected


@pytest.mark.parametrize(
    ("reshape", "checked", "texts", "expected"),
    [
        (trimmed(), "ab", [" ab\n ", "ab", "a b", " ", "xab", "abx"], "++----"),
        (trimmed(symbols("-")), "a", ["--a-", " a"], "?-"),
        (trimmed(start=False), "a", ["a ", "b"], "?-"),
        (replaced(symbols("-"), ""), "ab", ["-a-b", "a_b"], "+-"),
        (reshape_of("[0]"), "[ab]", ["a;", "b", ";a", ""], "++--"),
    ],
)
def test_what_a_check_of_the_result_says_of_the_argument(reshape, checked, texts, expected):
    assert verdicts(reshape.backward(exactly(checked)), texts) == expected


def test_what_is_made_from_an_entry_of_a_list_is_vouched_for():
    for reshape in (field(","), replaced(symbols("-"), "_"), reshape_of("*"), trimmed()):
        assert reshape.forward(listing([" a-b"])) == LISTED
    assert trimmed().forward(listing(["a"])) == listing(["a"])
    assert replaced(symbols("-"), "_").backward(LISTED) == reshape_of("[0]").backward(LISTED) == ANY


def test_lists_and_languages_meet():
    assert meet(listing("ab"), listing("bc")) == meet(listing("b1"), exactly("[a-z]")) == listing("b")
    assert meet(LISTED, listing("a")) == listing("a")
    assert meet(LISTED, exactly("a")) == meet(LISTED, LISTED) == LISTED
    assert verdicts(spelt_out(listing(["ab", "é"])), ["ab", "é", "a"]) == "+?-"
    assert verdicts(all_but(listing("a")), "ab") == "-+"
    assert verdicts(all_but(listing(["a", CHECKED])), "ab") == "-?"


def test_automata_for_lines_and_runs():
    def accepted(automaton, *texts):
        return [text for text in texts if automaton.accepts(text)]

    assert accepted(images.with_line(own("a")), "a", "x\na", "a\nx", "xa\nax", "") == ["a", "x\na", "a\nx"]
    assert accepted(images.repeated(own("ab")), "", "ab", "abab", "aba") == ["ab", "abab"]
    assert automata.alphabet(own("a|bc")) == symbols("abc")
    assert [automata.shortest(own(each)) for each in ("aaa|.b", "[^\0-\x7f]", "(?!a)a")] == ["ab", "é", None]


def test_checks_stack_along_a_path_and_widen_where_paths_meet():
    ab, bc = {"x": listing("ab"), "y": EMPTY}, {"x": listing("bc")}
    assert both(ab, bc) == {"x": listing("b"), "y": EMPTY}
    assert both(bc, {"x": listing("z")}) == {"x": listing("z")}
    assert common([ab, bc]) == {"x": listing("abc")}
    assert common([{"x": exactly("a")}, {"x": all_but(exactly("a"))}]) == {}
    assert common([]) is None
    assert beyond(ab, {"y": EMPTY} | bc) == {"x": listing("ab")}
    assert (narrows(ab), narrows({"y": EMPTY})) == (True, False)


def test_a_check_of_a_text_is_one_of_the_argument_in_it():
    allowed = exactly("xx?a+y")
    assert verdicts(checks_on(f"x{A}y", allowed)[A], ["a", "xa", "xxa", "ay"]) == "++--"
    assert verdicts(checks_on(f"{UNKNOWN}x{A}", allowed)[A], ["ay", "a"]) == "?-"
    assert verdicts(checks_on(f"xx{A}a{UNKNOWN}", allowed)[A], ["a", "ay"]) == "?-"
    assert verdicts(checks_on(A)[A], ["-1.5", "a"]) == "+-"
    assert checks_on("x" + A, listing(["xa"])) == {A: LISTED}
    assert checks_on("z" + A, allowed) == checks_on(A, ANY) == checks_on("xay", allowed) == {}


def test_a_search_in_text_is_a_guard_only_for_marks():
    assert verdicts(membership(A, "ab").true[A], ["a", "ba", "c"]) == "+?-"
    assert membership(A, UNKNOWN).true == membership(A, join([None, Api("os")])).true == {A: LISTED}
    assert membership(A, "a" + UNKNOWN).true == membership(A, join(["ab", "cd"])).true == membership(A, A).true == {}
    assert verdicts(search("..", A).false[A], ["a.b", "a..b"]) == "+-"
    assert [search(item, A).false for item in ("a", "", UNKNOWN, 1)] == [{}] * 4


@pytest.mark.parametrize(
    ("kind", "before", "quote"),
    [
        ("command", "a 'b' \"c\" ", ""),
        ("command", 'a "\'" \'"', "'"),
        ("command", "a '\"' \"'", '"'),
        ("command", r"a \" \' ", ""),
        ("command", 'a "$(b ', ""),
        ("command", 'a "$(b (c) ', ""),
        ("command", 'a "$(b) (', '"'),
        ("command", 'a "`b ', ""),
        ("command", 'a "`b` ', '"'),
        ("command", "a # it's\nb ", ""),
        ("command", 'a " # b" "', '"'),
        ("code", "a('b\\'', \"", '"'),
        ("code", "// it's\na(", ""),
        ("query", "-- it's\nSELECT 'a\\', `", "`"),
    ],
)
def test_which_quote_is_open(kind, before, quote):
    assert open_quote(before, kind) == quote
