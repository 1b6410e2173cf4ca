"""Holds a screen to a picture that was saved before."""

from pathlib import Path

from PIL import Image

from s3a.backends.gallery import looks_like_a_sheet
from s3a.formats.pic import join_planes, split_planes
from s3a.formats.pictures import png, read_picture
from s3a.input import read_as
from s3a.output import write_atomically
from s3a.parity.compare import difference_picture, differing_pixels
from s3a.parity.report import keep_picture


def check_snapshot(screen: Image.Image, path: Path, update: bool) -> None:
    __tracebackhide__ = True
    difference = path.with_suffix(".diff.png")
    if looks_like_a_sheet(difference):
        difference.unlink()
    if update:
        write_atomically(path, png(screen))
        return
    if not path.is_file():
        raise AssertionError(f"there is no snapshot {path}: write it with --psion-update")
    expected = join_planes(*split_planes(read_as(read_picture, path)))
    if expected.size != screen.size:
        raise AssertionError(f"{path} is not {screen.width}x{screen.height} pixels")
    if points := differing_pixels(expected, screen):
        panels = difference_picture({"snapshot": expected, "now": screen})
        raise AssertionError(
            f"the screen differs from {path.name} in {len(points)} pixels, first at {points[0]}\n"
            + keep_picture(panels, difference)
        )
