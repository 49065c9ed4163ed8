"""What the outline must still find in a shell script whose tree was repaired."""

import pytest

from skilllint.engine import limits
from skilllint.languages import open_document
from skilllint.languages.outline import in_comment, occurrences, unbroken_rows


def shell(text):
    return open_document("a.sh", "shell", text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ls é # here\n", True),
        ("ls 'é # here'\n", False),
        ("a | b | c # here\nd > e\n", True),
        ("a | b | c '# here'\nd > e\n", False),
        ("ls # here\n\\rm x\n", True),
        ("cat <<E; ls\n# here\nE\n", False),
        ("cat <<E; ls # here\ntext\nE\n", True),
    ],
)
def test_a_comment(text, expected):
    before = text[: text.index("# here")].split("\n")
    assert in_comment(shell(text), len(before) - 1, len(before[-1])) is expected


@pytest.mark.parametrize("opening", ["cat <<E", "cat <<E; ls"])
def test_a_here_document_has_no_room_for_a_comment(opening):
    assert unbroken_rows(shell(f"ls\n{opening}\ntext\nE\nls\n")) == {1: 3}


@pytest.mark.parametrize("rest", ["", "for a in {a..z}; do ls @(a|b); done\n"])
def test_an_option_is_found_in_a_test_but_not_in_a_call(rest):
    found = occurrences(shell(f'[ "$1" = "--help" ] && ls -h\n{rest}'), "own-option")
    assert [(text, span.line, span.column) for span, text in found] == [('"--help"', 1, 10)]


def test_a_script_beyond_the_parse_limit_has_an_empty_outline(monkeypatch):
    monkeypatch.setattr(limits, "PARSE_SECONDS", -60)
    document = shell("# padding\n" * 200 + '[ "$1" = --help ]\n')
    assert (occurrences(document, "own-option"), in_comment(document, 0, 0), unbroken_rows(document)) == ([], False, {})
