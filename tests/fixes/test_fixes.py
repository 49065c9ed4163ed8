"""The fixes, through `skilllint check --fix`."""

import os

import pytest
import yaml
from support import header, run, run_json, write_files, write_skill

from skilllint.engine import limits
from skilllint.fixes import fix_skill
from skilllint.model.findings import Finding, Severity, Span
from skilllint.skill.load import load_skill

READ = {"lucia.tier": "read"}


def fix(folder, *flags):
    """Fix twice, see that the second run changes nothing, and give the findings that are left."""

    def contents():
        return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}

    run("skilllint", "check", ".", "--fix", *flags, cwd=folder)
    once = contents()
    left = run_json("skilllint", "check", ".", "--fix", *flags, cwd=folder)["findings"]
    assert contents() == once
    return left


def metadata_of(skill):
    return yaml.safe_load((skill / "SKILL.md").read_bytes().split(b"---")[1])["metadata"]


QUOTED = {
    "zpool status $1": 'zpool status "$1"',
    "ls ${1:+-d $1}": 'ls ${1:+-d "$1"}',
    "n=$((10#$2)); ls $1": 'n=$((10#$2)); ls "$1"',
    "ls $@": 'ls "$@"',
    "ls $*": 'ls "$@"',
    "ls ${1}/*.txt $1$2": 'ls "${1}"/*.txt "$1""$2"',
    'p=$1; d="$p/é"; echo é; ls $d': 'p=$1; d="$p/é"; echo é; ls "$d"',
    "p=${1:?give a pool}; ls $p": 'p=${1:?give a pool}; ls "$p"',
    'a=("$@"); ls ${a[*]}': 'a=("$@"); ls "${a[@]}"',
    'echo "in $(ls $1)"': 'echo "in $(ls "$1")"',
    "cat <<E\n$1 $(ls $1)\nE": 'cat <<E\n$1 $(ls "$1")\nE',
    "sh -c 'ls $1' _ \"$1\"": 'sh -c \'ls "$1"\' _ "$1"',
    "bash -s \"$1\" <<'E'\nls $1\nE": 'bash -s "$1" <<\'E\'\nls "$1"\nE',
    'u=$(jq -r .u <<<"$LUCIA_SKILL_ARGS"); ls $u': 'u=$(jq -r .u <<<"$LUCIA_SKILL_ARGS"); ls ${u:+"$u"}',
    'o=""; [ -n "$1" ] && o="-I$1"; ls $o': 'o=""; [ -n "$1" ] && o="-I$1"; ls ${o:+"$o"}',
}
LEFT = [
    'options="-n $1"; tail $options a',
    'a="-l $1"; b=$a; ls $b',
    'all="$*"; ls $all',
    'for x in $1; do ls "$x"; done',
    "set -- $1",
    "v0=${1%x}; " + "".join(f"v{n + 1}=$v{n}; " for n in range(600)) + "ls $v600",
    "o=${1:+-d $1}; ls $o",
    "u=$(jq -r '.u[]' <<<\"$LUCIA_SKILL_ARGS\"); ls $u",
    'sh -c "ls \\$1" _ "$1"',
    'echo "`ls $1`"',
    'bash -s "$1" <<E\nls \\$1\nE',
]


def test_expansions_are_quoted_only_where_that_is_right(tmp_path):
    cases = {**QUOTED, **{code: code for code in LEFT}}
    files = {f"scripts/s{number}.sh": code + "\n" for number, code in enumerate(cases)}
    skill = write_skill(tmp_path, files=files, metadata=READ)
    left = fix(skill)
    assert dict(zip(cases, ((skill / path).read_text("utf-8").rstrip() for path in files), strict=True)) == cases
    unquoted = {finding["path"] for finding in left if finding["rule"] == "unquoted-argument"}
    assert unquoted and unquoted <= set(list(files)[len(QUOTED) :])


def test_templates_and_code_in_other_languages_are_left(tmp_path):
    python = "import subprocess, sys\nsubprocess.run(['sh', '-c', 'ls $1', '_', sys.argv[1]])\n"
    template = "skills:\n  - name: a\n    description: b\n    command: ls {p}\n    parameters:\n      - name: p\n"
    files = {
        "demo/SKILL.md": header("demo", READ, "!`ls $ARGUMENTS`\n"),
        "demo/scripts/a.py": python,
        "a.yaml": template,
    }
    left = fix(write_files(tmp_path, files), "--unsafe-fixes")
    assert {path: (tmp_path / path).read_text() for path in files} == files
    assert {finding["path"] for finding in left if finding["severity"] == "error"} == set(files)


def test_other_bytes_and_the_mode_stay(tmp_path):
    start = b"\xef\xbb\xbf# caf\xe9\necho '\xe2\x82 \xff\xf0\x9f\x99\x82'; ls "
    skill = write_skill(tmp_path, files={"scripts/a.sh": start + b"$1 # \xff"}, metadata=READ)
    script = skill / "scripts/a.sh"
    script.chmod(0o750)
    mode = script.stat().st_mode
    fix(skill)
    assert (script.read_bytes(), script.stat().st_mode) == (start + b'"$1" # \xff', mode)


def test_crlf_goes_from_shell_scripts_alone(tmp_path):
    files = {"scripts/a.sh": b"#!/bin/sh\r\nls $1\r\r\nprintf 'a\rb'\n", "scripts/b.py": b"print(1)\r\n"}
    skill = write_skill(tmp_path, files=files, metadata=READ)
    fix(skill)
    assert (skill / "scripts/a.sh").read_bytes() == b"#!/bin/sh\nls \"$1\"\nprintf 'a\rb'\n"
    assert (skill / "scripts/b.py").read_bytes() == files["scripts/b.py"]


def test_a_link_stays_a_link(tmp_path):
    skill = write_skill(tmp_path, files={"scripts/a.sh": "ls $1\n"}, metadata=READ)
    os.symlink("a.sh", skill / "scripts/b.sh")
    fix(skill)
    assert (skill / "scripts/b.sh").is_symlink() and (skill / "scripts/b.sh").read_text() == 'ls "$1"\n'


def test_header_values_are_quoted(tmp_path):
    values = ["Use when: a pool fails", "Fixes #12", 'Say: "no"', 'It\'s: "C:\\x"', "`df` first", "One: two\n  three"]
    for number, value in enumerate(values):
        text = f"\ufeff---\nname: s{number}\ndescription: {value}\nlicense: MIT\n---\nBody: text\n"
        write_files(tmp_path, {f"s{number}/SKILL.md": text.replace("\n", "\r\n")})
    assert fix(tmp_path) == []
    for number, value in enumerate(values):
        bom, fields, body = (tmp_path / f"s{number}/SKILL.md").read_bytes().split(b"---")
        assert (bom, body, fields.count(b"\n")) == (b"\xef\xbb\xbf", b"\r\nBody: text\r\n", fields.count(b"\r\n"))
        assert yaml.safe_load(fields) == {
            "name": f"s{number}",
            "description": " ".join(value.split()),
            "license": "MIT",
        }


def test_a_value_is_not_quoted_for_a_fault_on_another_line(tmp_path):
    text = "---\nname: demo\nmetadata:\n  a: b\n" + "     c: d\n" * 30 + "---\n"
    skill = write_skill(tmp_path, files={"SKILL.md": text})
    assert fix(skill) and (skill / "SKILL.md").read_text() == text


def test_unsafe_fixes_need_their_flag(tmp_path):
    python = b'import subprocess, sys\r\n# \xc3\xa9\r\nsubprocess.run(f"df {sys.argv[1]}", shell=True)\r\n'
    files = {
        "SKILL.md": header("other", READ),
        "scripts/a.sh": "touch /a\ncurl https://a.test\n",
        "scripts/b.py": python,
    }
    skill = write_skill(tmp_path, files=files)
    rules = {"name-mismatch", "write-in-read-tier", "network-call", "shell-injection"}
    assert rules <= {finding["rule"] for finding in fix(skill)}
    assert not rules & {finding["rule"] for finding in fix(skill, "--unsafe-fixes")}
    assert (skill / "SKILL.md").read_text() == header(
        "demo", {"lucia.tier": "change", "lucia.allowed-domains": "a.test"}
    )
    assert (skill / "scripts/b.py").read_bytes().endswith(b'\xa9\r\nsubprocess.run(["df", str(sys.argv[1])])\r\n')


HOSTS = "curl https://a.test\ncurl https://b.test\n"
SETTINGS = [
    ("metadata:\n  lucia.tier: 'read'  # why\n", "rm /a\ntouch /b", {"lucia.tier": "destructive"}),
    ("metadata:\n  skilllint.tier: read\n", "rm /a\nrm /b", {"skilllint.tier": "destructive"}),
    ("metadata: {skilllint.tier: read}\n", "touch /b", {"skilllint.tier": "change"}),
    ("metadata:\n  lucia.tier: destructive\n", "ls", {"lucia.tier": "destructive"}),
    ("metadata:\n  lucia.execution: node\n", "rm /a", {"lucia.execution": "node", "lucia.tier": "destructive"}),
    (
        "metadata:\n  lucia.tier: read\n  skilllint.tier: read\n",
        "touch /b",
        {"lucia.tier": "change", "skilllint.tier": "change"},
    ),
    ("metadata:\n  lucia.tier: &t read\n  note: *t\n", "touch /b", {"lucia.tier": "read", "note": "read"}),
    ("", HOSTS, {"skilllint.allowed-domains": "a.test, b.test"}),
    ("metadata:\n", HOSTS, {"skilllint.allowed-domains": "a.test, b.test"}),
    ("metadata: {}\n", HOSTS, {"skilllint.allowed-domains": "a.test, b.test"}),
    ("metadata: {a: b}\n", HOSTS, {"a": "b", "skilllint.allowed-domains": "a.test, b.test"}),
    ("metadata:\n    a: |\n      b\nlicense: c\n", HOSTS, {"a": "b\n", "skilllint.allowed-domains": "a.test, b.test"}),
    (
        'metadata:\n  skilllint.allowed-domains: "*.c.test"\n',
        HOSTS,
        {"skilllint.allowed-domains": "*.c.test, a.test, b.test"},
    ),
    ("metadata:\n  lucia.tier: read\n", "ssh nas df", {"lucia.tier": "read", "skilllint.allowed-domains": "nas"}),
    ("metadata:\n  a: b\n", 'curl "$URL"', {"a": "b", "skilllint.allowed-domains": "$URL"}),
    ("metadata:\n  a: b\n", 'curl "$(cat /srv/url)"', {"a": "b"}),
    (
        "",
        "".join(f"curl https://h{n:02}.test\n" for n in range(40)),
        {"skilllint.allowed-domains": ", ".join(f"h{n:02}.test" for n in range(40))},
    ),
]


def test_tiers_are_raised_and_hosts_listed(tmp_path):
    for number, (settings, script, _) in enumerate(SETTINGS):
        manifest = f"---\nname: s{number}\ndescription: A skill.\n{settings}---\n"
        write_skill(tmp_path, f"s{number}", {"SKILL.md": manifest, "scripts/a.sh": script})
    fix(tmp_path, "--unsafe-fixes")
    assert [metadata_of(tmp_path / f"s{n}") for n in range(len(SETTINGS))] == [wanted for *_, wanted in SETTINGS]


@pytest.mark.parametrize(("folder", "line", "after"), [("a-b", "name: A_B\n", "name: a-b"), ("12", "", 'name: "12"')])
def test_names_are_corrected(tmp_path, folder, line, after):
    skill = write_skill(tmp_path, folder, {"SKILL.md": f"---\n{line}description: A skill.\n---\n"})
    assert fix(skill, "--unsafe-fixes") == []
    assert after in (skill / "SKILL.md").read_text().splitlines()


def test_a_tier_is_never_lowered(tmp_path):
    skill = load_skill(write_skill(tmp_path, metadata={"lucia.tier": "destructive"}))
    finding = Finding("write-in-read-tier", Severity.ERROR, Span("SKILL.md"), "", wanted="change")
    assert fix_skill(skill, lambda _: [finding], unsafe=True) == {}


def test_a_fix_that_breaks_the_syntax_is_dropped_and_the_rest_are_made(tmp_path):
    skill = load_skill(write_skill(tmp_path, files={"SKILL.md": "---\nname: demo\ndescription: a: b\n---\n"}))
    half_a_key = Finding("invalid-header", Severity.ERROR, Span("SKILL.md", 2, 1, 2, 3), "", "quote the value")
    fixed = fix_skill(skill, lambda version: [half_a_key, *version.header.problems], unsafe=False)
    assert fixed == {"SKILL.md": b'---\nname: demo\ndescription: "a: b"\n---\n'}


@pytest.mark.parametrize(("seconds", "fixed"), [(60, ["scripts/a.sh"]), (-60, [])])
def test_a_script_that_meets_the_parse_limit_only_when_fixed_is_left(tmp_path, monkeypatch, seconds, fixed):
    script = "ls $1\n" + f"# padding for {seconds}\n" * 100
    skill = load_skill(write_skill(tmp_path, files={"scripts/a.sh": script}))
    unquoted = Finding("unquoted-argument", Severity.ERROR, Span("scripts/a.sh", 1, 4, 1, 6), "", quoting="WHOLE")
    assert skill.files["scripts/a.sh"].document.root  # parsed before the limit changes
    monkeypatch.setattr(limits, "PARSE_SECONDS", seconds)
    assert list(fix_skill(skill, lambda version: [unquoted] if version is skill else [], unsafe=False)) == fixed
