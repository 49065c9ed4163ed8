import pickle
import re
import tomllib

import pytest
from support import ROOT

from skilllint.catalogue.commands import match_command
from skilllint.catalogue.data import Catalogue
from skilllint.catalogue.validation import catalogue_problems
from skilllint.run.analysis import analyse_command


@pytest.mark.parametrize(
    ("entry", "problem"),
    [
        ("raed", "commands.x: unknown effect `raed`; did you mean `read`?"),
        ("read netwrok", "did you mean `network`?"),
        ("write - a file", "is not an effect"),
        (3, "commands.x: must be text or a table"),
        ({"efect": "read"}, "commands.x: unknown key `efect`; did you mean `effect`?"),
        ({"operands": "ouput..."}, "commands.x.operands: unknown role `ouput`; did you mean `output`?"),
        ({"options": {"-o": "write"}}, "commands.x.options.-o: unknown role `write`"),
        ({"values": ["-a"]}, "commands.x.values: must be text"),
        ({"subcommands": {"a": {"syntax": "lng"}}}, "commands.x.subcommands.a.syntax: unknown syntax `lng`"),
        ({"when": {"$x": "read"}}, "`$x` is not a condition"),
        ({"when": [{"arg": "-f"}]}, "commands.x.when: must be a table"),
        ({"like": "dokcer"}, "commands.x.like: unknown command `dokcer`; did you mean `docker`?"),
        ({"like": "x"}, "commands.x.like: leads back to itself"),
        ({"like": "x a"}, "commands.x.like: leads back to itself"),
    ],
)
def test_a_bad_command_is_named_with_its_cause(entry, problem):
    (found,) = catalogue_problems(Catalogue(commands={"x": entry}))
    assert problem in found


@pytest.mark.parametrize(
    ("modules", "problem"),
    [
        ({"pyton": {}}, "modules: unknown language `pyton`; did you mean `python`?"),
        ({"python": {"x": {"members": {"a": "wirte: saves"}}}}, "modules.python.x.members.a: unknown effect `wirte`"),
        ({"python": {"x": {"members": {"a": {"when": [{"arg": "0", "matches": "("}]}}}}}, "not a regular expression"),
        ({"python": {"x": {"members": {"a": {"when": [{"effect": "read"}]}}}}}, "needs `arg` or `count`"),
        ({"python": {"x": {"like": "reqests"}}}, "did you mean `requests`?"),
    ],
)
def test_a_bad_module_is_named_with_its_cause(modules, problem):
    (found,) = catalogue_problems(Catalogue(apis=modules))
    assert problem in found


def test_an_own_entry_adds_to_the_built_in_one():
    own = Catalogue(commands={"git": {"subcommands": {"lg": "read", "status": "opaque"}}, "a b": "write"})
    assert catalogue_problems(own) == []
    lines = ["git lg", "git status", "git push", "b"]
    for catalogue in (own, pickle.loads(pickle.dumps(own))):
        assert [match_command(line.split(), catalogue).effect for line in lines] == [None, "opaque", "write", "write"]
    assert match_command(["git", "lg"], Catalogue()).effect == "opaque"


def test_the_entry_in_the_manual_does_what_it_lists():
    manual = (ROOT / "docs" / "catalogue.md").read_text(encoding="utf-8")
    commands = tomllib.loads(re.search(r"```toml\n(\[vaultctl\].*?)```", manual, re.DOTALL)[1])
    catalogue = Catalogue(commands=commands)
    assert catalogue_problems(catalogue) == []
    for listed, lines in commands["vaultctl"]["examples"].items():
        for line in lines:
            assert ([effect.kind for effect in analyse_command(line, catalogue).effects] or ["read"]) == [listed], line


def test_an_operand_named_nearly_like_a_language_is_no_slip():
    assert not catalogue_problems(Catalogue({"labctl": "read <sharp>"}))
    assert catalogue_problems(Catalogue({"labctl": "read <shel>"}))
