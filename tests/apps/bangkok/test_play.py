import doctest
from pathlib import Path

import pytest

from opl_export.portable import Key
from s3a.apps.bangkok.table import Table
from s3a.backends.target import Target
from s3a.build.manifest import load_app
from s3a.device.input.events import Event
from s3a.device.sound.speaker import Beep, Sample
from tests.commands import s3a

APP = load_app("bangkok")
SOUNDS = ("WVE/DICE.WVE", "WVE/DIE.WVE", "WVE/WOODY.WVE")


def script(scene):
    return " ".join(map(str, scene.steps))


def trial(bangkok, name, **settings):
    scene = next(scene for scene in APP.trials if scene.name == name)
    return bangkok(script(scene), seed=scene.seed, **settings)


def kinds(session):
    return [event.split()[0] for event in session.events]


def test_the_first_roll_is_made_and_the_finger_goes_to_the_highest_die(bangkok):
    game = bangkok("Enter Enter Enter Enter")
    _, roll, keep = game.events
    assert keep == f"keep {max(roll.split()[1:])}"


def test_the_finger_wraps_and_skips_dice_that_are_aside(bangkok):
    game = bangkok("Enter Enter Enter Enter")
    before = game.screen.tobytes()
    frames = set()
    for _ in range(5):
        game.press("Right")
        frames.add(game.screen.tobytes())
    assert len(frames) == 5
    game.keys("Left*5")
    assert game.screen.tobytes() == before


def test_space_and_delete_say_why_not(bangkok):
    game = bangkok("Enter Enter Enter Space")
    assert "First move a die aside" in game.text
    game.keys("Enter Space Delete")
    assert "First move a die aside" in game.text
    assert kinds(game) == ["game", "roll", "keep", "roll"]


def test_delete_restores_the_table(bangkok):
    game = bangkok("Enter Enter Enter")
    before = game.screen.tobytes()
    game.keys("Enter Enter Delete Delete")
    assert game.screen.tobytes() == before


def test_esc_asks_once_however_long_it_is_held(bangkok):
    game = bangkok("Enter Enter Enter Esc:3s")
    assert "Leave Bangkok?" in game.text
    game.keys("Esc:3s")
    assert "Leave Bangkok?" not in game.text
    game.keys("Esc Enter")
    assert not game.running


def test_a_cancelled_new_game_changes_nothing(bangkok):
    game = bangkok("Enter Enter Enter Enter Psion+n Right Enter Esc Enter")
    assert kinds(game) == ["game", "roll", "keep", "keep"]
    assert "Player 2" not in game.text


def test_one_player_practises_alone(bangkok):
    game = trial(bangkok, "practice")
    assert game.events[0] == "game players 1 end 10 seat 0"
    assert {"back", "hint", "loser"} <= set(kinds(game))


def test_when_s3a_loses_someone_else_pays_and_s3a_starts_the_rematch(bangkok):
    scene = next(scene for scene in APP.trials if scene.name == "three")
    game = bangkok(script(scene).removesuffix("Enter"), seed=scene.seed)
    assert game.events[0] == "game players 3 end 31 seat 0"
    assert "bonus" in kinds(game)
    assert "S3a loses\nbut has no money" in game.text
    game.press("Enter")
    assert "game players 3 end 31 seat 2" in game.events


def test_a_loss_is_shared_and_counted(bangkok):
    game = trial(bangkok, "shared")
    assert game.events[0] == "game players 4 end 10 seat 0"
    assert game.events[-2:] == ["loser 2", "loser 3"]
    assert "2 players lose" in game.text
    game.press("Psion+t")
    assert "Dev 1 1 100%\nClara 1 1 100%\nBen 1 0 0%\nAnna 1 0 0%" in game.text


def test_the_trial_against_master_sees_every_page(bangkok):
    scene = next(scene for scene in APP.trials if scene.name == "master")
    game = bangkok(seed=scene.seed)
    seen = ""
    for step in scene.steps:
        seen += game.text
        game.keys(str(step))
    for text in "Leave Bangkok?", "How to play", "The bonus", "Special", "Hint: Master", "Nolte":
        assert text in seen
    assert "Esc:2s" in script(scene)
    assert game.events[0] == "game players 2 end 51 seat 0"
    assert "loser" in kinds(game)
    assert not game.running


def test_one_trial_resumes_what_another_saves(bangkok):
    left = trial(bangkok, "five")
    assert left.events[0] == "game players 5 end 51 seat 0"
    saved = {"OPD/BANGKOK.SAV": (APP.folder / "trials" / "five.sav").read_bytes()}
    assert left.files["OPD/BANGKOK.SAV"].splitlines() == saved["OPD/BANGKOK.SAV"].splitlines()
    assert "loser 1" in trial(bangkok, "resumed", files=saved).events


def test_the_batch_varies_seats_and_end_scores(bangkok):
    game = bangkok(options={"games": 20})
    games = [event.split() for event in game.events if event.startswith("game")]
    assert {words[2] for words in games} == set("12345")
    assert {"31", "51"} < {words[4] for words in games}
    assert kinds(game).count("loser") >= len(games) == 20


def test_the_pace_is_the_same_muted_and_without_sound_files(bangkok):
    def run(setup, **settings):
        game = bangkok(screen="480x160", **settings)
        heard = []
        game.machine.speaker.on_sound = heard.append
        game.keys(f"{setup} Enter Enter Space Enter*20")
        assert "loser" in kinds(game)
        return game.elapsed, {
            Path(e.name.replace("\\", "/")).stem for e in heard if type(e) is Sample
        }

    elapsed, heard = run('Enter Down*4 "10" Enter')
    assert heard == {"dice", "die", "woody"}
    assert run('Enter Down*3 Left Down "10" Enter') == (elapsed, set())
    assert run('Enter Down*4 "10" Enter', files=dict.fromkeys(SOUNDS)) == (elapsed, set())


def test_the_siena_beeps_until_the_sound_is_turned_off(bangkok):
    game = bangkok("Enter Enter", screen="240x160")
    heard = []
    game.machine.speaker.on_sound = heard.append
    game.keys("Enter")
    assert [type(event) for event in heard] == [Beep]
    game.keys("Psion+s Enter Space")
    assert len(heard) == 1


def test_in_the_background_the_computer_stops_and_then_goes_on(bangkok):
    unbroken = bangkok("Enter Enter Enter Enter*6")
    game = bangkok("Enter Enter Enter Enter*5")
    machine = game.machine
    machine.clock.after(2.5, lambda: machine.events.post(Event(Key.BACKGROUND)))
    game.keys("Enter 60s")
    assert len(game.events) < len(unbroken.events)
    machine.events.post(Event(Key.FOREGROUND))
    game.wait(1)
    assert game.events == unbroken.events
    assert game.screen.tobytes() == unbroken.screen.tobytes()


@pytest.mark.parametrize("screen", ["240x160", "480x160"])
def test_no_text_is_clipped(bangkok, screen):
    for scene in APP.screens:
        assert bangkok(script(scene), seed=scene.seed, screen=screen).machine.clipped_text == []
    assert bangkok("Help Enter*2", screen=screen).machine.clipped_text == []


def test_the_example_in_the_docs_runs():
    page = Path(__file__).parents[3] / "docs" / "bangkok.md"
    failed, tried = doctest.testfile(str(page), module_relative=False)
    assert tried > failed == 0


def test_help_on_the_first_screen_shows_the_rules(bangkok):
    assert "How to play" in bangkok("Help").text


def test_leaving_speaks_of_a_game_only_if_there_is_one(bangkok):
    assert "will be saved" not in bangkok("Esc").text
    assert "will be saved" in bangkok("Enter*3 Esc").text


def test_the_table_says_how_much_is_lacking(bangkok):
    game = bangkok("Enter*3")
    assert "30 more for 30" in game.text
    game.press("Enter")
    assert f"{30 - int(game.events[-1].split()[1])} more for 30" in game.text


def test_namesakes_have_their_own_statistics(bangkok):
    game = bangkok('Enter Right*2 Down*4 "10" Enter "Anna" Down "Anna" Down "S3a" Enter')
    while "loser" not in kinds(game):
        game.press("Enter")
    game.press("Psion+t")
    rows = [line.split()[:2] for line in game.text.splitlines() if line.endswith("%")]
    assert sorted(rows) == [["Anna", "1"], ["Anna2", "1"], ["S3a", "1"], ["S3a2", "1"]]


def test_a_score_has_changed_when_it_flashes_and_dice_tumble_to_the_end(bangkok, monkeypatch):
    flashed, frames = [], []
    monkeypatch.setattr(Table, "flash", lambda t, seat: flashed.append(t.memory.game.scores[seat]))
    monkeypatch.setattr(Table, "dice", lambda table, tumble=0: frames.append(tumble))
    bangkok("Enter*9")
    assert flashed[0] > 0
    assert frames[:7] == [1, 2, 3, 4, 5, 6, 7]


def test_its_module_and_its_files_may_lie_on_the_default_disk(tmp_path):
    for path, data in Target("bangkok").program.files.items():
        file = tmp_path / ("m" if path.startswith("OPD/") else "a") / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(data)
    assert (tmp_path / "m/OPD/BANGKOK1.OPO").exists()
    drive = f"M={tmp_path / 'm'}"
    result = s3a("run", tmp_path / "a/APP/BANGKOK.OPA", "--drive", drive, "--keys", "Enter*3 Tab")
    assert result.exit_code == 0, result.output
    assert "waits for a key" in result.output
