"""An app's app.toml: its name, code and assets, and the runs that show and check it."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from opl_export.problems import Problem
from s3a.build.own_opl import OplFile
from s3a.build.scripts import leaves_main_to_us, script_name
from s3a.formats.ssd import disk_path
from s3a.input import read_bytes, read_text
from s3a.keyscript import SEEDS, Step, read_script

FORMATS = (1, 2)
MANIFEST = "app.toml"
BUNDLED = Path(__file__).parents[1] / "apps"
DEFAULT_ICON = Path(__file__).with_name("script.png")
DEFAULT_CACHE = 8000
SCRIPT_CACHE = 14000  # a script has the library's procedures beside its own

_NAME = re.compile(r"[A-Za-z][A-Za-z0-9]{0,7}")
_ASSET_NAME = re.compile(r"[A-Za-z0-9_-]{1,8}")
_OUR_FOLDERS = ("APP", "OPD", "OPL", "WVE")  # a file's extension names its folder too
_RUN_NAME = re.compile(r"\w[\w-]*")
_KINDS = {str: "a text in quotes", int: "a whole number", list: "a list", dict: "a table"}
_KINDS[bool] = "true or false"

Value = TypeVar("Value")


@dataclass(frozen=True)
class Asset:
    name: str  # on the device, without extension
    path: Path


@dataclass(frozen=True)
class Scene:
    """One run of a program: how it starts, and what is pressed."""

    name: str
    steps: tuple[Step, ...] = ()
    seed: int = 1
    options: Mapping[str, int] = field(default_factory=dict)
    games: int = 0  # in a batch, which plays by itself
    files: Mapping[str, bytes] = field(default_factory=dict)  # added to drive A


@dataclass(frozen=True)
class App:
    folder: Path
    name: str
    main: Path
    icon: Path
    manual: Path | None = None
    cache: int = DEFAULT_CACHE
    pictures: tuple[Asset, ...] = ()
    sprites: tuple[Asset, ...] = ()
    fonts: tuple[Asset, ...] = ()
    sounds: tuple[Asset, ...] = ()
    tunes: tuple[Asset, ...] = ()
    screens: tuple[Scene, ...] = ()
    batches: tuple[Scene, ...] = ()
    trials: tuple[Scene, ...] = ()
    is_script: bool = False  # a lone script, or of format 2: its top level runs on the device
    has_manifest: bool = True
    checks: bool = True
    for_debugger: bool = False  # the optimiser spares the app's functions and variables
    extension: str = ""
    opl: tuple[OplFile, ...] = ()
    grey: bool = True

    @property
    def calls_main(self) -> bool:
        """Whether a script's `main(psion)` is called after its top level."""
        return leaves_main_to_us(self.main)


def bundled_apps() -> list[str]:
    return sorted(path.parent.name for path in BUNDLED.glob(f"*/{MANIFEST}"))


def load_app(where: str | Path) -> App:
    """A user's app by its folder or its script, or one of ours by its name."""
    path = Path(where)
    if is_python(path):
        return _script(path)
    folder = path.parent if path.name == MANIFEST else path
    if not (folder / MANIFEST).is_file():
        if str(where).lower() not in bundled_apps():
            choices = ", ".join(bundled_apps())
            raise Problem(
                f"unknown app '{where}': give {choices}, a .py file or a folder with an {MANIFEST}"
            )
        folder = BUNDLED / str(where).lower()
    text = read_text(folder / MANIFEST)
    try:
        return _app(_Table(tomllib.loads(text), ""), folder.resolve())
    except (Problem, ValueError) as problem:  # bad TOML, or a number or a name beyond use
        raise Problem(f"{folder / MANIFEST}: {problem}") from None
    except RecursionError:
        raise Problem(f"{folder / MANIFEST}: its brackets are nested too deeply") from None


def is_python(path: Path) -> bool:
    return path.suffix.lower() == ".py" and not path.is_dir()


def _script(path: Path) -> App:
    """The main module of an app stands for that app."""
    if not path.is_file():
        raise Problem(f"there is no file {path}")
    main = path.parent.resolve() / path.name
    if main.with_name(MANIFEST).is_file() and (app := load_app(main.parent)).main == main:
        return app
    name = script_name(main)
    return App(
        main.parent,
        name,
        main,
        DEFAULT_ICON,
        None,
        SCRIPT_CACHE,
        is_script=True,
        has_manifest=False,
    )


class _Table:
    """A TOML table that is emptied as it is read, so that what is left is unknown."""

    def __init__(self, entries: Mapping[str, Any], prefix: str) -> None:
        self._entries = {key.lower(): value for key, value in entries.items()}
        self._prefix = prefix
        self._known: list[str] = []
        if len(self._entries) < len(entries):
            raise Problem("a setting is given twice, in different letter case")

    def take(self, key: str, kind: type[Value], default: Value | None = None) -> Value:
        self._known.append(key)
        value = self._entries.pop(key, default)
        if value is None:
            raise Problem(f"{self._prefix}{key} is missing")
        if not isinstance(value, kind) or isinstance(value, bool) != (kind is bool):
            raise Problem(f"{self._prefix}{key} must be {_KINDS[kind]}, not {value!r}")
        return value

    def finish(self) -> None:
        for key in self._entries:
            raise Problem(f"unknown setting {self._prefix}{key}: use {', '.join(self._known)}")


def _app(table: _Table, folder: Path) -> App:
    if (version := table.take("format", int)) not in FORMATS:
        raise Problem(f"format {version} is unknown: this s3a reads formats 1 and 2")
    if not _NAME.fullmatch(name := table.take("name", str)):
        raise Problem(f"name {name!r} must be a letter and up to 7 more letters or digits")
    cache = table.take("cache", int, DEFAULT_CACHE if version == 1 else SCRIPT_CACHE)
    if not 2000 <= cache <= 32767:
        raise Problem(f"cache must be 2000 to 32767 bytes, not {cache}")
    main = table.take("main", str, "main.py")
    if Path(main).suffixes != [".py"]:
        raise Problem(f"main must name a Python module, such as main.py, not {main!r}")
    manual = table.take("manual", str, "")
    icon = table.take("icon", str, None if version == 1 else str(DEFAULT_ICON))
    app = App(
        folder,
        name,
        main=_file(folder, main),
        icon=_file(folder, icon),
        manual=_file(folder, manual) if manual else None,
        cache=cache,
        pictures=_assets(table, "pictures", folder),
        sprites=_assets(table, "sprites", folder),
        fonts=_assets(table, "fonts", folder),
        sounds=_assets(table, "sounds", folder),
        tunes=_assets(table, "tunes", folder),
        screens=_scenes(table, "screens", folder),
        batches=_scenes(table, "batches", folder),
        trials=_scenes(table, "trials", folder),
        is_script=version > 1,
        checks=version > 1 or table.take("checks", bool, True),
        extension=_extension(table.take("extension", str, "")),
        opl=tuple(_opl_file(entry, folder) for entry in table.take("opl", list, [])),
        grey=table.take("grey", bool, True),
    )
    table.finish()
    _check_names((*app.pictures, *app.sprites))  # load_picture finds both
    return app


def _extension(text: str) -> str:
    extension = text.removeprefix(".").upper()
    if text and not (re.fullmatch("[A-Z0-9]{1,3}", extension) and extension not in _OUR_FOLDERS):
        raise Problem(
            f"extension {text!r} must be up to 3 letters or digits, "
            f"and none of {', '.join(_OUR_FOLDERS)}"
        )
    return extension


def _opl_file(entry: object, folder: Path) -> OplFile:
    details = _Table(entry if isinstance(entry, dict) else {"file": entry}, "opl.")
    path, encoding = (
        _file(folder, details.take("file", str)),
        details.take("encoding", str, "utf-8"),
    )
    details.finish()
    if encoding.lower() not in ("utf-8", "cp850"):
        raise Problem(f'opl.encoding must be "utf-8" or "cp850", not {encoding!r}')
    return OplFile(path, encoding)


def _file(folder: Path, name: str) -> Path:
    if not (folder / name).is_file():
        raise Problem(f"there is no file {name}")
    return folder / name


def _assets(table: _Table, kind: str, folder: Path) -> tuple[Asset, ...]:
    assets: list[Asset] = []
    for entry in table.take(kind, list, []):
        details = _Table(entry if isinstance(entry, dict) else {"file": entry}, f"{kind}.")
        pattern, name = details.take("file", str), details.take("name", str, "")
        details.finish()
        for path in _matches(folder, pattern) or [_file(folder, pattern)]:
            assets.append(Asset((name or path.stem).upper(), path))
    _check_names(assets)
    return tuple(assets)


def _matches(folder: Path, pattern: str) -> list[Path]:
    """In the same order on every system, since pictures are numbered by it."""
    try:
        found = list(folder.glob(_in_any_case(pattern))) if "*" in pattern else []
    except (ValueError, NotImplementedError) as error:
        raise Problem(f"{pattern}: {error}") from None
    shown = (path for path in found if not path.name.startswith("."))  # such as macOS's ._A.WAV
    return sorted(shown, key=lambda path: path.parts)


def _in_any_case(pattern: str) -> str:
    def both(match: re.Match[str]) -> str:
        return match[0] if len(match[0]) > 1 else f"[{match[0].lower()}{match[0].upper()}]"

    return re.sub(r"\[.+?]|[A-Za-z]", both, pattern)


def _check_names(assets: Sequence[Asset]) -> None:
    names = [asset.name for asset in assets]
    for asset in assets:
        if not _ASSET_NAME.fullmatch(asset.name) or names.count(asset.name) > 1:
            raise Problem(
                f"{asset.path.name} needs a name of its own, of up to 8 letters or digits: "
                f'rename it, or write {{ file = "{asset.path.name}", name = "short" }}'
            )


def _scenes(table: _Table, kind: str, folder: Path) -> tuple[Scene, ...]:
    scenes = []
    for name, entry in table.take(kind, dict, {}).items():
        if not _RUN_NAME.fullmatch(name):
            raise Problem(f"{kind}.{name}: a name takes letters, digits, - and _")
        details = _Table(entry if isinstance(entry, dict) else {"keys": entry}, f"{kind}.{name}.")
        games = details.take("games", int) if kind == "batches" else 0
        if kind == "batches" and games < 1:
            raise Problem(f"{kind}.{name}.games must be 1 or more, not {games}")
        steps, own_seed = read_script(details.take("keys", str, ""), folder)
        seed = details.take("seed", int, 1 if own_seed is None else own_seed)
        if not 0 <= seed < SEEDS:
            raise Problem(f"{kind}.{name}.seed must be 0 to {SEEDS - 1}, not {seed}")
        listed = details.take("options", dict, {})
        files = _files(details.take("files", dict, {}), f"{kind}.{name}.files.", folder)
        details.finish()
        numbers = _Table(listed, f"{kind}.{name}.options.")
        options = {key.lower(): numbers.take(key.lower(), int) for key in listed}
        scenes.append(Scene(name, steps, seed, options, games, files))
    return tuple(scenes)


def _files(listed: Mapping[str, Any], prefix: str, folder: Path) -> dict[str, bytes]:
    names = _Table(listed, prefix)
    return {
        disk_path(path): read_bytes(_file(folder, names.take(path.lower(), str))) for path in listed
    }
