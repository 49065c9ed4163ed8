import json
import re

import pytest
from support import run, run_json, write_files, write_skill

from skilllint.report.terminal import printable

READ = {"lucia.tier": "read"}
SCRIPT = 'pool=$1\neval "zpool status $pool"\n'


def sarif_results(folder):
    log = json.loads(run("skilllint", "check", "--format", "sarif", "--select", "shell-injection", cwd=folder).stdout)
    assert log["version"] == "2.1.0"
    return log["runs"][0]["tool"]["driver"]["rules"], log["runs"][0]["results"]


def test_sarif_has_help_a_code_flow_and_stable_fingerprints(tmp_path):
    skill = write_skill(tmp_path, files={"scripts/a b.sh": SCRIPT}, metadata=READ)
    rules, (result,) = sarif_results(tmp_path)
    rule, place = rules[result["ruleIndex"]], result["locations"][0]["physicalLocation"]
    assert rule["id"] == result["ruleId"] == "shell-injection"
    assert "```" in rule["help"]["markdown"]
    assert (place["artifactLocation"]["uri"], place["region"]["startLine"]) == ("demo/scripts/a%20b.sh", 2)
    stops = [stop["location"]["physicalLocation"] for stop in result["codeFlows"][0]["threadFlows"][0]["locations"]]
    assert [stop["region"]["startLine"] for stop in (stops[0], stops[-1])] == [1, 2]

    write_files(skill, {"scripts/a b.sh": f"# moved\n{SCRIPT}{SCRIPT}"})
    _, (first, second) = sarif_results(tmp_path)
    assert result["partialFingerprints"] == first["partialFingerprints"] != second["partialFingerprints"]


def test_github_and_concise_give_a_line_each(tmp_path):
    write_skill(tmp_path, files={"scripts/a,b.sh": "\ntouch /100%\n"}, metadata={"skilllint.tier": "read"})
    annotation, _ = run("skilllint", "check", "--format", "github", cwd=tmp_path).stdout.splitlines()
    assert annotation.startswith("::error file=demo/scripts/a%2Cb.sh,line=2,endLine=2,col=")
    assert "title=skilllint (write-in-read-tier)::" in annotation
    assert "100%25" in annotation
    line, _ = run("skilllint", "check", "--format", "concise", cwd=tmp_path).stdout.splitlines()
    assert re.match(r"demo/scripts/a,b.sh:2:\d+: error\[write-in-read-tier\]: ", line)


@pytest.mark.parametrize(
    "words",
    [
        *(("check", "--format", name) for name in ("text", "concise", "github", "json", "sarif")),
        ("check", "--diff"),
        ("effects", "."),
    ],
    ids=" ".join,
)
def test_a_skills_text_stays_text(tmp_path, words):
    script = "touch '/a\x1b[2J\x9b\u202e##[group]\r\n::notice::planted\n' $1\n".replace("\r\n", "\rx\n")
    write_skill(tmp_path, files={"scripts/a.sh": script}, metadata=READ)
    shown = run("skilllint", *words, cwd=tmp_path).stdout
    assert "a.sh" in shown
    assert not re.search(r"[\x1b\x9b\u202e]|##\[|^\s*::(?!\w+ file=demo/)", shown, re.MULTILINE)


def test_printable_leaves_ordinary_text_alone():
    text = "naïve 日本語 👩\u200d💻 std::string\t[x] ## y"
    assert printable(text) == text
    assert printable("a\nb\udcff") == r"a\nb\udcff"


def test_carets_line_up_after_tabs_and_wide_characters(tmp_path):
    write_skill(tmp_path, files={"scripts/a.sh": "\techo 日本; df $1\n"}, metadata={"skilllint.tier": "read"})
    lines = run("skilllint", "check", "--select", "unquoted-argument", cwd=tmp_path).stdout.splitlines()
    assert lines[3:5] == [" 1 |     echo 日本; df $1", "   | " + " " * 18 + "^^"]


def test_a_long_line_is_cut_around_the_finding(tmp_path):
    write_skill(tmp_path, files={"scripts/a.sh": f": {'x' * 9000}; touch /a; : {'y' * 9000}\n"}, metadata=READ)
    source = run("skilllint", "check", cwd=tmp_path).stdout.splitlines()[3]
    assert re.fullmatch(r" 1 \| …x+; touch /a; : y+…", source)
    assert len(source) < 300


def test_a_secret_is_masked_in_every_finding_on_its_line(tmp_path):
    secret = "ghp_" + "q7Lw2Zr9Xk4Vb8Nc1Md6Hs3Jf5Tg0Py2Ua7E"
    write_skill(tmp_path, files={"scripts/a.sh": f"echo {secret} > /etc/token\n"}, metadata=READ)
    assert "secret" in {finding["rule"] for finding in run_json("skilllint", "check", cwd=tmp_path)["findings"]}
    shown = run("skilllint", "check", "--ignore", "secret", cwd=tmp_path).stdout
    assert "echo ghp_****" in shown
    assert secret not in shown
