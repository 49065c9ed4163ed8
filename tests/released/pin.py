"""Have the installed version write its stored files and its record. README.md says how to use this."""

import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

from record import make_record

WRITTEN = ("bundles", "drafts", "zpool-status", "skillpack.lock", "skilllint-baseline.json", "record.json")
BUNDLES = {"greeting": ("agentskills", "lucia", "luna", "zeno", "claude"), "mirror": ("lucia",)}


def write_stored_files(project):
    def run(tool, *words):
        program = Path(sysconfig.get_path("scripts"), tool)
        return subprocess.run([program, *words], cwd=project, check=True, stdout=subprocess.PIPE).stdout

    run("skilllint", "draft-from-log", "declined.jsonl", "--out", "drafts", "--note", "Ask before the evening.")
    (draft,) = json.loads(run("skillpack", "review", "zpool-status", "--drafts", "drafts", "--format", "json"))[
        "drafts"
    ]
    run("skillpack", "enable", "zpool-status", "--drafts", "drafts", "--fingerprint", draft["fingerprint"])
    run("skillpack", "discard", "systemctl-restart", "--drafts", "drafts")
    with (project / "drafts/git-pull/DRAFT.md").open("ab") as edited:
        edited.write(b"\nOnly at night.\n")

    run("skillpack", "lock")
    run("skilllint", "check", "--write-baseline")
    for name, targets in BUNDLES.items():
        for target in targets:
            run("skillpack", "build", f"skills/{name}", "--target", target, "--out", f"bundles/{target}")


def compact(record):
    """JSON with each innermost list and object on one line."""
    text = json.dumps(record, indent=1)
    for innermost in (r"\[\n[^][{}]*\]", r"\{\n(?:[^{}\n]*\n){1,3} *\}"):
        text = re.sub(innermost, lambda found: re.sub(r"\n *", " ", found[0]), text)
    return text + "\n"


def pin(earlier, release, source):
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        os.environ["SKILLLINT_CACHE_DIR"] = str(scratch / "cache")
        # Outside the repository, neither its configuration nor its .gitignore has a say.
        new = shutil.copytree(earlier, scratch / "release", ignore=shutil.ignore_patterns(*WRITTEN))
        write_stored_files(new / "project")
        record = make_record(new, source, scratch)
        if silent := [line for line, use in record["uses"].items() if "--format" in line and "fields" not in use]:
            sys.exit(f"these printed no JSON: {silent}")
        (new / "record.json").write_bytes(compact(record).encode())
        shutil.copytree(new, release)


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit("usage: pin.py EARLIER_FOLDER NEW_FOLDER SOURCE")
    pin(*map(Path, sys.argv[1:]))
