"""Run with `pytest`, or on the real ROM with `pytest --psion-on mame`."""


def test_walking_to_the_star_catches_it(psion):
    assert "Stars: 0" in psion.text
    psion.keys("Right Right Right")
    assert "Stars: 1" in psion.text
    assert psion.events == ["star 1"]


def test_esc_ends_the_app(psion):
    psion.press("Esc")
    assert not psion.running
