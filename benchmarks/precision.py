"""Print a random sample of findings to be read and judged, with every skill of a corpus made read-tier.

python benchmarks/precision.py CORPUS [--seed 0] [--count 100]

Half of the sample are errors and half warnings. The corpus is copied first, and no script is run.
"""

import argparse
import json
import random
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from fixes import make_read_tier


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--count", type=int, default=100)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(shutil.copytree(options.corpus, Path(scratch, "corpus"), True, shutil.ignore_patterns(".git")))
        make_read_tier(folder)
        command = [sys.executable, "-m", "skilllint", "check", "--isolated", "--no-cache", "--format", "json"]
        findings = json.loads(subprocess.run(command, cwd=folder, capture_output=True, check=False).stdout)["findings"]
        for severity in ("error", "warning"):
            alike = [finding for finding in findings if finding["severity"] == severity]
            print(f"{len(alike)} {severity}s: {dict(Counter(finding['rule'] for finding in alike).most_common())}\n")
            for finding in random.Random(options.seed).sample(alike, min(options.count // 2, len(alike))):
                lines = (folder / finding["path"]).read_text(errors="replace").split("\n")
                print(f"{finding['path']}:{finding['line']}\n  {finding['rule']}: {finding['message']}")
                print(
                    f"  | {' '.join(line.strip() for line in lines[finding['line'] - 1 : finding['end_line']])[:160]}"
                )


if __name__ == "__main__":
    main()
