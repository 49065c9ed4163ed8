"""A kill, Ctrl-C or a full disk leaves the old state or the new one."""

import itertools
import os
import resource
import shutil
import signal
import sys

import pytest
from forked import run
from support import write_skill

from skillpack.bundles import api, install

CHANGES = ("os.rename", "os.remove", "os.mkdir", "os.rmdir", "os.chmod", "ctypes.dlsym")


def state(folder):
    """What a host or a later command would find. Staging folders are hidden, and discovery passes over them."""
    files = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return {path: (folder / path).read_bytes() for path in files if ".skilllint-" not in str(path)}


def signal_at(step, number):
    """Signal this process just before its `step`th change to the disk."""
    steps = itertools.count()

    def hook(event, details):
        if (event in CHANGES or (event == "open" and details[2] & (os.O_WRONLY | os.O_RDWR))) and next(steps) == step:
            signal.raise_signal(number)

    sys.addaudithook(hook)


@pytest.fixture(params=["build", "lock", "import new.zip --into more", "import new.zip --update --yes"])
def trial(request, tmp_path):
    """Runs the command on a fresh copy of one folder, and gives its exit code and the state that it left."""
    start, numbers = tmp_path / "start", itertools.count()
    write_skill(start / "skills", files={"references/a.md": "old " * 99})
    new = write_skill(tmp_path / "new", files={"references/b.md": "new " * 99})
    api.build(new, start).path.rename(start / "new.zip")

    def trial(prepare):
        folder = shutil.copytree(start, tmp_path / str(next(numbers)))
        return run("skillpack", *request.param.split(), cwd=folder, prepare=prepare).returncode, state(folder)

    code, after = trial(lambda: None)
    assert (code, after != state(start)) == (0, True)
    return trial, state(start), after


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGINT])
def test_a_signal_at_any_step(trial, number):
    trial, before, after = trial
    for step in itertools.count():
        code, left = trial(lambda step=step: signal_at(step, number))
        assert left in (before, after)
        if code == 0:
            break
        assert code in (-signal.SIGKILL, 130)
    assert step >= 3


def test_a_full_disk(trial):
    def fill():
        sys.stdout = sys.stderr = open(os.devnull, "w")  # noqa: SIM115
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    trial, before, _ = trial
    assert trial(fill) == (2, before)


def test_an_update_works_where_folders_cannot_be_swapped(tmp_path, monkeypatch):
    monkeypatch.setattr(install, "_exchange", lambda *_: False)
    folder = write_skill(tmp_path)
    install.replace(folder, [install.SkillFile("SKILL.md", b"")], [install.SkillFile("SKILL.md", b"new")])
    assert ((folder / "SKILL.md").read_text(), os.listdir(tmp_path)) == ("new", ["demo"])
