"""A match: who plays each round, who drops out, and who wins."""

from dataclasses import dataclass, field
from enum import IntEnum
from typing import Annotated

from opl_export.portable import Capacity, Long
from rules.errors import IllegalMove
from rules.sunshine.table import NOBODY, SEATS, Table

FEWEST_PLAYERS = 2
MOST_ROUNDS = 9
_LOSS_WEIGHT = 2**16
_PLACE_WEIGHT = 2**27


class GameMode(IntEnum):
    NORMAL = 0
    RANDOM = 1
    TABLEAU = 2
    POINTS = 3
    LAST = 4


@dataclass
class Standing:
    active: bool = False  # takes part in the present stage, pairing or play-off
    took_part: bool = False  # in the round that began last
    losses: int = 0  # rounds, in the match
    stage_losses: int = 0
    place: int = 0  # from 1; 0 while still in the match


@dataclass
class Match:
    """After `begin`, a knock-out wants each player to `enter`. Then `begin_round` and `end_round`
    go round the play at the `table`, until the match `is_over`.

    The knock-out `tree` is a heap: node 1 is the winner, and node n is played for by the nodes
    2n and 2n + 1. Its leaves start at `leaves`.
    """

    table: Table = field(default_factory=Table)
    standings: list[Standing] = field(default_factory=lambda: [Standing() for _ in range(SEATS)])
    tree: list[int] = field(default_factory=lambda: [NOBODY] * (2 * SEATS))
    mode: GameMode = GameMode.NORMAL
    players: int = FEWEST_PLAYERS
    rounds: int = 1
    played: int = 0  # rounds of the present stage
    left: int = 0  # players still in the match
    entered: int = 0  # players who have their leaf of the tree
    node: int = 0  # of the tree, that is being played for

    def begin(self, mode: GameMode, players: int, rounds: int, starter: int) -> None:
        """The very first `starter` is drawn by the caller."""
        if not FEWEST_PLAYERS <= players <= SEATS or not 1 <= rounds <= MOST_ROUNDS:
            raise IllegalMove("a match has 2 to 8 players and 1 to 9 rounds")
        self.mode = mode
        self.players = players
        self.rounds = 1 if mode == GameMode.LAST else rounds
        self.left = players
        self.entered = 0 if self.is_knock_out else players
        self.table.starter = starter
        for node in range(2 * SEATS):
            self.tree[node] = NOBODY
        for player in range(SEATS):
            self.standings[player].losses = 0
            self.standings[player].place = 0
            self.table.seats[player].plus = 0
            self.table.seats[player].minus = 0
        self._begin_stage()

    @property
    def is_over(self) -> bool:
        return self.left == 0

    @property
    def is_knock_out(self) -> bool:
        return self.mode == GameMode.RANDOM or self.mode == GameMode.TABLEAU

    @property
    def leaves(self) -> int:
        return 8 if self.players > 4 else 4 if self.players > 2 else 2

    def next_leaf(self) -> int:
        """Where the next player to enter goes. The first pairs are full; the rest are byes."""
        paired = 2 * self.players - self.leaves
        return self.leaves + self.entered + max(0, self.entered - paired)

    def has_entered(self, player: int) -> bool:
        return player in self.tree

    def enter(self, player: int) -> None:
        """Give a player, drawn or chosen, the next leaf of the tree."""
        if self.entered == self.players or not 0 <= player < self.players:
            raise IllegalMove("there is no such player to enter")
        if self.has_entered(player):
            raise IllegalMove("the player is in the tree already")
        leaf = self.next_leaf()
        self.tree[leaf] = player
        if self.entered >= 2 * self.players - self.leaves:
            self.tree[leaf // 2] = player
        self.entered += 1
        if self.entered == self.players:
            self._begin_stage()

    def begin_round(self) -> None:
        if self.is_over or self.entered < self.players:
            raise IllegalMove("the match is over, or its tree is not full")
        for player in range(SEATS):
            seat = self.table.seats[player]
            standing = self.standings[player]
            seat.playing = standing.took_part = standing.active
            if self.mode == GameMode.POINTS and seat.playing and self._scores_restart():
                seat.plus = 0
                seat.minus = 0
        self.table.begin_round()

    def end_round(self) -> int:
        """Book the round's loser. Gives the player who drops out, or NOBODY."""
        loser = self.table.loser
        if loser == NOBODY:
            raise IllegalMove("the round is not over")
        self.table.loser = NOBODY
        self.table.high = NOBODY
        self.standings[loser].losses += 1
        self.standings[loser].stage_losses += 1
        self.played += 1
        if self.played < self.rounds:
            return NOBODY
        if self.mode == GameMode.NORMAL:
            self._place_all()
            return NOBODY
        out = self._worst()
        if out != NOBODY:
            self._drop(out)
        return out

    def ranks(self) -> Annotated[list[int], Capacity(SEATS)]:
        """Each player's, from 1. Equals share a rank."""
        keys: Annotated[list[Long], Capacity(SEATS)] = [
            self._sort_key(player) for player in range(self.players)
        ]
        return [1 + sum(other < key for other in keys) for key in keys]

    def _sort_key(self, player: int) -> Long:
        """The less, the better: the place if there is one, and else losses and then points."""
        standing = self.standings[player]
        if standing.place > 0:
            return Long(standing.place) * _PLACE_WEIGHT
        losses = 0 if self.mode == GameMode.POINTS else standing.losses
        return Long(losses) * _LOSS_WEIGHT - self.table.seats[player].points

    def _scores_restart(self) -> bool:
        """They do with each stage, and with each round of a play-off."""
        return self.played == 0 or self.played >= self.rounds

    def _begin_stage(self) -> None:
        self.played = 0
        self.node = self._open_node() if self.is_knock_out else 0
        for player in range(SEATS):
            standing = self.standings[player]
            standing.stage_losses = 0
            if self.node > 0:
                pair = 2 * self.node
                standing.active = self.tree[pair] == player or self.tree[pair + 1] == player
            else:
                standing.active = player < self.players and standing.place == 0

    def _open_node(self) -> int:
        """The first undecided pairing of the earliest stage."""
        first = self.leaves // 2
        while first > 0:
            for node in range(first, 2 * first):
                if self.tree[node] == NOBODY:
                    return node
            first //= 2
        return 0

    def _badness(self, player: int) -> int:
        if self.mode == GameMode.POINTS:
            return -self.table.seats[player].points
        return self.standings[player].stage_losses

    def _worst(self) -> int:
        """Leave only the worst players active. Gives NOBODY if that is more than one."""
        most = max(self._badness(one) for one in range(self.players) if self.standings[one].active)
        worst = NOBODY
        level = 0
        for player in range(self.players):
            if self.standings[player].active and self._badness(player) == most:
                worst = player
                level += 1
            else:
                self.standings[player].active = False
        return worst if level == 1 else NOBODY

    def _drop(self, out: int) -> None:
        self.standings[out].place = self.left
        if self.is_knock_out:
            pair = 2 * self.node
            self.tree[self.node] = self.tree[pair] + self.tree[pair + 1] - out
            # The losers of one stage share a place.
            self.standings[out].place = 5 if self.node > 3 else 3 if self.node > 1 else 2
        self.left -= 1
        if self.left > 1:
            self._begin_stage()
            return
        self.left = 0
        for player in range(self.players):
            self.standings[player].place = max(1, self.standings[player].place)

    def _place_all(self) -> None:
        for player, rank in enumerate(self.ranks()):
            self.standings[player].place = rank
        self.left = 0
