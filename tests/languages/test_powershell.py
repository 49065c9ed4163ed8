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
