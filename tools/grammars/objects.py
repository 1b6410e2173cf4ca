"""Special methods, optionals, exceptions, tuples and aliases, loops over changing lists, faults."""

from tools.grammars import Grammar, split

_HEADER = """from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Annotated, NamedTuple

from opl_export.portable import Capacity, Psion

Numbers = Annotated[list[int], Capacity(12)]
TABLE = (3, -1, 4, 15, -9)
PRICES = {0: 7, 2: -3, 3: 11}
WORDS = ("ab", "", "Straße", "1ª", "é,Ñ")


class Foul(Exception):
    code = 1

    def cost(self) -> int:
        return self.code * 10


class Late(Foul):
    code = 2


class Rude(Foul, ValueError):
    def cost(self) -> int:
        return 3


class Worst(Late, LookupError):
    code = 4


def odd(n: int) -> int | None:
    return n if n % 2 else None


def risk(n: int) -> int:
    if n % 7 == 0:
        raise Foul
    if n % 7 == 1:
        raise Late(n)
    if n % 7 == 2:
        raise Rude from None
    if n % 7 == 5:
        raise Worst
    return n


def gap(pair: tuple[int, int]) -> int:
    return pair[0] - pair[1]


def drain(items: list[int]) -> None:
    while len(items) > 1:
        items.pop()


def lapse(n: int) -> int:
    if n % 3:
        kept = n
    return kept
"""

_CASE = """
{CLASSES}
def case@(psion: Psion) -> None:
    zero = psion.option("zero")
    a: int = zero + {K}
    b: int = {Z}
{START}
    try:
    {BODY}
    except Foul as error:
        psion.trace(f"foul {{error.code}}")
    except IndexError:
        psion.trace("index")
    except (NameError, KeyError, ValueError, AssertionError) as error:
        psion.trace(f"{{isinstance(error, ValueError)}} {{isinstance(error, NameError)}}")
    psion.trace(f"{{a}} {{b}}{END}")
"""

_CLASSES = {
    "Meter@": """@dataclass
class Meter@:
    n: int
    def tick(self) -> int:
        self.n = (self.n * 3 + 1) % 23
        return self.n
    def __add__(self, other: int) -> "Meter@":
        return Meter@(self.n + other)
    def __rsub__(self, other: int) -> int:
        return other - self.tick()
    def __neg__(self) -> int:
        return self.tick() + {K}
    def __lt__(self, other: "Meter@") -> bool:
        return self.n % {N} < other.n % {N}
    def __getitem__(self, at: int) -> int:
        return TABLE[at] + self.tick()
    def __setitem__(self, at: int, value: int) -> None:
        self.n = at - value
    def __repr__(self) -> str:
        return f"M{{self.n}}"
    def __contains__(self, n: int) -> int:
        return (n + self.n) % 3
   ?def __iadd__(self, other: int) -> "Meter@":
        self.n -= other
        return self
   ?def __gt__(self, other: "Meter@") -> bool:
        return self.tick() > other.n
   ?def __eq__(one, other):
        return one.n % {N} == other.n % {N}
   ?def __ne__(self, other: "Meter@") -> bool:
        return self.n > other.tick()
   ?def __bool__(self) -> bool:
        return self.tick() % 2 == 0
   ?def __len__(self) -> int:
        return self.n % 2
   ?def __str__(self) -> str:
        return f"s{{self.tick()}}"
   ?def __format__(self, how: str) -> str:
        return f"f{{how}}{{self.n}}"
""",
    "Pair@": """class Pair@(NamedTuple):
    x: int
    y: int
   ?def __bool__(self) -> bool:
        return self.x > self.y
   ?def __len__(self) -> int:
        return self.x % 3
   ?def __contains__(self, n: int) -> bool:
        return self.x <= n <= self.y
   ?def __getitem__(self, at: int) -> int:
        return self.x + at
   ?def __eq__(self, other: "Pair@") -> bool:
        return self.y == other.y
   ?def __lt__(self, other: "Pair@") -> bool:
        return self.y < other.y
   ?def __ge__(self, other: "Pair@") -> bool:
        return self.y % 2 == other.x % 2
""",
    "Rank@": """class Rank@(IntEnum):
    LOW = 0
    MIDDLE = 1
    HIGH = 3
   ?@classmethod
    def _missing_(cls, value: object) -> "Rank@ | None":
        return cls.HIGH if value == 2 else None
   ?def __lt__(self, other: "Rank@") -> bool:
        return self.value > other.value
   ?def __bool__(self) -> bool:
        return self.value != 1
   ?def __add__(self, other: int) -> int:
        return self.value - other
   ?def __radd__(self, other: int) -> int:
        return self.value * other
   ?def __neg__(self) -> int:
        return {K}
   ?def __str__(self) -> str:
        return self.name
""",
}

_VARIABLES = {
    "o": ("o: int | None = odd(a)", "{o}"),
    "u": ("u = b", "{u}"),
    "s": ("s = WORDS[a % 5]", "{s}"),
    "xs": ("xs: Numbers = [a, {K}, b, 5]", "{len(xs)} {sum(k * i for i, k in enumerate(xs, 1))}"),
    "ys": ("ys: Numbers = {ALIAS}", "{len(ys)} {sum(ys)}"),
    "t": ("t: Annotated[tuple[int, ...], Capacity(12)] = tuple(k for k in xs)", "{sum(t)}"),
    "old": ("old = t", "{len(old)}"),
    "maybe": ("maybe: Numbers | None = xs if a % 2 else None", "{maybe is None}"),
    "grid": ("grid = [[a, 1, 2], [3, b, 5]]", "{sum(grid[0])} {sum(grid[1])}"),
    "m": ("m = Meter@(a)", "{m.n}"),
    "w": ("w = {TWIN}", "{w.n}"),
    "p": ("p = Pair@(a, {K})", "{p.x} {p.y}"),
    "r": ("r = Rank@(a % 2)", "{r.name}"),
}

# I int, J index, B bool, S str, O optional int, X list, Q and ANY anything to loop over, G meter,
# P pair, E member of the enum, F exception class, SAME what may spoil a bound on an index.
_LEAVES = {
    "Z": ("{K}", "zero + {K}"),
    "ALIAS": ("xs", "xs", "list(xs)", "[b]"),
    "TWIN": ("m", "Meter@(b)"),
    "I": ("a", "b", "a", "b", "{K}", "(zero + {N})"),
    "J": ("a", "b", "(a % 7 - 3)", "(b % 5)", "(zero - 1)", "(zero + {N})"),
    "B": ("(a < b)", "(a % 2 == 0)", "(b > {K})"),
    "S": ("s",),
    "O": ("o", "odd(a)", "odd(b)"),
    "X": ("xs", "xs", "ys"),
    "Q": ("xs", "ys", "reversed(xs)"),
    "ANY": ("{Q}", "map(lambda k: k + {I}, {Q})", "map(gap, enumerate({Q}))", "map(risk, {Q})"),
    "G": ("m", "w"),
    "P": ("p", "Pair@(b, a)", "Pair@(1, 2)"),
    "E": ("r", "Rank@.MIDDLE"),
    "SAME": ("b += 1", "b -= 1", "ys = xs", "xs.pop()", "ys.append(a)", "drain(ys)", "pass"),
    "F": ("Foul", "Late", "Rude", "Worst"),
}
_FORMS = {
    "I": """({I} + {I}); ({I} - {I}); ({I} // {J}); ({I} % {J}); ({I} if {B} else {I}); int({B})
        {X}[{J}]; {X}[{J}]; {X}[-1]; {X}[2]; {X}.pop(); {X}.pop({J}); len({X}); TABLE[{J}]; t[{J}]
        grid[{J} % 3][{J}]; ({O} + {I}); (-{O}); ({O} or {I}); TABLE[{O}]; len(maybe); maybe[{J}]
        PRICES[{J}]; PRICES.get({O}, {I}); risk({I}); lapse({I}); {G}.tick(); (-{G}); ({I} - {G})
        {G}[{J}]; {P}[{J} % 2]; len({P}); sum({P}); ({E} + {I}); ({I} + {E}); (-{E}); len({S})
        sum({Q}, {I}); max({Q}, default={I}); min({X}); {X}.count({O}); {X}.index({I}); total@(t)
        total@({X}); next((k for k in {Q} if {B}), {I}); sum(k + {I} for k in {Q}); ord({S}[:1])""",
    "B": """({I} < {I}); ({B} and {B}); ({B} or {B}); (not {G}); (not {P}); (not {E}); (not {O})
        ({G} < {G}); ({G} > {G}); ({G} == {G}); ({G} != {G}); ({G} is {G}); ({I} in {G})
        ({G} in (m, w)); ({P} < {P}); ({P} > {P}); ({P} >= {P}); ({P} == {P}); ({P} != {P})
        ({I} in {P}); ({E} < {E}); ({E} > {E}); ({E} == {E}); ({O} is None); ({O} == {O})
        ({O} > {I}); ({O} in {X}); ({O} in range(4)); (({O}, a) < ({O}, b)); (xs is ys)
        (t == old); (xs == ys); bool(maybe); isinstance(t, tuple); isinstance(maybe, list)
        (0 <= a < len(xs) and xs[a] > 0); (o is not None and o > {I}); any({B} for _ in {Q})""",
    "S": """str({G}); format({G}); format({E}, ">6"); str({E}); str({O}); format({O}, "3")
        {S}[{J}]; {S}[{O}:]; {S}[:{O}]; {S}.upper(); {S}.lower(); {S}.capitalize(); WORDS[{J}]""",
    "O": """odd({I}); ({I} if {B} else None); PRICES.get({I}); max({X}, default={O}); ({I} and {O})
        ({O} or {O}); u""",
    "Q": """reversed({X}); {X}[{O}:]; {X}[:{O}]; t; maybe; range(len({X})); map(risk, {Q})
        map(lambda k: k + {I}, {Q}); map(gap, enumerate({Q})); map(gap, zip({Q}, {Q}))
        map(gap, zip({Q}, {Q}, strict=True)); [k for k in {Q} if {B}]""",
    "G": """({G} + {I}); Meter@({I}); min({G}, {G}); max({G}, {G}); ({G} or {G})""",
    "P": """Pair@({I}, {I}); min({P}, {P}); max({P}, {P}); ({P} if {B} else {P})""",
    "E": """Rank@((zero + {I}) % 5); min({E}, {E}); max({E}, {E}); ({E} or {E})""",
}
_SIMPLE = """a = {I}; b = {I}; a += {I}; b = int({B}); b = int({B}); o = {O}; u = {O}; s = {S}
    s = {S}; {X}[{J}] = {I}; {X}[{J}] += {I}; {X}.append({I}); {X}.pop(); del {X}[{J}]
    del {X}[{O}:]; {X}.clear(); drain({X}); {X}.insert({J}, {I}); {X}.remove({I})
    ys = xs; xs, ys = ys, xs
    xs += t; xs.extend({X}); ys = [k for k in {Q}]; t += ({I},); old = t; t = tuple({X})
    t = t[{O}:]; grid[{J} % 2][{J}] = {I}; grid[0] = grid[{J}]; maybe = {X}; maybe = None
    maybe.append({I}); m += {I}; w += {I}; w = {G}; m = {G}; {G}[{J}] = {I}; {G}[{J}] += {I}
    p = {P}; a, b = {P}; a, b = {X}; r = {E}; assert {B}, {I}; psion.trace(str({I}))"""
_COMPOUND = (
    "if {B}:\n{T}\nelse:\n{T}",
    "if {B}:\n    late = {I}\nb = late",
    "if o is not None:\n    a = o\n{T}",
    "for k in {X}:\n    a += k\n{R}",
    "for k in {ANY}:\n    a += k\n{R}",
    "for i, k in zip({ANY}, {ANY}, strict={B}):\n    a += i - k\n{R}",
    "for k in reversed({X}):\n    a += k\n{R}\nelse:\n{T}",
    "for late in {X}[{O}:]:\n{R}\nb = late",
    "for i in range(len(xs)):\n    a += xs[i]\n{R}\n    b = xs[i]",
    "for i in range(len(xs) - 1, -1, -1):\n{R}\n    b += xs[i]",
    "for i in range(1, len({X})):\n    b = {X}[i - 1]\n{R}\n    {X}[i + {N} % 2] = b",
    "for i in range(min(len(xs), len(ys))):\n    a += xs[i]\n{R}\n    b = ys[i]",
    "if {J} < len({X}):\n{T}\n    b = {X}[{J}]",
    "if 0 <= a < len(xs):\n{T}\n    b = xs[a]",
    "if {X}:\n{T}\n    b = {X}[a % len({X})] + {X}[-1]",
    "b = len({X}) - {N}\n{SAME}\na = {X}[b]",
    "a = {X}[b]\n{SAME}\na += {X}[b]",
    "for i, k in enumerate(reversed({X})):\n    b = i - k\n{R}",
    "for a, b in zip({X}, reversed({X}), strict={B}):\n{R}",
    "for i in range(a, 32767 - b % 9, 14000):\n    b = i % 50\n{R}",
    "for i in range(a, b % 9 - 32767, -16000):\n    b = i % 50\n{R}",
    "while {X} and {B}:\n    a += xs.pop()\n{R}",
    "while a < len(xs):\n{R}\n    b = xs[a]\n    a += 1",
    "try:\n{T}\nexcept {F} as error:\n    b = error.cost() + isinstance(error, {F})\n{T}",
    "try:\n    b = risk({I})\nexcept ({F}, {F}) as error:\n    b = error.code\nelse:\n{T}",
    "try:\n{T}\nexcept LookupError as error:\n    b = int(isinstance(error, IndexError))",
    "try:\n{T}\nexcept (KeyError, ValueError):\n{T}\n    raise",
    "try:\n    late = {I}\n{T}\nexcept IndexError:\n{T}\nfinally:\n    a += 1\nb = late",
    "match {O}:\n    case None:\n{M}\n    case 1 | 3:\n{M}",
)

GRAMMAR = Grammar(
    _HEADER,
    _CASE,
    _LEAVES,
    {hole: split(forms) for hole, forms in _FORMS.items()},
    split(_SIMPLE),
    _COMPOUND,
    jumps={"BODY": ("raise {F}", "raise {F}(str({I}))")},
    lengths={"BODY": 3},
    variables=_VARIABLES,
    classes={**_CLASSES, "total@": "def total@(xs: Sequence[int]) -> int:\n    return sum(xs)\n"},
)
