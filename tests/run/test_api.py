import re
import sys

import pytest
from support import ROOT, run, run_json, write_files, write_skill

import skilllint

READ = {"lucia.tier": "read"}
SUPPRESSED = {"scripts/a.sh": "uptime\ntouch /etc/motd  # skilllint: ignore[write-in-read-tier] trust me\n"}


def test_every_public_name_is_there_and_none_is_imported_early():
    assert all(getattr(skilllint, name).__name__ == name for name in skilllint.__all__)
    loaded = run(sys.executable, "-c", "import sys, skilllint; print([m for m in sys.modules if m[:5] == 'skill'])")
    assert loaded.stdout == "['skilllint']\n"


def test_a_skill_does_not_vouch_for_itself_unless_it_is_trusted(tmp_path):
    folder = write_skill(tmp_path, files=SUPPRESSED, metadata=READ)
    write_files(tmp_path, {"skilllint.toml": 'ignore = ["ALL"]'})
    skill = skilllint.load(str(folder))
    (finding,) = skilllint.check(skill).findings
    assert (finding.rule, finding.span.line) == ("write-in-read-tier", 2)
    assert skilllint.check(skill, trusted=True).findings == ()
    assert skilllint.check(skill, config=tmp_path / "skilllint.toml").findings == ()
    assert skilllint.effects(skill).tier is skilllint.Tier.CHANGE


def test_build_and_fingerprint_agree_with_the_command(tmp_path):
    folder = write_skill(tmp_path, files={"scripts/a.sh": "uptime\n"}, metadata=READ)
    (built,) = run_json("skillpack", "build", cwd=tmp_path)["bundles"]
    bundle = skilllint.build(folder, tmp_path / "out")
    assert bundle.fingerprint == skilllint.fingerprint(folder) == built["fingerprint"]
    assert bundle.path.read_bytes() == (tmp_path / built["path"]).read_bytes()


def test_failures_are_exceptions(tmp_path):
    with pytest.raises(skilllint.SkillError, match="absent"):
        skilllint.load(tmp_path / "absent")
    with pytest.raises(skilllint.Refusal):
        skilllint.build(write_skill(tmp_path, files={"scripts/a.sh": "touch /a\n"}, metadata=READ), tmp_path / "out")


def test_the_documented_example_runs(tmp_path):
    write_skill(tmp_path / "skills", "disk-usage", {"scripts/a.sh": "df -h\n"}, READ)
    (example,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs/api.md").read_text(encoding="utf-8"), re.DOTALL)
    done = run(sys.executable, "-c", example, cwd=tmp_path)
    assert re.search(r"disk-usage-[0-9a-f]{12}\.zip", done.stdout)
