"""Airmail: ride the winds to catch letters, and dodge the crow."""

from dataclasses import dataclass

from flight import FULL_TANK, TALL, WIDE, Event, Flight, Sprite
from scores import LETTERS, Table

from s3a import Align, Key, Mode, Psion, Shade, Style

BALLOON, LETTER, CROW_RIGHT, CROW_LEFT = 0, 1, 2, 4  # columns of sprites.png
GAUGE = 30  # where the gas gauge starts


@dataclass
class View:
    psion: Psion
    font: int
    sky: int
    sprites: int

    def clear(self) -> None:
        self.psion.copy(self.sky, 0, 0, self.psion.width(), 160, 0, 0)

    def draw(self, column: int, x: int, y: int) -> None:
        self.psion.copy(self.sprites, column * WIDE, TALL, WIDE, TALL, x, y, Mode.CLEAR)
        self.psion.copy(self.sprites, column * WIDE, 0, WIDE, TALL, x, y, Mode.SET)

    def erase(self, sprite: Sprite) -> None:
        self.psion.copy(self.sky, sprite.x, sprite.y, WIDE, TALL, sprite.x, sprite.y)

    def cast(self, flight: Flight) -> None:
        self.draw(BALLOON, flight.balloon.x, flight.balloon.y)
        facing = CROW_RIGHT if flight.crow.speed > 0 else CROW_LEFT
        self.draw(facing + flight.gas // 2 % 2, flight.crow.x, flight.crow.y)

    def status(self, flight: Flight) -> None:
        self.psion.fill(GAUGE, 4, FULL_TANK // 2, 8, Shade.GREY)
        self.psion.fill(GAUGE, 4, flight.gas // 2, 8)
        self.psion.text_box(flight.width - 28, 12, 24, str(flight.score), Align.RIGHT)

    def scene(self, flight: Flight) -> None:
        self.clear()
        self.psion.text(4, 12, "Gas")
        self.psion.text(flight.width - 28, 12, "Letters", align=Align.RIGHT)
        self.status(flight)
        self.draw(LETTER, flight.letter.x, flight.letter.y)
        self.cast(flight)

    def title(self, table: Table) -> None:
        psion, middle = self.psion, self.psion.width() // 2
        self.clear()
        self.panel(8, 120, "A I R M A I L", "Enter flies, Space pauses")
        self.draw(BALLOON, middle - 66, 14)
        self.draw(LETTER, middle + 46, 14)
        psion.text(middle, 54, "Up and Down find a wind", align=Align.CENTRE)
        psion.fill(middle - 60, 61, 120, 46, Shade.GREY)
        if not table.entries:
            psion.text(middle, 88, "No flights yet", align=Align.CENTRE)
        for place, entry in enumerate(table.entries):
            psion.text(middle - 54, 74 + 14 * place, f"{place + 1}. {entry.name}")
            psion.text(middle + 54, 74 + 14 * place, str(entry.score), align=Align.RIGHT)

    def panel(self, top: int, height: int, title: str, footer: str) -> None:
        psion, middle = self.psion, self.psion.width() // 2
        psion.fill(middle - 82, top + 3, 170, height)
        psion.fill(middle - 85, top, 170, height, Shade.WHITE)
        psion.box(middle - 85, top, 170, height)
        psion.font(self.font, Style.DOUBLE_HEIGHT)
        psion.text(middle, top + 26, title, align=Align.CENTRE)
        psion.font(self.font)
        psion.text(middle, top + height - 7, footer, align=Align.CENTRE)


def fly(psion: Psion, view: View, flight: Flight) -> bool:
    """Play until the gas is gone, or Esc. False if the app must close."""
    view.scene(flight)
    psion.set_timer(1)
    while flight.gas > 0:
        key = psion.wait_key()
        match key:
            case Key.TIMER:
                tick(psion, view, flight)
            case Key.UP:
                flight.steer(-1)
            case Key.DOWN:
                flight.steer(1)
            case Key.SPACE | Key.BACKGROUND:
                view.panel(52, 50, "PAUSED", "Enter flies on, Esc lands")
                key = choice(psion)
                view.scene(flight)
                psion.set_timer(1)
        if key in (Key.ESC, Key.CLOSE):
            return key == Key.ESC
    return True


def tick(psion: Psion, view: View, flight: Flight) -> None:
    """There is time for about eight copies, so only what has changed is drawn."""
    view.erase(flight.balloon)
    view.erase(flight.crow)
    letter = flight.letter
    scuffed = overlap(letter, flight.balloon) or overlap(letter, flight.crow)
    event = flight.tick()
    if event is Event.LETTER:
        view.erase(letter)
    if scuffed or event is Event.LETTER:
        view.draw(LETTER, flight.letter.x, flight.letter.y)
    view.cast(flight)
    if event is Event.NOTHING:
        psion.fill(GAUGE + flight.gas // 2, 4, 1, 8, Shade.GREY)
        return
    view.status(flight)
    psion.trace(f"{event.name} {flight.score} {flight.gas}")
    psion.beep(1568 if event is Event.LETTER else 220, 3)  # play_sound would slow the drawing


def overlap(one: Sprite, other: Sprite) -> bool:
    return abs(one.x - other.x) < WIDE and abs(one.y - other.y) < TALL


def choice(psion: Psion) -> int:
    """Stop the clock until Enter, Esc or the order to close."""
    psion.set_timer(0)
    while (key := psion.wait_key()) not in (Key.ENTER, Key.ESC, Key.CLOSE):
        pass
    return key


def ask_name(psion: Psion) -> str:
    psion.dialog("One of the best flights!", LETTERS)
    name = psion.dialog_edit("Pilot", "")
    return (psion.field_text(name).strip() if psion.show_dialog() else "") or "Pilot"


def main(psion: Psion) -> None:
    font = psion.load_font("airmail")
    view = View(psion, font, psion.load_picture("sky"), psion.load_picture("sprites"))
    table = Table(psion)
    if table.trouble:
        psion.alert("The scores could not be read")
    luck = psion.seed()
    view.title(table)
    while choice(psion) == Key.ENTER:
        flight = Flight(psion.width(), luck)
        if not fly(psion, view, flight):
            return
        luck = flight.luck
        view.panel(52, 50, f"{flight.score} DELIVERED", "Press Enter")
        if not psion.play_sound("horn"):
            psion.beep(784, 8)
        if choice(psion) == Key.CLOSE:
            return
        if table.admits(flight.score):
            view.clear()
            table.add(flight.score, ask_name(psion))
            if not table.save():
                psion.alert("The scores could not be saved", "Is the disk full?")
        view.title(table)
