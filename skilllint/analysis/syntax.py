"""Parsers, each loaded when its language is first met."""

from functools import cache
from importlib import import_module

from tree_sitter import Language, Parser, Tree

_GRAMMARS = {
    "shell": ("tree_sitter_bash", "language"),
    "python": ("tree_sitter_python", "language"),
    "javascript": ("tree_sitter_javascript", "language"),
    "typescript": ("tree_sitter_typescript", "language_typescript"),
    "tsx": ("tree_sitter_typescript", "language_tsx"),
    "csharp": ("tree_sitter_c_sharp", "language"),
}


@cache
def _parser(language: str) -> Parser:
    module, function = _GRAMMARS[language]
    return Parser(Language(getattr(import_module(module), function)()))


def parse(text: str | bytes, language: str) -> Tree:
    return _parser(language).parse(text.encode() if isinstance(text, str) else text)
