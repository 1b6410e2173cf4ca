"""The dialect of OPL's own operators, which instruction selection leaves."""

from opl_export.exporter.ir import operations as ops
from opl_export.exporter.ir.nodes import ZERO, Apply, Const, Expr, is_op
from opl_export.exporter.ir.operations import Operator
from opl_export.language.keywords import INT, LONG, Type

_OPPOSITES = {test.operator: test.opposite.operator for test in ops.COMPARISONS}


class OplOp(Apply):
    def __init__(self, operator: Operator, kind: Type, *args: Expr) -> None:
        self.operator = operator
        super().__init__(operator, args, kind)


def is_mask(expr: Expr) -> bool:
    """Whether it gives -1 or 0."""
    if is_op(expr, Operator.AND, Operator.OR, Operator.NOT):
        return all(map(is_mask, expr.args))
    return isinstance(expr, OplOp) and expr.operator in _OPPOSITES


def negated(test: Expr) -> Expr:
    if isinstance(test, Const):
        return Const(int(not test.value))
    if not isinstance(test, OplOp) or not is_mask(test):
        return OplOp(Operator.EQUAL, INT, test, ZERO)
    if test.operator in _OPPOSITES:
        return OplOp(_OPPOSITES[test.operator], INT, *test.args)
    if test.operator is Operator.NOT:
        return test.args[0]
    dual = Operator.OR if test.operator is Operator.AND else Operator.AND
    return OplOp(dual, INT, *map(negated, test.args))


def as_test(test: Expr) -> Expr:
    """Without what `IF` does by itself."""
    if not isinstance(test, OplOp) or test.args[0].kind > LONG:
        return test
    is_idle = test.operator is Operator.NEGATE or (
        test.operator is Operator.UNEQUAL and test.args[1] == ZERO
    )
    return as_test(test.args[0]) if is_idle else test
