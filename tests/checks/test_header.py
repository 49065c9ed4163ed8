import json
import os

import pytest
from checking import findings, in_memory, lines
from support import run, write_skill

GOOD = "name: demo\ndescription: Fine.\n"


def check(header, target=None, name="demo", files=None):
    return findings(in_memory({"SKILL.md": f"---\n{header}\n---\n", **(files or {})}, name=name), target)


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        (GOOD + "license: MIT # honest\nmetadata:\n  version: 1.0", []),
        (GOOD + "argument-hint: x", ["unportable-metadata note 4"]),
        ("description: Fine.", ["invalid-name error 1"]),
        ("name: 12\ndescription: Fine.", ["invalid-name error 2"]),
        ("name: de--mo\ndescription: Fine.", ["invalid-name error 2"]),
        ("name: other\ndescription: Fine.", ["name-mismatch error 2"]),
        ("name: demo\ndescription: ' '", ["invalid-description error 3"]),
        ("name: demo\ndescription: [a]", ["invalid-description error 3"]),
        ("name: demo\ndescription: " + "é" * 1024, []),
        ("name: demo\ndescription: " + "é" * 1025, ["invalid-description error 3"]),
        ("name: demo\ndescription: Use when: bad", ["invalid-header error 3"]),
        ("name: demo\ndescription: Fixes issue #12 here", ["truncated-value warning 3"]),
        ("name: demo\ndescription: 'Fixes issue #12' # note", []),
        ("name: demo\ndescription: About C# and a.test/#x", []),
        (GOOD + "compatibility: " + "x" * 500, []),
        (GOOD + "compatibility: " + "x" * 501, ["invalid-header error 4"]),
        (GOOD + "metadata: read", ["invalid-header error 4"]),
        (GOOD + "author: me", ["unknown-key note 4"]),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_the_standard(header, expected):
    assert lines(check(header)) == expected


@pytest.mark.parametrize(
    ("target", "good", "bad"),
    [
        ("agentskills", "a" * 64, "a" * 65),
        ("lucia", "skill-authoring-2", "skill-authoring"),
        ("lectic", "2fa", "Two"),
        ("zeno", "a--" + "a" * 70, "2fa"),
        ("claude", "clause", "my-claude-tool"),
        ("claude-code", "My Tool", "synced"),
        ("codex", "My_Tool", "a" * 65),
        ("luna", "My Tool", "../up"),
    ],
)
def test_each_hosts_names(target, good, bad):
    assert check(f"name: {good}\ndescription: Fine.", target, good) == []
    assert lines(check(f"name: {bad}\ndescription: Fine.", target, bad)) == ["invalid-name error 2"]


def test_a_finding_on_a_name_offers_one_that_passes():
    assert [one.wanted for one in check("name: My Demo\ndescription: Fine.")] == ["demo"]
    assert [one.wanted for one in check(GOOD, name="Not Valid")] == [""]


@pytest.mark.parametrize(
    ("target", "expected"), [("codex", ["invalid-header error 1"]), ("claude-code", []), ("luna", [])]
)
def test_a_missing_header(target, expected):
    assert lines(findings(in_memory({"SKILL.md": "# Demo\n"}), target)) == expected


def test_a_broken_header_does_not_hide_the_scripts():
    header = "name: demo\ndescription: Use when: bad\nmetadata:\n  lucia.tier: read"
    found = check(header, files={"scripts/a.sh": "touch /etc/x\n"})
    assert lines(found) == ["invalid-header error 3", "write-in-read-tier error 1"]


@pytest.mark.parametrize(
    ("settings", "line", "hint"),
    [
        ("metadata:\n  lucia.tier: raed", 5, "did you mean `read`"),
        ("metadata:\n  lucia.tier: Read", 5, "did you mean `read`"),
        ("metadata:\n  lucia.tier: [read]", 5, "not a word"),
        ("metadata:\n  skilllint.tier:", 5, "empty"),
        ("metadata:\n  lucia.teir: read", 5, "did you mean `lucia.tier`"),
        ("metadata:\n  lucia:\n    tier: read", 5, "did you mean `lucia.tier`"),
        ("metadata:\n  parameters-schema: x", 5, "did you mean `parameters_schema`"),
        ("lucia.tier: read", 4, "outside `metadata`"),
        ("metadata:\nlucia.tier: read", 5, "outside `metadata`"),
        ("metadata:\n  lucia.execution: sandbx", 5, "did you mean `sandbox`"),
        ("metadata:\n  lucia.network: host", 5, "no network"),
        ("metadata:\n  lucia.allowed-domains: [a.test]", 5, "not text"),
        ("metadata:\n  lucia.allowed-domains: a.test, 10.0.0.1", 5, "`10.0.0.1`"),
        ("metadata:\n  skilllint.allowed-domains: https://a.test", 5, "not a host name"),
        ("metadata:\n  lucia.allowed-domains: " + ",".join(f"h{n}.test" for n in range(51)), 5, "51 names"),
    ],
)
def test_a_bad_setting_names_the_likely_intent(settings, line, hint):
    found = check(GOOD + settings)
    assert lines(found) == [f"invalid-setting error {line}"]
    assert hint in found[0].message


def test_good_settings():
    metadata = {
        "lucia.tier": "read # checked",
        "lucia.execution": "spark",
        "lucia.network": "bridge",
        "lucia.allowed-domains": ", ".join(["API.a.test", "*.b.test", *(f"h{n}.test" for n in range(48))]),
        "skilllint.allowed-domains": "nas, 10.0.0.1, ::1",
        "skilllint.network": "any",
    }
    assert findings(in_memory(metadata=metadata)) == []


def schema(**properties):
    return {"type": "object", "properties": properties}


def check_schema(declared, as_text):
    written = json.dumps(declared)
    metadata = {"lucia.tier": "read", "parameters_schema": f"'{written}'" if as_text else written}
    return findings(in_memory({"scripts/a.sh": "cat\n"}, metadata))


def nested(depth):
    return {"type": "object", "default": json.loads("[" * (depth - 1) + "]" * (depth - 1))}


@pytest.mark.parametrize("as_text", [True, False])
@pytest.mark.parametrize(
    ("declared", "cause"),
    [
        (schema(a={"type": "string", "pattern": r"^\p{L}+$"}, default={"type": "integer", "default": 1}), None),
        ({"./scripts/a.sh": schema()}, None),
        ({**schema(a={"$ref": "#/$defs/a"}, b={"$ref": "#"}), "$defs": {"a": {"default": {"$ref": "x"}}}}, None),
        (nested(32), None),
        (nested(33), "32 levels"),
        ({"type": "array"}, '"type": "object"'),
        ([], '"type": "object"'),
        ({"scripts/b.sh": schema()}, "not a script"),
        ({"scripts/a.sh": {"properties": {}}}, '"type": "object"'),
        ({"type": "object", "required": "a"}, "list of names"),
        (schema(a={"type": "text"}), "`properties.a.type`"),
        (schema(a={"pattern": "("}), "regex"),
        (schema(a={"$ref": "https://a.test/s.json"}), "never fetched"),
        (schema(a={"$ref": "#/$defs/absent"}), "doesn't exist"),
        ({"type": "object", "$ref": "#"}, "loop"),
    ],
)
def test_a_schema_in_each_form(declared, cause, as_text):
    found = [one for one in check_schema(declared, as_text) if one.rule == "invalid-parameters-schema"]
    assert [(one.span.line, cause in one.message) for one in found] == ([(6, True)] if cause else [])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{type: object}", "not valid JSON"),
        ("[" * 8000 + "]" * 8000, "32 levels"),
        ('{"type": "object"}'.ljust(16385), "16 KiB"),
    ],
    ids=["syntax", "depth", "length"],
)
def test_bad_schema_text(text, cause):
    (finding,) = findings(in_memory(metadata={"parameters_schema": f"'{text}'"}))
    assert (finding.rule, cause in finding.message) == ("invalid-parameters-schema", True)


def test_lucia_reads_numbers_in_a_yaml_enum_as_text():
    declared = schema(a={"enum": [1, 2]})
    assert lines(check_schema(declared, as_text=False), "invalid-parameters-schema") == ["warning SKILL.md:6"]
    assert lines(check_schema(declared, as_text=True), "invalid-parameters-schema") == []


def test_text_is_utf8_under_any_locale(tmp_path):
    skill = write_skill(tmp_path, files={"SKILL.md": "---\nname: démo\ndescription: 日本語\n---\n"})
    locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    done = run("skilllint", "check", skill, env={**os.environ, **locale})
    assert (done.returncode, "démo" in done.stdout) == (1, True)


def test_metadata_that_is_not_valid_yaml_is_one_finding():
    skill = in_memory({"SKILL.md": '---\nname: demo\ndescription: b\nmetadata: {"a": {"b": 1}\n---\n'})
    assert lines(findings(skill)) == ["invalid-header error 4"]
