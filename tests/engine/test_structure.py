"""The engine knows no language and no host, and the data that stands in for that knowledge is sound."""

import ast
import tomllib

import pytest
from support import ROOT

from skilllint.engine.interpreter.models import methods
from skilllint.engine.machine.vocabulary import vocabulary_of
from skilllint.hosts import TARGETS
from skilllint.languages import load_language
from skilllint.model.languages import ANALYSED


def test_no_string_in_the_engine_is_the_name_of_a_language_or_a_host():
    names = {*ANALYSED, *TARGETS, "LUCIA_SKILL_ARGS", "CLAUDE_SKILL_DIR", "spark"}

    found = [
        (file.name, node.lineno, node.value)
        for file in (ROOT / "skilllint" / "engine").rglob("*.py")
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8")))
        if isinstance(node, ast.Constant) and node.value in names
    ]

    assert found == []


@pytest.mark.parametrize("language", sorted(ANALYSED))
def test_every_method_name_stands_for_an_operation_that_exists(language):
    names = vocabulary_of(language)
    tables = (names.any, names.text, names.list, names.record, names.pattern)
    operations = (methods.ANY_VALUE, methods.TEXT, methods.LIST, methods.RECORD, methods.PATTERN)

    assert [set(table.values()) - set(known) for table, known in zip(tables, operations, strict=True)] == [set()] * 5
    assert load_language(language).semantics.interpreter


def test_every_group_of_names_is_described():
    folder = ROOT / "rules" / "methods"
    described = (folder / "README.md").read_text(encoding="utf-8")
    groups = {name for file in folder.glob("*.toml") for name in tomllib.loads(file.read_text("utf-8"))["groups"]}

    assert [name for name in groups if f"`{name}`" not in described] == []
