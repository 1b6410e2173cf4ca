"""Run with `pytest`, or on the real ROM with `pytest --psion-on mame`."""

from pathlib import Path

import pytest

from s3a.testing import start

SCORES, SAVED = "OPD/AIRMAIL.TOP", "OPD/AIRMAIL.SAV"
DAMAGED = Path(__file__).with_name("damaged.top").read_bytes()
CATCH_A_LETTER = "Enter 2.8s Up 0.4s"


def test_a_letter_scores_and_refills_the_tank(psion):
    psion.keys(CATCH_A_LETTER)
    assert psion.events == ["LETTER 1 200"]
    psion.assert_screen("caught")


def test_a_pause_stops_the_clock(psion):
    psion.keys("Enter 1s")
    before = psion.screen
    psion.keys("Space 60s")
    assert "PAUSED" in psion.text
    psion.press("Enter")
    assert psion.screen == before


def test_the_crow_ends_an_idle_flight_early(psion):
    psion.keys("Enter Down 16s")
    assert psion.events[0].startswith("PECKED")
    assert "0 DELIVERED" in psion.text


@pytest.mark.psion(files={SCORES: DAMAGED})
def test_the_sound_lines_of_a_first_version_are_taken_over(psion):
    psion.keys(f'{CATCH_A_LETTER} Esc Enter "Ann" Enter')
    assert all(line in psion.text for line in ("1. Amélie", "2. Lu", "3. Ann"))
    with start(Path(__file__).parent, files={SAVED: psion.files[SAVED]}) as later:
        assert all(line in later.text for line in ("1. Amélie", "2. Lu", "3. Ann"))


@pytest.mark.psion(files={SAVED: b"=2"})
def test_a_damaged_save_is_reported(psion):
    assert "could not be read" in psion.text


@pytest.mark.psion(files={SCORES: bytes(range(256)) + b"x" * 999})
def test_a_file_of_rubbish_is_an_empty_table(psion):
    assert "No flights yet" in psion.text
