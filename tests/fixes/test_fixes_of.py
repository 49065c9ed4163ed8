"""One finding's titled fixes, as an editor asks for them."""

import sys

import pytest
from support import run, write_skill

from skilllint.config.settings import Config
from skilllint.fixes.patching import with_patch
from skilllint.model.edits import Safety
from skilllint.run import lint
from skilllint.run.cache import open_cache
from skilllint.run.job import Job, Plan, run_job
from skilllint.run.locate import fixes_of
from skilllint.skill.ignores import Ignores
from skilllint.skill.load import load_skill

READ = {"lucia.tier": "read"}
SHELL_TRUE = 'import subprocess, sys\nsubprocess.run(f"df {sys.argv[1]}", shell=True)\n'


def offered(folder, rule):
    skill = load_skill(folder)
    findings = lint.lint_skill(skill, Config()).findings
    return skill, [fixes_of(finding, skill) for finding in findings if finding.rule == rule]


def test_a_fix_answers_just_its_own_finding(tmp_path):
    folder = write_skill(tmp_path, files={"scripts/a.sh": "df $1\ndu $2\n"}, metadata=READ)
    skill, (_, (fix,)) = offered(folder, "unquoted-argument")
    assert (fix.title, fix.safety) == ("Quote the expansion", Safety.SAFE)
    assert with_patch(skill, fix).files["scripts/a.sh"].text == 'df $1\ndu "$2"\n'


def test_a_fix_may_lie_in_another_file(tmp_path):
    folder = write_skill(tmp_path, files={"scripts/a.sh": "touch /etc/motd\n"}, metadata=READ)
    skill, ((fix,),) = offered(folder, "write-in-read-tier")
    assert (fix.title, fix.safety, fix.path) == ("Raise the tier to `change`", Safety.UNSAFE, "SKILL.md")
    assert with_patch(skill, fix).header.setting("lucia.tier") == "change"


def test_a_finding_that_no_edit_answers_has_no_fix(tmp_path):
    folder = write_skill(tmp_path, files={"scripts/a.sh": 'options="-h $1"\ndf $options\n'}, metadata=READ)
    assert offered(folder, "unquoted-argument")[1] == [()]


def test_a_finding_from_the_cache_has_its_fix(tmp_path, monkeypatch):
    folder = write_skill(tmp_path, files={"scripts/a.sh": "df $1\n"}, metadata=READ)
    plan, job = Plan(Ignores(), open_cache()), Job(folder, Config())
    fresh = run_job(plan, job).findings
    monkeypatch.delattr(lint, "lint_skill")
    cached = run_job(plan, job).findings
    assert cached == fresh
    (finding,) = (finding for finding in cached if finding.fix is Safety.SAFE)
    assert [fix.title for fix in fixes_of(finding, load_skill(folder))] == ["Quote the expansion"]


@pytest.mark.parametrize(("step", "loaded"), [("pass", "False"), ("assert fixes_of(finding, skill)", "True")])
def test_libcst_is_loaded_to_make_a_fix_and_not_to_offer_it(tmp_path, step, loaded):
    folder = write_skill(tmp_path, files={"scripts/a.py": SHELL_TRUE}, metadata=READ)
    program = f"""
import sys, skilllint
from skilllint.run.locate import fixes_of
skill = skilllint.load(sys.argv[1])
finding = next(found for found in skilllint.check(skill).findings if found.fix and found.rule.startswith("shell-"))
{step}
print("libcst" in sys.modules)"""
    assert run(sys.executable, "-c", program, folder).stdout.strip() == loaded
