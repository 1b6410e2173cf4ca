"""What small programs use of Python's `calendar`. Weeks start on Monday."""

from opl_export.stdlib.modules.datetime import date

_MONTHS = ",January,February,March,April,May,June,July,August,September,October,November,December"

month_name = tuple(_MONTHS.split(","))
month_abbr = tuple([name[:3] for name in month_name])
day_name = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
day_abbr = tuple([name[:3] for name in day_name])


class IllegalMonthError(ValueError):
    def __init__(self, month: int) -> None:
        self.month = month

    def __str__(self) -> str:
        return f"bad month number {self.month!r}; must be 1-12"


def isleap(year: int) -> bool:
    return year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)


def leapdays(y1: int, y2: int) -> int:
    y1, y2 = y1 - 1, y2 - 1
    return (y2 // 4 - y1 // 4) - (y2 // 100 - y1 // 100) + (y2 // 400 - y1 // 400)


def weekday(year: int, month: int, day: int) -> int:
    return date(2000 + year % 400, month, day).weekday()  # the calendar repeats after 400 years


def monthrange(year: int, month: int) -> tuple[int, int]:
    if not 1 <= month <= 12:
        raise IllegalMonthError(month)
    days = 28 + isleap(year) if month == 2 else 30 + (month + month // 8) % 2
    return weekday(year, month, 1), days


def monthcalendar(year: int, month: int) -> list[list[int]]:
    first, days = monthrange(year, month)
    return [
        [day if 1 <= day <= days else 0 for day in range(monday, monday + 7)]
        for monday in range(1 - first, days + 1, 7)
    ]


def month(theyear: int, themonth: int) -> str:
    title = f"{month_name[themonth]} {theyear}".center(20).rstrip()
    text = title + "\nMo Tu We Th Fr Sa Su\n"
    for week in monthcalendar(theyear, themonth):
        text += " ".join([f"{day:2}" if day else "  " for day in week]).rstrip() + "\n"
    return text
