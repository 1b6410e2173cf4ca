"""Which Python classes the value of an expression can really have.

A type says how a value is kept, and may forget what it is: a tuple that is passed to the same
function as a list shares that list's pool, and an IntEnum can be kept as an int. Lowering notes the
class where such a value is made, and what it assumed where one is used. Once the whole program is
lowered, the classes are followed along every assignment, and each assumption is tried.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence

from opl_export.exporter.ir.nodes import Assign, Call, Expr, Proc, Return, Var, call_in, walk
from opl_export.exporter.ir.objects import Load, Site, SiteHandle
from opl_export.problems import SourceProblem

Classes = set[type]


def _holder(expr: Expr) -> Hashable:
    if isinstance(expr, Load):
        return expr.column.root()
    if isinstance(expr, SiteHandle):
        return expr.site
    if isinstance(expr, Call):
        return expr.proc.result
    return expr if isinstance(expr, Var) else id(expr)


def _flows(proc: Proc) -> Iterator[tuple[Expr, Expr]]:
    for stmt in walk(proc.body):
        if call := call_in(stmt):
            yield from zip(call.proc.parameters, call.args, strict=False)
        if isinstance(stmt, Assign):
            yield stmt.target, stmt.value
        elif isinstance(stmt, Return) and stmt.exprs and proc.result:
            yield proc.result, stmt.value


class Provenance:
    def __init__(self) -> None:
        self._made: list[tuple[Expr, type]] = []
        self._derived: list[tuple[Expr, Expr]] = []
        self._converted: set[Var] = set()
        self._assumptions: list[Callable[[], None]] = []
        self._classes: dict[Hashable, Classes] = defaultdict(set)
        self._sources: dict[Hashable, set[Hashable]] = defaultdict(set)
        self._parameters: set[Hashable] = set()

    def note(self, expr: Expr, cls: type) -> None:
        self._made.append((expr, cls))

    def convert(self, var: Var) -> None:
        """It has just the class of its type, whatever it is given."""
        self._converted.add(var)

    def derive(self, expr: Expr, source: Expr) -> None:
        """It has the class of its source, as a slice has."""
        self._derived.append((expr, source))

    def assume(self, verify: Callable[[], None]) -> None:
        """`verify` is called at the end, when it may ask for classes, and refuse."""
        self._assumptions.append(verify)

    def classes(self, expr: Expr) -> Classes:
        """Only those that were noted."""
        return self._classes.get(_holder(expr), set())

    def are_akin(self, one: Expr, other: Expr) -> bool:
        """Whether both come from one parameter, and so have one class in each call."""
        origin = self._origin(one)
        return origin in self._parameters and origin == self._origin(other)

    def _origin(self, expr: Expr) -> Hashable:
        holder, seen = _holder(expr), set(self._parameters)
        while holder not in seen:
            seen.add(holder)
            sources = [each for each in self._sources[holder] if self._classes.get(each)]
            holder = sources[0] if len(sources) == 1 else holder
        return holder

    def verify(self, procs: Sequence[Proc], constants: Sequence[Site]) -> list[SourceProblem]:
        """Gives the refusals of the assumptions that do not hold."""
        self._parameters = {parameter for proc in procs for parameter in proc.parameters}
        for target, source in (*self._derived, *(flow for p in procs for flow in _flows(p))):
            if target not in self._converted:
                self._sources[_holder(target)].add(_holder(source))
        for site in constants:
            for column, values in (site.contents or {}).items():
                self._sources[column.root()].update(map(_holder, values))
        takers = defaultdict(list)
        for taker, sources in self._sources.items():
            for holder in sources:
                takers[holder].append(taker)
        waiting = [(_holder(expr), cls) for expr, cls in self._made]
        while waiting:
            holder, cls = waiting.pop()
            if cls not in self._classes[holder]:
                self._classes[holder].add(cls)
                waiting += [(taker, cls) for taker in takers[holder]]
        refusals = []
        for verify in self._assumptions:
            try:
                verify()
            except SourceProblem as refusal:
                refusals.append(refusal)
        return refusals
