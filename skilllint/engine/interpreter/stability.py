"""Which tests may rule a branch out.

The interpreter can miss a change to a value: a callback runs at a moment that we didn't try, or a library fills an
object in. A value that was missed costs little, but a branch that is wrongly ruled out hides all that is in it. So a
test decides only if everything that it reads is *stable*, and a node is unstable unless it is listed here.
"""

from skilllint.engine import ir
from skilllint.engine.machine.machine import Machine
from skilllint.engine.machine.scopes import is_stable_name


def is_stable(m: Machine, node: ir.Expr) -> bool:
    match node:
        case ir.Const() | ir.Undecided() | ir.Regex():
            return True
        case ir.Name():
            return is_stable_name(m, node.name)
        case ir.Compare() | ir.And() | ir.Or():
            return is_stable(m, node.left) and is_stable(m, node.right)
        case ir.Not(inner) | ir.Assign(_, inner) | ir.Spread(inner):
            return is_stable(m, inner)
        case ir.Format(parts) | ir.Operation(_, parts) | ir.ListOf(parts) | ir.Block(parts):
            return all(is_stable(m, part) for part in parts)
        case ir.Extension():
            return m.language.is_stable(m, node)
    return False
