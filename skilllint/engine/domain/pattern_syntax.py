"""Reads regular expressions and globs into one kind of tree. rules/guards.toml says how the dialects differ.

What we can't describe exactly, such as a back-reference, becomes `Between` two trees. Syntax that we don't know raises
`UnreadableError`, and the pattern then checks nothing.
"""

import re
import string
from functools import cache
from typing import TypeAlias

from skilllint.engine import limits
from skilllint.engine.domain.automata import EVERY, OTHER, in_both_cases, symbols
from skilllint.model.holes import HOLE, NUMBER
from skilllint.model.records import NamedTuple, record

Tree: TypeAlias = "Chars | Sequence | Either | Repeat | Ahead | Start | Between"


class Dialect(NamedTuple):
    lenient_ends: tuple[str, ...] = ()  # anchors that also match before a final line break
    strict_ends: tuple[str, ...] = ()
    starts: tuple[str, ...] = ()  # besides `^`
    line_breaks: str = ""  # which `.` doesn't match
    spaces: str = " \t\n\r\f\v"
    posix: bool = False  # no `\d`, and in brackets a backslash is itself
    named_classes: bool = False  # `[[:alpha:]]`
    basic: bool = False  # groups, counts and `|` are written with a backslash
    empty_brackets: bool = False  # `[]` matches nothing, and `[^]` anything


class Chars(NamedTuple):
    may: int
    sure: int


_NO_CHAR = Chars(0, 0)


@record
class Sequence:
    parts: tuple[Tree, ...]


@record
class Either:
    options: tuple[Tree, ...]


class Repeat(NamedTuple):
    body: Tree
    least: int = 0
    most: int | None = None


@record
class Ahead:
    body: Tree
    wanted: bool = True


@record
class Start:
    of_line: bool = False


@record
class Between:
    may: Tree
    sure: Tree = _NO_CHAR


class UnreadableError(Exception):
    pass


def _exact(chars: str) -> Chars:
    return Chars(symbols(chars), symbols(chars) & ~_BEYOND)


def _unicode(chars: str) -> Chars:
    """A class that also holds some characters beyond ASCII."""
    return Chars(symbols(chars) | _BEYOND, symbols(chars))


def _negated(chars: Chars) -> Chars:
    return Chars(EVERY & ~chars.sure, EVERY & ~chars.may)


_BEYOND = 1 << OTHER
_ALNUM = string.ascii_letters + string.digits
ANY_CHAR = Chars(EVERY, EVERY)
ANY_TEXT = Repeat(ANY_CHAR)
END = Ahead(ANY_CHAR, wanted=False)
_NO_TEXT = Sequence(())
_NAMED = {
    "alnum": _ALNUM,
    "alpha": string.ascii_letters,
    "blank": " \t",
    "cntrl": "".join(map(chr, (*range(32), 127))),
    "digit": string.digits,
    "graph": _ALNUM + string.punctuation,
    "lower": string.ascii_lowercase,
    "print": _ALNUM + string.punctuation + " ",
    "punct": string.punctuation,
    "space": string.whitespace,
    "upper": string.ascii_uppercase,
    "word": _ALNUM + "_",
    "xdigit": string.hexdigits,
}
_CONTROLS = {"n": "\n", "r": "\r", "t": "\t", "f": "\f", "v": "\v", "0": "\0"}
_GLOB = Dialect(named_classes=True)
_GLOB_COUNTS = {"@": (1, 1), "?": (0, 1), "*": (0, None), "+": (1, None)}
_COUNTS = {"?": (0, 1), "*": (0, None), "+": (1, None)}


def literal(text: str) -> Tree:
    return Sequence(tuple(map(_character, text)))


def _character(char: str) -> Tree:
    """Text that the script put into its pattern is taken for an entry of a list that it computed."""
    if char == NUMBER:
        return Between(Repeat(_exact(string.digits), 1))
    return Between(Sequence((_exact(_ALNUM), Repeat(_exact(_ALNUM + "_-"))))) if HOLE.match(char) else _exact(char)


@cache
def _token(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.S)


class _Reader:
    def __init__(self, text: str, dialect: Dialect) -> None:
        if len(text) > limits.PATTERN_STATES:
            raise UnreadableError
        self.text, self.dialect, self.at, self.flags = text, dialect, 0, ""

    def take(self, pattern: str) -> re.Match[str] | None:
        if found := _token(pattern).match(self.text, self.at):
            self.at = found.end()
        return found

    def need(self, pattern: str) -> str:
        if not (found := self.take(pattern)):
            raise UnreadableError
        return found[0]

    def cased(self, chars: Chars) -> Chars:
        return Chars(*map(in_both_cases, chars)) if "i" in self.flags else chars

    def brackets(self, negation: str) -> Chars:
        negated, may, sure = self.take(negation), 0, 0
        is_first = not self.dialect.empty_brackets
        while is_first or not self.take(r"\]"):
            member, is_first = self.member(), False
            if isinstance(member, str) and self.take(r"-(?=[^\]\[])"):
                last = self.member()
                if not isinstance(last, str):
                    raise UnreadableError
                member = "".join(map(chr, range(min(ord(member), OTHER), min(ord(last), OTHER) + 1)))
            chars = _exact(member) if isinstance(member, str) else member
            may, sure = may | chars.may, sure | chars.sure
        chars = self.cased(Chars(may, sure))
        return _negated(chars) if negated else chars

    def member(self) -> str | Chars:
        if self.dialect.named_classes and self.take(r"\[(?=[:.=])"):
            return _unicode(_NAMED[self.need(f":(?:{'|'.join(_NAMED)}):]").strip(":]")])
        if not self.dialect.posix and self.take(r"\\"):
            return self.need(".") if self.dialect is _GLOB else self.escape()
        return self.need(f"(?!{HOLE.pattern}).")

    def escape(self) -> str | Chars:
        classes = {"w": _NAMED["word"], "s": self.dialect.spaces} | ({} if self.dialect.posix else {"d": string.digits})
        if not self.dialect.posix and (code := self.take(r"x([0-9a-fA-F]{2})|u([0-9a-fA-F]{4})")):
            return chr(int(code[1] or code[2], 16))
        if not self.dialect.posix and (category := self.take(r"p\{(?:(L)|Nd?)\}")):
            return _unicode(string.ascii_letters if category[1] else string.digits)
        char = self.need(r"0(?!\d)|\D")
        if char.lower() in classes:
            return _unicode(classes[char]) if char.islower() else _negated(_unicode(classes[char.lower()]))
        if self.dialect.posix or (not char.isalpha() and char != "0"):
            return char
        if char not in _CONTROLS:
            raise UnreadableError
        return _CONTROLS[char]


class _RegexReader(_Reader):
    def __init__(self, text: str, dialect: Dialect) -> None:
        super().__init__(text, dialect)
        self.mark = r"\\" * dialect.basic  # what makes a character an operator
        self.groups: list[Tree] = []

    def alternatives(self) -> Tree:
        options = [self.sequence()]
        while self.take(self.mark + r"\|"):
            options.append(self.sequence())
        return options[0] if len(options) == 1 else Either(tuple(options))

    def sequence(self) -> Tree:
        parts: list[Tree] = []
        while not self.take(rf"(?={self.mark}[|)]|\Z)"):
            if flags := self.take(r"\(\?([aimsux]+)\)"):
                self.flags += flags[1]
            elif "x" in self.flags and self.take(r"\s+|#[^\n]*"):
                continue
            elif parts and not (self.dialect.basic and parts == [Start()]) and (counted := self.counted(parts[-1])):
                parts[-1] = counted
            else:
                parts.append(self.atom(is_first=not parts))
        return parts[0] if len(parts) == 1 else Sequence(tuple(parts))

    def counted(self, body: Tree) -> "Tree | None":
        if sign := self.take(rf"\*|{self.mark}[+?]"):
            repeat = Repeat(body, *_COUNTS[sign[0][-1]])
        elif count := self.take(rf"{self.mark}\{{(?!{self.mark}\}})(\d{{0,9}})(,?)(\d{{0,9}}){self.mark}\}}"):
            least = int(count[1] or 0)
            repeat = Repeat(body, least, int(count[3]) if count[3] else None if count[2] else least)
        else:
            return None
        manner = None if self.dialect.posix else self.take("[?+]")
        return Between(repeat) if manner and manner[0] == "+" else repeat  # it never gives back what it took

    def atom(self, *, is_first: bool) -> Tree:
        dialect = self.dialect
        if self.take(self.mark + r"\("):
            return self.group()
        if self.take(r"\["):
            return self.brackets(r"\^")
        if self.take(r"\."):
            return ANY_CHAR if "s" in self.flags else _negated(_exact(dialect.line_breaks))
        if (is_first or not dialect.basic) and self.take(r"\^"):
            return Start("m" in self.flags)
        if dialect.starts and self.take("|".join(map(re.escape, dialect.starts))):
            return Start()
        if end := self.take(r"\$(?=\\[|)]|\Z)" if dialect.basic else "|".join(map(re.escape, self.ends))):
            return self.end(end[0])
        if self.take(r"\\[bB<>]" if dialect.posix else r"\\[bB]"):
            return Between(_NO_TEXT)
        if self.take(r"\\[1-9]\d*"):
            return Between(Either(tuple(self.groups)))
        char = self.escape() if self.take(r"\\") else self.need(".")
        tree = _character(char) if isinstance(char, str) else char
        return self.cased(tree) if isinstance(tree, Chars) else tree

    @property
    def ends(self) -> tuple[str, ...]:
        return self.dialect.lenient_ends + self.dialect.strict_ends

    def end(self, written: str) -> Tree:
        if written == "$" and "m" in self.flags:
            return Ahead(Either((END, _exact(self.dialect.line_breaks))))
        return Ahead(Sequence((Repeat(_exact("\n"), 0, 1), END))) if written in self.dialect.lenient_ends else END

    def group(self) -> Tree:
        kind = "" if self.dialect.posix or not self.take(r"\?") else self.need(r"<?[=!]|>|P?<\w+>|[ims]*:")
        captures, number, flags = not kind or kind[1:].endswith(">"), len(self.groups), self.flags
        self.groups += [ANY_TEXT] * captures
        self.flags += kind if kind.endswith(":") else ""
        body = self.alternatives()
        self.need(self.mark + r"\)")
        self.flags = flags
        if captures:
            self.groups[number] = body
        if kind in ("=", "!"):
            return Ahead(body, kind == "=")
        return Between(_NO_TEXT) if kind in ("<=", "<!") else Between(body) if kind == ">" else body


def read_regex(text: str, dialect: Dialect) -> list[Tree]:
    """The whole expression, and then each group that captures."""
    reader = _RegexReader(text, dialect)
    whole = reader.alternatives()
    reader.need(r"\Z")
    return [whole, *reader.groups]


def read_glob(text: str) -> Tree:
    return _glob(_Reader(text, _GLOB), r"\Z")


def _glob(reader: _Reader, ending: str) -> Tree:
    parts: list[Tree] = []
    while not reader.take(f"(?={ending})"):
        if extended := reader.take(r"([@?*+!])\("):
            options = [_glob(reader, "[|)]")]
            while reader.need("[|)]") == "|":
                options.append(_glob(reader, "[|)]"))
            count = _GLOB_COUNTS.get(extended[1])
            parts.append(Repeat(Either(tuple(options)), *count) if count else Between(ANY_TEXT))
        elif wild := reader.take(r"[*?]"):
            parts.append(ANY_TEXT if wild[0] == "*" else ANY_CHAR)
        elif reader.take(r"\[(?=[!^]?+.+\])"):
            parts.append(reader.brackets("[!^]"))
        else:
            parts.append(_character(reader.need(r"\\.|.")[-1]))
    return Sequence(tuple(parts))
