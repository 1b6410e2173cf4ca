"""What a build can tell the author without stopping."""

import ast
from collections.abc import Iterator
from pathlib import Path

from opl_export.problems import Place, SourceProblem
from s3a.build.manifest import MANIFEST, App, Asset
from s3a.build.program import Program
from s3a.build.scripts import BUILT_IN_APPS
from s3a.host import host_name

_LISTS = {
    "load_picture": "pictures",
    "show_picture": "pictures",
    "load_font": "fonts",
    "play_sound": "sounds",
    "play_tune": "tunes",
}


def warnings_of(app: App, program: Program) -> Iterator[str]:
    if program.why_unchecked:
        yield (
            f"warning: {app.name} was built without its checks of indices, unset variables and "
            f"None. With them, {program.why_unchecked}\n"
            f"    make it smaller, or write `checks = false` in {MANIFEST}"
        )
    if program.name in BUILT_IN_APPS:
        yield (
            f"warning: a Psion that has {app.name} built in will not start another app of that "
            f"name: change the name in {MANIFEST}"
        )
    yield from program.warnings
    places = (place for source in program.sources.values() for place in source.python.values())
    for file in sorted({app.main, *(Path(place.file).resolve() for place in places)}):
        if file.is_relative_to(app.folder) and file.is_file():
            yield from _missing_assets(app, file)
    for name in sorted({name for path in program.files for name in path.split("/")}):
        if host_name(name) != name:
            yield (
                f"warning: Windows takes {name} for a device, so in the folder it is "
                f"{host_name(name)}: choose another name, or install from the disk image"
            )


def _missing_assets(app: App, file: Path) -> Iterator[str]:
    """Names that the code gives as literals, directly or through a constant of its module."""
    source = file.read_bytes()
    module, lines = ast.parse(source), source.splitlines()
    constants = _constants(module)
    calls = [node for node in ast.walk(module) if isinstance(node, ast.Call)]
    for call in sorted(calls, key=lambda node: (node.lineno, node.col_offset)):
        if not (isinstance(call.func, ast.Attribute) and (kind := _LISTS.get(call.func.attr))):
            continue
        known = [asset.name for asset in _assets(app, kind)]
        for argument in call.args[:1] or [k.value for k in call.keywords if k.arg == "name"]:
            for node, name in _literals(argument, constants):
                if name.upper() not in known:
                    line = lines[node.lineno - 1].decode(errors="replace")
                    column = len(line.encode()[: node.col_offset].decode(errors="replace")) + 1
                    cause = f"warning: the {kind} in {MANIFEST} have no {name!r}"
                    advice = f"they are: {', '.join(known).lower()}" if known else ""
                    place = Place(str(file), node.lineno, column, line)
                    yield str(SourceProblem(place, cause, advice))


def _assets(app: App, kind: str) -> tuple[Asset, ...]:
    return (*app.pictures, *app.sprites) if kind == "pictures" else getattr(app, kind)


def _constants(module: ast.Module) -> dict[str, str]:
    constants = {}
    for statement in module.body:
        match statement:
            case ast.Assign([ast.Name(name)], ast.Constant(str(text))) | ast.AnnAssign(
                ast.Name(name), _, ast.Constant(str(text))
            ) if name.isupper():
                constants[name] = text
    return constants


def _literals(node: ast.expr, constants: dict[str, str]) -> Iterator[tuple[ast.expr, str]]:
    match node:
        case ast.Constant(str(text)):
            yield node, text
        case ast.Name(name) if name in constants:
            yield node, constants[name]
        case ast.IfExp(_, first, second):
            yield from _literals(first, constants)
            yield from _literals(second, constants)
