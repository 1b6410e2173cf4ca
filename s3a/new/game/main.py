"""Steer a box to the star with the arrow keys."""

from dataclasses import dataclass

from s3a import Align, Key, Psion, Shade

CELL = 16
BAR = 16  # the height of the line of text
ROWS = 9


@dataclass
class Game:
    columns: int
    x: int = 0
    y: int = 0
    star_x: int = 3
    star_y: int = 0
    stars: int = 0

    def walk(self, across: int, down: int) -> None:
        self.x = max(0, min(self.x + across, self.columns - 1))
        self.y = max(0, min(self.y + down, ROWS - 1))

    def catch(self) -> bool:
        """Take the star if it is here, and put the next one somewhere else."""
        if self.x != self.star_x or self.y != self.star_y:
            return False
        self.stars += 1
        self.star_x = (self.star_x + 7) % self.columns
        self.star_y = (self.star_y + 4) % ROWS
        return True


def draw(psion: Psion, game: Game, star: int) -> None:
    width = psion.width()
    psion.fill(0, 0, width, BAR, Shade.BLACK)
    psion.text(4, 12, f"Stars: {game.stars}", Shade.WHITE)
    psion.text(width - 4, 12, "Arrows move, Esc ends", Shade.WHITE, Align.RIGHT)
    psion.fill(0, BAR, width, ROWS * CELL, Shade.WHITE)
    psion.copy(star, 0, 0, CELL, CELL, game.star_x * CELL, BAR + game.star_y * CELL)
    psion.fill(game.x * CELL, BAR + game.y * CELL, CELL, CELL, Shade.GREY)
    psion.box(game.x * CELL, BAR + game.y * CELL, CELL, CELL)


def main(psion: Psion) -> None:
    star = psion.load_picture("star")
    psion.font(psion.load_font("starter"))
    game = Game(psion.width() // CELL)
    while True:
        draw(psion, game, star)
        match psion.wait_key():
            case Key.LEFT:
                game.walk(-1, 0)
            case Key.RIGHT:
                game.walk(1, 0)
            case Key.UP:
                game.walk(0, -1)
            case Key.DOWN:
                game.walk(0, 1)
            case Key.ESC | Key.CLOSE:
                return
        if game.catch():
            psion.trace(f"star {game.stars}")
            if not psion.play_sound("ping"):
                psion.beep(1320, 2)
