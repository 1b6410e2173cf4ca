from collections import Counter
from math import isqrt, sqrt

import pytest

from rules import dice as generator
from rules.dice import Dice


def seeded(seed):
    dice = Dice()
    dice.seed(seed)
    return dice


def assert_even(outcomes, kinds):
    """Chi-square lies within four standard deviations of its mean, on either side."""
    counts = Counter(outcomes)
    assert len(counts) == kinds
    expected = counts.total() / kinds
    chi_square = sum((count - expected) ** 2 / expected for count in counts.values())
    assert abs(chi_square - (kinds - 1)) < 4 * sqrt(2 * (kinds - 1))


@pytest.mark.parametrize("length", [1, 2, 3, 4])
def test_runs_of_dice_show_no_pattern(length):
    dice = seeded(length)
    assert_even((tuple(dice.roll() for _ in range(length)) for _ in range(25_000)), 6**length)


@pytest.mark.parametrize("step", [1, 2, 0x8000])
def test_neighbouring_seeds_are_unrelated(step):
    starts = [seeded(seed * step) for seed in range(6000)]
    for _ in range(3):
        rolls = [dice.roll() for dice in starts]
        assert_even(zip(rolls[::3], rolls[1::3], rolls[2::3], strict=True), 216)


def test_a_count_that_does_not_divide_the_range_is_unbiased():
    dice = seeded(1)
    assert_even((dice.below(20_000) // 2000 for _ in range(10_000)), 10)


@pytest.mark.parametrize("multiplier", [generator._FIRST_MULTIPLIER, generator._SECOND_MULTIPLIER])
def test_each_stream_has_a_long_period_within_32_bits(multiplier):
    modulus = multiplier * 0x8000 - 1
    assert modulus < 2**31
    for number in modulus, modulus // 2:
        assert all(number % divisor for divisor in range(2, isqrt(number) + 1))


@pytest.mark.parametrize("seed", [0, 1, 32767, 32768, 2**31 - 1, -1])
def test_no_seed_reaches_a_state_that_sticks(seed):
    dice = seeded(seed)
    assert 0 < dice.first < generator._FIRST_MULTIPLIER * 0x8000 - 1
    assert 0 < dice.second < generator._SECOND_MULTIPLIER * 0x8000 - 1


@pytest.mark.parametrize("count", [0, -6])
def test_there_must_be_something_to_choose_from(count):
    with pytest.raises(ValueError, match="nothing to choose"):
        Dice().below(count)


def test_the_fields_are_the_whole_state():
    dice = seeded(7)
    copy = Dice(dice.first, dice.second)
    assert [dice.roll() for _ in range(50)] == [copy.roll() for _ in range(50)]
