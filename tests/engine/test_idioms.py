"""Short scripts in everyday idioms, each with its model-labelled answer. They are analysed, and never run."""

from pathlib import Path

import pytest
from analysing import facts_of

from skilllint import Tier

CASES = ("\n" + Path(__file__).with_name("idioms.txt").read_text(encoding="utf-8")).split("\n=== ")[1:]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.partition(" ")[0])
def test_the_verdict_is_right(case):
    title, _, text = case.partition("\n")
    name, answer = title.split()

    facts = facts_of("a." + name.rpartition(".")[2], text + "\n")

    assert facts.gaps == ()
    if answer == "network":
        assert {effect.kind for effect in facts.effects} & {"network", "opaque"}
    else:
        assert (facts.tier is Tier.READ) == (answer == "read")
