import pytest
from analysing import CATALOGUE

from skilllint.engine import limits
from skilllint.engine.budget import Budget, charging
from skilllint.engine.effects.programs import lowered_file
from skilllint.engine.entry import _run
from skilllint.engine.interpreter.dispatch import Interpreter
from skilllint.engine.machine.world import Provisions, World
from skilllint.languages import load_language
from skilllint.skill.model import SkillFile


@pytest.fixture
def machine():
    """Makes a machine that has come to the end of the first of some files."""

    def machine(files, provisions=None, **details):
        skill = {path: SkillFile(path, text.encode()) for path, text in files.items()}
        m = Interpreter(World(skill, CATALOGUE, load_language, provisions or Provisions(), **details))
        _run(m, *lowered_file(m, next(iter(files))))
        return m

    return machine


@pytest.fixture
def m(machine):
    return machine({"a.py": "pass\n"})


@pytest.fixture
def state(m):
    return m.state


@pytest.fixture
def table(m):
    return m.arguments


@pytest.fixture
def argv(m):
    """The hole of the whole command line."""
    return m.process.argv.items[0].options[0][0]


@pytest.fixture
def first(m, argv):
    return m.arguments.child(argv, "1", None, "$1")


@pytest.fixture
def second(m, argv):
    return m.arguments.child(argv, "2", None, "$2")


@pytest.fixture
def cost(monkeypatch):
    """How many parts a call is charged for."""
    monkeypatch.setattr(limits, "PARTS_PER_STEP", 1)

    def cost(function, *arguments, **keywords):
        with charging(budget := Budget(allowed=10**9)):
            function(*arguments, **keywords)
        return budget.spent

    return cost
