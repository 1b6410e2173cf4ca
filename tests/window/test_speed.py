"""The machine's pace, and the window's keys that change it."""

import time

import pygame
import pytest

from s3a.window.pace import Pace
from tests.commands import s3a

COUNTS = 'LOCAL n%\nDO :n%=n%+1 :{} :UNTIL n%=3000\nPRINT "done" :GET'


def tap(player, key):
    player.post(pygame.KEYDOWN, key=key, scancode=key, mod=0)
    player.desktop.tick()


@pytest.mark.parametrize("body", ["n%=n%", "KEY", "SECOND"])
def test_a_loop_that_only_counts_takes_its_device_time(play, opl, body):
    began, player = time.monotonic(), play(opl(COUNTS.format(body)), fast=False, speed=20)
    player.sees("done")
    expected = player.run._meter.seconds
    assert player.run.machine.clock.elapsed == pytest.approx(expected, rel=0.05)
    assert time.monotonic() - began > expected / 20 > 0.02


def test_fast_work_takes_no_time(play, opl):
    player = play(opl(COUNTS.format("n%=n%")), fast=False, speed=0.1)
    tap(player, pygame.K_F6)
    player.sees("done")
    assert player.run.machine.clock.elapsed < 0.8
    assert str(player.desktop.switches) == "Speed \N{MULTIPLICATION SIGN}0.1, Fast"


def test_a_dialog_pays_for_each_key_at_once(play, opl):
    player = play(opl('LOCAL a$(9)\ndINIT "Ask" :dEDIT a$,"Name" :DIALOG'), fast=False, speed=20)
    player.sees("Ask")
    player.press("a b c")
    player.sees("abc")
    meter = player.run._meter
    player.until(lambda: meter.due > meter.spent)


@pytest.mark.parametrize("fast", [True, False])
def test_a_pause_stops_even_a_loop_and_drops_keys(play, opl, fast):
    player = play(opl("DO :UNTIL 0"), fast=fast, speed=20)
    meter = player.run._meter
    tap(player, pygame.K_F5)
    player.until(lambda: not player.run._pace.real_seconds_until(0) < 0 and meter.spent)
    player.press("a")
    spent = meter.spent
    for _ in range(5):
        player.desktop.tick()
    assert (meter.spent, list(player.run._keys)) == (spent, [])
    tap(player, pygame.K_F5)
    player.until(lambda: meter.spent > spent)


def test_a_paused_application_can_be_closed(play, opl):
    body = 'LOCAL e%(6)\nDO :GETEVENT e%() :UNTIL e%(1)=$404\nALERT("Save?")'
    player = play(opl(body, application=True))
    tap(player, pygame.K_F5)
    player.post(pygame.QUIT)
    player.sees("Save?")
    player.press("Esc")
    player.until(lambda: player.run.is_over)


@pytest.mark.parametrize("ending", [pygame.KEYUP, pygame.WINDOWFOCUSLOST])
def test_fast_forward_lasts_while_its_key_is_down(play, opl, ending):
    player = play(opl('PAUSE 1000 :PRINT "done" :GET'), speed=20)
    tap(player, pygame.K_F7)
    assert player.run._speed == 200
    player.sees("done")
    player.post(ending, key=pygame.K_F7)
    player.desktop.tick()
    assert player.run._speed == 20


def test_a_mute_sound_goes_on(play, opl):
    player, channel = play(opl("GET :BEEP 320,300 :GET")), pygame.mixer.Channel(0)
    tap(player, pygame.K_F8)
    player.press("a")
    player.until(channel.get_busy)
    assert channel.get_volume() == 0
    tap(player, pygame.K_F8)
    assert (channel.get_busy(), channel.get_volume()) == (True, 1)


def test_full_screen_and_back(play, opl):
    player = play(opl("GET"))
    size = pygame.display.get_window_size()
    tap(player, pygame.K_F11)
    assert pygame.display.is_fullscreen()
    tap(player, pygame.K_F11)
    assert (pygame.display.is_fullscreen(), pygame.display.get_window_size()) == (False, size)


def test_a_change_of_speed_makes_no_jump(monkeypatch):
    now = 100
    monkeypatch.setattr("s3a.window.pace.time.monotonic", lambda: now)
    pace = Pace()
    for speed in 1, 0, 10:
        pace.go_on_at(speed)
        now += 2
    assert (pace.now(), pace.real_seconds_until(52)) == (22, 3)


@pytest.mark.parametrize("options", ["--speed 0", "--speed nan", "--speed 2 --on mame"])
def test_a_speed_that_cannot_be(opl, options):
    result = s3a("play", opl("GET"), *options.split())
    assert (result.exit_code, "--speed" in result.stderr) == (2, True)
