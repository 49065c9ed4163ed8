"""Helpers for the tests of drafts and of `convert`."""

import json
import os
import subprocess
import sys

from support import ROOT

from skilllint.catalogue.data import Catalogue
from skilllint.skill.metadata import schema_for
from skillpack.drafts.drafting import DraftRequest, draft_calls
from skillpack.drafts.redaction import Redactor
from skillpack.transcripts.model import Outcome, ShellCall

SAMPLES = ROOT / "tests" / "skillpack" / "transcripts" / "samples"


def draft(out, *commands, folder="", **options):
    """Draft from declined commands. Gives the drafts by name, and the reasons by skipped command."""
    calls = [
        ("chat", Redactor(Catalogue()).call(ShellCall(command, Outcome.DECLINED, folder=str(folder))))
        for command in commands
    ]
    drafts, skipped = draft_calls(calls, DraftRequest(out, **options))
    return {made.name: made for made in drafts}, skipped


def properties(made):
    return schema_for(made.skill, "scripts/run.py")["properties"]


def write_log(path, *commands, **fields):
    path.write_text("".join(json.dumps({"command": c, "outcome": "declined", **fields}) + "\n" for c in commands))
    return path


def snapshot(folder):
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.rglob("*") if path.is_file()}


class Stubs:
    """Programs that record their words. They are all that a script under test finds on its PATH."""

    def __init__(self, folder):
        self.folder = folder / "stubs"
        self.folder.mkdir()

    def add(self, *names, then=""):
        for name in names:
            record = 'line=$(printf "%s\\037" "${0##*/}" "$@"); printf "%s\\n" "$line" >> "${0%/*}/calls"'
            (self.folder / name).write_text(f"#!/bin/sh\n{record}\nPATH=/usr/bin:/bin\n{then}\n")
            (self.folder / name).chmod(0o755)

    def run(self, skill, *argv, args=None, env=None):
        """Run a skill's script. Gives the finished process, and the argument lists of the stubs that it called."""
        (self.folder / "calls").write_text("")
        env = {"PATH": str(self.folder), "HOME": str(self.folder.parent), "LC_ALL": "C.UTF-8", **(env or {})}
        if args is not None:
            env["LUCIA_SKILL_ARGS"] = args if isinstance(args, str) else json.dumps(args)
        words = [sys.executable, "-S", os.fspath(skill / "scripts" / "run.py"), *argv]
        done = subprocess.run(words, env=env, cwd=skill, capture_output=True, encoding="utf-8", timeout=30)
        assert "Traceback" not in done.stderr, done.stderr
        return done, self.calls()

    def calls(self):
        lines = (self.folder / "calls").read_text(encoding="utf-8").split("\n")[:-1]
        return [line.split("\x1f")[:-1] for line in lines]
