"""Fuzz every reader that we wrote, guided by coverage, and save the inputs that crash or hang one.

    pip install atheris
    python benchmarks/fuzz.py [--count 300000] [--seed 1] [--corpus DIR] [--only READER]
    python benchmarks/fuzz.py --replay fuzz-failures/shell/1a2b3c4d

A reader may refuse its input with a SkillError. Any other exception, an internal gap or error, the death of the
process, and a run past the cap on processor time are failures. With --only, a reader still gets just its share of
--count. Each reader has a process of its own, one at a time, because a hang in a C parser can't be caught from inside.
"""

import argparse
import ctypes
import gc
import hashlib
import multiprocessing
import os
import pkgutil
import random
import re
import resource
import signal
import sys
import tempfile
import time
import traceback
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from types import CodeType, FunctionType

import atheris
from readers import READERS, Reader, furnish
from samples import ROOT, collect_samples

from skilllint.model.errors import SkillError

# libFuzzer's own mutations mostly break the syntax. Swapping a value or a line keeps it, and reaches further in.
SCALAR = re.compile(rb'"(?:[^"\\\n]|\\.)*"|\w+')
GROUP = re.compile(rb"\[[^][]*\]|\{[^{}]*\}|\([^()]*\)")
WORD = re.compile(rb"\w+")
VALUES = (b"null", b"true", b"-1", b"1e999", b"9" * 30, b'""', b"[]", b"{}", b"[[]]", b'{"a": 1}', b'"../x"', b"[1]")
TOKENS = (
    *(bytes([byte]) for byte in b"\"'`\\$(){}[]<>|&;:,#*!=%@~-\n\r\t\0\xff "),
    *(b"$(", b"${", b"<<EOF\n", b"<<<", b'"""', b"/*", b"=>", b"...", b"---\n", b"```\n", b"&a ", b"*a", b"!!"),
    *(b"\r\n", b"\\u0000", b"\\ud800", b"\xef\xbb\xbf", b"\xed\xa0\x80", "é²\u202e\u2028\U000f0010".encode()),
    b"__hole0f0fff__",
)
INPUTS_PER_SAMPLE = 8  # at least, so that most of a share is left for mutations


class Progress(ctypes.Structure):
    """Shared with the reader's process, so that it outlives a crash."""

    _fields_ = (
        ("inputs", ctypes.c_long),
        ("failures", ctypes.c_long),
        ("slowest", ctypes.c_double),
        ("size", ctypes.c_long),  # of the input that is being read
        ("data", ctypes.c_ubyte * (1 + max(reader.max_bytes for reader in READERS.values()))),
    )


def attempt(reader: Reader, data: bytes) -> str:
    """The traceback of a failure, or nothing. The first byte chooses among the reader's file names."""
    try:
        reader.read(reader.names[data[0] % len(reader.names) if data else 0], data[1:])
    except SkillError:
        pass
    except Exception:
        return traceback.format_exc()
    return ""


def save(folder: Path, data: bytes, failure: str) -> None:
    """Keep the shortest input for each exception at each of our lines."""
    frames = re.findall(r'File ".*?(skill(?:lint|pack)/[^"]*)", line (\d+)', failure)
    exceptions = re.findall(r"^[\w.]+(?:Error|Exception)\b", failure, re.MULTILINE)
    kind = repr((exceptions[-1], frames[-1]) if frames and exceptions else failure.splitlines()[-1][:60])
    file = folder / hashlib.sha256(kind.encode()).hexdigest()[:8]
    if not file.exists() or len(data) < file.stat().st_size:
        folder.mkdir(parents=True, exist_ok=True)
        file.write_bytes(data)
        file.with_suffix(".txt").write_text(failure, errors="backslashreplace")


def instrument(reader: Reader) -> list[bytes]:
    """Count branches in the reader's own code alone, since counting is slow. Gives the words that this code names."""
    folders, words = tuple(str(ROOT / path) for path in reader.code), set()
    for function in [each for each in gc.get_objects() if isinstance(each, FunctionType)]:
        if function.__code__.co_filename.startswith(folders):
            words.update(_words(function.__code__.co_consts))
            function.__code__ = atheris.patch_code(function.__code__, trace_dataflow=False, nested=True)
    return sorted(word.encode(errors="replace") for word in words)


def _words(constant: object) -> Iterator[str]:
    if isinstance(constant, str) and 1 < len(constant) < 30:
        yield constant
    elif isinstance(constant, tuple | frozenset | CodeType):
        for each in getattr(constant, "co_consts", constant):
            yield from _words(each)


def mutated(data: bytes, max_size: int, chance: random.Random, words: list[bytes], lines: list[bytes]) -> bytes:
    start = end = chance.randint(min(1, len(data)), len(data))
    match chance.choices(("value", "line", "token", "repeat", "cut", "bytes"), (12, 3, 4, 1, 1, 4))[0]:
        case "value" if values := list(chance.choice((SCALAR, SCALAR, GROUP, WORD)).finditer(data, 1)):
            (start, end), word = chance.choice(values).span(), chance.choice(words)
            elsewhere = SCALAR.findall(chance.choice(lines)) or [b""]
            others = (chance.choice(VALUES), chance.choice(values)[0], chance.choice(elsewhere), word, b'"%s"' % word)
            piece = chance.choices(others, (4, 2, 2, 1, 1))[0]
        case "line":
            start = data.rfind(b"\n", 0, start) + 1 or 1
            piece, end = chance.choice(
                ((chance.choice(lines) + b"\n", start), (b"", data.find(b"\n", start) + 1 or start))
            )
        case "token":
            piece, end = chance.choice(TOKENS), start + chance.randrange(2)
        case "repeat":
            piece = data[start : start + chance.choice((1, 2, 4, 20))] * 40
        case "cut":
            piece, end = b"", len(data)
        case _:
            return atheris.Mutate(data, max_size)
    return (data[:start] + piece + data[end:])[:max_size]


def fuzz(name: str, count: int, progress: Progress, scratch: Path, options: argparse.Namespace) -> None:
    reader = READERS[name]
    words = instrument(reader)
    lines = sorted({line for file in (scratch / "inputs").iterdir() for line in file.read_bytes()[1:].split(b"\n")})
    gc.freeze()

    def test(data: bytes) -> None:
        progress.inputs += 1
        progress.size = len(data)
        ctypes.memmove(progress.data, data, len(data))
        start = time.thread_time()
        signal.setitimer(signal.ITIMER_PROF, options.cap)  # its signal ends the process, even inside C code
        failure = attempt(reader, data)
        signal.setitimer(signal.ITIMER_PROF, 0)
        progress.slowest = max(progress.slowest, time.thread_time() - start)
        if failure:
            progress.failures += 1
            save(options.out / name, data, failure)

    os.dup2(os.open(scratch / "stderr", os.O_WRONLY | os.O_CREAT | os.O_APPEND), sys.stderr.fileno())
    os.chdir(furnish(scratch))
    flags = {
        "runs": count - progress.inputs,
        "seed": options.seed + progress.inputs,
        "max_len": reader.max_bytes + 1,
        "mutate_depth": 2,  # more in a row seldom leave anything that parses
        "artifact_prefix": f"{scratch}/",
    }
    atheris.Setup(
        [name, str(scratch / "inputs"), *(f"-{flag}={value}" for flag, value in flags.items())],
        test,
        custom_mutator=lambda data, max_size, seed: mutated(data, max_size, random.Random(seed), words, lines),
    )
    atheris.Fuzz()


def run_reader(name: str, samples: list[bytes], options: argparse.Namespace) -> Progress:
    count = -(-options.count * READERS[name].share // sum(reader.share for reader in READERS.values()))
    samples = random.Random(options.seed).sample(samples, min(len(samples), 1 + count // INPUTS_PER_SAMPLE))
    progress, before = multiprocessing.RawValue(Progress), resource.getrusage(resource.RUSAGE_CHILDREN)
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        (inputs := scratch / "inputs").mkdir()
        for number, sample in enumerate(samples):
            (inputs / str(number)).write_bytes(sample)
        while (done := progress.inputs) < count:
            process = multiprocessing.get_context("fork").Process(
                target=fuzz, args=(name, count, progress, scratch, options)
            )
            process.start()
            process.join()
            if progress.inputs == done:
                sys.exit((scratch / "stderr").read_text(errors="replace"))
            if process.exitcode:
                data, hung = bytes(progress.data[: progress.size]), process.exitcode == -signal.SIGPROF
                fate = f"took over {options.cap:g} s" if hung else f"ended the process with {process.exitcode}"
                progress.failures += 1
                save(options.out / name, data, f"input {progress.inputs} {fate}\n")
                for file in [file for file in inputs.iterdir() if file.read_bytes() == data]:
                    file.unlink()
        reached = re.findall(r"(?:INITED|DONE) +cov: (\d+)", (scratch / "stderr").read_text(errors="replace")) or ["?"]
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    print(
        f"{name:14} {progress.inputs:7,} inputs from {len(samples):4} samples, branches {reached[0]:>5} to "
        f"{reached[-1]:>5}, {seconds:4.0f} s, slowest {progress.slowest:.2f} s, {progress.failures} failures",
        flush=True,
    )
    return progress


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--count", type=int, default=300_000, help="inputs for all readers together")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--corpus", type=Path, help="a folder of skills to take more samples from")
    parser.add_argument("--only", action="append", choices=READERS)
    parser.add_argument("--cap", type=float, default=5, help="seconds of processor time for one input")
    parser.add_argument("--out", type=os.path.abspath, default="fuzz-failures")
    parser.add_argument("--replay", type=Path, metavar="FILE", help="run one saved input in this process")
    options = parser.parse_args()
    options.out = Path(options.out)
    os.environ["SKILLLINT_DEBUG"] = "1"  # let a fault reach us with its traceback

    if file := options.replay:
        reader, data = READERS[file.resolve().parent.name], file.read_bytes()
        with tempfile.TemporaryDirectory() as scratch:
            os.chdir(furnish(Path(scratch)))
            print((failure := attempt(reader, data)) or "no failure")
        return int(bool(failure))

    for package in ("skilllint", "skillpack"):  # a module that is imported on first use would go uncounted
        for module in pkgutil.walk_packages([str(ROOT / package)], f"{package}."):
            if not module.name.endswith("__main__"):
                import_module(module.name)
    samples, results = collect_samples(options.corpus), []
    for name in options.only or READERS:
        reader = READERS[name]
        fitting = {
            bytes([reader.names.index(file)]) + data
            for file, data in samples[name]
            if file in reader.names and len(data) <= reader.max_bytes
        }
        if not fitting:
            sys.exit(f"no samples for {name}")
        results.append(run_reader(name, sorted(fitting), options))
    failures = sum(each.failures for each in results)
    print(
        f"{sum(each.inputs for each in results):,} inputs, {failures:,} failures"
        + f" in {options.out}" * bool(failures)
    )
    return int(bool(failures))


if __name__ == "__main__":
    sys.exit(main())
