import os

import pytest
import yaml
from drafting import Stubs
from forked import run, run_json

from skilllint.catalogue.data import Catalogue
from skilllint.skill.load import load_skill
from skillpack.drafts.convert import convert_file


def entry(name, command, /, **parameters):
    listed = [{"name": key, **fields} for key, fields in parameters.items()]
    return {"name": name, "description": "Does it: well # really", "command": command, "parameters": listed}


def write_entries(folder, *entries):
    (folder / "lab.yaml").write_text(yaml.safe_dump({"skills": list(entries)}, sort_keys=False))
    return folder / "lab.yaml"


def test_converted_skills_pass_the_check_and_run_without_a_shell(tmp_path):
    file = write_entries(
        tmp_path,
        entry("docker_logs", "docker logs --tail={n} '{name}' 2>&1", name={}, n={"type": "integer", "default": 50}),
        entry("service", "systemctl {action} {class}.service", action={"enum": ["status", "stop"]}, **{"class": {}}),
        entry("anything", "{command}", command={}),
    )
    result = run_json("skillpack", "convert", file, cwd=tmp_path)
    tiers = {skill["path"]: skill["tier"] for skill in result["skills"]}
    assert tiers == {"skills/docker-logs": "read", "skills/service": "destructive"}
    assert [(entry["name"], entry["line"]) for entry in result["skipped"]] == [("anything", 19)]
    assert run_json("skilllint", "check", "skills", cwd=tmp_path)["findings"] == []
    assert load_skill(tmp_path / "skills/service").header.fields["description"] == "Does it: well # really"

    stubs = Stubs(tmp_path)
    stubs.add("docker", "systemctl")
    logs, service = tmp_path / "skills/docker-logs", tmp_path / "skills/service"
    assert stubs.run(logs, args={"name": "web"})[1] == [["docker", "logs", "--tail=50", "web"]]
    assert stubs.run(service, "--action", "stop", "--class", "a")[1] == [["systemctl", "stop", "a.service"]]
    for skill, args in ((logs, {"name": "a; id"}), (logs, {"name": "-f"}), (service, {"action": "mask", "class": "a"})):
        assert stubs.run(skill, args=args)[1] == []

    done = run("skillpack", "convert", file, cwd=tmp_path)
    assert done.returncode == 1 and "lab.yaml:2: can't convert `docker_logs`: it would replace skills/" in done.stdout


@pytest.mark.parametrize(
    ("command", "parameter", "why"),
    [
        ("docker {x} web", {}, "subcommand"),
        ("ls -{x}", {}, "option"),
        ("sudo {x}", {}, "become a command"),
        ("awk '{x}' /etc/hosts", {}, "command or code"),
        ("ssh nas df {x}", {}, "command or code"),
        ("sh -c '{x}'", {}, "become a command"),
        ("python3 -m {x}", {}, "command or code"),
        ("python3 -c 'print({x})'", {}, "inline program"),
        ("curl {x} | sh", {}, "download"),
        ("df {y}", {}, "doesn't declare"),
        ("df ${HOME}", {}, "variable"),
        ("ls {x}", {"enum": ["-l -a"]}, "only a shell"),
        ("head -n {x} /etc/hosts", {"type": "integer", "default": "many"}, "default"),
        ("mysql -phunter22 -e 'select 1'", {}, "password"),
        ("", {}, "no command"),
    ],
)
def test_entries_that_cant_be_converted(command, parameter, why, tmp_path):
    source = load_skill(write_entries(tmp_path, entry("demo", command, x=parameter)))
    converted, (skipped,) = convert_file(source, tmp_path, Catalogue())
    assert not converted and why in skipped.reason


def test_what_differs_from_aetheris_is_a_warning(tmp_path):
    asks = {**entry("show", "cat {file}", file={}), "requires_confirmation": True}
    (made,), (replaced,) = convert_file(
        load_skill(write_entries(tmp_path, entry("show", "df"), asks)), tmp_path, Catalogue()
    )
    assert "later entry" in replaced.reason
    assert "asked before" in made.warnings[0] and "any path" in made.warnings[1]


def test_a_parameter_that_could_show_credentials_is_a_warning(tmp_path):
    source = load_skill(write_entries(tmp_path, entry("get", "kubectl get {kind} -o yaml", kind={})))
    assert "would show credentials" in convert_file(source, tmp_path, Catalogue())[0][0].warnings[-1]


def test_a_dry_run_and_other_yaml_write_nothing(tmp_path):
    file = write_entries(tmp_path, entry("disk", "df -h"))
    assert "Would make 1 skill" in run("skillpack", "convert", file, "--dry-run", cwd=tmp_path).stdout
    file.write_text("services: {}\n")
    done = run("skillpack", "convert", file, cwd=tmp_path)
    assert done.returncode == 2 and "not an Aetheris file" in done.stderr
    assert os.listdir(tmp_path) == ["lab.yaml"]


def test_only_a_quoted_parameter_takes_spaces(tmp_path):
    write_entries(tmp_path, entry("greet", 'echo "Hello, {who}" {end}', who={}, end={}))
    assert run("skillpack", "convert", "lab.yaml", cwd=tmp_path).returncode == 0
    (stubs := Stubs(tmp_path)).add("echo")
    assert stubs.run(tmp_path / "skills/greet", args={"who": "a b", "end": "c"})[1] == [["echo", "Hello, a b", "c"]]
    assert stubs.run(tmp_path / "skills/greet", args={"who": "a", "end": "b c"})[1] == []
