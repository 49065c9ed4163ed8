#!/usr/bin/env python3
"""Check the arguments, then run fixed commands with no shell."""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import time

DEADLINE = time.monotonic() + 280
OUTPUT = tempfile.TemporaryFile()
MAX_OUTPUT = 32_000  # bytes


def main():
    args = arguments()
    pool = args.get("pool")
    if not (isinstance(pool, str) and re.fullmatch("^[A-Za-z][A-Za-z0-9_.:-]{0,254}$", pool)):
        sys.exit("pool must match ^[A-Za-z][A-Za-z0-9_.:-]{0,254}$")

    done = run(["zpool", "status", pool])
    if done.returncode != 0:
        sys.exit(f"{done.args[0]} failed with status {done.returncode}")


def arguments():
    """Read the JSON in LUCIA_SKILL_ARGS, and any `--name value` pairs."""
    parser = argparse.ArgumentParser(usage=argparse.SUPPRESS, argument_default=argparse.SUPPRESS)
    parser.add_argument("--pool")
    try:
        args = {**json.loads(os.environ.get("LUCIA_SKILL_ARGS") or "{}"), **vars(parser.parse_args())}
    except (TypeError, ValueError):
        sys.exit("LUCIA_SKILL_ARGS must be a JSON object")
    if set(args) - {"pool"}:
        sys.exit("this script takes only: pool")
    return args


def run(argv, stdin=subprocess.DEVNULL, stdout=OUTPUT, stderr=OUTPUT):
    return subprocess.run(argv, stdin=stdin, stdout=stdout, stderr=stderr, timeout=DEADLINE - time.monotonic())


if __name__ == "__main__":
    try:
        main()
    except subprocess.TimeoutExpired:
        sys.exit("stopped after 280 seconds")
    except OSError as error:
        sys.exit(str(error))
    finally:
        if OUTPUT.seek(max(0, OUTPUT.seek(0, os.SEEK_END) - MAX_OUTPUT)):
            print("[earlier output left out]", flush=True)
        sys.stdout.buffer.write(OUTPUT.read(MAX_OUTPUT))
