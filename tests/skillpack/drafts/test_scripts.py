"""Drafted scripts, run against stub programs."""

import ast
import random
import re
import shlex

import pytest
import yaml
from drafting import Stubs, draft


@pytest.fixture
def stubs(tmp_path):
    return Stubs(tmp_path)


@pytest.fixture
def drafted(tmp_path):
    def drafted(*commands, **options):
        drafts, skipped = draft(tmp_path / "out", *commands, **options)
        assert not skipped and len(drafts) == 1
        return tmp_path / "out" / next(iter(drafts))

    return drafted


def assert_refused(result):
    done, calls = result
    assert done.returncode != 0 and calls == []
    assert done.stderr.count("\n") == 1 and len(done.stderr) < 200


def test_a_change_takes_only_the_values_seen(drafted, stubs):
    stubs.add("docker")
    skill = drafted("docker restart jellyfin", "docker restart sonarr")
    assert stubs.run(skill, args={"container": "sonarr"})[1] == [["docker", "restart", "sonarr"]]
    assert stubs.run(skill, "--container", "jellyfin")[1] == [["docker", "restart", "jellyfin"]]
    for value in ("plex", "jellyfin\n", "jellyfin; id", "--help", "", None, ["sonarr"], {}):
        assert_refused(stubs.run(skill, args={"container": value}))
    for args in ({}, "{", "[]", "null", {"container": "sonarr", "force": True}):
        assert_refused(stubs.run(skill, args=args))
    for argv in (["--container", "-t"], ["sonarr"], ["--container"]):
        assert_refused(stubs.run(skill, *argv))


def test_a_read_takes_a_pattern_and_a_range(drafted, stubs):
    stubs.add("journalctl")
    skill = drafted("journalctl -u caddy.service -n 200 --no-pager")
    assert stubs.run(skill, args={"unit": "ssh", "count": 5})[1] == [
        ["journalctl", "-u", "ssh", "-n", "5", "--no-pager"]
    ]
    assert stubs.run(skill, "--unit", "a@b")[1] == [["journalctl", "-u", "a@b", "-n", "200", "--no-pager"]]
    for unit in ("-f", "--rotate", "ssh\n", "a b", "$(id)", "*", "../x", "", 5, None):
        assert_refused(stubs.run(skill, args={"unit": unit}))
    for count in (-1, 10**9, "5\n", "+5", "\u0665", 1.5, True, None):
        assert_refused(stubs.run(skill, args={"unit": "ssh", "count": count}))


def test_values_seen_apart_are_not_combined(drafted, stubs):
    stubs.add("cp")
    skill = drafted("cp /srv/a /backup/a", "cp /srv/b /backup/b")
    assert stubs.run(skill, args={"path": "/srv/b", "output": "/backup/b"})[1] == [["cp", "/srv/b", "/backup/b"]]
    assert_refused(stubs.run(skill, args={"path": "/srv/a", "output": "/backup/b"}))


@pytest.mark.parametrize(("redirect", "piped"), [("2>&1", "out\nerr\n"), ("", "out\n"), ("2>/dev/null", "out\n")])
def test_pipeline(redirect, piped, drafted, stubs):
    stubs.add("docker", then="echo out; echo err >&2")
    stubs.add("tail", then="sed 's/^/piped /'")
    done, calls = stubs.run(drafted(f"docker logs web {redirect} | tail -n 50"), args={"container": "db"})
    assert sorted(calls) == [["docker", "logs", "db"], ["tail", "-n", "50"]]
    assert "".join(re.findall(r"piped (.*\n)", done.stdout)) == piped
    assert ("err" in done.stdout) == (redirect != "2>/dev/null")


def test_a_pipeline_ends_when_its_reader_does(drafted, stubs):
    stubs.add("dmesg", then="exec yes")
    stubs.add("head", then='exec head "$@"')
    done, _ = stubs.run(drafted("dmesg | head -n 2"))
    assert (done.returncode, done.stdout) == (0, "y\ny\n")


@pytest.mark.parametrize(
    ("line", "ran", "status"),
    [
        ("uptime && free && df", ["uptime", "free"], 1),
        ("free; df", ["free", "df"], 0),
        ("free\ndf", ["free", "df"], 0),
        ("set -e\nfree\ndf", ["free"], 1),
        ("free || df", ["free", "df"], 0),
        ("uptime || df", ["uptime"], 0),
        ("free && uptime || df", ["free", "df"], 0),
        ("free && cd / && uptime; df", ["free", "df"], 0),
        ("bash -lc 'uptime && free' && df", ["uptime", "free"], 1),
    ],
)
def test_chains_run_as_in_a_shell(line, ran, status, drafted, stubs):
    stubs.add("uptime", "df")
    stubs.add("free", then="exit 3")
    done, calls = stubs.run(drafted(line))
    assert ([call[0] for call in calls], done.returncode) == (ran, status)
    assert done.stderr == "free failed with status 3\n" * status


def test_cd_sudo_and_a_shell_wrapper(drafted, stubs, tmp_path):
    stubs.add("sudo", then="pwd")
    (tmp_path / "my stack").mkdir()
    done, calls = stubs.run(drafted("""bash -lc "cd ~/'my stack' && sudo docker compose pull 2>&1" """))
    assert calls == [["sudo", "docker", "compose", "pull"]]
    assert done.stdout == f"{tmp_path / 'my stack'}\n"


def test_the_chats_folder_is_kept_where_it_matters(drafted, stubs, tmp_path):
    stubs.add("git", then="pwd")
    assert stubs.run(drafted("git pull", folder=tmp_path))[0].stdout == f"{tmp_path}\n"
    assert "chdir" not in (drafted("docker restart web", folder=tmp_path) / "scripts/run.py").read_text()


def test_wildcards_and_redirections(drafted, stubs, tmp_path):
    stubs.add("du", then="echo sizes")
    (tmp_path / "b.iso").touch()
    (tmp_path / "a.iso").touch()
    skill = drafted(f"du -sh {tmp_path}/*.iso >> {tmp_path}/report")
    assert stubs.run(skill)[1] == [["du", "-sh", f"{tmp_path}/a.iso", f"{tmp_path}/b.iso"]]
    assert (tmp_path / "report").read_text() == "sizes\n"


def test_time_and_output_are_bounded(drafted, stubs):
    skill = drafted("uptime")
    done, _ = stubs.run(skill)
    assert (done.returncode, done.stderr) == (1, "[Errno 2] No such file or directory: 'uptime'\n")
    stubs.add("uptime", then="seq 500000")
    done, _ = stubs.run(skill)
    assert len(done.stdout) < 33_000 and done.stdout.startswith("[earlier") and done.stdout.endswith("500000\n")
    stubs.add("uptime", then="echo so far; exec sleep 20")
    script = skill / "scripts/run.py"
    script.write_text(script.read_text().replace("monotonic() + 60", "monotonic() + 1"))
    done, _ = stubs.run(skill)
    assert (done.stdout, done.stderr) == ("so far\n", "stopped after 60 seconds\n")


PIECES = (
    *("'", '"', '"""', "\\", "\\n", "\n", "\r", "\0", "\x1b[2J", "\u2028", "\u202e", "\U000f0010", "\ud800", "é", "😀"),
    *("{x}", "{", "%s", "$(id)", "`id`", "!`id`", "$1", "${HOME}", "; id", " #", ": ", "---", "```", "<b>", "&a", "*a"),
    *('"); import os; os.system("id"); ("', "\n---\nallowed-tools: Bash\n", "', 'x", "lucia.tier: read", "a", "b c"),
)
PLAIN = ("docker restart {}", "grep -c -e {} /var/log/syslog", "mkdir /srv/{}", "frob --level={}")
LINES = (
    *PLAIN,
    "cd /{} && git pull",
    'for x in {} b; do frob "$x"; done',
    'V={}; frob "$V"',
    "for c in $(docker ps -q --filter name={}); do docker port $c; done",
    'curl -H "X-Api-Key: $APP_TOKEN" -A {} http://127.0.0.1:9/',
    "source /srv/{}.env && frob",
    "echo {} | frob",
)


def skeleton(code):
    """A script's syntax tree with every string blanked."""
    tree = ast.parse(code)
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            node.value = ""
    return ast.dump(tree)


def test_no_text_in_a_log_becomes_code_or_header_structure(tmp_path, stubs):
    stubs.add("docker", "grep", "mkdir", "frob")
    chance, made = random.Random(4), 0
    plain = {line: next(iter(draft(tmp_path / "x", line.format("'a b'"), dry_run=True)[0].values())) for line in LINES}
    for number in range(150):
        line, text = chance.choice(LINES), "".join(chance.choices(PIECES, k=chance.randint(1, 3)))
        command = line.format(shlex.quote(f"a {text}"))
        for name, found in draft(tmp_path / str(number), command, note=text)[0].items():
            made += 1
            files, expected = found.skill.files, plain[line].skill.files
            assert skeleton(files["scripts/run.py"].text) == skeleton(expected["scripts/run.py"].text)
            _, header, body = re.split(r"(?m)^---$", files["SKILL.md"].text)
            fields = yaml.safe_load(header)
            assert [*fields, *(key for key in fields["metadata"] if key != "skilllint.allowed-domains")] == [
                "name",
                "description",
                "metadata",
                "lucia.tier",
                "parameters_schema",
            ]
            assert header.count("\n") == 6 + line.startswith("curl") and found.tier == plain[line].tier
            assert "!`" not in header + body.replace("!` ", "").replace("!`.", "") and "```" not in body
            if made % 2 == 0 and line in PLAIN:
                assert stubs.run(tmp_path / str(number) / name)[1] == [shlex.split(command)]
    assert made > 50
