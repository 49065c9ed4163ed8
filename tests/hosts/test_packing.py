import json

import pytest
from checking import findings, in_memory, lines
from support import header

from skilllint.hosts import TARGETS, default_target
from skilllint.hosts.zeno import needed_files

MIB = 2**20
MANIFEST_BYTES = len(header("demo"))


def breaches(target, sizes):
    skill = in_memory({f"assets/{n}.txt": bytes(size) for n, size in enumerate(sizes)})
    return [f"{one.rule} {one.severity}" for one in TARGETS[target].limit_findings(skill)]


@pytest.mark.parametrize(
    ("target", "severity", "files", "file_bytes", "total"),
    [
        ("lucia", "error", 200, MIB, 5 * MIB),
        ("agentskills", "warning", 200, MIB, 5 * MIB),
        ("zeno", "error", 499, 1_000_000, 5_000_000),
    ],
)
def test_limits_are_exact(target, severity, files, file_bytes, total):
    last = total - 4 * file_bytes - MANIFEST_BYTES
    assert breaches(target, [0] * files) == breaches(target, [file_bytes] * 4 + [last]) == []
    assert breaches(target, [0] * (files + 1)) == [f"too-many-files {severity}"]
    assert breaches(target, [file_bytes + 1]) == [f"too-large {severity}"]
    assert breaches(target, [file_bytes] * 4 + [last + 1]) == [f"too-large {severity}"]


def test_claude_takes_under_30_mb():
    assert breaches("claude", [30_000_000 - MANIFEST_BYTES - 1]) == []
    assert breaches("claude", [30_000_000 - MANIFEST_BYTES]) == ["too-large error"]


def test_lucia_keeps_only_what_it_knows_and_counts_only_that():
    kept = ["SKILL.md", "assets/a/b/c/d.TOML", "references/" + "a" * 61 + ".md", "scripts/a.SH", "scripts/b.json"]
    dropped = [
        "README.md",
        "lib/a.sh",
        "scripts/__init__.py",
        "scripts/run",
        "assets/a.sh",
        "assets/a/b/c/d/e.md",
        "assets/é.md",
    ]
    files = dict.fromkeys([*kept, *dropped, "references/" + "a" * 62 + ".md"], "") | {"assets/a.png": bytes(6 * MIB)}
    packing = TARGETS["lucia"].pack(in_memory(files))
    assert [file.path for file in packing.files] == kept
    assert len(packing.left_out) == len(dropped) + 2
    assert not list(TARGETS["lucia"].limit_findings(in_memory(files)))


def card(files=None):
    packed = TARGETS["luna"].pack(in_memory(files)).files
    return next(file.data for file in packed if file.path == "skill.json")


def test_luna_gets_a_card_and_keeps_the_skills_own():
    expected = {"id": "demo", "name": "demo", "description": "A test skill.", "permissions": [], "tools": []}
    assert json.loads(card()) == expected
    assert json.loads(card({"skill.json": '{"tools": ["web"]}'})) == expected | {"tools": ["web"]}
    assert card({"skill.json": card()}) == card()
    assert lines(findings(in_memory({"skill.json": "{"}), "luna"), "invalid-header") == ["error skill.json:1"]


def test_a_lone_manifest_needs_its_scripts_and_what_it_names():
    files = dict.fromkeys(["scripts/a.sh", "references/a.md", "LICENSE", "tests/test_a.py"], "")
    assert needed_files(in_memory(files, body="Read references/a.md.")) == ["references/a.md", "scripts/a.sh"]


def test_a_lucia_key_chooses_the_target_and_only_it_gives_the_tier_there():
    neutral = in_memory(metadata={"skilllint.tier": "read"})
    assert default_target(neutral).name == "agentskills"
    assert default_target(in_memory(metadata={"lucia.execution": "spark"})).name == "lucia"
    assert [TARGETS[name].tier(neutral).label for name in ("lucia", "codex")] == ["change", "read"]
