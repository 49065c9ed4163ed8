r"""Reads the usual shell lines into a list of simple commands. It gives up on any other, and guesses at nothing.

A variable whose value is sure is replaced by it, and the body of `for NAME in WORDS` is read once for each word. Any
other expansion becomes the character `COMPUTED`, which may stand for any text and any number of words. The commands
inside a substitution are listed like the rest. `~` and patterns stay as they are written, as in the full analysis.

What is not a command but has a word (an assignment, a file to read or write, a here-document) is listed as the `:`
command of that word.

Some valid shell is left out because the full analysis can't parse it, and then suspects all that the line mentions.
"""

import re
from collections.abc import Mapping, Set

from skilllint.model.records import NamedTuple
from skilllint.model.regexes import regex

COMPUTED = "\0"

_MAX_LENGTH = 20_000
_MAX_COMMANDS = 200
_MAX_TURNS = 12
_NAME = r"[A-Za-z_][A-Za-z0-9_]*"
_CUT = r"(?::?[-+]|[#%/])[\w#%/.*?-]*"  # or a default. An offset is arithmetic, which can run a command.
_BREAKS = " \t\n;&|()<>"
_OPENERS = ("(", "{", "if", "for", "while", "until")
_CLOSERS = ("then", "elif", "else", "fi", "do", "done", "}", ")", "")
_UNREAD = ("case", "esac", "in", "select", "function", "time", "coproc", "[[", "]]")

_PROGRAM = regex(r"(?!-)[\w./~+ \0-]+|[:\[]", re.ASCII)
_BARE = regex(r"[\w@%+=:,./^~*?-]+|\[[\w-]+\]|\{\}|\\[!-/:-@\[-`{-~]|(?<=\w)\\ ", re.ASCII)
_BRACES = regex(r"\{[\w.,/*-]+\}", re.ASCII)
_IN_QUOTES = regex(r'(?:[^"$`\\]|\\[^\n]|\$(?="))+')
_ESCAPE = regex(r'\\(["$`\\])')
_VARIABLE = regex(rf"\$(?:({_NAME})|\{{({_NAME})\}}|[0-9?#@*$!]|\{{(?:#{_NAME}|{_NAME}{_CUT})\}})")
_ASSIGNMENT = regex(rf"({_NAME})(\+?=|\[)")
_REDIRECTION = regex(r"""[12]?>&[12](?![^\s;&|)])|<< ?(['"]?)(\w+)\1(?![^\s;&|)])|([12&]?>>?|<<<|<) *""", re.ASCII)
_QUOTED_TEXT = regex(r"\$\(cat << ?'(\w+)'\n(?!\s*\\)((?:(?!\1).*\n)*)\1\n[ \t]*\)")  # how a long message is given
# The shell itself sets these, or acts on what they are set to.
_SHELLS_OWN = regex(r"_|BASH\w*|PS\d|(?:OLD)?PWD|S?RANDOM|\w*SECONDS|OPT...|HIST\w+|LINENO|REPLY|PIPESTATUS|IFS|ENV")
_SEARCHED = ("PATH", "CDPATH", "HOME")


class NoProofError(Exception):
    pass


class PlainCommand(NamedTuple):
    words: tuple[str, ...]  # without their quotes
    is_fed: bool = False  # its input may be text that the line has made
    writes: bool = False  # a file
    variable: str = ""  # that is set to the word


class PlainLine(NamedTuple):
    commands: list[PlainCommand]  # in the order in which they start
    has_loop: bool  # so a command may also start after a later one


def read_line(line: str, environment: Mapping[str, str], builtins: Set[str]) -> PlainLine:
    """Raises NoProofError. `builtins` are the commands after which no variable is sure."""
    _require(len(line) <= _MAX_LENGTH and not line.rstrip().endswith("\\"))
    _require(line.replace("\n", "").replace("\t", "").isprintable())
    reader = _Reader(line, environment, builtins)
    reader.block("")
    # The full analysis is given each variable that the line seems to use, be it in quotes or in a comment.
    used = environment.keys() & re.findall(rf"\$\{{?({_NAME})", line) if "$" in line else ()
    given = [PlainCommand((":", environment[name]), variable=name) for name in used]
    _require(not any(each.variable == "PS4" for each in given))
    return PlainLine([*given, *reader.commands], reader.has_loop)


def _require(condition: object) -> None:
    if not condition:
        raise NoProofError


class _Reader:
    def __init__(self, text: str, environment: Mapping[str, str], builtins: Set[str]) -> None:
        self.text, self.at, self.builtins = text, 0, builtins
        self.commands: list[PlainCommand] = []
        self.sure = dict(environment)  # the variables whose values are
        self.relied_on: set[str] = set()  # those of them that the loop in hand has used
        self.heredoc: re.Match[str] | None = None  # whose text starts on the next line
        self.depth = self.loops = 0
        self.is_fed = self.has_loop = self.has_lost_track = False

    # Text

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self.text, self.at):
            self.at = found.end()
        return found

    def skip(self, *marks: str) -> str:
        """Go past the first of these that comes next."""
        mark = next((mark for mark in marks if self.text.startswith(mark, self.at)), "")
        self.at += len(mark)
        return mark

    def peek(self) -> str:
        """Go past blanks and a comment, and give what follows as it is written: a mark, or text up to a break."""
        while self.skip(" ", "\t") or (self.text[self.at - 1 : self.at] == " " and self.skip("\\\n")):
            pass
        if self.text.startswith("#", self.at):
            self.at = f"{self.text}\n".index("\n", self.at)
        end = self.at
        while self.text[end : end + 1] not in _BREAKS:
            end += 1
        return self.text[self.at : max(end, self.at + 1)]

    def skip_lines(self) -> None:
        while self.peek() == "\n":
            self.at += 1
            if self.heredoc:
                self.heredoc_text(self.heredoc)

    def heredoc_text(self, opening: re.Match[str]) -> None:
        end = self.text.find(f"\n{opening[2]}", self.at - 1)
        text = self.text[self.at : end]
        _require(end >= self.at and f" {opening[2]}" not in text and f"\t{opening[2]}" not in text)
        _require(not text.lstrip().startswith("\\"))
        self.at, self.heredoc = end + 1 + len(opening[2]), None
        _require(self.text[self.at : self.at + 1] in "\n")
        if not opening[1]:
            text = _VARIABLE.sub(COMPUTED, text)
            _require(not {"$", "`", "\\"} & set(text))
        self.add(PlainCommand((":", text)))

    # Commands

    def add(self, command: PlainCommand) -> None:
        _require(len(self.commands) < _MAX_COMMANDS)
        self.commands.append(command)

    def block(self, *closers: str) -> str:
        """Read commands up to one of the closers, and give that."""
        start, joint = len(self.commands), ";"
        self.depth += 1
        self.skip_lines()
        while (closer := self.peek()) not in _CLOSERS:
            _require(joint)
            self.pipeline(is_first=joint in ";\n&")
            joint = "\n" if self.peek() == "\n" else self.skip("&&", "||", ";", "&")
            _require(not self.heredoc or joint == "\n")
            self.skip_lines()
        _require(closer in closers and joint not in ("&&", "||") and self.commands[start:] and not self.heredoc)
        _require(joint or closer in ")")
        self.at += len(closer)
        self.depth -= 1
        return closer

    def pipeline(self, is_first: bool) -> None:
        was_fed = self.is_fed
        if self.peek() == "!":
            self.at += 1
        self.command(is_first)
        while self.peek() == "|" and not self.text.startswith("||", self.at):
            _require(not self.heredoc)
            self.at += 1
            self.is_fed = True
            self.skip_lines()
            self.command(is_first=False)
        self.is_fed = was_fed

    def command(self, is_first: bool) -> None:
        start, opening = len(self.commands), self.peek()
        _require(opening not in (*_CLOSERS, *_UNREAD) and not self.text.startswith("((", self.at))
        if opening not in _OPENERS:
            self.simple(is_first)
            return
        self.at += len(opening)
        if opening in "({":
            self.block(")" if opening == "(" else "}")
        elif opening == "if":
            self.branches()
        else:
            self.loop(opening)
        files: list[PlainCommand] = []
        while self.redirection(start, files):
            _require(not self.heredoc)
        self.commands[start:start] = files  # a command inside may run what an earlier one has printed

    def branches(self) -> None:
        closer = "elif"
        while closer == "elif":
            self.block("then")
            closer = self.block("elif", "else", "fi")
        if closer == "else":
            self.block("fi")

    def loop(self, opening: str) -> None:
        if not self.loops:
            self.relied_on.clear()
        self.loops, self.has_loop = self.loops + 1, True
        if opening == "for":
            self.turns()
        else:
            self.block("do")
            self.block("done")
        self.loops -= 1

    def turns(self) -> None:
        name, values = self.peek(), list[str]()
        self.at += len(name)
        _require(self.peek() == "in" and self.skip("in"))
        while self.peek() not in _BREAKS:
            values.append(self.word())
        self.skip(";")
        self.skip_lines()
        _require(values and self.peek() == "do" and self.skip("do"))
        self.assign(name, "")
        body = self.at
        for value in values if len(values) <= _MAX_TURNS else [COMPUTED]:
            self.add(PlainCommand((":", value), variable=name))
            self.at, self.sure[name] = body, COMPUTED if self.has_lost_track else value
            self.block("done")
        self.sure.pop(name, None)

    def simple(self, is_first: bool) -> None:
        start, is_fed = len(self.commands), self.is_fed
        words = ["read"] if self.skip("IFS= read ") else ["["] if self.skip("[ ") else []
        settings: list[tuple[str, str]] = []
        files: list[PlainCommand] = []
        while True:
            if words and (mark := self.redirection(start, files)):
                is_fed |= "<" in mark
            elif self.peek() in _BREAKS:
                break
            elif words in ([], ["export"]) and (assignment := self.take(_ASSIGNMENT)):
                _require(assignment[2] == "=" and self.text[self.at : self.at + 1] not in tuple("|&)"))
                settings.append((assignment[1], self.word(splits=False)))
                self.assign(*settings[-1])
            else:
                _require(not self.heredoc)
                words.append(self.word() if self.peek() != "]" or words[:1] != ["["] else self.skip("]"))
        if words in ([], ["export"]):
            _require(settings)
            if is_first and self.depth == 1 and self.peek() in ";\n" and not self.has_lost_track:
                self.sure.update(settings)
        elif words[0] == "read" and all(word == "-r" or word.isidentifier() for word in words[1:]):
            for name in {*words[1:]} - {"-r"}:
                self.assign(name, COMPUTED)
        else:
            _require(_PROGRAM.fullmatch(words[0]) and words[0] not in (*_CLOSERS, *_OPENERS, *_UNREAD))
            is_test = words[0] == "[" and words[-1] == "]" and words.count("]") == 1
            _require(is_test or {"[", "==", "=~"}.isdisjoint(words))
            self.add(PlainCommand(tuple(words), is_fed))
            if words[0] in self.builtins:
                _require(not (self.loops and self.relied_on))
                self.sure, self.has_lost_track = {}, True
        self.commands += files

    def assign(self, name: str, value: str) -> None:
        """From here on the variable is not sure, and nor was it in a loop around this place."""
        _require(name.isascii() and name.isidentifier() and not _SHELLS_OWN.fullmatch(name) and name not in _SEARCHED)
        _require(not (self.loops and name in self.relied_on))
        self.sure.pop(name, None)
        self.add(PlainCommand((":", value), variable=name))

    def redirection(self, start: int, files: list[PlainCommand]) -> str:
        """Read one, if it is next, for the commands from `start` on. Its file is added to `files`."""
        if self.peek()[:1] not in tuple("12&<>") or not (found := self.take(_REDIRECTION)):
            return ""
        if found[2]:
            _require(not self.heredoc and self.depth == 1)
            self.heredoc = found
        elif found[3]:
            _require(self.text[self.at : self.at + 1] not in f"{_BREAKS}#")
            file = self.word()
            files.append(PlainCommand((":", file), writes=">" in found[3] and file != "/dev/null"))
        if "<" in found[0]:
            self.commands[start:] = [command._replace(is_fed=True) for command in self.commands[start:]]
        return found[0]

    # Words

    def word(self, *, splits: bool = True) -> str:
        parts = []
        while (mark := self.text[self.at : self.at + 1]) not in _BREAKS:
            if mark == "'":
                text, closing, _ = self.text[self.at + 1 :].partition("'")
                _require(closing)
                self.at += len(text) + 2
            elif mark == '"':
                text = self.quoted()
            elif mark == "$":
                text = self.expansion()
                text = COMPUTED if splits and text.split() != [text] else text
            elif bare := self.take(_BARE):
                text = bare[0].removeprefix("\\")
            else:
                _require(self.take(_BRACES))
                text = COMPUTED
            parts.append(text)
        _require(mark not in tuple("(<>"))  # an array, a function, or a descriptor's number
        return "".join(parts)

    def quoted(self) -> str:
        self.at += 1
        parts = []
        while not self.skip('"'):
            if text := self.take(_IN_QUOTES):
                parts.append(_ESCAPE.sub(r"\1", text[0]) if "\\" in text[0] else text[0])
            else:
                parts.append(self.expansion())
        return "".join(parts)

    def expansion(self) -> str:
        if self.text.startswith("$(cat <<", self.at) and (quoted := self.take(_QUOTED_TEXT)):
            self.add(PlainCommand(("cat",)))
            return quoted[2].rstrip("\n")
        if self.skip("$("):
            _require(not self.heredoc and not self.text.startswith("(", self.at))
            self.block(")")
            return COMPUTED
        if not (variable := self.take(_VARIABLE)):
            raise NoProofError
        name = variable[1] or variable[2]
        if name not in self.sure or _SHELLS_OWN.fullmatch(name):
            return COMPUTED
        self.relied_on.add(name)
        return self.sure[name]
