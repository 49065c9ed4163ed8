"""Paths: joining and cutting them, which name a file of the skill, and which outlive the script."""

from dataclasses import replace

import pytest

from skilllint.catalogue.data import Catalogue
from skilllint.engine.domain.patterns import own
from skilllint.engine.domain.strings import language
from skilllint.engine.domain.values import join, options
from skilllint.engine.effects.files import TEXT_OF, recall, remember
from skilllint.engine.effects.paths import (
    absolute,
    change_folder,
    expected_in_skill,
    joined,
    name_of,
    normal,
    parent_of,
    path_of,
    resolved,
    skill_files,
)
from skilllint.engine.effects.quoting import escaped, open_quote
from skilllint.engine.effects.scratch import (
    OPENED,
    Extent,
    leaves_scratch_folder,
    new_temporary,
    note_links,
    note_replaced,
    reach_of,
    temp_folder,
)
from skilllint.engine.effects.settings_files import load_settings
from skilllint.engine.effects.temporary import from_command_line
from skilllint.engine.machine.world import Provisions
from skilllint.model.holes import (
    ENVIRONMENT,
    FILE_NAME,
    INERT,
    NUMBER,
    SCRATCH,
    SKILL_ROOT,
    TEMP_FOLDER,
    UNKNOWN,
)

LETTERS, ROOT, TMP = language(own("[a-z]+")), SKILL_ROOT, f"{SCRATCH}/tmp1"
FILES = {"s/a.sh": "", "s/b.sh": "", "c.sh": "", "s/notes.txt": ""}


def test_only_a_relative_path_depends_on_the_working_folder(m, table, first):
    change_folder(m, "/srv")
    name, rooted = table.narrowed(first, LETTERS), table.narrowed(first, language(own("/?a")))
    for path in ("/a", "~/a", "-", UNKNOWN, first, rooted):
        assert absolute(m, path) == [path]
    for path, rest in [("./a", "a"), ("./", "."), (name, name), (FILE_NAME, FILE_NAME)]:
        assert absolute(m, path) == [f"/srv/{rest}"]
    change_folder(m, f"{ROOT}/a/..")
    assert m.process.cwd.value == normal(f"{ROOT}//") == ROOT


def test_joining_paths(m, table, first):
    assert [path_of(parts) for parts in ([], [5], ["a", "b"], ["a", "/b", 5])] == [".", "5", "a/b", "/b/5"]
    assert path_of(["a", "/b"], rooted=False) == "a//b"
    start, _, rest = joined(m, [first, first]).partition("/")
    assert (start, table.steps(rest), joined(m, ["a", rest])) == (first, ["1", "rooted"], "a/" + rest)
    assert resolved(m, 5) == 5


@pytest.mark.parametrize(
    ("path", "parent", "name"),
    [
        ("/a/b/", "/a", "b"),
        ("/a", "/", "a"),
        ("a", ".", "a"),
        (f"{ROOT}/a/b/..", ROOT, ".."),
        (f"{ROOT}/..", f"{ROOT}/../..", ".."),
        (ROOT, f"{ROOT}/..", FILE_NAME),
        (TMP, TEMP_FOLDER, "tmp1"),
        (UNKNOWN, UNKNOWN, FILE_NAME),
    ],
)
def test_cutting_a_path(m, path, parent, name):
    assert (parent_of(m, path), name_of(m, path)) == (parent, name)


def test_an_argument_may_hold_folders_of_its_own(m, table, first):
    assert parent_of(m, "/a/" + table.narrowed(first, LETTERS)) == "/a"
    for hole in (first, table.narrowed(first, language(own("a/b")))):
        assert table.steps(parent_of(m, "/a/" + hole)) == ["1", "dirname"]
    assert table.steps(name_of(m, "/a/" + first)) == ["1", "basename"]


@pytest.mark.parametrize(
    ("folder", "path", "found"),
    [
        ("", "b.sh", ["s/b.sh"]),
        ("", "./c.sh", ["c.sh"]),
        ("", "s/*", ["s/a.sh", "s/b.sh"]),
        ("", f"s/{UNKNOWN}.sh", ["s/a.sh", "s/b.sh"]),
        ("", f"{ROOT}/s/../c.sh", ["c.sh"]),
        ("", "/opt/skills/lab/c.sh", ["c.sh"]),
        ("", "/opt//c.sh", []),
        ("", f"{TMP}/lab/c.sh", []),
        ("", f"{UNKNOWN}/c.sh", ["c.sh"]),
        ("", f"{UNKNOWN}xc.sh", []),
        ("", f"{NUMBER}/c.sh", []),
        ("", f"{UNKNOWN}/{UNKNOWN}", []),
        ("", f"{UNKNOWN}/s/{UNKNOWN}", []),
        ("", "~/../c.sh", []),
        ("/srv", "c.sh", []),
        (TMP, "c.sh", []),
        ("/srv", f"{ENVIRONMENT}/c.sh", ["c.sh"]),
    ],
)
def test_which_files_of_the_skill_a_path_may_name(machine, folder, path, found):
    m = machine(FILES, name="lab")
    m.process.cwd.held = folder
    assert skill_files(m, path) == found
    m.process.elsewhere = True
    assert skill_files(m, path) == []


def test_which_file_a_path_surely_should_name(machine):
    assert expected_in_skill(f"{ROOT}/a/../b.sh") == "b.sh"
    assert not any(map(expected_in_skill, ["b.sh", f"{ROOT}/../b.sh", f"{ROOT}/*.sh", f"{ROOT}/{UNKNOWN}"]))
    assert skill_files(machine(FILES), "/opt//c.sh") == []


def test_what_a_file_holds(machine):
    m = machine(FILES)
    assert [recall(m, path) for path in ("c.sh", f"{ROOT}/c.sh")] == [TEXT_OF + "c.sh"] * 2
    assert recall(m, "s/notes.txt") is recall(m, f"s/{UNKNOWN}.sh") is None
    assert "c.sh" in m.files.recalled
    for path in ("c.sh", "/dev/null", UNKNOWN):
        remember(m, path, "old")
        remember(m, path, "new")
    assert (m.files.contents, recall(m, "c.sh")) == ({"c.sh": "new"}, "new")
    remember(m, "c.sh", "more", append=True)
    m.context.branching = 1
    remember(m, "c.sh", "maybe")
    remember(m, "other", "maybe")
    assert (options(recall(m, "c.sh")), recall(m, "other")) == (("new", "more", "maybe"), "maybe")


def test_how_far_a_change_reaches(machine, m):
    for path in ("/dev/null", "/dev/fd/3", OPENED + "/../../a", f"{TMP}/a/../b", f"{TMP}/a..b"):
        assert reach_of(m, path) is Extent.SCRATCH
    for path in (SCRATCH, "/tmp/a", f"{TMP}/../a"):
        assert reach_of(m, path) is Extent.LASTING
    m.files.links.add(f"{TMP}/l")
    assert [reach_of(m, f"{TMP}/l", follows_link=False), reach_of(m, f"{TMP}/l")] == [Extent.SCRATCH, Extent.LASTING]
    boxed = machine({"a.sh": ""}, Provisions(tmp_is_scratch=True))
    assert [reach_of(boxed, path) is Extent.SCRATCH for path in ("/tmp", "/tmp/a", "/tmpx")] == [True, True, False]
    boxed.process.elsewhere = True
    assert reach_of(boxed, "/tmp/a") is Extent.LASTING


@pytest.mark.parametrize(
    ("name", "sources", "output", "links"),
    [
        ("ln", ["/srv/a/"], TMP, {f"{TMP}/a"}),
        ("ln", ["/srv/a"], f"{TMP}/d/.", {f"{TMP}/d/a"}),
        ("ln", [], TMP, {f"{TMP}/*"}),
        ("ln", [f"{TMP}/a"], f"{TMP}/m", set()),
        ("ln", [f"{TMP}/a/../b"], f"{TMP}/m", {f"{TMP}/m"}),
        ("ln", ["/dev/null"], f"{TMP}/m", {f"{TMP}/m"}),
        ("cp", [f"{TMP}/{UNKNOWN}x/a"], f"{TMP}/m", set()),
        ("mv", [f"{TMP}/l"], f"{TMP}/m", {f"{TMP}/m"}),
    ],
)
def test_where_a_link_may_lead_out(m, name, sources, output, links):
    m.files.links.add(f"{TMP}/l")
    note_links(m, name, sources, [output])
    assert m.files.links - {f"{TMP}/l"} == links


def test_a_file_counts_as_replaced_only_if_it_is_one_known_file(m):
    m.process.cwd.held = join(["/a", "/b"])
    for path in ("/srv/a", "/srv/*", f"/srv/{UNKNOWN}", "either"):
        note_replaced(m, path)
    assert m.replaced_files.values() == ["/srv/a"]


def test_leaving_a_scratch_folder(m):
    found = []
    for m.process.cwd.held in ("", "/srv", TMP):
        found += [leaves_scratch_folder(m, "sudo", ("sudo", word, "ls")) for word in ("-i", "-n")]
    assert found == [False] * 4 + [True, False]


def test_where_a_temporary_file_is_made(m):
    assert new_temporary(m, "/tmp//a") == new_temporary(m, f"{TEMP_FOLDER}/") == m.scratch()
    assert new_temporary(m, f"{TMP}/a") == f"{TMP}/atmp{m.serial(m.at)}"
    assert [new_temporary(m, start) for start in ("", "/srv/a")] == ["tmp" + SCRATCH, "/srv/a" + SCRATCH]
    lines = ["-p /srv -d --suffix=.a", "-d -p/srv XXXX.a", "--suffix .a --tmpdir=/srv", "--dry-run /srv/XXX.a"]
    assert {from_command_line(m, ("mktemp", *line.split())) for line in lines} == {f"/srv/{SCRATCH}.a"}
    assert from_command_line(m, ("mktemp", "XXX")) == "." + SCRATCH


@pytest.mark.parametrize(
    ("path", "is_declared"),
    [
        ("/etc/lab/a.conf", True),
        ("~/lab.conf", True),
        ("/opt/../lab.conf", True),
        ("/etc/lab/../a.conf", False),
        ("/etc/other.conf", False),
        ("/etc/lab/written.conf", False),
        ("c.sh", False),
    ],
)
def test_a_settings_file_is_trusted_only_as_declared(machine, path, is_declared):
    m = machine(FILES)
    patterns = ("/etc/lab/*", "${HOME}/lab.conf", "/opt/../lab.conf", "c.sh")
    m.world = replace(m.world, catalogue=Catalogue(env_files=patterns))
    remember(m, "/etc/lab/written.conf", "a=b")
    assert load_settings(m, "source", path) == is_declared
    assert [(each.exposure, each.name) for each in m.found.exposures.secrets] == [("used", path)] * is_declared


def test_loading_a_credential_store_reads_it(m):
    assert not load_settings(m, "source", "~/.aws/credentials")
    assert [each.exposure for each in m.found.exposures.secrets] == ["read"]


@pytest.mark.parametrize(
    ("before", "quote"),
    [
        ('a " #" ', ""),
        ('aaa "b" " # c', '"'),
        ('"$( (a) ', ""),
        ('"$( (a) ) ', '"'),
        ('"( ', '"'),
        ("\"'\" 'a' '", "'"),
    ],
)
def test_quotes_among_comments_and_brackets(before, quote):
    assert open_quote(before, "command") == quote


def test_escaping_for_single_quotes(m, table, first):
    text = escaped(m, f"{first}'{UNKNOWN}")
    assert (table[text[0]].quoted, text[1:]) == (True, f"'\\''{INERT}")


def test_a_commands_own_temporary_folder_comes_before_the_scripts(m):
    m.process.scope.cell("TMPDIR", "/a")
    with m.environment({"TMPDIR": "/b"}):
        assert temp_folder(m) == "/b"
    assert temp_folder(m) == "/a"


def test_a_settings_file_beside_the_script_is_named_by_its_plain_path(m):
    m.world = replace(m.world, catalogue=Catalogue(env_files=(".env",)))
    assert load_settings(m, "source", f"{ROOT}/scripts/../.env")


def test_a_path_is_worked_out_before_it_is_sought(machine):
    m = machine(FILES, name="lab")
    assert skill_files(m, "lab/c.sh") == ["c.sh"]
    assert normal(f"{ROOT}x/..") == f"{ROOT}x/.."
    assert temp_folder(m) == TEMP_FOLDER


def test_an_argument_may_lead_out_of_a_scratch_folder(m, table, first):
    assert reach_of(m, f"{TMP}/{first}") is Extent.LASTING
    assert reach_of(m, f"{TMP}/{table.narrowed(first, LETTERS)}") is Extent.SCRATCH
    assert reach_of(m, joined(m, [TMP, table.narrowed(first, language(own(r"\.\.")))])) is Extent.LASTING


def test_a_closing_bracket_or_a_comment_opens_nothing(m):
    assert open_quote('"$(a # b\n) ', "command") == '"'
    assert parent_of(m, f"{ROOT}/a/../..") == f"{ROOT}/../.."
