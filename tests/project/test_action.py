"""The action's steps, run by bash as a runner would."""

import json
import os
import re

import pytest
import yaml
from support import ROOT, run, write_skill

ACTION = yaml.safe_load((ROOT / "action.yml").read_text())


def run_step(folder, given, number=-1, **runner):
    step = ACTION["runs"]["steps"][number]
    inputs = {name: spec["default"] for name, spec in ACTION["inputs"].items()} | given
    env = {name: inputs[re.fullmatch(r"\$\{\{ inputs\.(\S+) \}\}", value)[1]] for name, value in step["env"].items()}
    return run("bash", "-eo", "pipefail", "-c", step["run"], cwd=folder, env=os.environ | env | runner)


def test_it_annotates_writes_sarif_and_fails_as_told(tmp_path):
    write_skill(tmp_path / "my skills", files={"scripts/a.sh": "touch /etc/motd\n"}, metadata={"lucia.tier": "read"})
    done = run_step(tmp_path, {"paths": "my skills\n", "targets": "lucia,codex", "sarif-file": "out.sarif"})
    assert done.returncode == 1
    assert done.stdout.startswith("::error file=my skills/demo/scripts/a.sh,line=1,")
    (result,) = json.loads((tmp_path / "out.sarif").read_text())["runs"][0]["results"]
    assert result["ruleId"] == "write-in-read-tier"
    assert run_step(tmp_path, {"args": "--ignore\nwrite-in-read-tier"}).returncode == 0


def test_no_input_is_pasted_into_a_script():
    assert not any("${{" in step.get("run", "") for step in ACTION["runs"]["steps"])


def test_sarif_gets_its_folder_and_a_failure_to_write_it_fails_the_step(tmp_path):
    write_skill(tmp_path)
    assert run_step(tmp_path, {"sarif-file": "out/new/a.sarif"}).returncode == 0
    assert json.loads((tmp_path / "out/new/a.sarif").read_text())["runs"][0]["results"] == []
    done = run_step(tmp_path, {"sarif-file": "out"})
    assert done.returncode == 2
    assert "SARIF file could not be written" in done.stdout


@pytest.fixture
def summarise(tmp_path):
    """Runs the summary's step in a repository where one skill has changed since the branch `base`."""
    work, summary = tmp_path / "work", tmp_path / "summary.md"
    write_skill(work / "my skills", files={"scripts/a.sh": "uptime\n"})
    write_skill(work / "base", name="other")
    for words in (("init",), ("add", "."), ("commit", "-m", "a"), ("branch", "base")):
        assert run("git", "-c", "user.name=a", "-c", "user.email=a@a.test", *words, cwd=work).returncode == 0
    (work / "my skills/demo/scripts/a.sh").write_text("rm -rf /srv/cache\n")

    def step(given, **runner):
        done = run_step(work, given, -2, GITHUB_STEP_SUMMARY=str(summary), RUNNER_TEMP=str(tmp_path), **runner)
        return done, summary.read_text()

    return step


@pytest.mark.parametrize("paths", [".", "", "my skills\nbase\n", "my skills/demo/SKILL.md"])
def test_the_summary_shows_what_changed_and_the_audit(summarise, paths):
    done, summary = summarise({"paths": paths, "diff-base": "base", "audit": "true"})
    changes, audit = summary.split("## What these skills can do")
    assert (done.returncode, re.findall("### (.*)", changes)) == (0, ["`demo` (changed)"])
    assert "rm deletes /srv/cache" in audit


@pytest.mark.parametrize(("base", "status", "annotation"), [("unfetched", 2, "::error"), ("0" * 40, 0, "::notice")])
def test_with_nothing_to_compare_the_audit_is_still_written(summarise, base, status, annotation):
    done, summary = summarise({"diff-base": base, "audit": "true"})
    assert (done.returncode, done.stdout.split()[0]) == (status, annotation)
    assert summary.startswith("## What these skills can do")


def test_reports_that_are_too_long_together_are_cut(summarise, tmp_path):
    (tmp_path / "skillpack").write_text("#!/bin/sh\nseq 100000 200000\n")
    (tmp_path / "skillpack").chmod(0o755)
    done, summary = summarise({"paths": ".\n.", "diff-base": "base"}, PATH=f"{tmp_path}:{os.environ['PATH']}")
    assert (done.returncode, "cut short" in summary, 10**6 < len(summary) < 2**20) == (0, True, True)
