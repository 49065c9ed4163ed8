"""Helpers that tests share."""

import json
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[2]


def header(name, metadata=None, body=""):
    settings = "".join(f"  {key}: {value}\n" for key, value in (metadata or {}).items())
    return f"---\nname: {name}\ndescription: A test skill.\n" + (settings and f"metadata:\n{settings}") + f"---\n{body}"


def write_files(folder, files):
    for path, content in files.items():
        file = folder / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def write_skill(parent, name="demo", files=None, metadata=None, body=""):
    """Write a skill under `parent` and return its folder. `files` may replace SKILL.md."""
    return write_files(parent / name, {"SKILL.md": header(name, metadata, body), **(files or {})})


def run(*words, cwd=None, stdin="", env=None):
    """Run a real command, such as `skilllint` or `git`."""
    words = [str(word) for word in words]
    done = subprocess.run(words, cwd=cwd, input=stdin, env=env, capture_output=True, encoding="utf-8", check=False)
    assert "Traceback" not in done.stderr, done.stderr
    return done


def run_json(*words, cwd=None):
    done = run(*words, "--format", "json", cwd=cwd)
    assert done.stdout, done.stderr
    return json.loads(done.stdout)
