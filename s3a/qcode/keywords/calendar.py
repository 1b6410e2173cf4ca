"""Dates and times."""

from datetime import datetime, timedelta

from opl_export.language.errors import Error
from opl_export.portable.errors import PsionError
from s3a.device.clock import EPOCH
from s3a.device.dates import DAYS, MONTHS
from s3a.qcode.errors import require
from s3a.qcode.keywords.binding import Group, keyword
from s3a.qcode.numbers.integers import signed_long

DAY_ZERO = datetime(1900, 1, 1)
_DAY_NAMES = [name[:3].encode() for name in DAYS]
_MONTH_NAMES = [name[:3].encode() for name in MONTHS]
_GLANCE = 0.001  # seconds for a look at the clock, so that a loop which watches it ends


def moment(year: int, month: int, day: int, *time: int) -> datetime:
    require(1900 <= year <= 2155)
    try:
        return datetime(year, month, day, *time)  # type: ignore[arg-type]
    except ValueError:
        raise PsionError(Error.INVALID_ARGUMENTS) from None


class Calendar(Group):
    def now(self) -> datetime:
        now = self.machine.clock.now()
        self.machine.sleep(min(_GLANCE, self.machine.poll_seconds))
        return now

    @keyword("YEAR")
    def year(self) -> int:
        return self.now().year

    @keyword("MONTH")
    def month(self) -> int:
        return self.now().month

    @keyword("DAY")
    def day(self) -> int:
        return self.now().day

    @keyword("HOUR")
    def hour(self) -> int:
        return self.now().hour

    @keyword("MINUTE")
    def minute(self) -> int:
        return self.now().minute

    @keyword("SECOND")
    def second(self) -> int:
        return self.now().second

    @keyword("DATIM$")
    def date_and_time(self) -> bytes:
        now = self.now()
        names = _DAY_NAMES[now.weekday()], now.day, _MONTH_NAMES[now.month - 1]
        return b"%s %02d %s " % names + f"{now:%Y %H:%M:%S}".encode()

    @keyword("DAYNAME$")
    def day_name(self, day: int) -> bytes:
        require(1 <= day <= 7)
        return _DAY_NAMES[day - 1]

    @keyword("MONTH$")
    def month_name(self, month: int) -> bytes:
        require(1 <= month <= 12)
        return _MONTH_NAMES[month - 1]

    @keyword("DAYS")
    def days(self, day: int, month: int, year: int) -> int:
        return (moment(year, month, day) - DAY_ZERO).days

    @keyword("DOW")
    def day_of_week(self, day: int, month: int, year: int) -> int:
        return moment(year, month, day).isoweekday()

    @keyword("WEEK")
    def week(self, day: int, month: int, year: int) -> int:
        return moment(year, month, day).isocalendar().week

    @keyword("DATETOSECS")
    def to_seconds(self, year: int, month: int, day: int, *time: int) -> int:
        seconds = int((moment(year, month, day, *time) - EPOCH).total_seconds())
        require(0 <= seconds <= 0xFFFF_FFFF, Error.OVERFLOW)
        return signed_long(seconds)

    @keyword("SECSTODATE")
    def from_seconds(self, seconds: int, *addresses: int) -> None:
        parts = (EPOCH + timedelta(seconds=seconds & 0xFFFF_FFFF)).timetuple()
        for address, part in reversed([*zip(addresses, (*parts[:6], parts.tm_yday), strict=True)]):
            self.memory.set_words(address, part)
