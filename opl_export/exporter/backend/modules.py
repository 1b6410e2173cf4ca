"""Fits the program into files that the ROM's editor takes.

A large program is split into modules. Only if four are too few do its remarks and blank lines go.
A script cannot be asked to shrink, so its modules then grow beyond what the editor takes.
"""

from collections.abc import Iterable, Sequence

from opl_export.exporter.backend.emit import Line
from opl_export.exporter.backend.listing import Detail, Listing
from opl_export.language.opo import LARGEST_SOURCE
from opl_export.problems import TooLarge

_MOST_MODULES = 4


def modules_of(listing: Listing, may_grow: bool = False) -> dict[str, list[Line]]:
    if not may_grow:
        return _fitted(listing, LARGEST_SOURCE, sorted(Detail, reverse=True))
    sizes = [_size_of(piece.lines(Detail.CELLS)) for piece in listing.pieces]
    sizes += map(_size_of, listing.own)
    try:
        return _fitted(listing, LARGEST_SOURCE, [Detail.CELLS])
    except TooLarge:
        roomy = LARGEST_SOURCE // 2 + sum(sizes) // _MOST_MODULES + max(sizes)
        return _fitted(listing, roomy, [Detail.CELLS])


def _fitted(listing: Listing, most: int, details: Sequence[Detail]) -> dict[str, list[Line]]:
    name = listing.facts.name.upper()
    others = [f"{name[:7]}{number}" for number in range(1, _MOST_MODULES + 1)]
    others = [other for other in others if other != name][: _MOST_MODULES - 1]
    for detail in details:
        layout = list if detail >= Detail.SPACING else _squeezed
        texts = [layout(piece.lines(detail)) for piece in listing.pieces] + listing.own
        early = [line for piece in listing.early for line in piece.lines(detail)]
        support = layout([*early, *listing.support])
        whole = [*layout(listing.start()), *(line for text in texts for line in text), *support]
        if _size_of(whole) <= most:
            return {name: whole}
        if _size_of(longest := max([*texts, []], key=_size_of)) > most:
            continue
        first, *rest = _shared_out(texts, _size_of(layout(listing.start(others)) + support), most)
        if len(rest) <= len(others):
            further = dict(zip(others, rest, strict=False))
            return {name: layout(listing.start([*further])) + first + support} | further
    if _size_of(longest) > most:
        where = next(line.place for line in longest if line.place)
        raise TooLarge(f"{where}: this function, or the tables, would fill a module: split it")
    raise TooLarge(
        f"{name} does not fit in {_MOST_MODULES} modules of {LARGEST_SOURCE:,} bytes of OPL: "
        "move texts and tables into OnDisk"
    )


def _size_of(lines: Sequence[Line]) -> int:
    return sum(len(line.text) + 2 for line in lines)


def _squeezed(lines: Iterable[Line]) -> list[Line]:
    """Without blank lines, and without the indent that all of a procedure shares."""
    return [line._replace(text=line.text.removeprefix(" ")) for line in lines if line.text]


def _shared_out(texts: list[list[Line]], taken: int, most: int) -> list[list[Line]]:
    shares: list[list[Line]] = [[]]
    for text in texts:
        if taken + _size_of(text) > most:
            shares.append([])
            taken = 0
        shares[-1] += text
        taken += _size_of(text)
    return shares
