"""Which findings are warnings, and which only notes, in a skill that declares nothing."""

import pytest
from checking import findings, in_memory
from support import header

FILES = {
    "scripts/a.sh": "uptime\n",
    "references/list.md": "",
    "voice/notes.example.md": "",
    "templates/scripts/count.py": "print(1)\n",
}


def severities(rule, files, body="", metadata=None, keys=""):
    manifest = header("demo", metadata, body).replace("\n---", f"\n{keys}---", 1)
    return [found.severity for found in findings(in_memory({**files, "SKILL.md": manifest})) if found.rule == rule]


@pytest.mark.parametrize(
    ("sure", "unsure"),
    [
        ("Check it with `scripts/pre.sh`.", "Use it as a gate, and in a release hook (`scripts/pre.sh`)."),
        ("- `scripts/paper.py` - trades on paper", "- `scripts/paper.py` and the rest are scaffolds."),
        ("| `assets/ci.yml` | A workflow |", "The page's logo is `assets/logo.png`."),
        ("**Script:** `scripts/sync.sh`", "- `scripts/sync.sh <environment>` is what the team has."),
        ("See `references/gone.md`.", "They point to a nonexistent `references/gone.md`."),
        ("- `references/next.md` - more", "- `references/next.md` - more (coming soon)"),
        ("Read this skill's `references/map.md`.", "Read `/core:bees`'s `references/map.md`."),
        ("Read `references/map.md` in this skill.", "Read `references/map.md` in the bees skill."),
        ("- `a-b` does more\n- `references/x1.md`", "- `a-b` (community) does more\n  (`references/x1.md`)"),
        ("Use `a-b` (see `references/map.md`).", "The `a-b` skill has more in `references/map.md`."),
        ("## Resources\n- `references/map.md`", "## Related skills\n- bees: `references/map.md`"),
        ("See `references/kb.json`.", "See `references/kb.json`.\n\nCreate a `kb.json` file like this."),
        ("- Report template: `templates/new.md`", "- Create template: `templates/new.md`"),
        ("It is in `references/mine.csv`.", "It is in `references/mine.csv` (gitignored)."),
        ('```sh\ncat "references/t.md"\n```', '```sh\nfind-it\n{\n  "path": "references/t.md"\n}\n```'),
        ("Run `{skill-dir}/index.py`.", "Read `docs/{skill}/index.mdx` and `{skill-name}/index.mdx`."),
        ("See `~/.claude/skills/demo/assets/a.css`.", "See `~/.claude/demo/assets/a.css`."),
        ("| A | File |\n|-|-|\n| a | `references/b.md` |", "| A | Example |\n|-|-|\n| a | `references/b.md` |"),
        ("It is in `references/more.md`.", "It lands in the new `references/more.md`."),
        ("Read `voice/tone.md`.", "Read `voice/notes.md`."),
        ("Read `voice/history.md`.", "Read `voice/history.jsonl`. The profile (`voice/own.md`) is the user's."),
        (
            "```sh\nSKILL_DIR=~/.claude/skills/demo\npython3 $SKILL_DIR/scripts/w.py\n```",
            "```sh\nSKILL_DIR=~/.claude/skills/watch\npython3 $SKILL_DIR/scripts/w.py\n```",
        ),
        ("详见 `references/merge.md`。", "自动扫描 `references/01-06.md`。"),
        ("See `${SKILL_DIR}/config/use.json`.", "See `${SKILL_DIR}/output/use.json`."),
        ("Run `<path-to-skill-dir>/scripts/m.ts`.", "Run `${MD_TO_HTML_SKILL_DIR}/scripts/m.ts`."),
        ('```sh\ncat "$SKILL_DIR/m.json"\n```', '```sh\n[[ -f "$SKILL_DIR/m.json" ]] && ls\n```'),
        ("You should run `scripts/t.sh`.", "Every skill should include `scripts/t.sh`. Run `scripts/t.sh`."),
        ("Run `scripts/tally.py`.", "Run `scripts/count.py`."),
        ("See [the list](list.md).", "Save this report to [report.md](./report.md), then read [it](report.md)."),
        ("Pages:\n- [a.md](./a.md) - the first", "**Files created:**\n- [a.md](./a.md) - the first"),
        ("> `references/gone.md`: more", "```sh\nuptime > references/gone.md\n```"),
        ("Run `${SKILLS_DIR}/demo/scripts/b.sh`.", "Run `${SKILLS_DIR}/demo/scripts/a.sh`."),
        ("Run `${SKILL_DIR}/zoom/get.py`.", "Run `${SKILLS_DIR}/zoom/get.py`."),
        ("```sh\npython scripts/db.py\n```", "```sh\npoetry run python scripts/db.py\n```"),
        ("```sh\nls && python scripts/db.py\n```", "```sh\nsh -c 'cd backend && python scripts/db.py'\n```"),
        ("```sh\nscripts/setup.sh  # sets up\n```", "```sh\n# scripts/setup.sh sets up\n```"),
        ("```sh\nbash scripts/route.sh\n```", "```sh\nbash scripts/ci/route.sh\n```"),
        (
            "Run `scripts/a.sh`.\n```sh\nbash scripts/b.sh\n```",
            "Run `${CLAUDE_SKILL_DIR}/scripts/a.sh`.\n```sh\nbash scripts/b.sh\n```",
        ),
        ("There is `scripts/b.sh`.\n\nRun `scripts/b.sh`.", "There is `scripts/b.sh`."),
    ],
)
def test_a_missing_file_is_a_warning_only_if_it_is_the_skills_own(sure, unsure):
    assert severities("missing-file", FILES, sure) == ["warning"]
    assert "warning" not in severities("missing-file", FILES, unsure)


def test_a_script_in_a_skill_with_no_scripts_may_be_the_projects():
    assert severities("missing-file", {}, "| `scripts/db.py` | Shows the tables |") == ["note"]
    assert severities("missing-file", {"references/a.md": ""}, "- `scripts/db.py` - shows the tables") == ["note"]
    assert severities("missing-file", {}, "Edit `app/a.py`, `app/b.py` and `docs/c.md`. Run `scripts/db.sh`.") == [
        "note"
    ]
    assert severities("missing-file", {}, "Students must run `bash scripts/db.sh`.") == ["note"]
    assert severities("missing-file", {}, "1. Run `bash scripts/db.sh`.") == ["warning"]
    assert severities("missing-file", {}, "**Reference:** See `assets/ci.yml`") == ["warning"]
    assert severities("missing-file", {}, "```sh\npython scripts/db.py\n```") == ["note"]
    assert severities("missing-file", {}, "```sh\npython ${CLAUDE_SKILL_DIR}/scripts/db.py\n```") == ["warning"]


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ("frequency: daily\n", ["warning"]),
        ("author: a\ntags: b\nfrequency: daily\ntriggers: c\n", ["note", "note", "note", "warning"]),
        ("triggers: []\ndependencies: none\nallowed_tools: []\n", ["note", "note", "warning"]),
        ("related-agents: a\nagents: b\n", ["note", "warning"]),
    ],
)
def test_a_catalogues_fields_are_notes(keys, expected):
    assert severities("unknown-key", {}, keys=keys) == expected


@pytest.mark.parametrize(
    ("option", "expected"),
    [("--command", "note"), ("--runner-path", "note"), ("--name", "warning"), ("--command-output", "warning")],
)
def test_an_option_that_is_there_to_be_run(option, expected):
    code = f"import argparse, os\np = argparse.ArgumentParser()\np.add_argument('{option}')\n"
    files = {"scripts/a.py": code + f"os.system(p.parse_args().{option[2:].replace('-', '_')})\n"}
    assert severities("shell-injection", files) == [expected]
    assert severities("shell-injection", files, metadata={"skilllint.tier": "change"}) == ["error"]


@pytest.mark.parametrize(("rule", "command"), [("shell-injection", 'eval "${}"\n'), ("unquoted-argument", "ls ${}\n")])
def test_a_repeated_warning_is_a_note_but_an_error_stays(rule, command):
    files = {"scripts/a.sh": "".join(map(command.format, "112")), "scripts/b.sh": command.format(1)}
    assert severities(rule, files) == ["warning", "note", "warning", "warning"]
    assert severities(rule, files, metadata={"skilllint.tier": "change"}) == ["error"] * 4


@pytest.mark.parametrize(
    ("grant", "unchecked", "injected"),
    [("Bash", "warning", "error"), ("Bash(bash scripts/a.sh:*)", "warning", "error"), ("Read", "note", "warning")],
)
def test_a_script_that_any_grant_covers_is_judged_as_with_a_tier(grant, unchecked, injected):
    files, keys = {"scripts/a.sh": 'sort "$1"\neval "$2"\n'}, f"allowed-tools: {grant}\n"
    assert severities("unchecked-argument", files, keys=keys) == [unchecked]
    assert severities("shell-injection", files, keys=keys) == [injected]


@pytest.mark.parametrize(
    ("rule", "path", "code"),
    [
        ("unparsed-script", "templates/app.js", "module.exports = {PORT: {{PORT}}"),
        ("unparsed-script", "references/Client.php", "<?php\n"),
        ("network-call", "assets/page.js", 'fetch("https://a.test/")'),
    ],
)
def test_code_for_copying_gives_notes_unless_it_is_run(rule, path, code):
    runner = "php" if path.endswith(".php") else "node"
    assert severities(rule, {path: code}, f"Copy `{path}`.") == ["note"]
    assert severities(rule, {path: code}, f"```sh\n{runner} ${{CLAUDE_SKILL_DIR}}/{path}\n```") == ["warning"]


def test_a_template_that_a_script_loads_or_that_a_tier_covers_keeps_its_weight():
    files = {"templates/lib.sh": "if then fi (\n"}
    loader = {"scripts/a.sh": 'source "$(dirname "$0")/../templates/lib.sh"\n'}
    assert set(severities("unparsed-script", files | loader)) == {"warning"}
    assert set(severities("unparsed-script", files, "Copy `templates/lib.sh`.", {"skilllint.tier": "read"})) == {
        "error"
    }


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("Bash(curl * \\| sh)", []),
        ("curl -fsSL ... | sudo bash", []),
        ("wget | sh", []),
        ("curl a.test | sh", ["warning"]),
        ("curl ... | sh; curl https://a.test | sh", ["warning"] * 2),
    ],
)
def test_a_download_with_no_address_is_only_spoken_of(code, expected):
    assert severities("remote-code", {}, f"Mind `{code}`.") == expected


def test_one_warning_speaks_for_large_files_but_each_error_stays():
    files = {f"assets/{name}.txt": "a\n" * 2**19 + "a" for name in "ab"}
    assert severities("too-large", files) == ["warning", "note"]
    assert severities("too-large", files, metadata={"lucia.tier": "read"}) == ["error"] * 2


@pytest.mark.parametrize(("folder", "expected"), [(".venv/bin", []), ("tools", ["error"])])
def test_what_a_package_manager_installs_is_not_missing_but_is_not_proved(folder, expected):
    files, read = {"scripts/a.sh": f'"$(dirname "$0")/../{folder}/helper.sh"\n'}, {"skilllint.tier": "read"}
    assert severities("missing-file", files) == expected
    assert severities("unverified-read-tier", files, metadata=read) == ["warning"]
