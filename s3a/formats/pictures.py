"""The picture files of other computers, through Pillow."""

import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from io import BytesIO

import numpy as np
from PIL import Image, ImageOps, ImageSequence, UnidentifiedImageError
from PIL.PngImagePlugin import PngInfo

from opl_export.problems import Problem

MAX_PIXELS = 64_000_000  # in all the frames of one file
MAX_FRAMES = 4096

_FRAMES_ARE_LAYERS = ("MPO", "PSD")  # or a camera's thumbnails
_TAKES_ANY_MODE = ("PNG", "GIF", "BMP", "TIFF")
_TAKES_ONE_BIT = ("PPM", "XBM", "PCX", "MSP")


def read_frames(data: bytes) -> Iterator[Image.Image]:
    """Each frame or page, upright, in mode RGBA; or in mode 1 if it has one bit a pixel."""
    with _as_problem():
        file = Image.open(BytesIO(data))
        frames = iter([file] if file.format in _FRAMES_ARE_LAYERS else ImageSequence.Iterator(file))
    pixels = 0
    for count in range(MAX_FRAMES + 1):
        with _as_problem():
            frame = next(frames, None)
            if frame is None:
                return
            pixels += frame.width * frame.height
            if pixels > MAX_PIXELS or count == MAX_FRAMES:
                raise _too_large()
            picture = _eight_bit(ImageOps.exif_transpose(frame))
        yield picture


def read_picture(data: bytes) -> Image.Image:
    """The first frame."""
    return next(read_frames(data))


def _too_large() -> Problem:
    return Problem(f"the picture is too large: over {MAX_PIXELS} pixels or {MAX_FRAMES} frames")


@contextmanager
def _as_problem() -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except Problem:
        raise
    except Image.DecompressionBombError:
        raise _too_large() from None
    except UnidentifiedImageError:
        raise Problem("not a picture that Pillow can read") from None
    except Exception as error:  # each of Pillow's decoders fails in its own way
        raise Problem(f"not a picture that Pillow can read: {error}") from None


def _eight_bit(picture: Image.Image) -> Image.Image:
    if picture.mode == "1" and not picture.has_transparency_data:
        return picture
    if not picture.mode.startswith(("I", "F")):
        return picture.convert("RGBA")
    # Pillow would clip these at 255, and not scale them.
    values = np.nan_to_num(np.asarray(picture, np.float32))
    white = 65535 if picture.mode != "F" else 255 if values.max() > 1 else 1
    light = Image.fromarray((values * (255 / white)).round().clip(0, 255).astype(np.uint8))
    if "transparency" in picture.info:
        light.putalpha(Image.fromarray(values != picture.info["transparency"]))
    return light.convert("RGBA")


def picture_format(suffix: str) -> str | None:
    """Pillow's name for the format, if it can write files that end so."""
    name = Image.registered_extensions().get(suffix.lower())
    return name if name in Image.SAVE else None


def write_picture(picture: Image.Image, name: str) -> bytes:
    if name not in _TAKES_ANY_MODE + (_TAKES_ONE_BIT if picture.mode == "1" else ()):
        picture = picture.convert("RGBA" if picture.has_transparency_data else "RGB")
    file = BytesIO()
    try:
        picture.save(file, name, lossless=True)  # which WebP is not, unless asked
    except (OSError, ValueError) as error:
        raise Problem(f"Pillow cannot write this picture as {name}: {error}") from None
    return file.getvalue()


def png(picture: Image.Image, scale: int = 1, texts: Mapping[str, str] | None = None) -> bytes:
    file, info = BytesIO(), PngInfo()
    for key, text in (texts or {}).items():
        info.add_text(key, text, zip=True)
    enlarged(picture, scale).save(file, "PNG", pnginfo=info)
    return file.getvalue()


def enlarged(picture: Image.Image, scale: int) -> Image.Image:
    return picture.resize((picture.width * scale, picture.height * scale), Image.Resampling.NEAREST)
