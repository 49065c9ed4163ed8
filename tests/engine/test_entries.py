"""What an entry point takes from its skill: the functions that the instructions name, and other entry points' facts."""

import pytest
from analysing import CATALOGUE

from skilllint.engine import limits
from skilllint.engine.entry import follow_file
from skilllint.engine.machine.world import Provisions, World
from skilllint.languages import load_language
from skilllint.model.findings import Step
from skilllint.skill.model import SkillFile

TOOLS = """import os
def tidy(): os.remove('tidy')
class Disk:
    name = 'disk'
    def wipe(self): os.remove(self.name)
def outer():
    def inner(): os.remove('inner')
outer()
"""


def world_of(files, provisions=None, **more):
    files = {path: SkillFile(path, text.encode()) for path, text in files.items()}
    return World(files, CATALOGUE, load_language, provisions or Provisions(), **more)


def files_changed(world, path, **options):
    facts = follow_file(world, path, **options)
    assert facts.gaps == ()
    return {effect.file for effect in facts.effects}


@pytest.mark.parametrize(
    ("words", "files"),
    [("tools tidy", {"tidy"}), ("tools wipe", {"disk"}), ("tools inner", set()), ("tidy", set()), ("tools", set())],
)
def test_a_function_is_reached_if_the_instructions_name_it_and_its_file(words, files):
    assert files_changed(world_of({"a/tools.py": TOOLS}, mentioned=frozenset(words.split())), "a/tools.py") == files


def test_a_library_is_judged_by_its_own_functions_unless_it_is_a_test():
    library = "import os\ndef f(): os.remove('b')\n"
    world = world_of({"a.py": "import os\nfrom b import f\ndef g(): os.remove('a')\n", "b.py": library})
    assert (files_changed(world, "a.py"), files_changed(world, "a.py", is_test=True)) == ({"a"}, set())


def test_what_a_host_provides():
    files = {"a.sh": 'touch /tmp/a "$TMPDIR/b" /tmpx; rm -r /tmp/../c; sh "$ROOT/x/../b.sh"\n', "b.sh": "touch d\n"}
    assert files_changed(world_of(files, Provisions(("ROOT",), "", True)), "a.sh") == {"/tmpx", "/tmp/../c", "d"}
    assert "/tmp/a" in files_changed(world_of(files), "a.sh")


@pytest.mark.parametrize(("folder", "files"), [("demo", {"d"}), ("other", {None})])
def test_a_path_through_the_folder_of_the_skill_names_its_file(folder, files):
    world = world_of({"a.sh": f"sh ~/skills/{folder}/b.sh\n", "b.sh": "touch d\n"}, name="demo")
    assert files_changed(world, "a.sh") == files


def test_a_long_entry_point_that_another_starts_brings_all_its_facts():
    long = "sudo rm /srv/a; cat ~/.pgpass; . ./c.sh\n" + "#" * limits.RERUN_CHARACTERS
    files = {"a.sh": 'f() { sh b.sh "$1"; }\nsort "$(f "$1")"\n', "b.sh": long, "c.sh": "if (( then\n"}
    own = follow_file(world_of(files), "b.sh")

    facts = follow_file(world_of(files, entry_point={"b.sh": own}.get), "a.sh")

    trace = (Step("a.sh", 1, "reached from"), Step("a.sh", 2, "reached from"))
    assert [(each.span.path, each.trace) for each in (*facts.effects, *facts.secrets)] == [("b.sh", trace)] * 2
    assert (facts.privileges, facts.gaps) == (own.privileges, own.gaps)
    assert {load.path for load in facts.loads} == {"b.sh", "c.sh"}
    assert {flow.span.line for flow in facts.flows} == {2}
    assert "rm" not in {command.texts[0] for command in facts.commands}


@pytest.mark.parametrize(
    ("loaded", "has_main"),
    [
        ("if __name__ == '__main__': pass", True),
        ("if False: pass", False),
        ("def f(a):\n    if a: pass\nf(1)", False),
        ("import os\nif os.getcwd(): pass", False),
    ],
)
def test_a_loaded_file_says_whether_it_does_more_when_it_is_started(loaded, has_main):
    facts = follow_file(world_of({"a.py": "import b\n", "b.py": loaded + "\n"}), "a.py")
    assert [(load.path, load.has_main) for load in facts.loads] == [("b.py", has_main)]
