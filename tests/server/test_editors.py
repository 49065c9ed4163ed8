"""Real editors, each with the set-up that docs/editors.md gives for it. One that isn't installed is skipped."""

import json
import os
import re
import select
import shutil
import subprocess
import time
from pathlib import Path

import pytest
from support import ROOT, run, write_files, write_skill

HERE = Path(__file__).parent


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"{program} is not installed")


def documented(language):
    return re.search(rf"```{language}\n(.*?)```", (ROOT / "docs/editors.md").read_text(), re.DOTALL)[1]


@pytest.fixture
def home(tmp_path, monkeypatch):
    folder = tmp_path / "home"
    folder.mkdir()
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    for kind in ("CONFIG", "DATA", "STATE", "CACHE"):
        monkeypatch.delenv(f"XDG_{kind}_HOME", raising=False)
    return folder


@pytest.fixture
def skill(tmp_path):
    return write_skill(tmp_path, files={"scripts/a.sh": "#!/bin/bash\nls\n"}, metadata={"skilllint.tier": "read"})


@needs("nvim")
def test_neovim(home, skill):
    write_files(home, {"init.lua": documented("lua")})
    done = run("nvim", "--headless", "-u", home / "init.lua", "-l", HERE / "neovim.lua", cwd=skill)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == {
        "findings": [["unquoted-argument", "$1"], ["write-in-read-tier", "touch out/x"]],
        "hover": ["write: `touch` writes out/x", "Tier: change"],
        "script": ["#!/bin/bash", "echo '😀é'; echo \"$1\"", "touch out/x"],
        "tier": "  skilllint.tier: change",
        "completions": ["node", "spark", "sandbox"],
    }


@needs("emacs")
def test_emacs(home, skill):
    write_files(home, {"init.el": documented("elisp")})
    done = run("emacs", "--batch", "-l", home / "init.el", "-l", HERE / "emacs.el", cwd=skill)
    assert done.stdout.split("\n") == ["$1", "echo '😀é'; echo \"$1\""], done.stderr


@needs("hx")
def test_helix(home, skill):
    pty, termios = pytest.importorskip("pty"), pytest.importorskip("termios")
    write_files(home, {".config/helix/languages.toml": documented("toml")})
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(ours, (40, 200))
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    helix = subprocess.Popen(["hx", "scripts/a.sh"], cwd=skill, start_new_session=True, **streams)

    def press(keys, until):
        os.write(ours, keys.encode())
        screen, deadline = b"", time.monotonic() + 60
        while until.encode() not in re.sub(rb"\x1b\[[\d;?]*\w| ", b"", screen):
            assert time.monotonic() < deadline, screen
            if select.select([ours], [], [], 1)[0]:
                screen += os.read(ours, 65536)

    try:
        press("", until="NOR")
        press("joecho $1", until="●")
        press("\x1b", until="NOR")
        press("h a", until="Quotetheexpansion")
        press("\r:w\r", until="written")
    finally:
        helix.kill()
        helix.wait()
        os.close(ours)
        os.close(theirs)
    assert (skill / "scripts/a.sh").read_text() == '#!/bin/bash\nls\necho "$1"\n'
