"""What a script's source says of it as an app: its name, how it starts, and its data files."""

import ast
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from opl_export.language import charset
from opl_export.language.keywords import RESERVED
from opl_export.problems import Place, Problem, SourceProblem
from opl_export.stdlib.runtime.filenames import device_name
from s3a.input import read_bytes, read_text

_FILE_NAME = re.compile(r"[^\x00-\x1f]{1,120}")
BUILT_IN_APPS = frozenset(
    {"AGENDA", "CALC", "COMMS", "DATA", "FILES", "JOTTER", "PATIENCE", "PROGRAM", "RECORD"}
    | {"RUNOPL", "SCRIPT", "SHEET", "SOUND", "SPELL", "TIME", "WORD", "WORLD"}
)


def script_name(path: Path) -> str:
    """A letter and up to 7 more letters or digits, which the machine has no other use for."""
    name = re.sub("[^A-Za-z0-9]", "", unicodedata.normalize("NFKD", path.stem))
    if not name[:1].isalpha() or name[:8].upper() in {*RESERVED, *BUILT_IN_APPS}:
        name = f"Py{name}"
    return name[:8].capitalize()


def parse(path: Path) -> ast.Module:
    try:
        return ast.parse(read_bytes(path), str(path))
    except SyntaxError as error:
        place = Place(str(path), error.lineno or 1, error.offset or 1, error.text or "")
        raise SourceProblem(place, error.msg) from None
    except ValueError as error:
        raise Problem(f"{path}: {error}") from None
    except (RecursionError, MemoryError):
        raise Problem(f"{path}: its code is nested too deeply") from None


def leaves_main_to_us(path: Path) -> bool:
    """Whether it defines `main(psion)`, and never calls it."""
    tree = parse(path)
    is_defined = any(
        isinstance(node, ast.FunctionDef) and node.name == "main" and _takes_psion(node.args)
        for node in tree.body
    )
    names = (node.id for node in ast.walk(tree) if isinstance(node, ast.Name))
    return is_defined and "main" not in names


def _takes_psion(arguments: ast.arguments) -> bool:
    first = [*arguments.posonlyargs, *arguments.args][:1]
    return any("psion" in ast.unparse(argument).lower() for argument in first)


def data_files(script: Path) -> dict[str, bytes]:
    return {name: _device_file(path) for name, path in data_paths(script).items()}


def data_paths(script: Path) -> dict[str, Path]:
    """The files in its folder that a string in its code names, by their paths on the device."""
    found: dict[str, Path] = {}
    for text in sorted(set(_strings(script))):
        name = PurePosixPath(text)
        is_inside = not name.is_absolute() and ".." not in name.parts
        is_data = _FILE_NAME.fullmatch(text) and name.suffix.lower() != ".py"
        if is_inside and is_data and _is_file(path := script.parent / name):
            other = found.setdefault(f"OPD/{device_name(text)}", path)
            if not other.samefile(path):
                raise Problem(f"{path} and {other.name} are one name to a Psion: rename one")
    return found


def _is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except OSError:  # most strings are no names, and a system may say so
        return False


def module_files(script: Path) -> list[Path]:
    """All that an export may read: a package's modules can be named without an import."""
    paths = [path for path, _ in _modules(script)]
    packages = (path.parent for path in paths[1:] if path.name == "__init__.py")
    return [*paths, *(path for package in packages for path in sorted(package.rglob("*.py")))]


def works_at_export(script: Path) -> bool:
    """Whether it has an `@at_export` function, of which there is no telling what files it reads."""
    nodes = (node for _, tree in _modules(script) for node in ast.walk(tree))
    named = (node for node in nodes if isinstance(node, ast.alias | ast.Attribute | ast.Name))
    return any("at_export" in vars(node).values() for node in named)


def _strings(script: Path) -> Iterator[str]:
    for _, tree in _modules(script):
        for node in ast.walk(tree):
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                yield node.value


def _modules(script: Path) -> Iterator[tuple[Path, ast.Module]]:
    """The script, and the modules beside it that it imports."""
    modules = [script]
    for path in modules:
        yield path, (tree := parse(path))
        for node in ast.walk(tree):
            if isinstance(node, ast.Import | ast.ImportFrom):
                imported = dict.fromkeys(_imported(node, path, script.parent))
                modules += [each for each in imported if each not in modules]


def _imported(node: ast.Import | ast.ImportFrom, importer: Path, root: Path) -> Iterator[Path]:
    names = [alias.name for alias in node.names]
    if isinstance(node, ast.ImportFrom):
        names = [f"{node.module or ''}.{name}" for name in names]
        for _ in range(node.level):
            root = importer = importer.parent
    for name in names:
        place = root
        for part in filter(None, name.split(".")):
            place /= part
            yield from filter(_is_file, (place / "__init__.py", place.with_name(f"{part}.py")))


def _device_file(path: Path) -> bytes:
    if b"\0" in (data := read_bytes(path)):
        return data  # no text
    if device_name(path.name) == path.name and data.decode(errors="ignore").encode() != data:
        return data  # named as on a Psion, and not UTF-8: it came from one
    text = re.sub(r"\r\n?|\n", "\r\n", read_text(path))
    try:
        return charset.encode(text)
    except UnicodeEncodeError as error:
        line = text.count("\n", 0, error.start) + 1
        raise Problem(f"{path}:{line}: the Psion has no {text[error.start]!r}") from None
