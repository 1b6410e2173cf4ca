"""Shows the IR as text, for `s3a export --dump-ir` and for tests. Nothing reads it back.

Python's operations are written as calls, `add(a, 1)`, and OPL's as operators, `(a + 1)`. A global
starts with `@`. Temporaries are `t1`, `t2` and so on, and a name's second holder is `name.2`.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

from opl_export.exporter.ir.keywords import KeywordCall, Reference
from opl_export.exporter.ir.machine import OplOp
from opl_export.exporter.ir.nodes import (
    Apply,
    Assign,
    Block,
    Call,
    Const,
    Do,
    Expr,
    If,
    Item,
    Labelled,
    NativeCall,
    Op,
    Proc,
    Stmt,
    Var,
)
from opl_export.exporter.ir.objects import (
    Allocate,
    AssignObject,
    Catches,
    Load,
    OwnedHandle,
    SiteHandle,
)
from opl_export.exporter.ir.types import Column
from opl_export.language.keywords import LONG


def dump(procs: Sequence[Proc]) -> str:
    shared = _Names()
    return "\n".join(_Printer(proc, shared).text() for proc in procs)


class _Names:
    def __init__(self) -> None:
        self._given: dict[object, str] = {}
        self._counts: Counter[str] = Counter()

    def of(self, thing: object, name: str, numbered: bool = False) -> str:
        if thing not in self._given:
            self._counts[name] += 1
            count = self._counts[name]
            self._given[thing] = name + (str(count) if numbered else f".{count}" * (count > 1))
        return self._given[thing]


def _type_of(var: Var) -> str:
    kind = "handle" if var.is_handle else var.kind.name.lower()
    return kind + f"({var.capacity})" * bool(var.capacity) + f"[{var.size}]" * bool(var.size)


class _Printer:
    def __init__(self, proc: Proc, shared: _Names) -> None:
        self._proc, self._shared, self._own = proc, shared, _Names()
        self._locals: dict[Var, None] = {}

    def text(self) -> str:
        proc = self._proc
        parameters = ", ".join(map(self._declared, proc.parameters))
        result = f" -> {_type_of(proc.result)}" if proc.result else ""
        body = list(self._block(proc.body))
        if others := [var for var in self._locals if var not in proc.parameters]:
            body.insert(0, f"  local {', '.join(map(self._declared, others))}")
        heading = f"proc {self._shared.of(proc, proc.name or 'top')}({parameters}){result}:"
        return "".join(f"{line}\n" for line in [heading, *body])

    def _declared(self, var: Var) -> str:
        return f"{self._variable(var)}: {_type_of(var)}"

    def _variable(self, var: Var) -> str:
        if not var.local:
            return self._shared.of(var, f"@{var.name}")
        self._locals[var] = None
        return self._own.of(var, var.name or "t", numbered=not var.name)

    def _column(self, column: Column) -> str:
        column = column.root()
        field = column.name.removeprefix("_") or "item"
        return self._shared.of(column, f"{column.pool.root().name or 'list'}.{field}")

    def _block(self, block: Block) -> Iterator[str]:
        for stmt in block:
            yield f"  {self._head(stmt)}{':' * bool(stmt.blocks)}"
            for number, inner in enumerate(stmt.blocks):
                if number and inner:
                    yield "  else:" if isinstance(stmt, If) else "  on error:"
                yield from (f"  {line}" for line in self._block(inner))

    def _head(self, stmt: Stmt) -> str:
        parts = [self._expr(expr) for expr in stmt.exprs]
        if isinstance(stmt, AssignObject):
            how = stmt.transfer
            verb = "copy " if how.copied else "move " if how.built_there else "alias "
            return f"{parts[0]} = {verb}{parts[1]}"
        if isinstance(stmt, Assign | Do):
            return " = ".join(parts)
        if isinstance(stmt, Allocate) and not stmt.site:
            return f"forget {parts[0]}"
        if isinstance(stmt, Labelled):
            parts[:0] = [self._own.of(stmt.label, "L", numbered=True)] + ["while"] * bool(parts)
        return " ".join([type(stmt).__name__.lower(), *parts])

    def _expr(self, expr: Expr) -> str:
        if isinstance(expr, Var):
            return self._variable(expr)
        if isinstance(expr, Const):
            return repr(expr.value) + "L" * (expr.kind == LONG)
        assert isinstance(expr, Apply)
        args = [self._expr(arg) for arg in expr.args]
        listed = ", ".join(args)
        match expr:
            case OplOp():
                return f"({' '.join([*args[:-1], expr.operator.sign, args[-1]])})"
            case Item():
                return f"{self._variable(expr.array)}[{listed}]"
            case Reference():
                return f"&{self._variable(expr.cell)}" + f"[{listed}]" * bool(args)
            case Load():
                return f"{self._column(expr.column)}[{listed}]"
            case OwnedHandle():
                return f"slot of {self._column(expr.column)}[{listed}]"
            case SiteHandle():
                return self._shared.of(expr.site, "site", numbered=True)
            case NativeCall():
                return f"`{expr.native.template.format(*args)}`"
        return f"{self._function(expr)}({listed})"

    def _function(self, expr: Apply) -> str:
        match expr:
            case Op():
                return expr.operation.name
            case Call():
                return f"call {self._shared.of(expr.proc, expr.proc.name)}"
            case KeywordCall():
                return " ".join(filter(None, ["TRAP" * expr.trap, expr.keyword.name, expr.switch]))
            case Catches():
                return f"catches[{', '.join(cls.__name__ for cls in expr.classes)}]"
        return type(expr).__name__.lower()
