"""Code beyond a limit is reported as not analysed, and the rest of the skill is still checked."""

import pytest
from analysing import facts_of
from support import run_json, write_skill

READ = {"skilllint.tier": "read"}


def nested_eval(depth):
    code = "touch /srv/a"
    for _ in range(depth):
        code = "eval '" + code.replace("'", "'\\''") + "'"
    return code


def fan_out(levels):
    functions = [f'f{n}() {{ f{n + 1} "$1a"; f{n + 1} "$1b"; }}' for n in range(levels)]
    return "\n".join([*functions, f'f{levels}() {{ ls "$1"; }}', "f0 x"])


def chain(length):
    return "".join(f"def f{n}():\n    f{n + 1}()\n" for n in range(length)) + f"def f{length}():\n    pass\nf0()\n"


AMBIGUOUS_PIPES = "a | a\n>f a | a | a\nx=1 a | " * 16 + 'a "$x"\n\n'  # would keep the parser for months
BEYOND = {
    "size.sh": ("# " + "x" * (2 * 1024 * 1024) + "\n", "larger than 2 MiB"),
    "nesting.sh": ("( " * 2000 + "ls" + " )" * 2000, "nests"),
    "nesting.py": ("x = " + "[" * 2000 + "]" * 2000, "nests"),
    "nesting.js": ("x = " + "f(" * 2000 + ")" * 2000, "nests"),
    "nesting.cs": ("var x = " + "F(" * 2000 + ")" * 2000 + ";", "nests"),
    "open-comments.js": ("// skilllint: ignore[network-call] why\n" + "/* a" * 40_000, "too long to parse"),
    "lost-braces.js": ("const { a" + " b } = c" * 30_000, "too long to parse"),
    "pipes.sh": (AMBIGUOUS_PIPES, "too long to parse"),
    "pipes-inside.py": (f"import os\nos.system({AMBIGUOUS_PIPES!r})", "too long to parse"),
    "embedded.sh": (nested_eval(9), "embedded more than 8 deep"),
    "self-eval.sh": ("""code='eval "$code"'\neval "$code"\n""", "embedded more than 8 deep"),
    "calls.py": (chain(100), "calls nest"),
    "fan.sh": (fan_out(40), "fan out"),
}
WITHIN = {
    "nesting.py": "x = " + "[" * 80 + "open('/srv/a', 'w')" + "]" * 80,
    "embedded.sh": nested_eval(5),
    "pipes.sh": "df 2>/dev/null | sort | head -n 3\n" * 100 + "touch /srv/a\n",
    "calls.py": chain(40) + "open('/srv/a', 'w')",
    "recursive.py": "def f(n):\n    g(n + 1)\ndef g(n):\n    f(n)\n    open('/srv/a', 'w')\nf(0)\n",
    "recursive.sh": "f() { f a; f b; touch /srv/a; }\nf\n",
    "long-sum.py": "x = " + " + ".join(["'a'"] * 150) + "\nopen(x, 'w')",
    "long-sum.cs": "var x = " + " + ".join(["new Uri(y)"] * 800) + ';\nFile.WriteAllText("/srv/a", "b");',
    "wide-letters.py": "# " + "é€" * 3000 + "\nx = '" + "é€" * 3000 + "'\nopen('/srv/a', 'w')",
    "many-arms.sh": 'case "$1" in\n' + "".join(f"a{n}) x={n} ;;\n" for n in range(1000)) + "esac\ntouch /srv/a\n",
    "many-options.py": "import os, subprocess\ncmd = ['sed']\n"
    + "".join(f"if os.getenv('A{n}'):\n    cmd += ['-e', 's/a/{n}/']\n" for n in range(20))
    + "if os.getenv('B'):\n    cmd.append('-i')\nsubprocess.run(cmd + ['-e', 'p', '/srv/a'])\n",
    "doubling.sh": "x=ab\n" + 'x="$x$x"\n' * 60 + "touch /srv/a\n",
    "doubling.py": "x = [1]\n" + "x = x + x\n" * 60 + "open('/srv/a', 'w')\n",
}


def findings_by_file(folder):
    found = {}
    for finding in run_json("skilllint", "check", ".", cwd=folder)["findings"]:
        found.setdefault(finding["path"].removeprefix("scripts/"), []).append(finding)
    return found


def test_a_script_beyond_a_limit_is_unparsed_and_hides_no_other(tmp_path):
    files = {f"scripts/{name}": code for name, (code, _) in BEYOND.items()} | {"scripts/other.sh": "touch /srv/b\n"}

    found = findings_by_file(write_skill(tmp_path, files=files, metadata=READ))

    for name, (_, reason) in BEYOND.items():
        gaps = [each for each in found[name] if each["rule"] == "unparsed-script"]
        assert [(each["severity"], reason in each["message"]) for each in gaps] == [("error", True)], name
    assert [(each["rule"], each["line"]) for each in found["other.sh"]] == [("write-in-read-tier", 1)]


@pytest.mark.parametrize("name", WITHIN)
def test_heavy_code_within_the_limits_is_followed_to_its_write(name, tmp_path):
    found = findings_by_file(write_skill(tmp_path, files={f"scripts/{name}": WITHIN[name]}, metadata=READ))

    assert {each["rule"] for each in found[name]} - {"shell-passthrough"} == {"write-in-read-tier"}


def test_files_that_load_each_other_are_followed(tmp_path):
    files = {
        "scripts/a.sh": 'source "$(dirname "$0")/b.sh"\n',
        "scripts/b.sh": 'source "$(dirname "$0")/a.sh"\ntouch /srv/a\n',
        "scripts/c.py": "import d\n",
        "scripts/d.py": "import c\nopen('/srv/a', 'w')\n",
    }

    found = findings_by_file(write_skill(tmp_path, files=files, metadata=READ))

    assert {name: [(each["rule"], each["line"]) for each in listed] for name, listed in found.items()} == {
        "b.sh": [("write-in-read-tier", 2)],
        "d.py": [("write-in-read-tier", 2)],
    }


def test_source_never_reads_outside_the_skill(tmp_path):
    (tmp_path / "outside.sh").write_text("touch /srv/a\n")
    script = f'source "$(dirname "$0")/../../outside.sh"\nsource {tmp_path.as_posix()}/outside.sh\n'

    found = findings_by_file(write_skill(tmp_path, files={"scripts/a.sh": script}, metadata=READ))

    assert [(each["rule"], each["line"]) for each in found.pop("a.sh")] == [
        ("unverified-read-tier", 1),
        ("unverified-read-tier", 2),
    ]
    assert found == {}


@pytest.mark.parametrize(("filler", "is_read"), [(1, True), (400, False)])
def test_a_loop_that_takes_too_long_to_settle_is_opaque(filler, is_read):
    shifts = "".join(f"    v{n} = v{n + 1}\n" for n in range(8))
    start = " = ".join(f"v{n}" for n in range(9)) + " = 'a'\n"

    facts = facts_of("a.py", start + "for n in range(9):\n" + shifts + "    v8 = 'b'\n" + "    len(v0)\n" * filler)

    assert [effect.kind for effect in facts.effects] == ([] if is_read else ["opaque"])
