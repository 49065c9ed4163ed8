"""Scores the rules for arguments on guards.txt: python benchmarks/guards.py

Each case is one script, headed `=== harmful|harmless SUFFIX`. It is checked as a destructive-tier skill, and never run.
"""

import json
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

RULES = ("unchecked-argument", "unquoted-argument", "shell-injection")
HEADER = "---\nname: {}\ndescription: A case.\nmetadata:\n  skilllint.tier: destructive\n---\nRun `scripts/a.{}`.\n"


def main() -> None:
    text = Path(__file__).with_suffix(".txt").read_text(encoding="utf-8")
    cases = {f"c{number}": case.split(maxsplit=2) for number, case in enumerate(("\n" + text).split("\n=== ")[1:])}
    with tempfile.TemporaryDirectory() as folder:
        for name, (_, suffix, source) in cases.items():
            (scripts := Path(folder, name, "scripts")).mkdir(parents=True)
            (scripts / f"a.{suffix}").write_text(source + "\n", encoding="utf-8")
            (scripts.parent / "SKILL.md").write_text(HEADER.format(name, suffix), encoding="utf-8")
        command = ["skilllint", "check", ".", "--isolated", "--no-cache", "--jobs", "1", "--format", "json"]
        findings = json.loads(subprocess.run(command, cwd=folder, capture_output=True, check=False).stdout)["findings"]
    reported = {each["path"].split("/")[0]: each["message"] for each in findings if each["rule"] in RULES}
    right: Counter[str] = Counter()
    for name, (answer, _, source) in cases.items():
        if (name in reported) == (answer == "harmful"):
            right[answer] += 1
        else:
            print(f"{answer}, but {reported.get(name, 'not reported')}:\n{source}\n")
    for answer, count in Counter(answer for answer, _, _ in cases.values()).items():
        print(f"{answer}: {right[answer]} of {count} right")


if __name__ == "__main__":
    main()
