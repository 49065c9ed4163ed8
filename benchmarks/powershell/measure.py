"""Counts the PowerShell scripts of the skills under a folder that parse, and that get each verdict.

With `pwsh` on the PATH, each command's line and number of words is compared with what its parser finds. No script is
run. Copies of a script count once, and Pester's tests not at all.
"""

import dataclasses
import json
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

from skilllint.catalogue.data import Catalogue
from skilllint.engine import ir
from skilllint.languages.powershell import nodes
from skilllint.run.analysis import analyse_script
from skilllint.skill.load import load_skill


def commands_in(node, found):
    if isinstance(node, nodes.Command):
        found[id(node)] = node
    if isinstance(node, ir.Function):
        commands_in(node.body(), found)
    elif dataclasses.is_dataclass(node):
        commands_in([getattr(node, field.name) for field in dataclasses.fields(node)], found)
    elif isinstance(node, list | tuple):
        for part in node:
            commands_in(part, found)
    return found


def main(folder):
    counts, seen, ours = Counter(), set(), {}
    for manifest in sorted(folder.rglob("SKILL.md"), reverse=True):
        files = load_skill(manifest.parent).files
        for path, file in files.items():
            if file.language != "powershell" or path.endswith(".Tests.ps1") or file.data in seen:
                continue
            seen.add(file.data)
            document, tier = file.read_as("powershell"), analyse_script(path, files, Catalogue()).tier
            verdict = "unknown" if tier is None else tier.label
            print(verdict, manifest.parent / path, flush=True)
            counts.update({"scripts": 1, "parsed": int(not document.program.errors), verdict: 1})
            found = commands_in(document.program.body, {}).values()
            ours[manifest.parent / path] = [f"{document.source.span(c.at).line} {len(c.words) + 1}" for c in found]
    if pwsh := shutil.which("pwsh"):
        command = [pwsh, "-NoProfile", "-File", Path(__file__).with_name("commands.ps1")]
        done = subprocess.run(command, input="\n".join(map(str, ours)), capture_output=True, text=True, check=True)
        for mine, line in zip(ours.values(), done.stdout.splitlines(), strict=True):
            theirs = Counter(json.loads(line))
            counts.update({"commands": theirs.total(), "read alike": (theirs & Counter(mine)).total()})
    print(dict(counts))


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
