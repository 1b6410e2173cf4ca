"""The machine's own dialogs and menu."""

from enum import IntEnum
from typing import Annotated

from rules.bangkok.game import HIGHEST_END_SCORE, LOWEST_END_SCORE, MOST_PLAYERS
from rules.levels import Level
from s3a import Align, Capacity, Key, Psion
from s3a.apps.bangkok.memory import COMPUTER, Memory
from s3a.apps.kit.names import NAME_LETTERS


class Hotkey(IntEnum):
    NEW_GAME = Key.PSION + ord("n")
    HINT = Key.PSION + ord("h")
    STATISTICS = Key.PSION + ord("t")
    SOUND = Key.PSION + ord("s")
    RULES = Key.PSION + ord("r")
    ABOUT = Key.PSION + ord("a")
    EXIT = Key.PSION + ord("x")


def ask(psion: Psion, question: str, detail: str) -> bool:
    psion.dialog(question)
    if detail:
        psion.dialog_text("", detail, Align.CENTRE)
    psion.dialog_buttons("No", Key.ESC, "Yes", Key.ENTER)
    return psion.show_dialog() != 0


def set_up(psion: Psion, memory: Memory) -> bool:
    """Ask for a new game. Nothing changes unless both dialogs are accepted."""
    game = memory.game
    psion.dialog("New game")
    players = psion.dialog_choice("Players", "1 (practice),2,3,4,5", game.players - 1)
    computer = psion.dialog_choice("S3a plays", "Yes,No", memory.humans == game.players > 1)
    level = psion.dialog_choice("S3a's level", "Pub,Good,Master,1994", memory.level)
    sound = psion.dialog_choice("Sound", "Off,On", memory.sound)
    end = psion.dialog_number("End score", game.end_score, LOWEST_END_SCORE, HIGHEST_END_SCORE)
    psion.dialog_position(1, 1)
    if not psion.show_dialog():
        return False
    players = psion.field_number(players) + 1
    humans = max(players - 1 + psion.field_number(computer), 1)
    level = psion.field_number(level)
    sound = psion.field_number(sound)
    end = psion.field_number(end)

    psion.dialog("Who plays?", NAME_LETTERS)
    fields: Annotated[list[int], Capacity(MOST_PLAYERS)] = [
        psion.dialog_edit(f"Player {seat + 1}", memory.names[seat]) for seat in range(humans)
    ]
    if humans < players:
        psion.dialog_text(f"Player {players}", COMPUTER)
    psion.dialog_position(1, 1)
    if not psion.show_dialog():
        return False
    for seat in range(humans):
        memory.names[seat] = psion.field_text(fields[seat])
    memory.humans = humans
    memory.level = Level(level)
    memory.sound = bool(sound)
    game.begin(players, end)
    return True


def menu(psion: Psion, sound: bool) -> int:
    """The hotkey of the chosen entry, or 0."""
    psion.menu()
    psion.menu_card("Game", "New game", ord("n"), "Hint", ord("h"), "Statistics", ord("t"))
    switch = "Sound off" if sound else "Sound on"
    psion.menu_card(
        "Special", switch, ord("s"), "Rules", ord("r"), "About", ord("a"), "Exit", ord("x")
    )
    return psion.show_menu()
