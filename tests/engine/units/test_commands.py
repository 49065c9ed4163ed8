"""What a command prints and tests, whom it contacts, and what an argument can do in it."""

import shlex

import pytest
from analysing import CATALOGUE

from skilllint.catalogue.commands import match_command
from skilllint.catalogue.match import Match, Use
from skilllint.engine.domain.automata import symbols
from skilllint.engine.domain.cells import Cell
from skilllint.engine.domain.patterns import dialect, own
from skilllint.engine.domain.spelling import texts
from skilllint.engine.domain.strings import LISTED, language, listing
from skilllint.engine.domain.values import MAYBE, REST, Api, Stretch, join, many, options
from skilllint.engine.effects import sinks
from skilllint.engine.effects.commands import as_items, run_line
from skilllint.engine.effects.filters import jq_query, output_of
from skilllint.engine.effects.launching import as_child, launch, split_words
from skilllint.engine.effects.line_guards import status_of
from skilllint.engine.effects.matching import matched, pattern_test, same_text, starts_with, with_replaced
from skilllint.engine.effects.paths import resolved
from skilllint.engine.effects.quoting import ESCAPED_FOR_SQL
from skilllint.engine.effects.requests import contact, hosts_of, under_base
from skilllint.engine.effects.roles import apply_roles, change_file
from skilllint.engine.effects.scratch import OPENED
from skilllint.engine.machine.world import Provisions
from skilllint.model.facts import EffectKind
from skilllint.model.holes import (
    CHECKED,
    ENVIRONMENT,
    FILE_NAME,
    INERT,
    NUMBER,
    REMOTE,
    SCRATCH,
    UNKNOWN,
    UNKNOWN_WORDS,
)

LINE = r"a\n"


def matching(pattern):
    return language(own(pattern))


def running(action, m, line, stdin):
    words = tuple(shlex.split(line))
    return action(m, match_command(words, CATALOGUE), words, stdin)


def effects(m):
    return [each.what for each in m.found.effects.values()]


def flows(m):
    return [(each.sink, each.minor) for each in m.found.flows.values()]


def lines_run(m):
    return {" ".join(each.texts) for each in m.found.commands}


@pytest.mark.parametrize(
    ("line", "kept", "gone"),
    [
        ("sed 's/[^a-z]//g'", "a\nb", "a1"),
        ("sed 's/[a-z]/_/g'", "_1", "a"),
        ("tr --delete a-z", "1", "a"),
        ("tr -C a-z _", "a_", "a1"),
        ("tr -cd a-z", "a", "_"),
        ("tr / _", "a_", "/"),
        ("tr -s /", "/", None),
        ("tr / ab", "a", None),
        ("tr -d ^a", "b", None),
        (f"tr -cd {UNKNOWN}", "/", None),
        ("tr", "/", None),
        ("grep -o 'a+'", "a+\na+", "b"),
        ("grep -Eo 'a+'", "aa", "+"),
        (r"grep -Po '\d'", "1", "d"),
        (r"grep -Eo '\d'", "d", "1"),
        ("grep a", "a/", None),
        ("grep -o -e a -e b", "b", None),
        (f"grep -o {UNKNOWN}", "/", None),
        (r"""jq -r '.a | select(test("^\\d+$"))'""", "1", "a"),
    ],
)
def test_what_a_filter_leaves_of_an_argument(m, first, line, kept, gone):
    allowed = m.allowed(running(output_of, m, line, first))
    if gone:
        assert (allowed.may.accepts(kept), allowed.may.accepts(gone)) == (True, False)
    else:
        assert allowed is None


@pytest.mark.parametrize(
    ("line", "printed"),
    [
        ("sed 's/[^a-z]//g'", UNKNOWN),
        ("tr -cd a-z", UNKNOWN),
        ("sort", UNKNOWN),
        ("cat - /dev/stdin", "text"),
        ("tee -a f", "text"),
        ("cat f", UNKNOWN),
        (f"find {SCRATCH}/t", f"{SCRATCH}/t/{FILE_NAME}"),
        (f"ls {SCRATCH}/t", UNKNOWN),
        ("find", UNKNOWN),
        ("ls /srv/*", UNKNOWN),
        ("stat ~/.ssh/*", UNKNOWN),
        ("realpath ~/a", "~/a"),
        (f"realpath {SCRATCH}/t", f"{SCRATCH}/t"),
        ("getopt a b", INERT),
        ("printenv SET", "value"),
        ("""jq '.a | select(test("a"))'""", UNKNOWN),
        ("jq --null-input 1", "1" + UNKNOWN),
        ("jq --arg a -n .b", UNKNOWN),
    ],
)
def test_what_a_filter_makes_of_plain_text(m, line, printed):
    m.process.env.cell("SET", "value")
    assert running(output_of, m, line, "text") == printed


@pytest.mark.parametrize(
    ("line", "label", "is_whole_field"),
    [
        ("jq -r .a", "a", True),
        ("""jq -r '.["a b"] // "x" | tostring'""", "a b", True),
        ("jq -r '.a | ascii_downcase'", "a", False),
        ("jq -r --arg k a '.[$k]'", "a", True),
        ("jq .", "ARGS", True),
        ("jq keys", "ARGS", False),
        ("jq -n 'env.ARGS | fromjson | .a'", "a", False),
        ("jq -n '$ENV.ARGS.a'", "a", True),
    ],
)
def test_which_argument_a_query_takes(machine, line, label, is_whole_field):
    m = machine({"a.sh": ""}, Provisions(argument_variable="ARGS"))
    hole = running(output_of, m, line, UNKNOWN if " -n " in line else m.process.env.get("ARGS") + "}\n")
    assert m.arguments[hole].label == label
    assert (len(m.arguments.steps(hole)) == (label != "ARGS")) == is_whole_field
    assert running(output_of, m, "jq -n env.OTHER", UNKNOWN) == "env.OTHER" + UNKNOWN


@pytest.mark.parametrize(
    ("line", "passes", "fails"),
    [
        (r"grep -Px '\d'", "1", "d"),
        (r"grep -Ex '\d'", "d", "1"),
        ("grep -x a+", "a+", "aa"),
        ("grep -ix a", "b\nA", "b"),
        ("grep -x 'a\nb'", "b", "c"),
        ("grep -Fx a.", "a.", "ab"),
        ("grep -F a.", "ba.b", "ab"),
        ("grep -vx a", "a\nb", "a"),
        ("grep -zx a", "a", "a\nb"),
    ],
)
def test_what_passes_grep(m, first, line, passes, fails):
    test = running(status_of, m, line, first + "\n" * ("z" not in line))
    assert [test.true[first].may.accepts(text) for text in (passes, fails)] == [True, False]
    assert [test.false[first].may.accepts(text) for text in (passes, fails)] == [False, True]


def test_what_is_no_guard(m, first, second):
    for line in ("grep -w a", "grep -f f", f"grep a{second}", f"grep {UNKNOWN}", "jq -e .a f", "expr 1 + 1", "ls"):
        assert running(status_of, m, line, first) is MAYBE
    for line in ("grep a", f"grep -Fxv {first}", f"grep -F {first}", f"grep -x {first}"):
        assert running(status_of, m, line, UNKNOWN) is MAYBE
    assert running(status_of, m, f"grep -Fx {first}", second) is MAYBE


def test_a_word_that_is_sought_in_a_list_may_hold_several_lines(m, table, first):
    line, other = table.child(m.process.stdin, "=line", None), table.child(first, "=word", None)
    assert running(status_of, m, f"grep -Fx {line}", UNKNOWN).true == {line: LISTED}
    for hole in (other, table.child(m.process.stdin, ".a", None)):
        allowed = running(status_of, m, f"grep -Fx {hole}", UNKNOWN).true[hole]
        assert allowed == LISTED._replace(may=own(r".*\n.*"))


def test_jq_checks_each_field_that_it_tests(m, table):
    test = running(status_of, m, """jq -e '(.a | test("^a")) and (.b | test("^b"))'""", join([m.process.stdin, "{}"]))
    assert {table[hole].label: allowed for hole, allowed in test.true.items()} == {x: matching(x + ".*") for x in "ab"}


def test_a_match_against_a_pattern(m, first, second):
    assert pattern_test(m, "a", first).true == {first: matching(".*a.*")}
    assert pattern_test(m, "a", first, end=True).true == {first: matching(".*a")}
    either = pattern_test(m, join("ab"), first, start=True)
    assert (either.true, either.false) == ({first: matching("[ab].*")}, {})
    for pattern, subject, text in [("a" + second, first, first), ("a", REMOTE, REMOTE), ("a", "b", UNKNOWN)]:
        test = pattern_test(m, pattern, subject)
        assert (test.true, test.false, test.text) == ({}, {}, text)
    groups = [m.allowed(matched(m, first, ("(a)(b)",), dialect("python"), number)) for number in (0, 2, None, 3)]
    assert [each and each.may for each in groups] == [own("ab"), own("b"), own("a|b|ab"), None]
    narrowed = m.arguments.narrowed(first, matching("xay"))
    assert m.allowed(matched(m, narrowed, ("[ab]",), dialect("python"), 0)).may == own("a")


def test_a_replacement(m, first, second):
    others = (1 << 129) - 1 & ~symbols("ab")
    assert with_replaced(m, UNKNOWN, others, "_", "sub") == CHECKED
    for old, new in [(others, ";"), (symbols("a"), "_"), (0, "_"), (others, UNKNOWN), (others, 5)]:
        assert with_replaced(m, UNKNOWN, old, new, "sub") == UNKNOWN
    assert m.allowed(with_replaced(m, first, others, "_", "sub")).may == own("[ab_]*")
    assert m.allowed(with_replaced(m, first, 0, "_", "other")) is None
    assert len(with_replaced(m, first, others, second, "sub")) == 2


def test_a_prefix(m, table, first, second):
    for subject, prefixes in [("a", ["a"]), (first, []), (first, [second])]:
        assert starts_with(m, subject, prefixes, at_once=True) is MAYBE
    assert starts_with(m, first, ["a", "b"], at_once=True).false == {first: matching("([^ab].*)?")}
    assert starts_with(m, first, ["a", "b"], at_once=False).false == {}
    assert list(starts_with(m, first, ["http://a.test"], at_once=True).true) == [first]
    (whole, prefixed), (host, listed) = starts_with(m, first, ["http://a/"], at_once=True).true.items()
    assert (whole, prefixed, table[host].step, listed) == (first, matching("http://a/.*"), ".hostname", LISTED)
    path = resolved(m, first)
    inside = starts_with(m, table.child(path, "lower", None), [UNKNOWN], at_once=True).true
    assert [inside[path].may.accepts(text) for text in ("a/b", "../a", "/a")] == [True, False, False]


def test_an_argument_that_equals_its_own_cleaned_form_is_clean(m, table, first, second):
    name = table.child(first, "basename", None)
    assert same_text(m, first, name).true == same_text(m, name, first).true == {first: m.allowed(name)}
    path = resolved(m, first)
    folder, title = table.child(path, "dirname", None), table.child(path, "title", None)
    assert list(same_text(m, "/srv", folder).true) == [path]
    narrowed = table.narrowed(table.child(first, "title", None), matching("a"))
    for left, right in [(second, name), (second, folder), (first, narrowed), (join([first, 5]), name)]:
        assert same_text(m, left, right).true == {}
    for part in (title, name, table.child(first, "dirname", None)):
        assert same_text(m, "/srv", part).true == {part: listing(["/srv"])}


def test_the_hosts_of_a_call(m):
    setting = m.origins.variable("URL")

    def hosts(*urls, **match):
        return hosts_of(m, Match("get", uses=tuple(Use("url", url) for url in urls), **match))

    assert hosts() == hosts("FILE:///a", network=True) == hosts("", host="a.test") == []
    assert (hosts(network=True), hosts(host="a.test")) == ([None], ["a.test"])
    assert hosts(setting, UNKNOWN, "nas/a") == ["$URL", None, None]
    assert (hosts(setting, "http://a.test"), hosts(setting)) == (["a.test"], ["$URL"])
    contact(m, Match("get", uses=(Use("url", setting),)))
    contact(m, Match("api", host="b.test", uses=(Use("method", "DELETE"),)))
    assert effects(m) == ["`api` contacts b.test", "`api` sends DELETE to b.test"]
    assert options(under_base("http://a/v1", join(["/x", "y", "http://b"]))) == (
        "http://a/v1/x",
        "http://a/v1/y",
        "http://b",
    )


@pytest.mark.parametrize(
    ("role", "address", "chooses"),
    [("url", "http://{}/", True), ("url", "{}/a", True), ("url", "http://a/{}", False), ("host", "a{}", True)],
)
def test_whether_an_argument_chooses_the_host(m, first, role, address, chooses):
    contact(m, Match("get", uses=(Use(role, address.format(first)), Use("output", "out"))))
    assert (bool(m.found.flows), "out" in m.files.contents) == (chooses, role == "url")


@pytest.mark.parametrize(
    ("code", "pattern", "is_shell", "is_safe"),
    [
        ("ls {} x", r"a\n", True, False),
        ("ls {} /x", r"a\n", True, False),
        ("ls {} -x", r"a\n", True, True),
        ("ls {}", r"a\n", True, True),
        ("ls '{}'", "a;", True, True),
        ("ls '{}'", "a'", True, False),
        ('ls "{}"', r"a\$\(b\)", True, False),
        ("print('{}')", r"a\$\(b\)", False, True),
        ("print({})", r"a\(b\)", False, False),
    ],
)
def test_whether_an_argument_becomes_code(m, table, first, code, pattern, is_shell, is_safe):
    hole = table.narrowed(first, matching(pattern))
    kept = sinks.in_code(m, code.format(hole), code.index("{"), "eval", is_shell=is_shell)
    assert (kept, flows(m)) == ((hole, []) if is_safe else ("", [("code", False)]))


def test_quoting_for_the_shell_is_no_help_in_other_code(m, table, first):
    quoted = table.child(first, "quote", None, quoted=True)
    assert (sinks.in_code(m, f"'{quoted}'", 1, "eval", is_shell=False), flows(m)) == ("", [("code", False)])


def test_an_argument_in_a_query(m, table, first):
    for escaped in (table.child(first, ESCAPED_FOR_SQL, None), table.child(first, "quote", None, quoted=True)):
        for query, is_safe in [(f"'{escaped}'", True), (escaped, False), (f"'{first}'", False)]:
            m.found.flows.clear()
            apply_roles(m, Match("db", uses=(Use("sql", "SELECT " + query),)))
            assert flows(m) == [("operand", True)] * (not is_safe)


@pytest.mark.parametrize(
    ("name", "use", "expected"),
    [
        ("awk", Use("program", "{}", 1), [("code", False)]),
        ("render", Use("program", "{}"), [("code", True)]),
        ("perl", Use("code", "{}"), [("code", False)]),
        ("sed", Use("program", "s/a/{}/", 1), [("operand", False)]),
        ("open", Use("path", "/srv/{}"), [("operand", True)]),
        ("open", Use("path", OPENED + "/{}"), []),
        ("open", Use("output", OPENED + "/{}"), []),
        ("open", Use("path", "{}/{}"), []),
        ("open", Use("path", "a://b/{}"), []),
        ("open", Use("name", "/srv/{}"), []),
    ],
)
def test_where_an_argument_flows_by_its_role(m, first, name, use, expected):
    apply_roles(m, Match(name, uses=(use._replace(value=use.value.replace("{}", first)),)))
    assert flows(m) == expected


def test_two_dots_alone_lead_out_of_a_folder_but_name_no_file(m, table, first):
    path = "/srv/" + table.narrowed(first, matching(r"\.\."))
    apply_roles(m, Match("open", uses=(Use("path", path),)))
    assert flows(m) == []
    apply_roles(m, Match("chdir", uses=(Use("folder", path),)))
    assert flows(m) == [("operand", True)]


def test_an_absolute_argument_takes_over_only_a_rooted_join(m, table, first):
    plain = table.narrowed(first, matching("/etc"))
    rooted = table.child(
        plain, sinks.ROOTED, None, reshape=table[plain].reshape._replace(backward=None, forward=lambda x: x)
    )
    paths = ["/srv/" + rooted, "/srv/a" + rooted, "/srv/" + plain]
    assert [sinks.may_climb(m, path, "parent") for path in paths] == [True, False, False]


def test_how_a_change_is_told(m, first):
    uses = (Use("output", "/srv/."), Use("moved", UNKNOWN))
    apply_roles(m, Match("a", does="packs", doubt="may do more", uses=uses))
    apply_roles(m, Match("b", EffectKind.WRITE, "packs", uses=uses[:1]))
    apply_roles(m, Match("c", doubt="may do more", uses=(Use("output", f"{SCRATCH}/t"),)))
    apply_roles(
        m, Match("d", EffectKind.DESTROY, privilege="sudo", uses=(Use("name", "x"), Use("name", "y", option="-o")))
    )
    assert effects(m) == [
        *("`a` packs (/srv)", "`a` packs", "`b` packs", "`b` writes /srv"),
        *("`c` may do more", "`d` deletes or interrupts something"),
    ]
    assert ([*m.found.effects.values()][-1].thing, len(m.found.exposures.privileges)) == ("x", 1)


def test_a_change_elsewhere_is_to_no_file_here(m):
    m.process.cwd.held = f"{SCRATCH}/t"
    apply_roles(m, Match("curl", elsewhere=True, doubt="may do more", uses=(Use("output", "a"), Use("output", "/b"))))
    change_file(m, "curl", "/c", "moved")
    assert m.replaced_files.values() == []
    change_file(m, "curl", "/d", "output")
    change_file(m, "rm", "/d", "deleted", elsewhere=True)
    change_file(m, "mv", "/d", "moved")
    assert [(each.what, each.file) for each in m.found.effects.values()] == [
        ("`curl` writes a", None),
        ("`curl` writes /b", None),
        ("`curl` moves /c", "/c"),
        ("`curl` writes /d", "/d"),
        ("`rm` deletes /d", None),
        ("`mv` moves /d", "/d"),
    ]


def test_only_what_is_opaque_has_a_remedy(m):
    for line in ("frob", "git frob", "docker restart a"):
        run_line(m, tuple(line.split()), UNKNOWN)
    assert [bool(each.remedy) for each in m.found.effects.values()] == [True, True, False]


def test_a_program_that_is_not_known_is_computed_code_only_in_a_shell(m):
    m.process.out = Cell("", m.state)
    run_line(m, (UNKNOWN,), UNKNOWN)
    assert (flows(m), m.process.out.held, m.found.acted) == ([], UNKNOWN, False)


def test_many_arguments_hide_no_option_once_each_is_checked(m, table, first):
    plain = table.narrowed(first, matching("[a-z]+"))
    for program, word, is_opaque in [
        ("sort", NUMBER, False),
        ("sort", plain, False),
        ("sort", first, True),
        ("uniq", plain, True),
    ]:
        m.found.effects.clear()
        run_line(m, (program, UNKNOWN_WORDS + word), UNKNOWN)
        assert bool(m.found.effects) == is_opaque
    assert as_items(m, ("a", UNKNOWN_WORDS + first)) == ("a", many(first))


def test_the_command_line_of_a_call(m, state):
    options_given = state.record({})
    for roles in [
        {"argv": ["ls", join([state.new_list(("-l", "a")), "b", None]), options_given]},
        {"shell": [state.new_list(("df", "-h")), options_given, "c"]},
        {"argv": [state.new_list((Stretch((("id",), ("-u",))), "d"))]},
        {"argv": [state.new_list((join(["pwd", "date"]),))]},
    ]:
        assert launch(m, "run", roles, elsewhere=False) == UNKNOWN
    lost = {f"{UNKNOWN} id d", f"{UNKNOWN} -u d"}
    assert (lines_run(m), m.found.acted) == ({"ls -l a", "ls b", "df -h c", "pwd", "date", *lost}, True)
    assert split_words(m, f"a 'b c' {UNKNOWN} é{UNKNOWN}").items == ("a", "b c", many(UNKNOWN), "é" + UNKNOWN)
    assert split_words(m, "a 'b c").items == ("a", "'b", "c")


def test_the_folder_and_the_variables_of_a_call(m, state):
    m.process.env.cell("B", "old")
    given = state.record({"A": "a", "B": join(["b", None]), REST: "r"})
    launch(
        m, "run", {"shell": ["touch $A$B"], "environment": [join([given, None])], "folder": ["/srv"]}, elsewhere=False
    )
    launch(m, "run", {"shell": ["touch c"], "folder": [None]}, elsewhere=False)
    assert set(effects(m)) == {"`touch` writes /srv/ab", "`touch` writes /srv/aold", "`touch` writes c"}


def test_a_child_stands_for_its_output_and_can_be_fed(m, state):
    fetching = {"argv": [state.new_list(("curl", "http://a.test"))]}
    child = as_child(m, Api("subprocess"), fetching, launch(m, "run", fetching, elsewhere=False))
    assert (child.taint, child.kept.items) == (REMOTE, ("curl", "http://a.test"))
    assert texts(launch(m, "run", {"argv": ["cat"], "stdin": [child]}, elsewhere=False)) == [UNKNOWN + REMOTE]
    for program in ("sh", "touch", "frob"):
        assert launch(m, "send", {"child": [state.new_list((program,))], "stdin": ["rm /a"]}, elsewhere=False) is None
    assert lines_run(m) == {"curl http://a.test", "cat", "sh", "rm /a"}


@pytest.mark.parametrize("roles", [{"python": ["pass"]}, {"shell": [":"]}])
def test_running_code_is_acting_unless_it_is_in_a_branch(m, roles):
    for m.context.branching in (1, 0):
        launch(m, "run", roles, elsewhere=False)
        assert m.found.acted != m.context.branching


def test_a_filter_that_is_not_worked_out_gives_a_value_of_its_own(m, first):
    lines = ["grep a", "grep -o a b", "tr -d ^", "tr -s a", "jq '.a | b'", "jq '.a | c'"]
    lines += [f"jq --arg k {value} '.a | b'" for value in "xy"]
    found = [running(output_of, m, line, first) for line in lines]
    assert first not in found
    assert len(set(found[4:])) == 4


def test_a_key_that_is_passed_to_jq_is_written_out_only_if_it_is_known(first):
    assert jq_query(("jq", "-r", "--arg", "k", "a", ".[$k]")) == ('.["a"]', ["a"])
    assert jq_query(("jq", "-r", "--arg", "k", first, ".[$k]")) == (".[$k]", [first])


def test_only_options_are_greps_flags(m, first):
    assert running(status_of, m, "grep --quiet -x -e awe", first).true[first].may.accepts("awe")
    assert not running(status_of, m, "grep --silent a", first).true[first].may.accepts("A")


def test_a_request_without_a_method_is_a_get_only_if_it_has_an_address(m):
    for role, value in [("host", "a.test/delete"), ("url", "http://a.test/")]:
        contact(m, Match("get", uses=(Use(role, value),)))
    assert {each.kind for each in m.found.effects.values()} == {"network"}


def test_a_path_is_not_the_thing_that_a_command_acts_on(m):
    apply_roles(m, Match("a", EffectKind.WRITE, uses=(Use("path", "f"), Use("name", "x"))))
    assert [each.thing for each in m.found.effects.values()] == ["x"]


def test_a_pattern_is_read_in_the_dialect_that_is_asked_for(m, first):
    assert pattern_test(m, "a+", first, start=True, end=True, syntax=dialect("basic")).true == {first: matching(r"a\+")}


def test_an_argument_far_into_the_code_is_judged_by_what_follows_it(m, table, first):
    code = f"ls /a/long/way/down {table.narrowed(first, matching(LINE))} x"
    assert sinks.in_code(m, code, len(code) - 3, "eval", is_shell=True) == ""


def test_a_bare_word_is_a_host_only_where_a_command_is_plainly_given_it(machine):
    m = machine({"a.sh": "ls nas a:http://b\n"})
    m.at = (0, 17)
    uses = [Use("url", "nas", 1), Use("url", "nas"), Use("url", "a:http://b", 2)]
    assert [hosts_of(m, Match("get", uses=(use,))) for use in uses] == [["nas"], [None], [None]]


def test_a_filter_whose_options_are_not_worked_out_narrows_nothing(m, first):
    for line in ("tr a-z A-Z0", f"tr -d {UNKNOWN}"):
        hole = running(output_of, m, line, first)
        assert (m.allowed(hole), m.arguments[hole].step) == (None, line)


def test_an_address_from_an_unnamed_variable_has_no_known_host(m):
    assert hosts_of(m, Match("get", uses=(Use("url", ENVIRONMENT + "/a"),))) == [None]
