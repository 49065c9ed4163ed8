"""Time `skilllint check` against ShellCheck and bandit, against a release, and against itself on larger input.

    python benchmarks/speed.py CORPUS RELEASE [--others FOLDER]

CORPUS and FOLDER hold skills, and RELEASE is the `skilllint` program of the release to compare with. `shellcheck` and
`bandit` must be on PATH. Every figure is a ratio within this one run.
Peak memory is that of the largest single process, and needs a POSIX system.
"""

import argparse
import compileall
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import skilllint
from skilllint.engine.syntax import grammar_of, parse
from skilllint.run.workers import cores
from skilllint.skill.discovery import find_skills

SKILLLINT = str(Path(sysconfig.get_path("scripts"), "skilllint"))
HEADER = "---\nname: {name}\ndescription: A skill to time.\nmetadata:\n  lucia.tier: read\n---\n"
SHELL = """\
pool_{n}() {{
  local pool=$1
  [[ $pool =~ ^[a-z]+$ ]] || exit 2
  zpool status "$pool" | grep -c ONLINE
  for disk in /dev/sd?; do smartctl -H "$disk"; done
}}
pool_{n} "$1"
df -h $2
"""
PYTHON = """\
import subprocess
import sys

def logs_{n}(unit):
    if unit not in ("nginx", "sshd"):
        sys.exit("unknown unit")
    return subprocess.run(["journalctl", "-u", unit], capture_output=True, text=True).stdout

print(logs_{n}(sys.argv[1]).splitlines()[-5:])
"""
LONG_SCRIPT_REPEATS = 200


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def measure(command: Sequence[str | Path], repeats: int = 1) -> Cost:
    """The quickest of some runs of a linter. Exit code 1 only means that it found something."""
    costs = []
    for _ in range(repeats):
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in (0, 1):
            sys.exit(f"{command[0]} exited with {process.returncode}")
        unit = 1 if sys.platform == "darwin" else 1024
        costs.append(Cost(time.perf_counter() - start, usage.ru_maxrss * unit / 1e6))
    return min(costs)


def check(path: Path, *options: str, repeats: int = 1) -> Cost:
    return measure([SKILLLINT, "check", "--isolated", *options, path], repeats)


def scripts(skills: Iterable[Path], suffix: str) -> list[Path]:
    return sorted({file for skill in skills for file in skill.rglob(f"*{suffix}") if file.is_file()})


def peer(skills: Sequence[Path], repeats: int = 1) -> float:
    """What a user would run instead."""
    tools = ((["shellcheck"], scripts(skills, ".sh")), (["bandit", "-q"], scripts(skills, ".py")))
    return sum(measure([*tool, *files], repeats).seconds for tool, files in tools if files)


def parsing_alone(skills: Sequence[Path]) -> float:
    files = [(file, "shell") for file in scripts(skills, ".sh")] + [(file, "python") for file in scripts(skills, ".py")]
    start = time.perf_counter()
    for file, language in files:
        parse(file.read_bytes(), grammar_of(language))
    return time.perf_counter() - start


def write_skill(folder: Path, repeats: int) -> Path:
    (folder / "scripts").mkdir(parents=True)
    (folder / "SKILL.md").write_text(HEADER.format(name=folder.name))
    (folder / "scripts/pools.sh").write_text("#!/bin/bash\n" + "".join(SHELL.format(n=n) for n in range(repeats)))
    (folder / "scripts/logs.py").write_text("".join(PYTHON.format(n=n) for n in range(repeats)))
    return folder


def row(what: str, ratio: float, target: str, ours: float, theirs: float) -> None:
    print(f"| {what} | {ratio:.2f} | {target} | {ours:.2f} s, {theirs:.2f} s |", flush=True)


def against_release(name: str, folder: Path, release: str) -> None:
    for cores_used, options in (("all cores", ()), ("one core", ("--jobs", "1"))):
        command = ("check", "--isolated", "--no-cache", *options, folder)
        rounds = [[measure([program, *command]).seconds for program in (SKILLLINT, release)] for _ in range(2)]
        ours, theirs = map(min, zip(*rounds, strict=True))
        row(f"{name}, cold, {cores_used}: times faster than the release", theirs / ours, "at least 1.5", ours, theirs)


def report(corpus: Path, release: str, other_skills: Path | None, scratch: Path) -> None:
    skills = find_skills([corpus])
    counts = f"{len(skills)} skills, {len(scripts(skills, '.sh'))} .sh and {len(scripts(skills, '.py'))} .py files"
    print(f"{counts}; {cores()} cores; Python {sys.version.split()[0]}\n")
    print("| Measure | Ratio | Target | skilllint, the other |\n|---|---|---|---|")

    check(corpus)  # fills the cache, and the system's cache of the files
    against_release("Corpus", corpus, release)
    if other_skills:
        against_release("Other repositories", other_skills, release)
    others, floor = peer(skills, repeats=2), parsing_alone(skills)
    cold, warm = check(corpus, "--no-cache", repeats=2), check(corpus, repeats=2)
    serial = check(corpus, "--no-cache", "--jobs", "1")
    row("Corpus, cold: times faster than the peer", others / cold.seconds, "at least 5", cold.seconds, others)
    row("Corpus, warm: times faster than the peer", others / warm.seconds, "at least 25", warm.seconds, others)
    row("Corpus, cold, one core: times faster than the peer", others / serial.seconds, "", serial.seconds, others)
    row("Corpus, one core: times slower than parsing alone", serial.seconds / floor, "", serial.seconds, floor)

    short = check(write_skill(scratch / "short", LONG_SCRIPT_REPEATS), "--no-cache", repeats=3).seconds
    long = check(write_skill(scratch / "long", 10 * LONG_SCRIPT_REPEATS), "--no-cache", repeats=3).seconds
    row("Scripts ten times longer: times as long", long / short, "at most 12", long, short)

    print(f"\nPeak memory of a process (target: under 500 MB): {cold.megabytes:.0f} MB.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("release")
    parser.add_argument("--others", type=Path)
    arguments = parser.parse_args()
    corpus = arguments.corpus
    if not corpus.is_dir():
        parser.error(f"{corpus} is not a folder")
    if missing := [tool for tool in ("shellcheck", "bandit", arguments.release) if not shutil.which(tool)]:
        parser.error(f"not on PATH: {', '.join(missing)}")
    compileall.compile_dir(skilllint.__path__[0], quiet=1)  # as pip did for bandit; an editable install may lack it
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["SKILLLINT_CACHE_DIR"] = os.path.join(scratch, "cache")
        report(corpus, arguments.release, arguments.others, Path(scratch))


if __name__ == "__main__":
    main()
