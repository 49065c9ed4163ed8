from collections.abc import Mapping

import pytest
import yaml
from checking import in_memory
from hypothesis import given, settings
from hypothesis import strategies as st

from skilllint.model.tiers import Tier
from skilllint.skill.body import manifest_positions, snippets
from skilllint.skill.header import QUOTE_HELP
from skilllint.skill.metadata import declared_tier
from skilllint.skill.yaml_reader import read_yaml

CLEAN = "---\nname: demo\ndescription: >-\n  Café --- and\n  more\nmetadata:\n  lucia.tier: read\n---\nBody\n"


def read(text):
    return in_memory({"SKILL.md": text})


@pytest.mark.parametrize(
    "text", [CLEAN.replace("\n", "\r\n"), "\ufeff" + CLEAN, "\ufeff" + CLEAN.replace("\n", "\r\n")]
)
def test_a_windows_file_reads_like_a_clean_one(text):
    assert read(text).header == read(CLEAN).header
    assert read(text).header.fields["description"] == "Café --- and more"


def test_only_a_bare_line_of_dashes_ends_the_header():
    header = read("---\ndescription: |\n  a\n  ---\n  b\nname: demo\n--- \n---\n").header
    assert header.fields == {"description": "a\n---\nb\n", "name": "demo"}
    assert (header.body_line, header.problems) == (8, ())


def test_spans_count_characters():
    skill = read("---\nname: demo\nx: {é😀: [a, 'b c']}\n---\n")
    assert skill.value_span("x", "é😀", 1) == ("SKILL.md", 3, 13, 3, 18)
    assert skill.key_span("x", "absent") == ("SKILL.md", 3, 1, 3, 2)


@pytest.mark.parametrize(
    "value",
    [
        "Use when: a pool is bad",
        '"Quoted" and more',
        "`zpool` state",
        "*bold* text",
        "[a] [b]",
        "!tag x",
        "a\n  Then: b",
    ],
)
def test_a_value_that_needs_quotes_is_reported_and_the_rest_is_read(value):
    skill = read(f"---\nname: demo\ndescription: {value}\nmetadata:\n  lucia.tier: read\n---\n")
    (problem,) = skill.header.problems
    assert (problem.help, manifest_positions(skill).written(problem.span)) == (QUOTE_HELP, value)
    assert skill.header.fields["description"] == " ".join(value.split())
    assert declared_tier(skill) is Tier.READ


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('description: "open', "not valid YAML"),
        ('description: "C:\\Users"', "not valid YAML"),
        ("description:x", "not valid YAML"),
        ("  description: x", "not valid YAML"),
        ("description: a\x07", "U+0007"),
        ("description:\xa0x", "no-break space"),
        ("name: again", "given twice"),
    ],
)
def test_other_mistakes_name_their_line_and_keep_the_tier(line, cause):
    skill = read(f"---\nname: demo\n{line}\nmetadata:\n  lucia.tier: read\n---\n")
    (problem,) = skill.header.problems
    assert (problem.span.line, cause in problem.message, problem.help == QUOTE_HELP) == (3, True, False)
    assert declared_tier(skill) is Tier.READ


def test_a_sound_value_is_not_blamed_for_a_later_line():
    header = read_yaml("a:\n  - name: pool\n    default: tank\n: [x]\n    type: string\n", "a.yaml")
    assert [(problem.span.line, problem.help == QUOTE_HELP) for problem in header.problems] == [(4, False)]


def test_tabs_are_named():
    skill = read("---\nname: demo\nmetadata:\n\tlucia.tier: read\n\tb: c\n---\n")
    assert [(problem.span.line, "tab" in problem.message) for problem in skill.header.problems] == [(4, True)]
    assert declared_tier(skill) is Tier.READ


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (CLEAN.encode("utf-16"), "UTF-16"),
        (CLEAN.encode("cp1252"), "not UTF-8"),
        (CLEAN.replace("\n", "\r"), "CR alone"),
        ("\n" + CLEAN, "before its header"),
        ("---\nname: demo\n", "never closed"),
        ("---\n- a\n---\n", "not a mapping"),
        ("---\na: " + "[" * 100_000 + "\n---\n", "nest"),
        ("---\na: " + "[" * 65 + "x" + "]" * 65 + "\n---\n", "64 levels"),
        ("---\na: " + "x" * 600_000 + "\n---\n", "characters long"),
        ("---\na0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(99)) + "---\n", "64 levels"),
        ("---\na0: &a0 x\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40)) + "---\n", "aliases"),
        ("---\na: &a [*a]\n---\n", "not valid YAML"),
    ],
    ids=lambda value: value if len(value) < 20 else "",
)
def test_an_unreadable_header_names_the_cause(content, cause):
    (problem,) = read(content).header.problems
    assert cause in problem.message


def test_anchors_merges_and_types_read_as_yaml_does():
    text = "a: &a {x: 1, y: 2.5}\nb:\n  <<: *a\n  y: ~\nc: [yes, '1', !!str 2]\n"
    assert read_yaml(text, "x.yaml").fields == yaml.safe_load(text)


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(
    st.lists(st.sampled_from([*"ab:-#'\"[]{}&*!|>?,%@\\\t\r\u2028é", ": ", "\n", "\n  ", "hooks", "command", "---"]))
)
def test_no_header_crashes_the_reader(parts):
    skill = read(f"---\n{''.join(parts)}\n---")
    assert isinstance(skill.header.fields, Mapping)
    assert all(problem.span.line >= 1 for problem in skill.header.problems)
    assert all(snippet.runs for snippet in snippets(skill))
