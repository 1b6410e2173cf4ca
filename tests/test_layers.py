"""Imports point down the layers only, and never round in a circle, even for the type checker."""

import ast
import re
from graphlib import TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).parents[1]
LAYERS = [
    "s3a.cli",
    "s3a.testing",
    "s3a.debugger",
    "s3a.window",
    "s3a.profiling",
    "s3a.parity",
    "s3a.backends",
    "s3a.stacks",
    "s3a.new",
    "s3a.convert",
    "s3a.inspection",
    "s3a.build",
    "s3a.keyscript",
    "s3a.apps",
    "s3a.qcode",
    "s3a.device",
    "s3a.formats",
    "s3a.input",
    "s3a.output",
    "s3a.host",
    "s3a.signals",
    "rules",
    "opl_export",
]
MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for package in ("s3a", "rules", "opl_export")
    for path in (ROOT / package).rglob("*.py")
}


def imports(module):
    found = set()
    for node in ast.walk(ast.parse(MODULES[module].read_text("utf-8"))):
        if isinstance(node, ast.Import):
            found |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{module} has a relative import"
            inner = (f"{node.module}.{alias.name}" for alias in node.names)
            found |= {name if name in MODULES else node.module for name in inner}
    return found & set(MODULES) - {"s3a"}


def layer(module):
    (depth,) = (at for at, name in enumerate(LAYERS) if f"{module}.".startswith(f"{name}."))
    return depth


GRAPH = {module: imports(module) for module in MODULES if module != "s3a"}


def test_imports_point_down():
    upward = [(a, b) for a, used in GRAPH.items() for b in used if layer(b) < layer(a)]
    assert upward == []


def test_there_is_no_import_cycle():
    assert len(list(TopologicalSorter(GRAPH).static_order())) == len(GRAPH)


def test_tools_and_benchmarks_leave_the_tests_alone():
    for path in [*(ROOT / "tools").rglob("*.py"), *(ROOT / "bench").rglob("*.py")]:
        assert not re.search(r"^\s*(from|import) tests\b", path.read_text("utf-8"), re.M), path
