"""Which files are scripts, and in what language, from the registry in rules/languages.toml."""

import posixpath

from skilllint.model.data import read_table
from skilllint.model.records import NamedTuple
from skilllint.model.regexes import regex


class Registration(NamedTuple):
    suffixes: str
    interpreters: str = ""  # the programs that a shebang may name
    folder: str = ""  # its package under `skilllint.languages`; empty if it is not analysed
    grammar: str = ""  # the module of its tree-sitter grammar
    like: str = ""  # the language whose catalogue and methods it shares
    line_ends: str = ""  # a pattern, over bytes, for what else than LF and CRLF may end a comment unseen
    keeps_crlf: str = ""  # text in which CRLF means something else than LF, so the parser gets it as it is
    coding_line: bool = False  # a comment at the top may name the encoding


REGISTRY = {name: Registration(**line) for name, line in read_table("languages.toml").items()}
ANALYSED = frozenset(name for name, language in REGISTRY.items() if language.folder)

_BY_EXTENSION = {suffix: name for name, language in REGISTRY.items() for suffix in language.suffixes.split()}
_BY_INTERPRETER = {program: name for name, language in REGISTRY.items() for program in language.interpreters.split()}
_EXECUTABLE_MAGIC = (b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")
_SHEBANG = regex(rb"(?:\xef\xbb\xbf)?#!([^\r\n]{1,200})")


def language_of(path: str, data: bytes) -> str | None:
    """Name the language of a script, by its extension or else its shebang. None for any other file."""
    if language := _BY_EXTENSION.get(posixpath.splitext(path)[1].lower()):
        return language
    if data.startswith(_EXECUTABLE_MAGIC):
        return "compiled"
    name = interpreter_of(data)
    return _BY_INTERPRETER.get(name, name) if name else None


def interpreter_of(data: bytes) -> str | None:
    """The program that a shebang starts, without its folder or version: `python` for `/usr/bin/env python3.12`."""
    shebang = _SHEBANG.match(data)
    if not shebang:
        return None
    names = (posixpath.basename(word) for word in shebang[1].decode(errors="replace").split())
    programs = (name for name in names if name not in ("env", "npx") and name[:1].isalpha() and "=" not in name)
    return next(programs, "").rstrip("0123456789.") or None


def suffix_of(language: str) -> str:
    """The usual ending of the language's files."""
    return REGISTRY[language].suffixes.split()[0] if language in REGISTRY else ""
