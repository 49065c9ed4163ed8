"""What a repository that declares nothing is told."""

import json

import pytest
from checking import findings, in_memory, lines
from support import header, run, run_json, write_files, write_skill

CALLS = {
    "scripts/a.sh": "curl https://a.test/\ncurl https://b.test/\ncurl http://127.0.0.1:8080/\n",
    "scripts/b.sh": "curl https://c.test/\n",
}


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def shown(*options):
    return [found for found in run_json("skilllint", "check", *options)["findings"] if found["severity"] != "note"]


def test_one_warning_names_the_hosts_that_no_baseline_or_suppression_covers(tmp_path):
    skill = write_skill(tmp_path, files=CALLS)
    (warning,) = shown()
    assert (warning["line"], warning["message"].partition(", and")[0]) == (
        1,
        "the skill contacts a.test, b.test and c.test",
    )
    write_files(skill, {"scripts/a.sh": "# skilllint: ignore[network-call] ours\n" + CALLS["scripts/a.sh"]})
    (warning,) = shown()
    assert (warning["line"], "contacts b.test and c.test" in warning["message"]) == (3, True)
    write_files(tmp_path, {"skilllint.toml": 'baseline = "accepted.json"\n'})
    assert run("skilllint", "check", "--write-baseline", "--fail-on", "note").returncode == 0
    write_files(skill, {"scripts/b.sh": "curl https://c.test/\ncurl https://d.test/\n"})
    (warning,) = shown()
    assert (warning["line"], "d.test" in warning["message"], "c.test" in warning["message"]) == (2, True, False)
    assert "a.test, b.test, c.test and d.test" in shown("--no-ignores")[0]["message"]


def test_a_skill_with_a_tier_is_told_of_each_call(tmp_path):
    write_skill(tmp_path, files=CALLS, metadata={"skilllint.tier": "read"})
    assert [(found["rule"], found["line"]) for found in shown()] == [("network-call", line) for line in (1, 2, 3, 1)]


def test_only_a_key_that_describes_is_a_note():
    keys = ("version", "author", "last_updated", "command", "triggers", "licence", "min-version")
    manifest = header("demo").replace("\n---", "".join(f"\n{key}: a" for key in keys) + "\n---")
    severities = [found.severity for found in findings(in_memory({"SKILL.md": manifest}))]
    assert severities == ["note"] * 3 + ["warning"] * 4
    assert {found.severity for found in findings(in_memory({"SKILL.md": manifest}), "claude")} == {"error"}


def test_pages_samples_and_templates_keep_only_their_scripts_findings(tmp_path):
    write_skill(tmp_path / "skills", body="See [more](more/SKILL.md).\n")
    quiet = ("skills/demo/more", "skills/demo/references/a", "skills/_template", "examples/a")
    held = ("skills/demo/own", "skills/demo/skills/a", "skills/templates")
    write_files(tmp_path, {f"{folder}/SKILL.md": header("other") for folder in (*quiet, *held)})
    write_files(tmp_path, {"skills/demo/page/SKILL.md": "# A page\n", "examples/a/scripts/a.sh": 'eval "$1"\n'})
    assert {(found["rule"], found["path"]) for found in shown()} == {
        ("shell-injection", "examples/a/scripts/a.sh"),
        *(("name-mismatch", f"{folder}/SKILL.md") for folder in held),
    }
    assert shown("--no-ignores", "skills/_template")[0]["rule"] == "name-mismatch"
    assert run("skillpack", "build", "skills/_template").returncode == 1


def test_identical_copies_are_shown_once_in_text_alone(tmp_path):
    for parent, extra in (("a", ""), ("b", ""), ("c", "# not the same\n")):
        write_skill(tmp_path / parent, files={"scripts/a.sh": 'eval "$1"\n' + extra})
    text = run("skilllint", "check").stdout
    assert text.count("warning[shell-injection]") == 2
    assert "also in identical copies of the skill: b/demo/scripts/a.sh\n" in text
    assert len(shown()) == 3


def test_the_summary_names_a_target_with_which_most_errors_would_go(tmp_path):
    write_files(tmp_path, {f"{folder}/SKILL.md": header("Other Name") for folder in "ab"})
    write_files(tmp_path, {"c/SKILL.md": "---\nname: c\ndescription: [a]\n---\n"})
    assert "2 of 3 errors would go with `--target claude-code`" in run("skilllint", "check").stdout
    assert "would go" not in run("skilllint", "check", "a", "c").stdout
    assert "would go" not in run("skilllint", "check", "--target", "agentskills").stdout


def test_a_path_from_the_repositorys_root_is_not_missing_until_it_goes(tmp_path):
    write_skill(tmp_path / "skills", body="Run `./scripts/install.sh`.\n")
    write_files(tmp_path, {"scripts/install.sh": ""})
    assert shown() == []
    (tmp_path / "scripts/install.sh").unlink()
    assert [found["rule"] for found in shown()] == ["missing-file"]


def test_a_path_may_start_from_a_skill_beside_it_that_the_text_names(tmp_path):
    write_skill(tmp_path, name="the-base", files={"references/map.md": ""})
    write_skill(tmp_path, body="Load the-base first.\n\nSee `references/map.md`.\n")
    assert shown() == []
    write_skill(tmp_path, body="See `references/map.md`.\n")
    assert [found["rule"] for found in shown()] == ["missing-file"]


@pytest.mark.parametrize(
    ("body", "missing"),
    [
        ("A `scripts/check.sh` utility would be helpful.", False),
        ("```\nHIGH scripts/bad.py:42\nChecked scripts/good.py\n```", False),
        ("Relative paths work (`scripts/example.py`).", False),
        ("Run `${PDF_SKILL_DIR}/scripts/main.py`.", False),
        ("If `scripts/node_modules` is missing, install.", False),
        ("Run `${DEMO_SKILL_DIR}/scripts/main.py`.", True),
        ("Check if `scripts/tune.py` exists.", False),
        ("Cache results to `<SKILL_DIR>/data/cache.json`.", False),
        ("```sh\nbash ~/convert.sh assets/diagram.drawio\n```", False),
        ("```sh\nbash ~/convert.sh && bash scripts/next.sh\n```", True),
        ("python3 <other_skill_dir>/scripts/make.py", False),
        ("```sh\ncd <other_skill_dir>\npython3 scripts/make.py\n```", False),
        ("```sh\ncd <skill_dir>\npython3 scripts/make.py\n```", True),
        ("Their repository has `scripts/release.sh`.", False),
        ("Read `references/notes.md` if it exists.", False),
        ("```\npython3 scripts/check.py\n```", True),
        ("Run `scripts/check.sh` first.", True),
    ],
)
def test_examples_and_sample_output_name_no_missing_file(body, missing):
    found = findings(in_memory({"scripts/a.sh": "uptime\n"}, body=body))
    assert any(line.startswith("warning") for line in lines(found, "missing-file")) == missing


def test_a_variable_may_be_listed_as_a_host_but_not_for_lucia():
    def problems(key):
        return lines(findings(in_memory(metadata={key: "${NAS_URL}, $OTHER"})), "invalid-setting")

    assert (problems("skilllint.allowed-domains"), len(problems("lucia.allowed-domains"))) == ([], 2)


@pytest.mark.parametrize(
    ("name", "code", "splits"),
    [
        ("a.zsh", "ls $1 ${2:-x} $@", False),
        ("a", "#!/usr/bin/env zsh\nls $1", False),
        ("a.zsh", 'ls $(echo "$1")', True),
        ("a.zsh", "setopt SH_WORD_SPLIT; ls $1", True),
        ("a.zsh", "#!/bin/bash\nls $1", True),
        ("a.zsh", "bash -c 'ls $1' _ $1", True),
        ("a.sh", "#!/bin/zsh\nls $1", True),
    ],
)
def test_zsh_splits_no_variable(name, code, splits):
    assert bool(lines(findings(in_memory({f"scripts/{name}": code})), "unquoted-argument")) == splits


def test_scripts_that_are_unread_for_one_reason_share_a_warning(tmp_path):
    write_skill(tmp_path, files={"scripts/a.rb": "puts 1\n", "scripts/b.rb": "puts 2\n", "scripts/c.pl": "print 3;\n"})
    ruby, perl = shown()
    assert (ruby["message"].endswith("holds for scripts/b.rb"), perl["path"]) == (True, "demo/scripts/c.pl")


def test_a_trace_starts_where_the_value_does():
    script = 'case "$1" in\n  a) echo "$2" ;;\n  b) eval "$2" ;;\n  c) x=$3\n     eval "$x" ;;\nesac\n'
    found = [each for each in findings(in_memory({"scripts/a.sh": script})) if each.rule == "shell-injection"]
    assert [(each.span.line, [step.line for step in each.trace]) for each in found] == [(3, []), (5, [4])]


def test_a_call_that_was_accepted_with_no_host_stays_accepted_once_a_variable_names_it(tmp_path):
    write_skill(tmp_path, files={"scripts/a.sh": 'curl "$NAS_URL/a"\ncurl "$OTHER_URL/a"\n'})
    entry = {"skill": "demo", "path": "demo/scripts/a.sh", "rule": "network-call", "anchor": "e03ccad3048d8918"}
    write_files(tmp_path, {"old.json": json.dumps({"version": 1, "findings": [entry]})})
    assert "$NAS_URL and $OTHER_URL" in shown()[0]["message"]
    assert shown("--baseline", "old.json") == []


def test_a_call_that_leaves_nothing_to_list_is_a_note_only_where_nothing_is_promised():
    files = {
        "scripts/a.sh": "kubectl get pods\n",
        "scripts/b.sh": 'curl "$(cat address)"\n',
        "templates/c.sh": "curl https://a.test/\n",
    }

    def severities(metadata):
        skill = in_memory(files, metadata, "Copy `templates/c.sh`.")
        return [found.severity for found in findings(skill) if found.rule == "network-call"]

    assert severities(None) == ["note", "warning", "note"]
    assert severities({"skilllint.tier": "read"}) == ["warning"] * 3


@pytest.mark.parametrize(("line", "runs"), [("notes.md   Symbols, and their source", False), ("bash notes.md", True)])
def test_a_page_in_a_list_of_files_is_not_run(line, runs):
    skill = in_memory({"notes.md": 'eval "$1"\nrm -r /srv\n'}, {"skilllint.tier": "read"}, f"```\n{line}\n```\n")
    assert bool(lines(findings(skill), "write-in-read-tier")) == runs
