"""Ordinary Python, for the compiler of scripts. No form can pass a limit of the device.

I is an int, X a float, S a text, L a list of ints, G any iterable of ints, O an object, F a
function of an int, B a truth value, and U a value of any of these classes.
"""

from dataclasses import replace

from tools.grammars import Grammar, split

_HEADER = """import copy
from collections import Counter, defaultdict, deque
from dataclasses import dataclass, field
from enum import Enum
from functools import reduce
from itertools import accumulate, chain, islice

calls = 0


class Foul(Exception):
    pass


class Late(Foul, KeyError):
    def __init__(self, by):
        super().__init__(f"late by {by}")
        self.by = by


class Suit(Enum):
    RED = 1
    BLACK = "b"


class Shape:
    sides = 0

    def __init__(self, size):
        self.size = size % 50
        self.next = None

    def area(self):
        return self.size + self.sides

    @property
    def half(self):
        return self.size // 2

    @half.setter
    def half(self, half):
        self.size = half % 20 * 2

    def __repr__(self):
        return f"{type(self).__name__}({self.size})"

    def __eq__(self, other):
        return isinstance(other, Shape) and self.area() == other.area()

    def __add__(self, more):
        return Square(self.size + more)


class Square(Shape):
    sides = 4

    def area(self):
        return super().area() * 2

    def __len__(self):
        return self.size % 3


class Ring(Shape):
    def __init__(self, size, *holes, name="r"):
        super().__init__(size + len(holes))
        self.holes, self.name = list(holes), name
        self.next = self

    def area(self):
        return sum(self.holes) % 9 + len(self.name)


@dataclass(order=True)
class Card:
    rank: int
    marks: list = field(default_factory=list)


class Guard:
    def __init__(self, swallows):
        self.swallows = swallows

    def __enter__(self):
        return [tick(1)]

    def __exit__(self, kind, error, trace):
        print("exit", error)
        return self.swallows


def tick(n):
    global calls
    calls = (calls * 3 + n) % 101
    return calls


def risk(n):
    if n % 5 == 0:
        raise Late(n)
    if n % 5 == 1:
        raise Foul("foul", n)
    return n


def countdown(n):
    seen = []
    while n % 6:
        seen.append(str(n))
        try:
            yield risk(n + 1) + len("".join(seen))
        except Late as late:
            tick(late.by)
        n -= 1


def adder(n):
    def add(m):
        nonlocal n
        n = (n + m) % 89
        return n

    return add


def tree(depth):
    return [tree(depth - 1), f"n{depth}", tree(depth - 2)] if depth > 0 else depth


def weigh(first, *rest, scale=2):
    return (first + sum(rest) * scale) % 500
"""

_CASE = """

def case@():
    a, b = {K}, tick({N})
{START}
    try:
    {BODY}
    except Exception as error:
        print(type(error).__name__, error)
    print("case@", a, b, calls,{END})
"""

_VARIABLES = {
    "x": ("x = {K}", "x,"),
    "s": ('s = "b,a Bc" * {N}', "s,"),
    "xs": ("xs = [{K}, {N}, b, 4]", "xs,"),
    "ys": ("ys = xs", "ys,"),
    "d": ('d = {{"a": {K}, "b,": b}}', "d,"),
    "bag": ("bag = {{ {N}, 2, b}}", "sorted(bag),"),
    "grid": ("grid = [[a] * 2 for _ in range(3)]", "grid,"),
    "o": ("o = Square({N})", "o, o.next,"),
    "f": ("f = adder({K})", "callable(f),"),
    "u": ("u = None", "repr(u),"),
    "us": ('us = [1, "two", 2.5]', "us,"),
    "pair": ('pair = ({K}, "p")', "pair,"),
    "queue": ("queue = deque([1, b], maxlen=4)", "queue,"),
    "tally": ("tally = defaultdict(list)", "dict(tally),"),
    "cards": ("cards = [Card(b), Card({N}, [a])]", "cards,"),
}

_LEAVES = {
    "I": split("a; b; {K}; {N}; tick({N}); len(xs); xs[0]; o.size; pair[0]; len(s); calls"),
    "X": split("x; 0.5; -2.25; a / 4"),
    "S": split('''s; "a"; ""; "b,"; " Ab c "; "é"; pair[1]; str(a); "12"'''),
    "L": split("xs; ys; [a, b]; grid[1]; []"),
    "G": split("xs; range({N}); countdown(b); sorted(bag); d.values(); tuple(queue)"),
    "O": split("o; Shape(a); Ring(b, a, 2); Square({N})"),
    "F": split("f; abs; tick; risk; (lambda n: n + a)"),
    "B": split("a < b; a % 2; xs; s; u; o; True; not b"),
    "U": split("u; None; True; Suit.RED; Suit('b'); us[0]; pair; x"),
}
_FORMS = {
    "I": split("""({I} + {I}); ({I} - {I}); ({I} * {K}); ({I} // {I}); ({I} % {I}); ({I} & {I})
        ({I} >> {N}); -{I}; ({I} if {B} else {I}); {L}[{I} % 5 - 2]; d[{S}]; d.get({S}, {I})
        sum({G}); max({G}, default={I}); min({I}, {I}, {I}); {F}({I}); {O}.area(); {O}.half
        len({S}); {S}.find({S}); {S}.count({S}); int({X}); round({X}); int({S}[:3]); ({I} or {I})
        weigh(*{L}, {I}, scale={K}); sum(n * 2 for n in {G} if {B}); grid[{I} % 3][-1]; {O}.sides
        next(iter({G}), {I}); {L}.index({I}); reduce(lambda p, q: p - q, {G}, {I}); ({I} > {I})
        ord({S}[0]); Counter({S})["a"]; len(str(tree({I} % 5)))"""),
    "X": split("({X} + {I}); ({I} / 8); ({X} - {X}); abs({X}); max({X}, {I}); ({X} // 2)"),
    "S": split('''({S} + {S}); ({S} * ({I} % 4)); {S}[{I}:{I}]; {S}[::-1]; {S}[1::2]; {S}.upper()
        {S}.strip(); {S}.replace({S}[:2], "-"); {S}[:9].join(map(str, {G})); str({U}); repr({S})
        (lambda n, y: f"{{n:4d}}|{{y:.1f}}")({I}, {X}); ("%s:%03d" % ({U}, {I}))
        {S}.center({N} * 3, "*")
        "{{}} {{!r}}".format({U}, {S}); {S}.split(",")[-1]; {S}.title(); ({S} or {S})
        format({I}, "+06,"); max({S}, {S}); {S}[{I} % 4]; f"{{xs[a % 2:]}}{{s:>9}}"'''),
    "L": split("""list({G}); ({L} + {L}); {L}[{I}:]; {L}[::-2]; sorted({G}, key={F}); ({L} * 2)
        [{I} + n for n in {G} if {B}]; [*{G}, {I}]; [{I}, {I}]; [len(w) for w in {S}[:20].split()]
        copy.deepcopy(grid)[0]; [p - q for p, q in zip({G}, {G})]"""),
    "G": split("""{L}; map({F}, {L}); filter({F}, {L}); (n - {I} for n in {L}[:]); reversed({L})
        countdown({I}); chain({G}, {G}); islice({G}, {N}); accumulate({L}); range({I} % 7, 0, -2)
        sorted(set({G}) - bag); ({I}, {I}); {{n: 1 for n in {G} }}"""),
    "O": split("({O} + {I}); (o.next or {O}); ({O} if {B} else {O}); Ring({I}, *{L}, name={S})"),
    "F": split(
        "adder({I}); ({F} if {B} else {F}); (lambda n, k={I}: n % 7 * k); [tick, abs][a % 2]"
    ),
    "B": split("""{I} <= {I} < {I}; ({B} and {B}); ({B} or {B}); (not {B}); {S} < {S}; {S} in {S}
        {I} in {G}; {S} in d; {U} == {U}; {L} > {L}; {O} == {O}; isinstance(u, (int, str))
        u is None; any(n > {I} for n in {G}); {X} > {I}; {S}.isdigit(); {U} in us; {I} in bag
        pair < ({I}, {S}); cards[0] < Card({I})"""),
    "U": split(
        "{I}; {X}; {S}[:9]; {L}[:3]; {O}; ({U} if {B} else {U}); ({I}, {S}[:2]); ({U} or 7)"
    ),
}

_SIMPLE = split("""a = {I} % 997 - 400; b = {I} % 50; a, b = b, {I} % 300; b += tick({I})
    x = {X} % 64; x = {I} % 9; s = {S}[:300]; s += {S}[:3]; xs = [n % 999 for n in {L}[:9]]
    xs.append({I} % 99) if len(xs) < 12 else xs.pop(); xs[{I} % 4] = {I} % 99; xs.sort()
    xs[1:3] = [{I} % 9]; del xs[::3]; ys = xs[:]; xs.reverse(); xs.remove({I}); u = {U}
    us[{I} % 3] = {U}; d[{S}[:2]] = {I} % 99; d.pop({S}, None); d["a"] += 1; bag.add({I} % 12)
    bag ^= {{1, {N}}}; grid[{I} % 3][0] = {I} % 99; grid[0] = grid[2]; o = {O}; o.next = {O}
    o.half = {I}; f = {F}; print({U}, {S}, sep="|"); print({L}, end=" "); a, *ys = xs[:5]
    pair = ({I} % 99, {S}[:4]); queue.appendleft({I} % 99); b = queue.pop(); cards.sort()
    tally[{I} % 3].append({S}[:1]); cards[{I} % 2].marks = {L}[:2]; risk({I}); assert {B}, {S}
    b = len(s.partition(",")[0]); _, s = s.split(" ", 1); u = u + 1""")
_COMPOUND = [
    "if {B}:\n{T}",
    "if {B}:\n{T}\nelif {B}:\n{T}\nelse:\n{T}",
    "for n in list({G})[:4]:\n    b = n % 50\n{R}",
    "for b in countdown({I} % 40):\n{R}\nelse:\n{T}",
    "for a, w in enumerate({S}[:3]):\n    s = w + s[:40]\n{R}",
    "for key, b in list(d.items())[:3]:\n{R}",
    "try:\n{T}\nexcept Late as late:\n    b = late.by % 50\nexcept (Foul, LookupError):\n{T}",
    "try:\n{T}\nexcept ArithmeticError:\n{T}\nelse:\n{T}\nfinally:\n    print({I})",
    "with Guard({B}) as xs:\n{T}",
    "match {U}:\n    case int(n) if n > 2:\n{M}\n    case [_, *_] | str() | None:\n{M}",
    "if isinstance(u, int):\n    b = u % 50\nelif isinstance(u, str):\n    s = u[:9] + s[:9]",
]

GRAMMAR = Grammar(
    _HEADER,
    _CASE,
    _LEAVES,
    _FORMS,
    _SIMPLE,
    _COMPOUND,
    jumps={"BODY": ["return"]},
    lengths={"BODY": 3},
    variables=_VARIABLES,
)


def _maker(name: str, making: str) -> str:
    value = making.partition(" = ")[2].format(K="a % 9", N="(b % 5 + 1)")
    return f"\n\ndef new_{name}(a, b):\n    return {value}\n"


_MADE = {name: forms for name, forms in _VARIABLES.items() if name not in ("ys", "u", "x")}
SMALL = replace(
    GRAMMAR,
    header=_HEADER + "".join(_maker(name, making) for name, (making, _) in _MADE.items()),
    lengths={"BODY": 1},
    variables=_VARIABLES | {n: (f"{n} = new_{n}(a, b)", shown) for n, (_, shown) in _MADE.items()},
)
"""One statement, on containers whose types all cases share. That is far quicker to export."""
