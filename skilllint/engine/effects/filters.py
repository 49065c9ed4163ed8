"""What a command prints, as far as arguments, scratch paths and downloads pass through it."""

import re
from collections.abc import Callable
from functools import lru_cache

from skilllint.catalogue.credentials import store_at
from skilllint.catalogue.match import Match, values_of
from skilllint.catalogue.readers import found_below
from skilllint.engine.domain.automata import alphabet, symbols
from skilllint.engine.domain.patterns import dialect, regex_strings, single_symbols
from skilllint.engine.domain.reshaping import only
from skilllint.engine.domain.spelling import Line, concatenated, reworded
from skilllint.engine.domain.values import REST, Value, join, taint
from skilllint.engine.effects.files import recall
from skilllint.engine.effects.matching import with_replaced
from skilllint.engine.effects.paths import absolute, name_of, normal, parent_of, resolved
from skilllint.engine.effects.secret_steps import stores_named
from skilllint.engine.machine.contents import part_of
from skilllint.engine.machine.machine import Machine
from skilllint.engine.machine.scopes import from_environment
from skilllint.model.holes import (
    FILE_NAME,
    INERT,
    NUMBER,
    REMOTE,
    SCRATCH,
    UNKNOWN,
    is_known,
)
from skilllint.model.regexes import regex

READING_FILTERS = ("jq", "printenv")  # working out what these print notes an input or a variable as read

_FIXED = {"number": NUMBER, "name": FILE_NAME, "remote": REMOTE}
_ONLY_MATCHES = regex(r"[-EP]*o[-EP]*")
_SED_DELETION = regex(r"s(\W)(.+)\1([\w.-]?)\1g")
_JQ_NO_INPUT = regex(r"--null-input|-[a-z]*n[a-z]*")
_JQ_KEY = regex(r"""(?<![\w\]).$])\.(?:([A-Za-z_]\w*)|\[?"([^"]+)"\]?)""")
_JQ_DEFAULT = regex(r"""\?|//\s*(?:"[^"]*"|[\w.$]+|\[\]|\{\})|\[\]""")
_JQ_TEMPLATE = regex(r'\s*@sh\s*"(.*)"\s*', re.S)
_JQ_INSERTION = regex(r"\\\(((?:[^()]|\([^()]*\))*)\)")
_JQ_NUMBER = regex(r"\|\s*(?:tonumber|length|floor|numbers)\s*$")
JQ_PATTERN = regex(r'\btest\("((?:[^"\\]|\\.)*)"\)')


def output_of(m: Machine, match: Match, words: Line, stdin: Value) -> Value:
    if match.output in _FIXED:
        return _FIXED[match.output]
    if match.output == "decoded":
        return m.decoded(input_of(m, match, stdin))
    if values_of(match, "url"):
        return REMOTE
    if not match.output:
        in_scratch = words[0] == "find" and _lists_scratch(words)
        return f"{words[1]}/{FILE_NAME}" if in_scratch else join(_stores_listed(match, words) or [UNKNOWN])
    if match.output == "words":
        return m.derived(" ".join(words), UNKNOWN, *words)
    return _FILTERS.get(match.name, _any_filter)(m, words, input_of(m, match, stdin))


def _stores_listed(match: Match, words: Line) -> list[str]:
    """The paths that a listing prints, if one lies in a credential store. Whoever is given them may read it."""
    if match.name == "find":
        prints = {"-printf", "-ls", "-exec", "-execdir"}.isdisjoint(words)
        paths = [path for start in values_of(match, "path") if prints for path in found_below(start, words)]
    elif match.name == "ls" and not any(re.match(r"-\w*[lgno]", word) for word in words):
        paths = [path for path in values_of(match, "path") if "*" in path]
    else:
        return []
    return paths if any(map(store_at, paths)) else []


def _lists_scratch(words: Line) -> bool:
    """Whether it prints whole paths, from one scratch folder, without following links."""
    is_alone = len(words) > 1 and all(word.startswith(("-", "(", "!")) for word in words[2:3])
    return is_alone and words[1].startswith(SCRATCH) and {"-printf", "-exec", "-execdir", "-follow"}.isdisjoint(words)


def input_of(m: Machine, match: Match, stdin: Value) -> Value:
    files = [path for path in values_of(match, "path") if path not in ("-", "/dev/stdin")]
    return join([recall(m, path) or UNKNOWN for path in files]) if files else stdin


def _any_filter(m: Machine, words: Line, fed: Value) -> Value:
    return m.derived(" ".join(words), fed)


def _some_lines(m: Machine, words: Line, fed: Value) -> Value:
    """A listing of a credential store is still one when it is sorted or cut short."""
    return fed if not taint(fed) and any(stores_named(fed)) else _any_filter(m, words, fed)


def _operand(words: Line) -> str:
    for word in words[1:]:
        if not word.startswith("-"):
            return word
    return UNKNOWN


def _unchanged(m: Machine, words: Line, fed: Value) -> Value:
    return fed if all(not word.startswith("-") or word in ("-", "-a") for word in words) else _any_filter(m, words, fed)


def _real_path(m: Machine, words: Line, fed: Value) -> Value:
    paths = absolute(m, _operand(words))
    found = [normal(path) if path.startswith(("/", "~")) or not path.isascii() else UNKNOWN for path in paths]
    if any(word.startswith("--relative") for word in words):
        return m.derived("relative", UNKNOWN, *found)
    return resolved(m, join(found))


def _base_name(m: Machine, words: Line, fed: Value) -> Value:
    return name_of(m, _operand(words)) if len(words) == 2 else m.derived("basename", UNKNOWN, *words)


def _substituted(m: Machine, words: Line, fed: Value) -> Value:
    """`sed 's/[^a-z]//g'` leaves only what is harmless."""
    deletion = _SED_DELETION.fullmatch(_operand(words))
    if deletion and taint(fed) and (old := single_symbols(deletion[2], dialect("extended"))):
        return with_replaced(m, fed, old & ~symbols("\n"), deletion[3], "sed")  # which never sees a line break
    return m.derived(" ".join(words), fed, taint(_operand(words)))  # the replacement may hold an argument


def _from_environment(m: Machine, words: Line, fed: Value) -> Value:
    return from_environment(m, _operand(words))


def _translated(m: Machine, words: Line, fed: Value) -> Value:
    """`tr -cd a-z` and `tr -c a-z _` leave only some characters, and `tr -d` all but some."""
    if not taint(fed):
        return _any_filter(m, words, fed)
    flags = "".join(word for word in words[1:] if word.startswith("-")).lower().replace("--delete", "-d")
    listed, *others = [word for word in words[1:] if not word.startswith("-")] or [""]
    new = "" if "d" in flags else others[0] if others and len(others[0]) == 1 else None
    old = single_symbols(f"[{'^' * ('c' in flags)}{listed}]", dialect("perl")) if is_known(listed) else 0
    if not old or new is None or listed.startswith("^"):
        return _any_filter(m, words, fed)
    return with_replaced(m, fed, old, new, " ".join(words))


def _searched(m: Machine, words: Line, fed: Value) -> Value:
    """`grep -o '[0-9]*'` prints only what matches, so no other characters."""
    if not taint(fed):
        return _any_filter(m, words, fed)
    flags = "".join([word for word in words[1:] if word.startswith("-")])
    patterns = [word for word in words[1:] if not word.startswith("-")]
    if not (_ONLY_MATCHES.fullmatch(flags) and len(patterns) == 1 and is_known(patterns[0])):
        return _any_filter(m, words, fed)
    syntax = dialect("perl" if "P" in flags else "extended" if "E" in flags else "basic")
    kept = alphabet(regex_strings(patterns[0], syntax, start=True, end=True).may) | symbols("\n")
    return m.derived(" ".join(words), fed, reshape=only(kept))


def jq_query(words: Line) -> tuple[str, list[str]]:
    """The filter, with any key that is passed by `--arg` written out, and the values that are passed to it."""
    starts = [index for index, word in enumerate(words[:-2]) if word in ("--arg", "--argjson")]
    passed = {index + offset for index in starts for offset in (1, 2)}
    query = _operand(tuple([word for index, word in enumerate(words) if index not in passed]) if starts else words)
    for index in starts:
        if is_known(words[index + 2]):
            query = query.replace(f"[${words[index + 1]}]", f'["{words[index + 2]}"]')
    return query, [words[index + 2] for index in starts]


def _queried(m: Machine, words: Line, fed: Value) -> Value:
    query, given = jq_query(words)
    if any(word not in given for word in filter(_JQ_NO_INPUT.fullmatch, words)):
        variable = m.world.provisions.argument_variable
        if not variable or f"env.{variable}" not in query.replace("$ENV", "env"):
            return concatenated((query, m.derived(query, *given)))
        fed, query = m.process.env.get(variable), query.partition(variable)[2]

    def take(text: str) -> Value:
        data = jq_input(m, text)
        if data == "{}":
            return ""
        if template := _JQ_TEMPLATE.fullmatch(query):  # assignments for `eval`
            parts: list[Value] = list(_JQ_INSERTION.split(template[1]))
            parts[1::2] = [_selected(m, data, f"@sh {inner}", given) for inner in parts[1::2]]
            return concatenated(parts)
        return _selected(m, data, query, given)

    return reworded(fed, take)


def jq_input(m: Machine, text: str) -> str:
    """`${ARGUMENTS:-{}}` ends one brace early."""
    data = text.strip()
    return data.removesuffix("}") if data.removesuffix("}") in m.arguments else data


@lru_cache(maxsize=256)
def _jq_parts(query: str) -> tuple[str, tuple[str, ...]]:
    """The filter without its defaults, and the keys that it names."""
    keys = tuple(plain or quoted for plain, quoted in _JQ_KEY.findall(query))
    bare = _JQ_DEFAULT.sub("", query).replace("@sh", "").strip(" |\n")
    return bare, keys or (() if query.strip() == "." else (REST,))


def _selected(m: Machine, data: str, query: str, given: list[str]) -> Value:
    """A filter's first key names the argument that it takes. If it does more, it takes a part that is checked apart."""
    bare, keys = _jq_parts(query)
    parts = [part_of(m, data, key) for key in keys] if data in m.arguments else [m.derived(query, data)]
    patterns = JQ_PATTERN.findall(query) if "select(" in query else []
    if _JQ_NUMBER.search(query):
        return NUMBER
    if patterns and parts and parts[0] in m.arguments:
        selected = regex_strings(patterns[0].replace("\\\\", "\\"), dialect("perl"))
        return m.arguments.narrowed(m.derived(query, parts[0]), selected)
    taken = concatenated(parts or [data])
    if parts and not _JQ_KEY.fullmatch(bare.removesuffix("| tostring").rstrip()):
        taken = m.derived(" ".join((bare, *given)), taken)
    if "@sh" in query:
        taken = f"'{m.derived('@sh', taken, quoted=True)}'"
    return concatenated((taken, taint(*given)))


def _printed(m: Machine, words: Line, fed: Value) -> Value:
    return " ".join(words[1:])


_FILTERS: dict[str, Callable[[Machine, Line, Value], Value]] = {
    **dict.fromkeys(("head", "sort", "tail", "uniq"), _some_lines),
    "basename": _base_name,
    "cat": _unchanged,
    "dirname": lambda m, words, fed: parent_of(m, _operand(words)),
    "echo": _printed,
    "expr": lambda m, words, fed: m.derived("expr", *words),
    "getopt": lambda m, words, fed: '"$@"' if taint(*words) else INERT,  # the same arguments, quoted for `eval set`
    "grep": _searched,
    "jq": _queried,
    "printenv": _from_environment,
    "printf": _printed,
    "readlink": _real_path,
    "realpath": _real_path,
    "sed": _substituted,
    "tee": _unchanged,
    "tr": _translated,
}
