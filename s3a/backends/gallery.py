"""A folder of screens with their contact sheet, which also records what was written there."""

import hashlib
import json
import re
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from math import isqrt
from pathlib import Path

from PIL import Image, ImageDraw
from PIL.PngImagePlugin import PngImageFile

from opl_export.problems import Problem
from s3a.device.models import MODELS
from s3a.formats.pictures import png
from s3a.formats.shades import PALETTE
from s3a.host import host_name
from s3a.output import Outputs

CONTACT_SHEET = "contact-sheet.png"
MAX_ON_SHEET = 500
_SHEET_PIXELS = 50_000_000
_GAP, _CAPTION, _SHEET_WIDTH = 8, 14, 1000
_RECORD = "s3a preview 1"  # the key of a text in the sheet's PNG
_NUMBERED = re.compile(r"[0-9]{3,4}\.png")
_SIZES = {(model.width, model.height) for model in MODELS.values()}
_UNREADABLE = (OSError, SyntaxError, ValueError)


def write_gallery(
    folder: Path,
    program: str,
    screens: Iterable[tuple[str, Image.Image]],
    scale: int,
    inputs: Collection[Path] = (),
    force: bool = False,
) -> list[Path]:
    """Replaces the last preview in `folder`, but takes none of the app's `inputs` for a screen."""
    files: dict[str, bytes] = {}
    shown: dict[str, Image.Image] = {}
    for name, screen in screens:
        files[host_name(f"{name}.png")] = png(screen, scale)
        if len(shown) < MAX_ON_SHEET:
            shown[name] = screen
    if CONTACT_SHEET in map(str.lower, files):
        raise Problem(f"{CONTACT_SHEET} is the picture of all screens: rename the screen")
    last_program, digests = _read_record(folder / CONTACT_SHEET)
    spared = {path.resolve() for path in inputs}

    def is_ours(path: Path) -> bool:
        if path.resolve() in spared:
            return False
        if path.name in digests:
            return _digest(path.read_bytes()) == digests[path.name]
        return _looks_like_a_screen(path)

    outputs = Outputs(force)
    for name, data in files.items():
        outputs.offer(folder / name, data, is_ours)
    record = {"program": program, "files": {name: _digest(data) for name, data in files.items()}}
    outputs.offer(folder / CONTACT_SHEET, _sheet_png(shown, scale, record), looks_like_a_sheet)
    if looks_like_a_sheet(folder / CONTACT_SHEET):
        for path in folder.iterdir():
            is_step = _NUMBERED.fullmatch(path.name) and (path.name in digests or not digests)
            is_stale = is_step or (path.name in digests and last_program == program)
            if is_stale and path.name not in files and path.is_file() and is_ours(path):
                outputs.remove(path)
    outputs.commit()
    return [folder / name for name in (*files, CONTACT_SHEET)]


def contact_sheet(pictures: Mapping[str, Image.Image]) -> Image.Image:
    """Pictures of one size in rows, each under its name."""
    width, height = next(iter(pictures.values())).size
    across, down = width + _GAP, height + _GAP + _CAPTION
    columns = min(len(pictures), _SHEET_WIDTH // across) if len(pictures) > 3 else len(pictures)
    rows = -(-len(pictures) // columns)
    sheet = Image.new("RGB", (columns * across + _GAP, rows * down + _GAP), "#445")
    for index, (name, picture) in enumerate(pictures.items()):
        x, y = _GAP + index % columns * across, _GAP + index // columns * down
        ImageDraw.Draw(sheet).text((x, y), name, "white")
        sheet.paste(picture.convert("RGB"), (x, y + _CAPTION))
    return sheet


def _sheet_png(screens: Mapping[str, Image.Image], scale: int, record: object) -> bytes:
    sheet = contact_sheet(screens)
    largest = isqrt(_SHEET_PIXELS // (sheet.width * sheet.height))
    return png(sheet, max(min(scale, largest), 1), {_RECORD: json.dumps(record)})


def _read_record(sheet: Path) -> tuple[str | None, dict[str, str]]:
    """The program of the last preview, and its files' digests. The first release kept none."""
    with suppress(*_UNREADABLE, KeyError, TypeError), PngImageFile(sheet) as picture:
        record = json.loads(picture.info[_RECORD])
        return record["program"], dict(record["files"])
    return None, {}


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def _looks_like_a_screen(path: Path) -> bool:
    with suppress(*_UNREADABLE), PngImageFile(path) as picture:
        scale = picture.height / 160
        fits = scale in range(1, 17) and (picture.width / scale, 160) in _SIZES
        return fits and not picture.info and picture.getpalette() == list(PALETTE)
    return False


def looks_like_a_sheet(path: Path) -> bool:
    with suppress(*_UNREADABLE), PngImageFile(path) as picture:
        return picture.mode == "RGB" and any(
            picture.width % ((width + _GAP) * scale) == _GAP * scale
            and picture.height % ((height + _GAP + _CAPTION) * scale) == _GAP * scale
            for width, height in _SIZES
            for scale in range(1, 17)
        )
    return False
