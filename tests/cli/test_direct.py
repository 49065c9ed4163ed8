"""A line that is read without typer means what typer takes it to mean, and loads no more than it needs."""

import json
import sys

import pytest
from support import run, write_skill
from typer.testing import CliRunner

from skilllint.cli.app import app_for
from skilllint.cli.check import run_check
from skilllint.cli.direct import run_directly
from skilllint.gate.answer import Answer

READ_DIRECTLY = [
    "check",
    "check a b/c --no-cache",
    "check --isolated --format json --format=concise a",
    "check --target lucia --target=zeno,luna --config one.toml --config two.toml",
    "check --pre-commit a=b c",
    "check --jobs 3 --jobs=12",
    "gate --host codex",
    "gate --no-ask --host=lectic --skills a --skills b --config c.toml",
]
LEFT_TO_TYPER = [
    "",
    "check --help",
    "check --fix",
    "check --jobs 0",
    "check --jobs all",
    "check --format xml",
    "check --format",
    "check --no-cache=1",
    "check -- a",
    "check --config --isolated",
    "check --pre-commit -x.txt",
    "gate",
    "gate --host nobody",
    "gate --host codex more",
]


@pytest.mark.parametrize("line", READ_DIRECTLY)
def test_both_readers_agree(line, monkeypatch):
    calls = []

    def check(**options):
        calls.append({name: value or None for name, value in (run_check.__kwdefaults__ | options).items()})

    def answer(host, skills, config, may_ask):
        calls.append((host, list(skills), config, may_ask))
        return Answer()

    app = app_for(line.split()[0])
    monkeypatch.setattr("skilllint.cli.checking.run_check", check)
    monkeypatch.setattr("skilllint.cli.check.run_check", check)
    monkeypatch.setattr("skilllint.gate.answer.answer", answer)
    monkeypatch.setattr("skilllint.report.streams.run_command", lambda command: command())
    monkeypatch.setattr("gc.freeze", lambda: None)
    assert CliRunner().invoke(app, line.split()).exit_code == 0
    with pytest.raises(SystemExit, match="0"):
        run_directly(line.split())
    assert calls[0] == calls[1]


@pytest.mark.parametrize("line", LEFT_TO_TYPER)
def test_any_other_line_is_left_to_typer(line):
    assert run_directly(line.split()) is None


def test_a_small_skill_loads_only_what_it_needs(tmp_path):
    schema = json.dumps({"type": "object", "properties": {"pool": {"type": "string", "pattern": "^[a-z]+$"}}})
    skill = write_skill(tmp_path, files={"scripts/a.sh": "uptime\n"}, metadata={"parameters_schema": f"'{schema}'"})
    done = run(sys.executable, "-v", "-m", "skilllint", "check", skill)
    imported = {line.split("'")[1] for line in done.stderr.splitlines() if line.startswith("import '")}
    assert "skilllint.checks.plain_schema" in imported
    assert imported.isdisjoint({"typer", "jsonschema", "libcst", "rich", "skilllint.languages.python"})
    assert imported.isdisjoint({"dataclasses", "hashlib", "importlib.resources", "shutil", "tokenize"})
    assert "ast" not in imported or sys.version_info >= (3, 14)  # where `typing` loads it for a forward reference
