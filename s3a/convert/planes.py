"""How pictures map to the bitmaps of a PIC, in which nothing marks what belongs together."""

from collections.abc import Sequence
from dataclasses import dataclass

from PIL import Image, ImageChops

from opl_export.problems import Problem
from s3a.formats.pic import join_planes, lightness, split_planes
from s3a.formats.shades import shaded_image


@dataclass(frozen=True)
class Layout:
    """Each picture is its black plane, its grey plane if it has two, and its mask if asked."""

    planes: int | None = None  # None guesses
    mask: bool = False
    dither: bool = False
    fit: tuple[int, int] | None = None

    def bitmaps(self, picture: Image.Image) -> list[Image.Image]:
        planes = self.planes or (1 if picture.mode == "1" else 2)
        picture = picture.convert("RGBA")
        if self.fit:
            picture.thumbnail(self.fit, Image.Resampling.LANCZOS)
        light = lightness(picture)
        dither = Image.Dither.FLOYDSTEINBERG if self.dither else Image.Dither.NONE
        if planes == 1:
            bitmaps = [ImageChops.invert(light).convert("1", dither=dither)]
        elif self.dither:
            shades = shaded_image((1, 1), b"\0")
            bitmaps = [*split_planes(light.convert("RGB").quantize(palette=shades, dither=dither))]
        else:
            bitmaps = [*split_planes(light)]
        if not self.mask:
            return bitmaps
        mask = picture.getchannel("A").convert("1", dither=Image.Dither.NONE)
        return [*(ImageChops.logical_and(plane, mask) for plane in bitmaps), mask]

    def pictures(self, bitmaps: Sequence[Image.Image]) -> list[Image.Image]:
        for planes in [self.planes] if self.planes else [2, 1]:
            step = planes + self.mask
            groups = [bitmaps[at : at + step] for at in range(0, len(bitmaps), step)]
            if all([each.size for each in group] == [group[0].size] * step for group in groups):
                return [self._picture(group, planes) for group in groups]
        raise Problem(f"the {len(bitmaps)} bitmaps are not in groups of {step} of one size")

    def _picture(self, group: Sequence[Image.Image], planes: int) -> Image.Image:
        picture = join_planes(*group[:planes])
        if self.mask:
            picture = picture.convert("RGBA")
            picture.putalpha(group[planes])
        elif planes == 1:
            picture = picture.convert("1", dither=Image.Dither.NONE)
        return picture
