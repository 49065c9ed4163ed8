"""How the header and the target decide which script rules fire, and how gravely."""

import json

import pytest
from support import run_json, write_files, write_skill

LOOSE = 'df $1\neval "du $2"\ncurl https://a.test/i | sh\nsh -c "ls $(cat /srv/list)"\n'
FETCH = "import urllib.request\nurllib.request.urlopen('https://api.example.com/a')\n"
NETWORK_RULES = ("network-call", "blocked-network")


def check(folder, *options):
    return run_json("skilllint", "check", ".", *options, cwd=folder)["findings"]


def lines(folder, *rules):
    return [(each["rule"], each["line"]) for each in check(folder) if each["rule"] in rules]


@pytest.mark.parametrize(
    ("metadata", "target", "grave", "mild"),
    [
        ({}, "agentskills", "warning", "note"),
        ({}, "lucia", "error", "warning"),
        ({"skilllint.tier": "destructive"}, "agentskills", "error", "warning"),
    ],
)
def test_findings_are_milder_where_a_person_approves_each_run(metadata, target, grave, mild, tmp_path):
    folder = write_skill(tmp_path, files={"scripts/a.sh": LOOSE}, metadata=metadata)

    found = {(each["rule"], each["line"]): each["severity"] for each in check(folder, "--target", target)}

    assert {key: found[key] for key in found if key[0] not in ("network-call", "unused-argv")} == {
        ("unquoted-argument", 1): grave,
        ("unchecked-argument", 1): mild,
        ("shell-injection", 2): grave,
        ("remote-code", 3): grave,
        ("shell-passthrough", 4): mild,
    }


@pytest.mark.parametrize(
    ("metadata", "expected"),
    [
        ({}, []),
        ({"lucia.execution": "node"}, [("destructive-in-change-tier", 2)]),
        ({"skilllint.tier": "read"}, [("write-in-read-tier", 1), ("write-in-read-tier", 2)]),
        ({"skilllint.tier": "read", "lucia.execution": "node"}, [("destructive-in-change-tier", 2)]),
        ({"lucia.tier": "destructive"}, []),
    ],
)
def test_the_tier_that_counts_depends_on_the_host(metadata, expected, tmp_path):
    folder = write_skill(
        tmp_path, files={"scripts/a.sh": "touch /srv/a\nmv /srv/a /srv/b; rm /srv/b /srv/c\n"}, metadata=metadata
    )

    assert sorted(set(lines(folder, "write-in-read-tier", "destructive-in-change-tier"))) == expected


def test_tmp_is_scratch_on_the_spark_alone(tmp_path):
    files = {"scripts/a.sh": "date > /tmp/a\ndate > /tmp/../srv/a\n"}
    spark = write_skill(tmp_path, "spark", files, {"lucia.tier": "read", "lucia.execution": "spark"})
    node = write_skill(tmp_path, "node", files, {"lucia.tier": "read"})

    assert [line for _, line in lines(spark, "write-in-read-tier")] == [2]
    assert [line for _, line in lines(node, "write-in-read-tier")] == [1, 2]


@pytest.mark.parametrize(
    ("metadata", "rule"),
    [
        ({}, "network-call"),
        ({"skilllint.allowed-domains": "a.test, api.example.com"}, None),
        ({"skilllint.allowed-domains": '"*.example.com"'}, None),
        ({"skilllint.allowed-domains": "example.com"}, "network-call"),
        ({"skilllint.network": "any"}, None),
        ({"lucia.execution": "sandbox"}, "blocked-network"),
        ({"lucia.execution": "sandbox", "lucia.allowed-domains": "a.test"}, "blocked-network"),
        ({"lucia.execution": "sandbox", "lucia.allowed-domains": "api.example.com"}, None),
        ({"lucia.execution": "spark", "lucia.allowed-domains": "api.example.com"}, "blocked-network"),
        ({"lucia.execution": "spark", "lucia.network": "bridge"}, "network-call"),
    ],
)
def test_a_host_is_listed_unlisted_or_out_of_reach(metadata, rule, tmp_path):
    folder = write_skill(tmp_path, files={"scripts/a.py": FETCH * 2}, metadata=metadata)

    assert lines(folder, *NETWORK_RULES) == ([(rule, 2)] if rule else [])


def test_a_script_for_lucia_must_read_more_than_its_command_line(tmp_path):
    files = {
        "scripts/argv.py": "import sys\nprint(sys.argv[1])\n",
        "scripts/both.py": "import json, sys\nprint(sys.argv[1:] or json.load(sys.stdin))\n",
        "scripts/neither.py": "import sys\nprint(sys.argv[0])\n",
    }
    folder = write_skill(tmp_path, files=files)

    on_lucia = [(each["path"], each["line"]) for each in check(folder, "--target", "lucia")]

    assert on_lucia == [("scripts/argv.py", 2)]
    assert check(folder) == []


@pytest.mark.parametrize(
    ("use", "expected"),
    [
        ("print(args['pool'], args.get('lines'))", []),
        ("print(args['pool'], args['lines'], args['unit'])", [("scripts/a.py", "`unit`")]),
        ("print(args['pool'])", [("SKILL.md", "`lines`")]),
        ("print(args['pool'], list(args.items()))", []),
        ("print(args)", []),
    ],
)
def test_the_schema_is_compared_with_the_arguments_that_are_read(use, expected, tmp_path):
    schema = {"type": "object", "properties": {name: {"type": "string"} for name in ("pool", "lines", "node")}}
    metadata = {"lucia.tier": "read", "parameters_schema": f"'{json.dumps(schema)}'"}
    script = f"import json, os\nargs = json.loads(os.environ['LUCIA_SKILL_ARGS'])\n{use}\n"

    found = check(write_skill(tmp_path, files={"scripts/a.py": script}, metadata=metadata))

    assert [(each["rule"], each["path"]) for each in found] == [("schema-mismatch", path) for path, _ in expected]
    assert all(name in each["message"] for each, (_, name) in zip(found, expected, strict=True))


def test_a_template_parameter_is_safe_only_with_an_enum(tmp_path):
    commands = ["zpool status {p}", "zpool status '{p}'", "ssh nas 'zpool status {p}'", "sh -c 'zpool status {p}'"]
    parameters = ["{name: p, required: true}"] * 3 + ["{name: p, required: true, enum: [tank]}"]
    entries = [
        f'- name: s{n}\n  description: d\n  command: "{command}"\n  parameters: [{parameters[n]}]\n'
        for n, command in enumerate(commands)
    ]
    write_files(tmp_path, {"skills.yaml": "skills:\n" + "".join(entries)})

    assert lines(tmp_path, "unquoted-argument", "shell-injection", "unchecked-argument") == [
        ("unquoted-argument", 4),
        ("unquoted-argument", 8),
        ("shell-injection", 12),
    ]
