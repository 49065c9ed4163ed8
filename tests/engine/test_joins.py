"""Where paths meet or values are widened, nothing that could happen is lost."""

import pytest

from skilllint.catalogue.data import Catalogue
from skilllint.model.facts import Sink
from skilllint.model.tiers import Tier
from skilllint.run.analysis import analyse_script
from skilllint.skill.model import SkillFile

CATALOGUE = Catalogue()
START = "import os, subprocess, sys\n"
MANY = 300  # more than are kept apart


def facts_of(text):
    facts = analyse_script("a.py", {"a.py": SkillFile("a.py", (START + text).encode())}, CATALOGUE)
    assert facts.gaps == ()
    return facts


@pytest.mark.parametrize(
    ("first", "second", "tier"),
    [("status", "destroy", Tier.DESTRUCTIVE), ("destroy", "status", Tier.DESTRUCTIVE), ("status", "list", Tier.READ)],
)
def test_an_argument_may_be_what_either_path_allowed(first, second, tier):
    guard = f"a = sys.argv[1]\nif a == {first!r}: pass\nelif a == {second!r}: pass\nelse: sys.exit(2)\n"
    assert facts_of(guard + "subprocess.run(['zpool', a, 'tank'])").tier is tier


def among_many(value, place):
    """A program that leaves one of many commands in `c`."""
    values = [repr(f"zpool status p{n}") for n in range(MANY)]
    values.insert(place, value)
    return f"c = [{', '.join(values)}][len(sys.argv)]\nos.system(c)\n"


@pytest.mark.parametrize("place", [0, MANY // 2, MANY])
def test_one_harmful_value_among_many_is_not_lost(place):
    assert facts_of(among_many("'zpool destroy tank'", place)).tier is not Tier.READ


@pytest.mark.parametrize("place", [0, MANY // 2, MANY])
def test_an_argument_among_many_values_still_flows(place):
    assert Sink.CODE in {flow.sink for flow in facts_of(among_many("sys.argv[1]", place)).flows}
