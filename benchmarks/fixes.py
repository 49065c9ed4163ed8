"""Run every fix over a copy of a corpus, and have referees that aren't ours look at the result.

    python benchmarks/fixes.py CORPUS

Real skills seldom declare a tier and give the fixes little to do, so the corpus is also tried with every skill made
read-tier, and then also with CRLF line ends and the quotes taken off its shell variables. No script is run.
Exits 1 if a promise is broken.
"""

import argparse
import json
import re
import shutil
import subprocess
import sys
import tempfile
import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from skilllint.model.languages import language_of

TIERS = ("read", "change", "destructive")
HEADER = re.compile(rb"(?:\xef\xbb\xbf)?---\r?\n(.*?\n)---[ \t]*(?:\r?\n|\Z)", re.DOTALL)
FIXED_KEYS = ("lucia.tier", "skilllint.tier", "lucia.allowed-domains", "skilllint.allowed-domains")


class File(NamedTuple):
    data: bytes
    mode: int


def snapshot(folder: Path) -> dict[Path, File]:
    files = (path for path in folder.rglob("*") if path.is_file() and not path.is_symlink())
    return {path: File(path.read_bytes(), path.stat().st_mode) for path in files}


def make_read_tier(folder: Path) -> None:
    for path in folder.rglob("SKILL.md"):
        data = path.read_bytes()
        if header := HEADER.match(data):
            if block := re.search(rb"^metadata:[ \t]*\r?\n( +)", header[0], re.MULTILINE):
                at, added = block.start(1), block[1] + b"skilllint.tier: read\n"
            elif not re.search(rb"^metadata:", header[0], re.MULTILINE):
                at, added = header.end(1), b"metadata:\n  skilllint.tier: read\n"
            elif flow := re.search(rb"^metadata:\s*\{", header[0], re.MULTILINE):
                at, added = flow.end(), b"skilllint.tier: read, "
            else:
                continue
            path.write_bytes(data[:at] + added + data[at:])


def make_careless(folder: Path) -> None:
    make_read_tier(folder)
    for path, file in snapshot(folder).items():
        if path.name == "SKILL.md" or language_of(path.name, file.data) in ("shell", "python"):
            is_shell = language_of(path.name, file.data) == "shell"
            data = re.sub(rb'(?<= )"(\$[\w@]+|\$\{\w+\})"(?=\s)', rb"\1", file.data) if is_shell else file.data
            path.write_bytes(re.sub(rb"\r?\n", b"\r\n", data))


def check(folder: Path, *flags: str) -> Counter[str]:
    command = [sys.executable, "-m", "skilllint", "check", ".", "--isolated", "--no-cache", "--format", "json", *flags]
    done = subprocess.run(command, cwd=folder, capture_output=True, check=False)
    if not done.stdout:
        sys.exit(done.stderr.decode())
    return Counter(finding["rule"] for finding in json.loads(done.stdout)["findings"])


def bash_accepts(data: bytes) -> bool:
    return subprocess.run(["bash", "-n"], input=data, capture_output=True, check=False).returncode == 0


def python_accepts(data: bytes) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(data, "script", "exec", dont_inherit=True)
    except SyntaxError:
        return False
    return True


def header_of(data: bytes) -> dict[str, Any] | None:
    try:
        fields = yaml.safe_load(header[1]) if (header := HEADER.match(data)) else None
    except yaml.YAMLError:
        return None
    return fields if isinstance(fields, dict) else None


def header_faults(old: bytes, new: bytes) -> Iterator[str]:
    before, after = header_of(old), header_of(new)
    if HEADER.sub(b"", old, 1) != HEADER.sub(b"", new, 1):
        yield "the body changed"
    if before is None:
        return
    if after is None:
        yield "PyYAML no longer reads the header"
        return
    settings, new_settings = before.pop("metadata", None) or {}, after.pop("metadata", None) or {}
    if b"lucia." in HEADER.findall(new)[0] and b"lucia." not in old:
        yield "it became a skill for Lucia"
    for key in FIXED_KEYS:
        was, now = settings.pop(key, None), new_settings.pop(key, None)
        if was in TIERS and now not in TIERS[TIERS.index(was) :]:
            yield "the tier was lowered"
    # Quoting gives a value back the text that YAML took for a comment.
    kept = all(
        after.get(key) == value or str(after.get(key)).startswith(f"{value} #")
        for key, value in before.items()
        if key != "name"
    )
    if not kept or settings != new_settings:
        yield "another value changed"


def unquoted(script: bytes) -> bytes:
    """Without what a fix may change. A value that may be absent is quoted as `${x:+"$x"}`."""
    bare = re.sub(rb'["\r]', b"", script).replace(b"*", b"@")
    return re.sub(rb"\$\{(\w+):?\+\$\{?\1\}?\}|\$\{(\w+)(?::?-)?\}", lambda found: b"$" + (found[1] or found[2]), bare)


def faults(path: Path, old: File, new: File) -> Iterator[str]:
    language = language_of(path.name, old.data)
    if new.mode != old.mode:
        yield "its mode changed"
    if language == "shell":
        unix = old.data.replace(b"\r\n", b"\n")
        if bash_accepts(unix) and not bash_accepts(new.data.replace(b"\r\n", b"\n")):
            yield "`bash -n` no longer accepts it"
        if unquoted(old.data) != unquoted(new.data):
            yield "more than quotes and line ends changed"
        return
    if b"\r\n" in old.data and not re.search(rb"(?<!\r)\n", old.data) and re.search(rb"(?<!\r)\n", new.data):
        yield "its line ends are now mixed"
    if language == "python":
        if python_accepts(old.data) and not python_accepts(new.data):
            yield "Python no longer compiles it"
    elif path.name == "SKILL.md":
        yield from header_faults(old.data, new.data)
    else:
        yield "no fix should touch it"


def trial(title: str, corpus: Path, prepare: Callable[[Path], object]) -> bool:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(shutil.copytree(corpus, Path(scratch, "corpus"), True, shutil.ignore_patterns(".git")))
        prepare(folder)
        before, found = snapshot(folder), check(folder)
        left = check(folder, "--fix", "--unsafe-fixes")
        after = snapshot(folder)
        check(folder, "--fix", "--unsafe-fixes")
        again = snapshot(folder)
        changed = [path for path in before if after.get(path) != before[path]]
        broken = [(path, fault) for path in changed for fault in faults(path, before[path], after[path])]
        broken += ((path, "it was added") for path in after.keys() - before.keys())
        broken += ((path, "a second run changed it") for path in again if again[path] != after.get(path))
    kinds = Counter(language_of(path.name, before[path].data) or path.name for path in changed)
    print(f"{title}: {len(changed)} files changed {dict(kinds)}, {len(broken)} promises broken")
    for rule in sorted(found | left):
        if found[rule] != left[rule]:
            print(f"  {rule:28} {found[rule]:6,} -> {left[rule]:,}")
    for path, fault in broken:
        print(f"  {path.relative_to(folder)}: {fault}")
    return not broken


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    corpus = parser.parse_args().corpus
    trials = {"as it is": lambda _: None, "read-tier": make_read_tier, "read-tier, CRLF, unquoted": make_careless}
    held = [trial(title, corpus, prepare) for title, prepare in trials.items()]
    return 0 if all(held) else 1


if __name__ == "__main__":
    sys.exit(main())
