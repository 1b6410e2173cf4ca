"""Cards laid over the table: help, the hint and the statistics."""

from dataclasses import dataclass

from rules.bangkok.players import aim, choose, odds
from rules.bangkok.turn import TARGET
from rules.levels import Level
from s3a import Align, Key, Long, Psion, Shade
from s3a.apps.bangkok.layout import FIGURES_ROW, HEIGHT, HINT_DICE_X, HINT_DIE
from s3a.apps.bangkok.table import Table
from s3a.apps.bangkok.texts import HALVES, PAGE_COUNT, TITLES

PAGE_WIDTH = 240
MARGIN = 9
COLUMN = 80  # the second of a page


@dataclass
class Pages:
    psion: Psion
    table: Table
    window: int = 0
    below: int = 0
    key: int = 0  # that put the last card away

    def show_help(self, page: int) -> None:
        """Leaf through the pages, two at a time where they fit."""
        psion = self.psion
        across = psion.width() // PAGE_WIDTH
        page -= page % across
        self.key = 0
        while 0 <= page < PAGE_COUNT and self.key != Key.ESC and self.key != Key.CLOSE:
            self._open(0, across * PAGE_WIDTH)
            for column in range(across):
                self._page(page + column, column * PAGE_WIDTH)
            self._show()
            page += -across if self.key == Key.LEFT or self.key == Key.UP else across
        self._close()

    def _page(self, page: int, x: int) -> None:
        psion = self.psion
        self._frame(x, PAGE_WIDTH, TITLES[page], f"{page + 1}/{PAGE_COUNT}   Enter: next")
        y = 30
        for half in range(2):
            rest = HALVES[2 * page + half]
            while (cut := rest.find("~")) >= 0:
                line, rest = rest[:cut], rest[cut + 1 :]
                if (bar := line.find("|")) >= 0:
                    psion.text_box(x + MARGIN, y, COLUMN - MARGIN, line[:bar])
                    psion.text_box(x + COLUMN, y, PAGE_WIDTH - COLUMN - 1, line[bar + 1 :])
                elif line:
                    psion.text_box(x + MARGIN, y, PAGE_WIDTH - MARGIN - 1, line)
                y += 12

    def show_hint(self) -> None:
        """Every sensible move with its odds, and Master's marked."""
        psion = self.psion
        game = self.table.memory.game
        best = choose(Level.MASTER, game)
        psion.trace(f"hint {best}")
        total = aim(game, best)
        title = f"Hint: Master keeps {best}"
        if not total:  # a move between the safest and the boldest
            total = TARGET
            title += " on balance"
        right = self._card(title)
        psion.text_box(MARGIN, 29, 30, "Keep")
        psion.text_box(right - 180, 29, 180, f"Best chance of {total} or more", Align.RIGHT)
        faces = game.turn.ranked()
        for row, chance in enumerate(odds(game, total)):
            assert chance >= 0  # so the device can divide in its own way
            y = 35 + 18 * row
            x = MARGIN + 17 * row
            if row:  # the dice of the row above, and one more
                psion.copy(self.window, MARGIN, y - 18, x - MARGIN, HINT_DIE, MARGIN, y)
            left = HINT_DICE_X + (faces[row] - 1) * HINT_DIE
            psion.copy(self.table.picture, left, FIGURES_ROW, HINT_DIE, HINT_DIE, x, y)
            psion.fill(right - 112, y + 4, 62, 8, Shade.GREY)
            if chance >= 16:
                psion.fill(right - 112, y + 4, chance // 16, 8)
            self._right(right, y + 12, f"{chance // 10}.{chance % 10}%")
        psion.box(5, 16 + 18 * best, right, 18)
        self._show()
        self._close()

    def show_statistics(self) -> None:
        psion = self.psion
        right = self._card("Statistics")
        y = 29
        self._row(y, "Player", "Games", "Lost", "Share")
        psion.fill(MARGIN, 32, right - MARGIN, 1)
        y += 4
        for record in self.table.memory.records:
            y += 13
            if record.games:
                share = Long(record.losses) * 100 // record.games
                self._row(y, record.name, f"{record.games}", f"{record.losses}", f"{share}%")
            psion.fill(MARGIN, y + 3, right - MARGIN, 1, Shade.GREY)
        self._show()
        self._close()

    def _row(self, y: int, name: str, games: str, losses: str, share: str) -> None:
        right = self.psion.width() - MARGIN
        self.psion.text(MARGIN, y, name)
        self._right(right - 100, y, games)
        self._right(right - 50, y, losses)
        self._right(right, y, share)

    def _right(self, x: int, y: int, text: str) -> None:
        self.psion.text(x, y, text, Shade.BLACK, Align.RIGHT)

    def _card(self, title: str) -> int:
        """Open a card, and give its right margin."""
        layout = self.table.layout
        self._open(layout.felt_x, layout.card)
        self._frame(0, layout.card, title, "Press any key")
        return layout.card - MARGIN

    def _frame(self, x: int, width: int, title: str, footer: str) -> None:
        psion = self.psion
        psion.font(self.table.font)
        psion.text_box(x + MARGIN, 12, width - 2 * MARGIN, title)
        psion.invert(x, 0, width, 16)
        psion.fill(x, HEIGHT - 15, width, 15, Shade.GREY)
        psion.text_box(x + MARGIN, HEIGHT - 4, width - 2 * MARGIN, footer, Align.RIGHT)
        psion.box(x, 0, width, HEIGHT)

    def _open(self, x: int, width: int) -> None:
        """Draw on a hidden card, which is twice as quick. The one before stays meanwhile."""
        self.below = self.window
        self.window = self.psion.create_window(x, 0, width, HEIGHT, False)

    def _show(self) -> None:
        """Show the card until a key is pressed."""
        self.psion.show_window(True)
        if self.below:
            self.psion.close_window(self.below)
        self.key = Key.BACKGROUND
        while self.key == Key.BACKGROUND or self.key == Key.FOREGROUND:
            self.key = self.psion.wait_key()

    def _close(self) -> None:
        self.psion.close_window(self.window)
        self.window = 0
