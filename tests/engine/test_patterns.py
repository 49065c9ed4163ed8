"""A guard's set of strings is held against the real matchers: `may` loses no value, and `sure` invents none."""

import json
import random
import re
import shutil
import subprocess

import pytest

from skilllint.engine.domain import automata
from skilllint.engine.domain.hazards import hazard, witness
from skilllint.engine.domain.patterns import dialect, glob_strings, guard_data, regex_strings
from skilllint.engine.domain.reshaping import field, replaced, trimmed
from skilllint.engine.domain.strings import ANY, all_but, either, listing, meet, spelt_out

LETTERS = "ab1-./ ;\n"
POSIX_ATOMS = ["a", "b", "1", "-", r"\.", "/", ".", "[a-z]", "[^a]", "[a1.-]", "[^;/]", r"\w", r"\s", "^", "$"]
ATOMS = [*POSIX_ATOMS, r"\d", r"\S", r"[\w\s]", r"[^\w.-]", r"\n", r"\b"]
COUNTS = ["", "", "", "*", "+", "?", "{2}", "{1,3}", "{0,40}"]


def pattern(rng, atoms, openings, depth=2):
    def piece():
        if depth and rng.random() < 0.3:
            opening = rng.choice(openings)
            count = "" if opening[-1] in "=!" else rng.choice(COUNTS[:6])
            return f"{opening}{pattern(rng, atoms, openings, depth - 1)}){count}"
        atom = rng.choice(atoms)
        return atom if atom in ("^", "$", r"\b", r"\A", r"\Z") else atom + rng.choice(COUNTS)

    return "|".join("".join(piece() for _ in range(rng.randint(1, 3))) for _ in range(rng.choice([1, 1, 2])))


def samples(rng, allowed, count=25):
    """Random texts, and every example that a message could give."""
    found = ["".join(rng.choices(LETTERS, k=rng.randint(0, 4))) for _ in range(count)]
    examples = [witness(allowed, hazard(name)) for name in ("option", "command", "parent", "anything")]
    return found + [text for text in (*examples, automata.shortest(allowed.sure)) if text is not None]


def disagreements(trials, answers):
    return [
        (source, text)
        for (source, allowed, text), real in zip(trials, answers, strict=True)
        if not allowed.sure.accepts(text) <= real <= allowed.may.accepts(text)
    ]


def trials_of(sources, read, rng):
    return [(source, read(source), text) for source in sources for text in samples(rng, read(source))]


@pytest.mark.parametrize(
    ("call", "start", "end"), [(re.search, False, False), (re.match, True, False), (re.fullmatch, True, True)]
)
def test_python_patterns_agree_with_re(call, start, end):
    rng = random.Random(call.__name__)
    openings = ["(", "(?:", "(?=", "(?!"]
    sources = [
        rng.choice(["", "", "(?m)", "(?s)", "(?i)"]) + pattern(rng, [*ATOMS, r"\A", r"\Z"], openings) for _ in range(30)
    ]
    trials = trials_of(sources, lambda source: regex_strings(source, dialect("python"), start=start, end=end), rng)

    assert disagreements(trials, [bool(call(source, text)) for source, _, text in trials]) == []
    assert sum(allowed.sure.accepts(text) == allowed.may.accepts(text) for _, allowed, text in trials) > 0.9 * len(
        trials
    )


@pytest.mark.skipif(not shutil.which("node"), reason="needs node")
def test_javascript_patterns_agree_with_node():
    rng = random.Random(2)
    sources = [pattern(rng, [*ATOMS, "[^]"], ["(", "(?:", "(?=", "(?!"]) for _ in range(30)]
    trials = trials_of(sources, lambda source: regex_strings(source, dialect("javascript")), rng)
    code = "console.log(JSON.stringify(JSON.parse(fs.readFileSync(0)).map(([p, t]) => RegExp(p).test(t))))"
    given = json.dumps([(source, text) for source, _, text in trials])

    done = subprocess.run(["node", "-e", code], input=given, capture_output=True, text=True, check=True)

    assert disagreements(trials, json.loads(done.stdout)) == []


def in_bash(test, trials):
    code = f"while IFS= read -rd '' p && IFS= read -rd '' value; do {test} && echo 1 || echo 0; done"
    given = "".join(f"{source}\0{text}\0" for source, _, text in trials)
    done = subprocess.run(["bash", "-c", code], input=given, capture_output=True, text=True, check=True)
    return [line == "1" for line in done.stdout.split()]


def test_extended_patterns_agree_with_bash():
    rng = random.Random(3)
    atoms = [*POSIX_ATOMS[:-2], "[[:alnum:]]", r"[\w]"]
    sources = [rng.choice(["", "^"]) + f"({pattern(rng, atoms, ['('])})" + rng.choice(["", "$"]) for _ in range(25)]
    trials = trials_of(sources, lambda source: regex_strings(source, dialect("extended")), rng)

    assert disagreements(trials, in_bash("[[ $value =~ $p ]]", trials)) == []


def test_globs_agree_with_bash():
    rng = random.Random(4)
    atoms = ["a", "-", ".", "/", "*", "?", "[!a-z]", "[a1.-]", "[[:digit:]]", "+([ab])", "@(a|b1)", "!(a)", r"\*"]
    trials = trials_of(["".join(rng.choices(atoms, k=rng.randint(1, 3))) for _ in range(60)], glob_strings, rng)

    assert disagreements(trials, in_bash("[[ $value == $p ]]", trials)) == []


def test_meet_join_and_complement_are_those_of_sets():
    rng = random.Random(5)
    sets = [
        regex_strings(pattern(rng, POSIX_ATOMS, ["("], 1), dialect("python"), start=True, end=True) for _ in range(20)
    ]
    sets += [listing(["a", "-1"]), listing(["a", ""])]
    for _ in range(40):
        first, second = rng.sample(sets, 2)
        found = (first, second, meet(first, second), either(first, second), all_but(first))
        for text in samples(rng, first, 10):
            one, other, met, joined, rest = (spelt_out(each).may.accepts(text) for each in found)
            assert (met, joined, rest) == (one and other, one or other, not one)
        assert either(first, second) == either(second, either(first, first))


@pytest.mark.parametrize(
    ("reshape", "real"),
    [
        (trimmed(), lambda text: [text.strip()]),
        (field("/"), lambda text: text.split("/")),
        (replaced(automata.symbols("-"), ""), lambda text: [text.replace("-", "")]),
        (replaced(automata.symbols(" ;"), "-"), lambda text: [re.sub("[ ;]", "-", text)]),
    ],
)
def test_a_value_made_from_an_argument_stays_in_its_set(reshape, real):
    rng = random.Random(6)
    for _ in range(20):
        allowed = regex_strings(pattern(rng, ATOMS, ["("], 1), dialect("python"), start=True)
        for text in samples(rng, allowed):
            if allowed.may.accepts(text):
                assert all(map(reshape.forward(allowed).may.accepts, real(text)))
            if reshape.backward and allowed.may.accepts(real(text)[0]):
                assert reshape.backward(allowed).may.accepts(text)


@pytest.mark.parametrize("source", ["(", "[a", r"\X", "(a|b)*a(a|b){12}", "((a{9}){9}){9}{9}", "a" * 5000])
def test_a_pattern_that_is_broken_or_too_large_checks_nothing(source):
    allowed = regex_strings(source, dialect("python"), start=True, end=True)

    assert (allowed.may, allowed.sure) == (automata.ANYTHING, automata.NOTHING)


@pytest.mark.parametrize("name", guard_data()["hazards"])
def test_each_hazard_has_a_real_example(name):
    assert hazard(name).strings.accepts(witness(ANY, hazard(name)))
    assert all(map(hazard(name).strings.accepts, hazard(name).examples[:1]))
