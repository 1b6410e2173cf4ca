"""The right of the table: each player's name, hand, tries, cards and points."""

from dataclasses import dataclass, field
from typing import Annotated

from rules.sunshine.hands import ALL_CARDS, Hand
from rules.sunshine.table import NOBODY, SEATS
from rules.sunshine.turn import DICE
from s3a import Align, Capacity, Shade
from s3a.apps.sunshine import sprites
from s3a.apps.sunshine.felt import called
from s3a.apps.sunshine.game import Game
from s3a.apps.sunshine.results import signed
from s3a.apps.sunshine.screen import ROOM, TOP
from s3a.apps.sunshine.words import Label


@dataclass(frozen=True)
class Row:
    """Where things are in a player's row, from its corner. A `call_x` of 0 leaves the call out."""

    height: int
    name_width: int
    die: int  # its size; 0 where there is room only for the digits
    dice_x: int
    dice_y: int
    fan_x: int
    fan_y: int
    fan_step: int  # 0 shows one card for all
    count_x: int  # the right end, as for the points
    points_x: int
    call_x: int


_SMALL_2 = Row(53, 68, 24, 11, 15, 11, 42, 5, 116, 116, 0)
_SMALL_4 = Row(26, 68, 12, 10, 14, 52, 14, 3, 116, 116, 0)
_SMALL_8 = Row(13, 50, 0, 59, 1, 79, 1, 0, 99, 118, 0)
_WIDE_3 = Row(37, 68, 24, 11, 13, 104, 19, 5, 200, 222, 104)
_WIDE_4 = Row(29, 68, 16, 11, 13, 104, 16, 5, 200, 222, 104)
_WIDE_8 = Row(13, 68, 12, 80, 1, 125, 1, 3, 191, 222, 0)
ROWS = (_SMALL_2, _SMALL_4, _SMALL_4, _SMALL_8, _WIDE_3, _WIDE_3, _WIDE_4, _WIDE_8)
"""For 2, 3, 4 and more players on the small screen, and then on the wide."""


@dataclass
class Roster:
    game: Game
    x: int = 0
    layout: int = 0  # of ROWS
    font: int = 0
    points_word: Annotated[str, Capacity(4)] = ""
    tops: list[int] = field(default_factory=lambda: [0] * SEATS)
    # What is on the screen, which trails the table while cards fly.
    cards: list[int] = field(default_factory=lambda: [0] * SEATS)
    lit: int = NOBODY
    high: int = NOBODY
    low: int = NOBODY

    def draw(self, x: int) -> None:
        """Everything, backstage."""
        game = self.game
        screen = game.screen
        match = game.match
        count = sum(standing.active for standing in match.standings)
        self.x = x
        self.points_word = screen.label(Label.POINTS_SHORT)
        self.layout = min(count, 5) - 2 + (4 if screen.wide else 0)
        self.font = screen.large if screen.wide or count <= 4 else screen.small
        self.lit = self.high = self.low = NOBODY
        pitch = ROOM // count
        y = TOP
        is_blank = False  # the row above shows a player with no hand and no cards
        for seat in range(match.players):
            if match.standings[seat].active:
                player = match.table.seats[seat]
                self.tops[seat] = y + (pitch - 1 - ROWS[self.layout].height) // 2
                follows_blank = is_blank
                is_blank = player.playing and player.hand == Hand.NONE and player.cards == 0
                if is_blank and follows_blank:  # a copy takes a fifth of the time
                    self.cards[seat] = 0
                    game.psion.copy(screen.page_sheet, x, y - pitch, screen.width - x, pitch, x, y)
                else:
                    self.hand(seat)
                    self.hold(seat, player.cards)
                y += pitch
        self._label_rows(pitch)
        self.mark(match.table.player)

    def _label_rows(self, pitch: int) -> None:
        game = self.game
        y = TOP
        for seat in range(game.match.players):
            if game.match.standings[seat].active:
                if y > TOP:
                    game.psion.line(self.x, y - 1, game.screen.width, y - 1, Shade.GREY)
                y += pitch
                game.psion.font(self.font)
                game.psion.text(self.x + 10, self.tops[seat] + 10, game.name(seat))
                self.points(seat)

    def hand(self, seat: int) -> None:
        """The hand and its tries; empty places if it is to come; nothing for one who sits out."""
        psion = self.game.psion
        screen = self.game.screen
        player = self.game.match.table.seats[seat]
        row = ROWS[self.layout]
        size = row.die
        x = self.x + row.dice_x
        top = self.tops[seat]
        y = top + row.dice_y
        if not size:
            self.digits(seat, x, y)
            return
        if player.hand == Hand.NONE:
            psion.fill(x, y, 3 * size + 4, size, Shade.WHITE)
            if player.playing:
                for die in range(DICE):
                    psion.box(x + die * size, y + 1, size - 1, size - 1, Shade.GREY)
            if row.call_x:
                psion.fill(self.x + row.call_x, top, 64, 13, Shade.WHITE)
            return
        dice = sprites.DICE_12 if size == 12 else sprites.DICE_16 if size == 16 else sprites.DICE_24
        screen.hand(dice, player.hand.digits, x, y)
        screen.blit(sprites.TRIES, x + 3 * size, y + size - 12, player.tries - 1)
        if row.call_x:
            psion.font(self.font)
            psion.text(self.x + row.call_x, top + 10, called(screen, player.hand))

    def digits(self, seat: int, x: int, y: int) -> None:
        psion = self.game.psion
        screen = self.game.screen
        player = self.game.match.table.seats[seat]
        psion.font(screen.small)
        if player.hand == Hand.NONE:
            psion.fill(x, y, 20, 12, Shade.WHITE)
            if player.playing:
                psion.text(x + 3, y + 9, "...")
        else:
            psion.text_box(x, y + 9, 15, str(player.hand.digits))
            screen.blit(sprites.TRIES, x + 15, y, player.tries - 1)

    def hold(self, seat: int, cards: int) -> None:
        psion = self.game.psion
        screen = self.game.screen
        row = ROWS[self.layout]
        self.cards[seat] = cards
        x = self.x + row.fan_x
        y = self.tops[seat] + row.fan_y
        psion.fill(x, y, row.count_x - row.fan_x, 11, Shade.WHITE)
        fan = sprites.LOOSE_FAN if row.fan_step == 5 else sprites.TIGHT_FAN
        psion.box(x, y, fan.width if row.fan_step else 9, 11, Shade.GREY)
        if cards > 0:
            hidden = (ALL_CARDS - cards) * row.fan_step if row.fan_step else fan.width - 9
            psion.copy(screen.sprites, fan.left + hidden, fan.top, fan.width - hidden, 11, x, y)
            psion.font(screen.body)
            psion.text(self.x + row.count_x, y + 9, str(cards), align=Align.RIGHT)

    def points(self, seat: int) -> None:
        psion = self.game.psion
        row = ROWS[self.layout]
        points = signed(self.game.match.table.seats[seat].points)
        width = row.points_x - row.count_x
        if row.height > 13:
            points = f"{points} {self.points_word}"
            width = 40
        psion.font(self.game.screen.small)
        x = self.x + row.points_x - width
        psion.text_box(x, self.tops[seat] + 10, width, points, Align.RIGHT)

    def mark(self, player: int) -> None:
        """Show whose turn it is, and who is high and low."""
        psion = self.game.psion
        table = self.game.match.table
        for seat in (self.high, self.low):
            if seat != NOBODY:
                psion.fill(self.x + 1, self.tops[seat] + 3, 7, 7, Shade.WHITE)
        self.high = table.high
        self.low = table.low
        if table.low != NOBODY:
            self.game.screen.blit(sprites.LOW, self.x + 1, self.tops[table.low] + 3)
            self.game.screen.blit(sprites.HIGH, self.x + 1, self.tops[table.high] + 3)
        for seat in (self.lit, player):
            if seat != NOBODY:
                psion.invert(self.x + 8, self.tops[seat], ROWS[self.layout].name_width, 13)
        self.lit = player
