from support import header, run, run_json, write_files, write_skill

KEYS = "skilllint.tier", "skilllint.allowed-domains"
SKILLS = {
    "looks": ({"scripts/a.sh": "curl https://b.test/ https://a.test/\n"}, None, ("read", "a.test, b.test")),
    "writes": ({"scripts/a.sh": "touch /etc/motd\n"}, None, ("change",)),
    "stops": ({"scripts/a.sh": "docker stop web\nacme-tool sync\n"}, None, ("destructive",)),
    "tested": ({"scripts/a.sh": "uptime\n", "scripts/test_a.sh": "touch /etc/motd\n"}, None, ("change",)),
    "unsure": ({"scripts/a.sh": "touch /etc/motd\nacme-tool sync\n"}, None, ()),
    "prose": ({}, None, ()),
    "modest": ({"scripts/a.sh": "uptime\n"}, {"skilllint.tier": "change"}, ("change",)),
}


def test_it_writes_only_what_is_proved_and_says_why_not(tmp_path):
    for name, (files, metadata, _) in SKILLS.items():
        write_skill(tmp_path, name, files, metadata)
    done = run("skilllint", "declare", cwd=tmp_path)
    assert done.returncode == 0
    for name, (_, _, values) in SKILLS.items():
        assert (tmp_path / name / "SKILL.md").read_text() == header(name, dict(zip(KEYS, values, strict=False)))
    for reason in ("modest: left alone, as it has a tier", "prose: left alone, as it has no scripts", "`acme-tool"):
        assert reason in done.stdout
    assert run_json("skilllint", "check", cwd=tmp_path)["findings"] == []
    assert run("skilllint", "declare", cwd=tmp_path).stdout.endswith("Changed 0 headers of 7.\n")


def test_no_other_byte_changes_and_new_errors_are_listed(tmp_path):
    start = "\ufeff---\r\nname: demo  # ours\r\ndescription: A skill.\r\nmetadata:\r\n    lucia.execution: node\r\n"
    end = "license: MIT\r\n---\r\nBody"
    manifest = write_skill(tmp_path, files={"SKILL.md": start + end, "scripts/a.sh": "uptime\n"}) / "SKILL.md"
    write_files(tmp_path, {"other/SKILL.md": header("other"), "other/scripts/a.sh": "\ndf $1\n"})
    preview = run("skilllint", "declare", "--diff", cwd=tmp_path)
    assert "+  skilllint.tier: read" in preview.stdout
    assert manifest.read_bytes() == (start + end).encode()
    done = run("skilllint", "declare", cwd=tmp_path)
    assert manifest.read_bytes() == f"{start}    lucia.tier: read\r\n{end}".encode()
    assert "other/scripts/a.sh:2:4: error[unquoted-argument]" in done.stdout
