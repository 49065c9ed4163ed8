import json

from skilllint.report import streams


def test_long_json_is_written_in_parts_with_no_workflow_command(monkeypatch):
    parts = []
    monkeypatch.setattr(streams, "write", parts.append)
    rows = ["##[error]"] * 50_000
    streams.print_json({"rows": rows})
    text = "".join(parts)
    assert json.loads(text) == {"version": 1, "rows": rows}
    assert "##[" not in text
    assert max(map(len, parts)) < len(text) / 4
