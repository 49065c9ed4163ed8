"""The languages that are analysed: a folder for each, which the registry in rules/languages.toml names."""

from functools import cache
from importlib import import_module
from typing import Any

from skilllint.engine.document import Document
from skilllint.engine.language import Language
from skilllint.engine.source import Source
from skilllint.model.holes import without_holes
from skilllint.model.languages import REGISTRY


@cache
def load_language(name: str) -> Language[Any]:
    language: Language[Any] = import_module(f"{__name__}.{REGISTRY[name].folder}.language").LANGUAGE
    return language


def open_document(path: str, language: str, text: str) -> Document:
    return Document(Source(path, language, without_holes(text)), load_language(language))
