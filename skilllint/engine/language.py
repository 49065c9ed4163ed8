"""All that the engine asks of a language. docs/architecture.md says how to add one.

Nothing here has a default, so a new language can't get another's meaning by saying nothing.
"""

from collections.abc import Callable, Mapping
from typing import Any, Protocol, TypeVar

from tree_sitter import Language as Grammar
from tree_sitter import Node

from skilllint.engine import ir
from skilllint.engine.domain.values import Arguments, Record, Value
from skilllint.engine.source import Source
from skilllint.model.records import dataclass

_Machine = TypeVar("_Machine", contravariant=True)  # always `Machine`, which holds a language in its turn


@dataclass(frozen=True, kw_only=True)
class Semantics:
    """The ways in which languages differ over the nodes that they share."""

    interpreter: str  # the program that runs its files
    all_arguments: str  # what a message calls the script's arguments
    one_argument: str  # and one of them, with `{}` for its number

    # Functions
    dynamic_scope: bool  # a function sees its caller's variables, and not those around its definition
    functions_are_commands: bool  # they get a command line and the caller's streams, and give back a status
    early_defaults: bool  # a parameter's default is worked out where the function is defined
    nothing_is_a_value: bool  # null can be passed on purpose: it doesn't call for the default, and names no file

    # Objects
    bare_members: bool  # methods name their class's members bare, so all its objects are given one set of fields
    class_sees_itself: bool  # a class's name is bound while its body runs
    keys_are_members: bool  # `a["b"]` is `a.b`, on a library too, and gives nothing if there is no such key
    missing_key_throws: bool  # so looking an argument up in a table checks it
    capitals_name_classes: bool  # and not functions

    # Code in a string or a file
    statements_are_commands: bool  # text that is run is a command line, which shell quoting makes safe
    reads_any_file: bool  # even one whose name or shebang is another language's


class Language(Protocol[_Machine]):
    @property
    def semantics(self) -> Semantics: ...

    @property
    def literals(self) -> frozenset[str]:
        """The grammar's names for string literals. Code that is written in one is reported at its own lines."""

    @property
    def models(self) -> Mapping[str, Callable[[_Machine, Arguments], Value]]:
        """Its own models of library functions, by the name that the catalogue's `model` key gives."""

    def grammar(self, source: Source) -> Grammar: ...

    def parse(self, source: Source) -> Node: ...

    def lower(self, source: Source, root: Node) -> ir.Program: ...

    def handler(self, node: ir.Extension) -> Callable[[_Machine, Any], Value]:
        """The function that runs every node of this one's class."""

    def is_stable(self, m: _Machine, node: ir.Extension, /) -> bool:
        """Whether the node reads only what can't have changed unseen. False is always safe."""

    def prepare(self, m: _Machine, module: Record, /) -> None:
        """Give a module the names that it starts with."""

    def import_module(self, m: _Machine, name: str, /) -> Value: ...

    def free_name(self, m: _Machine, name: str, /) -> Value:
        """What a name that no scope has stands for. None leaves it to the catalogue's `builtins`."""

    def member(self, m: _Machine, owner: Value, name: str, /) -> Value:
        """A member of text or of a library that the language knows better than the engine does, or else None."""

    def operate(self, m: _Machine, operator: str, left: Value, right: Value, /) -> Value:
        """A binary operator other than `+`, on operands that are not both numbers."""
