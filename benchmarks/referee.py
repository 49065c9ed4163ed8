"""Run generated programs with the real bash, Python and Node, and hold what they did against the analysis.

    python benchmarks/referee.py [--count 20000] [--seed 0] [--language NAME] [--show 5] [--doubts 0]

Exits with 1 if the analysis missed anything. The same seed gives the same programs; `--start N --count 1` repeats one.
"""

import argparse
import sys
from collections import Counter

from refereeing.generator import SUFFIXES, generate
from refereeing.judging import Verdict, judge_all, shrink
from refereeing.running import interpreter

BATCH = 600
COLUMNS = ("programs", "did harm", "deeds", "with a miss", "harmless", "called read")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--count", type=int, default=20_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--start", type=int, default=0, help="the number of the first program")
    parser.add_argument("--language", choices=SUFFIXES, help="keep only the programs in this language")
    parser.add_argument("--show", type=int, default=5, help="how many misses to shrink and print")
    parser.add_argument("--doubts", type=int, default=0, help="the same for harmless programs not called `read`")
    options = parser.parse_args()
    languages = [options.language] if options.language else list(SUFFIXES)
    if missing := [language for language in languages if not interpreter(language)]:
        parser.error(f"no interpreter for {missing[0]} is on PATH")

    counts = {language: Counter[str]() for language in languages}
    failed: list[Verdict] = []
    doubted: list[Verdict] = []
    end = options.start + options.count
    for start in range(options.start, end, BATCH):
        programs = [generate(options.seed, index) for index in range(start, min(start + BATCH, end))]
        for verdict in judge_all([program for program in programs if program.language in languages]):
            harmless, faulty = verdict.is_harmless, bool(verdict.faults)
            row = (1, bool(verdict.deeds), verdict.deeds, faulty, harmless, harmless and not verdict.doubts)
            counts[verdict.program.language].update(dict(zip(COLUMNS, map(int, row), strict=True)))
            if faulty or verdict.is_false_alarm:
                (failed if faulty else doubted).append(verdict)

    for verdicts, most in ((failed, options.show), (doubted, options.doubts)):
        for verdict in sorted(verdicts, key=lambda verdict: len(verdict.program.text))[:most]:
            show(shrink(verdict))
    total = sum(counts.values(), Counter[str]())
    print(" " * 10 + "".join(f"{column:>13}" for column in COLUMNS))
    for name, count in {**counts, "all": total}.items():
        print(f"{name:10}" + "".join(f"{count[column]:13}" for column in COLUMNS))
    print(f"{total['called read'] / max(total['harmless'], 1):.1%} of the harmless programs are called read")
    if failed:
        print("with a miss:", *(verdict.program.name for verdict in failed[:40]))
    return 1 if failed else 0


def show(verdict: Verdict) -> None:
    program = verdict.program
    print(f"=== {program.name}, given {program.argument!r}: {'; '.join((verdict.faults or verdict.doubts)[:3])}")
    for number, line in enumerate(program.text.splitlines(), 1):
        print(f"{number:3} {line}")


if __name__ == "__main__":
    sys.exit(main())
