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
    found = {}
    for loop, inside in loops.items():
        stores = Counter(filter(None, map(stored_name, inside)))
        own = targets[loop] - (shared - {"_"})
        found[loop] = {name: stores[name] for name in stores if name in own}
    return found
