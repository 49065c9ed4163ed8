import json
import sys

import pytest
from support import run

from skilllint.fixes.argument_list import argument_lists
from skilllint.fixes.patching import with_patch
from skilllint.model.edits import Patch
from skilllint.model.findings import Span
from skilllint.skill.load import skill_from_files
from skilllint.skill.model import SkillFile

IMPORTS = "import shlex, subprocess, sys\nfrom subprocess import check_output as capture\n"


def rewritten(code):
    """The code after the fix of the call on the last line that starts one; None if there is no fix."""
    file = SkillFile("a.py", (IMPORTS + code + "\n").encode())
    lines = file.text.split("\n")
    line = max(number for number, text in enumerate(lines, 1) if text.startswith(("subprocess.", "capture(", "run(")))
    edits = next(iter(argument_lists(file, Span("a.py", line, 1, line, 2))), ())
    skill = with_patch(skill_from_files([SkillFile("SKILL.md", b""), file], "demo", "demo"), Patch("a.py", edits))
    return skill.files["a.py"].text.removeprefix(IMPORTS).rstrip() if edits else None


COMMANDS = {
    'f"zpool status {x}"': '["zpool", "status", str(x)]',
    "f'zpool status {x}'": "['zpool', 'status', str(x)]",
    '"zpool status " + x': '["zpool", "status", x]',
    '"du -d %s %s" % (n, x)': '["du", "-d", str(n), str(x)]',
    '"date +%%s -d %s" % x': '["date", "+%s", "-d", str(x)]',
    '"du -d {} {p}".format(n, p=x)': '["du", "-d", str(n), str(x)]',
    'f"du --max-depth={n:d} /srv/{x}/"': '["du", f"--max-depth={n:d}", f"/srv/{x}/"]',
    "f\"grep 'a b' '{x}'\"": '["grep", "a b", str(x)]',
    "f\"docker ps --format '{{{{.Names}}}}:{x}'\"": '["docker", "ps", "--format", f"{{{{.Names}}}}:{x}"]',
    "f\"ls -{a['k']}\"": '["ls", f"-{a[\'k\']}"]',
    'f"ls {shlex.quote(x)} {n}"': '["ls", x, str(n)]',
    '("ls " "-l " + x)': '["ls", "-l", x]',
    "rf\"grep '\\d' {x}\"": '["grep", "\\\\d", str(x)]',
    'f"grep \'\\"\' {x}"': '["grep", "\\"", str(x)]',
}


@pytest.mark.parametrize(("command", "listed"), COMMANDS.items())
def test_string_becomes_list(command, listed):
    assert rewritten(f"subprocess.run({command}, shell=True, check=True)") == f"subprocess.run({listed}, check=True)"


@pytest.mark.parametrize("command", COMMANDS)
def test_the_program_gets_the_words_that_the_shell_gave_it(command, tmp_path):
    program = tmp_path / "words"
    program.write_text(f"#!{sys.executable}\nimport json, sys\nprint(json.dumps(sys.argv[1:]))\n")
    program.chmod(0o755)
    for name in ("zpool", "du", "date", "grep", "docker", "ls"):
        (tmp_path / name).symlink_to(program)
    code = f"x, n, a = 'tank', 2, {{'k': 'l'}}\nsubprocess.run({command}, shell=True)"
    before, after = (
        run(sys.executable, "-c", IMPORTS + version, env={"PATH": str(tmp_path)}).stdout
        for version in (code, rewritten(code))
    )
    assert json.loads(before) == json.loads(after) != []


@pytest.mark.parametrize(
    "code",
    [
        *(f'subprocess.run(f"ls {{x}} {feature}", shell=True)' for feature in ("| wc", "> a", "&& b", "; b", "*.txt")),
        *(
            f'subprocess.run(f"ls {{x}} {feature}", shell=True)'
            for feature in ("$HOME", "~", "`b`", "# c", "\\nb", "'")
        ),
        "subprocess.run(f'ls \"$HOME\" {x}', shell=True)",
        'subprocess.run(f"A=1 ls {x}", shell=True)',
        'subprocess.run(f"cd {x}", shell=True)',
        'subprocess.run(f"{x} -l", shell=True)',
        'subprocess.run(f"ls {x!r}", shell=True)',
        'subprocess.run("ls %r" % x, shell=True)',
        'subprocess.run("ls %s %s" % pair, shell=True)',
        'subprocess.run("ls " + " ".join(sys.argv), shell=True)',
        "subprocess.run(f\"ssh a 'ls {shlex.quote(x)}'\", shell=True)",
        'subprocess.run(f"ls {x}", shell=True, executable="zsh")',
        'subprocess.run(f"ls {x}", shell=True, **options)',
        'subprocess.run(f"ls {x}", shell=flag)',
        'subprocess.run(["ls", x], shell=True)',
        "subprocess.run(sys.argv[1], shell=True)",
        'run(f"ls {x}", shell=True)',
        'flags = "-l -a"\nsubprocess.run(f"ls {flags} {x}", shell=True)',
        'safe = shlex.quote(y)\nsubprocess.run(f"ls {safe} {x}", shell=True)',
        'cmd = f"ls {x}"\nprint("$ " + cmd)\nsubprocess.run(cmd, shell=True)',
        'cmd = f"ls {x}"\ncmd += " | wc"\nsubprocess.run(cmd, shell=True)',
        'subprocess.run(\n  "ls "  # why\n  + x, shell=True)',
    ],
)
def test_what_needs_a_shell_or_cannot_be_seen_is_left(code):
    assert rewritten(code) is None


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('capture(args="ls " + x, text=True, shell=True)', 'capture(args=["ls", x], text=True)'),
        ('cmd = "ls " + x\nsubprocess.call(cmd, shell=True)', 'cmd = ["ls", x]\nsubprocess.call(cmd)'),
        ('capture(\n    "ls " + x,\n    shell=True,\n    text=True,\n)', 'capture(\n    ["ls", x],\n    text=True,\n)'),
        ('capture(\n  "ls " + x,  # é\n  shell=True,\n  text=True,\n)', 'capture(\n  ["ls", x],  # é\n  text=True,\n)'),
    ],
)
def test_the_rest_of_the_call_stays(before, after):
    assert rewritten(before) == after
