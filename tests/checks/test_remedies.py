"""The help of an opaque finding ends in a line of configuration. Pasting it must settle the finding."""

import pytest
from checking import findings, in_memory

from skilllint.config.settings import load_config
from skilllint.model.errors import SkillError

READ = {"skilllint.tier": "read", "skilllint.network": "any"}


def check(folder, name, code, config=""):
    (folder / "skilllint.toml").write_text(config, "utf-8")
    return findings(in_memory({f"scripts/{name}": code + "\n"}, READ), catalogue=load_config(folder).catalogue)


def rules(*words):
    return [found.rule for found in check(*words)]


@pytest.mark.parametrize(
    ("name", "code", "line"),
    [
        ("a.sh", "ups-status --all", 'commands.ups-status.effect = "read"'),
        ("a.sh", "/opt/lab/ups.v2 list", 'commands."/opt/lab/ups.v2".effect = "read"'),
        ("a.sh", "git diff --a\x7f", 'commands.git.subcommands.diff.flags = "--a\\u007f"'),
        ("a.sh", "git lg", 'commands.git.subcommands.lg.effect = "read"'),
        ("a.sh", "curl -d q=1 'http://nas.test:81/find?key=a'", 'requests.read = ["POST http://nas.test:81/find"]'),
        ("a.sh", 'curl -d q=1 "$NAS_URL/v$(date +%y)/find"', 'requests.read = ["POST $NAS_URL/v*/find"]'),
        ("a.sh", "source /etc/lab/arr.env", 'env-files = ["/etc/lab/arr.env"]'),
        ("a.sh", '. "$HOME/.config/lab.conf"', 'env-files = ["~/.config/lab.conf"]'),
        ("a.sh", '. "$(dirname "$0")/../.env"', 'env-files = [".env"]'),
        ("a.py", "import labkit\nlabkit.status()", 'modules.python.labkit.default = "read"'),
        ("a.py", "import os\nos.newcall()", 'modules.python.os.members.newcall = "read"'),
        ("a.py", "input().frob()", 'modules.python.methods.members.frob = "read"'),
        ("a.js", 'require("@lab/kit").status()', 'modules.javascript."@lab/kit".default = "read"'),
        ("a.js", "Lab.status()", 'modules.javascript.builtins.members."Lab Lab.*" = "read"'),
        ("a.cs", "LabKit.Status();", None),
    ],
)
def test_pasting_the_help_settles_the_finding(tmp_path, name, code, line):
    (found,) = check(tmp_path, name, code)
    pasted = found.help.partition("skilllint.toml: ")[2]
    assert (found.rule, pasted) == ("unverified-read-tier", line or pasted)
    assert rules(tmp_path, name, code, pasted + '\n[severity]\nsecret = "error"\n') == []


def test_where_no_setting_can_help_the_comment_does(tmp_path):
    code = 'curl -d q=1 "$(hostname)"'
    (found,) = check(tmp_path, "a.sh", code)
    assert rules(tmp_path, "a.sh", f"{code}  # {found.help.split('`')[1]}") == []


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ('curl -d q=1 "${NAS_URL}/find/?page=2"', []),
        ('curl -d q=1 "$OTHER_URL/find"', ["unverified-read-tier"]),
        ('curl -d q=1 "$NAS_URL/find/more"', ["unverified-read-tier"]),
        ('curl -X PUT "$NAS_URL/find"', ["write-in-read-tier"]),
        ('curl "$NAS_URL/ctl?key=a&do=stop-all"', ["write-in-read-tier"]),
        ('curl -G -d do=stop "$NAS_URL/ctl"', ["write-in-read-tier"]),
        ('curl "$NAS_URL/ctl?do=$(date)"', ["unverified-read-tier"]),
        ('curl "$NAS_URL/ctl?do=list"', []),
        ("source /etc/lab/a.env", []),
        ("source /etc/lab/../../tmp/a.env", ["unverified-read-tier"]),
        ("bash /etc/lab/a.env", ["unverified-read-tier"]),
    ],
)
def test_a_declaration_covers_only_what_it_says(tmp_path, code, expected):
    config = 'env-files = ["/etc/lab/*.env"]\n[requests]\nread = ["POST $NAS_URL/find"]\nwrite = ["GET */ctl?do=stop*"]'
    assert rules(tmp_path, "a.sh", code, config) == expected


@pytest.mark.parametrize("pattern", ["http://nas.test/find", "POST nas.test/find", "POST http://a b", ""])
def test_a_pattern_that_could_match_nothing_is_refused(tmp_path, pattern):
    with pytest.raises(SkillError, match=r"skilllint\.toml: `requests`.*not a method and a URL"):
        check(tmp_path, "a.sh", "", f'requests.read = ["{pattern}"]')


@pytest.mark.parametrize("key", ["lucia.tier", "skilllint.tier"])
@pytest.mark.parametrize("host", ["192.168.1.10", "$NAS_HOST", "nas.home.arpa"])
def test_listing_a_host_as_the_help_says_settles_the_finding(key, host):
    files = {"scripts/a.sh": f'#!/bin/sh\ncurl "http://{host}:81/status"\n'}
    (found,) = findings(in_memory(files, {key: "read"}))
    assert findings(in_memory(files, {key: "read", found.help.split("`")[1]: host})) == []


@pytest.mark.parametrize(("mode", "expected"), [("pause", ["write-in-read-tier"]), ("queue", [])])
def test_a_get_is_judged_by_the_parameters_that_a_library_adds(tmp_path, mode, expected):
    code = f'import os, requests\nrequests.get(os.environ["SAB_URL"] + "/api", params={{"mode": "{mode}"}})'
    assert rules(tmp_path, "a.py", code) == expected
