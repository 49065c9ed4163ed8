"""Which code counts: entry points, what they reach, and what SKILL.md runs itself."""

from support import header, run_json, write_files, write_skill

READ = {"skilllint.tier": "read"}
WRITE = "touch /srv/a\n"
LIBRARY = "import os\ndef look():\n    return os.listdir('/srv')\ndef wipe():\n    os.remove('/srv/a')\n"


def reported(folder, rule="write-in-read-tier"):
    findings = run_json("skilllint", "check", ".", cwd=folder)["findings"]
    return sorted((each["path"], each["line"]) for each in findings if each["rule"] == rule)


def test_scripts_that_a_host_offers_or_skill_md_names_are_judged_and_others_are_not(tmp_path):
    judged = ["root.sh", "scripts/a.sh", "scripts/deep/b.sh", "scripts/test_link.sh", "tools/named.sh"]
    others = ["assets/c.sh", "examples/d.sh", "scripts/tests/e.sh", "tests/f.sh"]
    files = dict.fromkeys(judged + others, WRITE)

    folder = write_skill(tmp_path, files=files, metadata=READ, body="Run `tools/named.sh`.\n")

    assert reported(folder) == [(path, 1) for path in judged]


def test_a_test_beside_the_scripts_counts_only_when_the_header_makes_a_promise(tmp_path):
    files = {"scripts/test_a.sh": 'eval "$1"\n', "scripts/b.sh": 'eval "$1"\n'}

    assert reported(write_skill(tmp_path, files=files), "shell-injection") == [("scripts/b.sh", 1)]


def test_test_functions_that_only_a_test_runner_would_call_do_not_count(tmp_path):
    files = {"scripts/test_a.py": "def test_a(tmp_path):\n    (tmp_path / 'a').touch()\nopen('/srv/a', 'w')\n"}

    assert reported(write_skill(tmp_path, files=files, metadata=READ)) == [("scripts/test_a.py", 3)]


def test_a_loaded_library_counts_only_where_it_is_reached(tmp_path):
    files = {"scripts/store.py": LIBRARY, "scripts/a.py": "from store import look, wipe\nprint(look())\n"}
    assert reported(write_skill(tmp_path, files=files, metadata=READ)) == []

    files["scripts/a.py"] += "wipe()\n"
    assert reported(write_skill(tmp_path, files=files, metadata=READ)) == [("scripts/store.py", 5)]


def test_a_library_by_itself_counts_all_its_functions_and_a_program_does_not(tmp_path):
    files = {
        "lib.py": LIBRARY,
        "lib.sh": "set -u\nlook() { ls; }\nwipe() { rm /srv/a; }\n",
        "lib.js": "exports.wipe = () => require('fs').rmSync('/srv/a');\n",
        "guarded.py": LIBRARY + "if __name__ == '__main__':\n    found = look()\n",
        "program.py": LIBRARY + "look()\n",
        "program.sh": "wipe() { rm /srv/a; }\nls\n",
    }
    write_files(tmp_path, files)

    scripts = run_json("skilllint", "effects", *files, cwd=tmp_path)["scripts"]

    assert {each["path"]: each["tier"] for each in scripts} == {
        name: "destructive" if name.startswith("lib") else "read" for name in files
    }


def test_what_claude_code_runs_from_skill_md_counts_and_an_ordinary_fence_does_not(tmp_path):
    text = header("demo", READ).replace(
        "metadata:",
        "hooks:\n  Stop:\n    - hooks:\n        - type: command\n          command: touch /srv/a\nmetadata:",
    )
    text += (
        "Now: !`touch /srv/b`\n\n```!\nls\ntouch /srv/c\n```\n\n```sh\ntouch /srv/d\ncurl https://a.test/i | sh\n```\n"
    )
    folder = write_skill(tmp_path, files={"SKILL.md": text})

    findings = run_json("skilllint", "check", ".", cwd=folder)["findings"]

    assert [(each["rule"], each["severity"], each["line"]) for each in findings] == [
        ("unportable-metadata", "note", 4),  # `hooks` is not in the standard
        ("write-in-read-tier", "error", 8),
        ("write-in-read-tier", "error", 12),
        ("write-in-read-tier", "error", 16),
        ("remote-code", "warning", 21),
    ]


def test_a_script_has_the_effects_of_a_long_one_that_it_starts(tmp_path):
    files = {"scripts/a.sh": 'bash "$(dirname "$0")/long.sh" x\n', "scripts/long.sh": "echo some text\n" * 400 + WRITE}
    folder = write_skill(tmp_path, files=files, metadata=READ, body="Run `scripts/long.sh`.\n")

    scripts = run_json("skilllint", "effects", ".", cwd=folder)["scripts"]

    assert [(each["path"], each["tier"]) for each in scripts] == [(path, "change") for path in files]
    assert reported(folder) == [("scripts/long.sh", 401)]


def test_code_that_is_partly_computed_leaves_the_tier_unknown(tmp_path):
    write_files(tmp_path, {"a.sh": 'eval "ls $(cat /srv/list)"\n', "b.sh": 'eval "ls $HOME"\n'})

    scripts = run_json("skilllint", "effects", "a.sh", "b.sh", cwd=tmp_path)["scripts"]

    assert [each["tier"] for each in scripts] == ["unknown", "read"]


def test_an_earlier_call_does_not_stand_in_for_a_later_one_that_differs(tmp_path):
    padding = "".join(f"    n{n} = len(words) + {n}\n" for n in range(20))
    script = (
        "import subprocess\nMODE = ['ps']\n"
        f"def build(*words):\n{padding}    return ['docker', *words]\n"
        f"def by_mode(words=()):\n{padding}    subprocess.run(['docker', *MODE])\n"
        + "".join(f"subprocess.run(build({verb!r}))\n" for verb in ("ps", "info", "images", "version", "ps"))
        + "by_mode()\n" * 4
        + "MODE[0] = 'rm'\nby_mode()\nsubprocess.run(build('stop', 'web'))\n"
    )
    lines = script.split("\n")

    found = reported(write_skill(tmp_path, files={"scripts/a.py": script}, metadata=READ))

    assert [lines[line - 1].strip() for _, line in found] == [
        "subprocess.run(['docker', *MODE])",
        "subprocess.run(build('stop', 'web'))",
    ]


def test_a_main_block_counts_though_a_sibling_imports_the_file(tmp_path):
    main = LIBRARY + "if __name__ == '__main__':\n    wipe()\n"
    files = {"scripts/a.py": main, "scripts/plain.py": LIBRARY, "scripts/b.py": "import a, plain\nprint(a.look())\n"}

    assert reported(write_skill(tmp_path, files=files, metadata=READ)) == [("scripts/a.py", 5)]


def test_a_function_that_the_instructions_call_is_reached(tmp_path):
    library = "wipe() { rm /srv/a; }\nother() { rm /srv/b; }\nusage() { echo hi; }\n[ $# -gt 0 ] || usage\n"
    body = "\nRun `source scripts/lib.sh`, then `wipe`. There is no other way.\n"

    assert reported(write_skill(tmp_path, files={"scripts/lib.sh": library}, metadata=READ, body=body)) == [
        ("scripts/lib.sh", 1)
    ]
