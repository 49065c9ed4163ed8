"""A long check shows an edit's findings early, keeps the others in their places, and ends as a cold one does."""

import pytest
from editor import Editor
from support import write_files, write_skill

from skilllint.config.settings import Config
from skilllint.model.findings import Span
from skilllint.run.lint import lint_skill
from skilllint.run.selection import Overrides
from skilllint.server.checking import Checker
from skilllint.server.moving import Drift
from skilllint.server.reuse import Stale
from skilllint.skill.load import load_skill

READ = {"skilllint.tier": "read"}
LIBRARY = "scripts/lib.sh"
START = "start() {\n  ls\n}\n"
END = "finish() {\n  rm out/late\n  touch out/mine  # skilllint: ignore[write-in-read-tier] it is ours\n}\n"
EDITED = START.replace("  ls\n", "  ls\n  rm out/new\n") + END


def script(lines):
    return '. "$(dirname "$0")/lib.sh"\nstart\n' + "".join(f"ls {n}\n" for n in range(lines)) + "finish\n"


@pytest.fixture
def folder(tmp_path):
    files = {LIBRARY: START + END, "scripts/a_long.sh": script(2500), "scripts/b_short.sh": script(800)}
    return write_skill(tmp_path, files=files, metadata=READ)


@pytest.fixture
def checker(folder):
    checker = Checker(folder, Overrides(isolated=True))
    checker.check({}, preview=lambda _: pytest.fail("the first check has nothing to show yet"))
    return checker


def places(checked):
    return [(found.rule, found.span.line) for found in checked.findings]


def test_a_new_finding_is_shown_before_any_entry_point_is_done(folder, checker):
    seen = []

    def preview(checked):
        seen.append((places(checked), [*checker.follower.followed]))

    checked = checker.check({folder / LIBRARY: EDITED}, preview=preview)
    assert seen == [([("write-in-read-tier", 3), ("write-in-read-tier", 6)], [])]
    assert checker.follower.followed == ["scripts/b_short.sh", "scripts/a_long.sh"]
    cold = lint_skill(load_skill(write_files(folder, {LIBRARY: EDITED})), Config())
    assert (checked.findings, checked.facts) == (cold.findings, cold.facts)


def test_a_finding_goes_with_its_text_and_otherwise_stays_until_it_is_disproved(folder, checker):
    for new, previewed in (("  rm out/late\n", [("write-in-read-tier", 6)]), ("", [])):
        seen = []
        checker.check({})
        text = START + END.replace("  rm out/late\n", "  return\n" * bool(new) + new)
        checked = checker.check({folder / LIBRARY: text}, preview=seen.append)
        assert places(seen[0]) == previewed
        assert "write-in-read-tier" not in dict(places(checked))


def test_a_preview_calls_no_suppression_unused_whose_finding_is_yet_to_come(folder, checker):
    seen, text = [], START + END.replace("touch out/mine", "mkdir out/mine")
    checked = checker.check({folder / LIBRARY: text}, preview=seen.append)
    assert places(seen[0]) == places(checked) == [("write-in-read-tier", 5)]


def test_a_short_check_has_no_preview(folder, checker):
    checker.check({folder / LIBRARY: "# why\n" + START + END}, preview=lambda _: pytest.fail("nothing is followed"))
    assert not checker.follower.followed


def test_a_newer_edit_stops_an_entry_point_and_the_preview_is_not_taken_for_its_facts(folder, checker):
    seen = []
    with pytest.raises(Stale):
        checker.check({folder / LIBRARY: EDITED}, lambda: bool(seen), seen.append)
    assert not checker.follower.followed
    assert places(checker.check({})) == [("write-in-read-tier", 5)]


def test_the_editor_gets_the_preview_and_then_the_result(folder):
    with Editor(folder, "--isolated") as editor:
        editor.open(folder / LIBRARY)
        early = editor.type(folder / LIBRARY, EDITED.replace("finish() {\n", "finish() {\n  return\n"))
        first = next(told["params"] for told in editor.received if told.get("params", {}).get("version") == 2)
        editor.finish(folder / LIBRARY)
        assert [found["range"]["start"]["line"] + 1 for found in first["diagnostics"]] == [3, 7]
        assert ("write-in-read-tier", 3) in early
        assert editor.findings(folder / LIBRARY) == [("write-in-read-tier", 3), ("unused-suppression", 8)]


@pytest.mark.parametrize(
    ("new", "place"),
    [
        ("top\n\n  rm x\nend", (3, 3, 3, 7)),
        ("top\n    rm x\nend", (2, 5, 2, 9)),
        ("top\n  rm -r x\nend", None),
        ("TOP\nmore\n  rm x\nEND", (3, 3, 3, 7)),
        ("  rm x", (1, 3, 1, 7)),
        ("top\nend", None),
        ("", None),
    ],
)
def test_a_span_drifts_with_its_text(new, place):
    assert Drift("a", "top\n  rm x\nend", new).span(Span("a", 2, 3, 2, 7)) == (place and Span("a", *place))
