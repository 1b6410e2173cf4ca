"""The order of the passes for a script. docs/exporter.md explains them."""

from collections.abc import Sequence
from pathlib import Path

from opl_export.exporter.ir.nodes import Proc, reached
from opl_export.exporter.memory.layout import lay_out
from opl_export.exporter.memory.lifetimes import check_lifetimes
from opl_export.exporter.optimise.narrowing import narrow
from opl_export.exporter.optimise.widths import settle_widths
from opl_export.exporter.passes import Export, Observer, deep_recursion, generate
from opl_export.exporter.scripts import typed
from opl_export.exporter.scripts.entities import Function
from opl_export.exporter.scripts.inference.flow import analyse
from opl_export.exporter.scripts.inference.solver import Solver
from opl_export.exporter.scripts.lowering.globals import in_order_of_use, mark_unset
from opl_export.exporter.scripts.lowering.program import HELPERS, Lowering
from opl_export.exporter.scripts.reading.classes import Script
from opl_export.exporter.scripts.typed import Context
from opl_export.problems import Place, Problem, SourceProblem
from opl_export.support import AppFacts


def export_script(
    path: Path, facts: AppFacts, calls_main: bool = False, observer: Observer | None = None
) -> Export:
    """With `calls_main`, `main(psion)` is called after the top level."""
    with deep_recursion(facts):
        solver = Solver(Script(path), analyse)
        start, helpers = _inferred(solver, calls_main)
        contexts = in_order_of_use([*helpers.values(), start], solver.initialisers)
        _refuse(start, solver)
        mark_unset(start, contexts)
        lowering = Lowering(solver, helpers, facts)
        top, static = lowering.top(start, contexts), lowering.library.program
        borrowed = lowering.borrowed(top)
        check_lifetimes(borrowed)
        lay_out(borrowed, static.errors)

        def finish(procs: Sequence[Proc]) -> None:
            narrow(procs)
            lowering.add_roots(procs)

        errors = {number: error.__name__ for error, number in static.errors.items()}
        settle_widths(reached([top]))
        return generate(top, facts, static.data, errors, lowering.describe, observer, finish)


def _inferred(solver: Solver, calls_main: bool) -> tuple[Context, dict[str, Context]]:
    script = solver.script
    main = script.loader.main
    solver.entry = [script.top_level(main)]
    solver.bodies.imported.add(main)
    solver.bodies.of(solver.entry[0])
    if calls_main:
        named = script.variable(main, "main")
        if not (named and named.constant and isinstance(named.constant.value, Function)):
            raise Problem(f"{solver.entry[0].where.source.file}: an app needs `def main(psion):`")
        solver.entry.append(named.constant.value)
    helpers = {}
    for path, classes in HELPERS.items():
        types = [(solver.lattice.atom(getattr(script, name)),) for name in classes.split()]
        helpers[path] = solver.context(script.runtime(path), types, None)
    start = solver.context(script.runtime("start.run"), [], None)
    solver.solve()
    return start, helpers


def _refuse(start: Context, solver: Solver) -> None:
    """All that can be reached. One in the library is shown at the first line that leads there."""
    found: dict[tuple[str, int, str], SourceProblem] = {}
    seen: set[Context] = set()

    def visit(context: Context | None, origin: Place | None) -> None:
        if not context or context in seen:
            return
        seen.add(context)
        for statement in typed.walk(context.body):
            place = origin if context.function.is_library and origin else statement.place
            if isinstance(statement, typed.Refusal):
                problem = SourceProblem(place, statement.cause, statement.advice)
                found.setdefault((place.file, place.line, statement.cause), problem)
            elif isinstance(statement, typed.Assign) and isinstance(statement.value, typed.Field):
                visit(solver.initialisers.get(statement.value.cell), place)
            visit(typed.callee(statement), None if context is start else place)

    visit(start, None)
    if len(found) == 1:
        raise found.popitem()[1]
    if found:
        raise Problem("\n".join(str(found[key]) for key in sorted(found)))
