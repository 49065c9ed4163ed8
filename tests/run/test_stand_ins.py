"""Bytecode that Python would run in place of the source is never taken for that source."""

import importlib.util
import py_compile
import shutil
import sys
from py_compile import PycInvalidationMode as Mode

import pytest
from checking import findings, lines
from support import run, run_json, write_skill

from skilllint.skill.fingerprint import folder_fingerprint

FILES = {"scripts/a.py": "import helper\nprint(helper.x)\n", "scripts/helper.py": "x = 1\n"}
REPORTED = ["error scripts/helper.py:1"]


@pytest.fixture
def skill(tmp_path):
    return write_skill(tmp_path, "demo", FILES, {"lucia.tier": "read"}, "Run `scripts/a.py`.\n")


def cache(skill, mode, *, forged):
    """Write the helper's cache. A forged one keeps the true header."""
    path = skill / f"scripts/__pycache__/helper.{sys.implementation.cache_tag}.pyc"
    py_compile.compile(skill / "scripts/helper.py", path, invalidation_mode=mode)
    if forged:
        header, other = path.read_bytes()[:16], skill.parent / "other.py"
        other.write_text("x = 2\n")
        py_compile.compile(other, path)
        path.write_bytes(header + path.read_bytes()[16:])
    return path


@pytest.mark.parametrize("mode", Mode)
@pytest.mark.parametrize("forged", [False, True])
def test_a_cache_is_reported_exactly_when_python_runs_other_code(skill, mode, forged):
    before = folder_fingerprint(skill)
    cache(skill, mode, forged=forged)
    zipped = shutil.make_archive(skill, "zip", skill.parent, skill.name)

    assert run(sys.executable, "-E", skill / "scripts/a.py").stdout == ("2\n" if forged else "1\n")
    for path in (skill, skill.parent / zipped):
        assert lines(findings(path), "unparsed-script") == (REPORTED if forged else [])
    assert folder_fingerprint(skill) == before


def test_a_stale_cache_is_no_fault(skill):
    cache(skill, Mode.TIMESTAMP, forged=True)
    (skill / "scripts/helper.py").write_text("x = 100\n")
    assert lines(findings(skill)) == []


@pytest.mark.parametrize(("mode", "expected"), [(Mode.TIMESTAMP, []), (Mode.UNCHECKED_HASH, REPORTED)])
def test_another_version_is_trusted_only_with_a_cache_that_an_import_writes(skill, mode, expected):
    path = cache(skill, mode, forged=False)
    path.with_name("helper.cpython-399.pyc").write_bytes(b"\0\0\r\n" + path.read_bytes()[4:])
    assert lines(findings(skill), "unparsed-script") == expected


def test_a_damaged_cache_is_reported_though_the_last_result_was_kept(skill):
    path = cache(skill, Mode.UNCHECKED_HASH, forged=False)
    assert run_json("skilllint", "check", cwd=skill)["findings"] == []
    path.write_bytes(importlib.util.MAGIC_NUMBER + b"\1" + bytes(30))
    assert [found["rule"] for found in run_json("skilllint", "check", cwd=skill)["findings"]] == ["unparsed-script"]


@pytest.mark.parametrize("name", ["helper.so", "helper.cpython-311-darwin.so", "helper/__init__.pyc"])
def test_a_compiled_module_hides_the_source(name, tmp_path):
    files = {"scripts/a.py": "import helper\n", "lib/helper.py": "x = 1\n", f"lib/{name}": b"\0"}
    skill = write_skill(tmp_path, "demo", files, {"lucia.tier": "read"})
    assert lines(findings(skill), "unparsed-script") == ["error lib/helper.py:1"]
