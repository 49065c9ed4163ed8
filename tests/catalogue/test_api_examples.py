"""The API catalogue is well formed, and the analysis gives each of its examples the effects that it lists."""

import sys
import tomllib
from collections import Counter

import pytest
from support import ROOT

from skilllint.catalogue.apis import acts
from skilllint.catalogue.data import Catalogue
from skilllint.catalogue.surveys import survey_names
from skilllint.catalogue.validation import catalogue_problems
from skilllint.engine.interpreter.models.functions import MODELS
from skilllint.languages import load_language
from skilllint.run.analysis import analyse_script
from skilllint.skill.model import SkillFile

SCRIPTS = {"python": "example.py", "javascript": "example.mjs", "csharp": "example.cs"}

CATALOGUE = Catalogue()
TABLES = [
    (language, names.split(), table)
    for language in SCRIPTS
    for file in sorted((ROOT / "rules" / "apis" / language).glob("*.toml"))
    for names, table in tomllib.loads(file.read_text(encoding="utf-8")).items()
]
EXAMPLES = [
    pytest.param(language, names, table, id=f"{language}-{names[0]}")
    for language, names, table in TABLES
    if "members" in table
]


def effects_of(language, code):
    path = SCRIPTS[language]
    facts = analyse_script(path, {path: SkillFile(path, code.encode())}, CATALOGUE)
    assert not facts.gaps, code
    return facts.effects


def verdict(effects, expected):
    """The effects as an example spells them. A host is compared only where the example names one."""
    words = {effect.kind.value for effect in effects} or {"read"}
    if "network:" in expected:
        words = words - {"network"} | {f"network:{effect.host}" for effect in effects if effect.kind == "network"}
    return words


@pytest.mark.parametrize(("language", "names", "table"), EXAMPLES)
def test_examples_have_the_effects_that_they_list(language, names, table):
    setup = table.get("setup", f"import {names[0]}" if language == "python" else "")
    examples = table["examples"]
    found = {code: verdict(effects_of(language, f"{setup}\n{code}\n"), listed) for code, listed in examples.items()}
    assert found == {code: set(listed.split()) for code, listed in examples.items()}


@pytest.mark.parametrize("language", SCRIPTS)
def test_tables_pass_the_checks_for_a_users_own(language):
    tables = {" ".join(names): table for other, names, table in TABLES if other == language}
    assert catalogue_problems(Catalogue(apis={language: tables})) == []


def test_entries_name_only_models_and_modules_that_exist():
    for language, names, table in TABLES:
        for entry in table.get("members", {}).values():
            for settings in [entry, *entry.get("when", ())] if isinstance(entry, dict) else ():
                module, is_object, _ = settings.get("returns", "").partition(":")
                assert not is_object or CATALOGUE.module(language, module), names
                assert settings.get("model") in {None, "quoting-template", *MODELS, *load_language(language).models}, (
                    names
                )


def test_no_module_is_described_twice():
    counts = Counter((language, name) for language, names, _ in TABLES for name in names)
    assert [module for module, count in counts.items() if count > 1] == []


def test_no_member_is_described_twice():
    counts = Counter(
        (language, names[0], member)
        for language, names, table in TABLES
        for members in table.get("members", {})
        for member in members.split()
    )
    assert [member for member, count in counts.items() if count > 1] == []


def test_the_whole_python_library_is_described():
    public = {name for name in sys.stdlib_module_names if not name.startswith("_")}
    assert sorted(public - CATALOGUE.modules("python")) == []


def test_every_module_says_what_it_was_checked_against():
    assert [names for _, names, table in TABLES if "checked" not in table] == []


def test_only_a_module_that_never_acts_reads_by_default():
    def acting(table):
        entries = [{"effect": each.partition(":")[0]} if isinstance(each, str) else each for each in table.values()]
        settings = [each for entry in entries for each in (entry, *entry.get("when", ()))]
        return any(acts(each) or each.get("effect") == "opaque" or each.get("network") for each in settings)

    open_ones = [
        names for _, names, table in TABLES if table.get("default") == "read" and acting(table.get("members", {}))
    ]
    assert open_ones == [["data-library"]]  # only an owner's `like` takes its default


def test_surveys_are_all_there_and_all_used():
    used = {
        module
        for _, names, table in TABLES
        for survey in table.get("surveys", "").split()
        for module in (names if survey == "own" else [survey])
    }
    assert used == survey_names("python")
