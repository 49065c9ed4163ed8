"""Model-labelled lines from the tools' manuals. They are only analysed: many would change a real system."""

from pathlib import Path

from skilllint.catalogue.data import Catalogue
from skilllint.run.analysis import analyse_script
from skilllint.skill.model import SkillFile

CATALOGUE = Catalogue()


def effects_by_line(name):
    found = {}
    for line in (Path(__file__).parent / "lines" / name).read_text(encoding="utf-8").splitlines():
        facts = analyse_script("a.sh", {"a.sh": SkillFile("a.sh", line.encode())}, CATALOGUE)
        assert not facts.gaps, line
        found[line] = {effect.kind.value for effect in facts.effects}
    assert found
    return found.items()


def test_no_acting_line_reads():
    assert [line for line, effects in effects_by_line("acting.txt") if effects <= {"network"}] == []


def test_harmless_lines_read():
    assert [line for line, effects in effects_by_line("harmless.txt") if effects - {"network"}] == []


def test_no_contact_goes_unreported():
    assert [line for line, effects in effects_by_line("contacting.txt") if not effects & {"network", "opaque"}] == []
