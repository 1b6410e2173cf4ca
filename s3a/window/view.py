"""What the window shows: the LCD in its case, the list of keys, and a line of news."""

import warnings
from collections.abc import Sequence

import pygame

from s3a.device.models import Model

Legend = Sequence[tuple[str, str]]  # a key of the PC, and what it is on the Psion

LCD = ((178, 191, 160), (119, 132, 110), (30, 38, 34))  # by shade
_CASE, _BEZEL, _RIM = (52, 55, 60), (27, 29, 32), (76, 80, 87)
_CAP, _BRIGHT, _DIM, _NEWS = (86, 90, 98), (238, 238, 232), (178, 182, 188), (240, 200, 110)
_GLASS, _BEZEL_WIDTH, _MARGIN = 6, 14, 12  # round the pixels, from the inside out
_BORDER = _GLASS + _BEZEL_WIDTH + _MARGIN
_ROW, _GAP = 26, 16
_WIDEST_START = 1100
_ALARM, _LONGEST_NOTICE = (112, 36, 36), 4000


class View:
    def __init__(self, model: Model, title: str, scale: int | None, legend: Legend) -> None:
        self._size = model.width, model.height
        self._font = pygame.font.Font(None, 20)
        self._chips: dict[tuple[str, str], pygame.Surface] = {}
        self._case: object = None  # what the case was last drawn for
        self._picture = b""
        if scale is None:
            across, down = pygame.display.get_desktop_sizes()[0]
            room = min(across * 0.9, _WIDEST_START) - 2 * _BORDER, down * 0.8 - 4 * _BORDER
            scale = max(int(min(room[0] / model.width, room[1] / model.height)), 1)
        width = model.width * scale + 2 * _BORDER
        height = model.height * scale + 2 * _BORDER + _ROW * (len(self._rows(legend, width)) + 1)
        pygame.display.set_caption(title)
        pygame.display.set_icon(_icon())
        self._windowed_size = pygame.display.set_mode((width, height), pygame.RESIZABLE).get_size()
        self._is_full = False
        self.lcd = pygame.Rect()  # where the pixels were last drawn

    def fill_screen(self, is_full: bool) -> None:
        if is_full == self._is_full:
            return
        self._is_full = is_full
        if is_full:
            self._windowed_size = pygame.display.get_window_size()
            pygame.display.set_mode((0, 0), pygame.FULLSCREEN)
        else:
            with warnings.catch_warnings(action="ignore"):
                for _ in range(2):  # on X11 the first only leaves full screen, with a warning
                    pygame.display.set_mode(self._windowed_size, pygame.RESIZABLE)
        self.forget()

    def forget(self) -> None:
        """Draw afresh next time."""
        self._case = None

    def show(self, picture: bytes, legend: Legend, news: str, notice: str = "") -> bool:
        """Draw, unless all is as it was."""
        window = pygame.display.get_surface()
        assert window
        case = window.get_size(), legend, news, notice
        if (case, picture) == (self._case, self._picture):
            return False
        changed = self.lcd
        if case != self._case:
            self._draw_case(window, legend, news)
            changed = window.get_rect()
        self._case, self._picture = case, picture
        pixels = pygame.image.frombytes(picture, self._size, "P")
        pixels.set_palette(LCD)
        window.blit(pygame.transform.scale(pixels, self.lcd.size), self.lcd)
        if notice:
            self._draw_notice(window, notice)
        pygame.display.update(changed)
        return True

    def _draw_notice(self, window: pygame.Surface, notice: str) -> None:
        """At the foot of the screen. A caret would point at nothing in this font."""
        text = "\n".join(line for line in notice.splitlines() if line.strip() != "^")
        text = "".join(each if each.isprintable() or each == "\n" else " " for each in text)
        room = self.lcd.inflate(-2 * _GLASS, -2 * _GLASS)
        lettering = self._font.render(text[:_LONGEST_NOTICE], True, _BRIGHT, _ALARM, room.width)
        room.height = min(lettering.get_height(), room.height)
        room.bottom = self.lcd.bottom - _GLASS
        window.fill(_ALARM, room.inflate(2 * _GLASS, 2 * _GLASS))
        window.blit(lettering, room, ((0, 0), room.size))

    def _draw_case(self, window: pygame.Surface, legend: Legend, news: str) -> None:
        width, height = window.get_size()
        rows = self._rows(legend, width)
        above = height - _ROW * (len(rows) + 1)
        across, down = self._size
        scale = max(min((width - 2 * _BORDER) // across, (above - 2 * _BORDER) // down), 1)
        self.lcd = pygame.Rect(0, 0, across * scale, down * scale)
        self.lcd.center = width // 2, max(above, self.lcd.height) // 2
        window.fill(_CASE)
        glass = self.lcd.inflate(2 * _GLASS, 2 * _GLASS)
        bezel = glass.inflate(2 * _BEZEL_WIDTH, 2 * _BEZEL_WIDTH)
        pygame.draw.rect(window, _RIM, bezel.move(0, 1).inflate(2, 2), border_radius=13)
        pygame.draw.rect(window, _BEZEL, bezel, border_radius=12)
        pygame.draw.rect(window, LCD[0], glass, border_radius=3)
        for index, row in enumerate([*rows, [self._font.render(news, True, _NEWS, _CASE)]]):
            x = max((width - _width(row)) // 2, 0)
            for chip in row:
                window.blit(chip, (x, bezel.bottom + _MARGIN + index * _ROW))
                x += chip.get_width() + _GAP

    def _rows(self, legend: Legend, width: int) -> list[list[pygame.Surface]]:
        rows: list[list[pygame.Surface]] = [[]]
        for entry in legend:
            if entry not in self._chips:
                self._chips[entry] = self._chip(*entry)
            if rows[-1] and _width([*rows[-1], self._chips[entry]]) > width - 2 * _MARGIN:
                rows.append([])
            rows[-1].append(self._chips[entry])
        return rows

    def _chip(self, key: str, meaning: str) -> pygame.Surface:
        name, text = self._font.render(key, True, _BRIGHT), self._font.render(meaning, True, _DIM)
        cap = pygame.Rect(0, 0, name.get_width() + 12, _ROW - 6)
        chip = pygame.Surface((cap.width + 6 + text.get_width(), cap.height))
        chip.fill(_CASE)
        pygame.draw.rect(chip, _CAP, cap, border_radius=4)
        chip.blit(name, name.get_rect(center=(cap.centerx, cap.centery + 1)))
        chip.blit(text, text.get_rect(midleft=(cap.right + 6, cap.centery + 1)))
        return chip


def _width(row: Sequence[pygame.Surface]) -> int:
    return sum(chip.get_width() + _GAP for chip in row) - _GAP


def _icon() -> pygame.Surface:
    icon = pygame.Surface((32, 32), pygame.SRCALPHA)
    pygame.draw.rect(icon, _CASE, (0, 3, 32, 26), border_radius=4)
    icon.fill(LCD[0], (3, 6, 26, 11))
    for x in range(4, 28, 5):
        for y in (19, 24):
            icon.fill(_DIM, (x, y, 4, 3))
    return icon
