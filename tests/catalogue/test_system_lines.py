"""Model-labelled lines for disks, firmware, firewalls and services. They are only analysed: never run them."""

from pathlib import Path

import pytest

from skilllint.catalogue.data import Catalogue
from skilllint.run.analysis import analyse_script
from skilllint.skill.model import SkillFile

CATALOGUE = Catalogue()


def reads(line):
    facts = analyse_script("a.sh", {"a.sh": SkillFile("a.sh", line.encode())}, CATALOGUE)
    assert not facts.gaps, line
    return all(effect.kind == "network" for effect in facts.effects)


@pytest.mark.parametrize("kind", ["acting", "harmless"])
def test_only_the_harmless_lines_read(kind):
    lines = Path(__file__).with_name(f"system_lines_{kind}.txt").read_text(encoding="utf-8").splitlines()
    assert lines
    assert [line for line in lines if reads(line) != (kind == "harmless")] == []
