"""Where a position in some code lies in the user's files, and what is read from its syntax tree."""

import pytest

from skilllint.engine import ir, limits, syntax
from skilllint.engine.document import Document
from skilllint.engine.literals import Escapes, unescaped
from skilllint.engine.source import Source
from skilllint.languages import load_language
from skilllint.model.findings import Span
from skilllint.model.holes import UNKNOWN


def position(source, part, which=0):
    start = -1
    for _ in range(which + 1):
        start = source.data.index(part.encode(), start + 1)
    return start, start + len(part.encode())


def embedded(text, code, call, literal=None):
    outer = Source("a.py", "python", text)
    return outer.embed(code, "shell", position(outer, call), literal and position(outer, literal))


def document(text, language="python"):
    return Document(Source("a", language, text), load_language(language))


def test_columns_count_characters_from_one():
    source = Source("a.py", "python", "a\né = (b,\n  cd)\n")
    assert source.span(position(source, "(b,\n  cd)")) == Span("a.py", 2, 5, 3, 6)


def test_a_hole_is_read_back_but_a_name_that_is_spelt_like_another_is_not():
    text = f"é {UNKNOWN} __hole000041__"
    source = Source("a.py", "python", text)
    assert source.at((0, len(source.data))) == text


@pytest.mark.parametrize(("which", "column"), [(0, 10), (1, 14), (2, 18)])
def test_repeated_text_in_embedded_code_is_told_apart(which, column):
    inner = embedded("ls; run('ls; ls; ls')\n", "ls; ls; ls", "run('ls; ls; ls')", "'ls; ls; ls'")
    assert inner.span(position(inner, "ls", which)) == Span("a.py", 1, column, 1, column + 2)


def test_text_that_the_outer_line_has_less_often_stands_at_its_last_place():
    inner = embedded("run('ls;' * 2)\n", "ls;ls;", "run('ls;' * 2)", "'ls;'")
    assert inner.span(position(inner, "ls", 1)) == Span("a.py", 1, 6, 1, 8)


def test_code_that_is_not_written_out_stands_at_its_call():
    inner = embedded("a\nb = run(\n  code)\n", "ls\nrm", "run(\n  code)")
    assert {inner.span(position(inner, word)) for word in ("ls", "rm", "")} == {Span("a.py", 2, 5, 3, 8)}


@pytest.mark.parametrize(("opening", "start"), [("'''", "\n"), ("'''\\", "")])
def test_the_lines_of_embedded_code_follow_those_of_its_literal(opening, start):
    literal = f"{opening}\nls\n  r\\x6d\n'''"
    inner = embedded(f"a\nb = run({literal})\nc\n", f"{start}ls\n  rm\n", f"run({literal})", literal)
    assert inner.span(position(inner, "ls")) == Span("a.py", 3, 1, 3, 3)
    assert inner.span(position(inner, "rm")) == Span("a.py", 4, 3, 4, 8)


def test_a_literal_may_end_after_its_call_but_its_code_ends_with_it():
    inner = embedded("a\nsh <<E\nls\nrm\nE\nrm\nrm\n", "ls\nrm\n\n\nrm", "sh <<E", "ls\nrm")
    assert [inner.span(position(inner, "rm", which)).line for which in (0, 1)] == [4, 4]


@pytest.mark.parametrize(
    ("call", "literal"),
    [
        ("f('''a\nb''')", "'''a\nb'''"),
        ("f('''long\ntext''', '''a\nb''')", "'''long\ntext'''"),
        ("f('''a\nb''', '''long\ntext''')", "'''long\ntext'''"),
        ("f('a long text', '''a\nb''')", "'''a\nb'''"),
        ("f(\n'a')", "'a'"),
        ("f(\n 'a')", None),
        ("f(\nb)", None),
        ("f('a')", None),
        ("'a'", "'a'"),
    ],
)
def test_the_literal_that_holds_the_code_of_a_call(call, literal):
    parsed = document(f"# {'-' * 40}\nx = {call}\n")
    found = parsed.literal_in(position(parsed.source, call))
    assert (found and parsed.source.at(found)) == literal


def test_a_position_that_is_no_node_is_taken_for_the_literal():
    parsed = document("x = f('abc', d)\n")
    assert (parsed.literal_in((5, 9)), parsed.literal_in(ir.NOWHERE)) == ((5, 9), None)


def test_a_document_that_takes_too_long_has_no_tree(monkeypatch):
    monkeypatch.setattr(limits, "PARSE_SECONDS", -1)
    parsed = document("a = 1\n" * 400)
    assert (parsed.root, parsed.literal_in((0, 1))) == (None, (0, 1))
    with pytest.raises(limits.LimitError, match="too long to parse"):
        _ = parsed.program


@pytest.mark.parametrize(("seconds", "per_mib"), [(5, 0), (0, 5000)])
def test_the_time_to_parse_is_a_fixed_part_and_one_for_the_size(monkeypatch, seconds, per_mib):
    monkeypatch.setattr(limits, "PARSE_SECONDS", seconds)
    monkeypatch.setattr(limits, "PARSE_SECONDS_PER_MIB", per_mib)
    assert syntax.parse(b"a = 1\n" * 400, syntax.grammar_of("python")).root_node.child_count == 400


@pytest.mark.parametrize(
    ("language", "text", "lines"),
    [
        ("python", "a = 1\n", []),
        ("python", "a = 1\nb = 1 $ 2\nc = 1\nd = 1 $ 2\n", [2, 4]),
        ("javascript", "a = 1;\nif (a { b }\n", [2]),
        ("python", "a = 'é'\né = 1\n", []),
        ("python", "a = 1\n# \uff41\n\uff41 = 2\n", [3]),
        ("python", "\n\n\n\n\n\n\uff41 = 2\n", [7]),
        ("javascript", "let a = '\\u0061';\n\\u0061 = 2;\n", [2]),
    ],
)
def test_the_lines_that_can_not_be_trusted(language, text, lines):
    parsed = document(text, language)
    assert [parsed.source.span(at).line for at in parsed.program.errors] == lines


@pytest.mark.parametrize(
    ("written", "kept", "dropped"),
    [(r"a\tb", "a\tb", "a\tb"), (r"\x41\u0042\103", "ABC", "ABC"), (r"\q", r"\q", "q"), ("a\\\nb", "ab", "ab")],
)
def test_escapes(written, kept, dropped):
    dialects = [Escapes("t\n", "xHH|uH{4}|[0-7]{3}", keeps_unknown) for keeps_unknown in (True, False)]
    assert [unescaped(written, each) for each in dialects] == [kept, dropped]
