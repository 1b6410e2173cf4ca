"""Draws the table and the end of a game."""

from dataclasses import dataclass

from rules.bangkok.turn import DICE, TARGET, Stage
from rules.dice import FACES
from s3a import SCREEN, Align, Mode, Psion, Shade, Style
from s3a.apps.bangkok.layout import (
    BONUS_ROW,
    DICE_ROW,
    FIGURE_HEIGHT,
    FIGURE_WIDTH,
    FIGURES_ROW,
    HEIGHT,
    KEPT_ROW,
    PLATE_HEIGHT,
    PLATE_WIDTH,
    TUMBLES,
    Layout,
)
from s3a.apps.bangkok.memory import Memory
from s3a.apps.kit.names import Name

LIFTED = -1
GAUGE = 74
MESSAGE_WIDTH = 184
NEED_WIDTH = 100
ASCENT, LINE, TWO_DIGITS = 10, 12, 12  # of the font, in pixels


@dataclass
class Table:
    psion: Psion
    memory: Memory
    layout: Layout
    font: int
    picture: int = 0
    prompts: int = 0  # a hidden window with both, since a copy is quicker than letters
    prompted: Name = ""  # whose they are
    counts_down: bool = False  # the caption says how much is lacking
    finger: int = LIFTED  # the die that it points at

    def load(self) -> None:
        psion = self.psion
        if not self.picture:
            self.prompts = psion.create_window(0, 0, MESSAGE_WIDTH, 2 * LINE, False)
            psion.font(self.font)
            psion.text_box(0, ASCENT, MESSAGE_WIDTH, "Another die, or Space to roll", Align.CENTRE)
            psion.use(SCREEN)
            self.picture = psion.load_picture(f"table{psion.width()}")

    def draw(self) -> None:
        """Everything, as the game stands."""
        psion = self.psion
        game = self.memory.game
        turn = game.turn
        self.load()
        self.finger = LIFTED
        self.counts_down = False
        psion.font(self.font)
        self.restore(0, 0, psion.width(), HEIGHT)
        for seat in range(game.players):
            self.plate(seat, seat == game.seat)
        right = self.layout.kept_x - 8
        psion.text(right, self.layout.caption_y, f"Ends at {game.end_score}", align=Align.RIGHT)
        if turn.stage != Stage.FIRST_ROLL:
            self.dice()
        for slot in range(len(turn.aside)):
            self.slot(slot)
        self.total(len(turn.aside))

    def clear(self) -> None:
        """Empty the scoring area, and its total."""
        layout = self.layout
        self.restore(layout.kept_x, layout.kept_y, 2 * layout.kept + 1, 3 * layout.kept + 2)
        y = layout.dice_y + layout.die + layout.finger - layout.kept
        self.restore(layout.kept_x - layout.kept - 9, y, layout.kept, layout.kept)  # a bonus die
        self.total(0)

    def ending(self, headline: str, moral: str) -> None:
        psion = self.psion
        layout = self.layout
        psion.show_picture(f"end{psion.width()}", layout.felt_x, layout.end_y)
        x = (layout.felt_x + psion.width()) // 2
        psion.font(self.font, Style.BOLD)
        psion.text(x, layout.verdict_y, headline, Shade.BLACK, Align.CENTRE)
        psion.font(self.font)
        psion.text(x, layout.verdict_y + 12, moral, Shade.BLACK, Align.CENTRE)

    def restore(self, x: int, y: int, width: int, height: int) -> None:
        self.psion.copy(self.picture, x, y, width, height, x, y)

    def part(self, row: int, column: int, size: int, x: int, y: int) -> None:
        self.psion.copy(self.picture, column * size, row, size, size, x, y)

    def figures(self, number: int, right: int, y: int, mode: Mode) -> None:
        while True:
            assert number >= 0  # so the device can divide in its own way
            right -= FIGURE_WIDTH
            left = number % 10 * FIGURE_WIDTH
            self.psion.copy(
                self.picture, left, FIGURES_ROW, FIGURE_WIDTH, FIGURE_HEIGHT, right, y, mode
            )
            number //= 10
            if not number:
                return

    def say(self, text: str) -> None:
        x = self.layout.centre - MESSAGE_WIDTH // 2
        self.psion.text_box(x, self.layout.message_y, MESSAGE_WIDTH, text, Align.CENTRE)

    def address(self, name: Name) -> None:
        """Make the prompts ready for a player."""
        if name != self.prompted:
            self.prompted = name
            self.psion.use(self.prompts)
            text = f"{name}, move a die aside"
            self.psion.text_box(0, LINE + ASCENT, MESSAGE_WIDTH, text, Align.CENTRE)
            self.psion.use(SCREEN)

    def prompt(self, must_keep: bool) -> None:
        x = self.layout.centre - MESSAGE_WIDTH // 2
        y = self.layout.message_y - ASCENT
        self.psion.copy(self.prompts, 0, LINE if must_keep else 0, MESSAGE_WIDTH, LINE, x, y)

    def plate_x(self, seat: int) -> int:
        return 4 + seat % self.layout.columns * (PLATE_WIDTH + 4)

    def plate_y(self, seat: int) -> int:
        return self.layout.plates_y + seat // self.layout.columns * self.layout.plate_pitch

    def plate(self, seat: int, has_dice: bool) -> None:
        """A name, a score, and a gauge that fills towards the end score."""
        psion = self.psion
        game = self.memory.game
        x = self.plate_x(seat)
        y = self.plate_y(seat)
        score = game.scores[seat]
        psion.fill(x, y, PLATE_WIDTH, PLATE_HEIGHT, Shade.WHITE)
        psion.box(x, y, PLATE_WIDTH, PLATE_HEIGHT)
        if has_dice:
            psion.fill(x, y, 4, PLATE_HEIGHT)
            psion.font(self.font, Style.BOLD_ITALIC)
        psion.text(x + 6, y + 11, self.memory.name(seat))
        psion.font(self.font)
        psion.fill(x + 6, y + 14, GAUGE, 3, Shade.GREY)
        psion.fill(x + 6, y + 14, min(score * GAUGE // game.end_score, GAUGE), 3)
        self.figures(score, x + PLATE_WIDTH - 2, y + 3, Mode.SET)

    def flash(self, seat: int) -> None:
        self.psion.invert(
            self.plate_x(seat) + 1, self.plate_y(seat) + 1, PLATE_WIDTH - 2, PLATE_HEIGHT - 2
        )

    def die_x(self, die: int) -> int:
        return self.layout.felt_x + 3 + die * (self.layout.die + 3)

    def dice(self, tumble: int = 0) -> None:
        """Those of the last roll; in the air, if `tumble` counts frames."""
        turn = self.memory.game.turn
        for die in range(DICE):
            if turn.was_rolled(die):
                column = FACES + (die + tumble) % TUMBLES if tumble else turn.faces[die] - 1
                self.die(die, column)

    def die(self, die: int, column: int) -> None:
        self.part(DICE_ROW, column, self.layout.die, self.die_x(die), self.layout.dice_y)

    def slot(self, slot: int) -> None:
        """One place of the scoring area; its die leaves the felt, and so does a finger at it."""
        layout = self.layout
        turn = self.memory.game.turn
        x = layout.kept_x + slot % 2 * (layout.kept + 1)
        y = layout.kept_y + slot // 2 * (layout.kept + 1)
        if slot < len(turn.aside):
            die = turn.aside[slot]
            height = layout.die
            if die == self.finger:  # one copy takes both away
                height += layout.finger
                self.finger = LIFTED
            self.restore(self.die_x(die), layout.dice_y, layout.die, height)
            self.part(KEPT_ROW, turn.faces[die] - 1, layout.kept, x, y)
        else:
            self.restore(x, y, layout.kept, layout.kept)

    def total(self, slots: int) -> None:
        """For so many dice in the scoring area: the black box, what is lacking, the bonus die."""
        layout = self.layout
        turn = self.memory.game.turn
        size = layout.kept
        total = turn.bonus * (slots + 1) if turn.bonus else turn.total
        x = layout.felt_x + 5
        if turn.bonus or total >= TARGET:
            self.counts_down = False
            caption = "Bonus" if turn.bonus else f"{TARGET} reached"
            self.psion.text_box(x, layout.caption_y, NEED_WIDTH, caption)
        else:
            if not self.counts_down:
                self.counts_down = True
                caption = f" more for {TARGET}"
                self.psion.text_box(
                    x + TWO_DIGITS, layout.caption_y, NEED_WIDTH - TWO_DIGITS, caption
                )
            self.psion.text_box(x, layout.caption_y, TWO_DIGITS, f"{TARGET - total}", Align.RIGHT)
        self.restore(layout.kept_x, layout.total_y, 2 * size, FIGURE_HEIGHT)
        right = layout.kept_x + size + (11 if total > 9 else 6)
        self.figures(total, right, layout.total_y, Mode.CLEAR)
        if turn.bonus or turn.stage == Stage.BONUS_DUE:
            face = turn.bonus or total - TARGET
            y = layout.dice_y + layout.die + layout.finger - size
            self.part(BONUS_ROW, face - 1, size, layout.kept_x - size - 9, y)

    def lift_finger(self) -> None:
        layout = self.layout
        if self.finger != LIFTED:
            y = layout.dice_y + layout.die
            self.restore(self.die_x(self.finger), y, layout.finger, layout.finger)
            self.finger = LIFTED

    def point(self, die: int) -> None:
        layout = self.layout
        size = layout.finger
        y = layout.dice_y + layout.die
        self.lift_finger()
        self.psion.copy(self.picture, FACES * layout.kept, KEPT_ROW, size, size, self.die_x(die), y)
        self.finger = die
