import random
import string

import pytest
from checking import findings, in_memory, lines

READ = {"lucia.tier": "read"}
RANDOM = "".join(random.Random(7).choices(string.ascii_letters + string.digits, k=100))
BEGIN = "-----BEGIN RSA " + "PRIVATE KEY-----"


def test_a_dropped_file_is_an_error_only_if_it_is_needed():
    files = {
        "scripts/a.py": "import _util\n",
        **dict.fromkeys(["scripts/_util.py", "assets/logo.png", "assets/map.png", ".gitignore", ".env"], ""),
    }
    skill = in_memory(files, READ, "Show assets/logo.png, with the key from `.env`.")
    assert lines(findings(skill), "dropped-file") == [
        "warning .env:1",
        "error assets/logo.png:1",
        "warning assets/map.png:1",
        "error scripts/_util.py:1",
    ]
    assert lines(findings(skill, "agentskills"), "dropped-file") == ["warning .env:1"]


@pytest.mark.parametrize(("content", "severity"), [("", "warning"), ("UNIT = 1\n", "error")])
def test_a_dropped_init_file_matters_only_if_it_holds_something(content, severity):
    files = {"scripts/a.py": "from lib import b\n", "scripts/lib/b.py": "", "scripts/lib/__init__.py": content}
    assert lines(findings(in_memory(files, READ)), "dropped-file") == [f"{severity} scripts/lib/__init__.py:1"]


def test_many_files_dropped_for_one_cause_give_one_finding():
    (finding,) = findings(in_memory({f"docs/{n:02}.md": "" for n in range(30)}, READ))
    assert (finding.span.path, "29 more in docs/" in finding.message) == ("docs/00.md", True)


@pytest.mark.parametrize(
    "body",
    [
        "Run `scripts/gone.sh`.",
        "See references/gone.md.",
        "Run `scripts/gone --all`.",
        "```sh\npython ./scripts/gone.py --all\n```",
        "```!\necho scripts/gone.txt\n```\nSee [it](gone.md#top).",
        "Run `${CLAUDE_SKILL_DIR}/tools/gone.py`, then tools/gone.py again.",
        "Write a report with `scripts/gone.py`.",
    ],
)
def test_a_named_file_that_is_missing(body):
    (finding,) = findings(in_memory({"scripts/a.sh": "uptime\n"}, body=body))
    assert (finding.rule, finding.severity) == ("missing-file", "warning")
    assert "gone" in body.split("\n")[finding.span.line - 5][finding.span.column - 1 : finding.span.end_column - 1]


@pytest.mark.parametrize(
    "body",
    [
        "Run `scripts/a.sh`. See [the folder](scripts/) and [the site](https://a.test/scripts/b.sh).",
        "Edit src/main.py, web/assets/app.js or /opt/scripts/b.sh.",
        "Read references/*.md, references/{topic}.md, references/api-<name>.md or scripts/your_script.py.",
        "Helpers (e.g. `scripts/b.sh`) go there. Create `assets/out.json`.",
        "```sh\nscripts/a.sh > assets/out.json\n```",
        '```html\n<script src="assets/app.js">\n```\nWrite links as `[a](b.md)`.',
        "See [its sibling](../other/SKILL.md).",
    ],
)
def test_other_paths_are_not_missing_files(body):
    assert findings(in_memory({"scripts/a.sh": "uptime\n"}, body=body)) == []


def test_a_missing_helper_is_an_error():
    script = {"scripts/a.sh": 'uptime\nsource "$(dirname "$0")/lib.sh"\n'}
    assert lines(findings(in_memory(script)), "missing-file") == ["error scripts/a.sh:2"]
    assert findings(in_memory({**script, "scripts/lib.sh": ""})) == []


def test_crlf_matters_only_in_shell():
    files = {"scripts/a": "#!/bin/sh\nuptime\r\n", "scripts/b.py": "print(1)\r\n", "notes.md": "a\r\n"}
    assert lines(findings(in_memory(files)), "crlf-script") == ["error scripts/a:2"]


def test_paths_that_differ_only_in_case():
    assert lines(findings(in_memory({"a/B.md": "", "a/b.md": "", "a/c.md": ""})), "colliding-paths") == [
        "error a/b.md:1"
    ]


@pytest.mark.parametrize(
    "secret",
    [
        f"ghp_{RANDOM[:36]}",
        f"AKIA{RANDOM[:16].upper()}",
        f"sk-ant-api03-{RANDOM[:90]}",
        f"glpat-{RANDOM[:9]}-{RANDOM[9:19]}",
        f"xoxb-4815162342-9021044718-{RANDOM[:24]}",
        f"SG.{RANDOM[:22]}.{RANDOM[:43]}",
        f"hooks.slack.com/services/T04K9QZ2M/B05R7LW8N/{RANDOM[:24]}",
        f"{BEGIN}\n{RANDOM[:64]}\n",
        f"{BEGIN}\\n{RANDOM[:64]}\\n",
        f"{BEGIN}\r\n  Proc-Type: 4,ENCRYPTED\r\n\r\n  {RANDOM[:64]}",
    ],
    ids=lambda secret: secret[:4],
)
def test_a_secret_is_found_and_not_repeated(secret):
    (finding,) = findings(in_memory({"notes.txt": f'é\nkey = "{secret}"\n'}))
    assert (finding.rule, finding.severity, finding.span[:3]) == ("secret", "error", ("notes.txt", 2, 8))
    assert secret[-10:] not in finding.message


@pytest.mark.parametrize(
    "text",
    [
        "Create an access token, and set password=hunter2.",
        "AKIAIOSFODNN7" + "EXAMPLE",
        "ghp_" + "x" * 36,
        "ghp_" + "0" * 36,
        "sk-ant-api03-" + "your-key-here-" * 4,
        f"Example: `AIza{RANDOM[:35]}`",
        f"{RANDOM}AKIA{RANDOM[:16].upper()}{RANDOM}",
        f"grep -- '{BEGIN}' *",
        f"{BEGIN}\n{RANDOM[:50]}...\n",
        f"\0\1ghp_{RANDOM[:36]}",
    ],
    ids=range(10),
)
def test_placeholders_and_prose_are_not_secrets(text):
    assert findings(in_memory({"notes.txt": text})) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ok \u202e evil \u2066x\u2069", ["error"]),
        ("ok" + "".join(chr(0xE0000 + ord(letter)) for letter in "rm -rf"), ["error"]),
        ("🏴" + "".join(chr(0xE0000 + ord(letter)) for letter in "sendthekeys\x7f"), ["error"]),
        ("a" + "\u200b\u200c" * 8, ["error"]),
        ("\u2067\u05e9\u05dc\u2069", ["warning"]),
        ("\u2067\u05e9\u05dc\u2069\U000e0041", ["error"]),
        ("👩\u200d💻 ❤\ufe0f \u0645\u200c\u062e \u200f — →", []),
        ("🏴" + "".join(chr(0xE0000 + ord(letter)) for letter in "gbsct\x7f"), []),
    ],
    ids=range(8),
)
def test_hidden_text(text, expected):
    skill = in_memory({"assets/font.ttf": b"\0\1" + text.encode()}, body=f"\n{text}\n")
    assert lines(findings(skill)) == [f"hidden-text {severity} 6" for severity in expected]
