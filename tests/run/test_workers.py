import os
import sys

import pytest
from support import run, write_skill

from skilllint.config.settings import Config
from skilllint.run.cache import open_cache
from skilllint.run.job import Plan
from skilllint.run.runner import check_skills
from skilllint.run.scheduling import Lot, lots_of
from skilllint.run.workers import _batches, spread
from skilllint.skill.ignores import Ignores

START = "import multiprocessing as m; m.set_start_method({!r}); from skilllint.cli import main; main()"


@pytest.mark.parametrize("method", ["spawn", *(["fork"] if hasattr(os, "fork") else [])])
def test_output_is_that_of_a_serial_run(tmp_path, method):
    for number in range(6):
        write_skill(tmp_path, f"s{number}", {"scripts/a.sh": "touch /a\nmine\n" * (number + 1)}, {"lucia.tier": "read"})
    (tmp_path / "skilllint.toml").write_text('exclude = ["s2"]\n[commands.mine]\neffect = "read"\n')
    serial = run("skilllint", "check", "--no-cache", "--jobs", "1", cwd=tmp_path)
    spread_out = run(sys.executable, "-c", START.format(method), "check", "--no-cache", "--jobs", "2", cwd=tmp_path)
    assert "Checked 5 skills: 18 errors" in serial.stdout
    assert (spread_out.returncode, spread_out.stdout, spread_out.stderr) == (1, serial.stdout, "")


def singly(weights):
    return [Lot([index], weight) for index, weight in enumerate(weights)]


def test_skills_go_together_if_most_of_their_scripts_seem_the_same(tmp_path):
    vendored, small = {"scripts/office/deep/big.py": "#" * 9000}, {"scripts/common.sh": "ls\n"}
    contents = [vendored | small, small | {"own.py": "#" * 500}, vendored | {"own.py": "#" * 70}, {}]
    first, second, third = lots_of([write_skill(tmp_path, f"s{n}", files) for n, files in enumerate(contents)])
    assert [first.members, second.members, third.members] == [[0, 2], [1], [3]]
    assert 9000 < first.weight < 18000


def test_the_heaviest_work_goes_first_and_light_work_together():
    batches = list(_batches(singly([1] * 500 + [300]), processes=2))
    assert batches[0] == [500]
    assert len(batches) < 100
    assert sorted(index for batch in batches for index in batch) == list(range(501))


def fatal_for_three(number):
    return os._exit(1) if number == -3 else abs(number)


def test_a_process_that_dies_loses_only_its_own_item():
    done = []
    results = spread(fatal_for_three, [-1, -2, -3, -4, -5], singly([1] * 5), 2, lambda _: "lost", done.append)
    assert results == [1, 2, "lost", 4, 5]
    assert sum(done) == 4


def test_processes_are_started_only_for_work_that_the_cache_does_not_spare(tmp_path, monkeypatch):
    monkeypatch.setenv("SKILLLINT_CACHE_DIR", str(tmp_path / "cache"))
    started = []
    monkeypatch.setattr("skilllint.run.workers.cores", lambda: 2)
    monkeypatch.setattr(
        "skilllint.run.workers.spread", lambda work, jobs, *_: started.append(len(jobs)) or [*map(work, jobs)]
    )
    skills = [(write_skill(tmp_path, f"s{n}", {f"{n}.sh": "eval $1 " + "#" * 50_000}), Config()) for n in range(6)]
    cold, warm = (check_skills(skills, Plan(Ignores(), open_cache())) for _ in range(2))
    assert cold == warm
    (tmp_path / "s1/1.sh").write_text("ls " + "#" * 50_000)
    edited = check_skills(skills, Plan(Ignores(), open_cache()))
    assert [bool(result.findings) for result in edited] == [True, False, True, True, True, True]
    assert started == [6]
