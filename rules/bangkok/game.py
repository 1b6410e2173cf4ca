"""A game: whose turn it is, the scores, and who loses."""

from dataclasses import dataclass, field
from typing import Annotated

from opl_export.portable import Capacity
from rules.bangkok.turn import Stage, Turn
from rules.errors import IllegalMove

MOST_PLAYERS = 5
USUAL_END_SCORE = 51
LOWEST_END_SCORE = 10
HIGHEST_END_SCORE = 100


@dataclass
class Game:
    players: int = 2
    end_score: int = USUAL_END_SCORE
    seat: int = 0  # whose turn it is
    turns: int = field(default=0, init=False)  # how many have been settled
    scores: Annotated[list[int], Capacity(MOST_PLAYERS)] = field(default_factory=list, init=False)
    turn: Turn = field(default_factory=Turn, init=False)

    def __post_init__(self) -> None:
        self.begin(self.players, self.end_score, self.seat)

    def begin(self, players: int, end_score: int, seat: int = 0) -> None:
        """Start afresh."""
        if not 0 <= seat < players <= MOST_PLAYERS:
            raise ValueError("a game has 1 to 5 players, and one of them starts")
        if not LOWEST_END_SCORE <= end_score <= HIGHEST_END_SCORE:
            raise ValueError("the end score is 10 to 100")
        self.players = players
        self.end_score = end_score
        self.seat = seat
        self.turns = 0
        self.scores.clear()
        for _ in range(players):
            self.scores.append(0)
        self.turn.begin()

    @property
    def worst(self) -> int:
        """The first seat with the highest score."""
        worst = 0
        for seat, score in enumerate(self.scores):
            if score > self.scores[worst]:
                worst = seat
        return worst

    @property
    def is_over(self) -> bool:
        return self.scores[self.worst] >= self.end_score

    def has_lost(self, seat: int) -> bool:
        return self.is_over and self.scores[seat] == self.scores[self.worst]

    def charge(self, seat: int) -> int:
        """What the turn, once over, costs `seat`."""
        return self.turn.points if (seat == self.seat) == (self.turn.bonus == 0) else 0

    def settle(self) -> None:
        """Score the turn and pass the dice on."""
        if self.turn.stage != Stage.OVER or self.is_over:
            raise IllegalMove("only a finished turn of an unfinished game can be scored")
        for seat in range(self.players):
            self.scores[seat] += self.charge(seat)
        self.turns += 1
        self.turn.begin()
        # The loser starts a rematch.
        self.seat = self.worst if self.is_over else (self.seat + 1) % self.players
