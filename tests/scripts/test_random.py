import random as pythons
from collections import Counter
from itertools import pairwise

import pytest

from s3a import Psion


@pytest.fixture
def random(monkeypatch):
    monkeypatch.setattr(Psion, "seed", lambda _: 1)
    from opl_export.stdlib.modules import random

    random.seed(1)
    return random


def is_even(values, kinds):
    """By chi-squared, within four standard deviations."""
    counts = Counter(values)
    mean = counts.total() / kinds
    chi = sum((count - mean) ** 2 / mean for count in counts.values())
    return len(counts) == kinds and chi < kinds + 4 * (2 * kinds) ** 0.5


def test_pairs_of_throws_are_even(random):
    assert is_even(((random.randint(1, 6), random.randrange(6)) for _ in range(7200)), 36)
    assert is_even((int(random.random() * 2**30) % 64 for _ in range(6400)), 64)


def test_neighbouring_seeds_are_unrelated(random):
    assert is_even(pairwise(random.Random(seed).randrange(8) for seed in range(3000)), 64)


def test_orders_and_samples_are_even(random):
    def shuffled():
        random.shuffle(items := [1, 2, 3, 4])
        return tuple(items)

    assert is_even((shuffled() for _ in range(2400)), 24)
    assert is_even((tuple(random.sample(range(5), 3)) for _ in range(3000)), 60)


def test_weights_and_bells(random):
    counts = Counter(random.choices("abc", [1, 0, 3], k=4000))
    assert counts["b"] == 0 and 900 < counts["a"] < 1100
    assert 0.66 < sum(8 < random.gauss(10, 2) < 12 for _ in range(4000)) / 4000 < 0.71


def test_ranges_reach_both_ends(random):
    assert {random.randrange(10, 0, -4) for _ in range(99)} == {10, 6, 2}
    assert {random.getrandbits(2) for _ in range(99)} == {0, 1, 2, 3}
    assert {random.randrange(2**31 - 1) >> 29 for _ in range(99)} == {0, 1, 2, 3}


def test_the_state_fits_32_bits(random):
    for seed in (0, 2**31 - 1, -5, 1.5e9, "text"):
        generator = random.Random(seed)
        for _ in range(2000):
            assert 0 <= generator.random() < 1
            assert all(0 < word < 2**31 for word in vars(generator).values())


@pytest.mark.parametrize(
    "call",
    [
        "randint(3, 1)",
        "randrange(0)",
        "randrange(1, 5, 0)",
        "choice([])",
        "sample([1], 2)",
        "choices([1], [1, 2])",
        "choices([1], [0])",
        "getrandbits(-1)",
        "seed([])",
    ],
)
def test_errors_are_of_pythons_classes(random, call):
    with pytest.raises((ValueError, TypeError, IndexError)) as theirs:
        eval(call, dict(vars(pythons)))
    with pytest.raises(theirs.type):
        eval(call, dict(vars(random)))
