"""What the player sees and hears of a match, and is asked in it."""

from dataclasses import dataclass

from rules.sunshine.hands import ALL_CARDS, Hand, Kind
from rules.sunshine.match import GameMode
from rules.sunshine.table import NOBODY
from rules.sunshine.turn import Move
from s3a import Key, Shade, opl
from s3a.apps.sunshine import pace, results, sprites
from s3a.apps.sunshine.felt import STOCK_X, STOCK_Y, Felt
from s3a.apps.sunshine.game import Game
from s3a.apps.sunshine.human import ask_move, declare_turn, prompt
from s3a.apps.sunshine.referee import Referee, Step
from s3a.apps.sunshine.roster import ROWS, Roster
from s3a.apps.sunshine.screen import BOTTOM, TOP, Mood, filled
from s3a.apps.sunshine.sound import Call
from s3a.apps.sunshine.words import Entry, Label, Line

MOOD_OF_KIND = (Mood.SMILING, Mood.TALKING, Mood.TALKING, Mood.WINKING, Mood.AMAZED, Mood.AMAZED)
FLIGHT_FRAMES = 4
STAKE_WIDTH = 146  # in the small screen's title bar


@dataclass
class Show:
    game: Game
    referee: Referee
    felt: Felt
    roster: Roster
    stock: int = 0  # as on the screen
    to_beat: Hand = Hand.NONE
    at_risk: int = 0

    def play(self) -> None:
        """Play the match to its end. In the middle of a round, `lay_table` must come first."""
        game = self.game
        game.skipping = False
        if self.referee.due == Step.ENTER:
            self.begin_draw()
        elif game.in_round:
            self.show_table()
        while game.under_way:
            if game.skipping:
                self.skip()
            else:
                self.step()

    @property
    def is_humans_turn(self) -> bool:
        return 0 <= self.game.match.table.player < self.game.humans()

    def step(self) -> None:
        """As `Referee.step`, with the humans deciding, and at a pace that the eye can follow."""
        game = self.game
        referee = self.referee
        table = game.match.table
        match referee.due:
            case Step.THROW:
                self.throw()
            case Step.MOVE:
                move = ask_move(game, self.felt) if self.is_humans_turn else self.computers_move()
                referee.move(move)
                if move != Move.STOP:
                    self.pick_up()
            case Step.END_TURN:
                self.end_turn(table.player)
            case Step.SETTLE:
                self.settle(table.high, table.low, table.stake(table.low))
            case Step.ENTER:
                self.enter(game.match.next_leaf())
            case Step.BEGIN_ROUND:
                if game.match.is_knock_out and game.match.played == 0:
                    self.pairing()
                referee.begin_round()
                self.table()
            case Step.END_ROUND:
                self.round_lost()
                self.results(referee.end_round())

    def concerns_human(self, step: Step) -> bool:
        """Their own turn, their choice of opponents, and the end of a round that they played."""
        game = self.game
        if step == Step.END_ROUND:
            return any(game.match.standings[seat].active for seat in range(game.humans()))
        if step == Step.ENTER:
            return self.picks()
        return step in (Step.THROW, Step.MOVE) and self.is_humans_turn

    def skip(self) -> None:
        """Play on unseen, up to a step that concerns a human, or to the end of the match."""
        game = self.game
        referee = self.referee
        game.skipping = False
        if self.concerns_human(referee.due):
            return
        game.screen.say(Line.SKIPPING, Mood.WINKING)
        game.psion.stop_tune()  # sound slows everything down
        game.psion.stop_sound()
        game.psion.pause(0)
        while game.under_way and not self.concerns_human(step := referee.due):
            referee.step()
            if step == Step.BEGIN_ROUND:
                self.table()
            if step == Step.SETTLE and game.psion.pause(1):
                pace.match_key(game, 1)
        game.hurried = False
        game.speaker.obey_settings()
        if game.under_way:
            self.table()
        else:
            self.results(NOBODY)

    def table(self) -> None:
        self.game.screen.light_bar(True)
        opl.CACHETIDY()
        self.lay_table()
        self.show_table()

    def show_table(self) -> None:
        self.game.screen.bring_forward()
        # Code that is done with would leave a full cache bit by bit, at 15 ms for each function.
        opl.CACHETIDY()

    def lay_table(self) -> None:
        game = self.game
        table = game.match.table
        game.screen.go_backstage()
        game.screen.frame("", results.stage(game))
        self.at_risk = -1
        self.stake()
        self.felt.draw()
        self.stock = table.stock
        self.felt.stock(table.stock)
        if table.turn.tries > 0:  # in the middle of a turn
            self.felt.dice(Move(table.turn.aside))
            self.felt.plate(table.turn.tries, table.turn.hand)
        self.roster.draw(self.felt.x + self.felt.width)

    def stake(self) -> None:
        """The title bar has the hand to beat and what it costs to fail, or else the mode."""
        game = self.game
        screen = game.screen
        table = game.match.table
        to_beat = Hand.NONE
        at_risk = 0
        if table.player != NOBODY and table.low != NOBODY:
            to_beat = table.seats[table.low].hand
            at_risk = table.stake(table.player)
            if table.seats[table.player].cards + at_risk == ALL_CARDS:
                at_risk = ALL_CARDS
        if to_beat == self.to_beat and at_risk == self.at_risk:
            return
        self.to_beat = to_beat
        self.at_risk = at_risk
        if to_beat == Hand.NONE:
            text = screen.label(Label.DEMO if game.demo else Label.NORMAL + game.match.mode)
        else:
            risk = Label.RISK_ROUND if at_risk == ALL_CARDS else Label.RISK_CARDS
            text = screen.label(Label.RISK_CARD if at_risk == 1 else risk)
            text = filled(text, text.find("#"), str(at_risk))
            text = filled(text, text.find("%"), str(to_beat.digits))
        game.psion.fill(screen.left, 0, STAKE_WIDTH + screen.left, TOP)
        game.psion.font(screen.body)
        game.psion.text(screen.left + 4, 11, text, Shade.WHITE)

    def go_on(self, tenths: int) -> None:
        """Wait at the table, with Enter if a human is still in the round."""
        if pace.asks(self.game) and not pace.unattended(self.game) and not self.game.skipping:
            self.wait(Label.ENTER_GOES_ON)
        else:
            pace.linger(self.game, tenths)

    def wait(self, button: Label) -> None:
        self.felt.lone_button(self.game.screen.label(button))
        while pace.wait_for_enter(self.game) != Key.ENTER:
            pass
        self.felt.clear_buttons()

    def throw(self) -> None:
        game = self.game
        turn = game.match.table.turn
        if turn.tries == 0:
            self.stake()
            if self.is_humans_turn and game.settings.on(Entry.REALMODE):
                self.felt.clear_buttons()
                declare_turn(game, self.felt)
                return
            self.begin_turn()
        thrown = turn.rolling
        self.referee.throw()
        self.felt.throw(thrown)
        self.felt.plate(turn.tries, turn.hand)

    def begin_turn(self) -> None:
        game = self.game
        self.pick_up()
        if self.is_humans_turn and pace.asks(game):
            prompt(game, Line.YOUR_TURN)
            self.wait(Label.THROW)
            game.skipping = False
            return
        if not self.is_humans_turn:
            self.felt.note(Label.KEY_ENDS_DEMO if game.demo else Label.N_SKIPS)
        game.tell(Line.THROWS, game.match.table.player, Mood.SMILING)

    def pick_up(self) -> None:
        turn = self.game.match.table.turn
        self.felt.dice(Move(turn.aside))
        self.felt.plate(turn.tries + 1, Hand.NONE)

    def computers_move(self) -> Move:
        game = self.game
        move = self.referee.computers_move()
        if move != Move.STOP:
            pace.linger(game, pace.GLANCE)
            if move.turns_sixes:
                game.tell(Line.TURNS_SIXES, game.match.table.player, Mood.WINKING)
            if move != game.match.table.turn.aside:
                self.felt.dice(move)
                pace.linger(game, pace.GLANCE)
        return move

    def end_turn(self, seat: int) -> None:
        game = self.game
        self.referee.end_turn()
        hand = game.match.table.seats[seat].hand
        self.roster.hand(seat)
        self.roster.mark(NOBODY)
        game.tell(Line.NUMBER + hand.kind, seat, MOOD_OF_KIND[hand.kind])
        game.speaker.call_hand(hand)
        pace.linger(game, pace.LOOK if hand.kind < Kind.JULE else pace.READ)
        self.roster.mark(game.match.table.player)

    def settle(self, high: int, low: int, stake: int) -> None:
        """The table goes on to the next bout at once, and the screen catches up."""
        game = self.game
        table = game.match.table
        roster = self.roster
        had_stock = self.stock > 0
        self.referee.settle()
        self.stake()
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
            game.screen.reveal()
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
            self.wait(Label.ENTER_GOES_ON)
        else:
            pace.linger(game, pace.READ)

    def keys(self) -> str:
        """What a screen of results waits for."""
        label = Label.KEY_ENDS_DEMO if self.game.demo else Label.ENTER_GOES_ON
        return self.game.screen.label(label)

    def study(self) -> int:
        """Wait at a screen of results. The last ones stay until a key is pressed."""
        game = self.game
        game.skipping = False
        if pace.asks(game) or (game.match.is_over and not game.demo):
            return pace.wait_for_enter(game)
        pace.linger(game, pace.STUDY)
        return Key.ENTER

    def results(self, out: int) -> None:
        """After a round, in which `out` may have dropped out."""
        game = self.game
        match = game.match
        results.draw_results(game, self.keys())
        best = results.leader(match.ranks())
        if match.is_over:
            game.tell(Line.SHARED_WIN if best == NOBODY else Line.WINS, best, Mood.WINKING)
            game.speaker.call(Call.WINNER)
        elif out != NOBODY:
            game.tell(Line.DROPS_OUT, out)
            game.speaker.call(Call.DROPS_OUT)
        elif match.played >= match.rounds:
            game.screen.say(Line.LEVEL, Mood.AMAZED)
            game.speaker.call(Call.LEVEL)
        elif best == NOBODY or match.is_knock_out:
            game.screen.say(Line.STILL_OPEN)
        else:
            game.tell(Line.LEADS, best)
        while self.study() != Key.ENTER:
            pass
        if game.settings.on(Entry.STATISTICS) and not game.skipping:
            all_matches = False
            while True:
                results.draw_statistics(game, all_matches)
                game.screen.say(Line.FIGURES if game.demo else Line.OTHER_FIGURES)
                if self.study() == Key.ENTER:
                    break
                all_matches = not all_matches

    def begin_draw(self) -> None:
        results.draw_tree(self.game, "" if self.picks() else self.keys())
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

    def enter(self, leaf: int) -> None:
        game = self.game
        self.referee.enter(self.pick() if self.picks() else self.referee.draw_player())
        for node in (leaf, leaf // 2):
            results.draw_node(game, node, game.match.tree[node], False)
        if not self.picks():
            pace.linger(game, pace.GLANCE)

    def pairing(self) -> None:
        game = self.game
        match = game.match
        results.draw_results(game, self.keys())
        rival = game.name(match.tree[2 * match.node + 1])
        game.tell(Line.NEXT_PAIR, match.tree[2 * match.node], more=rival)
        while self.study() != Key.ENTER:
            pass
