"""In each sample, `#!` marks the line that must be named; then come words of the message."""

import re

import pytest

from opl_export.exporter import export, export_script
from opl_export.problems import Problem, SourceProblem, SourceProblems
from tools.compare_exporter import FACTS, load, traced_on_device

START = """import collections, functools, math, random, time
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from enum import IntEnum, IntFlag, StrEnum
from typing import Annotated, NamedTuple
from opl_export.portable import Capacity, Psion

SCORES = [0, 0]

@dataclass
class Hand:
    cards: list[int] = field(default_factory=lambda: [1, 2])

@dataclass
class Game:
    hand: Hand = field(default_factory=Hand)
"""

SAMPLES = """
    ages = {"x": z}  #! use a dataclass
--
    seen = {z, 1}  #! use a list of bools
--
    raise OSError(2, "gone")  #! raise that class itself
--
    print(z)  #! psion.text()
--
    z = max()  #! several values
--
    name = input()  #! psion.wait_key()
--
    z = random.randint(1, 6)  #! psion.seed()
--
    time.sleep(1)  #! psion.pause()
--
    z = int(math.sqrt(z))  #! a table
--
    with open("f") as file:  #! try and finally
        pass
--
    global SCORES  #! dataclass
--
    SCORES[z] = 1  #! make it in main()
--
    SCORES.append(1)  #! make it in main()
--
    reset(SCORES)
def reset(scores: list[int]) -> None:
    scores[0] = 1  #! make it in main()
--
    def helper():  #! top of the module
        pass
--
    import os  #! top of the module
--
    items = []
    items.append(z)  #! Capacity
--
    items = [n for n in range(z)]  #! Capacity
--
    name, score = str(z).split("=")  #! Capacity
--
    z = "text"  #! keeps one type
--
    items = [z, "a"]  #! keeps one type
--
    psion.trace(f"{z / 3:.2f}")  #! hundredths
--
    psion.trace(f"{z:,}")  #! the format ','
--
    psion.trace("%d" % z)  #! f-string
--
    psion.trace("{}".format(z))  #! f-string
--
    psion.trace(str([z]))  #! write out its parts
--
    psion.trace("5 €")  #! code page 850
--
    psion.trace("x" * 300)  #! room for 255
--
    z = 40000  #! Long
--
    big = 2**40 + z  #! 32 bits
--
    z = 10**10**10  #! too large
--
    z = 1 // 0  #! ZeroDivisionError
--
    z = int(z / 2 % 1)  #! int() first
--
    try:
        z = 1
    except Exception:  #! name the errors
        pass
--
    try:
        z = SCORES[z]
    except TypeError:  #! with if
        pass
--
    try:
        z = 1 // z
    except ZeroDivisionError:  #! with if
        pass
--
    try:
        z = int("x" * z)
    except ValueError as error:
        psion.trace(str(error))  #! only its class
--
    raise SystemExit  #! return from main()
--
    squares = (n * n for n in range(3))  #! make it a list
--
    z = sum(numbers())
def numbers():
    yield 1  #! append to a list
--
    z = sum(filter(abs, SCORES))  #! comprehension
--
    z = total(1, 2)  #! name each parameter
def total(*numbers):
    return sum(numbers)
--
    z = cached(z)  #! decorator
@functools.cache
def cached(n):
    return n
--
    first, *rest = SCORES  #! assign each item
--
    items = [1, 2, 3]
    items[1:] = [z]  #! assign each item
--
    z = SCORES[::2][z]  #! comprehension
--
    for n in range(0, 9, z):  #! while loop
        pass
--
    best = None
    for n in SCORES:
        if best is None or n > best:  #! int | None
            best = n
--
    z = min([], default=z)  #! list[int]
--
    z = sign(z)
def sign(n):  #! int | None
    if n:
        return 1
--
    z = round(z / 3, 2)  #! use round(value)
--
    z = str(z).find("0", 0, 1)  #! use find(wanted, start=...)
--
    z = later  #! assign it first
    later = 1
--
    z = nowhere  #! nowhere has no value
--
    psion.draw_circle(1)  #! no method draw_circle
--
    psion.fill(1, 2)  #! missing a required argument
--
    psion.fill(1, 2, 3, z / 2)  #! float, where int is wanted
--
    thing = Thing()  #! @dataclass
class Thing:
    def __init__(self):
        self.x = 1
--
    Hand().owner = 1  #! declare it in a dataclass
--
    node = Node(None)  #! indices
@dataclass
class Node:
    next: "Node | None"
--
    pet = Cat() if z else Dog()  #! keeps one type
@dataclass
class Cat:
    age: int = 0
@dataclass
class Dog:
    age: int = 0
--
    z = (abs, int)[z](3)  #! use if or match
--
    psion.trace(str(Kind.A if z else Kind.B))  #! IntEnum
class Kind(StrEnum):
    A = "a"
    B = "b"
--
    z = depth(Game(), z)
def renew(game: Game) -> None:
    game.hand = Hand()
def depth(game: Game, n: int) -> int:
    old = game.hand
    renew(game)
    return depth(game, n - 1) + old.cards[0] if n else 0  #! take what you need
--
    z = deep(z)
def deep(n: int) -> int:
    items = [n]  #! make it in the caller
    return deep(n - 1) + items[0] if n else 0
--
    match Hand():
        case Hand(cards=cards):  #! if and elif
            pass
--
    z = max([z, 1], key=lambda x: apply(lambda y: y - x, 3))  #! pass it too
def apply(function, n):
    return function(n)
--
    z = (lambda a, *, z=7: a + z)(1)  #! use def
--
    z = (lambda a: (z := a + 1))(1) + z  #! use def
--
    try:
        int("x" * z)
    except ValueError as z:
        pass
    psion.pause(z)  #! use two names
--
    try:
        int("x" * z)
    except ValueError as error:  #! use two names
        if z:
            error = error
--
    try:
        int("x" * z)
    except ValueError:
        try:
            [1][z]
        finally:
            raise  #! name the error
--
    from_code()
from s3a import PsionError
def from_code():
    raise PsionError(1)  #! below 0
--
    z = 1 in NUMBERS  #! changes what a module holds
NUMBERS = iter((1, 2))
--
    side: Side = z
    z = side is Side.LEFT  #! differ in `is`
Side = IntEnum("Side", "LEFT RIGHT")
--
    side = Side(z)
    side = Suit(z)
    psion.trace(side.name)  #! differ in name
Side, Suit = IntEnum("Side", "LEFT RIGHT"), IntEnum("Suit", "CLUBS HEARTS")
--
    z = Side(z)
    psion.trace(f"{z!r}")  #! differ in repr()
Side = IntEnum("Side", "LEFT RIGHT")
--
    z = Side(z)
    psion.trace(str(z))  #! differ in str()
import enum
Side = enum.Enum("Side", "LEFT RIGHT", type=int)
--
    z = apply(lambda n: n + z, 1)  #! pass it too
def apply(function, n):
    return function(n)
--
    wait()
async def wait():  #! psion.set_timer()
    pass
--
    Child().greet()
@dataclass
class Child(Hand):
    def greet(self):
        super().greet()  #! Hand.greet(self)
--
    z = SCORES[4]  #! IndexError
--
    z = int(float(str(z)))  #! cannot read a text
--
    z = max([[z], [1]], key=sum)[0]  #! lambda items: sum(items)
--
    z = max([z, 1], key=str.lower)  #! needs a str
--
    Capped(z)  #! __setattr__
@dataclass
class Capped:
    n: int
    def __setattr__(self, name, value):
        object.__setattr__(self, name, min(value, 10))
--
    z = Sly(z).n  #! __getattribute__
@dataclass
class Sly:
    n: int
    def __getattribute__(self, name):
        return 1
--
    Noisy()  #! __del__
@dataclass
class Noisy:
    def __del__(self):
        pass
--
    Both(z)  #! descriptor
@dataclass
class Both:
    n: int
    n = property(lambda self: 1, lambda self, value: None)
--
    Double(z)  #! make it a property
@dataclass(frozen=True)
class Double:
    a: int
    b: int = field(init=False)
    def __post_init__(self):
        object.__setattr__(self, "b", self.a * 2)
--
    a, b = Lazy(z)  #! __iter__
@dataclass(frozen=True)
class Lazy:
    n: int
    def __iter__(self):
        return (self.n + k for k in range(2))
--
    z = SEEN[z]  #! plain dict
SEEN = collections.defaultdict(int, {1: 2})
--
    z = sum([Hand()], Hand())  #! for loop
--
    kept: int = Odd(z)
    z = kept + 1  #! __add__
class Odd(IntEnum):
    A = 0
    def __add__(self, other):
        return 7
--
    kept: tuple[int, int] = Pair(z, 1)
    z = z in kept  #! __contains__
class Pair(NamedTuple):
    x: int
    y: int
    def __contains__(self, n):
        return False
--
    z = Loose(z) in KEYS  #! __hash__
@dataclass(frozen=True)
class Loose:
    n: int
    def __eq__(self, other):
        return True
KEYS = {Loose(1)}
--
    z = bool(TICKER)  #! changes what a module holds
class Ticker:
    def __init__(self):
        self.n = 0
    def __bool__(self):
        self.n += 1
        return True
TICKER = Ticker()
--
    items = tuple(n for n in SCORES)
    items.reverse()  #! a tuple cannot be changed
--
    z = tuple(n for n in SCORES) == [z, z]  #! never equal
--
    items: Annotated[list[int], Capacity(4)] = [z] if z else tuple(n for n in SCORES)
    items += (1,)  #! a list at one time
--
    try:
        raise Coded(7)
    except Coded as error:
        z = error.code  #! keeps only its class
@dataclass
class Coded(Exception):
    code: int = 1
--
    raise Counted(Hand())  #! before you raise it
class Counted(Exception):
    def __init__(self, hand):
        hand.cards.clear()
--
    psion.trace(str(Wide(z).name))  #! test each with `in`
Wide = IntFlag("Wide", "A B C D E F")
"""


def app(body):
    return START + 'def main(psion: Psion) -> None:\n    z: int = psion.option("z")' + body


@pytest.mark.parametrize(
    "sample", SAMPLES.split("\n--"), ids=lambda s: s.strip().split("  #")[0][:40]
)
def test_is_refused_with_its_place_and_advice(sample, tmp_path):
    source = app(sample + "\n")
    line = source[: source.index("#!")].count("\n") + 1
    with pytest.raises(SourceProblem) as caught:
        export(load(source, tmp_path), FACTS)
    problem = caught.value
    assert re.search("#! (.*)", source)[1] in f"{problem.cause} {problem.advice}"
    assert (problem.place.line, bool(problem.advice)) == (line, True)
    assert [each.cause for each in problem.problems] == [problem.cause]


SEVERAL = """
    import os  #!
    global SCORES  #!
    SCORES = os.listdir()
    ratio = float(str(z))  #!
    ratio = 0
    ratio = ratio / 2
    names = []
    names.append(input())  #!
    psion.trace(names[0].upper())
    rolls = []
    rolls.append(z)  #!
    print(len(rolls))  #!
    for line in open("f"):  #!
        if line.strip():
            break
        time.sleep(1)  #!
    with open("f") as file:  #!
        psion.trace(file.read())
        z = "text"  #!
    try:
        z = half(z) + half(1)
    except Exception as error:  #!
        psion.trace(str(error))
        seen = {z}  #!
        raise
    z = sum(numbers())
    z = deep(shout(z))
    psion.trace(f"{shout(z):,}")  #!
def half(n):
    if n:
        return math.sqrt(n)  #!
    return 0
def numbers():
    yield 1  #!
def shout(n: int) -> int:
    print(n)  #!
    return n
def deep(n: int) -> int:
    items = [n]  #!
    return deep(n - 1) + items[0] if n else 0
"""


def refusals_of(source, folder):
    with pytest.raises(SourceProblems) as caught:
        export(load(source, folder), FACTS)
    assert str(caught.value) == "\n".join(map(str, caught.value.problems))
    return caught.value.problems


def test_one_run_gives_every_refusal_and_none_that_follows_from_another(tmp_path):
    source = app(SEVERAL)
    marked = [number for number, line in enumerate(source.splitlines(), 1) if "#!" in line]
    assert [each.place.line for each in refusals_of(source, tmp_path)] == marked


def test_a_main_without_its_argument_is_told_so_and_still_read(tmp_path):
    first, second = refusals_of("def main():\n    print(1)\n", tmp_path)
    assert (first.advice, second.place.line) == ("write `def main(psion: Psion) -> None:`", 2)


def test_what_is_advised_to_take_format_2_works_there(tmp_path):
    source = """class Dial:
    def __init__(self):
        self._turn = 0.0
    @property
    def turn(self):
        return self._turn
    @turn.setter
    def turn(self, text):
        self._turn = float(text) % 360
def main(psion):
    dial = Dial()
    psion.trace(str(int(float("1." + str(psion.option("z"))))))
    dial.turn = "400.5"
    psion.trace(str(dial.turn))
"""
    assert ["format = 2" in each.advice for each in refusals_of(source, tmp_path)] == [True] * 2
    exported = export_script(next(tmp_path.iterdir()), FACTS, calls_main=True)
    assert traced_on_device(exported, "embedded") == ["1", "40.5", "end"]


def test_the_caret_counts_characters(tmp_path):
    with pytest.raises(SourceProblem) as caught:
        export(load(app('\n    psion.trace("é" + {z})\n'), tmp_path), FACTS)
    assert str(caught.value).splitlines()[1:3] == ['    psion.trace("é" + {z})', " " * 22 + "^"]


def test_too_much_memory_names_the_largest(tmp_path):
    body = "\n    cells = [0] * 17000\n    cells[z] = 1\n    psion.trace(str(cells[1]))\n"
    with pytest.raises(Problem, match=r"the largest are cells \(34,000\)"):
        export(load(app(body), tmp_path), FACTS)


def test_too_much_code_is_refused(tmp_path):
    lines = f'    psion.trace("{"x" * 150}")\n' * 100
    calls = "".join(f"\n    part{n}(psion)" for n in range(10))
    parts = "".join(f"\ndef part{n}(psion):\n{lines}" for n in range(10))
    with pytest.raises(Problem, match="does not fit in 4 modules"):
        export(load(app(calls + parts), tmp_path), FACTS)


def test_deep_nesting_is_refused_in_one_line(tmp_path):
    calls = "".join(f"\ndef call{n}(z):\n    call{n + 1}(z)\n" for n in range(900))
    body = "\n    call0(z)" + calls
    with pytest.raises(Problem, match="too deeply"):
        export(load(app(body), tmp_path), FACTS)
