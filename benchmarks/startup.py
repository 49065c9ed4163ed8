"""Time the two runs that are mostly starting up: the gate on a call that runs no skill, and a check of one small skill.

    python benchmarks/startup.py RELEASE [SKILL...] [--rounds N]

RELEASE is the `skilllint` program of the release to compare the gate with. `shellcheck` and `bandit` must be on PATH.
Each SKILL is timed besides the benchmark's own. Run it from a plain install, since an editable one adds to every start.
Each figure is processor time, and the best of the rounds. In a round every command runs once, so that a busy spell hits
all alike.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from speed import SKILLLINT, scripts, write_skill

LINES = (
    "echo hi",
    "cd src && python3 -m pytest -q 2>&1 | tail -n 20",
    'ls "$HOME"',
    'for f in src/*.py; do echo "$f: $(wc -l < "$f")"; done',
    "git commit -m 'fix(cli): exit 2'",  # this is proved by the catalogue
    "python3 -c 'print(1)'",  # and this by nothing but the full analysis
)
SCHEMA = {"type": "object", "properties": {"unit": {"type": "string", "enum": ["nginx", "sshd"]}}, "required": ["unit"]}


class Run(NamedTuple):
    command: tuple[str | Path, ...]
    stdin: str = ""
    exit_codes: tuple[int, ...] = (0, 1)  # for a linter, 1 only means that it found something


class Comparison(NamedTuple):
    what: str
    target: float
    ours: Run
    theirs: tuple[Run, ...]


def processor_seconds(run: Run, cwd: Path) -> float:
    with tempfile.TemporaryFile() as stdin:
        stdin.write(run.stdin.encode())
        stdin.seek(0)
        quiet = subprocess.DEVNULL
        process = subprocess.Popen(run.command, cwd=cwd, stdin=stdin, stdout=quiet, stderr=quiet)
        _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in run.exit_codes:
        sys.exit(f"{run.command[0]} exited with {process.returncode}")
    return usage.ru_utime + usage.ru_stime


def gate(line: str, release: str, project: Path) -> Comparison:
    event = {"hook_event_name": "PreToolUse", "cwd": str(project), "tool_name": "Bash", "tool_input": {"command": line}}
    ours, theirs = (
        Run((each, "gate", "--host", "claude-code"), json.dumps(event), (0,)) for each in (SKILLLINT, release)
    )
    shown = line.replace("|", r"\|")
    return Comparison(f"Gate, `{shown}`: times faster than the release", 2.5, ours, (theirs,))


def check(what: str, skill: Path) -> Comparison:
    tools = {".sh": ("shellcheck",), ".py": ("bandit", "-q")}
    peer = tuple(Run((*tool, *files)) for suffix, tool in tools.items() if (files := scripts([skill], suffix)))
    ours = Run((SKILLLINT, "check", "--isolated", "--no-cache", skill))
    return Comparison(f"{what}, cold: times faster than the peer", 1.3, ours, peer)


def with_schema(skill: Path) -> Path:
    manifest = skill / "SKILL.md"
    setting = f"metadata:\n  parameters_schema: '{json.dumps(SCHEMA)}'\n"
    manifest.write_text(manifest.read_text().replace("metadata:\n", setting))
    return skill


def report(release: str, project: Path, skills: list[Path], rounds: int) -> None:
    (project / "src").mkdir()
    comparisons = [
        *(gate(line, release, project) for line in LINES),
        check("One small skill", write_skill(project / ".claude/skills/small", 1)),
        check("The same with a `parameters_schema`", with_schema(write_skill(project / ".claude/skills/schema", 1))),
        *(check(f"`{skill.name}`", skill.resolve()) for skill in skills),
    ]
    times: dict[Run, list[float]] = {run: [] for each in comparisons for run in (each.ours, *each.theirs)}
    for _ in range(rounds + 1):  # the first writes any bytecode that is missing
        for run, seconds in times.items():
            seconds.append(processor_seconds(run, project))
    print("| Measure | Ratio | Target | skilllint, the other |\n|---|---|---|---|")
    for each in comparisons:
        ours, theirs = min(times[each.ours][1:]), sum(min(times[run][1:]) for run in each.theirs)
        print(f"| {each.what} | {theirs / ours:.2f} | at least {each.target} | {ours:.3f} s, {theirs:.3f} s |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("release")
    parser.add_argument("skills", nargs="*", type=Path)
    parser.add_argument("--rounds", type=int, default=10)
    arguments = parser.parse_args()
    if missing := [tool for tool in ("shellcheck", "bandit", arguments.release) if not shutil.which(tool)]:
        parser.error(f"not found: {', '.join(missing)}")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryDirectory() as scratch:
        release = os.path.abspath(shutil.which(arguments.release) or "")
        report(release, Path(scratch), arguments.skills, arguments.rounds)


if __name__ == "__main__":
    main()
