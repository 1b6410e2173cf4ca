"""A round: bouts are played and settled until one player holds all the cards."""

from dataclasses import dataclass, field

from rules.errors import IllegalMove
from rules.sunshine.hands import ALL_CARDS, GAME_OVER, Hand
from rules.sunshine.turn import MOST_TRIES, Turn

SEATS = 8
NOBODY = -1


@dataclass
class Seat:
    playing: bool = False  # in this round, and has not got rid of the cards
    cards: int = 0
    hand: Hand = Hand.NONE  # of this bout
    tries: int = 0
    plus: int = 0
    minus: int = 0

    @property
    def points(self) -> int:
        return self.plus - self.minus


@dataclass
class Table:
    """All that a player can see."""

    seats: list[Seat] = field(default_factory=lambda: [Seat() for _ in range(SEATS)])
    turn: Turn = field(default_factory=Turn)
    stock: int = ALL_CARDS
    starter: int = 0  # of this bout, or of the next once this one is settled
    player: int = NOBODY  # whose turn it is; NOBODY when all have had theirs
    to_come: int = 0  # players after this one
    high: int = NOBODY  # so far
    low: int = NOBODY
    loser: int = NOBODY  # of the round, once it is over

    def begin_round(self) -> None:
        """Put all cards in the stock. The seats that are `playing` take part."""
        self.stock = ALL_CARDS
        self.loser = NOBODY
        for seat in self.seats:
            seat.cards = 0
        self.begin_bout()

    def begin_bout(self) -> None:
        self.to_come = -1
        for seat in self.seats:
            seat.hand = Hand.NONE
            seat.tries = 0
            if seat.playing:
                self.to_come += 1
        self.starter = self.playing_from(self.starter)
        self.player = self.starter
        self.high = NOBODY
        self.low = NOBODY
        self.turn.begin(MOST_TRIES)

    def playing_from(self, first: int) -> int:
        """The first seat that plays, going round from `first`."""
        for step in range(SEATS):
            if self.seats[(first + step) % SEATS].playing:
                return (first + step) % SEATS
        raise IllegalMove("nobody is playing")

    def end_turn(self) -> None:
        """Note the player's hand, and pass the dice on. Of equal hands the earlier is better."""
        if self.player == NOBODY or not self.turn.is_over:
            raise IllegalMove("the turn is not over")
        hand = self.turn.hand
        self.seats[self.player].hand = hand
        self.seats[self.player].tries = self.turn.tries
        if self.high == NOBODY or hand > self.seats[self.high].hand:
            self.high = self.player
        if self.low == NOBODY or hand <= self.seats[self.low].hand:
            self.low = self.player
        if self.to_come == 0:
            self.player = NOBODY
        else:
            self.to_come -= 1
            self.player = self.playing_from(self.player + 1)
            self.turn.begin(self.seats[self.starter].tries)

    def stake(self, low: int) -> int:
        """The cards that the seat `low` takes, if it is low and the high hand stays as it is."""
        high = self.seats[self.high]
        if high.hand == GAME_OVER:
            return ALL_CARDS - self.seats[low].cards
        return min(high.hand.cards, self.stock if self.stock > 0 else high.cards)

    def settle(self) -> None:
        """Give low the cards and both their points; then the next bout begins, if there is one."""
        if self.player != NOBODY or self.loser != NOBODY or self.high == NOBODY:
            raise IllegalMove("there is no finished bout to settle")
        high = self.seats[self.high]
        low = self.seats[self.low]
        high.plus += high.hand.cards
        low.minus += high.hand.cards
        stake = self.stake(self.low)
        if high.hand == GAME_OVER:
            self.stock = 0
            for seat in self.seats:
                seat.cards = 0
            low.cards = ALL_CARDS
        elif self.stock > 0:
            self.stock -= stake
            low.cards += stake
        else:
            high.cards -= stake
            low.cards += stake
        if self.stock == 0:
            for seat in self.seats:
                seat.playing = seat.cards > 0
        self.starter = self.low
        if low.cards == ALL_CARDS:
            self.loser = self.low
        else:
            self.begin_bout()
