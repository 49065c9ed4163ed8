"""What a command prints, as far as arguments, scratch paths and downloads pass through it."""

import re
from collections.abc import Callable
from itertools import product

from skilllint.catalogue.match import Match, values_of
from skilllint.engine.domain.checks import both
from skilllint.engine.domain.guards import checks_on, finds_strays, pattern_test
from skilllint.engine.domain.spelling import Line, concatenated, reworded, texts
from skilllint.engine.domain.values import MAYBE, NO_CHECKS, REST, Truth, Value, join, taint
from skilllint.engine.effects.files import recall
from skilllint.engine.effects.paths import absolute, name_of, normal, parent_of
from skilllint.engine.machine.contents import part_of
from skilllint.engine.machine.machine import Machine
from skilllint.engine.machine.scopes import from_environment
from skilllint.model.holes import (
    ARGUMENT,
    CHECKED,
    DECODED,
    INERT,
    NUMBER,
    REMOTE,
    SCRATCH,
    UNKNOWN,
    is_known,
)

_FIXED = {"number": NUMBER, "decoded": DECODED, "remote": REMOTE}
_SED_DELETION = re.compile(r"s(\W)(.+)\1[\w.-]?\1g")
_JQ_KEY = re.compile(r"""(?<![\w\]).$])\.(?:([A-Za-z_]\w*)|\[?"([^"]+)"\]?)""")
_JQ_DEFAULT = re.compile(r"""\?|//\s*(?:"[^"]*"|[\w.$]+|\[\]|\{\})|\[\]""")
_JQ_TEMPLATE = re.compile(r'\s*@sh\s*"(.*)"\s*', re.S)
_JQ_INSERTION = re.compile(r"\\\(((?:[^()]|\([^()]*\))*)\)")
_JQ_NUMBER = re.compile(r"\|\s*(?:tonumber|length|floor|numbers)\s*$")
_JQ_PATTERN = re.compile(r'\btest\("((?:[^"\\]|\\.)*)"\)')
_JQ_TESTED = re.compile(rf'(?:^|[\s(])\.(\w+)\s*\|\s*(?:type\s*==\s*"string"\s+and\s+)?{_JQ_PATTERN.pattern}')
_JQ_ALTERNATIVE = re.compile(r"\b(?:or|not|if|false)\b|//|,")
_BASIC_OPERATOR = re.compile(r"\\([(){}|+?])")  # a basic regular expression writes these with a backslash


def output_of(m: Machine, match: Match, words: Line, stdin: Value) -> Value:
    if match.output == "scratch":
        return m.scratch()
    if match.output in _FIXED:
        return _FIXED[match.output]
    if values_of(match, "url"):
        return REMOTE
    if not match.output:
        in_scratch = words[0] == "find" and any(word.startswith(SCRATCH) for word in words[1:2])
        return f"{words[1]}/{UNKNOWN}" if in_scratch else UNKNOWN
    return _FILTERS.get(match.name, _any_filter)(m, words, input_of(m, match, stdin))


def input_of(m: Machine, match: Match, stdin: Value) -> Value:
    files = [path for path in values_of(match, "path") if path not in ("-", "/dev/stdin")]
    return join([recall(m, path) or UNKNOWN for path in files]) if files else stdin


def _any_filter(m: Machine, words: Line, fed: Value) -> Value:
    return m.derived(" ".join(words), fed)


def _operand(words: Line) -> str:
    return next((word for word in words[1:] if not word.startswith("-")), UNKNOWN)


def _unchanged(m: Machine, words: Line, fed: Value) -> Value:
    return fed if all(not word.startswith("-") or word in ("-", "-a") for word in words) else _any_filter(m, words, fed)


def _real_path(m: Machine, words: Line, fed: Value) -> Value:
    paths = absolute(m, _operand(words))
    return join([normal(path) if path.startswith("/") or not path.isascii() else UNKNOWN for path in paths])


def _base_name(m: Machine, words: Line, fed: Value) -> Value:
    return name_of(m, _operand(words)) if len(words) == 2 else m.derived("basename", UNKNOWN, *words)


def _substituted(m: Machine, words: Line, fed: Value) -> Value:
    """`sed 's/[^a-z]//g'` leaves only what is harmless."""
    deletion = _SED_DELETION.fullmatch(_operand(words))
    if deletion and finds_strays(deletion[2]) and ARGUMENT.search(taint(fed)):
        return CHECKED
    return m.derived(" ".join(words), fed, taint(_operand(words)))  # the replacement may hold an argument


def _from_environment(m: Machine, words: Line, fed: Value) -> Value:
    return from_environment(m, _operand(words))


def _translated(m: Machine, words: Line, fed: Value) -> Value:
    flags = "".join(word for word in words[1:] if word.startswith("-"))
    keeps_only = "c" in flags.lower() and finds_strays(f"[^{_operand(words)}]")
    return CHECKED if keeps_only and taint(fed) else _any_filter(m, words, fed)


def _jq_query(words: Line) -> tuple[str, list[str]]:
    """The filter, with any key that is passed by `--arg` written out, and the values that are passed to it."""
    starts = [index for index, word in enumerate(words[:-2]) if word in ("--arg", "--argjson")]
    query = _operand(tuple(word for index, word in enumerate(words) if not {index - 1, index - 2} & set(starts)))
    for index in starts:
        if is_known(words[index + 2]):
            query = query.replace(f"[${words[index + 1]}]", f'["{words[index + 2]}"]')
    return query, [words[index + 2] for index in starts]


def _queried(m: Machine, words: Line, fed: Value) -> Value:
    query, given = _jq_query(words)
    if any(word == "--null-input" or re.fullmatch(r"-[a-z]*n[a-z]*", word) for word in words if word not in given):
        variable = m.world.provisions.argument_variable
        if not variable or f"env.{variable}" not in query.replace("$ENV", "env"):
            return concatenated((query, m.derived(query, *given)))
        fed, query = m.process.env.get(variable), query.partition(variable)[2]

    def take(text: str) -> Value:
        data = _jq_input(m, text)
        if data == "{}":
            return ""
        if template := _JQ_TEMPLATE.fullmatch(query):  # assignments for `eval`
            parts: list[Value] = list(_JQ_INSERTION.split(template[1]))
            parts[1::2] = [_selected(m, data, f"@sh {inner}", given) for inner in parts[1::2]]
            return concatenated(parts)
        return _selected(m, data, query, given)

    return reworded(fed, take)


def _jq_input(m: Machine, text: str) -> str:
    """`${ARGUMENTS:-{}}` ends one brace early."""
    data = text.strip()
    return data.removesuffix("}") if data.removesuffix("}") in m.arguments else data


def _selected(m: Machine, data: str, query: str, given: list[str]) -> Value:
    """A filter's first key names the argument that it takes. If it does more, it takes a part that is checked apart."""
    bare = _JQ_DEFAULT.sub("", query).replace("@sh", "").strip(" |\n")
    keys = [plain or quoted for plain, quoted in _JQ_KEY.findall(query)] or ([] if query.strip() == "." else [REST])
    parts = [part_of(m, data, key) for key in keys] if data in m.arguments else [m.derived(query, data)]
    patterns = _JQ_PATTERN.findall(query) if "select(" in query else []
    if _JQ_NUMBER.search(query) or any(pattern_test(p, parts[0] if parts else data).true for p in patterns):
        return CHECKED
    taken = concatenated(parts or [data])
    if parts and not _JQ_KEY.fullmatch(bare.removesuffix("| tostring").rstrip()):
        taken = m.derived(" ".join((bare, *given)), taken)
    return concatenated((m.derived("@sh", taken, quoted=True) if "@sh" in query else taken, taint(*given)))


def _printed(m: Machine, words: Line, fed: Value) -> Value:
    return " ".join(words[1:])


_FILTERS: dict[str, Callable[[Machine, Line, Value], Value]] = {
    "basename": _base_name,
    "cat": _unchanged,
    "dirname": lambda m, words, fed: parent_of(m, _operand(words)),
    "echo": _printed,
    "expr": lambda m, words, fed: m.derived("expr", *words),
    "getopt": lambda m, words, fed: '"$@"' if taint(*words) else INERT,  # the same arguments, quoted for `eval set`
    "jq": _queried,
    "printenv": _from_environment,
    "printf": _printed,
    "readlink": _real_path,
    "realpath": _real_path,
    "sed": _substituted,
    "tee": _unchanged,
    "tr": _translated,
}


def status_of(m: Machine, match: Match, words: Line, stdin: Value) -> Value:
    """A command that matches an argument against a pattern is a guard like any other."""
    return _GUARDS[match.name](m, match, words, stdin) if match.name in _GUARDS else MAYBE


def _short_flags(words: Line) -> str:
    return "".join(word for word in words[1:] if word.startswith("-") and not word.startswith("--"))


def _grep_test(m: Machine, match: Match, words: Line, stdin: Value) -> Value:
    patterns, flags = values_of(match, "pattern"), _short_flags(words)
    if not patterns:
        return MAYBE
    whole = "x" in flags or "--line-regexp" in words
    if whole and "F" in flags and not taint(stdin):
        return Truth(checks_on(join(patterns)), NO_CHECKS)  # the argument is one of the input's lines
    if values_of(match, "path"):
        return MAYBE
    if match.name == "grep" and set("EP").isdisjoint(flags):
        patterns = [_BASIC_OPERATOR.sub(r"\1", pattern) for pattern in patterns]
    test = pattern_test(join(patterns), stdin, start=whole, end=whole)
    return Truth(test.false, test.true) if "v" in flags else test


def _expr_test(m: Machine, match: Match, words: Line, stdin: Value) -> Value:
    match words[1:]:
        case (subject, ":", pattern) | ("match", subject, pattern):
            return pattern_test(_BASIC_OPERATOR.sub(r"\1", pattern), subject, start=True)
    return MAYBE


def _jq_test(m: Machine, match: Match, words: Line, stdin: Value) -> Value:
    """`jq -e '.name | test("^[a-z]+$")'` fails unless every such test passes."""
    if "e" not in _short_flags(words) or values_of(match, "path"):
        return MAYBE
    query = _jq_query(words)[0]
    if _JQ_ALTERNATIVE.search(_JQ_PATTERN.sub("", query)):
        return MAYBE
    inputs = [data for text in texts(stdin) if (data := _jq_input(m, text)) in m.arguments]
    checks = NO_CHECKS
    for (key, pattern), data in product(_JQ_TESTED.findall(query), inputs):
        checks = both(checks, pattern_test(pattern.replace("\\\\", "\\"), part_of(m, data, key)).true or NO_CHECKS)
    return Truth(checks, NO_CHECKS)


_GUARDS = {"grep": _grep_test, "egrep": _grep_test, "expr": _expr_test, "jq": _jq_test}
