"""Time the server from an edit to its findings, against a cold `skilllint check` of the same skill.

    python benchmarks/server.py CORPUS [--files N]

CORPUS is a folder of skills, which are ranked by the bytes of their SKILL.md and scripts. In the median one and the
largest, SKILL.md and each script in turn get a line added at the end, in a real server that has checked the
skill once. Both sides are processor time, which is read from Linux's /proc for the server.
"""

import argparse
import compileall
import os
import statistics
import subprocess
import sys
import sysconfig
from pathlib import Path

import skilllint
from skilllint.skill.discovery import find_skills
from skilllint.skill.ignores import Ignores
from skilllint.skill.misnamed import load_for_check

sys.path.append(str(Path(__file__).parents[1] / "tests/helpers"))
from editor import Editor

COLD_RUNS = 3
STEADY_SECONDS = 5  # a check that takes this long is run once
FEWEST_EDITS = 9


def edited_files(folder: Path, ignores: Ignores) -> list[Path]:
    skill = load_for_check(folder, ignores)
    scripts = (path for path, file in skill.files.items() if file.language and file.is_text)
    return [folder / path for path in (skill.manifest, *scripts)]


def cold_seconds(folder: Path) -> float:
    process = subprocess.Popen(["skilllint", "check", "--isolated", "--no-cache", folder], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, 1):
        sys.exit(f"the check of {folder} exited with {process.returncode}")
    return usage.ru_utime + usage.ru_stime


def spent_seconds(editor: Editor) -> float:
    threads = Path(f"/proc/{editor.process.pid}/task").glob("*/schedstat")
    return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9


def edit_seconds(folder: Path, files: list[Path]) -> list[tuple[float, Path]]:
    times = []
    with Editor(folder, "--isolated") as editor:
        for file in files:
            text = file.read_text(encoding="utf-8-sig", errors="replace")
            editor.open(file, text)
            for count in range(1, -(-FEWEST_EDITS // len(files)) + 1):
                before = spent_seconds(editor)
                editor.type(file, text + "\n" * count)
                times.append((spent_seconds(editor) - before, file))
        if problems := editor.messages():
            sys.exit("\n".join(problems))
    return times


def row(title: str, folder: Path, files: list[Path], sample: int) -> None:
    cold = cold_seconds(folder)
    if cold < STEADY_SECONDS:
        cold = min(cold, *(cold_seconds(folder) for _ in range(COLD_RUNS - 1)))
    count = min(sample or len(files), len(files))
    times = edit_seconds(folder, [files[index * len(files) // count] for index in range(count)])
    usual, (most, slowest) = statistics.median(seconds for seconds, _ in times), max(times)
    within = sum(seconds <= cold / 3 for seconds, _ in times)
    print(
        f"| {title}: {folder.name}, {len(files) - 1} scripts | {cold:.2f} s | {usual / cold:.2f} "
        f"| {most / cold:.2f} ({slowest.name}) | {within} of {len(times)} |",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--files", type=int, default=0, metavar="N", help="edit only N files, evenly spaced by path")
    options = parser.parse_args()
    corpus, ignores = options.corpus.absolute(), Ignores()
    os.environ["PATH"] = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
    compileall.compile_dir(skilllint.__path__[0], quiet=1)  # or a cold check would pay for compiling
    files = {skill: edited_files(skill, ignores) for skill in find_skills([corpus], None, ignores) if skill.is_dir()}
    ranked = sorted(files, key=lambda skill: sum(file.stat().st_size for file in files[skill]))
    print("| Skill | Cold check | Median edit | Slowest edit | Edits within a third |\n|---|---|---|---|---|")
    for title, skill in (("Median", ranked[len(ranked) // 2]), ("Largest", ranked[-1])):
        row(title, skill, files[skill], options.files)


if __name__ == "__main__":
    main()
