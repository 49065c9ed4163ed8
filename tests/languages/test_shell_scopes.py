"""Assignments that reach further than they seem to."""

import pytest

from skilllint.catalogue.data import Catalogue
from skilllint.model.tiers import Tier
from skilllint.run.analysis import analyse_script
from skilllint.skill.model import SkillFile

CATALOGUE = Catalogue()


@pytest.mark.parametrize(
    ("start", "tier"),
    [
        ("a=status; echo destroy | read -r a", Tier.READ),
        ("shopt -s lastpipe; a=status; echo destroy | read -r a", Tier.DESTRUCTIVE),
        ("#!/bin/zsh\na=status; echo destroy | read -r a", Tier.DESTRUCTIVE),
        ("a=status; f() { local a; unset a; a=destroy; }; f", Tier.READ),
        ("a=status; g() { unset a; a=destroy; }; f() { local a; g; }; f", None),
    ],
)
def test_what_the_variable_may_hold_afterwards(start, tier):
    file = SkillFile("a.sh", f'{start}\nzpool "$a" tank\n'.encode())
    assert analyse_script("a.sh", {"a.sh": file}, CATALOGUE).tier is tier
