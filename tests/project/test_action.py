"""The action's last step, run by bash as a runner would."""

import json
import os
import re

import yaml
from support import ROOT, run, write_skill

ACTION = yaml.safe_load((ROOT / "action.yml").read_text())


def run_step(folder, given):
    step = ACTION["runs"]["steps"][-1]
    inputs = {name: spec["default"] for name, spec in ACTION["inputs"].items()} | given
    env = {name: inputs[re.fullmatch(r"\$\{\{ inputs\.(\S+) \}\}", value)[1]] for name, value in step["env"].items()}
    return run("bash", "-eo", "pipefail", "-c", step["run"], cwd=folder, env=os.environ | env)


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
