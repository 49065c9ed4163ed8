"""How long `audit` takes beside a cold `check`, in processor time, on one core.

python benchmarks/audit.py FOLDER [--keep DIR]
"""

import argparse
import resource
import subprocess
import sys
from pathlib import Path


def measure(*words):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    command = [sys.executable, "-m", "skilllint", *words, "--isolated", "--jobs", "1", "--format", "json"]
    done = subprocess.run(command, capture_output=True, check=False)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if not done.stdout:
        sys.exit(done.stderr.decode())
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, done.stdout


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="write both commands' output here")
    options = parser.parse_args()
    seconds = {}
    for name, *flags in (("check", "--no-cache"), ("audit",)):
        seconds[name], output = measure(name, options.folder, *flags)
        if options.keep:
            (options.keep / f"{name}.json").write_bytes(output)
    print(f"check {seconds['check']:.1f} s, audit {seconds['audit']:.1f} s: {seconds['audit'] / seconds['check']:.2f}x")


if __name__ == "__main__":
    main()
