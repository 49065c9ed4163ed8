"""Scores the effects found in short scripts: python benchmarks/idioms.py [FILE]

idioms.txt, the default, has everyday scripts. twists.txt has pairs that differ by one twist of their language.

Each case is one script, headed `=== NAME.EXT write|network|read`. A model wrote the scripts and their answers without
sight of the analysis or its rules. They are analysed, and never run. A silent miss is a `write` script whose tier is
`read`, or a `network` script with neither a network nor an opaque effect. A `read` script of another tier is doubted.
"""

import json
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any


def is_right(answer: str, script: dict[str, Any]) -> bool:
    if answer == "network":
        return any(effect["kind"] in ("network", "opaque") for effect in script["effects"])
    return bool(script["tier"] == "read") == (answer == "read")


def main() -> None:
    file = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).with_suffix(".txt")
    text = file.read_text(encoding="utf-8")
    cases = [case.split(maxsplit=2) for case in ("\n" + text).split("\n=== ")[1:]]
    with tempfile.TemporaryDirectory() as folder:
        for name, _, source in cases:
            Path(folder, name).write_text(source + "\n", encoding="utf-8")
        command = ["skilllint", "effects", "--isolated", "--format", "json", *(name for name, _, _ in cases)]
        output = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, check=False).stdout
    scripts = {Path(script["path"]).name: script for script in json.loads(output)["scripts"]}
    verdicts: Counter[tuple[str, str]] = Counter()
    for name, answer, _ in cases:
        script = scripts[name]
        if not is_right(answer, script):
            verdict = "doubted" if answer == "read" else "silent miss"
            print(f"{verdict}: {name} is {answer}, and its tier is {script['tier']}")
            for effect in script["effects"]:
                print(f"  line {effect['line']}, {effect['kind']}: {effect['what']}")
        elif answer == "read":
            verdict = "called read"
        else:
            kinds = {effect["kind"] for effect in script["effects"]}
            named = "network" in kinds if answer == "network" else bool(kinds - {"network", "opaque"})
            verdict = "named" if named else "only opaque"
        verdicts[answer, verdict] += 1
    totals = Counter(answer for _, answer, _ in cases)
    for (answer, verdict), count in sorted(verdicts.items()):
        print(f"{answer}: {verdict} {count} of {totals[answer]}")


if __name__ == "__main__":
    main()
