"""Python's `random` on a generator of our own, which gives the same numbers on every back end.

It adds two multiply-with-carry generators of base 2**15. No intermediate needs more than 31 bits,
the period is about 2**60, and a step gives 30 bits, so both machines hold `random()` exactly.
"""

import math
from collections.abc import Iterable, MutableSequence, Sequence
from typing import TypeVar

from opl_export.stdlib.machine import machine
from opl_export.stdlib.primitives import stop

Item = TypeVar("Item")

_SPAN = 1 << 30
_HIGH_FACTOR, _LOW_FACTOR = 64860, 63663  # each times 2**15, less 1, is a safe prime

_fresh_seeds = 0  # how many generators have been seeded by the machine


class Random:
    def __init__(self, x: object = None) -> None:
        self._high = self._low = 1
        self.seed(x)

    def seed(self, a: object = None) -> None:
        global _fresh_seeds
        if a is None:
            _fresh_seeds += 1
            self._start(machine().seed(), _fresh_seeds)
        elif isinstance(a, int):
            self._start(abs(a), 0)
        elif isinstance(a, float):
            self._start(int(abs(a) % 2147483648.0), int(abs(a) % 1.0 * 1024))
        elif isinstance(a, str):
            self._start(len(a), 0)
            for letter in a:
                self._start(self._step(), ord(letter))
        else:
            raise TypeError("The only supported seed types are: None, int, float and str.")

    def _start(self, number: int, variant: int) -> None:
        self._high = number % _SPAN + 1
        self._low = number // _SPAN % 2 + 2 * variant + 1
        for _ in range(3):  # steps are linear, so only the product parts neighbouring seeds
            first, second = self._step(), self._step()
            self._high = ((first & 32767) * (first >> 15) + second) % _SPAN + 1
            self._low = first + 1

    def _step(self) -> int:
        high = self._high = (self._high & 32767) * _HIGH_FACTOR + (self._high >> 15)
        low = self._low = (self._low & 32767) * _LOW_FACTOR + (self._low >> 15)
        return ((high & 32767) * 32768 + (low & _SPAN - 1)) & _SPAN - 1

    def _below(self, limit: int) -> int:
        while True:
            if limit > _SPAN:
                number = (self._step() & 1) * _SPAN + self._step()
            else:
                number = self._step() // (_SPAN // limit)
            if number < limit:
                return number

    def random(self) -> float:
        return self._step() / 1073741824.0

    def getrandbits(self, k: int) -> int:
        if k < 0:
            raise ValueError("number of bits must be non-negative")
        if k > 31:
            stop("random.getrandbits gives at most 31 bits")
        if k == 31:
            return (self._step() & 1) * _SPAN + self._step()
        return self._step() >> 30 - k

    def randrange(self, start: int, stop: int | None = None, step: int = 1) -> int:
        first = _whole(start)
        if stop is None:
            if step != 1:
                raise TypeError("Missing a non-None stop argument")
            if first <= 0:
                raise ValueError("empty range for randrange()")
            return self._below(first)
        end = _whole(stop)
        if step == 1:
            return self._between(first, end)
        if step == 0:
            raise ValueError("zero step for randrange()")
        count = -((first - end) // step)
        if count <= 0:
            raise ValueError("empty range for randrange()")
        return first + step * self._below(count)

    def randint(self, a: int, b: int) -> int:
        return self._between(_whole(a), _whole(b) + 1)

    def _between(self, start: int, stop: int) -> int:
        if stop <= start:
            raise ValueError(f"empty range for randrange() ({start}, {stop}, {stop - start})")
        return start + self._below(stop - start)

    def choice(self, seq: Sequence[Item]) -> Item:
        if len(seq) == 0:
            raise IndexError("Cannot choose from an empty sequence")
        return seq[self._below(len(seq))]

    def choices(
        self,
        population: Sequence[Item],
        weights: Iterable[float] | None = None,
        *,
        cum_weights: Iterable[float] | None = None,
        k: int = 1,
    ) -> list[Item]:
        bounds: list[float] = []
        if weights is not None:
            if cum_weights is not None:
                raise TypeError("Cannot specify both weights and cumulative weights")
            total = 0.0
            for weight in weights:
                total += weight
                bounds.append(total)
        elif cum_weights is not None:
            for weight in cum_weights:
                bounds.append(float(weight))
        else:
            return [population[int(self.random() * len(population))] for _ in range(k)]
        if len(bounds) != len(population):
            raise ValueError("The number of weights does not match the population")
        if bounds[-1] <= 0:
            raise ValueError("Total of weights must be greater than zero")
        return [population[self._weighted(bounds)] for _ in range(k)]

    def _weighted(self, bounds: list[float]) -> int:
        point, index = self.random() * bounds[-1], 0
        while bounds[index] <= point:
            index += 1
        return index

    def shuffle(self, x: MutableSequence[Item]) -> None:
        last = len(x) - 1
        while last > 0:
            other = self._below(last + 1)
            x[last], x[other] = x[other], x[last]
            last -= 1

    def sample(self, population: Sequence[Item], k: int) -> list[Item]:
        """Needs memory only for what it picks, however large a range is."""
        if not 0 <= k <= len(population):
            raise ValueError("Sample larger than population or is negative")
        picked: list[Item] = []
        taken: list[int] = []  # in rising order
        while len(taken) < k:
            index, place = self._below(len(population) - len(taken)), 0
            while place < len(taken) and taken[place] <= index:
                index += 1
                place += 1
            taken.insert(place, index)
            picked.append(population[index])
        return picked

    def uniform(self, a: float, b: float) -> float:
        return a + (b - a) * self.random()

    def gauss(self, mu: float = 0.0, sigma: float = 1.0) -> float:
        radius = math.sqrt(-2 * math.log(1 - self.random()))
        return mu + sigma * radius * math.cos(math.tau * self.random())

    def normalvariate(self, mu: float = 0.0, sigma: float = 1.0) -> float:
        return self.gauss(mu, sigma)

    def expovariate(self, lambd: float) -> float:
        return -math.log(1 - self.random()) / lambd


def _whole(number: float) -> int:
    if isinstance(number, int):
        return number
    if number != int(number):
        raise ValueError("non-integer arg for randrange()")
    return int(number)


_shared = Random()


def seed(a: object = None) -> None:
    _shared.seed(a)


def random() -> float:
    return _shared.random()


def getrandbits(k: int) -> int:
    return _shared.getrandbits(k)


def randrange(start: int, stop: int | None = None, step: int = 1) -> int:
    return _shared.randrange(start, stop, step)


def randint(a: int, b: int) -> int:
    return _shared.randint(a, b)


def choice(seq: Sequence[Item]) -> Item:
    return _shared.choice(seq)


def choices(
    population: Sequence[Item],
    weights: Iterable[float] | None = None,
    *,
    cum_weights: Iterable[float] | None = None,
    k: int = 1,
) -> list[Item]:
    return _shared.choices(population, weights, cum_weights=cum_weights, k=k)


def shuffle(x: MutableSequence[Item]) -> None:
    _shared.shuffle(x)


def sample(population: Sequence[Item], k: int) -> list[Item]:
    return _shared.sample(population, k)


def uniform(a: float, b: float) -> float:
    return _shared.uniform(a, b)


def gauss(mu: float = 0.0, sigma: float = 1.0) -> float:
    return _shared.gauss(mu, sigma)


def normalvariate(mu: float = 0.0, sigma: float = 1.0) -> float:
    return _shared.gauss(mu, sigma)


def expovariate(lambd: float) -> float:
    return _shared.expovariate(lambd)
