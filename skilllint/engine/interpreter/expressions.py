"""Evaluates the nodes that make and move values."""

from skilllint.engine import ir
from skilllint.engine.domain.guards import equality, listed
from skilllint.engine.domain.spelling import joined
from skilllint.engine.domain.values import (
    MAYBE,
    NO_CHECKS,
    Api,
    Arguments,
    Closure,
    Item,
    Items,
    Record,
    Row,
    Test,
    Text,
    Value,
    bounded,
    either,
    options,
)
from skilllint.engine.effects.paths import path_of
from skilllint.engine.interpreter import control, loops
from skilllint.engine.interpreter.calls import call, call_method, decorate
from skilllint.engine.interpreter.contents import (
    copy_fields,
    dropping,
    extend,
    items_of,
    keys_of,
    present,
    put,
    slice_of,
    splice,
)
from skilllint.engine.interpreter.functions import closures_in, key_of
from skilllint.engine.interpreter.machine import Handlers, Machine
from skilllint.engine.interpreter.members import global_name, index, member, store
from skilllint.engine.interpreter.scopes import bind, enclosing, find, home, module_of, named
from skilllint.engine.models.collections import is_among
from skilllint.engine.models.methods import printf
from skilllint.model.holes import NUMBER, UNKNOWN

OWN_CLASS = "\0class"  # inside a class's body, the variable that holds the class
_SHORT_CIRCUITS = ("??", "||", "&&")
_TESTS = ("<", ">", "<=", ">=", "instanceof", "is")


def name(m: Machine, node: ir.Name) -> Value:
    if cell := find(m, node.name):
        return cell.value
    m.at = node.at
    return global_name(m, node.name, module_of(m.frame.scope).parents)


def items(m: Machine, nodes: list[ir.Expr]) -> Items:
    found: list[Item] = []
    for node in nodes:
        if isinstance(node, ir.Spread):
            found += items_of(m, m.run(node.value))
        else:
            found.append(m.handlers[type(node)](m, node))
    return tuple(found)


def record(m: Machine, node: ir.RecordOf) -> Value:
    made = m.state.record({})
    for key, expression in node.fields:
        if isinstance(key, ir.Const) and isinstance(key.value, str):
            made.cell(key.value).value = m.run(expression)
        elif key is None:
            copy_fields(m, made, m.run(expression))
        else:
            names, value = keys_of(m, m.run(key)), m.run(expression)
            for field in names:
                put(m, made, field, value)
    return made


def operation(m: Machine, node: ir.Operation) -> Value:
    if node.operator == "??":
        return _or_default(m, m.run(node.operands[0]), node.operands[1])
    return operate(m, node.operator, [m.run(operand) for operand in node.operands])


def _or_default(m: Machine, value: Value, default: ir.Expr) -> Value:
    """The default may never run. So the script goes on if it throws, and what it checks holds for it alone."""
    state, checks = m.state, m.state.checks
    if state.stopped:
        return None
    m.branching += 1
    other = m.run(default)
    m.branching -= 1
    found = present(value)
    if not state.stopped:
        found.append(other if state.checks is checks else state.settled(other, state.checks))
    state.stopped, state.checks = False, checks
    return either(found or [UNKNOWN])


def operate(m: Machine, operator: str, operands: list[Value]) -> Value:
    if operator in _TESTS:
        return _ordered(operator, operands)
    if operator == "either":
        return either(operands)
    if len(operands) != 2:
        return NUMBER if operator in ("-", "+", "~") else m.derived(operator, UNKNOWN, *operands)
    left, right = operands
    found = present(left) + present(right)
    if objects := [option for option in found if isinstance(option, Api) and option.kept is None]:
        if operator == "|" and all(isinstance(option, Api) for option in found):
            return either(found)  # flags
        if not any(isinstance(option, str | Text) and option not in (NUMBER, UNKNOWN) for option in found):
            return objects[0]  # arithmetic on an array gives another
    if operator == "+" and any(isinstance(option, Row) for option in found):
        return m.state.row(bounded((*items_of(m, left), *items_of(m, right))))
    if all(isinstance(option, int | Test) or option == NUMBER for option in found):
        return NUMBER
    if operator == "+":
        return joined(operands)
    return _operate_in_python(m, operator, left, right) if m.front_end.apis == "python" else NUMBER


def _ordered(operator: str, operands: list[Value]) -> Test:
    """Of all orderings, only that of `indexOf` and the first position says anything."""
    position, bound = operands[0], (operator, operands[-1])
    if not isinstance(position, Test) or position.text != NUMBER:
        return MAYBE
    if bound in ((">=", 0), (">", -1)):
        return position
    return _opposite(position) if bound == ("<", 0) else MAYBE


def _opposite(test: Test) -> Test:
    return Test(test.false or NO_CHECKS, test.true or NO_CHECKS)


def _operate_in_python(m: Machine, operator: str, left: Value, right: Value) -> Value:
    if operator == "/" and not isinstance(right, int) and NUMBER not in (left, right):
        return path_of([left, right])
    if operator == "%" and isinstance(options(left)[0], str | Text) and left != NUMBER:
        return printf(m, left, right.items if isinstance(right, Row) else (right,))
    if operator in ("*", "&", "-") and isinstance(left, Row):
        return m.state.row(left.items)
    if operator == "|" and isinstance(left, Row):
        return m.state.row((*left.items, *items_of(m, right)))
    if operator in ("|", "&", "-") and isinstance(left, Record):
        return record(m, ir.RecordOf([(None, ir.Const(left)), (None, ir.Const(right))]))
    return m.derived(operator, left, right) if operator in ("*", "|") else NUMBER


def compare(m: Machine, node: ir.Compare) -> Value:
    left = m.run(node.left)
    if node.operator == "==":
        right = m.run(node.right)
        if isinstance(left, Test) and (right is None or right is False or (right == -1 and left.text == NUMBER)):
            return _opposite(left)  # `re.match(...) is None`
        return left if isinstance(left, Test) and right is True else equality(left, right)
    if isinstance(node.right, ir.ListOf) and not any(isinstance(item, ir.Spread) for item in node.right.items):
        return listed(left, [m.run(item) for item in node.right.items])
    return is_among(left, m.run(node.right))


def attribute(m: Machine, node: ir.Member) -> Value:
    owner = m.run(node.owner)
    m.at = node.at
    return member(m, owner, node.name)


def subscript(m: Machine, node: ir.Index) -> Value:
    owner, key = m.run(node.owner), m.run(node.key)
    m.at = node.at
    return index(m, owner, key, _position_step(m, node)) if isinstance(owner, Row) else index(m, owner, key)


def _position_step(m: Machine, node: ir.Index) -> str:
    """`argv[i]` is the same word until `i` changes, so a test of a flag doesn't check the value after it."""
    counter = find(m, node.key.name) if isinstance(node.key, ir.Name) else None
    return f"?{m.frame.source.of(node.at)}{counter.writes if counter else node.at.start_byte}"


def invocation(m: Machine, node: ir.Call) -> Value:
    callee = node.callee
    method = callee.name if isinstance(callee, ir.Member) else None
    target = m.run(callee.owner if isinstance(callee, ir.Member) else callee)
    positional = items(m, node.arguments)
    keywords: dict[str, Value] = {}
    for keyword, expression in node.keywords:
        value = m.run(expression)
        if keyword is None:
            spread = m.state.record({})
            copy_fields(m, spread, value)
            keywords |= {key: spread.get(key) for key in spread.cells}
        else:
            keywords[keyword] = value
    if m.state.stopped and method not in ("catch", "finally"):
        return None
    m.at = node.at
    m.spend(1)
    arguments = Arguments(positional, keywords)
    return call(m, target, arguments) if method is None else call_method(m, target, method, arguments)


def assignment(m: Machine, node: ir.Assign) -> Value:
    value = m.run(node.value)
    assign(m, node.target, value)
    return value


def assign(m: Machine, target: ir.Expr, value: Value) -> None:
    if isinstance(target, ir.Name):
        m.at = target.at
        bind(m, home(m, target.name, target.binding).cell(target.name), named(m, value, target.name))
    elif isinstance(target, ir.Member):
        m.at = target.at
        store(m, m.run(target.owner), target.name, named(m, value, target.name))
    elif isinstance(target, ir.Index):
        store(m, m.run(target.owner), m.run(target.key), value)
    elif isinstance(target, ir.Slice):
        if isinstance(row := m.run(target.owner), Row):
            splice(m, row, m.run(target.start), m.run(target.stop), items_of(m, value))
    elif isinstance(target, ir.Default):
        assign(m, target.target, _or_default(m, value, target.value))
    elif isinstance(target, ir.ListOf):
        for position, part in enumerate(target.items):
            if isinstance(part, ir.Spread):
                assign(m, part.value, m.state.row(dropping(items_of(m, value), position)))
            else:
                assign(m, part, _unpacked(m, value, position))
    elif isinstance(target, ir.RecordOf):
        for key, part in target.fields:
            names = keys_of(m, m.run(key)) if key else []
            assign(m, part, either([member(m, value, field) for field in names]) if key else value)


def _unpacked(m: Machine, value: Value, position: int) -> Value:
    def part(option: Value) -> Value:
        if isinstance(option, Record) and option.kind == "instance":  # a named tuple
            return either(option.values()[position : position + 1])
        return index(m, option, position)

    return either([part(option) for option in present(value)] or [UNKNOWN])


def update(m: Machine, node: ir.Update) -> Value:
    reads, m.reads = m.reads, None  # adding to a total needs no second turn of a loop
    before = m.run(node.target)
    m.reads = reads
    if node.operator in _SHORT_CIRCUITS:
        return assignment(m, ir.Assign(node.target, ir.Const(_or_default(m, before, node.value))))
    change = m.run(node.value)
    if isinstance(before, Row) and node.operator in ("+", "|"):
        extend(m, before, items_of(m, change))
        return before
    value = operate(m, node.operator, [before, change])
    assign(m, node.target, value)
    return value


def function(m: Machine, node: ir.Function) -> Value:
    frame = m.frame
    frame.captured = True
    for parameter in node.parameters if frame.source.language == "python" else ():
        if isinstance(parameter.default, ir.Call):  # it runs now, whether or not the function is ever called
            m.run(parameter.default)
    scope, owner = frame.scope, None
    if scope.kind == "block" and isinstance(making := scope.get(OWN_CLASS), Record):
        owner = making
        if m.front_end.apis != "csharp":  # elsewhere a method doesn't see the names in its class's body
            scope = enclosing(scope) or scope
    m.captured[frame.scope] = m.captured[scope] = None
    return Closure(node, scope, frame.source, None, owner)


def definition(m: Machine, node: ir.Class) -> Value:
    made = Record("class", m.state.clock, tuple(m.run(base) for base in node.bases))
    made.definition = node
    frame, outer = m.frame, m.frame.scope
    around = Record("block", m.state.clock, (outer,))
    if m.front_end.apis != "python":  # a static field may hold an object of its own class
        around.cell(node.name, made)
    frame.scope = Record("block", m.state.clock, (around,))
    frame.scope.cells = made.cells
    made.cell(OWN_CLASS, made)
    m.run(node.body)
    frame.scope = outer
    for field in made.cells:
        for closure in closures_in(made.get(field), 0):
            m.methods.setdefault(field, {})[key_of(closure)] = closure
    return made


def import_all(m: Machine, node: ir.ImportAll) -> Value:
    module = module_of(m.frame.scope)
    module.parents = (*module.parents, m.run(node.module))
    return None


HANDLERS: Handlers = {
    **control.HANDLERS,
    **loops.HANDLERS,
    ir.Const: lambda m, node: node.value,
    ir.Name: name,
    ir.Format: lambda m, node: joined([m.run(part) for part in node.parts]),
    ir.Operation: operation,
    ir.Spread: lambda m, node: m.run(node.value),
    ir.ListOf: lambda m, node: m.state.row(items(m, node.items)),
    ir.RecordOf: record,
    ir.Member: attribute,
    ir.Index: subscript,
    ir.Slice: lambda m, node: slice_of(m, m.run(node.owner), m.run(node.start), m.run(node.stop)),
    ir.Call: invocation,
    ir.Assign: assignment,
    ir.Update: update,
    ir.Default: lambda m, node: m.run(node.value),
    ir.Compare: compare,
    ir.Function: function,
    ir.Decorated: decorate,
    ir.Class: definition,
    ir.ImportAll: import_all,
}
