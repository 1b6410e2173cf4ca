import pytest

from s3a.apps.bangkok.memory import RECORDS, Memory

SAVED = "OPD/BANGKOK.SAV"
SEED_OF_A_PUB_BONUS = 1


def saved(session):
    return {SAVED: session.files[SAVED]}


@pytest.mark.parametrize("leave", ["Close", "Psion+x", "Esc Enter", "Help Close", "Tab Close"])
def test_an_unfinished_game_goes_on_as_if_never_left(bangkok, leave):
    before, after = 'Enter Enter "Anna" Enter Enter*6 Enter Space Enter', "Delete Enter*12"
    left = bangkok(f"{before} {leave}")
    assert not left.running
    resumed = bangkok(files=saved(left), seed=99)
    resumed.press("Enter")
    unbroken = bangkok(before)
    assert resumed.screen.tobytes() == unbroken.screen.tobytes()
    resumed.keys(after)
    unbroken.keys(after)
    assert resumed.events[1:] == unbroken.events[1 - len(resumed.events) :]


def test_a_game_may_be_closed_at_any_point_while_it_plays_itself(bangkok):
    to_the_last_die = "Enter Down*2 Right Enter Enter Enter*5"
    unbroken = bangkok(to_the_last_die, seed=SEED_OF_A_PUB_BONUS)
    start = unbroken.elapsed
    unbroken.press("Enter")
    last_events = set()
    for tenth in range(1, 10):
        left = bangkok(to_the_last_die, seed=SEED_OF_A_PUB_BONUS)
        delay = (unbroken.elapsed - start) * tenth / 10
        left.machine.clock.after(delay, left.machine.events.send_command)
        left.press("Enter")
        *before, end = left.events
        resumed = bangkok("Enter", files=saved(left))
        assert (end, before + resumed.events[1:]) == ("end", unbroken.events)
        assert resumed.screen.tobytes() == unbroken.screen.tobytes()
        last_events.add(before[-1].split()[0])
    assert last_events >= {"roll", "keep", "bonus"}


def test_settings_and_names_are_offered_again(bangkok):
    left = bangkok(
        'Enter Right Down Right Down Left Down Left Down "31" Enter "Anna" Enter Psion+x'
    )
    game = bangkok("Psion+n", files=saved(left))
    for line in "S3a plays No", "S3a's level Good", "Sound Off", "End score 31":
        assert line in game.text
    game.keys("Enter Enter")
    assert game.events[0] == "game players 3 end 31 seat 0"
    assert "Anna" in game.text


def test_statistics_are_saved_as_each_game_ends(bangkok):
    played = bangkok('Enter Down*4 "10" Enter "Anna" Enter')
    while not played.events[-1].startswith("loser"):
        played.press("Enter")
    assert "Anna 1 " in bangkok("Psion+t", files=saved(played)).text


def test_the_longest_absent_player_drops_out_of_the_statistics():
    memory = Memory(store=None)
    for name in "ABCDEFGH" + "AAI":
        memory.count(name, lost=name == "A")
    assert len(memory.records) == RECORDS
    assert "".join(record.name for record in memory.records) == "IAHGFEDC"
    assert [(record.games, record.losses) for record in memory.records[:3]] == [
        (1, 0),
        (3, 3),
        (1, 0),
    ]


def test_a_damaged_file_gives_a_message_and_a_game(bangkok):
    game = bangkok(files={SAVED: b"=1\r\n=9\r\n"})
    assert "BANGKOK.SAV is damaged" in game.text
    game.keys("Esc Enter Enter Enter")
    assert "move a die aside" in game.text
    assert game.files["OPD/BANGKOK.1"] == b"=1\r\n=9\r\n"


def test_the_save_of_a_later_version_stays(bangkok, monkeypatch):
    with monkeypatch.context() as later:
        later.setattr("s3a.apps.bangkok.main.VERSION", 3)
        files = saved(bangkok("Enter Enter Enter Close"))
    game = bangkok(files=files, screen="240x160")
    assert "A later Bangkok made the save" in game.text
    game.keys("Esc Enter Enter Enter Psion+x Enter")
    assert not game.running
    assert saved(game) == files


def test_a_game_that_cannot_be_saved_is_left_only_on_request(bangkok):
    game = bangkok("Enter Enter Enter")
    game.machine.drives.disks["A"].read_only = True
    game.press("Psion+x")
    assert "The disk cannot be written to" in game.text
    game.keys("Esc")
    assert "move a die aside" in game.text
    game.keys("Psion+x Enter")
    assert not game.running
