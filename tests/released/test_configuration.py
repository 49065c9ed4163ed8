import pytest
from support import run_json

import skilllint

# For each key, findings that only it hides.
HIDDEN = {
    "select": {("unknown-key", "skills/lab/SKILL.md", 4)},
    "ignore": {("remote-code", "skills/lab/scripts/setup.sh", 2)},
    "per-file-ignores": {("write-in-read-tier", "skills/lab/scripts/install.sh", 2)},
    "exclude": {("write-in-read-tier", "skills/old-lab/scripts/write.sh", 2)},
    "extend-exclude": {("write-in-read-tier", "vendor/theirs/scripts/write.sh", 2)},
    "allowed-hosts": {("network-call", "skills/lab/scripts/hosts.sh", line) for line in (2, 3)},
}
SHOWN = {
    ("missing-capability", "skills/lab/SKILL.md", 5): "error",  # `targets` and `capabilities`
    ("network-call", "skills/lab/scripts/hosts.sh", 4): "note",  # `severity`, as is the next
    ("unverified-read-tier", "skills/lab/scripts/unknown.sh", 2): "error",
}
OWN_EFFECTS = {
    ("destroy", "scripts/shelf.sh", 5),
    ("write", "scripts/shelf.sh", 6),
    ("write", "scripts/shelf.sh", 7),
    ("destroy", "scripts/lab.py", 4),
    ("network", "scripts/lab.py", 5),
    ("destroy", "scripts/lab.mjs", 3),
    ("destroy", "scripts/lab.cs", 1),
}


def severities(folder, *options):
    findings = run_json("skilllint", "check", *options, cwd=folder)["findings"]
    return {(finding["rule"], finding["path"], finding["line"]): finding["severity"] for finding in findings}


@pytest.mark.parametrize("name", ["skilllint.toml", ".skilllint.toml", "pyproject.toml"])
def test_each_key_still_acts(release, name):
    folder = release / "configured"
    if name == "pyproject.toml":
        (folder / "skilllint.toml").unlink()
    else:
        (folder / "pyproject.toml").unlink()
        (folder / "skilllint.toml").rename(folder / name)

    found = severities(folder)
    assert [key for key, hidden in HIDDEN.items() if hidden & found.keys()] == []
    assert {finding: found.get(finding) for finding in SHOWN} == SHOWN
    effects = skilllint.effects(folder / "skills/own", config=folder / name).effects
    assert {(effect.kind, effect.span.path, effect.span.line) for effect in effects} == OWN_EFFECTS


def test_without_the_configuration_the_hidden_findings_show(release):
    found = severities(release / "configured", "--isolated")
    assert [key for key, hidden in HIDDEN.items() if not hidden <= found.keys()] == []
