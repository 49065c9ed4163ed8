"""Time the server from an edit to its findings, against a cold `skilllint check` of the same skill.

    python benchmarks/server.py CORPUS [--edits N] [--seed N]

CORPUS is a folder of skills, which are ranked by the bytes of their SKILL.md and scripts. The median one and the
largest get N edits of each kind, in a real server that has checked the skill once. Each is made at a place that the
seed chooses, in a script that some entry point runs, and is then undone.

An edit has two times. Its findings are *shown* when the editor has this version's, and no later message changes the
rule, place or text of any. The server is *done* when it has nothing more to follow. All times are processor time, which
is read from Linux's /proc for the server.
"""

import argparse
import compileall
import os
import random
import statistics
import subprocess
import sys
import sysconfig
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import skilllint
from skilllint.catalogue.data import Catalogue
from skilllint.run.analysis import analyse
from skilllint.skill.discovery import find_skills
from skilllint.skill.ignores import Ignores
from skilllint.skill.misnamed import load_for_check
from skilllint.skill.model import Skill, SkillFile

sys.path.append(str(Path(__file__).parents[1] / "tests/helpers"))
import typing_in
from editor import Editor

COLD_RUNS = 3
TRIES = 20  # for each edit that is wanted

Edit = Callable[[SkillFile, random.Random], str | None]


class Kind(NamedTuple):
    title: str
    edit: Edit
    adds_finding: bool = False  # then an edit that adds none, as in a function that nothing calls, is not counted
    mend: Callable[[str, str], str] | None = None  # a second edit, which is the one that is timed


class Timed(NamedTuple):
    shown: float
    done: float
    adds_finding: bool


PROSE = Kind("A sentence in SKILL.md", lambda file, chance: f"{file.text}\nThis is step {chance.randrange(99)}.\n")
KINDS = (
    Kind("A finding, in a function", typing_in.finding_in_function, adds_finding=True),
    Kind("A finding, at the top level", typing_in.finding_at_top_level, adds_finding=True),
    Kind("A finding, mended in place", typing_in.finding_in_function, True, typing_in.mended),
    Kind("A finding, cut off by a `return` above it", typing_in.finding_in_function, True, typing_in.cut_off),
    Kind("A changed string at the top level", typing_in.text_at_top_level),
    Kind("A half-written line", typing_in.half_written),
    Kind("A comment", typing_in.comment),
    PROSE,
)


def size_of(skill: Skill) -> int:
    return sum(len(file.data) for path, file in skill.files.items() if path == skill.manifest or file.language)


def scripts_that_run(skill: Skill) -> list[SkillFile]:
    scripts = analyse(skill, Catalogue()).scripts
    paths = {path for script in scripts for path in (script.path, *(load.path for load in script.loads))}
    return [file for path, file in skill.files.items() if path in paths and typing_in.can_edit(file)]


def cold_seconds(folder: str) -> float:
    process = subprocess.Popen(["skilllint", "check", "--isolated", "--no-cache", folder], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, 1):
        sys.exit(f"the check of {folder} exited with {process.returncode}")
    return usage.ru_utime + usage.ru_stime


def spent_seconds(editor: Editor) -> float:
    threads = Path(f"/proc/{editor.process.pid}/task").glob("*/schedstat")
    return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9


def on_show(editor: Editor) -> list[str]:
    every = ((uri, found) for uri, told in editor.published.items() for found in told["diagnostics"])
    return sorted(repr((uri, found["code"], found["range"], found["message"])) for uri, found in every)


def timed(editor: Editor, manifest: Path, file: Path, text: str) -> Timed:
    uri, before = file.as_uri(), on_show(editor)
    states: list[tuple[float, object]] = []

    def note() -> None:
        seconds = spent_seconds(editor) - start
        state = on_show(editor), editor.published[uri].get("version")
        if not states or state != states[-1][1]:
            states.append((seconds, state))

    start = spent_seconds(editor)
    editor.type(file, text, wait=False)
    editor.finish(manifest, note)
    return Timed(states[-1][0], spent_seconds(editor) - start, len(on_show(editor)) > len(before))


def times_of(kind: Kind, editor: Editor, skill: Skill, files: list[SkillFile], count: int, seed: int) -> list[Timed]:
    chance, manifest = random.Random(f"{seed} {kind.title}"), Path(skill.root, skill.manifest)
    times: list[Timed] = []
    for _ in range(count * TRIES if files else 0):
        (file,) = chance.choices(files, [len(each.data) + 1 for each in files])
        if (text := kind.edit(file, chance)) is None:
            continue
        place = Path(skill.root, file.path)
        if place.as_uri() not in editor.texts:
            editor.open(place, file.text)
            editor.finish(manifest)
        result = timed(editor, manifest, place, text)
        if result.adds_finding or not kind.adds_finding:
            times.append(timed(editor, manifest, place, kind.mend(text, file.language or "")) if kind.mend else result)
        timed(editor, manifest, place, file.text)
        if len(times) == count:
            break
    return times


def row(title: str, times: list[Timed], cold: float) -> str:
    shown, done = [each.shown / cold for each in times], [each.done / cold for each in times]
    figures = " | ".join(f"{statistics.median(ratios):.2f}, {max(ratios):.2f}" for ratios in (shown, done))
    return f"| {title} | {figures} | {sum(ratio <= 1 / 3 for ratio in shown)} of {len(times)} |"


def table(title: str, skill: Skill, count: int, seed: int) -> Iterator[str]:
    folder, scripts = Path(skill.root), scripts_that_run(skill)
    cold = min(cold_seconds(skill.root) for _ in range(COLD_RUNS))
    yield f"\n{title}: {folder.name}, of whose scripts {len(scripts)} run. A cold check takes {cold:.2f} s.\n"
    yield "| Edit | Shown: median, worst | Done: median, worst | Shown within a third |\n|---|---|---|---|"
    every: list[Timed] = []
    with Editor(folder, "--isolated") as editor:
        editor.open(folder / skill.manifest)
        for kind in KINDS:
            files = [skill.files[skill.manifest]] if kind is PROSE else scripts
            if times := times_of(kind, editor, skill, files, count, seed):
                every += times
                yield row(kind.title, times, cold)
        if problems := editor.messages():
            sys.exit("\n".join(problems))
    yield row("All", every, cold)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--edits", type=int, default=12, metavar="N", help="of each kind")
    parser.add_argument("--seed", type=int, default=1, metavar="N")
    options = parser.parse_args()
    corpus, ignores = options.corpus.absolute(), Ignores()
    os.environ["PATH"] = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
    compileall.compile_dir(skilllint.__path__[0], quiet=1)  # or a cold check would pay for compiling
    folders = [path for path in find_skills([corpus], None, ignores) if path.is_dir()]
    ranked = sorted(folders, key=lambda folder: size_of(load_for_check(folder, ignores)))
    for title, folder in (("Median", ranked[len(ranked) // 2]), ("Largest", ranked[-1])):
        for line in table(title, load_for_check(folder, ignores), options.edits, options.seed):
            print(line, flush=True)


if __name__ == "__main__":
    main()
