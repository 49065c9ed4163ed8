"""No draft gets round the gate, or keeps a password."""

import json

import pytest
from drafting import draft, snapshot
from forked import run_json
from support import write_skill

from skillpack.drafts.redaction import redact


@pytest.mark.parametrize(
    ("command", "folder"),
    [
        ("bash {0}/mine/report/scripts/a.sh", ""),
        ("sudo {0}/mine/report/scripts/a.sh --all", ""),
        ("cd {0}/mine/report/scripts && sh a.sh", ""),
        ("bash scripts/a.sh", "{0}/mine/report"),
        ("python3 -m scripts.a", "{0}/mine/report"),
        ("bash {0}/link.sh", ""),
        ("bash {0}/mi*/rep*/scripts/a.sh", ""),
        ("cp {0}/mine/report/scripts/a.sh /srv/b.sh && bash /srv/b.sh", ""),
        ("uv run ~/.claude/skills/gone/scripts/a.py", ""),
        ("ssh nas 'bash /opt/skills/report/a.sh'", ""),
    ],
)
def test_a_skills_script_is_never_wrapped(command, folder, tmp_path):
    skill = write_skill(tmp_path / "mine", "report", {"scripts/a.sh": "uptime\n"})
    (tmp_path / "link.sh").symlink_to(skill / "scripts/a.sh")
    drafts, skipped = draft(tmp_path / "out", command.format(tmp_path), folder=folder.format(tmp_path))
    assert not drafts and "another skill's script" in next(iter(skipped.values()))


def test_other_scripts_and_looking_at_a_skill_are_drafted(tmp_path):
    skill = write_skill(tmp_path / "mine", "report", {"scripts/a.sh": "uptime\n"})
    drafts, skipped = draft(
        tmp_path / "out", "bash /srv/backup.sh", f"wc -l {skill}/scripts/a.sh", "frob", folder=skill
    )
    assert (len(drafts), skipped) == (3, {})


def test_an_earlier_releases_draft_gets_a_warning(tmp_path):
    draft(tmp_path / ".skill-drafts", "uptime", "free", "df")
    state = tmp_path / ".skill-drafts/drafts.json"
    text = state.read_text().replace('"df"', '"bash /srv/skills/report/a.sh"')
    state.write_text(text.replace('"free"', '"lftp -u me,zebra nas"'))
    script, password, plain = (made["warnings"] for made in run_json("skillpack", "review", cwd=tmp_path)["drafts"])
    assert "another skill's script" in script[0] and "password" in password[0] and plain == []


def test_what_the_gate_stopped_and_passwords_stay_out(tmp_path):
    rows = [
        ("frob one", "refused", "PreToolUse:Bash hook error: skilllint gate: it writes"),
        ("frob one", "declined", ""),
        ("frob two", "declined", "Blocked by skilllint. It writes."),
        ("frob three", "declined", "skilllint is slow"),
        ("lftp -u me,Zebra43pw nas", "declined", "Zebra43pw is old"),
    ]
    lines = (json.dumps(dict(zip(("command", "outcome", "reason"), row, strict=True))) + "\n" for row in rows)
    (tmp_path / "log").write_text("".join(lines))
    result = run_json("skilllint", "draft-from-log", "log", cwd=tmp_path)
    assert [made["commands"] for made in result["drafts"]] == [["frob three"]]
    assert ["gate" in each["reason"] for each in result["skipped"]] == [True, True, False]
    assert "Zebra" not in f"{result} {snapshot(tmp_path / '.skill-drafts')}"


@pytest.mark.parametrize(
    "line",
    [
        "lftp -u me,{} nas",
        "keytool -list -storepass {} -keystore a.jks",
        "cd /srv && sudo keytool -list \\\n -keypass '{}'",
        "ssh nas 'lftp -u me,{} backup' | tail",
        'for h in a b; do x=$(lftp -u "me,{}" $h); done',
        "Don't run `keytool -list -storepass {}` again",
    ],
)
def test_a_password_is_masked_by_its_place(line):
    assert redact(line.format("zebra")) == line.format("[redacted]")


@pytest.mark.parametrize("line", ["lftp -u me nas", 'lftp -u "me,$FTP_PASS" nas', "openssl rsa -passin env:KEY -in a"])
def test_what_only_names_a_password_is_kept(line):
    assert redact(line) == line
