"""The languages that are analysed: a folder for each, which rules/languages.toml names."""

from tree_sitter import Node

from skilllint.engine.document import Document
from skilllint.engine.source import Source
from skilllint.engine.syntax import parse
from skilllint.model.holes import without_holes


def open_document(path: str, language: str, text: str) -> Document:
    return Document(Source(path, language, without_holes(text)), _parse)


def _parse(source: Source) -> Node:
    if source.language == "shell":
        from skilllint.languages.shell.repair import parse_shell

        return parse_shell(source.data)
    return parse(source.data, "tsx" if source.path.endswith(".tsx") else source.language).root_node
