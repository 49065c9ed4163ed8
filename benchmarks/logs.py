"""Time `skilllint draft-from-log` on large logs, against `json.loads` on each of their lines.

    python benchmarks/logs.py [--megabytes 200]

Both are whole processes, and the best of three runs counts. The logs are made from the samples in tests/: each chat
repeats its sample's calls that ran, with longer output, and ends with those that went wrong.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

SAMPLES = Path(__file__).parent.parent / "tests" / "skillpack" / "transcripts" / "samples"
# The sample, the lines of one call that ran, and the text of its output there.
FORMATS = {
    "Claude Code": ("claude-code.jsonl", slice(5, 7), '"active"', "toolu_0011"),
    "Codex": ("codex.jsonl", slice(9, 12), r"\nactive\n", "call_0109"),
    "Gemini CLI": ("gemini.jsonl", slice(9, 12), "Output: active", "abc00000-0000-4000-8000-000000000089"),
}
CHAT_BYTES = 2_000_000
# Compiled modules are kept between runs, as they are in an installed package.
ENVIRONMENT = {
    **os.environ,
    "PYTHONDONTWRITEBYTECODE": "",
    "PYTHONPYCACHEPREFIX": os.path.join(tempfile.gettempdir(), "skilllint-benchmark-bytecode"),
}
LOADS = """
import json, pathlib, sys
for path in pathlib.Path(sys.argv[1]).iterdir():
    with path.open(encoding="utf-8") as file:
        for line in file:
            json.loads(line)
"""


def write_logs(folder: Path, format: str, size: int) -> None:
    sample, ran, output, id = FORMATS[format]
    lines = (SAMPLES / sample).read_text(encoding="utf-8").splitlines(keepends=True)
    call, chance = "".join(lines[ran]), random.Random(0)
    row = json.dumps('Nov 02 09:00:01 nas caddy[812]: {"level":"info","msg":"served","status":200}\n')[1:-1]
    for chat in range(max(1, size // CHAT_BYTES)):
        with (folder / f"{chat}.jsonl").open("w", encoding="utf-8") as file:
            written = file.write("".join(lines[: ran.start]))
            while written < CHAT_BYTES:
                longer = output.replace("active", row * int(chance.lognormvariate(1.5, 1.2)))
                written += file.write(call.replace(output, longer).replace(id, f"{id}-{chat}-{written}"))
            file.writelines(lines[ran.stop :])


def measure(*words: str | Path) -> tuple[float, float]:
    """Seconds of processor time, which other work on the machine doesn't add to, and peak megabytes."""
    process = subprocess.Popen([sys.executable, *words], stdout=subprocess.DEVNULL, env=ENVIRONMENT)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{words} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=int, default=200)
    size = parser.parse_args().megabytes * 1_000_000
    print(f"{'format':12} {'json.loads':>10} {'drafting':>9} {'ratio':>6} {'memory':>8}")
    for format in FORMATS:
        with tempfile.TemporaryDirectory() as logs, tempfile.TemporaryDirectory() as out:
            write_logs(Path(logs), format, size)
            floors, ours = [], []
            for run in range(3):
                floors.append(measure("-c", LOADS, logs))
                ours.append(measure("-m", "skilllint", "draft-from-log", logs, "--out", Path(out, str(run))))
        floor, (seconds, memory) = min(floors)[0], min(ours)
        print(f"{format:12} {floor:9.2f}s {seconds:8.2f}s {seconds / floor:6.2f} {memory:5.0f} MB")


if __name__ == "__main__":
    main()
