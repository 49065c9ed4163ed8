"""What an entry point records besides its effects, and what it leaves as it found it."""

import sys

import pytest
from analysing import CATALOGUE, facts_of

from skilllint.engine import limits
from skilllint.engine.budget import Budget
from skilllint.engine.entry import follow_file, follow_snippet
from skilllint.engine.interpreter.dispatch import Interpreter
from skilllint.engine.interpreter.fixpoints import UNFINISHED
from skilllint.engine.machine.world import Provisions, World
from skilllint.languages import load_language
from skilllint.model.findings import Span
from skilllint.model.snippets import Placeholder, Snippet
from skilllint.skill.model import SkillFile
from tests.engine.test_values import CASES, STARTS

REPEATING = [case for case in CASES if any(word in case.values[1] for word in ("for ", "while ", "def ", "try:"))]


def world_of(files, **more):
    files = {path: SkillFile(path, text.encode()) for path, text in files.items()}
    return World(files, CATALOGUE, load_language, Provisions(), **more)


def snippet_facts(text, *placeholders):
    snippet = Snippet(text, Span("SKILL.md", 1, 1, 1, len(text) + 1), True, "", placeholders)
    return follow_snippet(world_of({}), snippet, [text])


@pytest.mark.parametrize(("suffix", "program", "answer"), REPEATING)
def test_each_construct_leaves_the_machine_as_deep_as_it_found_it(suffix, program, answer, monkeypatch):
    run, unbalanced = Interpreter.run, []

    def depths(m):
        return len(m.state._horizons), m.state.overlapping, m.frame.looping, m.budget.again, m.context.doubt

    def checked(m, node):
        before, value = depths(m), run(m, node)
        unbalanced.extend([type(node)] * (depths(m) != before))
        return value

    monkeypatch.setattr(Interpreter, "run", checked)
    assert (facts_of("a" + suffix, STARTS[suffix] + program).gaps, unbalanced) == ((), [])


@pytest.mark.parametrize(
    ("program", "inputs"),
    [
        ("a = len(\n  sys.argv[1])", {(3, None)}),
        ("d = json.load(sys.stdin)\nlen(\n  d['a'])\nlen(\n  d.b)", {(2, None), (4, "a"), (6, "b")}),
        ("import docopt\ndocopt.docopt('')", {(3, "*")}),
        ("from sys import *\nlen(\n  stdin)", {(4, None)}),
        ("len(\n  sys.stdin)", {(3, None)}),
    ],
)
def test_where_arguments_are_read(program, inputs):
    facts = facts_of("a.py", f"import json, sys\n{program}\n")
    assert {(each.span.line, each.name) for each in facts.inputs} == inputs


@pytest.mark.parametrize(
    ("name", "program", "subjects"),
    [
        ("a.py", "import frob\nfrob.a(); frob.b()", {"frob"}),
        ("a.py", "import os\nos.frob(); os.twiddle()", {"os.frob", "os.twiddle"}),
        ("a.py", "frob.a(); frob.b()", {"frob"}),
        ("a.py", "open('a').read().frob()", {".frob"}),
        ("a.py", "import os\ntry: raise os\nexcept OSError as e: e.replace('a', 'b')", {".replace"}),
    ],
)
def test_the_subject_of_an_unknown_call_is_what_one_entry_would_cover(name, program, subjects):
    assert {effect.subject for effect in facts_of(name, program + "\n").effects} == subjects


@pytest.mark.parametrize("target", ["{}", "options.{}"])
def test_an_option_is_named_after_the_place_that_a_loop_keeps_it_in(target):
    place = target.format("pool")
    start = "import os, sys\nclass options: pass\nwords = sys.argv[1:]\n"
    facts = facts_of("a.py", f"{start}while words: {place} = words.pop(0)\nos.system({place})\n")
    assert any("pool" in flow.argument for flow in facts.flows)


def test_the_facts_name_the_language():
    assert follow_file(world_of({"a.py": "print(1)\n"}), "a.py").language == "python"


def test_each_placeholder_of_a_snippet_is_an_argument_or_one_of_its_choices():
    text = "touch x{a}y{bb}z"
    facts = snippet_facts(text, Placeholder(7, 10, "a", ("1",)), Placeholder(11, 15, "bb", ("2", "3")))
    assert ({effect.file for effect in facts.effects}, facts.flows) == ({"x1y2z", "x1y3z"}, ())
    assert snippet_facts(text, Placeholder(7, 10, "a")).flows


def test_a_snippet_has_no_arguments_and_is_followed_to_its_end():
    assert snippet_facts('eval "$1"').flows == ()
    assert [effect.file for effect in snippet_facts("f() { touch a; }; trap f EXIT").effects] == ["a"]
    assert snippet_facts("if (( then").gaps


@pytest.mark.parametrize(
    ("error", "reason", "internal"),
    [(RecursionError(), "it nests too deep", False), (KeyError(1), "KeyError: 1", True)],
)
def test_a_failure_is_a_gap(monkeypatch, error, reason, internal):
    def fail(m, node):
        raise error

    monkeypatch.setattr(Interpreter, "run", fail)
    monkeypatch.setattr("skilllint.engine.entry.debugging", lambda: False)
    facts = snippet_facts("ls")
    assert [(*gap[:2], gap.internal) for gap in facts.gaps] == [(facts.snippet.span, reason, internal)]


def test_the_limit_on_recursion_is_raised_only_for_a_while():
    before = sys.getrecursionlimit()
    sys.setrecursionlimit(1000)
    try:
        facts = facts_of("a.py", "".join(f"def f{n}():\n    if f0: [[f{n + 1}()]]\n" for n in range(55)) + "f0()\n")
        assert (facts.gaps, sys.getrecursionlimit()) == ((), 1000)
    finally:
        sys.setrecursionlimit(before)


SHIFTING = "a, b, c, d = b, c, d, {}"


@pytest.mark.parametrize(
    "program",
    [
        "for _ in os.listdir(): os.system(a); SHIFT",
        "def f():\n    global a, b, c, d\n    os.system(a); SHIFT\n    if os.getcwd(): f()\nf()",
        "def f():\n    global a, b, c, d\n    os.system(a); SHIFT\nimport atexit; atexit.register(f)",
    ],
)
def test_without_a_budget_an_argument_is_still_followed_and_the_rest_is_reported_once(monkeypatch, program):
    monkeypatch.setattr("skilllint.engine.machine.machine.Budget", lambda: Budget(left_again=-10_000))
    start = "import os, sys\na = b = c = d = 'ls'\n"

    moving, plain = (
        facts_of("a.py", start + f"{program}\n".replace("SHIFT", SHIFTING.format(last)) * 2)
        for last in ("sys.argv[1]", "'reboot'")
    )

    assert moving.flows
    assert [effect.what for effect in plain.effects] == [UNFINISHED]


@pytest.mark.parametrize(
    "program",
    [
        "for _ in os.listdir(): SHIFT",
        "def f():\n    global a, b, c, d\n    SHIFT\n    if os.getcwd(): f()\nf()",
    ],
)
def test_turns_beyond_the_limit_are_a_gap(monkeypatch, program):
    text = "import os\na = b = c = d = 'x'\n" + program.replace("SHIFT", SHIFTING.format("'y'")) + "\n"
    assert facts_of("a.py", text).gaps == ()
    monkeypatch.setattr(limits, "TURNS", 2)
    assert "2 turns" in str(facts_of("a.py", text).gaps)


def commands_of(name, program):
    facts = facts_of(name, program)
    assert facts.gaps == ()
    return {" ".join(command.texts) for command in facts.commands}


@pytest.mark.parametrize(
    ("members", "made", "commands"),
    [
        ('string word = "a"; public A(string given) { word = given; }', 'new A("b")', {"ls a", "ls b"}),
        ('public string word = "a"; public A() {}', 'new A() { word = "b" }', {"ls a", "ls b"}),
        ('string word => "b";', "new A()", {"ls b"}),
    ],
)
def test_a_method_that_names_a_field_bare_sees_what_its_object_was_given(members, made, commands):
    method = 'public void Go() { System.Diagnostics.Process.Start("ls", word); }'
    found = commands_of("a.cs", f"{made}.Go();\nclass A {{ {members} {method} }}\n")
    assert "ls b" in found
    assert found <= commands


def test_a_snippet_is_judged_by_what_escapes_too():
    facts = snippet_facts("""python3 -c 'import os, sys; sys.hooks = [[[lambda: os.remove("a")]]]'""")
    assert any("os.remove" in effect.what for effect in facts.effects)


def test_the_parts_of_a_very_long_text_are_unknown():
    program = "import os\nos.system('{}'.split(',')[0])\n"
    assert commands_of("a.py", program.format("reboot,a")) == {"reboot"}
    assert "reboot" not in commands_of("a.py", program.format("reboot," + "a" * limits.SPLIT))


def test_code_that_may_never_run_stays_in_doubt_after_its_loop_ran_out_of_budget(monkeypatch):
    monkeypatch.setattr("skilllint.engine.machine.machine.Budget", lambda: Budget(left_again=2 - limits.PROVING_STEPS))
    loop = "    a = b = 'x'\n    for _ in os.listdir(): a, b = b, 'y'\n"
    facts = facts_of("a.py", f"import os, sys\nprint(sys.modules)\ndef f():\n{loop}    os.remove('a')\n")
    assert [(effect.kind, effect.what == UNFINISHED) for effect in facts.effects] == [
        ("opaque", True),
        ("opaque", False),
    ]


@pytest.mark.parametrize(("name", "is_argument"), [("ARGS", True), ("OTHER", False)])
def test_a_host_may_put_the_arguments_in_a_variable(name, is_argument):
    files = {"a.sh": SkillFile("a.sh", f'eval "${name}"\n'.encode())}
    facts = follow_file(World(files, CATALOGUE, load_language, Provisions((), "ARGS")), "a.sh")
    assert any(flow.argument for flow in facts.flows) is is_argument
