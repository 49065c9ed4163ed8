"""What a command prints, as far as arguments, scratch paths and downloads pass through it."""

import re
from collections.abc import Callable

from skilllint.analysis.catalogue.match import Match
from skilllint.analysis.flow.collections import part_of
from skilllint.analysis.flow.guards import checks_on, finds_strays, pattern_test
from skilllint.analysis.flow.machine import Machine
from skilllint.analysis.flow.paths import absolute, name_of, normal, parent_of
from skilllint.analysis.flow.roles import recall, values_of
from skilllint.analysis.flow.spelling import Line, joined, reworded
from skilllint.analysis.flow.values import MAYBE, NO_CHECKS, REST, Test, Value, either, marks
from skilllint.analysis.text import ARGUMENT, CHECKED, DECODED, ENVIRONMENT, INERT, NUMBER, REMOTE, SCRATCH, UNKNOWN

_FIXED = {"number": NUMBER, "decoded": DECODED, "remote": REMOTE}
_SED_DELETION = re.compile(r"s(\W)(.+)\1[\w.-]?\1g")
_JQ_KEY = re.compile(r"""(?<![\w\]).$])\.(?:([A-Za-z_]\w*)|\[?"([^"]+)"\]?)""")
_JQ_NUMBER = re.compile(r"\|\s*(?:tonumber|length|floor|numbers)\s*$")
_JQ_PATTERN = re.compile(r'\btest\("((?:[^"\\]|\\.)*)"\)')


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
    return either([recall(m, path) or UNKNOWN for path in files]) if files else stdin


def _any_filter(m: Machine, words: Line, fed: Value) -> Value:
    return m.derived(" ".join(words), fed)


def _operand(words: Line) -> str:
    return next((word for word in words[1:] if not word.startswith("-")), UNKNOWN)


def _unchanged(m: Machine, words: Line, fed: Value) -> Value:
    return fed if all(not word.startswith("-") or word in ("-", "-a") for word in words) else _any_filter(m, words, fed)


def _real_path(m: Machine, words: Line, fed: Value) -> Value:
    paths = absolute(m, _operand(words))
    return either([normal(path) if path.startswith("/") or not path.isascii() else UNKNOWN for path in paths])


def _base_name(m: Machine, words: Line, fed: Value) -> Value:
    return name_of(m, _operand(words)) if len(words) == 2 else m.derived("basename", UNKNOWN, *words)


def _substituted(m: Machine, words: Line, fed: Value) -> Value:
    """`sed 's/[^a-z]//g'` leaves only what is harmless."""
    deletion = _SED_DELETION.fullmatch(_operand(words))
    if deletion and finds_strays(deletion[2]) and ARGUMENT.search(marks(fed)):
        return CHECKED
    return m.derived(" ".join(words), fed, marks(_operand(words)))  # the replacement may hold an argument


def _from_environment(m: Machine, words: Line, fed: Value) -> Value:
    return m.process.env.get(_operand(words), ENVIRONMENT)


def _translated(m: Machine, words: Line, fed: Value) -> Value:
    flags = "".join(word for word in words[1:] if word.startswith("-"))
    keeps_only = "c" in flags.lower() and finds_strays(f"[^{_operand(words)}]")
    return CHECKED if keeps_only and marks(fed) else _any_filter(m, words, fed)


def _queried(m: Machine, words: Line, fed: Value) -> Value:
    """A jq filter's first key names the argument that it takes from the input."""
    given = [words[index + 2] for index, word in enumerate(words[:-2]) if word in ("--arg", "--argjson")]
    rest = [
        word for index, word in enumerate(words) if not {"--arg", "--argjson"} & set(words[max(index - 2, 0) : index])
    ]
    query = _operand(tuple(rest))
    if any(word == "--null-input" or re.fullmatch(r"-[a-z]*n[a-z]*", word) for word in rest):
        if "env.LUCIA_SKILL_ARGS" not in query.replace("$ENV", "env"):
            return joined((query, m.derived(query, *given)))
        fed, query = m.process.env.get("LUCIA_SKILL_ARGS"), query.partition("LUCIA_SKILL_ARGS")[2]
    keys = [bare or quoted for bare, quoted in _JQ_KEY.findall(query)] or ([] if query.strip() == "." else [REST])

    def take(text: str) -> Value:
        data = text.strip()
        if data.removesuffix("}") in m.arguments:  # `${LUCIA_SKILL_ARGS:-{}}` ends one brace early
            data = data.removesuffix("}")
        if data == "{}":
            return ""
        parts = [part_of(m, data, key) for key in keys] if data in m.arguments else [m.derived(query, data)]
        patterns = _JQ_PATTERN.findall(query) if "select(" in query else []
        if _JQ_NUMBER.search(query) or any(pattern_test(p, parts[0] if parts else data).true for p in patterns):
            return CHECKED
        taken = joined(parts or [data])
        return joined((m.derived("@sh", taken, quoted=True) if "@sh" in query else taken, marks(*given)))

    return reworded(fed, take)


def _printed(m: Machine, words: Line, fed: Value) -> Value:
    return " ".join(words[1:])


_FILTERS: dict[str, Callable[[Machine, Line, Value], Value]] = {
    "basename": _base_name,
    "cat": _unchanged,
    "dirname": lambda m, words, fed: parent_of(m, _operand(words)),
    "echo": _printed,
    "expr": lambda m, words, fed: m.derived("expr", *words),
    "getopt": lambda m, words, fed: '"$@"' if marks(*words) else INERT,  # the same arguments, quoted for `eval set`
    "jq": _queried,
    "printenv": _from_environment,
    "printf": _printed,
    "readlink": _real_path,
    "realpath": _real_path,
    "sed": _substituted,
    "tee": _unchanged,
    "tr": _translated,
}


def status_of(match: Match, words: Line, stdin: Value) -> Value:
    """`grep` on an argument is a guard like any other pattern."""
    patterns = values_of(match, "pattern")
    if match.name not in ("grep", "egrep") or not patterns:
        return MAYBE
    flags = "".join(word for word in words[1:] if word.startswith("-") and not word.startswith("--"))
    whole = "x" in flags or "--line-regexp" in words
    if whole and "F" in flags and not marks(stdin):
        return Test(checks_on(either(patterns)), NO_CHECKS)  # the argument is one of the input's lines
    if values_of(match, "path"):
        return MAYBE
    test = pattern_test(either(patterns), stdin, start=whole, end=whole)
    return Test(test.false, test.true) if "v" in flags else test
