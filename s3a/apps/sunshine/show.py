"""What the player sees and hears of a match, and is asked in it."""

from dataclasses import dataclass

from rules.sunshine.hands import KINDS, NO_HAND, Kind
from rules.sunshine.match import GameMode
from rules.sunshine.table import NOBODY
from rules.sunshine.turn import STOP, TURN_SIXES
from s3a import Key
from s3a.apps.sunshine import pace, results, sprites
from s3a.apps.sunshine.felt import STOCK_X, STOCK_Y, Felt
from s3a.apps.sunshine.game import Game
from s3a.apps.sunshine.human import prompt
from s3a.apps.sunshine.roster import ROWS, Roster
from s3a.apps.sunshine.screen import BOTTOM, Mood
from s3a.apps.sunshine.sound import Call
from s3a.apps.sunshine.words import Entry, Label, Line

MOOD_OF_KIND = (Mood.SMILING, Mood.TALKING, Mood.TALKING, Mood.WINKING, Mood.AMAZED, Mood.AMAZED)
FLIGHT_FRAMES = 4


@dataclass
class Show:
    game: Game
    felt: Felt
    roster: Roster
    stock: int = 0  # as on the screen

    def table(self) -> None:
        game = self.game
        screen = game.screen
        table = game.match.table
        mode = screen.label(Label.NORMAL + game.match.mode)
        screen.frame(screen.label(Label.DEMO) if game.demo else mode, results.stage(game))
        self.felt.draw()
        self.stock = table.stock
        self.felt.stock(table.stock)
        if table.turn.tries > 0:  # a saved match goes on
            self.felt.dice(table.turn.aside)
            self.felt.plate(table.turn.tries, table.turn.hand())
        self.roster.draw(self.felt.x + self.felt.width)

    def go_on(self, tenths: int) -> None:
        """Wait at the table, with Enter if a human is still in the round."""
        if pace.asks(self.game) and not pace.unattended(self.game):
            self.wait(Label.GO_ON)
        else:
            pace.linger(self.game, tenths)

    def wait(self, button: Label) -> None:
        self.felt.lone_button(button)
        while pace.wait_for_enter(self.game) != Key.ENTER:
            pass
        self.felt.clear_buttons()

    def begin_turn(self, human: bool) -> None:
        game = self.game
        self.pick_up()
        if human and pace.asks(game):
            prompt(game, Line.YOUR_TURN)
            self.wait(Label.THROW)
        else:
            game.tell(Line.THROWS, game.match.table.player, Mood.SMILING)

    def pick_up(self) -> None:
        turn = self.game.match.table.turn
        self.felt.dice(turn.aside)
        self.felt.plate(turn.tries + 1, NO_HAND)

    def throw(self, thrown: int) -> None:
        turn = self.game.match.table.turn
        self.felt.throw(thrown)
        self.felt.plate(turn.tries, turn.hand())

    def computer_move(self, move: int) -> None:
        game = self.game
        if move != STOP:
            pace.linger(game, pace.GLANCE)
            if move & TURN_SIXES:
                game.tell(Line.TURNS_SIXES, game.match.table.player, Mood.WINKING)
            if move != game.match.table.turn.aside:
                self.felt.dice(move)
                pace.linger(game, pace.GLANCE)

    def end_turn(self, seat: int) -> None:
        game = self.game
        hand = game.match.table.seats[seat].hand
        self.roster.hand(seat)
        self.roster.mark(NOBODY)
        game.tell(Line.NUMBER + KINDS[hand], seat, MOOD_OF_KIND[KINDS[hand]])
        game.speaker.call_hand(hand)
        pace.linger(game, pace.LOOK if KINDS[hand] < Kind.JULE else pace.READ)
        self.roster.mark(game.match.table.player)

    def settled(self, high: int, low: int, stake: int) -> None:
        """The table has gone on to the next bout, and the screen catches up."""
        game = self.game
        table = game.match.table
        roster = self.roster
        had_stock = self.stock > 0
        game.tell(Line.TAKES_ONE if stake == 1 else Line.TAKES_SOME, low, more=str(stake))
        roster.points(high)
        roster.points(low)
        if self.stock > table.stock:
            self.stock = table.stock
            self.felt.stock(self.stock)
            self.fly(self.felt.x + STOCK_X, STOCK_Y, low)
        for seat in range(game.match.players):
            if game.match.standings[seat].active and roster.cards[seat] > table.seats[seat].cards:
                roster.hold(seat, table.seats[seat].cards)
                self.fly(self.pile_x(), self.pile_y(seat), low)
        roster.hold(low, table.seats[low].cards)
        self.go_on(pace.READ)
        if table.loser != NOBODY:
            return
        if had_stock and table.stock == 0:
            game.screen.say(Line.STOCK_EMPTY, Mood.AMAZED)
            game.speaker.call(Call.STOCK_EMPTY)
            self.go_on(pace.READ)
        elif not table.seats[high].playing:
            game.tell(Line.IS_SAFE, high, Mood.WINKING)
            pace.linger(game, pace.READ)
        for seat in range(game.match.players):
            if game.match.standings[seat].active:
                roster.hand(seat)
        roster.mark(table.player)

    def pile_x(self) -> int:
        return min(self.roster.x + ROWS[self.roster.layout].fan_x, self.game.screen.width - 24)

    def pile_y(self, seat: int) -> int:
        return min(self.roster.tops[seat] + ROWS[self.roster.layout].fan_y - 10, BOTTOM - 32)

    def fly(self, x: int, y: int, seat: int) -> None:
        """Move a card from (x, y) to a player."""
        game = self.game
        if game.settings.on(Entry.ANIMATE_CARDS) and not game.hurried:
            game.screen.open_sheet(x, y, sprites.CARD.width, sprites.CARD.height)
            game.screen.blit(sprites.CARD, 0, 0)
            for frames in range(FLIGHT_FRAMES, 0, -1):
                pace.next_frame(game)
                x += (self.pile_x() - x) // frames
                y += (self.pile_y(seat) - y) // frames
                game.psion.move_window(x, y)
            pace.next_frame(game)
            game.screen.close_sheet()

    def round_lost(self) -> None:
        game = self.game
        game.tell(Line.LOSES_ROUND, game.match.table.loser, Mood.AMAZED)
        game.speaker.call(Call.ROUND_LOST)
        if pace.asks(game):
            self.wait(Label.GO_ON)
        else:
            pace.linger(game, pace.READ)

    def study(self) -> int:
        """Wait at a screen of results. The last ones stay until a key is pressed."""
        game = self.game
        if pace.asks(game) or (game.match.over() and not game.demo):
            return pace.wait_for_enter(game)
        pace.linger(game, pace.STUDY)
        return Key.ENTER

    def results(self, out: int) -> None:
        """After a round, in which `out` may have dropped out."""
        game = self.game
        match = game.match
        results.draw_results(game)
        best = results.leader(game)
        if match.over():
            game.tell(Line.SHARED_WIN if best == NOBODY else Line.WINS, best, Mood.WINKING)
            game.speaker.call(Call.WINNER)
        elif out != NOBODY:
            game.tell(Line.DROPS_OUT, out)
            game.speaker.call(Call.DROPS_OUT)
        elif match.played >= match.rounds:
            game.screen.say(Line.LEVEL, Mood.AMAZED)
            game.speaker.call(Call.LEVEL)
        elif best == NOBODY or match.knock_out():
            game.screen.say(Line.STILL_OPEN)
        else:
            game.tell(Line.LEADS, best)
        while self.study() != Key.ENTER:
            pass
        if game.settings.on(Entry.STATISTICS):
            all_matches = False
            while True:
                results.draw_statistics(game, all_matches)
                game.screen.say(Line.FIGURES if game.demo else Line.OTHER_FIGURES)
                if self.study() == Key.ENTER:
                    break
                all_matches = not all_matches

    def begin_draw(self) -> None:
        results.draw_tree(self.game)
        self.game.screen.say(Line.PICK if self.picks() else Line.DRAWING, Mood.TALKING)

    def picks(self) -> bool:
        return self.game.match.mode == GameMode.TABLEAU and not self.game.demo

    def pick(self) -> int:
        """Let the user choose the player for the next leaf of the tree."""
        game = self.game
        match = game.match
        player = 0
        step = 1
        while True:
            while match.has_entered(player):
                player = (player + step) % match.players
            if match.entered == match.players - 1:
                return player
            results.draw_node(game, match.next_leaf(), player, True)
            key = pace.match_key(game)
            if key == Key.ENTER:
                return player
            if Key.UP <= key <= Key.LEFT:
                step = 1 if key == Key.DOWN or key == Key.RIGHT else match.players - 1
                player = (player + step) % match.players

    def entered(self, leaf: int) -> None:
        game = self.game
        for node in (leaf, leaf // 2):
            results.draw_node(game, node, game.match.tree[node], False)
        if not self.picks():
            pace.linger(game, pace.GLANCE)

    def pairing(self) -> None:
        game = self.game
        match = game.match
        results.draw_tree(game)
        rival = game.name(match.tree[2 * match.node + 1])
        game.tell(Line.NEXT_PAIR, match.tree[2 * match.node], more=rival)
        while self.study() != Key.ENTER:
            pass
