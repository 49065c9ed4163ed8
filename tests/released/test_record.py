import json

import pytest
from support import ROOT

from tests.released.record import breaks, make_record


def test_nothing_that_a_release_offered_is_gone(release, tmp_path):
    recorded = json.loads((release / "record.json").read_bytes())
    broken = list(breaks(recorded, make_record(release, ROOT, tmp_path)))
    assert not broken, "\n".join(broken)


OLD = {"flags": {"-v": {}}, "choices": ["text"], "exit code": 1, "required": ["a"], "types": ["string"]}


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"flags": {"-v": {}, "-q": {}}, "choices": ["html", "text"], "required": [], "more": 1}, []),
        ({"flags": {}}, ["check > flags: -v is gone"]),
        ({"choices": ["html"]}, ["check > choices: text is gone"]),
        ({"exit code": 2}, ["check > exit code: 1 became 2"]),
        ({"required": ["a", "b"]}, ["check > required: b is new"]),
        ({"types": ["array"]}, ["check > types: array is new"]),
    ],
)
def test_only_what_would_fail_a_caller_is_a_break(change, expected):
    assert list(breaks({"check": OLD}, {"check": OLD | change})) == expected
