"""An app's pictures, fonts, sounds, tunes and manual, in the device's formats."""

from pathlib import Path

from PIL import Image

from opl_export.problems import Problem
from opl_export.support import AppFacts
from s3a.build.manifest import App
from s3a.build.own_opl import read_own_opl
from s3a.build.scripts import data_files
from s3a.formats.bdf import read_bdf
from s3a.formats.fon import write_fon
from s3a.formats.pic import split_planes, write_pic
from s3a.formats.pictures import read_picture
from s3a.formats.tune import parse_tune, write_tun
from s3a.formats.wav import read_sound
from s3a.formats.wve import write_wve
from s3a.input import read_as, read_text

ICON_SIZE = (48, 48)
_OPAQUE = [255 * (alpha >= 128) for alpha in range(256)]


def icon_path(app: App) -> str:
    return f"OPD/{app.name.upper()}.ICN"


def app_facts(app: App) -> AppFacts:
    icon = "A:\\" + icon_path(app).replace("/", "\\")
    pictures = tuple(picture.name for picture in (*app.pictures, *app.sprites))
    return AppFacts(
        app.name,
        icon,
        pictures,
        app.cache,
        app.checks,
        app.for_debugger,
        app.extension,
        read_own_opl(app.opl),
        app.grey,
    )


def asset_files(app: App) -> dict[str, bytes]:
    """By their paths on the device."""
    name = app.name.upper()
    files = {icon_path(app): read_as(_icon, app.icon)}
    planes = [plane for picture in app.pictures for plane in read_as(_planes, picture.path)]
    planes += [plane for sprite in app.sprites for plane in read_as(_masked_planes, sprite.path)]
    if planes:
        files[f"OPD/{name}.PIC"] = write_pic(planes)
    for font in app.fonts:
        files[f"OPD/{font.name}.FON"] = read_as(lambda data: write_fon(read_bdf(data)), font.path)
    for sound in app.sounds:
        files[f"WVE/{sound.name}.WVE"] = write_wve(read_as(read_sound, sound.path))
    for tune in app.tunes:
        files[f"OPD/{tune.name}.TUN"] = write_tun(parse_tune(read_text(tune.path), str(tune.path)))
    if app.manual:
        files[f"{name}.TXT"] = _manual(app.manual)
    return {**data_files(app.main), **files} if app.is_script else files


def _planes(data: bytes) -> tuple[Image.Image, Image.Image]:
    return split_planes(read_picture(data))


def _masked_planes(data: bytes) -> list[Image.Image]:
    """The picture above its mask, which inks both planes so that it clears both."""
    picture = read_picture(data).convert("RGBA")
    mask = picture.getchannel("A").point(_OPAQUE, "1")
    planes = []
    for plane in split_planes(picture):
        sheet = Image.new("1", (picture.width, 2 * picture.height))
        sheet.paste(plane, mask=mask)
        sheet.paste(mask, (0, picture.height))
        planes.append(sheet)
    return planes


def _icon(data: bytes) -> bytes:
    black, grey = _planes(data)
    if black.size != ICON_SIZE:
        raise Problem(f"an icon is 48x48 pixels, not {black.width}x{black.height}")
    return write_pic([black, grey])


def _manual(path: Path) -> bytes:
    text = "".join(f"{line}\r\n" for line in read_text(path).splitlines())
    try:
        return text.encode("cp850")
    except UnicodeEncodeError as error:
        line = text.count("\n", 0, error.start) + 1
        raise Problem(f"{path}:{line}: the Psion has no {text[error.start]!r}") from None
