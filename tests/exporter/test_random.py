import pytest

from tools.compare_exporter import compare


@pytest.mark.parametrize(
    ("on", "seeds"),
    [
        ("embedded", range(6)),
        ("faulty", range(6, 12)),
        pytest.param("mame", range(12, 16), marks=pytest.mark.rom),
    ],
)
def test_random_python_gives_the_same_results(on, seeds):
    tally = compare(seeds, on)
    assert tally.differences == []
    assert tally.compared > len(seeds) // 2
