"""Lowers strings, and the words of a command.

The grammar cuts a bare word in many ways, so we go by what touches what: pieces with no space between them are one
word, and a comma joins words into a list.
"""

import re
from collections.abc import Iterator
from itertools import groupby

from tree_sitter import Node

from skilllint.engine import ir
from skilllint.engine.lowering import Lowering, parts, text_of
from skilllint.languages.powershell import nodes
from skilllint.model.holes import without_holes

_ESCAPES = {"0": "\0", "a": "\a", "b": "\b", "e": "\x1b", "f": "\f", "n": "\n", "r": "\r", "t": "\t", "v": "\v"}
_SPECIAL = re.compile(
    r"`u\{(?P<code>0?[0-9a-fA-F]{1,5})\}|`(?P<escaped>.)|(?P<variable>\$(?:\{[^}]*\}|(?:\w+:(?=\w))?\w[\w?]*|[?$^]))"
    r'|(?P<missed>\$\()|(?P<quote>"")',
    re.S,
)
_FLAG = re.compile(r"-[A-Za-z_?][\w-]*")
_PROPERTIES = re.compile(r"(\.\w+)+")
_BARE = ("generic_token", "command_parameter", "command_name", "path_command_name_token", "escape_character")
_GROUPS = (
    "concatenated_command_argument",
    "expandable_bareword",
    "bareword_argument_list",
    "path_command_name",
    "command_name_expr",
    "array_literal_expression",
)
_QUOTED = re.compile(r"""('(?:[^']|'')*'|"(?:[^"`]|`.)*"|,)""")


def variable(text: str, at: ir.Position) -> nodes.Variable:
    drive, _, name = text.strip()[1:].removeprefix("{").removesuffix("}").lower().rpartition(":")
    return nodes.Variable(name, drive, at)


def _expanded(text: str, at: ir.Position, *, in_quotes: bool) -> Iterator[ir.Expr]:
    done = 0
    for found in _SPECIAL.finditer(text):
        yield ir.Const(text[done : found.start()])
        done = found.end()
        if found["variable"]:
            yield nodes.Operator("text", [variable(found[0], at)], at)
        elif found["missed"]:
            yield nodes.Unread("this `$(...)`", [], at)
        elif found["quote"]:
            yield ir.Const('"' if in_quotes else found[0])
        else:
            letter = found["escaped"]
            yield ir.Const(_ESCAPES.get(letter, letter) if letter else without_holes(chr(int(found["code"], 16))))
    yield ir.Const(text[done:])


def string(low: Lowering, node: Node) -> ir.Expr:
    data, (start, end) = low.source.data, node.byte_range
    start = end - len(data[start:end].lstrip())
    is_here = data[start : start + 1] == b"@"
    quote = data[start + is_here : start + is_here + 1]
    if is_here:
        start, end = data.index(b"\n", start) + 1, data.rindex(b"\n", start, end)
        end -= data[end - 1 : end] == b"\r"
    else:
        start, end = start + 1, end - 1
    if quote == b"'":
        text = data[start:end].decode(errors="replace")
        return ir.Const(text if is_here else text.replace("''", "'"))
    pieces: list[ir.Expr] = []
    for inner in (child for child in node.named_children if child.type == "sub_expression"):
        before = data[start : inner.start_byte].decode(errors="replace")
        pieces += _expanded(before, node.byte_range, in_quotes=not is_here)
        pieces.append(nodes.Operator("text", [low(inner)], inner.byte_range))
        start = inner.end_byte
    pieces += _expanded(data[start:end].decode(errors="replace"), node.byte_range, in_quotes=not is_here)
    return text_of(pieces)


def _atoms(node: Node) -> Iterator[Node]:
    while node.named_child_count == node.child_count == 1 and node.type.endswith("_expression"):
        node = node.children[0]
    if node.type == "bareword_argument_list" and not any(child.type == "," for child in node.children):
        yield node
    elif node.type in _GROUPS and node.children:
        for child in node.children:
            yield from _atoms(child)
    elif node.type != "comment":
        yield node


def _is_bare(atom: Node) -> bool:
    return atom.type in _BARE or atom.type == "," or (not atom.child_count and atom.type in _GROUPS)


def _pieces(low: Lowering, atoms: list[Node]) -> Iterator[ir.Expr | None]:
    """The parts of what is written without a space. None stands for a comma."""
    if len(atoms) == 2 and atoms[0].type == "variable" and _PROPERTIES.fullmatch(names := low.text(atoms[1]).strip()):
        found = low(atoms[0])  # as a command's name, `$tool.Source` comes in two pieces
        for name in names.split(".")[1:]:
            found = nodes.Access(found, ir.Const(name), None, atoms[1].byte_range)
        yield found
        return
    for atom, following in zip(atoms, [*atoms[1:], None], strict=True):
        if atom.type == "bareword_argument_list":  # which hides its commas
            for index, child in enumerate(parts(atom)):
                yield from [None] * bool(index)
                yield from _pieces(low, list(_atoms(child)))
        elif following and following.type == "argument_list":
            owner = low(atom)
            given = [low(each) for listed in parts(following) for each in parts(listed)]
            if isinstance(owner, nodes.Access) and owner.arguments is None:
                yield nodes.Access(owner.owner, owner.name, given, (atom.start_byte, following.end_byte))
            else:
                yield nodes.Unread("this argument", [owner, *given], following.byte_range)
        elif _is_bare(atom):
            yield from _bare(low.text(atom).strip(), atom.byte_range)
        elif atom.type != "argument_list":
            yield low(atom)


def _bare(text: str, at: ir.Position) -> Iterator[ir.Expr | None]:
    for piece in filter(None, _QUOTED.split(text)):
        if piece == ",":
            yield None
        elif piece[0] == piece[-1] == "'" and len(piece) > 1:
            yield ir.Const(piece[1:-1].replace("''", "'"))
        elif piece[0] == piece[-1] == '"' and len(piece) > 1:
            yield text_of(list(_expanded(piece[1:-1], at, in_quotes=True)))
        elif re.search(r"""(?<!`)[(;|&>'"\n]""", piece):  # the grammar has taken too much for one word
            yield nodes.Unread("this argument", [], at)
        elif re.fullmatch(r"\$[\w:]+", piece):
            yield variable(piece, at)
        else:
            yield text_of(list(_expanded(piece, at, in_quotes=False)))


def _value(pieces: list[ir.Expr | None], at: ir.Position) -> ir.Expr:
    values: list[ir.Expr] = []
    for is_comma, group in groupby(pieces, lambda piece: piece is None):
        found = [piece for piece in group if piece is not None]
        if not is_comma:
            texts: list[ir.Expr] = [
                each if isinstance(each, ir.Const) else nodes.Operator("text", [each], at) for each in found
            ]
            values.append(found[0] if len(found) == 1 else text_of(texts))
    return ir.ListOf(values) if None in pieces else values[0] if values else ir.Const("")


def word_value(low: Lowering, node: Node) -> ir.Expr:
    """A command's name, or the target of a redirect."""
    inside = [each for each in node.children if each.type != "command_argument_sep"] or [node]
    return _value(list(_pieces(low, [atom for each in inside for atom in _atoms(each)])), node.byte_range)


def words(low: Lowering, elements: list[Node]) -> list[nodes.Word]:
    groups: list[list[Node]] = [[]]
    for element in elements:
        if element.type == "argument_list" and groups[-1] and _is_bare(groups[-1][-1]):
            groups += [[element], []]  # `New-Object Type(1, 2)` has two words
        elif element.type != "command_argument_sep":
            groups[-1] += _atoms(element)
        elif ":" in low.text(element) or "," in low.text(element):
            groups[-1].append(element)
        elif not (groups[-1] and low.text(groups[-1][-1]).rstrip().endswith((",", ":")) and _continues(groups[-1])):
            groups.append([])
    return [_word(low, group) for group in groups if group]


def _continues(group: list[Node]) -> bool:
    last = group[-1]
    return last.type == "command_argument_sep" or (_is_bare(last) and (last.text or b"").endswith(b","))


def _word(low: Lowering, atoms: list[Node]) -> nodes.Word:
    at, first = (atoms[0].start_byte, atoms[-1].end_byte), low.text(atoms[0]).strip()
    is_flag = _is_bare(atoms[0]) and _FLAG.fullmatch(first)
    if atoms[0].type == "argument_list":
        given = [low(each) for listed in parts(atoms[0]) for each in parts(listed)]
        return nodes.Word(given[0] if len(given) == 1 else ir.ListOf(given))
    if len(atoms) == 1 and is_flag:
        return nodes.Word(None, first)
    if len(atoms) == 1 and atoms[0].type == "variable" and first.startswith("@"):
        return nodes.Word(variable(first, at), splatted=True)
    if is_flag and atoms[1].type == "command_argument_sep" and ":" in low.text(atoms[1]):
        return nodes.Word(_word(low, atoms[2:]).value if atoms[2:] else None, first)
    pieces: list[ir.Expr | None] = []
    for is_mark, group in groupby(atoms, lambda atom: atom.type == "command_argument_sep"):
        if is_mark:  # a colon, or a comma that `repair.py` has masked
            pieces.append(None if "," in low.text(next(group)) else ir.Const(":"))
        else:
            pieces += _pieces(low, list(group))
    return nodes.Word(_value(pieces, at), tight=None in pieces and ", " not in low.source.at(at))
