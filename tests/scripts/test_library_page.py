"""docs/library.md names just what the compiler finds."""

import builtins
import importlib
import re
from pathlib import Path

import pytest

from opl_export.exporter.scripts.reading.classes import Script

PAGE = (Path(__file__).parents[2] / "docs/library.md").read_text("utf-8")


@pytest.fixture(scope="module")
def script():
    return Script(Path(__file__).parents[2] / "examples/guess.py")


def section(heading):
    return PAGE.partition(f"## {heading}\n\n")[2].partition("\n\n")[0]


def names(text):
    return re.findall(r"`([\w.]+)`", text)


def rows(heading):
    return [map(names, line.split("|")[1:3]) for line in section(heading).splitlines()[2:]]


def test_the_types_lack_what_is_listed(script):
    for types, lacking in rows("Types"):
        for name in types:
            ours = script.builtin(name).constant.value
            public = [each for each in dir(getattr(builtins, name)) if each[0] != "_"]
            assert [each for each in public if not ours.lookup(each)] == lacking, name


def test_the_functions_are_those_listed(script):
    types = {name for types, _ in rows("Types") for name in types}
    others = {"bool", "object", "property", "staticmethod", "classmethod", *types}
    found = {name for name in dir(builtins) if name.islower() and script.builtin(name)}
    assert {name for name in found - others if name[0] != "_"} == set(names(section("Functions")))


def test_the_modules_have_what_is_listed(script):
    for (name,), listed in rows("Modules"):
        ours, real = script.loader.module(name), importlib.import_module(name)
        found = {each for each in ours.binders if each[0] != "_" and hasattr(real, each)}
        assert found - {"path", "os"} == set(listed), name
