import os
import shutil
from pathlib import Path

import pytest

collect_ignore_glob = ["*/project", "*/configured", "*/samples"]
RELEASES = sorted(record.parent for record in Path(__file__).parent.glob("*/record.json"))


@pytest.fixture(autouse=True)
def compiled_once(monkeypatch, tmp_path_factory):
    """These tests start many commands. Where bytecode isn't kept, each would spend most of its time compiling."""
    if os.environ.get("PYTHONDONTWRITEBYTECODE"):
        monkeypatch.delenv("PYTHONDONTWRITEBYTECODE")
        monkeypatch.setenv("PYTHONPYCACHEPREFIX", str(tmp_path_factory.getbasetemp() / "bytecode"))


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request, tmp_path):
    """A scratch copy of what one release left."""
    return shutil.copytree(request.param, tmp_path / "release")


@pytest.fixture
def project(release):
    return release / "project"
