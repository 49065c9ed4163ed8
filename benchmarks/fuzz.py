"""Put mutated inputs through every reader that we wrote, and save those that crash or hang one.

    python benchmarks/fuzz.py [--count 100000] [--seed 0] [--corpus DIR] [--only READER]
    python benchmarks/fuzz.py --replay fuzz-failures/shell/12-a.sh

A reader may refuse its input with a SkillError. Any other exception, an internal gap or error, the death of the
process, and a run past the time cap are failures. The same seed and samples give the same inputs.
"""

import argparse
import io
import multiprocessing
import os
import random
import re
import sys
import tempfile
import time
import traceback
import zipfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import NamedTuple

from samples import HEADER, Sample, collect_samples

from skilllint.config.baseline import read_baseline
from skilllint.config.lockfile import drift, read_lock
from skilllint.config.settings import Config, load_config
from skilllint.fixes import fix_skill
from skilllint.hosts import TARGETS
from skilllint.model.errors import SkillError
from skilllint.model.faults import INTERNAL_ERROR
from skilllint.report.text import render_findings
from skilllint.run.lint import judge, lint_skill
from skilllint.skill.load import load_skill, skill_from_files
from skilllint.skill.model import MANIFEST, Skill, SkillFile
from skillpack.transcripts.chats import read_chats

TOKENS = (
    *(bytes([byte]) for byte in b"\"'`\\$(){}[]<>|&;:,#*!=%@-\n\r\t\0\xff "),
    *(
        b"$(",
        b"${",
        b"<<EOF\n",
        b"<<<",
        b'"""',
        b"/*",
        b"=>",
        b"...",
        b"---\n",
        b"```\n",
        b"&a ",
        b"*a",
        b"!!",
        b"\r\n",
    ),
    *(b"\\u0000", b"\\ud800", b"\xef\xbb\xbf", b"\xed\xa0\x80", "é\u202e\u2028\U000f0010".encode(), b"__hole0f0fff__"),
)
VALUES = (b"null", b"true", b"-1", b"1e999", b"9" * 5000, b'""', b"[]", b"{}", b"[[]]", b'{"a": 1}', b'"../x"', b"[1]")
VALUE = re.compile(rb'"(?:[^"\\\n]|\\.)*"|\[[^][]*\]|\{[^{}]*\}|\w+')
PROBE = b'docker ps "$1"\nacme --list $1\ncurl https://a.test\n'


class Input(NamedTuple):
    number: int
    reader: str
    name: str
    data: bytes


def check(skill: Skill, config: Config) -> None:
    report = lint_skill(skill, config)
    render_findings(report.findings)
    faults = [gap.reason for script in report.facts.scripts for gap in script.gaps if gap.internal]
    faults += (finding.message for finding in report.findings if finding.rule == INTERNAL_ERROR)
    if faults:
        raise AssertionError(faults[0])
    if any(finding.fix for finding in report.findings) and fixed(once := fixed(skill, config), config) != once:
        raise AssertionError("a second run of the fixes changed the skill again")


def fixed(skill: Skill, config: Config) -> Skill:
    changes = fix_skill(skill, lambda version: judge(version, config).findings, unsafe=True)
    return replace(skill, files={**skill.files, **{path: SkillFile(path, data) for path, data in changes.items()}})


def with_script(name: str, data: bytes, manifest: bytes = HEADER) -> Skill:
    return skill_from_files([SkillFile(MANIFEST, manifest), SkillFile(f"scripts/{name}", data)], "demo", "demo")


def read_header(file: Path) -> None:
    check(with_script("a.sh", PROBE, file.read_bytes()), Config(targets=tuple(TARGETS)))


def read_script(file: Path) -> None:
    check(with_script(file.name, file.read_bytes()), Config())


def read_skill(file: Path) -> None:
    check(load_skill(file), Config())


READERS: dict[str, Callable[[Path], object]] = {
    "header": read_header,
    "aetheris": read_skill,
    **dict.fromkeys(("shell", "python", "javascript", "typescript", "csharp"), read_script),
    "transcript": lambda file: read_chats({file: True}),
    "zip": read_skill,
    "config": lambda file: check(with_script("a.sh", PROBE), load_config(file.parent, file)),
    "baseline": lambda file: read_baseline(file).updated({}),
    "lock": lambda file: drift(read_lock(file), file.parent / "demo"),
}


def mutated(data: bytes, others: list[Sample], chance: random.Random) -> bytes:
    for _ in range(chance.choice((1, 1, 2, 3, 6))):
        start = chance.randint(0, len(data))
        end = start + chance.choice((0, 1, 1, 4, 20, 200))
        match chance.randrange(10):
            case 0:
                piece = b""
            case 1:
                piece = chance.randbytes(min(end - start, 4))
            case 2 | 3:
                piece, end = chance.choice(TOKENS), start + chance.randrange(2)
            case 4:
                piece = data[start:end] * chance.choice((2, 10, 300))
            case 5:
                other = chance.choice(others).data
                piece = other[chance.randint(0, len(other)) :][: chance.choice((10, 80, 400))]
            case 6:
                piece, end = b"", len(data)
            case 7:
                start = end = data.rfind(b"\n", 0, start) + 1
                piece = chance.choice(chance.choice(others).data.splitlines() or [b""]) + b"\n"
            case _:  # keeps the syntax, and so reaches further in
                if not (value := VALUE.search(data, start)):
                    continue
                start, end = value.span()
                piece = chance.choice((chance.choice(VALUES), chance.choice(VALUE.findall(data))))
        data = data[:start] + piece + data[end:]
    return data


def with_mutated_entry(data: bytes, others: list[Sample], chance: random.Random) -> bytes:
    """A sound zip with one odd name, mode or content. Raw mutations seldom get past the checksums."""
    out = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(out, "w") as target:
        chosen = chance.choice(source.infolist())
        for entry in source.infolist():
            content = source.read(entry)
            if entry is chosen and chance.random() < 0.6:
                entry.filename = mutated(entry.filename.encode(), others, chance).decode(errors="replace")[:2000] or "."
            elif entry is chosen:
                content, entry.external_attr = mutated(content, others, chance), chance.getrandbits(32)
            target.writestr(entry, content)
    return out.getvalue()


def inputs(samples: dict[str, list[Sample]], seed: int, count: int) -> Iterator[Input]:
    readers = sorted(samples)
    for number in range(count):
        chance, reader = random.Random(f"{seed}:{number}"), readers[number % len(readers)]
        sample = chance.choice(samples[reader])
        mutate = with_mutated_entry if reader == "zip" and chance.random() < 0.5 else mutated
        yield Input(number, reader, sample.name, mutate(sample.data, samples[reader], chance))


def attempt(given: Input, folder: Path) -> str:
    """The traceback of a failure, or nothing."""
    (folder / "demo").mkdir(exist_ok=True)
    file = folder / given.name
    file.write_bytes(given.data)
    try:
        READERS[given.reader](file)
    except SkillError:
        pass
    except Exception:
        return traceback.format_exc()
    return ""


def serve(connection: Connection, folder: Path) -> None:
    while True:
        connection.send(attempt(connection.recv(), folder))


@dataclass
class Worker:
    """A process of its own, because a hang or a crash in a C parser can't be caught from inside."""

    process: BaseProcess
    given: Input
    deadline: float


def outcomes(pending: Iterator[Input], jobs: int, cap: float, scratch: Path) -> Iterator[tuple[Input, str]]:
    workers: dict[Connection, Worker] = {}

    def feed(connection: Connection, process: BaseProcess) -> None:
        if given := next(pending, None):
            connection.send(given)
            workers[connection] = Worker(process, given, time.monotonic() + cap)
        else:
            process.kill()

    def start() -> None:
        ours, theirs = multiprocessing.Pipe()
        process = multiprocessing.Process(target=serve, args=(theirs, Path(tempfile.mkdtemp(dir=scratch))), daemon=True)
        process.start()
        theirs.close()
        feed(ours, process)

    for _ in range(jobs):
        start()
    while workers:
        ready = wait(workers, timeout=0.5)
        for connection, worker in list(workers.items()):
            if connection not in ready and time.monotonic() < worker.deadline:
                continue
            del workers[connection]
            try:
                if not connection.poll():
                    raise TimeoutError
                yield worker.given, connection.recv()
                feed(connection, worker.process)
            except (TimeoutError, EOFError, ConnectionError) as error:
                worker.process.kill()
                worker.process.join()
                fate = f"took over {cap:g} s" if isinstance(error, TimeoutError) else "ended the process"
                yield worker.given, f"the {worker.given.reader} reader {fate}\n"
                start()


def kind_of(failure: str) -> str:
    """The exception and our own innermost frame, so that one fault is listed once."""
    frames = re.findall(r'File ".*?(skill(?:lint|pack)[/\\][^"]*)", line (\d+)', failure)
    exception = re.findall(r"^[\w.]+(?:Error|Exception)\b", failure, re.MULTILINE)
    return f"{exception[-1]} at {':'.join(frames[-1])}" if frames and exception else failure.splitlines()[-1][:200]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--count", type=int, default=5000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--corpus", type=Path, help="a folder of skills to take more samples from")
    parser.add_argument("--only", action="append", choices=READERS)
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--cap", type=float, default=10, help="seconds for one input")
    parser.add_argument("--out", type=Path, default=Path("fuzz-failures"))
    parser.add_argument("--replay", type=Path, metavar="FILE", help="run one saved input in this process")
    options = parser.parse_args()
    os.environ["SKILLLINT_DEBUG"] = "1"  # let a fault reach us with its traceback

    with tempfile.TemporaryDirectory() as scratch:
        if file := options.replay:
            failure = attempt(Input(0, file.parent.name, file.name.partition("-")[2], file.read_bytes()), Path(scratch))
            print(failure or "no failure")
            return int(bool(failure))
        samples = collect_samples(options.corpus)
        samples = {reader: samples[reader] for reader in options.only or READERS}
        if lacking := [reader for reader, found in samples.items() if not found]:
            sys.exit(f"no samples for {', '.join(lacking)}")
        tried: Counter[str] = Counter()
        failures: defaultdict[str, list[Path]] = defaultdict(list)
        pending = inputs(samples, options.seed, options.count)
        for given, failure in outcomes(pending, options.jobs, options.cap, Path(scratch)):
            tried[given.reader] += 1
            if failure:
                saved = options.out / given.reader / f"{given.number}-{given.name}"
                saved.parent.mkdir(parents=True, exist_ok=True)
                saved.write_bytes(given.data)
                failures[kind_of(failure)].append(saved)

    for reader, count in sorted(tried.items()):
        print(f"{reader:12} {count:7,} inputs from {len(samples[reader]):,} samples")
    for kind, files in sorted(failures.items()):
        print(f"{len(files):5} x {kind}: {min(files, key=os.path.getsize)}")
    print(f"{tried.total():,} inputs, {sum(map(len, failures.values())):,} failures")
    return int(bool(failures))


if __name__ == "__main__":
    sys.exit(main())
