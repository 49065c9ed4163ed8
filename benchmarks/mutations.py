"""Make one small change at a time to the engine, and count the changes that a test notices.

    python benchmarks/mutations.py [--count 50] [--seed 0] [--within PATTERN] [--list] [--unreached]

The changes are drawn evenly from all that `changes_of` finds in the functions under skilllint/engine. One that makes no
difference to any result still counts as a survivor. Exits with 1 if fewer than 90% fail a test.

No file is changed. The tests are collected once, and each trial is a fork in which the changed code replaces the
loaded one. A first run, with a probe at each place in the sample, learns which tests reach it, and a trial runs
only those. So what acts only on import, or in a process that a test starts, survives: the score errs on the low side.
"""

import argparse
import ast
import contextlib
import copy
import gc
import importlib
import io
import os
import pickle
import random
import re
import resource
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

import pytest

ROOT = Path(__file__).resolve().parents[1]
TESTS = (
    "tests/engine",
    "tests/test_cases.py",
    "tests/languages",
    "tests/catalogue",
    "tests/checks",
    "tests/run/test_entry_points.py",
    "tests/run/test_unannounced.py",
    "tests/run/test_stand_ins.py",
    "tests/skillpack/versions/test_abilities.py",
)
SLOWDOWN = 5  # a test has hung if it takes this many times its usual processor time, and besides that...
GRACE = 10  # ...these seconds, for the data that an earlier test had loaded
MEMORY = 4 << 30

Place = tuple[str, int, int, int, int]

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

    @property
    def place(self) -> Place:
        return place_of(self.path, self.node)

    def applied_to(self, source: bytes) -> bytes:
        lines, node = source.splitlines(keepends=True), self.node
        start = sum(map(len, lines[: node.lineno - 1])) + node.col_offset
        end = sum(map(len, lines[: node.end_lineno - 1])) + node.end_col_offset
        text = ast.unparse(self.replacement)
        return source[:start] + (f"({text})" if isinstance(node, ast.expr) else text).encode() + source[end:]


def place_of(path: str, node: Any) -> Place:
    return path, node.lineno, node.col_offset, node.end_lineno, node.end_col_offset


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


def module_at(path: str) -> ModuleType:
    return importlib.import_module(path.removesuffix(".py").replace("/", "."))


def caches_in(path: str) -> list[Any]:
    """What one of these has kept would hide its function's code from a test."""
    return [each for each in vars(module_at(path)).values() if hasattr(each, "cache_clear")]


def install(trees: dict[str, ast.Module]) -> None:
    """Give the loaded functions of each file the code that they have in its tree."""

    def within(code: CodeType) -> Iterator[CodeType]:
        for inner in code.co_consts:
            if isinstance(inner, CodeType):
                yield from (inner, *within(inner))

    def key(code: CodeType) -> tuple[str, str, int]:
        return code.co_filename, code.co_qualname, code.co_firstlineno

    files = (compile(tree, str(ROOT / path), "exec") for path, tree in trees.items())
    codes = [code for file in files for code in within(file)]
    uses = Counter(map(key, codes))  # two lambdas on one line can't be told apart
    changed = {key(code): code for code in codes if uses[key(code)] == 1}
    flags = {
        (str(ROOT / path), node.name, (*node.decorator_list, node)[0].lineno): _flags(node)
        for path, tree in trees.items()
        for node in ast.walk(tree)
        if isinstance(node, ast.FunctionDef)
    }
    for function in gc.get_objects():
        code = changed.get(key(function.__code__)) if type(function) is FunctionType else None
        if code and code.co_freevars == function.__code__.co_freevars:
            function.__code__ = code
            if function.__kwdefaults__:
                function.__kwdefaults__ |= flags.get((code.co_filename, code.co_name, code.co_firstlineno), {})


def _flags(function: ast.FunctionDef) -> dict[str, object]:
    """The constant defaults of its keyword-only parameters, which are no part of its code."""
    pairs = zip(function.args.kwonlyargs, function.args.kw_defaults, strict=True)
    return {name.arg: default.value for name, default in pairs if isinstance(default, ast.Constant)}


class Probes(ast.NodeTransformer):
    """Puts a call of `_reached` before each of some places."""

    def __init__(self, path: str, numbers: dict[Place, int]) -> None:
        self.path, self.numbers = path, numbers

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, ast.arguments):
            return node
        self.generic_visit(node)
        if isinstance(node, ast.FunctionDef):  # any call may use a default
            node.body[:0] = [ast.Expr(probe) for each in node.args.kw_defaults for probe in self.probes(each)]
        if not (probes := self.probes(node)):
            return node
        return ast.BoolOp(ast.Or(), [*probes, node]) if isinstance(node, ast.expr) else [*map(ast.Expr, probes), node]

    def probes(self, node: ast.AST | None) -> list[ast.expr]:
        number = self.numbers.get(place_of(self.path, node)) if isinstance(node, ast.expr | ast.stmt) else None
        return [] if number is None else [ast.Call(ast.Name("_reached", ast.Load()), [ast.Constant(number)], [])]


def in_fork(work: Callable[[], Iterator[Any]]) -> list[Any]:
    """All that `work` yields in a process of its own, until it ends or is killed."""
    with tempfile.TemporaryFile() as file:
        if not (child := os.fork()):
            try:
                resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
                for result in work():
                    pickle.dump(result, file)
                    file.flush()
            except BaseException as error:
                pickle.dump(RuntimeError(repr(error)), file)
                file.flush()
            finally:
                os._exit(0)
        os.waitpid(child, 0)
        size, results = file.tell(), []
        file.seek(0)
        while file.tell() < size:
            results.append(pickle.load(file))
    if results and isinstance(results[-1], RuntimeError):  # our own fault must not count as a failed test
        raise results[-1]
    return results


class Usual(NamedTuple):
    """What a test does with the unchanged engine."""

    test: int
    passes: bool
    seconds: float
    reached: set[int]


class Trials:
    """A pytest plugin that takes over once the tests are collected."""

    def __init__(self, sample: list[Mutation], only_reach: bool) -> None:
        self.sample, self.only_reach, self.killed = sample, only_reach, 0
        self.numbers = {mutation.place: number for number, mutation in enumerate(sample)}
        self.sources = {mutation.path: (ROOT / mutation.path).read_bytes() for mutation in sample}
        self.out = os.fdopen(os.dup(1), "w", buffering=1)

    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        self.session = session
        if session.testsfailed:
            raise session.Interrupted("some tests could not be collected")
        for path in self.sources:
            assert Path(module_at(path).__file__) == ROOT / path, "another copy of the package is installed"
        usual = in_fork(self.baseline)
        assert len(usual) == len(session.items), "the run with the unchanged engine was cut short"
        for each in usual:
            if not each.passes:
                print("left out, since it fails already:", session.items[each.test].nodeid, file=self.out)
        print(f"{len(usual)} tests take {sum(each.seconds for each in usual):.0f} s.", file=self.out)
        for mutation in self.sample:
            tests = [each for each in usual if each.passes and self.numbers[mutation.place] in each.reached]
            if not tests:
                print("UNREACHED", mutation, file=self.out)
            elif not self.only_reach:
                failure = self.first_failure(mutation, self.in_order(tests))
                self.killed += bool(failure)
                print(*("killed   ", mutation, "by", failure) if failure else ("SURVIVED ", mutation), file=self.out)
        return True

    def passes(self, test: int) -> bool:
        item, before = self.session.items[test], self.session.testsfailed
        item.ihook.pytest_runtest_protocol(item=item, nextitem=None)
        return self.session.testsfailed == before

    def baseline(self) -> Iterator[Usual]:
        reached: set[int] = set()
        trees = {path: Probes(path, self.numbers).visit(ast.parse(source)) for path, source in self.sources.items()}
        install({path: ast.fix_missing_locations(tree) for path, tree in trees.items()})
        for path in trees:
            module_at(path)._reached = reached.add
        caches = [cache for path in trees for cache in caches_in(path)]
        for test in range(len(self.session.items)):
            for cache in caches:
                cache.cache_clear()
            reached.clear()
            start = time.process_time()
            yield Usual(test, self.passes(test), time.process_time() - start, reached)

    def in_order(self, tests: list[Usual]) -> list[Usual]:
        """Each file of tests gets an equal share of the time, and spends it on its cheapest first."""
        spent, due = Counter[Path](), {}
        for each in sorted(tests, key=lambda each: each.seconds):
            file = self.session.items[each.test].path
            spent[file] += each.seconds
            due[each.test] = spent[file]
        return sorted(tests, key=lambda each: due[each.test])

    def first_failure(self, mutation: Mutation, tests: list[Usual]) -> str:
        def work() -> Iterator[Usual]:
            install({mutation.path: ast.parse(mutation.applied_to(self.sources[mutation.path]))})
            for cache in caches_in(mutation.path):
                cache.cache_clear()
            for each in tests:
                signal.setitimer(signal.ITIMER_PROF, SLOWDOWN * each.seconds + GRACE)
                if not self.passes(each.test):
                    return
                yield each.test

        passed = len(in_fork(work))
        return self.session.items[tests[passed].test].nodeid if passed < len(tests) else ""


def keep_commands_in_process() -> None:
    """Run the tests' `skilllint` commands here, where the changed code is."""
    sys.path.insert(0, str(ROOT / "tests" / "helpers"))
    import support

    from skilllint import cli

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


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--count", type=int, default=50)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--within", default="", metavar="PATTERN", help="only those whose description matches this")
    parser.add_argument("--list", action="store_true", help="print the sample and try none")
    parser.add_argument("--unreached", action="store_true", help="print those that no test reaches and try none")
    options = parser.parse_args()
    possible = [each for each in all_mutations(ROOT) if re.search(options.within, str(each))]
    sample = random.Random(options.seed).sample(possible, min(options.count, len(possible)))
    if options.list or not sample:
        print(*sample, f"{len(sample)} of {len(possible)} mutations", sep="\n")
        return 0
    trials = Trials(sample, options.unreached)
    keep_commands_in_process()
    with (
        tempfile.TemporaryDirectory() as folder,
        contextlib.chdir(ROOT),
        contextlib.redirect_stdout(io.StringIO()) as log,
    ):
        quiet = ["-q", "--tb=no", "--assert=plain", "-p", "no:cacheprovider", "-p", "no:xdist"]
        status = pytest.main([*quiet, f"--basetemp={folder}/tests", *TESTS], plugins=[trials])
    if status:
        parser.error(f"the tests could not be run:\n{log.getvalue()}")
    if options.unreached:
        return 0
    print(f"{trials.killed} of {len(sample)} fail a test; they were drawn from {len(possible)}.")
    return 0 if trials.killed >= 0.9 * len(sample) else 1


if __name__ == "__main__":
    sys.exit(main())
