"""What each grant lets through. tests/live/ holds the matching against the real Claude Code."""

import pytest
from checking import findings, in_memory, lines

from skilllint.catalogue.data import Catalogue
from skilllint.run.analysis import analyse
from skilllint.skill.grants import grants

SCRIPTS = {
    "scripts/look.sh": "uptime\n",
    "scripts/look.py": "print(1)\n",
    "scripts/wipe.sh": "rm -rf /srv/cache\n",
    "tools/save.py": "open('/srv/a', 'w')\n",
}
LOOK = {"scripts/look.sh": "uptime\n"}


def granting(rules, files=LOOK, tier=None):
    metadata = f"metadata:\n  skilllint.tier: {tier}\n" if tier else ""
    head = f"---\nname: demo\ndescription: A test skill.\nallowed-tools: {rules}\n{metadata}---\n"
    return in_memory({"SKILL.md": head, **files})


REACHES = {
    "ANYTHING": """
        Bash; Bash(); Bash(*); Monitor; PowerShell; Bash(python3:*); Bash(python3 *); Bash(python*); Bash(bash)
        Bash(/usr/bin/env:*); Bash(sudo:*); Bash(sudo bash:*); Bash(timeout:*); Bash(xargs:*); Bash(* --version)
        Bash(python3 -c:*); Bash(python3 -m *); Bash(python3 -u:*); Bash(python3 *.py); Bash(sh -c "echo *")
        Bash(node:*); Bash(uv run:*); Bash(uv:*); Bash(ssh nas:*); Bash(docker exec:*); Bash(A=1 perl:*); Bash(eval:*)
        Bash(source:*); Bash(exec:*); Bash(command:*)
    """,
    "DESTROY": """
        Bash(kubectl delete:*); Bash(kubectl:*); Bash(kubectl d*); Bash(git:*); Bash(git * main); Bash(docker:*)
        Bash(rm:*); Bash(rm /srv/*); Bash(sudo rm:*); Bash(xargs rm); Bash(zfs:*); Bash(psql:*)
        Bash(sh -c 'rm /srv/a'); Bash(curl -X DELETE https://a.test/*); Bash(kubectl -n web:*)
        Bash(bash ${CLAUDE_SKILL_DIR}/scripts/*); Bash(${CLAUDE_SKILL_DIR}/scripts/wipe.sh:*); Bash(bash scripts/w*)
        Bash(./scripts/*); Bash(bash ~/.claude/skills/demo/scripts/wipe.sh); Bash(bash .claude/skills/*)
        Bash(sudo bash ${CLAUDE_PLUGIN_ROOT}/skills/demo/scripts/*.sh)
    """,
    "CHANGE": """
        Bash(git commit:*); Bash(touch:*); Bash(mkdir *); Bash(tee:*); Bash(cp:*); Bash(sed -i:*)
        Bash(dd:*); Bash(rsync:*)
        Bash(python3 ${CLAUDE_SKILL_DIR}/tools/save.py); Bash(python3 -m tools.save:*); Bash(uv run tools/save.py:*)
    """,
    "UNKNOWN": "Bash(acme:*); Bash(make:*); Bash(npm run test*); Bash(bash scripts/*:*); Bash({baseDir}/a.sh:*)",
    "RARE_CHANGE": "Bash(sed:*); Bash(uniq:*); Bash(journalctl:*); Bash(git branch:*); Bash(gh api:*)",
    "READ": """
        Read; WebFetch(domain:a.test); mcp__a__b; bash; Bash(:*); Bash(git:* push); Bash(git log:*); Bash(git status)
        Bash(kubectl get:*); Bash(docker ps *); Bash(ls:*); Bash(cat /var/log/*); Bash(jq:*); Bash(df:*)
        Bash(sudo docker ps:*); Bash(python3 --version); Bash(zpool status:*); Bash(git log*)
        Bash(command -v:*); Bash(echo:*); Bash(cd:*)
        Bash(bash ${CLAUDE_SKILL_DIR}/scripts/look.sh:*); Bash(python3 ${CLAUDE_SKILL_DIR}/scripts/*.py)
    """,
}


def test_each_pattern_has_its_reach():
    expected = {
        rule.strip(): reach for reach, rules in REACHES.items() for rule in rules.strip().replace("\n", ";").split(";")
    }
    skill = granting("|\n  " + "\n  ".join(expected), SCRIPTS)
    assert {found.grant.text: found.reach.name for found in analyse(skill, Catalogue()).grants} == expected


@pytest.mark.parametrize(
    "written",
    ["Read Bash(git log:*)", "Read,Bash(git log:*), Read", "[Read, 'Bash(git log:*)']", "Read Bash(git log:*) Bash(a"],
)
def test_every_way_to_write_the_rules_is_read(written):
    assert [grant.text for grant in grants(granting(written))] == ["Read", "Bash(git log:*)"]


def test_one_grant_gives_one_finding_where_it_is_written():
    found = findings(granting("\n  - Read\n  - Bash(git:*)\n  - Bash(git log:*)\n  - Bash"), "claude-code")
    assert lines(found) == ["unasked-write warning 6", "broad-grant warning 8"]
    assert found[0].span.column == 5


def test_the_read_tier_makes_them_errors():
    found = findings(
        granting("\n  - Bash\n  - Bash(rm:*)\n  - Bash(acme:*)\n  - Bash(sed:*)\n  - Edit", tier="read"), "claude-code"
    )
    assert lines(found) == [
        *("broad-grant error 5", "unasked-write error 6", "unverified-read-tier warning 7"),
        *("unasked-write note 8", "unasked-write note 9"),
    ]
    assert not findings(granting("Bash(acme:*) Bash(sed:*) Edit", tier="change"))


def test_a_host_that_ignores_grants_gets_no_finding():
    assert not findings(granting("Bash"), "lectic")


def test_the_help_is_a_grant_that_passes_and_covers_the_scripts_that_read():
    (found,) = findings(granting("Bash(bash scripts/*)", SCRIPTS))
    assert found.trace[0].path == "scripts/wipe.sh"
    narrowed = granting(found.help.split("`")[1], SCRIPTS)
    assert not findings(narrowed)
    assert [found.scripts for found in analyse(narrowed, Catalogue()).grants] == [
        ("scripts/look.py",),
        ("scripts/look.sh",),
    ]


def test_a_granted_script_has_the_severities_of_a_skill_with_a_tier():
    files = {"scripts/a.sh": 'eval "$1"\n', "scripts/b.sh": 'eval "$1"\n'}
    found = findings(granting("Bash(bash scripts/a.sh:*)", files))
    assert lines(found, "shell-injection") == ["error scripts/a.sh:1", "warning scripts/b.sh:1"]


@pytest.mark.parametrize(
    ("words", "reach"),
    [("-n web", "DESTROY"), ("-" + "q" * 200, "UNKNOWN"), ("--context " + "a" * 2000, "UNKNOWN")],
    ids=["short", "letters", "value"],
)
def test_a_long_pattern_is_not_read_again_for_each_subcommand(words, reach):
    (grant,) = analyse(granting(f"Bash(kubectl {words}:*)"), Catalogue()).grants
    assert grant.reach.name == reach


@pytest.mark.parametrize(
    ("pattern", "named"),
    [
        *((f"{name} *", name) for name in ("command", "source", ".", "eval", "exec", "builtin", "time", "env", "sh")),
        *(("command env *", "env"), ("exec python3 *", "python3"), ("command eval *", "eval")),
    ],
)
def test_the_reason_names_a_command_that_the_author_wrote(pattern, named):
    (found,) = findings(granting(f"Bash({pattern})"))
    assert found.message.endswith(f": `{named}` runs whatever it is given")
