"""Python's `csv`, in its usual dialect with any delimiter."""

from collections.abc import Iterator
from typing import Any

_START, _PLAIN, _QUOTED, _AFTER_QUOTE = 0, 1, 2, 3


def reader(lines: Any, /, *, delimiter: str = ",") -> Iterator[list[str]]:
    row: list[str] = []
    field, state = "", _START
    for line in lines:
        if state != _QUOTED and '"' not in line:
            line = line.rstrip("\r\n")
            yield line.split(delimiter) if line else []
            continue
        for character in line:
            if state == _QUOTED:
                if character == '"':
                    state = _AFTER_QUOTE
                else:
                    field += character
            elif character == '"' and state != _PLAIN:
                field += '"' if state == _AFTER_QUOTE else ""
                state = _QUOTED
            elif character == delimiter:
                row.append(field)
                field, state = "", _START
            elif character not in "\r\n":
                field, state = field + character, _PLAIN
        if state != _QUOTED:
            yield [*row, field]
            row, field, state = [], "", _START
    if state == _QUOTED:
        yield [*row, field]


class _Writer:
    def __init__(self, file: Any, delimiter: str, line_end: str) -> None:
        self._file, self._delimiter, self._line_end = file, delimiter, line_end

    def _field(self, value: Any) -> str:
        text = "" if value is None else str(value)
        if any(each in text for each in self._delimiter + '"' + self._line_end):
            return '"' + text.replace('"', '""') + '"'
        return text

    def writerow(self, row: Any, /) -> Any:
        fields = [self._field(value) for value in row]
        line = '""' if fields == [""] else self._delimiter.join(fields)
        return self._file.write(line + self._line_end)

    def writerows(self, rows: Any, /) -> None:
        for row in rows:
            self.writerow(row)


def writer(file: Any, /, *, delimiter: str = ",", lineterminator: str = "\r\n") -> _Writer:
    return _Writer(file, delimiter, lineterminator)


class DictReader:
    def __init__(self, f: Any, fieldnames: Any = None, *, delimiter: str = ",") -> None:
        self._rows, self._names = reader(f, delimiter=delimiter), fieldnames

    @property
    def fieldnames(self) -> Any:
        if self._names is None:
            self._names = next(self._rows, None)
        return self._names

    def __iter__(self) -> "DictReader":
        return self

    def __next__(self) -> Any:
        names, row = self.fieldnames, next(self._rows)
        while not row:
            row = next(self._rows)
        record: dict[Any, Any] = {}
        for at, name in enumerate(names):
            record[name] = row[at] if at < len(row) else None
        if len(row) > len(names):
            record[None] = row[len(names) :]
        return record


class DictWriter:
    def __init__(
        self, f: Any, fieldnames: Any, *, delimiter: str = ",", lineterminator: str = "\r\n"
    ) -> None:
        self.fieldnames = fieldnames
        self._writer = _Writer(f, delimiter, lineterminator)

    def writeheader(self) -> Any:
        return self._writer.writerow(self.fieldnames)

    def writerow(self, rowdict: Any) -> Any:
        if strangers := [repr(key) for key in rowdict if key not in self.fieldnames]:
            raise ValueError("dict contains fields not in fieldnames: " + ", ".join(strangers))
        return self._writer.writerow([rowdict.get(name, "") for name in self.fieldnames])

    def writerows(self, rowdicts: Any) -> None:
        for rowdict in rowdicts:
            self.writerow(rowdict)
