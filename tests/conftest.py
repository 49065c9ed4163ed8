import os
import sysconfig

import pytest


@pytest.fixture(autouse=True)
def isolated_environment(monkeypatch, tmp_path_factory):
    """Put the installed commands on PATH, and keep every test away from the user's cache and git settings."""
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"])
    monkeypatch.setenv("SKILLLINT_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_NAME", "test")
        monkeypatch.setenv(f"GIT_{role}_EMAIL", "test@example.com")
    for name in (
        "NO_COLOR",
        "FORCE_COLOR",
        "GITHUB_TOKEN",
        "GITHUB_ACTIONS",
        "CLAUDE_PID",
        "CLAUDE_PROJECT_DIR",
        "LUCIA_API_KEY",
    ):
        monkeypatch.delenv(name, raising=False)
