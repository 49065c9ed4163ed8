"""Each kind of work is paid for in steps, so that the budget bounds the time, and needless work is spared."""

import sys

import pytest
from analysing import facts_of

from skilllint.engine import limits
from skilllint.engine.budget import Budget, charge, charging
from skilllint.engine.interpreter import fixpoints, functions, listeners, members, summaries

FILLER = "".join(f"    v{n} = len(str({n}))\n" for n in range(20))
START = "import atexit, os, sys, threading\nmaybe = os.getcwd()\nprint(1)\n"


@pytest.fixture
def steps(monkeypatch):
    spend, spent = Budget.spend, []
    monkeypatch.setattr(Budget, "spend", lambda self, steps: (spent.append(steps), spend(self, steps)))

    def steps(program):
        spent.clear()
        assert facts_of("a.py", START + program + "\n").gaps == ()
        return sum(spent)

    return steps


def test_only_code_that_is_followed_again_uses_up_the_steps_for_that():
    budget = Budget(left_again=10)
    budget.spend(3)
    budget.again = 1
    budget.spend(4)
    assert (budget.spent, budget.left_again) == (7, 6)


def test_each_file_adds_to_the_budget():
    budget = Budget(allowed=0, left_again=0)
    for _ in range(2):
        budget.allow_for(3 * limits.BYTES_PER_AGAIN_STEP, 100)
    assert (budget.allowed, budget.left_again) == (200 * limits.STEPS_PER_NODE, 6)


def test_parts_are_charged_to_the_budget_in_hand():
    with charging(outer := Budget()):
        with charging(inner := Budget()):
            charge(2 * limits.PARTS_PER_STEP)
        charge(limits.PARTS_PER_STEP)
        charge(limits.PARTS_PER_STEP - 1)
    charge(limits.PARTS_PER_STEP)
    assert (outer.spent, inner.spent) == (1, 2)


@pytest.mark.parametrize(
    ("plain", "with_call", "more"),
    [
        ("pass", "pass; pass", 1),
        ("len", "len('')", 1),
        ("f = lambda: 1; f", "f = lambda: 1; f()", 2),
        ("f = [].copy; len('')", "f = [].copy; f()", 1),
    ],
)
def test_a_statement_and_a_call_are_steps(steps, plain, with_call, more):
    assert steps(with_call) - steps(plain) >= more


@pytest.mark.parametrize(
    "program",
    [
        "a = 'x'\nfor _ in os.listdir():\n    print(a); a = 'y'\nFILLER    break",
        "a = sys.argv[1:]\nfor _ in os.listdir():\n    a.pop(0)\nFILLER",
        "a = 'x'\nasync def f():\n    global a\n    print(a); a = 'y'\nFILLERf()",
        "def f():\nFILLERatexit.register(f)",
        "a = 'x'\ndef f():\n    print(a)\nFILLERatexit.register(f)\na = 'x'",
        "def f():\n    global a\n    a = 'y'\nFILLERatexit.register(f)",
        "def f():\n    yield 1\nFILLERfor _ in f(): pass",
        "try: os.getcwd()\nfinally:\nFILLER",
        "a = [1]\nfor _ in os.listdir():\n    len(a); a.append(1); a.pop()\nFILLER    sys.exit(1)",
        "def f(a):\nFILLERlist(map(f, ['a b', 'c', 'd', 'e']))",
        "def f(a):\nFILLERlist(map(f, [" + ", ".join(f"'w{n}'" for n in range(30)) + "]))",
    ],
)
def test_code_that_can_go_only_one_way_is_followed_once(steps, program):
    filler = steps(f"if maybe:\n{FILLER}") - steps("if maybe: pass")
    assert steps(program.replace("FILLER", FILLER)) - steps(program.replace("FILLER", "    pass\n")) < 1.5 * filler


@pytest.mark.parametrize(
    "body",
    [
        "if maybe: f(a)",
        "if maybe: f(a=a)",
        "if maybe: f(a)\n    return 'x'",
        "global b\n    b = 'x'\n    if maybe: f(a)\n    b = 'y'",
    ],
)
def test_a_recursion_that_learns_nothing_ends_after_a_few_rounds(steps, body, monkeypatch):
    monkeypatch.setattr(limits, "SUMMARY_BYTES", 1 << 20)
    once = steps(f"def f(a):\n{FILLER}f('a')") - steps("")
    assert steps(f"def f(a):\n{FILLER}    {body}\nf('a')") - steps("") < (3.6 if "a=a" in body else 2.6) * once


@pytest.mark.parametrize(
    ("ending", "first", "later"),
    [
        ("return a", "f([1] if maybe else [2])", "f([1] if maybe else [2])"),
        ("return len(a['k'])", "f({'k': ['a']})", "f({'k': ['a']})"),
        ("return a", "f([big, big])", "f([big, big])"),
        ("return a", "l = ['a']; f([l, l])", "l = ['a']; f([l, l])"),
        ("return a.get('absent')", "f({'k': 'a'})", "f({'k': 'a'})"),
        ("return f", "f('a')", "f('a')"),
        ("return big", "f('a')", "f('a')"),
        ("return [a] if maybe else {'k': a}", "f('a')", "f('a')"),
        ("a['k'] = 'x'", "f(table); f(table)", "f(table)"),
        ("global n; n = 'x'", "f('a')", "n = 'y'; f('a')"),
        ("return a", "f('a'); f('b')", "f('a'); f('b')"),
        ("return n", "n = 'x'; f('a'); n = 'y'; f('a')", "n = 'x'; f('a'); n = 'y'; f('a')"),
        ("return len(n)", "n = f'{maybe}a'; f('a')", "n = f'{maybe}a'; f('a')"),
    ],
)
def test_a_call_like_an_earlier_one_costs_little(steps, ending, first, later):
    program = f"big, table, n = [{'1, ' * 40}], {{'k': 'a'}}, 'n'\ndef f(a):\n{FILLER}    {ending}\n{first}\n"
    assert steps(program + later) - steps(program) < 20


NAMES = [f"n{n}" for n in range(200)]
SET_ALL = " = ".join(NAMES) + " = 'x'"
ALL = f"({', '.join(NAMES)})"


@pytest.mark.parametrize(
    ("where", "program", "least"),
    [
        ("_take_in", f"for _ in os.listdir(): {SET_ALL}", 400),
        ("_take_in", "for _ in os.listdir():\n" + "    if maybe: break\n" * 20 + f"    {SET_ALL}", 2000),
        ("_share", f"{SET_ALL}\natexit.register(lambda: {ALL})", 1600),
        ("_share", f"{SET_ALL}\ndef f():\n    global {ALL[1:-1]}\n    {SET_ALL}\natexit.register(f)", 3200),
        ("_has_missed", f"{SET_ALL}\natexit.register(lambda: {ALL})", 400),
        ("_has_missed", "d = {}\natexit.register(lambda: [" + "".join(f"d.get('{n}'), " for n in NAMES) + "])", 400),
        ("catch_up", f"{SET_ALL}\ndef f():\n    global {ALL[1:-1]}\n    {SET_ALL}\natexit.register(f)\nn0 = 'y'", 1600),
        ("closures_in", f"frob([{'1, ' * 200}])", 200),
        ("closures_in", "frob([" + " if maybe else ".join(f"'{n}'" for n in NAMES[:40]) + "])", 40),
        ("member", "(" + " if maybe else ".join(["[]"] * 40) + ").append", 320),
        ("copy", f"def f():\n{FILLER}    return [{'1, ' * 50}]\nf(); f()", 200),
        ("copy", f"def f():\n{FILLER}    return " + " if maybe else ".join(map(str, range(40))) + "\nf(); f()", 80),
    ],
    ids=lambda value: str(value)[:12],
)
def test_work_that_grows_with_the_values_is_charged_for(monkeypatch, where, program, least):
    charges = [0]

    def note(parts):
        charges.append(parts if sys._getframe(1).f_code.co_name == where else 0)

    for module in (fixpoints, functions, listeners, members, summaries):
        monkeypatch.setattr(module, "charge", note)
    facts_of("a.py", START + program + "\n")
    assert max(charges) >= least


@pytest.mark.parametrize(
    ("ending", "first", "later"),
    [
        ("global n; n += 1", "n = 1; f(0)", "n = 2; f(0)"),
        ("global n; n += 1", "n = len(''); f(0)", "n = 2; f(0)"),
        ("return [[], [], {}]", "f(0)", "f(0)"),
        ("return a", "a = sys.argv[1]; assert a == 'x'; f(0)", "f(0)"),
    ],
)
def test_and_so_does_one_that_adds_to_another_total(steps, ending, first, later):
    program = f"def f(a):\n{FILLER}    {ending}\n{first}\n"
    assert steps(program + later) - steps(program) < 20


@pytest.mark.parametrize(
    ("body", "is_summarised"),
    [
        ("    pass\n", False),
        ("    pass  # " + "-" * limits.SUMMARY_BYTES + "\n    pass\n", False),
        ("    1;1;1;1;1;1;1;1;1;1;1;1;1;1;1\n", False),
        (FILLER, True),
        (FILLER + f"    return [{'[], ' * 4 * limits.SUMMARY_BOXES}]\n", False),
    ],
    ids=range(5),
)
def test_a_summary_is_kept_only_where_it_would_save_time(monkeypatch, body, is_summarised):
    replay, replayed = summaries._replay, []
    monkeypatch.setattr(summaries, "_replay", lambda *given: (replayed.append(True), replay(*given))[1])
    facts_of("a.py", f"{START}if maybe:\n{FILLER}def f():\n{body}f(); f()\n")
    assert bool(replayed) is is_summarised


def test_statements_after_an_exit_are_not_followed():
    assert facts_of("a.py", "import sys\nsys.exit(0)\nsys.argv[1]\n").inputs == ()
