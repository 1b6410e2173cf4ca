"""Fields of a dialog that hold Python's own `date` and `time`, for apps of format 2."""

from datetime import date, time

from opl_export.portable import dialogs

_FIRST_DAY = 693596  # 1 January 1900, from which OPL counts
_LAST_DAY = 786732  # 31 December 2154


class Dates:
    def dialog_date(
        self, prompt: str, day: date, earliest: date | None = None, latest: date | None = None
    ) -> int:
        """Add a date to edit, from 1900 to 2154; another raises `ValueError`. Gives its field."""
        value = day.toordinal()
        low = _FIRST_DAY if earliest is None else max(earliest.toordinal(), _FIRST_DAY)
        high = _LAST_DAY if latest is None else min(latest.toordinal(), _LAST_DAY)
        if value < _FIRST_DAY or value > _LAST_DAY or low > high:
            raise ValueError("a dialog takes dates from 1900 to 2154, and the earliest first")
        value = min(max(value, low), high) - _FIRST_DAY  # the ROM would move only its year
        return dialogs.add_wide(dialogs.DATE, prompt, value, low - _FIRST_DAY, high - _FIRST_DAY)

    def dialog_time(self, prompt: str, moment: time, seconds: bool = False) -> int:
        """Add a time of day to edit, with or without its seconds. Gives its field."""
        value = moment.hour * 3600 + moment.minute * 60 + (moment.second if seconds else 0)
        return dialogs.add_wide(dialogs.TIME + seconds, prompt, value, 0, 86399)

    def field_date(self, field: int) -> date:
        """What a date of the last dialog holds."""
        return date.fromordinal(dialogs.long_in(field) + _FIRST_DAY)

    def field_time(self, field: int) -> time:
        """What a time of the last dialog holds."""
        value = dialogs.long_in(field)
        return time(value // 3600, value // 60 % 60, value % 60)
