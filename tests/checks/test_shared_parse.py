"""The analysis, the checks, the suppressions and the fixes read one parse of each file."""

from collections import Counter

import pytest
from checking import in_memory, lines

from skilllint.config.settings import Config
from skilllint.engine import syntax
from skilllint.fixes import fix_skill
from skilllint.run.lint import judge, lint_skill

SHELL = "df $1\ndu $2  # skilllint: ignore[unquoted-argument] a list of folders\n"
PYTHON = '# It runs in the sandbox.\nif __name__ == "__main__":\n    print(1)\n'


@pytest.fixture
def parses(monkeypatch):
    """How often each text reaches a parser."""
    counts = Counter()
    real = syntax.Parser

    class Counting:
        def __init__(self, grammar):
            self.parser = real(grammar)

        def parse(self, data):
            counts[data.decode()] += 1
            return self.parser.parse(data)

    monkeypatch.setattr(syntax, "Parser", Counting)
    return counts


def test_each_version_of_a_file_is_parsed_once(parses):
    metadata = {"lucia.tier": "read", "lucia.execution": "sandbox"}
    skill = in_memory({"scripts/a.sh": SHELL, "scripts/b.py": PYTHON}, metadata)
    report = lint_skill(skill, Config())
    assert report.suppressed == 1
    assert lines(report.findings, "unrunnable-script") == ["warning demo/scripts/b.py:2"]
    fixed = fix_skill(skill, lambda version: judge(version, Config()).findings, unsafe=False)
    assert fixed == {"scripts/a.sh": SHELL.replace("$1", '"$1"').encode()}
    assert parses == {SHELL: 1, PYTHON: 1, fixed["scripts/a.sh"].decode(): 1}
