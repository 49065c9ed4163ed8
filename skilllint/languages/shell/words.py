"""Lowers the shell's words: quoting, braces and here-documents."""

import re
from collections.abc import Sequence

from tree_sitter import Node

from skilllint.engine import ir, limits
from skilllint.engine.literals import unescaped
from skilllint.engine.lowering import Lowering, text_of
from skilllint.languages.shell import escapes, nodes
from skilllint.languages.shell.braces import Atom, expand_braces
from skilllint.languages.shell.scanning import scanned
from skilllint.model.holes import NUMBER
from skilllint.model.records import replace
from skilllint.model.regexes import regex

_EXPANSIONS = ("simple_expansion", "expansion", "command_substitution")

_NOTHING = r"\\\n|\$\(\s*\)|``"  # the grammar is shown an empty substitution as text
_BARE_ESCAPE = regex(rf"{_NOTHING}|\\(.)", re.S)
_BARE_PART = regex(r"(?:\\.|\$\(\s*\)|[^ \t])+|.", re.S)
_MAY_BE_SEVERAL = regex(r"[{ \t]")
_CONTINUED = regex(rb"(?:\\\n)*")
_BARE_VARIABLE = regex(r"\\.|\$([\d$]|[A-Za-z_]\w*)", re.S)
_QUOTED_OR_BARE = regex(r"""('[^']*'|"[^"\\]*")|(\\.|.)""", re.S)
_OVERLOOKED = regex(r"`|\$[({]")
_TO_TRANSLATE = regex(r"(\\.)|\$\Z", re.S)
_QUOTED_ESCAPE = regex(rf'{_NOTHING}|\\([$`"\\])')
QUOTING = regex(r"""["'\\]""")
_ESCAPE = regex(r"(\\.)", re.S)
_SPECIAL_IN_TEXT = regex(r"[\\$`]")
_SUBSTITUTION = regex(rb"[$`]")
_DOLLAR = ord("$")
_OPEN_NAME = regex(r"\$[A-Za-z_][\w\\\n]*")
_NAME_PART = regex(r"\w+", re.ASCII)


def value(low: Lowering, node: Node | None) -> ir.Expr:
    """A word in a place where the shell doesn't split it."""
    return ir.Const("") if node is None else text_of(pieces_of(low, node, split=False))


def word(low: Lowering, *tokens: Node, split: bool = True) -> list[ir.Expr]:
    """The words that one becomes once its braces are expanded. The grammar may give it as several tokens."""
    atoms = _atoms_of(low, tokens, split=split) if tokens[1:] else _atoms(low, tokens[0], split=split)
    for atom in atoms:
        if type(atom) is str and _MAY_BE_SEVERAL.search(atom):
            return [_assembled(_with_longer_names(low, each)) for one in _apart(atoms) for each in expand_braces(one)]
    return [_assembled(atoms)]


def listed(low: Lowering, tokens: list[Node]) -> list[ir.Expr]:
    return [each for together in touching(low, tokens) for each in word(low, *together)]


def touching(low: Lowering, tokens: list[Node]) -> list[list[Node]]:
    """The grammar gives a pattern such as `*"$x"*`, or a word with a backtick in it, as several, which touch."""
    found: list[list[Node]] = []
    for token in tokens:
        if found and _CONTINUED.fullmatch(low.source.data, found[-1][-1].end_byte, token.start_byte):
            found[-1].append(token)
        else:
            found.append([token])
    return found


def single(low: Lowering, *tokens: Node) -> ir.Expr:
    """A word in a place where it is an error to make several."""
    return (word(low, *tokens) or [ir.Const("")])[0]


def _assembled(atoms: list[Atom]) -> ir.Expr:
    if not (pieces := _finished(atoms)):
        return nodes.Word([])
    for piece in pieces:
        if type(piece) is not ir.Const and (type(piece) is nodes.Unquoted or nodes.spreading(piece)):
            return nodes.Word(pieces)
    return text_of(pieces)


def _apart(atoms: list[Atom]) -> list[list[Atom]]:
    """Blanks that were masked, as those that indent a here-document are, look like part of a word."""
    found: list[list[Atom]] = [[]]
    for atom in atoms:
        for part in _BARE_PART.findall(atom) if isinstance(atom, str) else [atom]:
            if part in (" ", "\t"):
                found.append([])
            else:
                found[-1].append(part)
    return found


def _with_longer_names(low: Lowering, atoms: list[Atom]) -> list[Atom]:
    """Braces are expanded first, so `$a{b,c}` reads the variables `ab` and `ac`."""
    for position in range(1, len(atoms)):
        match atoms[position - 1 : position + 1]:
            case nodes.Unquoted(nodes.Variable(name), at), after if _OPEN_NAME.fullmatch(low.source.at(at)):
                if after == ir.Const(NUMBER):
                    raise limits.LimitError("its braces make the names of variables from numbers")
                if isinstance(after, str) and (more := _NAME_PART.match(after)):
                    atoms[position - 1] = nodes.Unquoted(nodes.Variable(name + more[0], at), at)
                    atoms[position] = after[more.end() :]
    return atoms


def pieces_of(low: Lowering, node: Node, *, split: bool) -> list[ir.Expr]:
    return _finished(_atoms(low, node, split=split))


def _finished(atoms: list[Atom]) -> list[ir.Expr]:
    pieces: list[ir.Expr] = []
    for atom in atoms:
        if not isinstance(atom, str):
            pieces.append(atom)
        elif (bare := _bare(atom)).value:
            pieces.append(bare)
    return pieces


def _atoms_of(low: Lowering, tokens: Sequence[Node], *, split: bool) -> list[Atom]:
    if any(token.type == "word" and "`" in _BARE_ESCAPE.sub("", low.text(token)) for token in tokens):
        return _overlooked(low.source.between(tokens[0].start_byte, tokens[-1].end_byte), tokens[0], split=split)
    atoms: list[Atom] = []
    for token in tokens:
        if atoms and type(last := atoms[-1]) is str and low.source.data.startswith(b'"', token.start_byte):
            atoms[-1] = _TO_TRANSLATE.sub(r"\1", last)  # `$"text"`
        atoms += _atoms(low, token, split=split)
    return atoms


def _atoms(low: Lowering, node: Node, *, split: bool) -> list[Atom]:
    kind = node.type
    if kind == "string":
        return [*_quoted(low, node)] or [ir.Const("")]
    if kind in ("concatenation", "command_name", "translated_string"):
        return _atoms_of(low, node.children, split=split)
    if kind in _EXPANSIONS:
        expansion = low(node)
        if split and isinstance(expansion, nodes.Fallback) and expansion.operator != "=":
            expansion = replace(expansion, operand=_split_operand(low, node, expansion))
        return [nodes.Unquoted(expansion, node.byte_range) if split else expansion]
    if kind in ("arithmetic_expansion", "process_substitution", "ERROR"):
        return [low(node)]
    text = low.text(node)
    if kind == "raw_string":
        return [ir.Const(text[1:-1])]
    if kind == "ansi_c_string":
        return [ir.Const(unescaped(text[2:-1], escapes.IN_QUOTES).partition("\0")[0])]
    if "$" not in text and "`" not in text:
        return _with_masked_quotes(text) if "'" in text or '"' in text else [text]
    if _OVERLOOKED.search(_BARE_ESCAPE.sub("", text)):
        return _overlooked(text, node, split=split)
    return _with_variables(text, node, split=split)


def _with_masked_quotes(text: str) -> list[Atom]:
    return [ir.Const(quoted[1:-1]) if quoted else bare for quoted, bare in _QUOTED_OR_BARE.findall(text)]


def _overlooked(text: str, node: Node, *, split: bool) -> list[Atom]:
    """Text with code in it that the grammar took for a word, as it does with backticks in "${x:-...}"."""
    found = [piece for piece in scanned(text, node) if piece != ir.Const("")]
    return [nodes.Unquoted(each, node.byte_range) if split and type(each) is not ir.Const else each for each in found]


def _split_operand(low: Lowering, node: Node, fallback: nodes.Fallback) -> ir.Expr:
    """In `${x:+-n "$x"}`, the quotes inside decide what is split."""
    if fallback.operator == "-" and not QUOTING.search(low.text(node)):
        return fallback.operand
    pieces: list[ir.Expr] = []
    for atom in _atoms_of(low, operands_of(node)[1], split=fallback.operator == "+"):
        if isinstance(atom, str):
            for number, part in enumerate(_ESCAPE.split(atom)):
                pieces += [nodes.Whole(_bare(part)) if number % 2 else _bare(part)] if part else []
        else:
            pieces.append(atom if type(atom) is nodes.Unquoted or nodes.spreading(atom) else nodes.Whole(atom))
    return nodes.Word(pieces, is_operand=True) if fallback.operator == "+" else text_of(pieces)


def _bare(text: str) -> ir.Const:
    return ir.Const(_BARE_ESCAPE.sub(r"\1", text) if _SPECIAL_IN_TEXT.search(text) else text)


def _with_variables(text: str, node: Node, *, split: bool) -> list[Atom]:
    """A bare word in which the grammar was kept from seeing a variable."""
    pieces: list[Atom] = []
    done = 0
    for found in _BARE_VARIABLE.finditer(text):
        if found[1]:
            at = (
                node.start_byte + len(text[: found.start()].encode()),
                node.start_byte + len(text[: found.end()].encode()),
            )
            variable = nodes.Variable(found[1], at)
            pieces += [text[done : found.start()], nodes.Unquoted(variable, at) if split else variable]
            done = found.end()
    return [*pieces, text[done:]]


def _quoted(low: Lowering, node: Node) -> list[ir.Expr]:
    pieces: list[ir.Expr] = []
    source = low.source
    data, end = source.data, node.end_byte - 1
    done = data.index(b'"', node.start_byte) + 1
    if _SUBSTITUTION.search(data, done, end):
        for child in node.named_children:
            if child.type != "string_content":
                start = child.start_byte if data[child.start_byte] == _DOLLAR else _start(low, child)
                if start > done:
                    pieces.append(_unescaped(source.between(done, start)))
                pieces.append(low(child))
                done = child.end_byte
    if end > done:
        pieces.append(_unescaped(source.between(done, end)))
    return pieces


def _unescaped(quoted: str) -> ir.Const:
    return ir.Const(_QUOTED_ESCAPE.sub(r"\1", quoted) if _SPECIAL_IN_TEXT.search(quoted) else quoted)


def _start(low: Lowering, node: Node) -> int:
    """Inside quotes, the grammar counts the white space before an expansion as part of it."""
    written = low.source.data[node.start_byte : node.end_byte]
    return node.end_byte - len(written.lstrip(b" \t\n\r\v\f\\"))


def heredoc(low: Lowering, redirect: Node) -> ir.Expr:
    start = next((child for child in redirect.children if child.type == "heredoc_start"), None)
    body = next((child for child in redirect.children if child.type == "heredoc_body"), None)
    if start is None or body is None:
        return ir.Const("")
    tabs = any(child.type == "<<-" for child in redirect.children)
    is_literal = any(char in low.text(start) for char in "'\"\\")
    pieces: list[ir.Expr] = []
    done = body.start_byte - body.start_point[1]
    rows = 0
    for child in (*(child for child in body.named_children if child.type != "heredoc_content"), None):
        text = low.source.between(done, _start(low, child) if child else body.end_byte)
        if child and "`" in text and _ESCAPE.sub("", text).count("`") % 2:
            continue  # the grammar knows no backticks here, so this expansion is part of their code
        text = re.sub(r"(?m)^\t+", "", text) if tabs else text
        pieces += [ir.Const(text)] if is_literal else scanned(text, body, rows)
        if child:
            pieces.append(low(child))
            done, rows = child.end_byte, child.end_point[0] - body.start_point[0]
    return nodes.Heredoc(text_of(pieces), body.byte_range)


def operands_of(node: Node) -> tuple[list[Node], list[Node]]:
    """An expansion's children up to and including its variable, and the words after that."""
    children = node.children[1:-1]
    end = next((index + 1 for index, child in enumerate(children) if child.is_named), len(children))
    return children[:end], [child for child in children[end:] if child.is_named]
