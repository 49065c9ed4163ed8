import json

from support import run, run_json, write_files, write_skill


def summary(result):
    return {
        script["path"]: (
            script["language"],
            script["tier"],
            [(e["kind"], e["path"], e["line"]) for e in script["effects"]],
        )
        for script in result["scripts"]
    }


def test_scripts_outside_any_skill(tmp_path):
    files = {"a.sh": "uptime\n", "b.py": "import os\nos.remove('/etc/motd')\n", "c.sh": "frobnicate\n", "d.rb": "1\n"}
    write_files(tmp_path, files)
    assert summary(run_json("skilllint", "effects", *files, "a.sh", cwd=tmp_path)) == {
        "a.sh": ("shell", "read", []),
        "b.py": ("python", "destructive", [("destroy", "b.py", 2)]),
        "c.sh": ("shell", "unknown", [("opaque", "c.sh", 1)]),
        "d.rb": ("ruby", "unknown", [("opaque", "d.rb", 1)]),
    }


def test_a_folder_stands_for_its_entry_points(tmp_path):
    files = {"scripts/a.sh": 'source "$(dirname "$0")/lib.sh"\n', "scripts/lib.sh": "\ntouch /etc/motd\n"}
    write_skill(tmp_path, files=files)
    expected = {"demo/scripts/a.sh": ("shell", "change", [("write", "demo/scripts/lib.sh", 2)])}
    assert summary(run_json("skilllint", "effects", ".", cwd=tmp_path)) == expected
    title, effect = run("skilllint", "effects", "demo", cwd=tmp_path).stdout.splitlines()
    assert title == "demo/scripts/a.sh (shell): change"
    assert effect.startswith("  write    demo/scripts/lib.sh:2: ")


def test_a_file_that_is_no_script_is_an_error_and_hides_no_other(tmp_path):
    write_files(tmp_path, {"notes.txt": "rm -rf /\n", "a.sh": "uptime\n"})
    done = run("skilllint", "effects", "notes.txt", "a.sh", "--format", "json", cwd=tmp_path)
    assert done.returncode == 2
    assert "notes.txt" in done.stderr
    assert list(summary(json.loads(done.stdout))) == ["a.sh"]
