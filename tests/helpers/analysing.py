"""One script, analysed in this process."""

from skilllint.catalogue.data import Catalogue
from skilllint.run.analysis import analyse_script
from skilllint.skill.model import SkillFile

CATALOGUE = Catalogue()


def facts_of(path, text):
    return analyse_script(path, {path: SkillFile(path, text.encode())}, CATALOGUE)
