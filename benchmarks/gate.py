"""Which share of an assistant's command lines takes the gate's quick path.

    python benchmarks/gate.py LOG... [--list]

Each call of the `Bash` tool in these logs of Claude Code is judged in a small project with one skill, and none is run.
It is an error if the quick path passes a line in which the full analysis finds a script of that skill. `--list` prints
the lines that have no proof.
"""

import argparse
import json
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from speed import write_skill

from skilllint.catalogue.data import Catalogue
from skilllint.gate.places import Places
from skilllint.gate.quick import runs_no_skill
from skilllint.gate.scripts import find_runs
from skilllint.hooks.hook import ToolCall


def calls_in(log: Path) -> Iterator[tuple[str, str]]:
    """The id and the line of each."""
    for row in filter(bytes.strip, log.read_bytes().splitlines()):
        match json.loads(row):
            case {"message": {"content": list(blocks)}}:
                yield from ((each["id"], each["input"]["command"]) for each in blocks if each.get("name") == "Bash")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("logs", nargs="+", type=Path)
    parser.add_argument("--list", action="store_true")
    arguments = parser.parse_args()
    lines = dict(call for log in arguments.logs for call in calls_in(log)).values()  # a resumed chat repeats calls
    proved = 0
    with tempfile.TemporaryDirectory() as scratch:
        project = Path(scratch).resolve()
        skill = write_skill(project / ".claude/skills/small", 1)
        for line in lines:
            if runs_no_skill(call := ToolCall(project, (line,))):
                proved += 1
                runs = find_runs(call, Places([project], [skill.parent]), Catalogue())
                if any(run.path.resolve().is_relative_to(skill) for run in runs):
                    sys.exit(f"the quick proof missed a skill in {line!r}")
            elif arguments.list:
                print(ascii(line))
    print(f"{proved} of {len(lines)} lines take the quick path: {proved / len(lines):.0%}")


if __name__ == "__main__":
    main()
