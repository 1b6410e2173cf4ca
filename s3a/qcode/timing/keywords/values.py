"""Strings and floats."""

from s3a.qcode.timing.keywords.measures import Measures, after, before
from s3a.qcode.timing.terms import keyword_term


class Values(Measures):
    @after("MID$", "LEFT$", "RIGHT$", "REPT$", "UPPER$", "LOWER$", "HEX$", "PEEK$")
    def string(self, name: str, result: bytes, *_: object) -> None:
        self.meter.sized(self.meter.site, keyword_term(name, "bytes"), result)

    @before("POKE$", "VAL", "EVAL")
    def last_argument(self, name: str, *arguments: bytes) -> None:
        self.count(name, "bytes", len(arguments[-1]))
        self.count(name, "not 0", name == "VAL" and bool(arguments[-1].strip(b"0 ")))

    @after("LOC")
    def search(self, name: str, place: int, text: bytes, part: bytes) -> None:
        self.count(name, "places", place or max(len(text) - len(part) + 1, 0))
        self.count(name, "bytes", len(part) if place else 0)

    @after("NUM$", "GEN$", "FIX$", "SCI$")
    def digits(self, name: str, result: bytes, number: float, *_: int) -> None:
        """The machine makes digits until nothing is left over."""
        digits = f"{number:.16e}".partition("e")[0].strip("-0").replace(".", "")
        self.charge("strings: numbers written", number != 0)
        self.charge("strings: digits made", len(digits))
        self.count(name, "bytes", len(result))

    @before("SQR", "SIN", "TAN", "ATAN", "ASIN", "EXP")
    def function(self, name: str, number: float) -> None:
        self.count(name, "not 0", number != 0)

    @before(*(f"{name} ARRAY" for name in ("MAX", "MEAN", "MIN", "STD", "SUM", "VAR")))
    def statistic(self, name: str, _: int, count: int) -> None:
        self.count(name, "elements", max(count, 0))
