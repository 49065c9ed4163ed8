import pytest

from skilllint.catalogue.awk_sed import awk_uses, sed_uses
from skilllint.model.holes import UNKNOWN


@pytest.mark.parametrize(
    ("program", "found"),
    [
        ("/a/I,+2!{s,a\\,,b,2w out\n}", [("output", "out")]),
        ("\\%w%d;$e ls -l", [("shell", "ls -l")]),
        ("a\\\nw one\\\nw two\nw three", [("output", "three")]),
        ("s/[[:alpha:]/]/[/;w out", [("output", "out")]),
        ("# w out\nr in;w out", []),
        (f"{UNKNOWN},{UNKNOWN}p;s/{UNKNOWN}/w/g", []),
        ("s/a/b/ge", [("code", UNKNOWN)]),
        ("k", [("code", UNKNOWN)]),
    ],
)
def test_sed(program, found):
    assert [use[:2] for use in sed_uses(program)] == found


@pytest.mark.parametrize(
    ("program", "found"),
    [
        ('{ print a[$1 > 2], b > dir "/x" }', [("output", f"{UNKNOWN}/x")]),
        ('{ print $1,\n $2 > "out" }', [("output", "out")]),
        ("{ print $1 }\n$2 > 3", []),
        ('{ x = a / 2; print x > "out"; y = b / 2 }', [("output", "out")]),
        ('$0 ~ /["|/]>/ { print /a|b/ } # print > "out"', []),
        ('{ system("rm \\"" $1 "\\"") }', [("shell", f'rm "{UNKNOWN}"')]),
        ('{ if (ok && ("id " $1 | getline) > 0) print }', [("shell", f"id {UNKNOWN}")]),
        ('@load "filefuncs"', [("code", UNKNOWN)]),
    ],
)
def test_awk(program, found):
    assert [use[:2] for use in awk_uses(program)] == found
