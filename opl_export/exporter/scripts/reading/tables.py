"""Runs an `@at_export` function, with just those statements of its module that it needs."""

import ast
import builtins
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import IO, Any, NoReturn

from opl_export.exporter.ir.intervals import INT_RANGE
from opl_export.exporter.scripts.entities import Module, Unsupported
from opl_export.exporter.scripts.folding import fits
from opl_export.language import charset
from opl_export.portable import Long, OnDisk

_IMPURE = {"random", "secrets", "time", "datetime", "os", "sys"}


def table_of(node: ast.FunctionDef, module: Module) -> tuple[Callable[[int], Any], int]:
    """A function that reads an item on the device, and the number of items."""
    assert module.source
    folder = Path(module.source.file).parent
    given = {"__import__": _import, "open": partial(_open, folder)}
    given |= {name: partial(_refuse, f"{name}()") for name in ("input", "print")}
    names: dict[str, Any] = {"__builtins__": vars(builtins) | given, "__name__": __name__}
    needed = ast.fix_missing_locations(ast.Module(_needed(node, module), []))
    try:
        exec(compile(needed, module.source.file, "exec", dont_inherit=True), names)
        items = names[node.name]
        if all(type(item) is str for item in items):
            items = [charset.encode(item).decode("cp850") for item in items]
    except Unsupported:
        raise
    except (Exception, SystemExit) as error:
        cause = f"{node.name}() fails at export: {type(error).__name__}: {error}"
        raise Unsupported(cause, "run the script with --on reference to see where") from None
    kinds = {type(item) for item in items}
    if kinds not in ({int}, {str}) or not all(map(fits, items)) or len(items) not in INT_RANGE:
        advice = "give 1 to 32,767 ints of 32 bits, or as many texts of up to 255 characters"
        raise Unsupported(f"the result of {node.name}() cannot be a table", advice)
    table = OnDisk(items)

    def number(index: int) -> Long:
        return Long(table[index])

    def text(index: int) -> str:
        return table[index]  # type: ignore[no-any-return]

    return number if kinds == {int} else text, len(items)


def _needed(node: ast.stmt, module: Module) -> list[ast.stmt]:
    assert module.source
    scopes, needed = module.source.scopes, [node]
    for statement in needed:
        inside = set(ast.walk(statement))
        homes = [scope for at, scope in scopes.of.items() if at in inside]
        shared = {name for scope in homes for name in scope.uses if not scope.home(name).parent}
        for name in (each.id for each in ast.walk(statement) if isinstance(each, ast.Name)):
            is_local = name not in shared and any(name in scope.stores for scope in homes)
            binders = module.binders.get(name, [])
            if not is_local and scopes.top.stores[name] > min(len(binders), 1):
                raise Unsupported(f"{name} changes, so a table cannot use it", "use a constant")
            needed += [each for each in binders if not is_local and each not in needed]
    order = [each for binders in module.binders.values() for each in binders]
    return sorted(needed, key=lambda each: (_line(each), order.index(each)))


def _line(node: ast.stmt) -> int:
    return int(getattr(node, "lineno", 0) or getattr(node, "value", node).lineno)


def _refuse(what: str, *_: object, **__: object) -> NoReturn:
    raise Unsupported(f"{what} cannot be used at export", "do that outside the table")


def _import(name: str, *more: Any) -> Any:
    top = name.partition(".")[0]
    if top in _IMPURE or top not in (*sys.stdlib_module_names, "s3a", "opl_export"):
        _refuse(f"the module {top}")
    return __import__(name, *more)


def _open(folder: Path, name: str, mode: str = "r", **_: object) -> IO[str]:
    if mode not in ("r", "rt"):
        _refuse(f"open() with {mode!r}")
    return (folder / name).open(encoding="utf-8-sig")
