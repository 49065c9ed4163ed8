"""Make one small change at a time to a copy of the engine, and count the changes that a test notices.

    python benchmarks/mutations.py [--count 50] [--seed 0] [--within PATTERN] [--list]

The changes are drawn evenly from all that `changes_of` finds in the functions under skilllint/engine. One that makes no
difference to any result still counts as a survivor. Exits with 1 if fewer than 90% fail a test.
"""

import argparse
import ast
import contextlib
import copy
import io
import os
import random
import re
import resource
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[1]
COPIED = ("skilllint", "skillpack", "rules", "builtin", "benchmarks", "tests", "examples")
# Those that notice most for their time come first, since a trial stops at the first failure.
TESTS = ("tests/test_cases.py", "tests/engine", "tests/languages", "tests/run/test_entry_points.py")
SLOWDOWN = 3  # a trial that takes this many times the processor time of the unchanged engine has hung
MEMORY = 4 << 30

_PAIRS = ((ast.Eq, ast.NotEq), (ast.Is, ast.IsNot), (ast.In, ast.NotIn), (ast.Lt, ast.GtE), (ast.Gt, ast.LtE))
_OPPOSITES = dict(_PAIRS) | {second: first for first, second in _PAIRS}


class Mutation(NamedTuple):
    path: str
    function: str
    node: ast.expr | ast.stmt
    replacement: ast.expr | ast.stmt

    def __str__(self) -> str:
        before, after = (ast.unparse(node).partition("\n")[0][:90] for node in (self.node, self.replacement))
        return f"{self.path}:{self.node.lineno} {self.function}: `{before}` -> `{after}`"

    def applied_to(self, source: bytes) -> bytes:
        lines, node = source.splitlines(keepends=True), self.node
        start = sum(map(len, lines[: node.lineno - 1])) + node.col_offset
        end = sum(map(len, lines[: node.end_lineno - 1])) + node.end_col_offset
        text = ast.unparse(self.replacement)
        return source[:start] + (f"({text})" if isinstance(node, ast.expr) else text).encode() + source[end:]


def changes_of(
    node: ast.AST, skippable: dict[str, list[int]]
) -> Iterator[tuple[ast.expr | ast.stmt, ast.expr | ast.stmt]]:
    """Each part of a node that can be changed, with what it becomes."""
    match node:
        case ast.If(test=test) | ast.IfExp(test=test) | ast.While(test=test):
            if not isinstance(test, ast.Compare | ast.UnaryOp):  # those are reversed below
                yield test, ast.UnaryOp(ast.Not(), test)
        case ast.BoolOp(values=values):
            for index in range(len(values)):
                yield node, ast.BoolOp(node.op, values[:index] + values[index + 1 :])
        case ast.BinOp(op=ast.BitOr() | ast.BitAnd() | ast.Add() | ast.Sub()):
            yield from ((node, node.left), (node, node.right))
        case ast.Call(func=ast.Name(id=name), args=given) if not any(isinstance(each, ast.Starred) for each in given):
            yield from ((node, given[index]) for index in skippable.get(name, ()) if index < len(given))
        case ast.UnaryOp(op=ast.Not()):
            yield node, node.operand
        case ast.Compare(ops=[operator]):
            yield node, ast.Compare(node.left, [_OPPOSITES[type(operator)]()], node.comparators)
        case ast.Constant(value=bool(value)):
            yield node, ast.Constant(not value)
        case ast.List(elts=[_, _, *_], ctx=ast.Load()) | ast.Tuple(elts=[_, _, *_], ctx=ast.Load()):
            # Dropping part of a tuple of fixed length would only crash.
            is_open = isinstance(node, ast.List) or any(isinstance(each, ast.Starred) for each in node.elts)
            for index in range(len(node.elts)) if is_open else ():
                shorter = copy.copy(node)
                shorter.elts = node.elts[:index] + node.elts[index + 1 :]
                yield node, shorter
        case ast.Expr(value=ast.Call()) | ast.AugAssign() | ast.Break() | ast.Continue():
            yield node, ast.Pass()
        case ast.Assign(targets=[ast.Attribute() | ast.Subscript()]):
            yield node, ast.Pass()


def all_mutations(root: Path) -> Iterator[Mutation]:
    trees = {file: ast.parse(file.read_bytes()) for file in sorted((root / "skilllint" / "engine").rglob("*.py"))}
    functions = (node for tree in trees.values() for node in tree.body if isinstance(node, ast.FunctionDef))
    skippable = {function.name: _like_result(function) for function in functions}
    for file, tree in trees.items():
        for function, node in _code(tree, ""):
            for change in changes_of(node, skippable) if function else ():
                yield Mutation(file.relative_to(root).as_posix(), function, *change)


def _like_result(function: ast.FunctionDef) -> list[int]:
    """The parameters that have the result's type, so that one can stand for the call: `a` for `either(a, b)`."""
    result, *types = (
        each and ast.unparse(each) for each in (function.returns, *(a.annotation for a in function.args.args))
    )
    return [index for index, each in enumerate(types) if each == result]


def _code(node: ast.AST, function: str) -> Iterator[tuple[str, ast.AST]]:
    """Each node with its function's name, leaving out types and the text of messages."""
    yield function, node
    function = function or (node.name if isinstance(node, ast.FunctionDef) else "")
    is_type_test = isinstance(node, ast.Call) and ast.unparse(node.func) == "isinstance"
    types = [getattr(node, "annotation", None), getattr(node, "returns", None), is_type_test and node.args[1]]
    for child in ast.iter_child_nodes(node):
        if child not in types and not isinstance(child, ast.JoinedStr | ast.pattern):
            yield from _code(child, function)


def trial(folder: Path, seconds: int) -> tuple[str, float]:
    """The test that fails on the copy in `folder`, or nothing; and the processor time that it took."""

    def limit() -> None:
        resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))

    before = sum(os.times()[2:4])
    command = [sys.executable, "benchmarks/mutations.py", "--trial"]
    environment = {**os.environ, "PYTHONPATH": str(folder)}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, preexec_fn=limit)
    failed = re.search(r"^(?:FAILED|ERROR) (\S+)", done.stdout, re.MULTILINE)
    failure = failed[1] if failed else f"exit status {done.returncode}" if done.returncode else ""
    return failure, sum(os.times()[2:4]) - before


def run_tests() -> int:
    """In the copy: run the tests, with each `skilllint` command in this process, so that none pays for a start."""
    import pytest

    sys.path.insert(0, str(ROOT / "tests" / "helpers"))
    import support

    from skilllint import cli

    assert Path(cli.__file__).is_relative_to(ROOT), "the installed package hides the copy"
    start = support.run

    def run(*words, cwd=None, stdin="", env=None):
        if words[0] != "skilllint" or stdin or env:
            return start(*words, cwd=cwd, stdin=stdin, env=env)
        sys.argv = [*map(str, words), *(["--jobs", "1", "--no-cache"] if words[1] == "check" else [])]
        out, err, code = io.TextIOWrapper(io.BytesIO(), "utf-8"), io.TextIOWrapper(io.BytesIO(), "utf-8"), 0
        with contextlib.chdir(cwd or "."), contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
            try:
                cli.main()
            except SystemExit as end:
                code = end.code or 0
        return subprocess.CompletedProcess(words, code, *(each.detach().getvalue().decode() for each in (out, err)))

    support.run = run
    return pytest.main(["-x", "-q", "--tb=no", "--assert=plain", "-p", "no:cacheprovider", "-p", "no:xdist", *TESTS])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--count", type=int, default=50)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--within", default="", metavar="PATTERN", help="only those whose description matches this")
    parser.add_argument("--list", action="store_true", help="print the sample and try none")
    parser.add_argument("--trial", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.trial:
        return run_tests()
    with tempfile.TemporaryDirectory(prefix="mutations-") as name:
        folder = Path(name)
        for part in COPIED:
            shutil.copytree(ROOT / part, folder / part, ignore=shutil.ignore_patterns("__pycache__"))
        shutil.copy(ROOT / "pyproject.toml", folder)
        possible = [each for each in all_mutations(folder) if re.search(options.within, str(each))]
        sample = random.Random(options.seed).sample(possible, min(options.count, len(possible)))
        if options.list or not sample:
            print(*sample, f"{len(sample)} of {len(possible)} mutations", sep="\n")
            return 0
        failure, usual = trial(folder, seconds=3600)
        if failure:
            parser.error(f"the unchanged engine fails: {failure}")
        killed = sum(is_killed(mutation, folder, round(usual * SLOWDOWN)) for mutation in sample)
    print(
        f"{killed} of {len(sample)} fail a test; they were drawn from {len(possible)}. A survivor takes {usual:.0f} s."
    )
    return 0 if killed >= 0.9 * len(sample) else 1


def is_killed(mutation: Mutation, folder: Path, seconds: int) -> bool:
    file = folder / mutation.path
    source = file.read_bytes()

    def write(data: bytes) -> None:
        file.write_bytes(data)
        shutil.rmtree(file.parent / "__pycache__", ignore_errors=True)  # it can't tell two edits in one second apart

    changed = mutation.applied_to(source)
    ast.parse(changed)  # a mutant that can't be imported would be killed for nothing
    write(changed)
    failure, taken = trial(folder, seconds)
    write(source)
    print("killed  " if failure else "SURVIVED", f"{taken:3.0f} s", mutation, failure and f"by {failure}", flush=True)
    return bool(failure)


if __name__ == "__main__":
    sys.exit(main())
