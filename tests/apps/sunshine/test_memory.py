import pytest

from s3a import Psion, PsionError
from s3a.apps.sunshine import main
from s3a.apps.sunshine.game import ALL_HUMANS, MOST_COUNTED, TALLIES, Quit

SAVE = "OPD/SUNSHINE.SAV"
AT_THE_TABLE = "Enter*5"


def test_large_counts_and_all_kinds_of_name_come_back(sunshine, monkeypatch):
    counts = [0, 43, 44, 45, 2023, 2024, 2025, MOST_COUNTED, 1, 89] + [MOST_COUNTED] * TALLIES
    names = ["Zoë", "", "=1", *[""] * 11, "a b", "WWWWWWWW"]
    found = []

    def look_and_change(show):
        game = show.game
        found.append((game.tallies[ALL_HUMANS * TALLIES :], list(game.settings.names)))
        game.tallies[ALL_HUMANS * TALLIES :] = counts
        game.settings.names[:] = names
        raise Quit

    monkeypatch.setattr(main, "host", look_and_change)
    sunshine(files={SAVE: sunshine().files[SAVE]})
    assert found[0] != found[1] == (counts, names)


def test_a_damaged_file_gives_a_message_and_a_game(sunshine):
    whole = sunshine(f"{AT_THE_TABLE} Close").files[SAVE]
    game = sunshine(files={SAVE: whole[:-30]})
    assert "damaged" in game.text
    game.keys(f"Esc {AT_THE_TABLE}")
    assert game.events[0].startswith("match")


@pytest.mark.parametrize("lines_left", range(1, 9, 2))
def test_a_disk_that_fails_in_the_middle_gives_a_message_and_a_game(
    sunshine, monkeypatch, lines_left
):
    whole = sunshine(f"{AT_THE_TABLE} Close").files[SAVE]
    # The file is read twice: for its checksum, and for its values.
    reads = iter(range(whole.count(b"\n") + lines_left))
    read_line = Psion.read_line

    def failing(psion):
        if next(reads, None) is None:
            raise PsionError(-35)
        return read_line(psion)

    monkeypatch.setattr(Psion, "read_line", failing)
    game = sunshine(files={SAVE: whole})
    assert "cannot be read" in game.text
    game.keys(f"Esc {AT_THE_TABLE}")
    assert game.events[0].startswith("match 0 players 3")


def test_a_full_disk_is_reported(sunshine, monkeypatch):
    def refuse(psion, line):
        raise PsionError(-37)

    game = sunshine(AT_THE_TABLE)
    monkeypatch.setattr(Psion, "write_line", refuse)
    game.keys("Psion+x")
    assert "The disk is full" in game.text
    game.keys("Esc")
    assert not game.running


@pytest.mark.parametrize("key", ["Psion+t", "Psion+i"])
def test_the_title_has_the_standings_and_statistics_of_a_saved_match(sunshine, key):
    saved = sunshine(f"{AT_THE_TABLE} Close").files[SAVE]
    game = sunshine(key, files={SAVE: saved})
    assert "Stella" in game.text


def test_the_saved_table_stays_unseen_until_play_goes_on(sunshine):
    playing = sunshine(AT_THE_TABLE)
    table = playing.screen
    playing.keys("Close")
    game = sunshine("Enter", files={SAVE: playing.files[SAVE]})
    assert "not finished" in game.text
    assert "Stella" not in game.text
    game.keys("Right Left Enter")
    assert game.screen == table
