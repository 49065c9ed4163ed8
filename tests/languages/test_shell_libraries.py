"""A sourced library's functions are made only when they are looked up, and that changes no fact."""

from unittest.mock import patch

from analysing import CATALOGUE
from checking import findings, in_memory, lines
from hypothesis import example, given, settings
from hypothesis import strategies as st

from skilllint.engine import limits
from skilllint.engine.budget import Budget
from skilllint.run.analysis import analyse_script
from skilllint.skill.model import SkillFile


def library(mark, names):
    return "".join(f'{name}() {{ rm "/{mark}/{name}"; }}\n' for name in names)


OTHERS = {
    "a.sh": library("a", ["f", "g", "touch", *(f"a{n}" for n in range(limits.SHELVED))]),
    "b.sh": '[ -n "$LOADED" ] && return\n' + library("b", ["f", "h", *(f"b{n}" for n in range(limits.SHELVED))]),
    "child.sh": "f\nh\n",
}
STEPS = [". ./a.sh", ". ./b.sh", "f", "g", "h", "touch /t", "X=1 g", "a$1", '"$TOOL-x"', "bash child.sh"]
STEPS += ["f() { rm /own; }", "unset -f f", "unset -f touch", "export -f f", "alias g='rm /alias'", "trap h INT"]
AROUND = ["{}", "if [ -e x ]; then {}; fi", "( {} )", "while [ -e x ]; do {}; done", "w() {{ {}; }}; w"]
STATEMENTS = st.recursive(
    st.sampled_from(STEPS),
    lambda inner: st.builds(
        str.format, st.sampled_from(AROUND), st.lists(inner, min_size=1, max_size=3).map("; ".join)
    ),
    max_leaves=4,
)


def follow(files):
    skill = {path: SkillFile(path, text.encode()) for path, text in files.items()}
    facts = analyse_script("run.sh", skill, CATALOGUE)
    return {(each.span, each.what) for each in (*facts.effects, *facts.flows)}, facts.gaps


@settings(max_examples=150, deadline=None)
@given(st.lists(STATEMENTS, min_size=1, max_size=6))
@example([". ./a.sh", ". ./b.sh", ". ./a.sh", "f"])
@example(["if [ -e x ]; then . ./b.sh; . ./a.sh; fi", "f"])
@example(["( . ./a.sh )", "g"])
@example([". ./a.sh", "( unset -f f )", "f"])
@example([". ./a.sh", "if [ -e x ]; then unset -f touch; fi", "touch /t"])
@example([". ./a.sh", "export -f f", "bash child.sh"])
@example(["export -f f", ". ./a.sh", "bash child.sh"])
@example(["while [ -e x ]; do g; . ./a.sh; done"])
@example([". ./a.sh", "a$1"])
def test_the_facts_are_those_of_defining_each_at_once(statements):
    files = {"run.sh": "\n".join(statements) + "\n", **OTHERS}
    shelved = follow(files)

    with patch.object(limits, "SHELVED", 1000):
        assert follow(files) == shelved


def test_a_script_pays_only_for_the_functions_that_it_calls(monkeypatch):
    spent = []
    monkeypatch.setattr(Budget, "spend", lambda self, steps: spent.append(steps))

    def steps(size):
        spent.clear()
        found, _ = follow({"run.sh": ". ./lib.sh\nf3\n", "lib.sh": library("x", [f"f{n}" for n in range(size)])})
        assert [what for _, what in found] == ["`rm` deletes /x/f3"]
        return sum(spent)

    assert steps(1000) == steps(10)


def test_a_function_that_the_instructions_name_is_followed():
    files = {"scripts/run.sh": '. "$(dirname "$0")/../lib/tools.sh"\nuptime\n', "lib/tools.sh": OTHERS["a.sh"]}

    def found(body):
        return lines(findings(in_memory(files, {"skilllint.tier": "read"}, body=body)), "write-in-read-tier")

    assert found("Load `tools`, and call `g`.\n") == ["error lib/tools.sh:2"]
    assert found("Load `tools`.\n") == []
