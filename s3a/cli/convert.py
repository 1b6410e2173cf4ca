"""`s3a convert`."""

import re
from pathlib import Path

import click

from s3a.cli import _options

_SIZES = {"64K": 64, "128K": 128, "256K": 256, "512K": 512} | {
    f"{n}M": n << 10 for n in (1, 2, 4, 8)
}


def _box(_: click.Context, __: click.Parameter, text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    if match := re.fullmatch(r"([1-9]\d{0,4})[xX]([1-9]\d{0,4})", text):
        return int(match[1]), int(match[2])
    raise click.BadParameter("give a width and a height, such as 480x160")


@click.command()
@click.argument("sources", metavar="IN...", nargs=-1, required=True, type=_options.PATH)
@click.argument("target", metavar="OUT", type=_options.PATH)
@click.option(
    "--planes",
    type=click.IntRange(1, 2),
    help="Bitmaps to a picture: black alone, or black and grey.  [default: a guess]",
)
@click.option("--mask", is_flag=True, help="One more bitmap to a picture, set where it is opaque.")
@click.option("--dither", is_flag=True, help="Mix the shades, as suits a photograph.")
@click.option("--fit", metavar="WxH", callback=_box, help="Shrink pictures to fit in this size.")
@click.option("--flash", is_flag=True, help="Make a Flash SSD, not a RAM one.")
@click.option(
    "--size",
    type=click.Choice(list(_SIZES), case_sensitive=False),
    help="Of the SSD.  [default: the smallest that fits]",
)
@click.option("--force", is_flag=True, help="Replace files in a folder, and numbered pictures.")
def command(
    sources: tuple[Path, ...],
    target: Path,
    planes: int | None,
    mask: bool,
    dither: bool,
    fit: tuple[int, int] | None,
    flash: bool,
    size: str | None,
    force: bool,
) -> None:
    """Convert pictures, sounds, fonts, disks and data files both ways, and Word files to text.

    The pairs are pictures and PIC, WAV and WVE, BDF and FON, folders and SSD images, CSV and DBF
    or ODB, and WRD to TXT. IN is known by its content, and OUT by its extension.

    \b
    Example:
      s3a convert photo.jpg TITLE.PIC --fit 480x160 --dither
      s3a convert GAME.OPA icon.png
      s3a convert dist/BANGKOK PACK.SSD --flash
      s3a convert PACK.SSD unpacked
      s3a convert friends.csv FRIENDS.DBF
      s3a convert pacman.zip PACMAN.SSD
    """
    from s3a.build.foreign import split_choice
    from s3a.convert.conversion import Conversion
    from s3a.convert.planes import Layout

    layout, capacity = Layout(planes, mask, dither, fit), _SIZES[size] * 1024 if size else None
    first, choice = split_choice(sources[0])
    sources = (first, *sources[1:])
    Conversion(sources, target, click.echo, layout, flash, capacity, force, choice).run()
