"""Fits the program into files that the ROM's editor takes."""

from collections.abc import Iterable, Sequence

from opl_export.exporter.backend.emit import Line
from opl_export.exporter.backend.listing import Listing
from opl_export.problems import Problem

LARGEST_SOURCE = 38_900
_MOST_MODULES = 4


def modules_of(listing: Listing) -> dict[str, list[Line]]:
    name = listing.facts.name.upper()
    texts = [piece.lines() for piece in listing.pieces]
    whole = [*listing.start(), *(line for text in texts for line in text), *listing.support]
    if _size_of(whole) <= LARGEST_SOURCE:
        return {name: whole}
    if tight := _in_one_file(listing):
        return {name: tight}
    others = [f"{name[:7]}{number}" for number in range(1, _MOST_MODULES + 1)]
    others = [other for other in others if other != name][: _MOST_MODULES - 1]
    for layout in (list, _squeezed):
        support = layout(listing.support)
        taken = _size_of(layout(listing.start(others)) + support)
        first, *rest = _shared_out([layout(text) for text in texts], taken)
        if len(rest) <= len(others):
            further = dict(zip(others, rest, strict=False))
            return {name: layout(listing.start([*further])) + first + support} | further
    raise Problem(
        f"{name} does not fit in {_MOST_MODULES} modules of {LARGEST_SOURCE:,} bytes of OPL: "
        "move texts and tables into OnDisk"
    )


def _size_of(lines: Sequence[Line]) -> int:
    return sum(len(line.text) + 2 for line in lines)


def _in_one_file(listing: Listing) -> list[Line] | None:
    """Squeezed, with the remarks that there is room for: names first, and long procedures first."""
    texts = {piece: _squeezed(piece.lines(named=False)) for piece in listing.pieces}
    start, support = _squeezed(listing.start()), _squeezed(listing.support)
    spare = LARGEST_SOURCE - _size_of(start + support) - sum(map(_size_of, texts.values()))
    if spare < 0:
        return None
    for explained in (False, True):
        for piece in sorted(listing.pieces, key=lambda piece: -len(piece.body)):
            text = _squeezed(piece.lines(explained=explained))
            if 0 < (more := _size_of(text) - _size_of(texts[piece])) <= spare:
                texts[piece], spare = text, spare - more
    return [*start, *(line for text in texts.values() for line in text), *support]


def _squeezed(lines: Iterable[Line]) -> list[Line]:
    """Without blank lines, and without the indent that all of a procedure shares."""
    return [Line(line.text.removeprefix(" "), line.place) for line in lines if line.text]


def _shared_out(texts: list[list[Line]], taken: int) -> list[list[Line]]:
    shares: list[list[Line]] = [[]]
    for text in texts:
        if _size_of(text) > LARGEST_SOURCE:
            where = next(line.place for line in text if line.place)
            raise Problem(f"{where}: this function, or the tables, would fill a module: split it")
        if taken + _size_of(text) > LARGEST_SOURCE:
            shares.append([])
            taken = 0
        shares[-1] += text
        taken += _size_of(text)
    return shares
