"""Sunshine, from the title to the last match."""

from rules.levels import Level
from s3a import Psion, Store
from s3a.apps.sunshine import memory, setup
from s3a.apps.sunshine.commands import await_answer, pose
from s3a.apps.sunshine.felt import Felt
from s3a.apps.sunshine.game import Game, NewGame, Quit
from s3a.apps.sunshine.referee import Referee
from s3a.apps.sunshine.roster import Roster
from s3a.apps.sunshine.screen import Screen
from s3a.apps.sunshine.settings import Settings
from s3a.apps.sunshine.show import Show
from s3a.apps.sunshine.sound import Speaker, Tune
from s3a.apps.sunshine.words import Entry, Label

# The matches of a batch, in turn. Most are small, since an emulated Psion is slow.
BATCH_PLAYERS = (2, 3, 2, 2, 4, 2, 3, 2, 2, 8, 2, 3, 2, 2, 5, 2, 3, 2, 2, 6)
BATCH_ROUNDS = (1, 1, 2, 1, 1, 1, 1)


def main(psion: Psion) -> None:
    settings = Settings()
    game = Game(psion, settings, Screen(psion, settings), Speaker(psion, settings))
    referee = Referee(game)
    if psion.option("batch"):
        play_batch(referee)
        return
    game.screen.load()
    saved = memory.Memory(psion, Store(psion, memory.FILE, memory.VERSION))
    saved.load_settings(game)
    setup.draw_title(game)
    saved.load_rest(game)
    if not game.under_way:  # a saved match brings its own dice
        game.dice.seed(psion.seed())
    try:
        host(Show(game, referee, Felt(game), Roster(game)))
    except Quit:
        saved.save(game)


def host(show: Show) -> None:
    """Lead from the title through match after match, until `Quit` is raised."""
    game = show.game
    welcomed = False
    while True:
        try:
            if not welcomed:
                welcomed = True
                welcome(show)
            game.speaker.play(Tune.TITLE)
            setup.set_up(game)
            game.speaker.play(Tune.GAME)
            while True:
                show.referee.begin()
                show.play()
                if not game.demo:
                    break
        except NewGame:
            while game.screen.sheets:
                game.screen.close_sheet()
            game.screen.leave_title()
            game.under_way = game.demo = False


def welcome(show: Show) -> None:
    game = show.game
    setup.title(game)
    if game.under_way:
        pose(game, Label.ASK_RESUME, Label.PLAY_ON, 2)
        if game.in_round:
            show.lay_table()  # while the player reads the question
        if await_answer(game, 2) == 1:
            raise NewGame
    game.screen.leave_title()
    if game.under_way:
        game.speaker.play(Tune.GAME)
        show.play()
    else:
        game.speaker.play(Tune.TITLE)
        setup.register(game)


def play_batch(referee: Referee) -> None:
    """Have computers of every level play matches of one mode, unseen, for parity to compare."""
    game = referee.game
    values = game.settings.values
    game.dice.seed(game.psion.seed())
    game.demo = True
    values[Entry.MODE] = int(game.psion.option("mode"))
    for number in range(game.psion.option("games")):
        values[Entry.PLAYERS] = BATCH_PLAYERS[number % len(BATCH_PLAYERS)]
        values[Entry.ROUNDS] = BATCH_ROUNDS[number % len(BATCH_ROUNDS)]
        values[Entry.LEVEL] = Level.MASTER - number % 3
        referee.begin()
        while game.under_way:
            referee.step()
