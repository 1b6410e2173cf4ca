from datetime import datetime

from s3a.device.clock import Clock


def test_the_clock_comes_round_after_32_bits_of_seconds():
    clock = Clock(datetime(2106, 2, 7, 6, 28, 15))
    clock.advance(2 + 700 * 2**32)
    assert clock.now() == datetime(1970, 1, 1, 0, 0, 1)
