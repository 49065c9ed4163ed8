"""Draft from the commands in commands.txt, as if each had been declined, and print the results for reading.

python benchmarks/drafts.py [OUT]
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path


def main() -> None:
    lines = Path(__file__).with_name("commands.txt").read_text(encoding="utf-8").splitlines()
    commands = (line.partition("  # ")[0].replace(" ⏎ ", "\n") for line in lines if not line.startswith("##"))
    log = "".join(json.dumps({"command": command, "outcome": "declined"}) + "\n" for command in commands)
    with tempfile.TemporaryDirectory() as scratch:
        out = sys.argv[1] if sys.argv[1:] else scratch
        words = [sys.executable, "-m", "skilllint", "draft-from-log", "-", "--out", out, "--skills", scratch]
        subprocess.run(words, input=log, text=True, check=True)


if __name__ == "__main__":
    main()
