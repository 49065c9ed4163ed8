"""A language's own names for the methods and members that the engine models, from rules/methods/."""

from collections.abc import Mapping
from functools import cache

from skilllint.model.data import RULES, read_table
from skilllint.model.languages import REGISTRY
from skilllint.model.records import NamedTuple

_TABLES = ("any", "text", "list", "record", "pattern")


class Vocabulary(NamedTuple):
    apis: str  # its folder of the catalogue
    any: Mapping[str, str]  # for each kind of receiver, the operation that a method's name stands for
    text: Mapping[str, str]
    list: Mapping[str, str]
    record: Mapping[str, str]
    pattern: Mapping[str, str]
    groups: Mapping[str, frozenset[str]]

    def says(self, group: str, name: str) -> bool:
        """Whether the name is in one of the groups that rules/methods/README.md describes."""
        return name in self.groups.get(group, ())

    def name_for(self, operation: str) -> str:
        """The first of the language's names for an operation on a record or a list."""
        names = (name for table in (self.record, self.list) for name, named in table.items() if named == operation)
        return next(names, operation)


@cache
def vocabulary_of(language: str) -> Vocabulary:
    """A language with no file has no modelled methods, so a call of any is looked up in the catalogue."""
    apis = REGISTRY[language].like or language
    file = f"methods/{apis}.toml"
    data = read_table(file) if (RULES / file).exists() else {}
    tables = {kind: _by_name(data.get(kind, {})) for kind in _TABLES}
    groups = {group: frozenset(names.split()) for group, names in data.get("groups", {}).items()}
    sequence = _by_name(data.get("sequence", {}))  # parsed JSON is held as text, so text has a list's methods too
    text, listed = sequence | tables["text"], sequence | tables["list"]
    return Vocabulary(apis, tables["any"], text, listed, tables["record"], tables["pattern"], groups)


def _by_name(table: Mapping[str, str]) -> dict[str, str]:
    return {name: operation for operation, names in table.items() for name in names.split()}
