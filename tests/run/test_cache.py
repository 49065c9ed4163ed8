import os
import subprocess
import sys
from pathlib import Path

import pytest
from platformdirs import user_cache_dir
from support import run, write_files, write_skill

from skilllint.run import cache
from skilllint.run.cache import open_cache

READ = {"lucia.tier": "read"}
FILES = {"scripts/a.sh": 'pool=$1\neval "zpool status $pool"\n', "scripts/b.py": "import os\nos.remove('/etc/motd')\n"}


@pytest.fixture
def skill(tmp_path):
    return write_skill(tmp_path, files=FILES, metadata=READ, body="Run `scripts/a.sh`.\n")


def entries():
    return [path for path in Path(os.environ["SKILLLINT_CACHE_DIR"]).rglob("*") if path.is_file()]


def check(skill, *words):
    """The output, and the packages that it took."""
    done = run(sys.executable, "-X", "importtime", "-m", "skilllint", "check", *words, cwd=skill)
    return done.stdout, {line.rpartition("|")[2].strip().partition(".")[0] for line in done.stderr.splitlines()}


def test_a_cold_check_imports_nothing_heavy_and_a_warm_one_no_parser(skill):
    cold, cold_imports = check(skill)
    warm, warm_imports = check(skill)
    assert warm == cold
    assert "error[shell-injection]" in cold
    assert {"tree_sitter", "yaml"} <= cold_imports - warm_imports
    assert not cold_imports & {"libcst", "bashlex", "requests", "jsonschema", "rich", "multiprocessing", "skillpack"}
    assert sorted(path.name for path in skill.rglob("*")) == ["SKILL.md", "a.sh", "b.py", "scripts"]


def test_content_configuration_and_targets_are_in_the_key(skill):
    outputs = [check(skill)[0]]
    write_files(skill, {"scripts/b.py": "import os\nos.remove('/etc/mtab')\n"})
    outputs += [check(skill)[0], check(skill, "--target", "codex")[0]]
    write_files(skill.parent, {"skilllint.toml": 'ignore = ["shell-injection"]'})
    outputs.append(check(skill)[0])
    assert len(set(outputs)) == len(outputs)


def test_our_code_and_rules_are_in_the_key(tmp_path, monkeypatch):
    assert {"lint.py", "linter.toml"} <= {os.path.basename(file) for file in cache._code_files()}
    monkeypatch.setattr(cache, "_code_files", lambda: [str(tmp_path / "rule.toml")])
    keys = set()
    for content in ("a", "ab"):
        write_files(tmp_path, {"rule.toml": content})
        keys |= {cache.open_cache().key("skill"), cache.open_cache().key("skill")}
    assert len(keys) == 2


def test_no_cache_writes_nothing(skill):
    check(skill, "--no-cache")
    assert entries() == []


@pytest.mark.parametrize("damage", [lambda data: data[:90], lambda data: data.replace(b'"error"', b'"note"')])
def test_a_damaged_entry_is_made_again(skill, damage):
    expected, _ = check(skill)
    (entry,) = entries()
    whole = entry.read_bytes()
    entry.write_bytes(damage(whole))
    assert check(skill)[0] == expected
    assert entry.read_bytes() == whole


def test_a_folder_that_cannot_be_written_costs_nothing_but_time(skill, monkeypatch):
    expected, _ = check(skill)
    monkeypatch.setenv("SKILLLINT_CACHE_DIR", str(skill / "SKILL.md" / "cache"))
    assert check(skill)[0] == expected


def test_concurrent_runs_agree(skill):
    runs = [subprocess.Popen(["skilllint", "check"], cwd=skill, stdout=subprocess.PIPE, text=True) for _ in range(3)]
    assert {process.communicate()[0] for process in runs} == {check(skill)[0]}


def test_it_is_bounded_and_keeps_what_was_used_last(tmp_path):
    store = cache.Cache(tmp_path, "code")
    for number in range(cache.SHARD_ENTRIES):
        store.put(f"aa{number}", number)
        os.utime(tmp_path / "aa" / str(number), (number, number))
    assert store.get("aa0") == 0
    store.put("aanew", "new")
    assert (store.get("aa0"), store.get("aa1"), store.get("aanew")) == (0, None, "new")
    store.put("bb0", "x" * cache.SHARD_BYTES)
    assert store.get("bb0") is None


@pytest.mark.parametrize("chosen", [None, "", "relative", "/var/cache/me"])
def test_the_usual_folder_is_the_platforms(chosen, monkeypatch):
    monkeypatch.delenv("SKILLLINT_CACHE_DIR")
    monkeypatch.delenv("XDG_CACHE_HOME", raising=False)
    if chosen is not None:
        monkeypatch.setenv("XDG_CACHE_HOME", chosen)
    assert open_cache().folder.parent == Path(user_cache_dir("skilllint", appauthor=False))
