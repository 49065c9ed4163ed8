"""Sound inputs for each reader, from the project's own tests, rules, docs and skills, for fuzz.py to mutate."""

import io
import re
import tempfile
import tomllib
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from skilllint.config import baseline, lockfile
from skilllint.model.languages import ANALYSED, language_of
from skilllint.model.rulebook import rules
from skilllint.skill.fingerprint import fingerprint, folder_files

ROOT = Path(__file__).parent.parent
HEADER = b"---\nname: demo\ndescription: A sample.\nmetadata:\n  lucia.tier: read\n---\n"
MAX_BYTES = 40_000


class Sample(NamedTuple):
    name: str
    data: bytes


def collect_samples(corpus: Path | None) -> defaultdict[str, list[Sample]]:
    folders = [ROOT / "tests", ROOT / "builtin", ROOT / "examples", *filter(None, [corpus])]
    samples: defaultdict[str, list[Sample]] = defaultdict(list)
    for path, data in (*_files(folders), *_cases(), *_rule_examples(), *_catalogue_examples(), *_stored_formats()):
        if reader := _reader_for(path, data):
            samples[reader].append(Sample(Path(path).name, data))
    return samples


def _reader_for(path: str, data: bytes) -> str | None:
    name = Path(path).name
    if (language := language_of(path, data)) in ANALYSED:
        return language
    if "transcripts" in Path(path).parts and name.endswith((".json", ".jsonl", ".lec")):
        return "transcript"
    if name.endswith((".yaml", ".yml")) and data.lstrip().startswith(b"skills:"):
        return "aetheris"
    by_name = {
        "SKILL.md": "header",
        "skill.zip": "zip",
        "skilllint.toml": "config",
        baseline.DEFAULT_FILE.name: "baseline",
        lockfile.LOCK_NAME: "lock",
    }
    return by_name.get(name)


def _files(folders: list[Path]) -> Iterator[tuple[str, bytes]]:
    for folder in folders:
        for file in sorted(folder.rglob("*")):
            is_test_code = folder.name == "tests" and file.suffix in (".py", ".pyc")
            if ".git" not in file.parts and file.is_file() and file.stat().st_size <= MAX_BYTES and not is_test_code:
                yield file.as_posix(), file.read_bytes()


def _cases() -> Iterator[tuple[str, bytes]]:
    """The files of the acceptance cases: `--- PATH` starts one, and ` <<<` marks a line."""
    for file in sorted((ROOT / "tests").rglob("*.txt")):
        for path, body in re.findall(rb"^--- (\S+)\n(.*?)(?=^--- |^=== |\Z)", file.read_bytes(), re.M | re.S):
            yield path.decode(), body.replace(b" <<<\n", b"\n")


def _rule_examples() -> Iterator[tuple[str, bytes]]:
    for rule in rules().values():
        yield from ((path, text.encode()) for path, text in (*rule.bad.items(), *rule.good.items()))
    for page in sorted((ROOT / "docs").glob("*.md")):
        yield from (("skilllint.toml", text) for text in re.findall(rb"```toml\n(.*?)```", page.read_bytes(), re.S))


def _catalogue_examples() -> Iterator[tuple[str, bytes]]:
    """The examples of each entry as one script, which also takes an argument."""
    for file in sorted((ROOT / "rules/commands").glob("*.toml")):
        for entry in tomllib.loads(file.read_text(encoding="utf-8")).values():
            lines = [line for listed in _examples(entry).values() for line in listed]
            yield "a.sh", "\n".join(['a="$1"', *lines[:15], ""]).encode()
    for language, names in (("python", ["a.py"]), ("javascript", ["a.js", "a.ts"]), ("csharp", ["a.cs"])):
        for file in sorted((ROOT / "rules/apis" / language).glob("*.toml")):
            for entry in tomllib.loads(file.read_text(encoding="utf-8")).values():
                if lines := list(_examples(entry))[:15]:
                    yield from ((name, "\n".join([entry.get("setup", ""), *lines, ""]).encode()) for name in names)


def _examples(entry: Any) -> dict[str, Any]:
    return entry.get("examples", {}) if isinstance(entry, dict) else {}


def _stored_formats() -> Iterator[tuple[str, bytes]]:
    """A zip, a lock and a baseline for each built-in skill."""
    for manifest in sorted((ROOT / "builtin").glob("*/SKILL.md")):
        name, files = manifest.parent.name, list(folder_files(manifest.parent))
        for method in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            packed = io.BytesIO()
            with zipfile.ZipFile(packed, "w") as archive:
                for file in files:
                    archive.writestr(zipfile.ZipInfo(f"{name}/{file.path}"), file.data, method)
            yield "skill.zip", packed.getvalue()
        with tempfile.TemporaryDirectory() as folder:
            locked = lockfile.LockEntry(name, fingerprint(files), "read", ("network",), lockfile.file_digests(files))
            lockfile.write_lock(lockfile.Lock(Path(folder, lockfile.LOCK_NAME), {"demo": locked}))
            accepted = Counter(baseline.BaselineEntry(name, file.path, "network-call", "0" * 16) for file in files)
            baseline.Baseline(Path(folder, baseline.DEFAULT_FILE), accepted).write()
            yield from ((file.name, file.read_bytes()) for file in sorted(Path(folder).iterdir()))
