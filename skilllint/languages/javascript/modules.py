"""JavaScript's two module systems, both treated as CommonJS."""

import posixpath

from tree_sitter import Node

from skilllint.engine import ir
from skilllint.engine.domain.spelling import concatenated
from skilllint.engine.domain.values import Api, Arguments, List, Record, Value, elements, join, options, taint
from skilllint.engine.effects.paths import normal, parent_of
from skilllint.engine.effects.programs import as_code, load_module, note_load
from skilllint.engine.effects.quoting import quoted
from skilllint.engine.interpreter.library import is_library, model_of
from skilllint.engine.interpreter.members import member
from skilllint.engine.interpreter.models.collections import assign_fields
from skilllint.engine.ir import Position
from skilllint.engine.lowering import Lowering, has_token, last, parts
from skilllint.engine.machine.machine import Machine
from skilllint.model.facts import EffectKind
from skilllint.model.holes import REMOTE, SKILL_ROOT, UNKNOWN, is_known, shown
from skilllint.model.records import record

_ENDINGS = ("", ".js", ".mjs", ".cjs", ".ts", ".mts", ".json", "/index.js", "/index.mjs", "/index.ts")


@record
class Tagged(ir.Extension):
    """A tagged template: tag`text ${value}`."""

    tag: ir.Expr
    pieces: list[ir.Expr]
    at: Position


@record
class DefaultOf(ir.Extension):
    """A module's default export, which for CommonJS is the module itself."""

    module: ir.Expr


@record
class ExportAll(ir.Extension):
    exports: ir.Expr
    module: ir.Expr


def _source(low: Lowering, node: Node) -> ir.Expr:
    return ir.Import(low.field_text(node, "source")[1:-1], node.byte_range)


def lower_import(low: Lowering, node: Node) -> ir.Expr:
    if has_token(node, "type"):
        return ir.NOTHING
    clause = parts(node)[0]
    if clause.type == "import_require_clause":
        return ir.Assign(ir.Name(low.text(parts(clause)[0]), node.byte_range), _source(low, clause))
    module = _source(low, node)
    names: list[tuple[str, ir.Expr]] = []
    for child in parts(clause) if clause.type == "import_clause" else ():
        if child.type == "identifier":
            names.append((low.text(child), DefaultOf(module)))
        elif child.type == "namespace_import":
            names += [(low.text(name), module) for name in parts(child)]
        else:
            names += [(alias, ir.Member(module, name, node.byte_range)) for name, alias in _specifiers(low, child)]
    return ir.Block([module, *(ir.Assign(ir.Name(name, node.byte_range), value) for name, value in names)])


def _specifiers(low: Lowering, node: Node) -> list[tuple[str, str]]:
    return [
        (low.field_text(each, "name"), low.field_text(each, "alias") or low.field_text(each, "name"))
        for each in parts(node)
    ]


def lower_export(low: Lowering, node: Node) -> ir.Expr:
    exports = ir.Name("exports", node.byte_range)
    declaration = node.child_by_field_name("declaration")
    is_default = has_token(node, "default")
    module = _source(low, node) if node.child_by_field_name("source") else None
    clause = next((child for child in parts(node) if child.type in ("export_clause", "namespace_export")), None)
    pairs: list[tuple[str, ir.Expr]] = []
    if declaration:
        declared = [declaration, *(each for each in parts(declaration) if each.type == "variable_declarator")]
        names = [low.field_text(each, "name") for each in declared]
        pairs = [
            ("default" if is_default else name, ir.Name(name, node.byte_range)) for name in names if name.isidentifier()
        ]
    elif clause and module and clause.type == "namespace_export":
        pairs = [(low.text(name), module) for name in parts(clause)]
    elif clause:
        pairs = [
            (alias, ir.Member(module, name, node.byte_range) if module else ir.Name(name, node.byte_range))
            for name, alias in _specifiers(low, clause)
        ]
    elif module:
        return ExportAll(exports, module)
    else:
        pairs = [("default", last(low, node))]
    exported = [ir.Assign(ir.Member(exports, name, node.byte_range), value) for name, value in pairs]
    return ir.Block([*low.all(node.children_by_field_name("decorator")), low(declaration), *exported])


def prepare(m: Machine, scope: Record) -> None:
    path = f"{SKILL_ROOT}/{m.frame.source.path}"
    folder, exports = parent_of(m, path), m.state.record({})
    meta = m.state.record({"url": path, "filename": path, "path": path, "dirname": folder, "dir": folder})
    names = {"__filename": path, "__dirname": folder, "import.meta": meta, "exports": exports, "this": exports}
    for name, value in {**names, "module": m.state.record({"exports": exports})}.items():
        scope.cell(name, value)


def import_module(m: Machine, name: str) -> Value:
    if name.startswith((".", SKILL_ROOT)) and is_known(name[1:]):
        return _own_module(m, name)
    if name.startswith(("http:", "https:")):
        as_code(m, REMOTE, "import", is_shell=False)
    elif not is_known(name):
        if carried := taint(name):  # otherwise it is only a path that was worked out
            as_code(m, carried, "import", is_shell=False)
        m.effect(EffectKind.OPAQUE, "import", "a module that is not known until then is imported")
    name = name.removeprefix("node:").removeprefix("npm:")
    steps = name.split("/")
    package = "/".join(steps[: 1 + name.startswith("@")])
    return Api(shown(name if is_library(m, name) else package))


def _own_module(m: Machine, name: str) -> Value:
    here = posixpath.dirname(m.frame.source.path)
    stem = normal(name)[2:] if name.startswith(SKILL_ROOT) else posixpath.normpath(posixpath.join(here, name))
    compiled = [stem.removesuffix(".js") + ".ts", stem.removesuffix(".mjs") + ".mts"]
    path = next((path for path in (*(stem + ending for ending in _ENDINGS), *compiled) if path in m.world.files), None)
    if path is None:
        if not stem.startswith("..") and not m.context.catching and "node_modules" not in stem:
            note_load(m, stem, found=False)
        if not stem.endswith(".json"):
            m.effect(EffectKind.OPAQUE, name, f"`{shown(name)}` is imported, but is not in the skill")
        return UNKNOWN if stem.endswith(".json") else Api(shown(name))
    if not m.world.files[path].language:
        note_load(m, path)
        return UNKNOWN
    return member(m, load_module(m, path, {}).get("module"), "exports")


def default_of(m: Machine, node: DefaultOf) -> Value:
    modules = options(m.run(node.module))
    return join([module.get("default") or module if isinstance(module, Record) else module for module in modules])


def export_all(m: Machine, node: ExportAll) -> Value:
    return assign_fields(m, Arguments((m.run(node.exports), m.run(node.module))))


def tagged(m: Machine, node: Tagged) -> Value:
    tag = m.run(node.tag)
    quotes = any(model_of(m, option) == "quoting-template" for option in options(tag))
    values = [(m.run(piece), not isinstance(piece, ir.Const)) for piece in node.pieces]
    m.at = node.at
    return m.call(tag, concatenated(_as_words(m, value) if quotes and is_hole else value for value, is_hole in values))


def _as_words(m: Machine, value: Value) -> Value:
    words = elements(value.items) if isinstance(value, List) else [value]
    return concatenated([part for word in words for part in (" ", quoted(m, word))][1:])
