import pytest
import yaml
from support import ROOT, header, run, write_files, write_skill

from skilllint.run.adopting.pre_commit import hooks_entry, with_entry

FAULTY = {"scripts/a.sh": "touch /etc/motd\n"}, {"skilllint.tier": "read"}


@pytest.fixture(autouse=True)
def repository(tmp_path, tmp_path_factory, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path_factory.mktemp("pre-commit")))
    run("git", "init")


def commit():
    run("pre-commit", "install")
    run("git", "add", "-A")
    done = run("git", "commit", "-m", "Change")
    return done.returncode, done.stdout + done.stderr


def test_the_next_commit_passes_but_no_new_error_and_no_real_build(tmp_path):
    skill = write_skill(tmp_path / ".claude/skills", "faulty", *FAULTY)
    odd = {"low/skill.md": header("low"), "templates/a/SKILL.md": "---\na: b: c\n---\n", "-x.txt": "", "--help": ""}
    write_files(tmp_path, odd | {"plugin/.claude-plugin/plugin.json": "{"})
    assert run("skilllint", "init", cwd=skill).returncode == 0
    assert 'targets = ["claude-code"]' in (tmp_path / "skilllint.toml").read_text()
    code, shown = commit()
    assert (code, shown.count("Passed")) == (0, 2), shown
    assert run("skillpack", "build", skill).returncode == 1
    write_files(skill, {"scripts/b.sh": "touch /etc/hosts\n"})
    code, shown = commit()
    assert (code, shown.count("Failed"), "scripts/a.sh" in shown) == (1, 2, False), shown

    before = {path: path.read_bytes() for path in tmp_path.iterdir() if path.is_file()}
    again = run("skilllint", "init")
    assert (again.returncode, again.stdout.count("Kept"), "scripts/b.sh" in again.stderr) == (1, 3, True)
    assert {path: path.read_bytes() for path in before} == before


def test_a_configuration_that_is_there_stays_and_the_hook_gets_the_baseline(tmp_path):
    write_skill(tmp_path, "faulty", *FAULTY)
    write_files(tmp_path, {"pyproject.toml": "[tool.skilllint]\n"})
    assert 'Add `baseline = "skilllint-baseline.json"`' in run("skilllint", "init").stdout
    assert not (tmp_path / "skilllint.toml").exists()
    assert commit()[0] == 0


@pytest.mark.parametrize(
    ("start", "end"),
    [
        ("repos:\n-   repo: meta\n    hooks:\n    -   id: identity\n", ""),
        ("# Ours\nrepos:\n  - repo: meta  # why\n    hooks: [{id: identity}]\n", "\n# CI\nci:\n  skip: []\n"),
        ("\ufeffrepos:\r\n  - repo: meta\r\n    hooks: []\r\n", "fail_fast: true\r\n"),
        ("repos:\n  - repo: meta\n    hooks: []", ""),
    ],
)
def test_the_hooks_go_at_the_end_of_the_list_and_every_line_stays(start, end):
    after = with_entry((start + end).encode(), hooks_entry()).decode()
    assert after.startswith(start) and after.endswith(end)
    assert [repo["repo"] for repo in yaml.safe_load(after)["repos"]] == ["meta", "local"]


@pytest.mark.parametrize("text", ["repos: []\n", "repos: [\n", "- a\n"])
def test_hooks_that_cannot_be_added_are_printed(tmp_path, text):
    write_skill(tmp_path)
    write_files(tmp_path, {".pre-commit-config.yaml": text})
    assert "entry: skilllint check --pre-commit" in run("skilllint", "init").stdout
    assert (tmp_path / ".pre-commit-config.yaml").read_text() == text


def test_the_hooks_run_what_the_published_ones_do():
    published = {hook["id"]: hook["entry"] for hook in yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())}
    assert {hook["id"]: hook["entry"] for hook in yaml.safe_load(hooks_entry())[0]["hooks"]}.items() < published.items()
