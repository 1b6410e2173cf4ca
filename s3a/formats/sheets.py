"""Tables as CSV, as spreadsheets save and open it."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress

from opl_export.language.keywords import FLOAT, STRING
from opl_export.problems import Problem
from s3a.formats.dbf import NUMBERS
from s3a.formats.tables import TYPE_NAMES, Cell, Table, check_size

_Rows = dict[int, list[str]]  # by the numbers that a spreadsheet shows

_SEPARATORS = ",;\t"
_HINT = re.compile(r'"?sep=(.)"?\n')  # Excel's way to name the separator
_TYPES = {TYPE_NAMES[kind]: kind for kind in NUMBERS}
_TYPED_HEADING = re.compile(rf"(?is)(.*)\(({'|'.join(_TYPES)})\)\s*")
_FORMULA = re.compile(r"(?!-\d+(\.\d+)?\Z)'*(\s*[-+=@]|[\t\r])")  # a plain negative number is none
_WHOLE = re.compile(r"([-+]?[0-9]{1,20})([.,]00?)?")
_DECIMAL = re.compile(r"[-+]?([0-9]+([.,][0-9]*)?|[.,][0-9]+)([eE][-+]?[0-9]+)?")
_MAYBE_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2}([.,])[0-9]{3}")
_SMALLEST, _TOO_LARGE = 1e-99, 1e100


def headings(table: Table) -> list[str]:
    """A column's label or number, and its type unless that is text."""
    return [
        (label if label.strip() else _unlabelled(column))
        + (f" ({TYPE_NAMES[kind]})" if kind != STRING else "")
        for column, (label, kind) in enumerate(zip(table.labels, table.types, strict=True), 1)
    ]


def write_csv(table: Table) -> bytes:
    """With a byte order mark, without which Excel does not take a file for UTF-8."""
    text, header = io.StringIO(), headings(table)
    is_plain = not any(re.search(rf"^ |[{_SEPARATORS}]", heading) for heading in header)
    csv.writer(text, quoting=csv.QUOTE_MINIMAL if is_plain else csv.QUOTE_ALL).writerow(
        map(_guarded, header)
    )
    csv.writer(text).writerows(map(_guarded, row) for row in table.rows.values())
    return text.getvalue().encode("utf-8-sig")


def read_csv(text: str, typed: bool) -> Table:
    """The first row is the header. If `typed`, a heading may end in the type of its numbers."""
    hint = _HINT.match(text)
    text = text[hint.end() :] if hint else text
    separator = hint[1] if hint else _separator(text)
    rows = dict(_rows(text, separator, _is_spaced(text, separator)))
    if not rows:
        raise Problem("there is no row, not even a header")
    table = Table([], [], header_row=min(rows))
    header = rows.pop(table.header_row)
    width = max(map(_used_width, (header, *rows.values())))
    check_size(len(rows), width)
    for column in range(1, width + 1):
        heading = _unguarded("".join(header[column - 1 : column]))
        if not heading.strip():
            _require_empty(rows, column, table.header_row)
        match = _TYPED_HEADING.fullmatch(heading) if typed else None
        label = match[1].removesuffix(" ") if match else heading
        table.types.append(_TYPES[match[2].lower()] if match else STRING)
        table.labels.append("" if label == _unlabelled(column) else label)
    for number, row in rows.items():
        table.rows[number] = cells = []
        for column, kind in enumerate(table.types):
            try:
                cells.append(_cell(row[column] if column < len(row) else "", kind, separator))
            except Problem as problem:
                raise Problem(f"row {number}: column {column + 1} {problem}") from None
    return table


def _unlabelled(column: int) -> str:
    return f"Field {column}"


def _guarded(cell: Cell) -> Cell:
    """An apostrophe keeps a spreadsheet from running a text. One that has some gets one more."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def _unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def _rows(text: str, separator: str, spaced: bool = False) -> Iterator[tuple[int, list[str]]]:
    """Those that are not empty."""
    number = 0
    try:
        reader = csv.reader(
            io.StringIO(text), delimiter=separator, skipinitialspace=spaced, strict=True
        )
        for number, row in enumerate(reader, 1):
            if _used_width(row):
                yield number, row
    except csv.Error as error:
        raise Problem(f"row {number + 1}: a quotation mark is out of place ({error})") from None


def _is_spaced(text: str, separator: str) -> bool:
    """Whether the header has a space after each separator, as people type it."""
    kept, skipped = (next(_rows(text, separator, spaced), (0, []))[1] for spaced in (False, True))
    return len(kept) > 1 and all(map(str.__ne__, kept[1:], skipped[1:]))


def _used_width(row: list[str]) -> int:
    return max((column for column, text in enumerate(row, 1) if text.strip()), default=0)


def _separator(text: str) -> str:
    """The one that splits the header; of several, the one that splits every row alike."""
    widths: dict[str, list[int]] = {separator: [] for separator in _SEPARATORS}
    start = re.sub(rf"\A[\s{_SEPARATORS}]*\n", "", text)
    for separator, found in widths.items():
        with suppress(Problem):  # it is told when the rows are read
            found.extend(len(row) for _, row in _rows(start, separator))
    splitting = [separator for separator, found in widths.items() if found and found[0] > 1]
    even = [separator for separator in splitting if len(set(widths[separator])) == 1]
    best, *others = even or splitting or [","]
    if others:
        raise Problem(
            f"either {best!r} or {others[0]!r} may part the columns:"
            f" say which in a first line, such as sep={others[0]}"
        )
    return best


def _require_empty(rows: _Rows, column: int, header_row: int) -> None:
    for number, row in rows.items():
        if "".join(row[column - 1 : column]).strip():
            raise Problem(
                f"row {number}: column {column} has no heading in row {header_row}:"
                " the first row must name every column"
            )


def _cell(text: str, kind: int, separator: str) -> Cell:
    if kind == STRING:
        return _unguarded(text)
    text = text.strip()
    if kind == FLOAT:
        return _decimal(text, point="," if separator == ";" else ".")
    limit = 1 << 8 * NUMBERS[kind].size - 1
    if not ((match := _WHOLE.fullmatch(text)) and -limit <= int(match[1]) < limit):
        raise Problem(f"has {text!r}, which is no whole number from {-limit} to {limit - 1}")
    return int(match[1])


def _decimal(text: str, point: str) -> float:
    """Where spreadsheets part columns with semicolons, they write a decimal comma."""
    if (match := _MAYBE_THOUSANDS.fullmatch(text)) and match[1] != point:
        whole, fraction = text.replace(match[1], ""), text.replace(match[1], point)
        raise Problem(f"has {text!r}, which can be read two ways: write {whole} or {fraction}")
    if not _DECIMAL.fullmatch(text):
        raise Problem(f"has {text!r}, which is no plain number such as -1234{point}5")
    number = float(text.replace(",", "."))
    if number and not _SMALLEST <= abs(number) < _TOO_LARGE:
        raise Problem(f"has {text!r}, and OPL's numbers go from {_SMALLEST:G} to {_TOO_LARGE:G}")
    return number
