"""A file that SKILL.md runs is a script, whatever it is called."""

import pytest
from checking import findings, in_memory

READ = {"lucia.tier": "read"}
FILES = {
    "scripts/a.txt": "zpool destroy tank\n",
    "scripts/tool": "zpool destroy tank\n",
    "references/b.md": 'import os\nos.system("zpool destroy tank")\n',
    "scripts/c.py": 'true\n"zpool" "destroy" "tank"\n',
}


def judged(body):
    found = findings(in_memory(FILES, READ, body))
    return [(each.rule, each.span.path) for each in found if each.rule in ("write-in-read-tier", "unparsed-script")]


@pytest.mark.parametrize(
    ("body", "path"),
    [
        ("Run `bash scripts/a.txt`.", "scripts/a.txt"),
        ("Run `scripts/a.txt` with Bash.", "scripts/a.txt"),
        ("First run bash scripts/a.txt and wait.", "scripts/a.txt"),
        ('See `scripts/a.txt`, then `sudo sh -eu "${CLAUDE_SKILL_DIR}/scripts/a.txt" <pool>`.', "scripts/a.txt"),
        ("```sh\n$ source {baseDir}/scripts/a.txt\n```", "scripts/a.txt"),
        ("```\ncd scripts && . ./a.txt\n```", "scripts/a.txt"),
        ("```\nbash \\\n  scripts/a.txt\n```", "scripts/a.txt"),
        ("`bash < scripts/a.txt`", "scripts/a.txt"),
        ("`cat scripts/a.txt | sh`", "scripts/a.txt"),
        ('`eval "$(cat scripts/a.txt)"`', "scripts/a.txt"),
        ("Run `scripts/tool --all`.", "scripts/tool"),
        ("`python3.12 references/b.md`", "references/b.md"),
        ("`bash scripts/c.py`", "scripts/c.py"),
    ],
)
def test_it_is_read_in_the_language_that_runs_it(body, path):
    assert judged(body) == [("write-in-read-tier", path)]


@pytest.mark.parametrize("runner", ["ruby", "perl", "php"])
def test_a_language_that_we_do_not_read_is_a_gap(runner):
    assert judged(f"`{runner} scripts/a.txt`") == [("unparsed-script", "scripts/a.txt")]


@pytest.mark.parametrize(
    "body",
    [
        "For bash, see `scripts/a.txt` and the source references/b.md.",
        "Read `references/b.md` in Python projects.",
        "`python3 scripts/c.py scripts/a.txt < references/b.md`",
        "```sh\ncat references/b.md | grep bash\n```",
        "```\nreferences/b.md  # about python\n```",
        "| Run jobs, and eval them | [jobs](references/b.md) |",
        "`bash other/a.txt.old`",
    ],
)
def test_a_file_that_is_only_read_is_no_script(body):
    assert judged(body) == []
