"""Look for code that takes far longer to judge than its size explains.

    python benchmarks/cliffs.py [FOLDER...]

Each script under the folders is followed as an entry point by itself, and is never run. It may take 100 times as long
as parsing it, or a second, whichever is more. Then generated code is timed at two sizes. All times are the processor's.
"""

import argparse
import gc
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from skilllint.catalogue.data import Catalogue
from skilllint.engine import limits
from skilllint.model.languages import ANALYSED
from skilllint.run.analysis import analyse, analyse_script
from skilllint.skill.load import skill_from_files
from skilllint.skill.model import SkillFile

CATALOGUE = Catalogue()
HEADER = "---\nname: timed\ndescription: A skill to time.\n---\n"
OPTION_LOOPS = {
    "sh": ('while [ $# -gt 0 ]; do case "$1" in\n', '--o{0}) v{0}="$2"; shift 2;;\n', "esac; done"),
    "py": ("import sys\nfor a in sys.argv:\n  if not a: pass\n", "  elif a == '--o{0}': v{0} = a\n", ""),
    "js": ("const o = {};\nfor (const a of process.argv) switch (a) {\n", "case '{0}': o.v{0} = a; break;\n", "}"),
}
LIBRARIES = {
    "sh": ('f{0}() {{ [ -n "$1" ] && df -h /x{0}; }}\n', 'source "$(dirname "$0")/lib.sh"\nf{0} "$1"\n'),
    "py": ("def f{0}(a):\n    return a and len('x{0}')\n", "import lib\nprint(lib.f{0}(1))\n"),
}


class Timing(NamedTuple):
    share: float  # of the time that it may take
    seconds: float
    path: Path
    refused: bool


def timed(action: Callable[[], object]) -> float:
    start = time.process_time()
    action()
    return time.process_time() - start


def time_script(path: Path, file: SkillFile) -> Timing:
    parsing, gaps = timed(lambda: file.document and file.document.root), []
    seconds = parsing + timed(lambda: gaps.extend(analyse_script(file.path, {file.path: file}, CATALOGUE).gaps))
    return Timing(seconds / max(1, 100 * parsing), seconds, path, any("too far" in gap.reason for gap in gaps))


def scripts_under(folder: Path) -> Iterator[Timing]:
    for path in sorted(folder.rglob("*")):
        if path.is_file() and not path.is_symlink() and path.stat().st_size <= limits.SCRIPT_BYTES:
            file = SkillFile(f"scripts/{path.name}", path.read_bytes())
            if file.language in ANALYSED:
                yield time_script(path, file)


def time_skill(scripts: dict[str, str]) -> float:
    def follow() -> None:
        texts = {"SKILL.md": HEADER, **{f"scripts/{name}": text for name, text in scripts.items()}}
        files = [SkillFile(path, text.encode()) for path, text in texts.items()]
        analyse(skill_from_files(files, "timed", "timed"), CATALOGUE)

    return min(timed(follow) for _ in range(3))


def option_loop(suffix: str, size: int) -> dict[str, str]:
    start, arm, end = OPTION_LOOPS[suffix]
    return {f"a.{suffix}": start + "".join(map(arm.format, range(100 * size))) + end}


def on_library(suffix: str, size: int) -> dict[str, str]:
    function, script = LIBRARIES[suffix]
    library = "".join(map(function.format, range(100 * size)))
    return {f"lib.{suffix}": library, **{f"s{n}.{suffix}": script.format(n) for n in range(10 * size)}}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="*", type=Path)
    gc.set_threshold(200_000)  # as the commands do
    print("| Folder | Scripts | Refused as too costly | Over the time | Nearest to it |\n|---|---|---|---|---|")
    for folder in parser.parse_args().folders:
        if found := list(scripts_under(folder)):
            counts = (len(found), sum(each.refused for each in found), sum(each.share > 1 for each in found))
            worst = max(found)
            nearest = f"{worst.path.name}, {worst.seconds:.2f} s, {worst.share:.2f} of its time"
            print(f"| {folder} | {' | '.join(map(str, counts))} | {nearest} |", flush=True)
    print("\n| Ten times as large | Times as long |\n|---|---|")
    for name, make, suffixes in (
        ("Option loop", option_loop, OPTION_LOOPS),
        ("Scripts and library", on_library, LIBRARIES),
    ):
        for suffix in suffixes:
            small, large = (time_skill(make(suffix, size)) for size in (1, 10))
            print(f"| {name}, .{suffix} | {large / small:.1f} ({large:.3f} s, {small:.3f} s) |")


if __name__ == "__main__":
    main()
