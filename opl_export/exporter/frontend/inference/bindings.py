"""Which names a function binds."""

import ast
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence


def stored_name(node: ast.AST) -> str | None:
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        return node.id
    return node.name if isinstance(node, ast.MatchAs) else None


def own_nodes(roots: Sequence[ast.AST]) -> Iterator[ast.AST]:
    """Without the variables that comprehensions bind."""
    waiting = [(root, frozenset[str]()) for root in roots]
    while waiting:
        node, hidden = waiting.pop()
        if isinstance(node, ast.Name):
            if node.id not in hidden:
                yield node
            continue
        yield node
        if isinstance(node, ast.ListComp | ast.GeneratorExp):
            waiting.append((node.generators[0].iter, hidden))
            hidden |= names_in(clause.target for clause in node.generators)
        waiting += [(child, hidden) for child in ast.iter_child_nodes(node)]


def names_in(targets: Iterable[ast.AST]) -> frozenset[str]:
    return frozenset(filter(None, (stored_name(n) for each in targets for n in ast.walk(each))))


def reads_underscore(nodes: Iterable[ast.AST]) -> bool:
    for node in nodes:
        match node:
            case ast.Name("_", ast.Load()) | ast.AugAssign(ast.Name("_")):
                return True
    return False


def assigns_within(expression: ast.expr) -> bool:
    return any(isinstance(node, ast.NamedExpr) for node in ast.walk(expression))


def _named_by_kept_lambdas(nodes: Iterable[ast.AST]) -> Iterator[str]:
    """A lambda in a variable may be called after its loop has ended."""
    for node in nodes:
        if isinstance(node, ast.Assign | ast.AnnAssign) and isinstance(node.value, ast.Lambda):
            own = {parameter.arg for parameter in node.value.args.args}
            inside = own_nodes([node.value.body])
            yield from (n.id for n in inside if isinstance(n, ast.Name) and n.id not in own)


def loop_names(nodes: Sequence[ast.AST]) -> dict[ast.For, dict[str, int]]:
    """Each loop's variables that no code outside it names, with their numbers of stores."""
    loops = {
        loop: list(own_nodes([loop.target, *loop.body]))
        for loop in nodes
        if isinstance(loop, ast.For)
    }
    targets = {loop: names_in([loop.target]) for loop in loops}
    binders = Counter(
        node
        for loop, inside in loops.items()
        for node in inside
        if isinstance(node, ast.Name) and node.id in targets[loop]
    )
    shared = {node.id for node in nodes if isinstance(node, ast.Name) and binders[node] != 1}
    shared.update(_named_by_kept_lambdas(nodes))
    if not reads_underscore(nodes):
        shared.discard("_")
    found = {}
    for loop, inside in loops.items():
        stores = Counter(filter(None, map(stored_name, inside)))
        own = targets[loop] - shared
        found[loop] = {name: stores[name] for name in stores if name in own}
    return found
