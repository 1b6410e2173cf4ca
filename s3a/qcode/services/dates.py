"""The clock, sleeping, and dates."""

import struct
from calendar import monthrange
from datetime import timedelta

from s3a.device.clock import EPOCH, TICK
from s3a.device.dates import DAYS, MONTHS, day_suffix
from s3a.qcode.context import Context
from s3a.qcode.errors import require
from s3a.qcode.keywords.calendar import DAY_ZERO, Calendar, moment
from s3a.qcode.services.binding import Provider, Registers, service

_DAY, _LAST_DAY = 86400, 93501


class DateServices(Provider):
    def __init__(self, context: Context, calendar: Calendar) -> None:
        super().__init__(context)
        self._calendar = calendar

    @service(0x0089, 0x0189)
    def _sleep(self, registers: Registers) -> None:
        unit = TICK if registers.ax >> 8 else 0.1
        self.context.requests.sleep((registers.cx << 16 | registers.dx) * unit)

    @service(0x0686)
    def _wait_for_status(self, registers: Registers) -> None:
        self.context.requests.wait_for(registers.di)

    @service(0x0289)
    def _time(self, registers: Registers) -> None:
        seconds = int((self._calendar.now() - EPOCH).total_seconds())
        registers.ax, registers.bx = divmod(seconds, 0x10000)

    @service(0x0389)
    def _set_time(self, registers: Registers) -> None:
        clock = self.machine.clock
        clock.start = EPOCH + timedelta(seconds=(registers.cx << 16 | registers.dx) - clock.elapsed)

    @service(0x0489)
    def _to_day_and_seconds(self, registers: Registers) -> None:
        day, seconds = divmod(registers.cx << 16 | registers.dx, _DAY)
        self.memory.write(registers.di, struct.pack("<II", day + (EPOCH - DAY_ZERO).days, seconds))

    @service(0x0589)
    def _from_day_and_seconds(self, registers: Registers) -> None:
        day, seconds = struct.unpack("<II", self.memory.read(registers.si, 8))
        since = (day - (EPOCH - DAY_ZERO).days) * _DAY + seconds
        registers.ax, registers.bx = divmod(since & 0xFFFF_FFFF, 0x10000)

    @service(0x0689)
    def _to_date(self, registers: Registers) -> None:
        day, seconds = struct.unpack("<II", self.memory.read(registers.si, 8))
        require(day <= _LAST_DAY and seconds < _DAY)
        parts = (DAY_ZERO + timedelta(day, seconds)).timetuple()
        date = parts.tm_year - 1900, parts.tm_mon - 1, parts.tm_mday - 1
        self.memory.write(registers.di, struct.pack("<6BH", *date, *parts[3:6], parts.tm_yday - 1))

    @service(0x0789)
    def _from_date(self, registers: Registers) -> None:
        year, month, day, *time = self.memory.read(registers.si, 6)
        since = moment(year + 1900, month + 1, day + 1, *time) - DAY_ZERO
        self.memory.write(registers.di, struct.pack("<II", since.days, since.seconds))

    @service(0x0889)
    def _days_in_month(self, registers: Registers) -> None:
        month, year = divmod(registers.cx, 256)
        require(month < 12)
        registers.ax = monthrange(year + 1900, month + 1)[1]

    @service(0x0989)
    def _day_of_week(self, registers: Registers) -> None:
        registers.ax = (registers.cx << 16 | registers.dx) % 7

    @service(0x0A89, 0x0B89, 0x0E89, 0x0F89)
    def _name(self, registers: Registers) -> None:
        """Of a day or a month, in full or in three letters."""
        names = MONTHS if registers.ah & 1 else DAYS
        require(registers.al < len(names))
        self.set_text(registers.bx, names[registers.al][: 3 if registers.ah & 4 else None])

    @service(0x0D89)
    def _week(self, registers: Registers) -> None:
        day = registers.cx << 16 | registers.dx
        require(day <= _LAST_DAY)
        date = DAY_ZERO + timedelta(day)
        registers.ax = self._calendar.week(date.day, date.month, date.year)

    @service(0x1C8B)
    def _suffixes(self, registers: Registers) -> None:
        for day in range(31):
            self.set_text(registers.bx + 3 * day, day_suffix(day + 1))

    @service(0x1D8B)
    def _half_of_day(self, registers: Registers) -> None:
        self.set_text(registers.bx, "pm" if registers.al else "am")
