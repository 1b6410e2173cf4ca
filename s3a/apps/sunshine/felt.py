"""The left of the table: the stock, the dice box, the dice and the buttons."""

from dataclasses import dataclass
from enum import IntEnum

from rules.sunshine.hands import Hand
from rules.sunshine.turn import BIT, DICE, Move
from s3a import Align, Shade, Style
from s3a.apps.sunshine import sprites
from s3a.apps.sunshine.game import Game
from s3a.apps.sunshine.pace import next_frame
from s3a.apps.sunshine.screen import ROOM, TOP, Screen
from s3a.apps.sunshine.words import Entry, Label

STOCK_X = 9
STOCK_Y = 18
BOX_Y = 56
TRAY_Y = 18
PLATE_Y = 103
BUTTON_Y = 118
POURING = 3  # the frame of the dice box


class Button(IntEnum):
    THROW = 0
    STOP = 1
    TURN = 2
    HINT = 3


# Where each button begins, and where the last one ends: on the small screen, and on the wide.
BUTTON_EDGES = (3, 41, 75, 102, 120, 3, 55, 101, 137, 163)


def called(screen: Screen, hand: Hand) -> str:
    return screen.label(Label.NUMBER + hand.kind)


@dataclass
class Felt:
    game: Game
    x: int = 0
    width: int = 0
    size: int = 0  # of a die
    dice_x: int = 0
    pitch: int = 0
    loose_y: int = 0
    noted: bool = False  # a note stands in place of the buttons

    def draw(self) -> None:
        screen = self.game.screen
        self.x = screen.left
        self.width = 165 if screen.wide else 122
        self.size = 32 if screen.wide else 24
        self.pitch = 37 if screen.wide else 25
        self.dice_x = self.x + (50 if screen.wide else 43)
        self.loose_y = 59 if screen.wide else 63
        screen.psion.fill(self.x, TOP, self.width, ROOM, Shade.GREY)
        screen.psion.fill(self.x + self.width - 1, TOP, 1, ROOM)
        self.noted = False
        self.box(0)

    def box(self, frame: int) -> None:
        self.game.screen.blit(sprites.DICE_BOX, self.x + 1, BOX_Y, frame)

    def stock(self, cards: int) -> None:
        psion = self.game.psion
        screen = self.game.screen
        x = self.x + STOCK_X
        psion.fill(x - 4, STOCK_Y, 28, 36, Shade.GREY)
        for layer in range((cards + 4) // 5 - 1, -1, -1):
            screen.blit(sprites.CARD, x - 2 * layer, STOCK_Y + 2 * layer)
        if cards == 0:
            psion.box(x, STOCK_Y, 24, 32)
            return
        psion.fill(x + 3, STOCK_Y + 7, 18, 18)
        psion.font(screen.large, Style.BOLD)
        psion.text(x + 12, STOCK_Y + 20, str(cards), Shade.WHITE, Align.CENTRE)

    def put(self, face: int, x: int, y: int) -> None:
        screen = self.game.screen
        size = self.size
        top = sprites.DICE_32.top if screen.wide else sprites.DICE_24.top
        screen.psion.copy(screen.sprites, (face - 1) * size, top, size, size, x, y)

    def die(self, die: int, face: int, aside: bool) -> None:
        """Draw a die in the tray or on the felt; a face of 0 is in the dice box."""
        psion = self.game.psion
        x = self.dice_x + die * self.pitch
        psion.fill(x, TRAY_Y, self.size, self.loose_y + self.size - TRAY_Y, Shade.GREY)
        if not aside:
            psion.box(x + 1, TRAY_Y + 1, self.size - 2, self.size - 2, Shade.WHITE)
        if face > 0:
            self.put(face, x, TRAY_Y if aside else self.loose_y)

    def blank(self, die: int) -> None:
        """A real die whose face has not been entered."""
        psion = self.game.psion
        x = self.dice_x + die * self.pitch
        psion.fill(x, self.loose_y, self.size, self.size, Shade.WHITE)
        psion.box(x, self.loose_y, self.size, self.size)
        psion.font(self.game.screen.large)
        psion.text(x + self.size // 2, self.loose_y + self.size // 2 + 4, "?", align=Align.CENTRE)

    def dice(self, move: Move) -> None:
        """Draw the turn's dice as they would lie for `move`."""
        turn = self.game.match.table.turn
        turned = turn.turnable() if move.turns_sixes else 0
        for die in range(DICE):
            bit = BIT[die]
            face = 0 if turn.rolling & bit else 1 if turned & bit else turn.faces[die]
            self.die(die, face, move.keeps(die))

    def plate(self, tries: int, hand: Hand) -> None:
        """Say which try this is, and what it made if `hand` is one."""
        psion = self.game.psion
        screen = self.game.screen
        psion.font(screen.body)
        y = PLATE_Y + 10
        count = str(tries) if tries else "?"
        limit = self.game.match.table.turn.limit
        psion.text_box(self.x + 4, y, self.width - 6, f"{screen.label(Label.TRY)} {count}/{limit}")
        if hand != Hand.NONE:
            call = f"{called(screen, hand)} {hand.digits}"
            psion.text(self.x + self.width - 4, y, call, align=Align.RIGHT)

    def throw(self, thrown: int) -> None:
        """Shake the box and pour the dice out, which have already landed."""
        game = self.game
        turn = game.match.table.turn
        if game.settings.on(Entry.ANIMATE_BOX):
            for frame in (1, 2, 1):
                self.box(frame)
                next_frame(game)
            self.box(POURING)
        game.speaker.dice()
        if game.settings.on(Entry.ANIMATE_DICE):
            for frame in (2, 1):
                for die in range(DICE):
                    if thrown & BIT[die] and not game.hurried:
                        x = self.dice_x + die * self.pitch * (4 - frame) // 4
                        hop = 3 * frame if (die + frame) % 2 else -3
                        self.put((turn.faces[die] + 2 * frame) % 6 + 1, x, self.loose_y - hop)
                next_frame(game)
                width = 2 * self.pitch + self.size
                game.psion.fill(self.dice_x, self.loose_y - 6, width, self.size + 9, Shade.GREY)
        elif game.settings.on(Entry.ANIMATE_BOX):
            next_frame(game)
        for die in range(DICE):
            if thrown & BIT[die]:
                self.put(turn.faces[die], self.dice_x + die * self.pitch, self.loose_y)
        self.box(0)

    def clear_buttons(self) -> None:
        self.noted = False
        self.game.psion.fill(self.x + 3, BUTTON_Y, self.width - 5, 14, Shade.GREY)
        self.game.psion.pause(0)  # this answers the key that pressed one

    def note(self, label: Label) -> None:
        """Name a key while the computers play."""
        if not self.noted:
            screen = self.game.screen
            self.noted = True
            screen.psion.font(screen.small)
            text = screen.label(label)
            screen.psion.text_box(self.x + 3, BUTTON_Y + 10, self.width - 7, text, Align.CENTRE)

    def lone_button(self, text: str) -> None:
        screen = self.game.screen
        screen.psion.font(screen.body)
        screen.button(self.x + 3, BUTTON_Y, self.width - 7, text)
        screen.press(self.x + 3, BUTTON_Y, self.width - 7)

    def span(self, button: int) -> tuple[int, int]:
        """Where it begins, and its width."""
        at = button + (5 if self.game.screen.wide else 0)
        return self.x + BUTTON_EDGES[at], BUTTON_EDGES[at + 1] - BUTTON_EDGES[at] - 2

    def button(self, button: int, is_legal: bool) -> None:
        screen = self.game.screen
        x, width = self.span(button)
        ground = Shade.WHITE if is_legal else Shade.GREY
        text = screen.label(Label.THROW + button)
        screen.psion.font(screen.body)
        screen.button(x, BUTTON_Y, width, text, ground)

    def point(self, place: int, shown: bool) -> None:
        """Show or hide the cursor. The places are the dice, and then the buttons."""
        screen = self.game.screen
        if place >= DICE:
            x, width = self.span(place - DICE)
            screen.press(x, BUTTON_Y, width)
            return
        x = self.dice_x + place * self.pitch + self.size // 2 - 6
        y = self.loose_y + self.size + 3
        if shown:
            screen.blit(sprites.POINTER, x, y)
        else:
            screen.psion.fill(x, y, sprites.POINTER.width, sprites.POINTER.height, Shade.GREY)
