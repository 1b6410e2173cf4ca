"""Keeps track of which text lies where on a plane, so that tests can read the screen."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

MAX_CAPTIONS = 200  # on one plane; beyond that the oldest are forgotten


class Caption(NamedTuple):
    left: int
    middle: int  # the row through the middle of its capitals
    right: int
    text: str
    widths: Sequence[int]  # of the font's characters, by code
    is_stand_in: bool = False  # in a font of ours that stands in for the ROM's

    def moved(self, dx: int, dy: int) -> "Caption":
        return Caption(self.left + dx, self.middle + dy, self.right + dx, *self[3:])

    def between(self, left: int, right: int) -> "Caption | None":
        """The characters whose centres lie in a span."""
        if left <= self.left and self.right <= right:
            return self
        if right <= self.left or self.right <= left:
            return None
        kept, start, end, x = "", 0, 0, self.left
        for letter, code in zip(self.text, self.text.encode("cp850", "replace"), strict=True):
            width = self.widths[code]
            if left <= x + width // 2 < right:
                start, end = start if kept else x, x + width
                kept += letter
            x += width
        return Caption(start, self.middle, end, kept, *self[4:]) if kept else None


class Captions(dict[tuple[int, int], Caption]):
    """A character counts as gone once its centre has been painted over."""

    def add(self, caption: Caption) -> None:
        self[caption[:2]] = caption
        if len(self) > MAX_CAPTIONS:
            del self[next(iter(self))]

    def erase(self, left: int, top: int, right: int, bottom: int) -> None:
        hit = [c for c in self.values() if top <= c[1] < bottom and c[0] < right and left < c[2]]
        for caption in hit:
            del self[caption[:2]]
            for rest in (
                caption.between(caption.left, left),
                caption.between(right, caption.right),
            ):
                if rest:
                    self.add(rest)

    def within(self, left: int, top: int, right: int, bottom: int) -> list[Caption]:
        parts = (c.between(left, right) for c in self.values() if top <= c[1] < bottom)
        return [part for part in parts if part]


def read_out(captions: Iterable[Caption]) -> Iterator[str]:
    """Lines of text from the top down, with a space wherever two captions do not touch."""
    ordered = sorted(captions, key=lambda caption: (caption.middle, caption.left))
    for _, group in groupby(ordered, lambda caption: caption.middle):
        line, end = "", 0
        for caption in group:
            line += caption.text if caption.left == end else " " + caption.text
            end = caption.right
        if line := line.strip():
            yield line
