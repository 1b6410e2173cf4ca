import random

import pytest
from click.testing import CliRunner

from opl_export.portable import Key
from s3a.cli import main
from s3a.device.input.events import Event

SAVE = "OPD/SUNSHINE.SAV"
FIRST_MENU = "Enter Enter"
QUICK = "o Down*4 Enter Down Enter Down Enter Down Enter Esc"  # no animation, no delays
# With this seed the human begins, and throws 6 1 6.
FIRST_THROW = {"keys": "Enter*5", "seed": 3}
TWO_WITH_REAL_DICE = f"{FIRST_MENU} Down*3 Right Up Left*2 Down*2 Enter Down*3 Right Enter"


def option(rows_down, keys="Enter"):
    return f"o {'Down ' * rows_down}{keys} Esc"


def saved(session):
    session.keys("Close")
    assert not session.running
    return {SAVE: session.files[SAVE]}


def test_the_title_rests_after_its_patter(sunshine):
    game = sunshine("16s")
    assert "Press Enter to play" in game.text
    still = game.screen
    game.wait(600)
    assert game.screen == still


def test_the_printed_key_puts_the_name_on_the_title(sunshine):
    key = CliRunner().invoke(main, ["key", "Zoë Fair"]).output.strip()
    game = sunshine(f'Enter Up*2 Enter "Zoë Fair" Enter Down Enter "{key}" Enter')
    assert "Thank you" in game.text
    assert "Registered to Zoë Fair" in sunshine(files=saved(game)).text
    game = sunshine('Enter Up*2 Enter "Zoe Unfair" Enter Down Enter "12345" Enter')
    assert "does not fit" in game.text
    assert "Registered" not in sunshine(files=saved(game)).text


@pytest.mark.parametrize("name", ["", "x" * 17, "a#b", "日本"])
def test_a_name_that_cannot_be_typed_has_no_key(name):
    result = CliRunner().invoke(main, ["key", name])
    assert result.exit_code != 0
    assert "name" in result.output


def test_text_and_voice_have_a_language_each(sunshine):
    game = sunshine("Enter Down Right Down Left")
    assert "Stimme" in game.text
    assert "Deutsch" in game.text
    assert "Français" in game.text


@pytest.mark.parametrize(
    ("keys", "players", "humans"),
    [
        ("Down*3 Right", 4, 2),
        ("Down*2 Right*2", 5, 1),
        ("Down*3 Right*7", 8, 8),
        ("Down*3 Right*3 Up Left*4", 2, 2),
        ("Enter Down Right*3 Esc", 6, 1),
    ],
)
def test_the_total_follows_its_parts_and_the_computers_follow_it(sunshine, keys, players, humans):
    words = sunshine(f"{FIRST_MENU} {keys}").text.split()
    assert words[words.index("Players") + 1] == str(players)
    assert words[words.index("Humans") + 1] == str(humans)


def test_a_name_can_be_spelled_with_the_arrows(sunshine):
    game = sunshine("Enter*3 Up*3 Enter*2 Left*8 Right Down Right Down*14 Enter Esc Down*3 Enter")
    assert "Bo" in game.text.split()


@pytest.mark.parametrize(
    ("keys", "move"),
    [
        ("Right Enter Down Enter", 2),
        ("2 3 3 Space", 2),
        ("Right Enter Enter Enter", 6),
        ("2 6 Space", 11),
        ("6 3 1 Space", 9),
        ("6 6 Space", 0),
    ],
)
def test_the_keys_make_the_move(sunshine, keys, move):
    game = sunshine(**FIRST_THROW)
    assert game.events[-1] == "roll 616"
    game.keys(keys)
    assert game.events[2] == f"keep {move}"


def test_the_presenter_says_why_a_die_cannot_be_taken_back(sunshine):
    game = sunshine(**FIRST_THROW)
    game.keys("2 Space 2")
    assert "stays there" in game.text


def test_the_hint_gives_odds_and_sets_its_move_up(sunshine):
    game = sunshine(**FIRST_THROW)
    game.keys("Tab")
    assert game.text.count("%") == 7
    game.keys("Enter")
    assert len(game.events) == 2
    game.keys("Enter")
    assert len(game.events) > 2


def test_realmode_takes_the_hands_and_the_first_players_tries(sunshine):
    game = sunshine(f"{TWO_WITH_REAL_DICE} 1 4 2 Enter 2 Enter 2 2 Up*3 Enter")
    assert [event.split()[2:] for event in game.events[1:3]] == [
        ["421", "in", "2"],
        ["322", "in", "2"],
    ]
    assert "takes 7 cards" in game.text


def test_a_match_ends_with_standings_and_statistics_and_is_counted(sunshine):
    game = sunshine(f"{TWO_WITH_REAL_DICE} 1 1 1 Enter 3 Enter 1 2 3 Enter*3")
    assert "wins the match" in game.text
    game.keys("Enter")
    assert "This match" in game.text
    again = sunshine("Psion+i", files=saved(game))
    assert "Matches won 1" in " ".join(again.text.split())


def test_the_statistics_can_be_switched_off(sunshine):
    game = sunshine(f"{option(2)} {TWO_WITH_REAL_DICE} 1 1 1 Enter 3 Enter 1 2 3 Enter*4")
    assert "The match" in game.text


def test_prompts_can_be_switched_off(sunshine):
    game = sunshine(**FIRST_THROW)
    assert "Space throws" in game.text
    game.keys(option(3))
    assert "Space throws" not in game.text


def test_automatic_waits_only_for_choices(sunshine):
    game = sunshine(f"{option(8)} Enter*4", seed=3)
    assert game.events[-1] == "roll 616"


@pytest.mark.parametrize(
    "change", [option(1, "Right"), option(4), option(5), option(6), option(7)], ids=str
)
def test_speed_animations_and_delays_change_the_time_but_not_the_game(sunshine, change):
    usual, quick = (sunshine(f"{keys} Enter*5 s", seed=3) for keys in ("", change))
    assert quick.events == usual.events
    assert quick.elapsed < usual.elapsed


def test_a_demo_goes_on_until_a_key_and_leaves_nothing_behind(sunshine):
    game = sunshine(f"{QUICK} {FIRST_MENU} Down*2 Left Up*4 Enter 12s")
    assert sum(event.startswith("match") for event in game.events) > 1
    game.keys("x")
    assert "The match" in game.text
    assert saved(game) == saved(sunshine(f"{QUICK} {FIRST_MENU} Down*2 Left"))


@pytest.mark.parametrize("before", ["", f"{FIRST_MENU} Down*3 Left Up*3 Right Enter 2s"])
def test_help_stops_the_clock(sunshine, before):
    game = sunshine(f"{before} Help")
    events = game.events
    game.wait(30)
    assert "1/7" in game.text
    assert game.events == events


def test_tableau_lets_the_user_fill_the_tree(sunshine):
    game = sunshine(f"{FIRST_MENU} Down Right*2 Up Right Enter Left Enter Enter")
    assert game.events[1:] == ["leaf 4 player 2", "leaf 5 player 0", "leaf 6 player 1"]
    assert "Stella against Player 1" in game.text


def test_esc_asks_once_however_long_it_is_held(sunshine):
    game = sunshine("Enter*5 Esc:3s")
    assert "Leave?" in game.text
    game.keys("Left Enter")
    assert not game.running


@pytest.mark.parametrize("mode", range(5))
def test_a_match_that_is_closed_again_and_again_plays_as_an_unbroken_one(sunshine, mode):
    begin = f"{QUICK} {FIRST_MENU} Down {'Right ' * mode} Down*2 Right*2 Up Left*2 Up*2 Right Enter"
    whole, broken = sunshine(begin, seed=mode), sunshine(begin, seed=mode)
    events = []
    for step in range(1, 25):
        for game in (whole, broken):
            game.keys("s Enter")
        if "place" in whole.events[-1] or "place" in broken.events[-1]:
            break
        if step % 6 == 0:
            events += broken.events
            broken = sunshine("Enter Enter", files=saved(broken), seed=99)
    events += broken.events
    shared = min(len(events), len(whole.events))
    assert shared > 30
    assert events[:shared] == whole.events[:shared]


def test_an_unfinished_match_can_be_declined(sunshine):
    game = sunshine("Enter", files=saved(sunshine(**FIRST_THROW)))
    assert "not finished" in game.text
    game.keys("Right Enter")
    assert "Registration" in sunshine("Enter", files=saved(game)).text


@pytest.mark.parametrize("seed", range(2))
def test_any_keys_leave_a_game_that_closes_and_starts_again(sunshine, seed):
    chance = random.Random(seed)
    keys = f"Up Down Left Right Space 1 6 s h o Help Psion+t Psion+i Esc 2s {'Enter ' * 6}".split()
    game = sunshine(seed=seed)
    for _ in range(250):
        game.keys(chance.choice(keys))
        if not game.running:
            game = sunshine(files={SAVE: game.files[SAVE]})
    files = saved(game)
    assert saved(sunshine(files=files)) == files


@pytest.mark.parametrize("humans", ["", "Left"])
def test_the_computers_rest_in_the_background_and_then_play_on(sunshine, humans):
    game = sunshine(f"{FIRST_MENU} Down*3 {humans} Up Right*4 Up*2 Right", seed=1)
    machine = game.machine
    machine.clock.after(1.5, lambda: machine.events.post(Event(Key.BACKGROUND)))
    game.keys("Enter 5s")
    events = game.events
    game.wait(100)
    assert game.events == events
    machine.events.post(Event(Key.FOREGROUND))
    game.wait(20)
    assert len(game.events) > len(events)


@pytest.mark.parametrize("key", ["Help", "o", "Esc", "Menu", "Psion+t"])
def test_the_title_bar_is_dark_again_after_what_a_key_opened(sunshine, key):
    game = sunshine(**FIRST_THROW)
    before = game.screen.tobytes()
    game.keys(f"{key} Esc")
    assert game.screen.tobytes() == before


def test_the_table_shows_the_hand_to_beat_and_the_stake(sunshine):
    assert "Beat 511 or risk the round!" in sunshine("Enter*7 s Enter*2 s Enter*2", seed=5).text
    assert "Beat 421 or risk 7 cards" in sunshine(f"{TWO_WITH_REAL_DICE} 4 2 1 Enter 1 Enter").text


def test_turned_sixes_cannot_be_undone_by_stopping(sunshine):
    game = sunshine("Enter*5 6 2 s", seed=3)
    assert game.events[-1] == "roll 616"
    assert "The last six must be thrown" in game.text
    game.keys("6 s")
    assert game.events[2] == "hand 0 661 in 1"


def test_with_all_dice_aside_only_stopping_is_offered(sunshine):
    game = sunshine("Enter*5 1 2 3 Space", seed=3)
    assert game.events[-1] == "roll 616"
    assert "All dice are aside" in game.text


def test_realmode_enters_nothing_unasked_and_steps_back(sunshine):
    game = sunshine(f"{TWO_WITH_REAL_DICE} Enter*4 6 5 Enter*2 4 Enter*3")
    assert len(game.events) == 1
    game.keys("Delete Delete Delete 1 1 Enter 2 Enter")
    assert game.events[1].endswith("611 in 2")


def test_a_crowd_sees_its_points(sunshine):
    game = sunshine("Enter*2 Down*2 Left*2 Up*2 Right Enter*2 s Enter*2 s", seed=5)
    assert {"-7", "+4", "+3"} <= set(game.text.split())


def test_the_last_table_of_points_has_only_the_last_stages_scores(sunshine):
    game = sunshine(f"{FIRST_MENU} Down Right*3 Down*2 Left Up Right*2 Up*2 Right Enter n 1s")
    rows = [line.split() for line in game.text.splitlines() if line[:2] in ("1.", "2.", "3.", "4.")]
    assert [row[-1] for row in rows[2:]] == ["out", "out"]
    assert int(rows[0][-1]) == -int(rows[1][-1]) > 0
    assert "Enter: go on" in game.text


def test_skipping_stops_at_the_humans_turns_and_changes_no_game(sunshine):
    begin = f"{FIRST_MENU} Down Left Down Left*2 Up*2 Right Enter"
    games = patient, hasty = sunshine(begin, seed=2), sunshine(begin, seed=2)
    for game, key in zip(games, ("Enter 30s", "n"), strict=True):
        while "place" not in game.events[-1]:
            game.keys("s" if "S stops" in game.text else key)
    assert "wins the match" in hasty.text
    assert hasty.events == patient.events
    assert hasty.elapsed < patient.elapsed / 3


def test_the_skip_key_is_heard_during_a_computers_turn(sunshine):
    usual, hasty = (sunshine(**FIRST_THROW) for _ in range(2))
    hasty.machine.clock.after(2, lambda: hasty.machine.events.post(Event(ord("n"))))
    usual.keys("s Enter")
    hasty.keys("s")
    assert "Your turn" in hasty.text
    assert hasty.events == usual.events
    assert hasty.elapsed < usual.elapsed - 2


def test_namesakes_are_told_apart(sunshine):
    game = sunshine('Enter*3 Up*3 Enter*2 "Ray" Enter Esc Down*3 Enter')
    assert {"Ray", "Ray2"} <= set(game.text.split())


def test_a_demo_says_how_to_end_it(sunshine):
    assert "Any key ends the demo" in sunshine(f"{FIRST_MENU} Up*2 Enter 1s").text


def test_german_odds_have_commas(sunshine):
    assert "30,6%" in sunshine("Enter Down Right Up Enter*4 h", seed=3).text
