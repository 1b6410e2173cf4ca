"""Which of the user's globals may be read too early, and the order of the library's own."""

from collections.abc import Mapping, Sequence

from opl_export.exporter.scripts import typed
from opl_export.exporter.scripts.core import Label
from opl_export.exporter.scripts.inference.types import Cell
from opl_export.exporter.scripts.typed import Context, Field

Assigned = frozenset[Cell] | None
"""None where no path leads."""


def _both(one: Assigned, other: Assigned) -> Assigned:
    return other if one is None else one if other is None else one & other


def mark_unset(start: Context, contexts: Sequence[Context]) -> None:
    """`contexts` has callees before their callers, as far as recursion allows."""
    needs: dict[Context, set[Cell]] = {context: set() for context in contexts}
    gives: dict[Context, frozenset[Cell]] = {}
    users = {
        s.cell.root() for c in contexts for s in typed.walk(c.body) if isinstance(s, typed.Require)
    }

    def follow(context: Context, block: typed.Block, assigned: Assigned) -> Assigned:
        for statement in block:
            if assigned is None:
                break
            if callee := typed.callee(statement):
                needs[context] |= needs[callee] - assigned
                assigned |= gives.get(callee, frozenset())
            match statement:
                case typed.Assign(Field(_, cell, None)) if cell.root() in users:
                    assigned |= {cell.root()}
                case typed.Require(_, cell) if cell.root() not in assigned:
                    needs[context].add(cell.root())
                case typed.If() | typed.Try():
                    first, second = (follow(context, each, assigned) for each in statement.blocks)
                    assigned = _both(first, second)
                case typed.Scope(label, body, repeats):
                    end = follow(context, body, assigned)
                    assigned = _both(None if repeats else end, exits.pop(label, None))
                case typed.Jump(label, is_back):
                    exits[label] = _both(exits.get(label), None if is_back else assigned)
                    return None
                case typed.Return() | typed.Suspend():
                    exits[None] = _both(exits.get(None), assigned)
                    assigned = None if isinstance(statement, typed.Return) else assigned
                case typed.Raise():
                    return None
        return assigned

    count = -1
    while users and count != (count := sum(map(len, needs.values()))):
        for context in contexts:
            exits: dict[Label | None, Assigned] = {}
            follow(context, context.body, frozenset())
            gives[context] = frozenset(() if context.function.resumes else exits.get(None) or ())
    for cell in needs[start]:
        cell.may_be_unset = True


def in_order_of_use(
    starts: Sequence[Context], initialisers: Mapping[Cell, Context]
) -> list[Context]:
    """All that these reach, each after what it calls and the initialisers of what it reads."""
    seen: set[Context] = set()
    order: list[Context] = []

    def visit(context: Context | None) -> None:
        if context and context not in seen:
            seen.add(context)
            for statement in typed.walk(context.body):
                visit(typed.callee(statement))
                if isinstance(statement, typed.Assign) and isinstance(statement.value, Field):
                    visit(initialisers.get(statement.value.cell))
            order.append(context)

    for start in starts:
        visit(start)
    return order
