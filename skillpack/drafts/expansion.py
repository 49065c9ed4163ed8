"""What a word means to bash: its quotes removed, and its variables replaced by their values or by marks."""

import re
from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

from skillpack.drafts.marks import MARK, WordSource, names_in
from skillpack.drafts.plan import PlainWord, Unfit
from skillpack.drafts.strict_shell import NEEDS_SHELL

_VARIABLE = re.compile(r"\$(?:([A-Za-z_]\w*)|\{([A-Za-z_]\w*)\})", re.ASCII)
_OTHER_EXPANSION = re.compile(r"`|\$[\w{(\[@*#?$!-]")
_UNQUOTED_EXPANSION = re.compile(r"""[<>]\(|\$['"]""")
_ESCAPE_IN_QUOTES = re.compile(r'\\[$`"\\\n]')
_BRACKET = re.compile(r"""'[^']*'|"(?:[^"\\]|\\.)*"|\\.|[()]""", re.DOTALL)
_BRACES = re.compile(r"\{[^{}]*(,|\.\.)[^{}]*\}")
_WILDCARD = re.compile(r"[*?]|\[.+\]")
_HOME = re.compile(r"~[\w-]*(/|$)", re.ASCII)


class Value(NamedTuple):
    text: str
    home: bool = False
    is_one_word: bool = True  # even without quotes


class Part(NamedTuple):
    kind: Literal["text", "variable", "command"]
    text: str
    quoted: bool


Lookup = Callable[[Part], Value]


def expanded(source: str, look_up: Lookup, *, assigned: bool = False) -> PlainWord:
    """One word. If it is `assigned` to a variable, bash neither splits it nor takes it for a wildcard."""
    parts = list(_parts(source))
    text = bare = ""  # `bare` has an underscore for each character that means only itself
    home = split = False
    for part in parts:
        value = Value(part.text) if part.kind == "text" else look_up(part)
        is_active = not part.quoted and (part.kind == "text" or not assigned)
        if is_active and part.kind != "text":
            if not value.is_one_word or " " in value.text or (len(parts) == 1 and not value.text):
                raise Unfit(NEEDS_SHELL + f"splitting `${part.text}` into words")
            split = len(parts) == 1 and bool(MARK.fullmatch(value.text) and names_in(value.text, WordSource.OUTPUT))
        if value.home and text:
            raise Unfit(NEEDS_SHELL + "the home folder in the middle of a word")
        home |= value.home
        text += value.text
        inert = "." if not is_active else r"[^*?\[\]]" if part.kind != "text" else "\0"
        bare += re.sub(inert, "_", value.text, flags=re.DOTALL)
    home |= source.startswith("~")
    if (_BRACES.search(bare) and not assigned) or re.search(r"[=:]~", bare) or (home and not _HOME.match(text)):
        raise Unfit(NEEDS_SHELL + "brace or tilde expansion")
    if not MARK.sub("", text).isprintable():
        raise Unfit("has a line break or a control character in a word")
    glob = bool(_WILDCARD.search(bare)) and "://" not in text and not assigned
    if glob and (_WILDCARD.match(bare) or re.findall(r"[*?\[]", bare) != re.findall(r"[*?\[]", text)):
        raise Unfit(NEEDS_SHELL + "a wildcard that is partly quoted, or whose matches could be taken for options")
    return PlainWord(text, home, glob, split)


def _parts(source: str) -> Iterator[Part]:
    at, quoted = 0, False
    while at < len(source):
        letter, end = source[at], at + 1
        if letter == '"':
            quoted = not quoted
            yield Part("text", "", True)
        elif letter == "'" and not quoted and "'" in source[end:]:
            end = source.index("'", end) + 1
            yield Part("text", source[at + 1 : end - 1], True)
        elif letter == "\\" and source[end:] and (not quoted or _ESCAPE_IN_QUOTES.match(source, at)):
            end += 1
            yield Part("text", source[at + 1].replace("\n", ""), True)
        elif variable := _VARIABLE.match(source, at):
            end = variable.end()
            yield Part("variable", variable[1] or variable[2], quoted)
        elif source.startswith("$(", at) and not source.startswith("$((", at):
            end = _closing(source, at)
            yield Part("command", source[at + 2 : end - 1], quoted)
        elif _OTHER_EXPANSION.match(source, at) or (not quoted and _UNQUOTED_EXPANSION.match(source, at)):
            raise Unfit(NEEDS_SHELL + "a substitution other than `$NAME` or `$(...)`")
        else:
            yield Part("text", letter, quoted)
        at = end


def _closing(source: str, start: int) -> int:
    depth = 0
    for found in _BRACKET.finditer(source, start):
        depth += {"(": 1, ")": -1}.get(found[0], 0)
        if not depth:
            return found.end()
    raise Unfit(NEEDS_SHELL + "a substitution whose end isn't clear")
