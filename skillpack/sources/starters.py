"""The files of a new skill: a starter, or a renamed copy of another."""

from collections.abc import Iterator
from dataclasses import replace
from enum import StrEnum

import yaml

from skilllint.hosts import TARGETS
from skilllint.hosts.target import never_packed
from skilllint.model.errors import Refusal, SkillError
from skilllint.model.findings import Span
from skilllint.skill.model import MANIFEST, Skill, SkillFile
from skillpack.bundles.bundle import require_whole
from skillpack.sources.library import is_builtin


class StarterLanguage(StrEnum):
    SHELL = "shell"
    PYTHON = "python"
    JAVASCRIPT = "javascript"


_MANIFEST = """\
---
name: {name}
description: Show how much space is free on a disk. Use when asked whether a disk is filling up.
metadata:
  lucia.tier: read
  parameters_schema: '{{"type": "object", "properties": {{"path": {{"type": "string", \
"pattern": "^/[A-Za-z0-9_./-]*$", "description": "A folder on the disk; / by default."}}}}, \
"additionalProperties": false}}'
---

# {title}

Run `{script}`. To look at another disk than the system's, pass `{{"path": "/srv"}}` or `--path /srv`.

Tell the owner how much is free, and warn them if it is under a tenth of the disk.
"""
_SHELL = """\
#!/usr/bin/env bash
set -euo pipefail

# Lucia passes the arguments as JSON; other hosts put them on the command line.
path=/
if [[ -n ${LUCIA_SKILL_ARGS:-} ]]; then
  path=$(jq -r '.path // "/"' <<<"$LUCIA_SKILL_ARGS")
elif [[ ${1:-} == --path ]]; then
  path=${2:-}
fi

# No host enforces the schema, so check each value before you use it.
if [[ ! $path =~ ^/[A-Za-z0-9_./-]*$ ]]; then
  echo "path must be an absolute path" >&2
  exit 1
fi

df -h "$path"
"""
_PYTHON = """\
#!/usr/bin/env python3
import argparse
import json
import os
import re
import subprocess
import sys

# Lucia passes the arguments as JSON; other hosts put them on the command line.
parser = argparse.ArgumentParser()
parser.add_argument("--path", default="/")
arguments = json.loads(os.environ.get("LUCIA_SKILL_ARGS") or "{}")
path = str(arguments.get("path", parser.parse_args().path))

# No host enforces the schema, so check each value before you use it.
if not re.fullmatch(r"/[A-Za-z0-9_./-]*", path):
    sys.exit("path must be an absolute path")

sys.exit(subprocess.run(["df", "-h", path], timeout=30).returncode)
"""
_JAVASCRIPT = """\
#!/usr/bin/env node
import { spawnSync } from "node:child_process";
import { parseArgs } from "node:util";

// Lucia passes the arguments as JSON; other hosts put them on the command line.
const { values } = parseArgs({ options: { path: { type: "string" } } });
const path = String(JSON.parse(process.env.LUCIA_SKILL_ARGS || "{}").path ?? values.path ?? "/");

// No host enforces the schema, so check each value before you use it.
if (!/^\\/[A-Za-z0-9_./-]*$/.test(path)) {
  console.error("path must be an absolute path");
  process.exit(1);
}

process.exitCode = spawnSync("df", ["-h", path], { stdio: "inherit", timeout: 30_000 }).status ?? 1;
"""
_SCRIPTS = {
    StarterLanguage.SHELL: SkillFile("scripts/main.sh", _SHELL.encode(), executable=True),
    StarterLanguage.PYTHON: SkillFile("scripts/main.py", _PYTHON.encode(), executable=True),
    StarterLanguage.JAVASCRIPT: SkillFile("scripts/main.mjs", _JAVASCRIPT.encode(), executable=True),
}


def starter(name: str, language: StarterLanguage) -> list[SkillFile]:
    script = _SCRIPTS[language]
    manifest = _MANIFEST.format(name=_as_yaml(name), title=name.replace("-", " ").capitalize(), script=script.path)
    return [SkillFile(MANIFEST, manifest.encode()), script]


def renamed_copy(name: str, skill: Skill) -> Iterator[SkillFile]:
    if skill.is_aetheris:
        raise SkillError(f"{skill.manifest} is an Aetheris file: `skillpack convert` makes skills from it")
    require_whole(skill)
    if "name" not in skill.header.fields and skill.header.problems:
        raise Refusal(f"{skill.root}: its header can't be read: {skill.header.problems[0].message}")
    data = skill.files[MANIFEST].data
    if "name" in skill.header.fields:
        data = _overwritten(data, skill.value_span("name"), _as_yaml(name))
    if is_builtin(skill):
        # Lucia reserves the built-ins' names, so only a copy can say that it is meant for Lucia.
        data = data.replace(b"skilllint.tier:", b"lucia.tier:", 1)
    for file in skill.files.values():
        if not never_packed(file):
            yield replace(file, data=data) if file.path == MANIFEST else file


def _as_yaml(name: str) -> str:
    """A valid name, quoted where YAML would take it for a number or a truth value."""
    if fault := TARGETS["lucia"].name_fault(name):
        raise SkillError(f"the name `{name}` {fault}")
    return yaml.safe_dump(name).partition("\n")[0]


def _overwritten(data: bytes, span: Span, text: str) -> bytes:
    """The file with one span replaced, and every other byte as it was."""
    lines = data.decode(errors="surrogateescape").split("\n")
    before, after = lines[span.line - 1][: span.column - 1], lines[span.end_line - 1][span.end_column - 1 :]
    lines[span.line - 1 : span.end_line] = [f"{before.rstrip()} {text}{after}"]
    return "\n".join(lines).encode(errors="surrogateescape")
