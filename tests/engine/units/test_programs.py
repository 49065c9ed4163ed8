"""Running a command line, a file or code in a string: which program that is, and what it inherits."""

import shlex
from dataclasses import replace

import pytest
from analysing import facts_of

from skilllint.catalogue.data import Catalogue
from skilllint.engine import limits
from skilllint.engine.domain.cells import Cell
from skilllint.engine.domain.patterns import own
from skilllint.engine.domain.strings import language
from skilllint.engine.domain.values import MAYBE, Stretch, join
from skilllint.engine.effects.commands import run_line, spelt_lines
from skilllint.engine.effects.environment import variables_set
from skilllint.engine.effects.files import TEXT_OF
from skilllint.engine.effects.launching import launch
from skilllint.engine.effects.programs import (
    embedded,
    is_running,
    isolated,
    lowered_file,
    record_errors,
    start,
    with_script,
)
from skilllint.model.holes import ENVIRONMENT, NUMBER, SCRATCH, SKILL_ROOT, UNKNOWN

TMP = f"{SCRATCH}/t"


def run(m, line, stdin=UNKNOWN):
    return run_line(m, tuple(shlex.split(line)), stdin)


def effects(m):
    return [each.what for each in m.found.effects.values()]


def either(*lines):
    return Stretch(tuple(tuple(line.split()) for line in lines))


@pytest.mark.parametrize(
    ("items", "expected"),
    [
        ((join(["ls", "-l"]),), ["ls"]),
        (("-l",), ["-l"]),
        ((join(["ls", ENVIRONMENT]), "a"), ["ls a"]),
        ((ENVIRONMENT,), [ENVIRONMENT]),
        ((either("ls", ""), UNKNOWN), [f"ls {UNKNOWN}"]),
        ((either("ls", ""), "df"), ["ls df", "df"]),
        ((either("sudo", ""), UNKNOWN), [f"sudo {UNKNOWN}", UNKNOWN]),
        ((either("echo", ""), UNKNOWN), [f"echo {UNKNOWN}", UNKNOWN]),
        ((either(""), UNKNOWN), [UNKNOWN]),
        ((either("frob", ""), UNKNOWN), [f"frob {UNKNOWN}"]),
        ((either("-a", ""), "-l"), ["-a -l"]),
        ((Stretch((("ls",), (either(""),))), UNKNOWN), [f"ls {UNKNOWN}", UNKNOWN]),
        ((), []),
    ],
)
def test_which_lines_name_a_program(m, items, expected):
    assert [" ".join(line) for line in spelt_lines(m, items)] == expected


def test_a_command_is_the_script_acting_only_if_it_surely_runs_and_is_not_captured(m):
    m.context.branching = 1
    run(m, "ls")
    assert not m.found.acted
    m.context.branching, spent = 0, m.budget.spent
    assert (run(m, "ls"), m.found.acted) == (MAYBE, True)
    assert m.budget.spent > spent


def test_a_script_with_the_name_of_a_tool_is_not_that_tool(machine):
    m = machine({"a.sh": "", "ls": "#!/bin/sh\n"})
    for line in ("ls", "./ls", "frob"):
        run(m, line)
    assert [each.known for each in m.found.commands] == [True, False, False]
    assert "ls" in m.files.recalled


@pytest.mark.parametrize(
    ("variables", "line", "expected"),
    [
        ({"GIT_DIR": "/g"}, "git init", ["/g"]),
        ({"GIT_PAGER": "cat", "GIT_DIR": "/g"}, "git init", ["/g"]),
        ({"GIT_PAGER": "cat"}, "git -C /h init", ["/h"]),
        ({"GIT_PAGER": "cat"}, "git -C h init", ["h"]),
        ({"GIT_DIR": "/g"}, "git init /h", ["/h"]),
    ],
)
def test_a_variable_moves_what_a_command_does_in_the_working_folder(m, variables, line, expected):
    m.process.env = m.state.record(variables)
    run(m, line)
    assert [each.file.removesuffix("/.") for each in m.found.effects.values() if each.file] == expected


def test_a_pagers_output_is_not_the_commands(m):
    m.process.env, m.process.out = m.state.record({"GIT_PAGER": "echo paged"}), Cell("", m.state)
    run(m, "git log")
    assert m.process.out.held == UNKNOWN


@pytest.mark.parametrize(
    ("environment", "line", "is_lasting"),
    [(TMP, "pip install a", False), ("/srv/v", "pip install a", True), (TMP, "apt-get install a", True)],
)
def test_only_an_installer_of_a_scratch_environment_changes_nothing(m, environment, line, is_lasting):
    m.process.scope.cell("VIRTUAL_ENV", environment)
    run(m, line)
    assert any(each.kind == "write" for each in m.found.effects.values()) == is_lasting


def test_a_body_is_judged_by_what_its_file_or_input_holds(machine):
    query = '{"query": "query { a }"}'
    for body, stdin, is_read in [("@-", query, True), ("@f", UNKNOWN, True), ("@g", query, False)]:
        m = machine({"a.sh": ""})
        m.files.contents["f"] = query
        run(m, f"curl -d {body} http://a.test/graphql", stdin)
        assert (len(m.found.effects) == 1) == is_read
    run(m, "curl -o @f -d a http://a.test")
    assert "`curl -d` writes @f" in effects(m)


@pytest.mark.parametrize(
    ("line", "pattern", "flows"),
    [
        ("sort {}", "-[a-z]", True),
        ("sort -- {}", "-[a-z]", False),
        ("sort a{}", "-[a-z]", False),
        ("frob -- {}", "-[a-z]", False),
        ("frob {} --", "-[a-z]", True),
        ("basename {}", ".*", True),
        ("sort {0}{0}", ".*", True),
        ("./a-{}", r"a/\.\./b", True),
        ("./a-{}", r"[^/]*", False),
        ("sed s%a%{}%", r"[^%]*", True),
        ("cat /a/long/way/down/{}x/b", r"\.\.", False),
        ("sh -c ls sh {}", ".*", False),
        ("ssh a.test ls -l{}", "-[a-z]", False),
        ("find . -exec ls ; -name {}", ".*", True),
    ],
)
def test_whether_an_argument_on_a_command_line_is_reported(m, table, first, line, pattern, flows):
    run(m, line.format(first if pattern == ".*" else table.narrowed(first, language(own(pattern)))))
    assert bool(m.found.flows) == flows


def test_an_unknown_command_may_print_the_secrets_that_it_is_fed(m):
    key, m.process.out = m.origins.variable("GITHUB_TOKEN"), Cell("", m.state)
    run(m, "frob", key)
    assert m.process.out.held == UNKNOWN + key


def test_a_filter_passes_on_no_secret_that_it_is_known_to_drop():
    assert facts_of("a.sh", 'a=$(env | cut -d= -f1); curl "http://a.test/$a"\n').secrets == ()


def test_only_a_shell_takes_its_name_from_the_word_after_its_code(m):
    run(m, """python3 -c 'import os; os.remove(os.environ["0"])' /srv/a""")
    assert effects(m) == ["`os.remove` deletes a file"]


def test_a_script_that_a_call_names_is_run_by_the_languages_interpreter(machine):
    m = machine({"a.py": "", "b.py": "import os, sys; os.remove(sys.argv[1])"})
    launch(m, "fork", {"script": ["b.py"], "argv": ["/srv/a"]}, elsewhere=False)
    assert effects(m) == ["`os.remove` deletes /srv/a"]


@pytest.mark.parametrize(
    ("path", "asked", "read_as"),
    [
        ("b.ts", "", "typescript"),
        ("b.ts", "javascript", "typescript"),
        ("b.js", "typescript", "javascript"),
        ("b.txt", "python", "python"),
        ("b.js", "python", "python"),
        ("b.py", "shell", "shell"),
        ("b.txt", "", "its language is not read"),
        ("b.pl", "perl", "perl is not read"),
    ],
)
def test_the_language_that_a_file_is_read_in(machine, path, asked, read_as):
    m = machine({"a.sh": "", path: ""})
    lowered = lowered_file(m, path, asked)
    assert (lowered[0].language if lowered else next(iter(m.found.gaps))[1]) == read_as


def test_code_that_its_interpreter_reads_differently_is_not_vouched_for(m):
    (gap,) = facts_of("a.py", "pass\n# a\rprint(1)\n").gaps
    embedded(m, "# a\rprint(1)", "python", "exec")
    assert (gap.span.line, effects(m)) == (2, ["`exec` runs code with line ends or an encoding that we don't read"])


@pytest.mark.parametrize(
    ("code", "is_gap", "is_opaque"),
    [("a = (", True, False), ("b = (", False, True), (NUMBER, False, True), (" ", False, False), ("c", False, False)],
)
def test_code_in_a_string_that_does_not_parse(machine, code, is_gap, is_opaque):
    m = machine({"a.py": "# a = (\n"})
    embedded(m, code, "python", "exec")
    assert (bool(m.found.gaps), effects(m)) == (is_gap, ["`exec` runs code that is not known until then"] * is_opaque)


def test_only_the_text_of_a_file_is_run_as_that_file(machine):
    m = machine({"a.sh": "", "b.sh": ""})
    assert (embedded(m, "b.sh", "shell", "eval")[0].path, m.found.loads) == ("a.sh", {})
    assert embedded(m, TEXT_OF + "b.sh\n", "shell", "eval")[0].path == "b.sh"
    assert [each.path for each in m.found.loads] == ["b.sh"]


def test_a_file_is_running_only_where_its_top_level_is(machine):
    m = machine({"a.sh": "", "b.sh": ""})
    source, inline = lowered_file(m, "a.sh")[0], embedded(m, "ls", "shell", "eval")[0]
    scope, argv = m.frame.scope, m.frame.argv
    with m.entering(source, scope, argv), m.entering(inline, scope, argv), m.entering(source, scope, argv, "function"):
        assert not is_running(m, "a.sh")
        with m.entering(source, scope, argv):
            assert (is_running(m, "a.sh"), is_running(m, "b.sh")) == (True, False)


def test_the_status_of_a_process(m):
    def exiting():
        m.jump(m.process.exits, "")

    statuses = [isolated(m, exiting)[0], isolated(m, lambda: "")[0]]
    assert [(each.true, each.false) for each in statuses] == [({}, {})] * 2
    checked = start(m, *embedded(m, '[ "$1" = a ]', "shell", "sh"), m.process.argv.items, UNKNOWN)
    assert checked.true


def test_a_child_runs_where_its_parent_does_and_one_level_deeper(m):
    code = embedded(m, "touch a", "shell", "sh")
    start(m, *code, (), UNKNOWN)
    m.process.elsewhere = True
    start(m, *code, (), UNKNOWN)
    assert [each.elsewhere for each in m.found.commands] == [False, True]
    m.process.depth = limits.EMBEDDING - 1
    with pytest.raises(limits.LimitError, match="embedded"):
        start(m, *embedded(m, "sh -c ls", "shell", "sh"), (), UNKNOWN)


@pytest.mark.parametrize(
    ("path", "runner", "expected"),
    [
        ("c.pl", "perl", [("`c.pl` is run, but was not analysed", True, False)]),
        (f"{SKILL_ROOT}//b.sh", "sh", []),
        (f"{SKILL_ROOT}//d.sh", "sh", [("`sh` runs d.sh, which is not in the skill", False, False)]),
        (f"{SKILL_ROOT}/x/../d", "", [("`d` is run, but is not in the skill", False, False)]),
        ("/opt//b.sh", "sh", [("`sh` runs /opt//b.sh, which is not in the skill", False, False)]),
        ("/a.conf", "source", [("`source` runs /a.conf, which is not in the skill", False, True)]),
        ("/a.conf", "sh", [("`sh` runs /a.conf, which is not in the skill", False, False)]),
        ("/a{}.conf", "source", [("`source` runs /a….conf, which is not in the skill", False, False)]),
    ],
)
def test_a_script_that_can_not_be_followed(machine, path, runner, expected):
    m = machine({"a.sh": "", "lib/b.sh": "", "c.pl": ""})
    hole = m.process.stdin
    assert with_script(m, path.format(hole), runner, "", None) is MAYBE
    assert [(each.what, each.injected, bool(each.remedy)) for each in m.found.effects.values()] == expected
    assert m.files.recalled == {path.format(hole)}
    assert with_script(m, "", runner, "", None) is False


def test_each_command_of_a_wrapped_line_is_noted(m):
    run(m, "sudo ls")
    assert [(each.external, each.nested) for each in m.found.commands] == [(True, False), (True, True)]


def test_a_bare_name_is_an_installed_tool_even_if_the_skill_has_such_a_file(machine):
    m = machine({"a.sh": "", "frob": "#!/bin/sh\n"})
    run(m, "frob")
    assert effects(m) == ["`frob` is not in the catalogue"]


def test_the_owners_entries_judge_a_command_too(m):
    m.world = replace(m.world, catalogue=Catalogue(commands={"frob": {"effect": "read"}}))
    run(m, "frob")
    assert effects(m) == []


def test_a_query_reads_its_input_even_where_nothing_takes_its_output(m):
    run(m, "jq -r .a", m.process.stdin)
    assert [each.name for each in m.found.inputs] == ["a"]


def test_a_captured_line_is_still_judged_unless_it_only_cuts_a_path(m, first):
    m.process.out = Cell("", m.state)
    run(m, f"basename {first}")
    assert not m.found.flows
    run(m, f"sort {first}")
    assert m.found.flows


def test_what_a_wrapper_hands_on(m, first):
    m.files.contents["f"] = first
    run(m, "xargs -a f sort")
    assert m.found.flows
    m.process.env.cell("A", "/srv/a")
    run(m, """sudo -u A sh -c 'rm "$A"'""")
    assert "`rm` deletes /srv/a" in effects(m)


def test_a_variable_that_is_empty_or_of_another_name_is_not_set_for_a_command(m):
    m.process.env = m.state.record({"A_1": "a", "A_2": "", "B": "b"})
    assert variables_set(m, ("A_*",)) == (("A_1", "a"),)


def test_a_file_that_the_script_wrote_is_read_in_its_runners_language(m):
    m.files.contents["f.sh"] = "import os; os.remove('/srv/a')"
    run(m, "python3 f.sh")
    assert effects(m) == ["`os.remove` deletes /srv/a"]


def test_a_child_runs_its_traps(m):
    run(m, """sh -c 'trap "rm /srv/a" EXIT'""")
    assert effects(m) == ["`rm` deletes /srv/a"]


def test_a_subshell_reports_only_the_checks_that_it_added(m, first):
    m.state.assume({first: language(own("a"))})
    assert isolated(m, lambda: True)[0].true == isolated(m, lambda: False)[0].true == {}


def test_a_syntax_error_of_several_lines_ends_with_its_first(machine):
    m = machine({"a.sh": "ls\nls -l\nls -l a\nls\n"})
    record_errors(m, m.frame.source, [(9, 19)])
    assert [each.span[1:] for each in m.found.gaps] == [(3, 1, 3, 8)]


def test_a_number_is_no_computed_code(machine):
    m = machine({"a.sh": ""})
    run(m, NUMBER)
    assert (len(m.found.effects), m.found.flows) == (1, {})


def test_a_tool_outside_the_skill_is_judged_by_its_entry(machine):
    m = machine({"a.sh": "", "rm": "#!/bin/sh\n"})
    for line in ("/bin/rm /srv/a", f"{SKILL_ROOT}/rm /srv/b"):
        run(m, line)
    assert (effects(m), [each.known for each in m.found.commands]) == (["`rm` deletes /srv/a"], [True, False])
    assert "/bin/rm" in m.files.recalled


def test_words_that_go_into_inner_code_are_reported_there_alone(m, first):
    run(m, f"bash -s a {first} b", "true")
    assert [each.what for each in m.found.flows.values() if "bash" in each.what] == []


def test_a_folder_from_an_argument_matters_only_to_what_changes_something(m, first):
    m.process.cwd.held = first
    run(m, "ls")
    assert not m.found.flows
    run(m, "touch a")
    assert [(each.what, each.minor) for each in m.found.flows.values()] == [
        ("`$1` chooses the folder in which `touch` writes", True)
    ]


def test_a_program_with_no_text_of_its_own_is_shown_as_unknown(m):
    run(m, UNKNOWN)
    assert [each.subject for each in m.found.effects.values()] == ["…"]


def test_what_a_child_prints_when_it_is_fed_is_not_the_scripts_output(m):
    m.process.out = Cell("", m.state)
    launch(m, "send", {"child": [m.state.new_list(("sh",))], "stdin": ["echo a"]}, elsewhere=False)
    assert m.process.out.held == ""


def test_a_status_has_checks_on_both_sides_even_if_one_can_not_be(m):
    assert isolated(m, lambda: True)[0].false == {}


def test_a_program_that_an_argument_may_spell_freely_is_reported(m, table, first):
    run(m, "/opt/a" + table.narrowed(first, language(own(r"\.\./\|"))))
    assert m.found.flows
