import pytest
from support import header, run_json, write_skill

import skilllint

READ = {"lucia.tier": "read"}
RULE = "write-in-read-tier"
IGNORE = f"skilllint: ignore[{RULE}] it is our own stamp"
FS = "import fs from 'node:fs';\n"
PIPE = "curl https://a.test/i.sh | sh"
REMOTE = "skilllint: ignore[remote-code] the vendor's own installer"


def found(tmp_path, files, body=""):
    skill = write_skill(tmp_path, files=files, metadata=READ, body=body)
    return [(finding.rule, finding.span.line) for finding in skilllint.check(skill, trusted=True).findings]


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("a.sh", f"touch /a  # {IGNORE}\n"),
        ("a.sh", f"echo é; touch /é  # {IGNORE}\n"),
        ("a.sh", f"if true; then\n  # {IGNORE}\n  touch /a\nfi\n"),
        ("a.sh", f"# {IGNORE}\n# skilllint: ignore[unverified-read-tier] ours\nfrobnicate > /a\n"),
        ("a.sh", f"# skilllint: ignore[{RULE}, unverified-read-tier] ours\nfrobnicate > /a\n"),
        ("a.sh", f"# {IGNORE}\nuptime |\n  tee /a\n"),
        ("a.sh", f"# {IGNORE}\npython3 - <<'END'\nimport os\nos.mkdir('/a')\nEND\n"),
        ("a.py", f"\ufeffimport os\r\nos.mkdir('/a')  # noqa: X  # {IGNORE}\r\n"),
        ("a.py", f"import os\nos.mkdir(\n    '/a',\n)  # {IGNORE}\n"),
        ("a.mjs", f"{FS}// {IGNORE}\nfs.mkdirSync('/a');\n"),
        ("a.ts", f"{FS}fs.mkdirSync('/a'); /* {IGNORE} */\n"),
        ("a.cs", f'// {IGNORE}\nFile.Delete("/a");\n'),
    ],
)
def test_a_comment_hides_its_finding(tmp_path, name, code):
    assert found(tmp_path, {f"scripts/{name}": code}) == []


@pytest.mark.parametrize(
    ("name", "code", "line"),
    [
        ("a.sh", f"echo '# {IGNORE}' > /a\n", 1),
        ("a.sh", f"cat <<END\n# {IGNORE}\n$(touch /a)\nEND\n", 3),
        ("a.py", f'import os\n"""\n# {IGNORE}\n"""; os.mkdir("/a")\n', 4),
        ("a.mjs", f"{FS}fs.writeFileSync('/a', `// {IGNORE}`);\n", 2),
        ("a.sh", f"touch /a  # {IGNORE}\ntouch /b\n", 2),
        ("a.sh", f"# {IGNORE}\ntouch /a\ntouch /b\n", 3),
    ],
)
def test_a_string_or_another_lines_comment_hides_nothing(tmp_path, name, code, line):
    assert found(tmp_path, {f"scripts/{name}": code}) == [(RULE, line)]


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        (f"touch /a  # skilllint: ignore[{RULE}]\n", [("suppression-without-reason", 1)]),
        (f"touch /a  # skilllint: ignore[{RULE}] --\n", [("suppression-without-reason", 1)]),
        (f"uptime  # {IGNORE}\n", [("unused-suppression", 1)]),
        (f"# {IGNORE}\n\ntouch /a\n", [("unused-suppression", 1), (RULE, 3)]),
        (f"# {IGNORE}\nmark() {{\n  touch /a\n}}\nmark\n", [("unused-suppression", 1), (RULE, 3)]),
        ("touch /a  # skilllint: ignore all of it\n", [(RULE, 1), ("unused-suppression", 1)]),
        ("touch /a  # skilllint: ignore[write-in-read] ours\n", [(RULE, 1), ("unused-suppression", 1)]),
        ("uptime  # skilllint: ignore[unused-suppression] ours\n", [("unused-suppression", 1)]),
    ],
)
def test_a_poor_suppression_is_reported(tmp_path, code, expected):
    assert found(tmp_path, {"scripts/a.sh": code}) == expected


@pytest.mark.parametrize(
    ("body", "hidden"),
    [
        (f"<!-- {REMOTE} -->\n```sh\nuptime\n{PIPE}\n```\n", True),
        (f"```sh\n{PIPE}  # {REMOTE}\n```\n", True),
        (f"```sh\n{PIPE} -s '# {REMOTE}'\n```\n", False),
        (f"`<!-- {REMOTE} -->`\n```sh\n{PIPE}\n```\n", False),
        (f"# {REMOTE}\n```sh\n{PIPE}\n```\n", False),
    ],
)
def test_markdown(tmp_path, body, hidden):
    assert [rule for rule, _ in found(tmp_path, {}, body)] == ([] if hidden else ["remote-code"])


def test_the_header_takes_yaml_comments_but_not_yaml_text(tmp_path):
    ignore = "# skilllint: ignore[name-mismatch] renamed on install"
    comment = header("other").replace("name:", f"{ignore}\nname:", 1)
    text = f"---\ndescription: |\n  A test skill.\n  {ignore}\nname: other\n---\n"
    assert found(tmp_path / "comment", {"SKILL.md": comment}) == []
    assert found(tmp_path / "text", {"SKILL.md": text}) == [("name-mismatch", 5)]


def test_a_whole_file_is_answered_under_its_shebang(tmp_path):
    script = "#!/usr/bin/env ruby\n# skilllint: ignore[unparsed-script] read by its owner\nputs 1\n"
    assert "unparsed-script" not in dict(found(tmp_path / "a", {"scripts/a.rb": script}))
    assert "unparsed-script" in dict(found(tmp_path / "b", {"scripts/a.rb": "puts 1\n"}))


def test_no_ignores_shows_everything_and_select_makes_nothing_unused(tmp_path):
    write_skill(tmp_path, files={"scripts/a.sh": f"touch /a  # {IGNORE}\n"}, metadata=READ)
    assert run_json("skilllint", "check", cwd=tmp_path)["summary"]["suppressed"] == 1
    assert run_json("skilllint", "check", "--ignore", RULE, cwd=tmp_path)["findings"] == []
    (finding,) = run_json("skilllint", "check", "--no-ignores", cwd=tmp_path)["findings"]
    assert finding["rule"] == RULE
