"""Cards laid over the table: help, the hint and the statistics."""

from dataclasses import dataclass

from rules.bangkok.players import aim, choose, odds
from rules.bangkok.turn import TARGET
from rules.levels import Level
from s3a import Align, Key, Long, Psion, Shade, Style
from s3a.apps.bangkok.layout import FIGURES_ROW, HEIGHT, HINT_DICE_X, HINT_DIE
from s3a.apps.bangkok.table import Table
from s3a.apps.bangkok.texts import PAGE_COUNT, PAGE_LINES, PAGES

PAGE_WIDTH = 240
MARGIN = 9


@dataclass
class Pages:
    psion: Psion
    table: Table
    window: int = 0
    key: int = 0  # that put the last card away

    def show_help(self, page: int) -> None:
        """Leaf through the pages, two at a time where they fit."""
        psion = self.psion
        across = psion.width() // PAGE_WIDTH
        page -= page % across
        self.key = 0
        while 0 <= page < PAGE_COUNT and self.key != Key.ESC and self.key != Key.CLOSE:
            self.window = psion.create_window(0, 0, across * PAGE_WIDTH, HEIGHT, True)
            for column in range(across):
                x = column * PAGE_WIDTH
                first = (page + column) * PAGE_LINES
                footer = f"{page + column + 1}/{PAGE_COUNT}   Enter: next"
                self._frame(x, PAGE_WIDTH, PAGES[first], footer)
                for row in range(1, PAGE_LINES):
                    line = PAGES[first + row]
                    bar = line.find("|")
                    if bar > 0:
                        psion.text(x + 80, 18 + 12 * row, line[bar + 1 :])
                        line = line[:bar]
                    psion.text(x + MARGIN, 18 + 12 * row, line)
            self._close()
            page += -across if self.key == Key.LEFT or self.key == Key.UP else across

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
        psion.text(MARGIN, 29, "Keep")
        self._right(right, 29, f"Best chance of {total} or more")
        faces = game.turn.ranked()
        for row in range(len(faces)):
            y = 35 + 18 * row
            if row + 1 == best:
                psion.box(5, y - 1, right, 18)
                psion.font(self.table.font, Style.BOLD)
            for die in range(row + 1):
                left = HINT_DICE_X + (faces[die] - 1) * HINT_DIE
                x = MARGIN + 17 * die
                psion.copy(self.table.picture, left, FIGURES_ROW, HINT_DIE, HINT_DIE, x, y)
            chance = odds(game, row + 1, total)
            psion.fill(right - 112, y + 4, 62, 8, Shade.GREY)
            psion.fill(right - 112, y + 4, chance // 16, 8)
            self._right(right, y + 12, f"{chance // 10}.{chance % 10}%")
            psion.font(self.table.font)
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
        self.window = self.psion.create_window(layout.felt_x, 0, layout.card, HEIGHT, True)
        self._frame(0, layout.card, title, "Press any key")
        return layout.card - MARGIN

    def _frame(self, x: int, width: int, title: str, footer: str) -> None:
        psion = self.psion
        psion.fill(x, 0, width, 16)
        psion.fill(x, HEIGHT - 15, width, 15, Shade.GREY)
        psion.box(x, 0, width, HEIGHT)
        psion.font(self.table.font, Style.BOLD)
        psion.text(x + MARGIN, 12, title, Shade.WHITE)
        psion.font(self.table.font)
        self._right(x + width - MARGIN, HEIGHT - 4, footer)

    def _close(self) -> None:
        self.key = Key.BACKGROUND
        while self.key == Key.BACKGROUND or self.key == Key.FOREGROUND:
            self.key = self.psion.wait_key()
        self.psion.close_window(self.window)
