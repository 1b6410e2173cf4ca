"""Compare our translator with the ROM's in MAME: `python -m tools.compare_translator --help`."""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from itertools import zip_longest
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory

import click

from opl_export.translator import Refusal, read_source, translate
from opl_export.translator.source import read_icon_near
from s3a.backends.mame.translate import RomRefusal, translate_on_rom
from s3a.testing import start
from tools import random_opl
from tools.record_translator import log_on_rom

PROCEDURES = 40  # in each random program, which the ROM's editor must hold


@click.command()
@click.argument("files", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--encoding", default="utf-8", help="Of the files.")
@click.option("--programs", default=50, help=f"Random ones, of {PROCEDURES} procedures each.")
@click.option("--seed", default=1, help="That of the first random program.")
def main(files: tuple[Path, ...], encoding: str, programs: int, seed: int) -> None:
    """Translate FILES both ways. Without any, translate and also run random programs."""
    if files:
        texts = {str(file): read_source(file, encoding) for file in files}
    else:
        seeds = range(seed, seed + programs)
        texts = {f"seed {each}": random_opl.program(each, PROCEDURES) for each in seeds}
    names = {title: f"P{number}" for number, title in enumerate(texts)}
    encoded = {names[title]: text.encode("cp850", "replace") for title, text in texts.items()}
    icons = {path: icon for file in files for path, icon in _icons(file, texts[str(file)]).items()}
    verdicts = translate_on_rom(encoded, icons)
    tally: Counter[str] = Counter()
    for title, text in texts.items():
        theirs = verdicts[names[title]]
        difference = _verdicts_differ(text, names[title], theirs, Path(title))
        tally["refused alike" if isinstance(theirs, RomRefusal) else "same bytes"] += not difference
        if not files and not difference:
            difference = "the ROM refuses it" if isinstance(theirs, RomRefusal) else _run(theirs)
            tally["same results"] += not difference
        if difference:
            click.echo(f"{title}: {difference}")
            tally["different"] += 1
    _report(tally)


def _icons(file: Path, text: str) -> dict[str, bytes]:
    """The icon that a source names, if it lies near, by its path on the ROM's disk."""
    icons = {}

    def read_icon(name: str) -> bytes:
        path = PureWindowsPath("\\APP", name.rpartition(":")[2].upper())
        key = path.with_suffix(path.suffix or ".PIC").as_posix().lstrip("/")
        icons[key] = read_icon_near(file, name)
        return icons[key]

    with suppress(Refusal):
        translate(text, file=str(file), read_icon=read_icon)
    return icons


def _verdicts_differ(text: str, name: str, theirs: bytes | RomRefusal, file: Path) -> str:
    ours: bytes | tuple[int, int]
    try:
        ours = translate(text, file=name, read_icon=partial(read_icon_near, file)).data
    except Refusal as refusal:
        ours = refusal.code, refusal.place.line
    rom = (theirs.code, theirs.line) if isinstance(theirs, RomRefusal) else theirs
    return "" if ours == rom else f"the ROM gives {_show(rom)}, and we give {_show(ours)}"


def _show(verdict: bytes | tuple[int, int]) -> str:
    if isinstance(verdict, bytes):
        return f"{len(verdict)} bytes"
    return f"error {verdict[0]} in line {verdict[1]}"


def log_when_embedded(opo: bytes) -> str:
    with TemporaryDirectory() as folder:
        path = Path(folder, "R.OPO")
        path.write_bytes(opo)
        with start(path, screen="480x160") as psion:
            return psion.files[random_opl.LOG].decode("cp850")


def _run(opo: bytes) -> str:
    theirs, ours = log_on_rom(opo).splitlines(), log_when_embedded(opo).splitlines()
    for number, (rom, embedded) in enumerate(zip_longest(theirs, ours), 1):
        if rom != embedded:
            return f"in line {number} the ROM logs {rom!r}, and we log {embedded!r}"
    return "" if theirs[-1] == random_opl.END_MARK else "the log has no end"


def _report(tally: Mapping[str, int]) -> None:
    click.echo(", ".join(f"{what}: {count}" for what, count in tally.items() if count))
    raise SystemExit(1 if tally["different"] else 0)


if __name__ == "__main__":
    main()
