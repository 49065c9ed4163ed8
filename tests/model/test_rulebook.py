import re

import pytest
from support import ROOT, header, run, run_json, write_files

from skilllint.config.settings import Config
from skilllint.model.rulebook import rules
from skilllint.run.job import Plan
from skilllint.run.runner import check_skills
from skilllint.skill.discovery import find_skills
from skilllint.skill.ignores import Ignores

WITH_EXAMPLES = [rule for rule in rules().values() if rule.bad]


def rules_found(folder, rule, files):
    if not any(path.lower().endswith(("skill.md", ".yaml")) for path in files):
        files = {"SKILL.md": header("demo", {"lucia.tier": "read"}), **files}
    write_files(folder / "demo", files)
    config = Config(targets=(rule.target,) if rule.target else ())
    outcomes = check_skills([(path, config) for path in find_skills([folder])], Plan(Ignores()))
    assert outcomes
    return {finding.rule for outcome in outcomes for finding in outcome.findings}


@pytest.mark.parametrize("rule", WITH_EXAMPLES, ids=lambda rule: rule.name)
def test_the_bad_example_gives_the_rule_and_the_good_one_does_not(tmp_path, rule):
    bad, good = rules_found(tmp_path / "bad", rule, rule.bad), rules_found(tmp_path / "good", rule, rule.good)
    assert rule.name in bad
    assert rule.name not in good
    assert bad | good <= rules().keys() - {"internal-error"}


def test_the_reference_is_current():
    generated = run("skilllint", "rules", "--format", "markdown").stdout
    written = (ROOT / "docs/rules.md").read_text(encoding="utf-8")
    assert written == generated, "run: skilllint rules --format markdown > docs/rules.md"


def test_every_rule_that_the_code_names_has_its_text():
    source = "".join(file.read_text(encoding="utf-8") for file in (ROOT / "skilllint").rglob("*.py"))
    named = set(re.findall(r'Finding\(\s*"([a-z-]+)"', source))
    assert named
    assert named <= rules().keys()


def test_rules_lists_them_all():
    assert [rule["name"] for rule in run_json("skilllint", "rules")["rules"]] == list(rules())
    assert re.search(r"write-in-read-tier +error +\S", run("skilllint", "rules").stdout)


def test_explain_gives_the_text_and_both_examples():
    rule = rules()["unused-suppression"]
    shown = run("skilllint", "explain", rule.name).stdout
    assert all(part.strip() in shown for part in (rule.summary, rule.text, *rule.bad.values(), *rule.good.values()))
    assert run_json("skilllint", "explain", rule.name)["bad"] == rule.bad


def test_explain_suggests_a_name():
    done = run("skilllint", "explain", "shell-injecton")
    assert done.returncode == 2
    assert "did you mean `shell-injection`" in done.stderr
