"""Arithmetic, strings, and lists and objects that are shared, replaced and moved."""

from tools.grammars import Grammar, split

_HEADER = """from dataclasses import dataclass, field
from enum import IntEnum
from typing import Annotated

from opl_export.portable import Capacity, Long, Psion

TABLE = (3, -1, 4, 15, -9, 26, 0)
WORDS = ("ab", "", "Grün", 'a"B', " 12 ", "x,y,z")
ROWS = ((1, 2), (-3,), (4, 5, 6))


class Colour(IntEnum):
    RED = 0
    GREEN = 1
    BLUE = 2


class Foul(ValueError):
    pass
"""

_CASE = """

@dataclass
class Cell@:
    n: int = {K}
    marks: Annotated[list[int], Capacity(9)] = field(default_factory=lambda: [{K}])


Cells@ = Annotated[list[Cell@], Capacity(9)]


@dataclass
class Box@:
    v: int = {K}
    cell: Cell@ = field(default_factory=Cell@)
    cells: Cells@ = field(default_factory=lambda: [Cell@(n) for n in range(4)])

    def bump(self, by: int = 1) -> int:
        self.v = (self.v + by) % 97 - 40
        return self.v

    @property
    def twice(self) -> int:
        return self.v * 2


def make@(n: int) -> Cell@:
    cell = Cell@(n)
    cell.marks.append(n)
    return cell


def sift@(items: list[int], least: int) -> list[int]:
    return [item for item in items if item >= least]


def deep@(n: int) -> int:
    return {K} if n <= 0 else deep@(n - 1) - n


def pair@(a: int, b: int) -> tuple[int, int]:
    if a % 5 == 0:
        raise Foul("no")
    return b, a - b


def inner@(box: Box@, a: int, b: int, xs: list[int]) -> int:
    c, s, p, w, cell = {K}, "q", a < b, Long(a), box.cells[1]
    best: int | None = None
    old = cell
{INNER}
    return {I}


def case@(psion: Psion) -> None:
    zero = psion.option("zero")
    a: int = {Z}
    b: int = {Z}
    c, s, p, w = {K}, "hello", a < b, Long(b) * 999
    xs: Annotated[list[int], Capacity(12)] = [a, {K}, b]
    box, cell = Box@(a), Cell@()
    best: int | None = None
    old = cell
{BODY}
    b = inner@(box, a, b, xs)
    psion.trace(f"@: {{a}} {{b}} {{c}} {{p}} {{w}} {{best}} {{box.v}} {{s}}")
    psion.trace(" ".join(str(x) for x in xs) + "".join(f",{{x.n}}" for x in box.cells))
    psion.trace(f"{{cell.n}} {{sum(cell.marks)}} {{box.cell.n}} {{len(box.cell.marks)}} {{old.n}}")
"""

# I int, L Long, B bool, S str, X list, C cell, V variable, Z a first value.
_LEAVES = {
    "Z": ("{K}", "zero + {K}", "zero + {K}"),
    "I": ("a", "b", "c", "{K}", "{K}", "box.v", "cell.n", "len(xs)", "box.twice", "len(s)"),
    "L": ("w", "Long(a)", "Long({K})", "Long(70000)"),
    "B": ("p", "(a < b)", "(c == {K})", "(best is None)", "bool(xs)"),
    "S": ("s", '"Ab"', '""', '"é-"', "WORDS[c % 6]"),
    "X": ("xs", "cell.marks", "box.cell.marks", "[a, b]", "TABLE", "ROWS[a % 3]"),
    "C": ("cell", "box.cell", "box.cells[a % 3]", "box.cells[-1]"),
    "V": ("a", "b", "c", "box.v", "cell.n", "box.cells[b % 3].n", "xs[0]", "xs[-1]"),
}
_FORMS = {
    "I": """({I} + {I}); ({I} - {I}); ({I} * {I}); ({I} * {K}); ({I} // {I}); ({I} % {I})
        ({I} // {N}); ({I} % {N}); (-{I}); (~{I}); ({I} & {I}); ({I} | {I}); ({I} ^ {I})
        ({I} << {I} % 5); ({I} >> {I} % 40); ({I} >> {N}); ({I} ** 2)
        (({I} % 7 - 3) ** ({I} % 4)); abs({I}); min({I}, {I}); max({I}, {I}, {K}); max({I}, 0)
        ({I} if {B} else {I}); int({B}); ({K} if {B} else {K}); ({B} + {B}); ({I} or {I})
        ({I} and {I}); box.bump({I}); box.bump(); xs[{I} % len(xs)]; xs[{I} % 3 - 2]
        TABLE[{I} % 14 - 7]; sum({X}); max({X}); len({X}); min({X}, default={I})
        sum(k * {N} for k in {X} if k > {I}); {X}.count({I}); {C}.n
        max({X}, key=lambda k: k % {N}); next((k for k in {X} if k < {I}), {K}); deep@({I} % 6)
        len({S}); {S}.find({S}); ord(({S} + "z")[0]); int(str({I})); ({L} % 1000)
        divmod({I}, {N})[1]; Colour({I} % 3).value; ({I} if best is None else best); (c := {I})
        {S}.count("l")""",
    "L": """({L} + {L}); ({L} - {I}); ({L} * {I}); ({L} // {I}); ({L} % {L}); ({L} & {L})
        (-{L}); ({L} >> {N}); ({L} << {N}); ({L} ^ {L}); Long({I}); abs({L}); max({L}, {L})""",
    "B": """({I} < {I}); ({I} <= {I} < {I}); ({I} == {I}); ({I} != {K}); ({L} > {I})
        ({B} and {B}); ({B} or {B}); (not {B}); (not {I}); ({I} in {X}); ({I} not in (1, 2, 3))
        ({I} in (0, 5)); any(k > {I} for k in {X}); all(k % {N} for k in {X}); ({S} == {S})
        ({S} in {S}); ({B} == {B}); {S}.startswith({S}); {S}.endswith({S}); {S}.isdigit()
        (({I}, {I}) < ({I}, {I})); ({B} ^ {B}); (b != 0 and {I} // b > 0)
        (0 <= a < len(xs) and xs[a] > 0); (best == {I}); ({C} is {C}); ({I} in range({K}, {I}))""",
    "S": """({S} + {S}); str({I}); str({L}); str({B}); {S}[{I} % 9 - 4:]; {S}[:{I} % 9 - 4]
        {S}[{I} % 4:{I} % 7]; {S}[1:]; {S}[-2:]; {S}[::-1]; {S}.upper(); {S}.lower()
        {S}.strip(); ({S} * ({I} % 4 - 1)); {S}.replace({S}, {S}); {S}.center({N})
        chr(65 + {I} % 26); ({S} if {B} else {S}); ({S} or {S}); Colour({I} % 3).name
        format({I}, "+4"); format({I}, "03"); format({S}, "*^7"); format({I}, "x")
        "-".join(k for k in {S}); {S}.zfill({N})""",
    "X": """[k + {I} for k in {X}]; [k for k in {X} if {B} or k > 1]; sorted({X}); list({X})
        sorted({X}, key=lambda k: k % 3, reverse={B}); {X}[{I} % 7 - 3:]; {X}[:{I} % 7 - 3]
        {X}[::-1]; [{I}, {I}, {I}]; ([{I}] * 3); sift@(list({X}), {I}); {C}.marks
        list(range({N}))""",
    "C": """make@({I}); Cell@({I}); ({C} if {B} else {C}); max(box.cells, key=lambda k: k.n)""",
}
_SIMPLE = """{V} = {I}; {V} = {I}; {V} += {I}; {V} -= {I}; a = {I}; b = {I}; w = {L}; p = {B}
    s = {S}[:20]; a, b = b, {I}; {V}, {V} = {I}, {I}; a, c = pair@({I}, {I}); xs.append({I})
    c = xs.pop(); a = xs.pop({I} % len(xs)); xs.insert({I}, {I}); xs.sort(); xs.reverse()
    xs.remove({I}); best = {I}; best = None; cell.marks.append({I}); box.bump({I}); w += {I}"""
_OF_OBJECTS = """cell = {C}; box.cell = Cell@({I}); box.cell = make@({I}); xs = list({X})
    box.cells[a % 3] = make@({I}); cell.marks = list({X}); {C}.n = {I}; box = Box@({I})
    xs = sift@(xs, {I}); box.cell = cell; box.cells.reverse(); xs += {X}; xs = cell.marks
    old = {C}; cell = old; old.marks.append({I}); box.cells[0] = old; old, cell = cell, make@(a)
    box.cells.append(Cell@({I})); box.cells.append(make@({I})); del box.cells[{I} % 4]
    box.cells = [k for k in box.cells if k.n != {I}]; box.cells.sort(key=lambda k: k.n)
    box.cells = [Cell@({I}), *box.cells]; box.cells.insert({I}, Cell@({I}))"""
_COMPOUND = (
    "if {B}:\n{T}",
    "if {B}:\n{T}\nelse:\n{T}",
    "if {B}:\n{T}\nelif {I}:\n{T}\nelse:\n{T}",
    "for c in range({I} % 4):\n{R}",
    "for i in range({K}, {K}, -7):\n    a += i\n{R}",
    "for i, k in enumerate({X}):\n    b = i - k\n{R}",
    "for a, b in zip({X}, reversed({X})):\n{R}\nelse:\n{T}",
    "for char in {S}:\n    s = char\n{R}",
    "for each in box.cells:\n    each.n += {I}\n{R}",
    "while {B} and box.bump(7) < 30:\n{R}",
    "try:\n{T}\nexcept Foul:\n{T}",
    "try:\n{T}\nexcept ValueError:\n{T}\nelse:\n{T}",
    "try:\n{T}\nfinally:\n    c += 1",
    "match {I} % 5:\n    case 0 | 3:\n{M}\n    case 1 if {B}:\n{M}\n    case _:\n{M}",
)

GRAMMAR = Grammar(
    _HEADER,
    _CASE,
    _LEAVES,
    {hole: split(forms) for hole, forms in _FORMS.items()},
    split(_SIMPLE) * 3 + split(_OF_OBJECTS),
    _COMPOUND,
    jumps={"INNER": ("return {I}",), "BODY": ("c = inner@(box, {I}, {I}, xs)",)},
    lengths={"BODY": 5, "INNER": 2},
)
