"""Library calls as scripts make them. The answers in library_calls.jsonl are model-labelled, and none is run."""

import json
from pathlib import Path

import pytest

from skilllint.catalogue.data import Catalogue
from skilllint.run.analysis import analyse_script
from skilllint.skill.model import SkillFile

CALLS = [json.loads(line) for line in Path(__file__).with_name("library_calls.jsonl").read_text().splitlines()]
BUILT_IN = Catalogue()
SUFFIXES = {"py": "py", "js": "mjs", "cs": "cs"}


def kinds(source, suffix="py", catalogue=BUILT_IN):
    path = f"a.{suffix}"
    facts = analyse_script(path, {path: SkillFile(path, source.encode())}, catalogue)
    assert not facts.gaps, source
    return {effect.kind.value for effect in facts.effects}


def owners(**modules):
    return Catalogue(apis={"python": modules})


@pytest.mark.parametrize(
    ("expect", "holds"),
    [
        ("read", lambda found: found <= {"network"}),
        ("write", lambda found: not found <= {"network"}),
        ("network", lambda found: bool(found & {"network", "opaque"})),
    ],
)
def test_calls_get_their_verdict(expect, holds):
    calls = [call for call in CALLS if call["expect"] == expect]
    assert calls
    assert [call["source"] for call in calls if not holds(kinds(call["source"], call["type"]))] == []


def calls_with_options():
    suffix = setup = ""
    for line in Path(__file__).with_name("library_options.txt").read_text().splitlines():
        first, _, code = line.partition(" ")
        if first in SUFFIXES:
            suffix, setup = SUFFIXES[first], code.removesuffix(":").removesuffix(";") + ";"
        elif line and first != "#":
            yield pytest.param(f"{setup}\n{code}\n", suffix, set(first.split("+")) - {"read"}, id=code)


@pytest.mark.parametrize(("source", "suffix", "expected"), list(calls_with_options()))
def test_options_and_chains_that_act_are_seen(source, suffix, expected):
    assert kinds(source, suffix) == expected


def test_a_name_that_no_survey_knows_is_opaque():
    assert kinds("import numpy; numpy.linspace(0, 1)") == set()
    assert kinds("import numpy; numpy.zz_unlisted(0, 1)") == {"opaque"}


def test_an_owners_default_speaks_for_every_member_without_an_entry():
    assert kinds("import numpy; numpy.zz_unlisted()", catalogue=owners(numpy={"default": "read"})) == set()
    assert kinds("import numpy; numpy.save('a', 1)", catalogue=owners(numpy={"default": "read"})) == {"write"}
    assert kinds("import numpy; numpy.linspace()", catalogue=owners(numpy={"default": "opaque"})) == {"opaque"}
    assert kinds("import numpy; numpy.linspace()", catalogue=owners(numpy="opaque")) == {"opaque"}


def test_an_owners_module_like_the_data_libraries_reads_by_default():
    catalogue = owners(lab={"like": "data-library"})
    assert kinds("import lab; lab.measure()", catalogue=catalogue) == set()
    assert kinds("import lab; lab.measure().to_csv('a')", catalogue=catalogue) == {"write"}


def test_unknown_keywords_matter_only_where_they_could_act():
    start = "import json, requests, subprocess; more = json.loads(input()); "
    assert kinds(start + "requests.get('https://a.test', **more)") == {"network"}
    assert kinds(start + "subprocess.run(['df'], **more)") == {"opaque"}
    assert kinds(start + "subprocess.run(['df'], **{'text': True})") == set()
