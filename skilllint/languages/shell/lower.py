"""The shell's statements, lowered to `ir` and the shell's own nodes."""

from collections.abc import Iterator
from itertools import groupby

from tree_sitter import Node

from skilllint.engine import ir, limits, lowering
from skilllint.engine.lowering import Lowering, parts, switched
from skilllint.engine.source import Source
from skilllint.languages.shell import conditions, lower_expansions, nodes, words
from skilllint.languages.shell.functions import CALLED_BY_BASH
from skilllint.languages.shell.heredocs import hidden_ends
from skilllint.languages.shell.lower_patterns import pattern
from skilllint.languages.shell.lower_redirects import stray_words, with_redirects
from skilllint.languages.shell.scanning import backticks
from skilllint.model.regexes import regex

_SUCCESS = ir.Const(True)
_REDIRECTS = ("file_redirect", "herestring_redirect", "heredoc_redirect")
_BODIES = ("compound_statement", "for_statement", "c_style_for_statement", "while_statement", "case_statement")
_DESCRIPTOR = regex(rb"(?:\{\w+\}|\d+)(?:\\\n)*[<>](?!\()")  # the grammar takes these for words: `{log}> file`, `0>&1`
_WORDS = frozenset({"word", "string", "raw_string", "number", "concatenation", "simple_expansion", "expansion"})
_SPECIAL = frozenset({b"return", b"exit", b"test"})
_LITERAL_NAME = regex(rb"[\w./-]+")
_LITERAL_COMMAND = regex(rb"""([\w./-]++)(?: ++(?:[\w./:,%+@-]++|"[^"$`\\]*+"|'[^']*+'))*+""")
_LITERAL_WORD = regex(r"""([^ "']+)|"([^"]*)"|'([^']*)\'""")
_REREAD = regex(r'`|\\[$\\"]')
_CUT_EXPANSION = regex(rb"\$(?<!\\\$)(?:\w*(?:\\\n)+\w|(?:\\\n)+[^\s|&;)\"])")
_WRITTEN_FLAGS = regex(r"[^$`]+")
_LAST_WORD = regex(rb"\$\{?_(?!\w)")
_ELEMENT = regex(r"""["']?(\w+)\[.*""")


def lower(source: Source, root: Node) -> ir.Program:
    # What is missing has no place of its own, so the error is put where the unfinished construct starts.
    errors = [(error.is_missing and error.parent) or error for error in lowering.syntax_errors(root)]
    real = [error.byte_range for error in errors if not _is_needless_name(error)]
    body = _script(Lowering(source, RULES), root)
    if _LAST_WORD.search(source.data):
        body = ir.Block([nodes.Assignment(nodes.KEEPS_LAST_WORD, ir.Const(""), (0, 0)), body])
    return ir.Program(body, [*real, *hidden_ends(source.data), *_cut_expansions(source, root)])


def _cut_expansions(source: Source, root: Node) -> Iterator[ir.Position]:
    """The shell joins lines before it reads `$x` or `$(`, and the grammar doesn't."""
    for found in _CUT_EXPANSION.finditer(source.data):
        token = root.descendant_for_byte_range(found.start(), found.start() + 1)
        if not (token and token.type in ("comment", "raw_string")):
            yield found.span()


def _is_needless_name(node: Node) -> bool:
    """The grammar wants a command after `x=1 2>/dev/null`."""
    return node.type == "command_name" and node.start_byte == node.end_byte and node.prev_named_sibling is not None


def _statements(low: Lowering, children: list[Node]) -> nodes.Script:
    statements: list[ir.Expr] = []
    previous = None
    for child in children:
        kind = child.type
        if kind == "&" and statements:
            statements[-1] = nodes.Subshell(statements[-1], is_waited_for=False)
        elif kind != "comment" and child.is_named:
            if kind in _BODIES and previous and (whole := _headed(low, previous, child)):
                statements[-1] = whole
            else:
                statements.append(low(child))
            previous = child
    return nodes.Script(_gathered(statements) if len(statements) >= limits.SHELVED else statements)


def _gathered(statements: list[ir.Expr]) -> list[ir.Expr]:
    """With each long run of definitions made into one statement."""
    found: list[ir.Expr] = []
    for _, alike in groupby(statements, type):
        run = list(alike)
        defined = {each.name: each.function for each in run if type(each) is nodes.Definition}
        is_library = len(defined) == len(run) >= limits.SHELVED and CALLED_BY_BASH not in defined
        found += [nodes.Definitions(defined)] if is_library else run
    return found


def _headed(low: Lowering, head: Node, body: Node) -> ir.Expr | None:
    """The grammar was shown `for a in b; { c; }` and `f() for ...` as a command and then a statement."""
    if head.type != "command":
        return None
    written = [low.text(child) for child in head.children]
    if written[0] in ("for", "select") and body.type == "compound_statement":
        listed = head.children[3:] if written[2:3] == ["in"] else None
        return _for_each(low, head, "".join(written[1:2]), listed, low(body))
    if len(written) == 1 and written[0].endswith("("):
        name = written[0][:-1]
        return nodes.Definition(name, ir.Function(name, [], low.later(lambda low: low(body)), head.byte_range))
    return None


def _negatable(rule: lowering.Rule) -> lowering.Rule:
    """The `!` before a compound command is hidden from the grammar, which would misread it."""

    def lower_negated(low: Lowering, node: Node) -> ir.Expr:
        before = low.source.data[max(node.start_byte - 8, 0) : node.start_byte].rstrip(b" \t")
        is_hidden = before.endswith(b"!") and node.parent is not None and node.parent.type != "negated_command"
        return ir.Not(rule(low, node)) if is_hidden else rule(low, node)

    return lower_negated


def _script(low: Lowering, node: Node) -> ir.Expr:
    children = node.children
    if children and children[0].type == "((":
        return lower_expansions.arithmetic(low, node)
    return _statements(low, children)


def _assignment(low: Lowering, node: Node) -> nodes.Assignment:
    name, value = node.child_by_field_name("name") or node, node.child_by_field_name("value")
    target = lower_expansions.variable(low, name, node)
    appends = low.source.data.startswith(b"+=", name.end_byte)
    lowered: ir.Expr | list[ir.Expr] = (
        words.listed(low, parts(value)) if value and value.type == "array" else words.value(low, value)
    )
    return nodes.Assignment(target.name, lowered, node.byte_range, target.subscript, appends)


def _declaration(low: Lowering, node: Node) -> ir.Expr:
    flags, assignments, others = "", [], []
    for child in parts(node):
        if child.type == "variable_assignment":
            assignments.append(_assignment(low, child))
        elif node.children[0].type == "unset" and (element := _ELEMENT.fullmatch(low.text(child))):
            assignments.append(nodes.Assignment(element[1], None, child.byte_range, words.value(low, child)))
        elif child.type == "variable_name":
            assignments.append(nodes.Assignment(low.text(child), None, child.byte_range))
        elif low.text(child).startswith("-"):
            flags += _WRITTEN_FLAGS.findall(low.text(child))[0]
            others += [words.value(low, child)] if child.child_count else []
        else:
            others += words.word(low, child, split=False)
    return nodes.Declaration(node.children[0].type, flags, assignments, others, node.byte_range)


def _plain_command(low: Lowering, node: Node) -> ir.Expr | None:
    """What `_command` makes of most commands: a literal name, and then only words that stand apart."""
    start, end = at = node.byte_range
    if literal := _LITERAL_COMMAND.fullmatch(low.source.data, start, end):  # so the tree has nothing to add
        written = _LITERAL_WORD.findall(low.text(node))
        if literal[1] not in _SPECIAL:
            return nodes.Simple([], [ir.Const(bare or double or single) for bare, double, single in written], at)
    name, *arguments = node.children
    if name.type != "command_name" or not _LITERAL_NAME.fullmatch(
        written_name := low.source.data[start : name.end_byte]
    ):
        return None
    done = name.end_byte
    for child in arguments:
        if child.type not in _WORDS or low.source.data[done] not in b" \t":
            return None
        done = child.end_byte
    if written_name in _SPECIAL:
        return None
    lowered: list[ir.Expr] = [ir.Const(low.text(name))]
    for child in arguments:
        lowered += words.word(low, child)
    return nodes.Simple([], lowered, at)


def _command(low: Lowering, node: Node, trailing: tuple[Node, ...] = ()) -> ir.Expr:
    if not trailing and (plain := _plain_command(low, node)):
        return plain
    assignments, redirects, arguments = [], [], []
    for child in (*node.children, *trailing):
        if child.type == "variable_assignment":
            assignments.append(_assignment(low, child))
        elif child.type in _REDIRECTS:
            redirects.append(child)
            arguments += stray_words(low, child)
        elif not (child.type == "comment" or _is_needless_name(child)):
            arguments.append(child)
    opened = [child for child in arguments if redirects and _DESCRIPTOR.match(low.source.data, child.start_byte)]
    arguments = [child for child in arguments if child not in opened]
    name = low.text(arguments[0]) if arguments else ""
    command: ir.Expr
    if not arguments:
        command = nodes.Script([*assignments])
    elif name in ("return", "exit") and [low.text(child).strip('"') for child in arguments[1:]] == ["$?"]:
        command = nodes.Simple(assignments, [ir.Const(name)], node.byte_range)  # which passes the last status on
    elif name in ("test", "["):
        command = conditions.condition(low, arguments[1 : -1 if name == "[" else None], node, splits=True)
    elif name.startswith("((") and (inner := arguments[0].named_children):  # it was shown as backticks
        command = nodes.Subshell(_statements(low, inner[0].children))
    elif arguments[-1].type == "subshell":  # `time ( ... )`
        command = low(arguments[-1])
    else:
        command = nodes.Simple(assignments, words.listed(low, arguments), node.byte_range)
    numbered = [low.text(child).strip("{}") for child in opened if not low.text(child).isdecimal()]
    if numbered:  # each variable gets its descriptor's number
        command = nodes.Script([nodes.Arithmetic([], numbered, node.byte_range), command])
    return with_redirects(low, command, redirects)


def _redirected(low: Lowering, node: Node) -> ir.Expr:
    redirects = [child for child in node.named_children if child.type in _REDIRECTS]
    return _last_redirected(low, node.child_by_field_name("body"), redirects)


def _last_redirected(low: Lowering, body: Node | None, redirects: list[Node]) -> ir.Expr:
    """The grammar hangs a redirect on a whole list or pipeline, but it belongs to the last command."""
    if body is None:
        return with_redirects(low, _SUCCESS, redirects)
    if body.type == "command":
        return _command(low, body, tuple(redirects))
    if body.type not in ("list", "pipeline", "negated_command") or not parts(body):
        return with_redirects(low, low(body), redirects)
    *before, last = parts(body)
    lowered = _last_redirected(low, last, redirects)
    if body.type == "negated_command":
        return ir.Not(lowered)
    if body.type == "pipeline":
        return _pipeline_of([*low.all(before), lowered])
    return _joined(body, low(before[0]), lowered) if before else lowered


def _joined(node: Node, left: ir.Expr, right: ir.Expr) -> ir.Expr:
    """`left && right` or `left || right`."""
    command = left.body if isinstance(left, nodes.Redirected) else left
    name = command.words[:1] if isinstance(command, nodes.Simple) else []
    if all(child.type != "&&" for child in node.children):
        # `return` comes back only where it fails.
        return nodes.Script([left, right]) if name == [ir.Const("return")] else ir.Or(left, right)
    return nodes.InFolder(left, right) if name == [ir.Const("cd")] else ir.And(left, right)


def _list(low: Lowering, node: Node) -> ir.Expr:
    children = low.all(parts(node))
    return _joined(node, *children) if len(children) == 2 else nodes.Script(children)


def _pipeline_of(stages: list[ir.Expr]) -> ir.Expr:
    first = stages[0]
    if isinstance(first, ir.Not):  # `!` negates the whole pipeline
        return ir.Not(_pipeline_of([first.operand, *stages[1:]]))
    if len(stages) > 1 and isinstance(first, ir.And | ir.Or):  # and `|` binds tighter than `&&`
        return first._replace(right=_pipeline_of([first.right, *stages[1:]]))
    if len(stages) > 1 and isinstance(first, nodes.InFolder):
        return nodes.InFolder(first.left, _pipeline_of([first.right, *stages[1:]]))
    return nodes.Pipeline(
        [inner for stage in stages for inner in (stage.stages if isinstance(stage, nodes.Pipeline) else [stage])]
    )


def _if(low: Lowering, node: Node) -> ir.Expr:
    arms: list[tuple[ir.Expr, ir.Expr]] = []
    otherwise: ir.Expr = _SUCCESS
    clauses = [node]
    for clause in clauses:  # which grows as we go
        children: list[Node] = []
        test = None
        for child in clause.children:
            kind = child.type
            if kind in ("elif_clause", "else_clause"):
                clauses.append(child)
            elif kind == "then" and test is None:
                test, children = children, []
            else:
                children.append(child)
        if test is None:
            otherwise = _statements(low, children)
        else:
            arms.append((_single(_statements(low, test)), _statements(low, children)))
    return ir.If(arms, otherwise)


def _single(script: nodes.Script) -> ir.Expr:
    return script.statements[0] if len(script.statements) == 1 else script


def _case(low: Lowering, node: Node) -> ir.Expr:
    subject = switched(node)
    arms: list[tuple[ir.Expr, ir.Expr]] = []
    otherwise: ir.Expr = _SUCCESS
    following: list[Node] = []
    tries_more = False
    for item in reversed([child for child in node.named_children if child.type == "case_item"]):
        patterns = item.children_by_field_name("value")
        body = [child for child in item.children if child not in patterns]
        ending = low.field_text(item, "fallthrough")
        following = body + following if ending == ";&" else body
        alternatives = words.touching(low, patterns)
        globs = [pattern(low, tokens, "glob") for tokens in alternatives]
        arm = (nodes.Predicate("glob", [subject, *globs], item.byte_range), _statements(low, following))
        tries_more = ending == ";;&" or (ending == ";&" and tries_more)
        if tries_more:  # after it, the later patterns are tried as well
            otherwise, arms = ir.Block([ir.If([arm], _SUCCESS), ir.If(arms[::-1], otherwise)]), []
        elif any([low.text(token) for token in tokens] == ["*"] for tokens in alternatives):
            otherwise, arms = arm[1], []
        else:
            arms.append(arm)
    return ir.Block(
        [ir.Assign(subject, words.value(low, node.child_by_field_name("value"))), ir.If(arms[::-1], otherwise)]
    )


def _for(low: Lowering, node: Node) -> ir.Expr:
    values = node.children_by_field_name("value") if any(child.type == "in" for child in node.children) else None
    return _for_each(low, node, low.field_text(node, "variable"), values, low.field(node, "body"))


def _for_each(low: Lowering, node: Node, variable: str, values: list[Node] | None, body: ir.Expr) -> ir.Expr:
    listed = words.listed(low, values or [])
    if values is None:
        listed = [nodes.Word([nodes.Variable("@", node.byte_range, spreads=True)])]
    element = switched(node)
    taking = nodes.Assignment(variable, element, node.byte_range)
    return ir.ForEach(element, nodes.Words(listed), ir.Block([taking, body]))


def _while(low: Lowering, node: Node) -> ir.Expr:
    test = _single(_statements(low, node.children_by_field_name("condition")))
    loop = ir.Loop(ir.Not(test) if node.children[0].type == "until" else test, low.field(node, "body"))
    given = [each.value for each in test.words if isinstance(each, ir.Const)] if isinstance(test, nodes.Simple) else []
    if given[:1] != ["read"]:
        return loop
    names = [name for name in given[1:] if isinstance(name, str) and name.isidentifier()]
    emptied = ir.Block([nodes.Assignment(name, ir.Const(""), node.byte_range) for name in names])
    return ir.Block([loop, ir.If([(ir.UNDECIDED, emptied)], _SUCCESS)])  # by the `read` that finds no more


def _counted(low: Lowering, node: Node) -> ir.Expr:
    return ir.Block([lower_expansions.arithmetic(low, node), ir.Loop(ir.UNDECIDED, low.field(node, "body"))])


def _function(low: Lowering, node: Node) -> ir.Expr:
    name = low.field_text(node, "name")
    body = low.later(lambda low: with_redirects(low, low.field(node, "body"), node.children_by_field_name("redirect")))
    return nodes.Definition(name, ir.Function(name, [], body, node.byte_range))


def _substitution(low: Lowering, node: Node) -> ir.Expr:
    written = low.text(node).lstrip()
    # Two that the grammar has run together, or escapes that go before the code is read, or code that it was not shown.
    if written.startswith("`") and (_REREAD.search(written[1:-1]) or not (node.text or b"").strip(b" `$()_\n")):
        return backticks(written, node)
    if written.startswith("$((") and written.endswith("))") and [part.type for part in parts(node)] == ["subshell"]:
        return lower_expansions.arithmetic(low, node)  # which the grammar doesn't know in a here-document
    if redirect := node.child_by_field_name("redirect"):  # `$(< file)`
        return nodes.Capture(
            with_redirects(low, nodes.Simple([], [ir.Const("cat")], node.byte_range), [redirect]), node.byte_range
        )
    return nodes.Capture(_statements(low, node.children), node.byte_range, as_file=node.type == "process_substitution")


RULES = lowering.rule_table(
    {
        "program do_group variable_assignments ERROR": _script,
        "compound_statement": _negatable(_script),
        "subshell": lambda low, node: nodes.Subshell(_statements(low, node.children)),
        "command": _command,
        "redirected_statement": _redirected,
        "file_redirect heredoc_redirect herestring_redirect": lambda low, node: with_redirects(low, _SUCCESS, [node]),
        "list": _list,
        "pipeline": lambda low, node: _pipeline_of(low.all(parts(node)) or [_SUCCESS]),
        "negated_command": lambda low, node: ir.Not(lowering.inner(low, node)),
        "variable_assignment": _assignment,
        "declaration_command unset_command": _declaration,
        "if_statement": _negatable(_if),
        "case_statement": _negatable(_case),
        "for_statement": _negatable(_for),
        "c_style_for_statement": _counted,
        "while_statement": _negatable(_while),
        "function_definition": _function,
        "test_command": conditions.test_command,
        "simple_expansion": lower_expansions.simple_expansion,
        "expansion": lower_expansions.expansion,
        "command_substitution process_substitution": _substitution,
        "arithmetic_expansion": lower_expansions.arithmetic,
        "string concatenation": words.value,
        "comment": lowering.nothing,
    }
)
