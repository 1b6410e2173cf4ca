"""Where Python's object model shows. `z` is 0, but the exporter cannot know that."""

# ruff: noqa: C417

import functools
import math
from collections import Counter, OrderedDict
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, IntEnum, IntFlag
from typing import Annotated, NamedTuple

from opl_export.portable import Capacity, Long, Psion, PsionError

Numbers = Annotated[list[int], Capacity(12)]


@dataclass
class Tally:
    n: int

    def tick(self) -> int:
        self.n += 1
        return self.n

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(self.n + other.n)

    def __iadd__(self, other: "Tally") -> "Tally":
        self.n += other.n
        return self

    def __rmul__(self, times: int) -> int:
        return self.n * times

    def __floordiv__(self, by: int) -> int:
        return by

    def __divmod__(self, by: int) -> tuple[int, int]:
        return by, self.n

    def __bool__(self) -> bool:
        return self.tick() > 0

    def __neg__(self) -> int:
        return 7

    def __abs__(self) -> int:
        return 8

    def __int__(self) -> int:
        return 9

    def __floor__(self) -> int:
        return 10

    def __ne__(self, other: "Tally") -> bool:
        return False

    def __lt__(self, other: "Tally") -> int:
        return other.n - self.n

    def __setitem__(self, at: int, value: int) -> None:
        self.n = at + value

    def __delitem__(self, at: int) -> None:
        self.n = -at

    def __str__(self) -> str:
        return "s"

    def __format__(self, how: str) -> str:
        return "f" + how


@dataclass
class Parity:
    n: int

    def __eq__(one, other):
        if not isinstance(other, Parity):
            return NotImplemented
        return one.n % 2 == other.n % 2

    def __repr__(self) -> str:
        return f"P{self.n}"


@dataclass
class Never:
    def __eq__(self, other: object) -> bool:
        return other is None


class Span(NamedTuple):
    low: int
    high: int

    def __bool__(self) -> bool:
        return self.low < self.high

    def __contains__(self, n: int) -> bool:
        return self.low <= n <= self.high

    def __eq__(self, other: "Span") -> bool:
        return self.low == other.low

    def __getitem__(self, at: int) -> int:
        return self.low + at


@dataclass(frozen=True)
class Swapped:
    x: int
    y: int

    def __iter__(self):
        yield self.y
        yield self.x


@dataclass
class Hand:
    cards: Numbers

    def __iter__(self):
        return iter(self.cards)

    def renew(self) -> list[int]:
        self.cards = [9]
        return [5]


@dataclass(order=True)
class Ranked:
    score: int
    note: int = field(compare=False)


@dataclass(eq=False)
class Titled(Ranked):
    title: int = 0


class Rank(IntEnum):
    LOW = 0
    HIGH = 1

    @classmethod
    def _missing_(cls, value: object) -> "Rank | None":
        return cls.HIGH if value == 2 else None

    def __lt__(self, other: "Rank") -> bool:
        return self.value > int(other)

    def __radd__(self, other: int) -> int:
        return 40

    def __bool__(self) -> bool:
        return self.value == 0


class Shade(int, Enum):
    DARK = 3
    PALE = 5


class Piece(IntEnum):
    NONE = 0
    CROSS = 1

    def __str__(self) -> str:
        return ".X"[self]


class Side(IntFlag):
    LEFT = 1
    RIGHT = 2


class Backwards(tuple):
    def __iter__(self):
        return reversed(self[:])


class Bad(Exception):
    code = 5

    def cost(self) -> int:
        return self.code * 2


class Worse(Bad):
    code = 9


class Worst(Worse, ValueError):
    def __init__(self, why: str) -> None:
        super().__init__(f"worst: {why}")
        self.why = why

    def cost(self) -> int:
        return -1


LETTERS = Counter("aab")
ORDERED = OrderedDict(x=1, y=2)
BACKWARDS = Backwards((1, 2, 3))
ROWS = ((1, 2, 3, 4, 5), (6,))


def spelt(numbers: Sequence[int]) -> str:
    return " ".join(str(number) for number in numbers)


def odd(n: int) -> int | None:
    return n if n % 2 else None


def unannotated(n):
    if n > 5:
        return n
    return odd(n)


def plus_rank(n: int) -> int:
    return 1 + n


def is_palindrome(items: Sequence[int]) -> bool:
    return items == items[::-1]


def same(items: list[int]) -> list[int]:
    return items


def corner(rows: Sequence[Sequence[int]]) -> int:
    return rows[0][0]


def power(base: int, exponent: int) -> float:
    return base**exponent


def fail(how: int) -> None:
    if how == 0:
        raise Bad
    if how == 1:
        raise Worse
    if how == 2:
        raise Worst("x")
    raise PsionError(-2)


def operators_of_a_dataclass(psion: Psion, z: int) -> None:
    one = other = Tally(z + 1)
    other += Tally(2)
    psion.trace(f"{one.n} {(one + other).n} {2 * one} {one // 4} {divmod(one, 2)[0]} {-one}")
    one[1] = 4
    del other[one.n]
    psion.trace(f"{abs(one)} {int(one)} {math.floor(one)} {one.n}")


def comparisons_of_a_dataclass(psion: Psion, z: int) -> None:
    one, other = Tally(z), Tally(3)
    psion.trace(f"{one != other} {one == other} {one < other} {one > other} {max(one, other).n}")
    psion.trace(f"{Parity(z + 1) == Parity(3)} {Parity(z) != Parity(2)}")
    psion.trace(f"{Parity(z) in [Parity(1), Parity(4)]} {(Parity(z), 1) == (Parity(2), 1)}")


def generated_comparisons(psion: Psion, z: int) -> None:
    psion.trace(f"{Ranked(z, 1) < Ranked(0, 2)} {Ranked(z, 1) <= Ranked(0, 0)}")
    psion.trace(f"{Titled(z, 1, 1) == Titled(0, 2, 2)}")


def an_object_is_its_own_equal_in_a_list(psion: Psion, z: int) -> None:
    one = Never()
    items = [Never(), one]
    psion.trace(f"{one == one} {one in items} {items.index(one)} {items.count(one)}")


def equality_with_none(psion: Psion, z: int) -> None:
    maybe, nothing = Parity(1) if z else None, Never() if z else None
    psion.trace(f"{maybe == Parity(1)} {Parity(1) != maybe} {nothing == Never()}")


def text_of_an_object(psion: Psion, z: int) -> None:
    tally = Tally(z)
    psion.trace(f"{tally} {tally!s} {tally:>4} {format(tally)} {Parity(z)} " + str(tally))


def special_methods_of_a_named_tuple(psion: Psion, z: int) -> None:
    span = Span(z + 2, 4)
    psion.trace(f"{bool(span)} {bool(Span(z, 0))} {3 in span} {span[7]} {sum(span)}")
    psion.trace(f"{span == Span(2, 9)} {span != Span(2, 9)}")


def plain_iterators(psion: Psion, z: int) -> None:
    first, second = Swapped(z, 1)
    psion.trace(f"{first} {second} {sum(Hand([z, 2, 3]))} {spelt([*Swapped(4, z)])}")


def special_methods_of_an_enum(psion: Psion, z: int) -> None:
    for rank in Rank:
        psion.trace(f"{rank < Rank.HIGH} {rank > Rank.HIGH} {min(rank, Rank.HIGH).name}")
        psion.trace(
            f"{z + rank} {rank + z} {not rank} {plus_rank(rank)} {1 + int(rank)} {z > rank}"
        )
    for shade in Shade:
        psion.trace(f"{shade} {shade:>12} {shade + 1}")


def members_kept_as_numbers(psion: Psion, z: int) -> None:
    cells: list[int] = [Shade.DARK, Piece.CROSS]
    psion.trace(f"{cells[z] + 1} {Piece(cells[1])}")


def missing_members(psion: Psion, z: int) -> None:
    for number in range(z, 4):
        try:
            psion.trace(Rank(number).name)
        except ValueError:
            psion.trace("none")


def names_of_flags(psion: Psion, z: int) -> None:
    for bits in range(z, 4):
        psion.trace(f"{Side(bits).name} {(Side(bits) | Side.LEFT).name}")


def subclasses_as_constants(psion: Psion, z: int) -> None:
    for letter in "az":
        psion.trace(f"{LETTERS[letter]} {LETTERS.get(letter)} {letter in ORDERED}")
    psion.trace(f"{spelt(list(BACKWARDS))} {BACKWARDS[z]} {''.join(reversed(ORDERED))}")


def none_as_an_argument(psion: Psion, z: int) -> None:
    for n in range(z, 2):
        end, items, text = odd(n), [z, 5, 3], "a b,c" + "x" * z
        pieces: Annotated[list[str], Capacity(4)] = text.split("," if n else None)
        psion.trace(f"{spelt(items[:end])}|{spelt(items[end:])}|{text[:end]}|{text[end:]}")
        del items[end:]
        psion.trace(f"{len(items)} {text.find('a', end)} {pieces[0]} {end in range(2)}")
        psion.trace(f"{max([z][:z], default=end)} {(end, 1) < (end, 2)} {format(end)}")


def none_in_what_has_no_annotation(psion: Psion, z: int) -> None:
    best = z
    best = odd(z)
    items = [z, odd(z)]
    _, last = (1, 2) if z else (3, odd(z))
    psion.trace(f"{best} {items[1]} {unannotated(z)} {last}")


def classes_of_optionals(psion: Psion, z: int) -> None:
    for n in range(z, 2):
        text = "x" if n else None
        psion.trace(f"{isinstance(text, str | None)} {isinstance(text, object)}")


def an_error_keeps_its_class(psion: Psion, z: int) -> None:
    for how in range(z, 4):
        try:
            try:
                fail(how)
            except Bad as error:
                psion.trace(f"{error.code} {error.cost()} {isinstance(error, Worse)}")
                raise
        except (Bad, PsionError) as error:
            psion.trace(f"{error.code} {isinstance(error, ValueError | PsionError)}")


def an_error_that_is_raised_further_down(psion: Psion, z: int) -> None:
    for turn in range(z, 2):
        try:
            raise Bad
        except Bad as first:
            try:
                psion.trace(str(first.code + turn))
                raise Worse
            except Bad as second:
                psion.trace(str(second.code))


def a_tuple_stays_one_beside_a_list(psion: Psion, z: int) -> None:
    items: Numbers = [z, 2]
    frozen = tuple(item for item in items)
    psion.trace(f"{spelt(frozen)} {spelt(items)} {is_palindrome(items)} {is_palindrome(frozen)}")
    old = frozen
    frozen += (5,)
    psion.trace(f"{len(frozen)} {len(old)} {isinstance(old, tuple)} {isinstance(old[1:], list)}")


def a_list_stays_one_beside_a_tuple(psion: Psion, z: int) -> None:
    rows = [[z, 1], [2, 3]]
    rows[z][z] = corner(ROWS) + 1
    psion.trace(str(corner(rows)))


def ranges_near_the_limit(psion: Psion, z: int) -> None:
    for n in range(0, 32000, 10000):
        psion.trace(str(n))
    for n in range(z, z - 32767, -16000):
        if n:
            continue
        psion.trace(str(n))
    else:
        psion.trace(str(n))
    psion.trace(str(sum(n - 32760 for n in range(32765, Long(z) + 32768))))
    for at, n in enumerate(reversed(range(z - 30000, z + 32767, 20000))):
        psion.trace(f"{at} {n}")


def lists_that_change_in_a_loop(psion: Psion, z: int) -> None:
    items: Numbers = [z, 2, 3, 4, 5, 6]
    for item in reversed(items):
        psion.trace(str(item))
        del items[item // 2 :]
    items = [z, 2, 3, 4]
    psion.trace(spelt([items.pop() + item for item in items]))
    items.extend(same(items))
    psion.trace(str(sum(reversed(items), items.pop())))
    psion.trace(f"{spelt(items)} {max(items, key=lambda item: items.pop() - item)}")


def zip_takes_from_each_in_turn(psion: Psion, z: int) -> None:
    tally = Tally(z)
    for _ in zip(map(lambda _: tally.tick(), [1, 2, 3]), [z], strict=False):
        psion.trace(str(tally.n))
    for count in range(z + 1, 4):
        try:
            for a, b in zip([1, 2], range(count), strict=True):
                psion.trace(f"{a}{b} {tally.n}")
        except ValueError:
            psion.trace("unequal")


def effects_come_in_order(psion: Psion, z: int) -> None:
    tally = Tally(z)
    psion.trace(str(sum([tally.tick() * 10], tally.tick())))
    psion.trace(str(max([tally.tick()][:z], default=tally.tick())))
    psion.trace(str(next((n for n in [tally.tick()] if n < 0), tally.tick())))
    psion.trace(spelt(sorted((n + tally.tick() for n in (1, 2)), reverse=tally.tick() > 0)))
    repeated: Numbers = (tally.tick() % 4) * [tally.tick()]
    psion.trace(str(((tally or tally) or tally).n))
    hand = Hand([1])
    hand.cards += hand.renew()
    psion.trace(spelt(repeated) + spelt(hand.cards))


def messages_have_their_effects(psion: Psion, z: int) -> None:
    tally = Tally(z)
    try:
        raise ValueError(f"bad {tally.tick()} {z / 3:.2f} {tally!r}", tally.tick())
    except ValueError:
        psion.trace(str(tally.n))
    try:
        assert z, tally.tick()
    except AssertionError:
        psion.trace(str(tally.n))


def negative_exponents(psion: Psion, z: int) -> None:
    for exponent in (1, -1, -2):
        psion.trace(f"{int(power(2, exponent) * 100)} {int(100.0 * 2**exponent)}")
    psion.trace(str(int((z + 4) ** -1 * 100)))


def letters_beyond_ascii(psion: Psion, z: int) -> None:
    for text in ("1ª", "2º", "ßé", "Straße", "\N{LATIN SMALL LETTER DOTLESS I}x", "Ñü", "µ"[:z]):
        psion.trace(f"{text.upper()} {text.lower()} {text.capitalize()} {text.isalpha()}")


def a_name_is_one_variable_wherever_it_is_assigned(psion: Psion, z: int) -> None:
    for at in range(2):
        if at == z:
            side: int = 1
        else:
            side: int = 2
        psion.trace(str(side))
    _ = z + 1
    if z:
        _ = 2
    for step in range(z + 3):
        latest = lambda: step  # noqa: B023, E731
    for step in range(z + 5):  # noqa: B007
        pass
    psion.trace(f"{_} {latest()}")


def with_bonus(function):
    @functools.wraps(function)
    def wrapper(n: int = 5) -> int:
        return function(n, 3) + 1

    return wrapper


@with_bonus
def scaled(n: int = 1, by: int = 2) -> int:
    return n * by


def a_wrapper_has_its_own_parameters(psion: Psion, z: int) -> None:
    psion.trace(f"{scaled()} {scaled(z + 2)}")


@dataclass(frozen=True, eq=False)
class Token:
    n: int


ONE_TOKEN, OTHER_TOKEN = Token(1), Token(1)


def objects_without_eq_stay_apart(psion: Psion, z: int) -> None:
    chosen = OTHER_TOKEN if z else ONE_TOKEN
    made = [Token(1) for _ in range(2)]
    psion.trace(f"{chosen == OTHER_TOKEN} {chosen == ONE_TOKEN} {made[z] == made[1]}")


def a_width_may_be_negative(psion: Psion, z: int) -> None:
    psion.trace(f"[{z:{z - 4}}]")
    try:
        psion.trace(f"[{'a':<{z - 4}}]")
    except ValueError:
        psion.trace("no such format")


def a_list_is_searched_for_none(psion: Psion, z: int) -> None:
    slots: list[int | None] = [z, None, 2, None]
    psion.trace(f"{None in slots} {slots.index(None)} {slots.count(None)}")
    slots.remove(None)
    psion.trace(f"{slots.index(None)} {None in slots[:2]}")


def an_annotation_types_the_items_of_a_display(psion: Psion, z: int) -> None:
    slots: list[int | None] = [1, 2]
    shares: list[float] = [1, 2]
    slots[z], shares[z] = None, 0.5
    psion.trace(f"{slots[0]} {slots[1]} {int(sum(shares) * 2)}")


def a_sum_is_not_regrouped_into_an_overflow(psion: Psion, z: int) -> None:
    one: int = z + 30000
    other: int = z + 25000
    wide = Long(z) + 2_000_000_000
    psion.trace(f"{(one - 20000) + (other - 20000)} {wide + (wide - 1_999_999_999)}")
