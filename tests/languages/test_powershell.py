"""PowerShell scripts of one line, each with the tier that it needs, and the data on cmdlets."""

from pathlib import Path

import pytest
from analysing import facts_of

from skilllint.languages.powershell.catalogue import cmdlet_named, entries
from skilllint.languages.powershell.models import MODELS

LINES = Path(__file__).with_name("powershell_lines.txt").read_text(encoding="utf-8").splitlines()[1:]


def tier_of(text):
    facts = facts_of("a.ps1", text)
    assert not [gap for gap in facts.gaps if gap.internal]
    return "unknown" if facts.tier is None else facts.tier.label


@pytest.mark.parametrize("line", LINES)
def test_a_script_gets_its_tier_however_it_was_saved(line):
    tier, script = line.split(" ", 1)

    assert tier_of(script.replace("⏎", "\n") + "\n") == tier
    assert tier_of("\ufeff" + script.replace("⏎", "\r\n")) == tier


def test_a_lone_carriage_return_cannot_hide_code_in_a_comment():
    assert tier_of("# a note\rRemove-Item a\n") != "read"


def test_a_redirection_that_the_parser_made_up_is_no_internal_error():
    assert tier_of('&"\n"$P') != "read"


@pytest.mark.parametrize("name", entries())
def test_an_entry_names_only_parameters_that_its_cmdlets_have(name):
    entry = entries()[name]
    sharing = [other for other, each in entries().items() if each is entry]
    known = {parameter for other in sharing for parameter in cmdlet_named(other.lower()).signature.names.values()}
    keys = ("positions", "blocks", "refused", "input", "rest", "content", "implied", "leaf", "sets")
    named = " ".join([*entry.get("roles", ()), *(entry.get(key, "") for key in keys)]).split()

    assert set(named) <= known
    assert entry.get("model", "show") in MODELS


def test_a_bare_word_after_a_comma_is_one_more_item_of_the_list():
    facts = facts_of("a.ps1", "$a = 'one'; Remove-Item -Path $a, two,three -Force")
    assert [effect.what.split()[-1] for effect in facts.effects] == ["one", "two", "three"]


@pytest.mark.parametrize("text", ["$a = 1, name", "$a = (1 - )", "f(1, name", '@"\na`\n'])
def test_no_repair_makes_a_broken_script_parse(text):
    assert facts_of("a.ps1", text).gaps


@pytest.mark.parametrize(
    ("target", "is_run"),
    [
        ("https://a.test/?q=$q", False),
        ("mailto:$q", False),
        ("$q", True),
        ("${q}://a.test/", True),
        ("file:///$q", True),
    ],
)
def test_starting_a_web_address_runs_no_command(target, is_run):
    facts = facts_of("a.ps1", f'param($q)\nStart-Process "{target}"')
    assert any("run as a command" in flow.what for flow in facts.flows) is is_run
    assert facts.tier is None


def test_a_backtick_keeps_a_here_string_open_unless_it_escapes_a_carriage_return():
    one, two = '@"\n`a`\n"@\n', '@"\n`a`\n"@\nRemove-Item a\n@"\nb\n"@\n'
    assert [tier_of(one), tier_of(two)] == ["unknown", "read"]
    assert [tier_of(each.replace("\n", "\r\n")) for each in (one, two)] == ["read", "destructive"]
    assert [tier_of(f'@"\n{"`" * count}\n"@\n') for count in (2, 3)] == ["read", "unknown"]
