"""The calendar that Tab opens from dDATE. Tab there goes on to three months, and then twelve."""

from calendar import monthrange
from datetime import date, timedelta
from typing import NamedTuple

from opl_export.portable.keys import Key
from s3a.device.dates import MONTHS
from s3a.device.input.events import Event
from s3a.device.input.keys import Modifier
from s3a.device.machine import Machine
from s3a.device.screen.typeface import BOLD
from s3a.device.ui.panel import Panel, next_key, popup

FIRST_DAY, LAST_DAY = date(1900, 1, 1), date(2154, 12, 31)

_FRAME, _TITLE_FONT, _MARGIN = 0x203, 11, 8
_BACKWARDS = Key.LEFT, Key.UP, Key.PAGE_UP, Key.HOME


class _View(NamedTuple):
    across: int  # months
    down: int
    size: tuple[int, int]
    top: int  # of the title
    font: int
    cell: tuple[int, int]  # from one day to the next
    stride: int  # from one month to the next

    @property
    def months(self) -> int:
        return self.across * self.down


_VIEWS = (
    _View(1, 1, (146, 124), 7, 10, (19, 12), 142),
    _View(3, 1, (430, 124), 7, 10, (19, 12), 142),
    _View(6, 2, (454, 159), 5, 5, (10, 9), 74),
)


class Calendar:
    """Months count from the year 0. A day's place in its month is a row and a column."""

    def __init__(self, machine: Machine, day: date) -> None:
        self._machine, self._day = machine, day
        self._views = [view for view in _VIEWS if view.size[0] <= machine.model.width]
        self._choose(self._views[0])

    def run(self) -> date | None:
        """The day that is picked, if any."""
        model = self._machine.model
        while True:
            width, height = self._view.size
            area = (model.width - width) // 2, (model.height - height) // 2, width, height
            with popup(self._machine, area) as panel:
                self._draw(panel)
                event = next_key(self._machine)
            if event.code in (Key.ENTER, Key.ESC, Key.HELP):
                return self._day if event.code == Key.ENTER else None
            if event.code == Key.TAB:
                step = -1 if event.modifiers & (Modifier.SHIFT | Modifier.CONTROL) else 1
                self._choose(self._views[(self._views.index(self._view) + step) % len(self._views)])
            else:
                self._press(event)

    def _choose(self, view: _View) -> None:
        month = _month(self._day)
        self._view = view
        self._name_rooms: dict[int, int] = {}  # a name keeps its place as its month scrolls
        self._scroll_to(month - (month % 12 if view.down > 1 else view.across // 2))

    def _scroll_to(self, first: int) -> None:
        last = _month(LAST_DAY) + 1 - self._view.months
        self._first = min(max(first, _month(FIRST_DAY)), last)

    def _press(self, event: Event) -> None:
        view, day = self._view, self._target(event)
        if not FIRST_DAY <= day <= LAST_DAY:
            return
        months, self._day = _month(day) - _month(self._day), day
        is_year = event.code in (Key.UP, Key.DOWN) and event.modifiers & Modifier.CONTROL
        if is_year or event.code in (Key.PAGE_UP, Key.PAGE_DOWN):
            self._scroll_to(self._first + months)
        step = view.across if view.down > 1 or event.code in (Key.UP, Key.DOWN) else 1
        while not 0 <= (place := _month(day) - self._first) < view.months:
            self._scroll_to(self._first + (step if place > 0 else -step))

    def _target(self, event: Event) -> date:
        view, day, month = self._view, self._day, _month(self._day)
        row, column = divmod((day - _corner(month)).days, 7)
        sign = -1 if event.code in _BACKWARDS else 1
        by_date = event.modifiers & Modifier.SHIFT or view.months == 1
        match event.code:
            case Key.SPACE:
                return self._machine.clock.now().date()
            case Key.UP | Key.DOWN if event.modifiers & Modifier.CONTROL:
                return _same_date(day, month + 12 * sign)
            case Key.UP | Key.DOWN:
                near = day + timedelta(7 * sign)
                if by_date or _month(near) == month:
                    return near
                return _in_column(month + view.across * sign, 0 if sign > 0 else 5, column)
            case Key.LEFT | Key.RIGHT if by_date:
                return day + timedelta(sign)
            case Key.LEFT | Key.RIGHT if event.modifiers & Modifier.CONTROL:
                return _same_date(day, month + sign)
            case Key.LEFT | Key.RIGHT:
                near = day + timedelta(sign)
                if 0 <= column + sign < 7 and _month(near) == month:
                    return near
                return _in_row(month + sign, row, 0 if sign > 0 else 6)
            case Key.PAGE_UP | Key.PAGE_DOWN:
                return _in_column(month + view.months * sign, row, column)
            case Key.HOME | Key.END:
                leftmost = month - (month - self._first) % view.across
                return _in_row(leftmost + (view.across - 1) * (sign > 0), row, 6 * (sign > 0))
        return day

    def _draw(self, panel: Panel) -> None:
        view = self._view
        panel.frame(_FRAME, (0, 0, *view.size), deep=False)
        years = dict.fromkeys(str((self._first + n) // 12) for n in range(view.months))
        panel.font(_TITLE_FONT)
        title = "Calendar " * (view.down > 1) + "-".join(years)
        panel.centred_text(title, 0, view.top, panel.width)
        shown = range(self._first, self._first + view.months)
        self._name_rooms = {m: room for m, room in self._name_rooms.items() if m in shown}
        for month in shown:
            self._draw_month(panel, month)

    def _draw_month(self, panel: Panel, month: int) -> None:
        view, today = self._view, self._machine.clock.now().date()
        (width, height), corner = view.cell, _corner(month)
        down, across = divmod(month - self._first, view.across)
        x, y = _MARGIN + across * view.stride, view.top + 14 + down * 8 * height
        panel.font(view.font)
        letters, system = panel.typeface, self._machine.fonts.system
        digits = system("SA 08 RN D4") if view.down > 1 else letters
        right = 2 * digits.digit_width
        for column, letter in enumerate("" if down else "MTWTFSS"):
            panel.right_text(letter, x + column * width + right - 1, y + height)
        panel.font(view.font, BOLD)
        bold = system("SA 08 RB D4") if view.down > 1 else panel.typeface
        room = 6 * width + right if across + 1 == view.across else view.stride - 1
        panel.centred_text(MONTHS[month % 12], x, y, self._name_rooms.setdefault(month, room))
        for number in range(1, _length(month) + 1):
            day = _date(month, number)
            row, column = divmod((day - corner).days, 7)
            top, panel.typeface = y + (row + 2 - down) * height, bold if day == today else digits
            own = panel.typeface.width(str(number))
            left = x + column * width + right + (day == today) - own
            panel.text(str(number), left, top)
            if day == self._day:
                panel.highlight(left - 1, top, own + 1, height)


def _month(day: date) -> int:
    return 12 * day.year + day.month - 1


def _date(month: int, number: int) -> date:
    return date(month // 12, month % 12 + 1, number)


def _length(month: int) -> int:
    return monthrange(month // 12, month % 12 + 1)[1]


def _corner(month: int) -> date:
    """The Monday of its first row."""
    return _date(month, 1) - timedelta(_date(month, 1).weekday())


def _same_date(day: date, month: int) -> date:
    return _date(month, min(day.day, _length(month)))


def _in_column(month: int, row: int, column: int) -> date:
    """The month's nearest day above or below that place."""
    day = _corner(month) + timedelta(7 * row + column)
    while _month(day) != month:
        day += timedelta(7 if _month(day) < month else -7)
    return day


def _in_row(month: int, row: int, column: int) -> date:
    """The month's nearest day beside that place, or else in its last row."""
    first, last = _date(month, 1), _date(month, _length(month))
    row = min(row, (last - _corner(month)).days // 7)
    return min(max(_corner(month) + timedelta(7 * row + column), first), last)
