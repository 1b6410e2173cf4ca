from pathlib import Path

import pytest
from click.testing import CliRunner
from PIL import Image

from s3a.cli import main
from s3a.device.input.keys import parse_key
from s3a.keyscript import load_script
from s3a.window.recorder import Recorder
from s3a.window.saves import saves_folder

KEYS = Path("played.keys")


def replayed(program, on="embedded"):
    options = ["--on", on, "--screen", "480x160", "--keys", f"@{KEYS}", "-o", "replay.png"]
    result = CliRunner().invoke(main, ["preview", program, *options])
    assert result.exit_code == 0, result.output
    with Image.open("replay.png") as picture:
        return picture.tobytes()


def test_the_text_of_a_script():
    recorder = Recorder()
    for _ in range(3):
        recorder.wait(0.1)
    for key in ("Right", "Right", "#", "*", "*", "Psion+x"):
        recorder.press(parse_key(key))
    recorder.wait(90_000)
    assert recorder.script("siena", 7).decode().splitlines() == [
        "# s3a keys 1",
        "# Played with --machine siena",
        "seed=7",
        "0.3s Right*2 Hash **2 Psion+x 86400s 3600s",
    ]


def test_an_impatient_game_replays_and_leaves_the_saves_alone(play):
    damaged = saves_folder("BANGKOK") / "A/OPD/BANGKOK.SAV"
    damaged.parent.mkdir(parents=True)
    damaged.write_text("not to be read")
    player = play("bangkok", "reference", record=KEYS)
    player.press("Enter " * 60 + "Help")
    player.until(player.is_settled)
    seen = player.run.picture()
    player.close()
    assert damaged.read_text() == "not to be read"
    assert 20 < len(load_script(f"@{KEYS}")) < 60, "some keys only cut a pause short"
    assert replayed("bangkok", "reference") == seen


@pytest.mark.parametrize("waiting", ["PAUSE -2", "PAUSE 2", ""])
@pytest.mark.parametrize("fast", [True, False])
def test_a_program_that_counts_time_replays_to_the_same_count(play, opl, waiting, fast):
    loop = f"DO\nn%=n%+1\n{waiting}\nUNTIL KEY"
    program = opl(f'LOCAL n%\n{loop}\nPRINT n%\n{loop}\nPRINT n%,"done" :GET')
    player = play(program, record=KEYS, fast=fast, speed=3)
    for seconds in (0.7, 1.4):
        player.until(lambda seconds=seconds: player.run.machine.clock.elapsed > seconds)
        player.press("a")
    player.sees("done")
    seen = player.run.picture()
    player.close()
    assert replayed(program) == seen


def test_time_without_a_timer_is_left_out(play, opl):
    player = play(opl('PRINT "one" :GET :PRINT "two" :GET'), record=KEYS)
    player.sees("one")
    for _ in range(10):
        player.desktop.tick()
    player.press("a")
    player.sees("two")
    player.close()
    assert KEYS.read_text().splitlines()[2:] == ["a"]
