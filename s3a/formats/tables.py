"""A data file as a table of texts and numbers, with the Data application's labels."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, repeat

from opl_export.language.keywords import FLOAT, INT, LONG, STRING
from opl_export.problems import Problem
from s3a.formats import dbf
from s3a.formats.dbf import Record

TYPE_NAMES: dict[int, str] = {INT: "int", LONG: "long", FLOAT: "float", STRING: "text"}

Cell = int | float | str

_MOST_CELLS = 4_000_000
_LONGEST_LABEL = 100  # much longer ones crash Data
_ROOM_FOR_LABELS = 3800  # Data adds its settings to their record
_LABELS = 4  # a kind among the records that the record of settings is made of
_JOIN = b"\x14"  # starts a field that is the rest of the one before
_DATAS_SIGNS = {"\x05": "☎", "\x15": "\n"}
_FROM_DATA = str.maketrans(_DATAS_SIGNS)
_TO_DATA = str.maketrans({sign: code for code, sign in _DATAS_SIGNS.items()})
_DATAS_TYPES: list[int] = [STRING] * dbf.MOST_FIELDS


@dataclass
class Table:
    """Each row has a cell for each type, and each column a label, which may be empty."""

    types: list[int]
    labels: list[str]
    rows: dict[int, list[Cell]] = field(default_factory=dict)  # by their numbers in the source
    header_row: int = 1
    is_cut_short: bool = False  # the source ends inside a record, which is left out


def read_table(data: bytes) -> Table:
    first, *records = dbf.read_records(data)
    types = list(first.data)
    if first.end > len(data) or not 0 < len(types) <= dbf.MOST_FIELDS or max(types) > STRING:
        raise Problem("the data file is damaged: its list of fields makes no sense")
    whole = [record for record in records if record.end <= len(data)]
    settings = b"".join(record.data for record in whole if record.kind == dbf.SETTINGS)
    labels, is_datas = _read_labels(settings), _is_datas(types, bool(settings))
    entries = [record.data for record in whole if record.kind == dbf.DATA]
    if len(entries) > dbf.MOST_RECORDS:
        raise Problem(f"the data file is damaged: it has over {dbf.MOST_RECORDS:,} records")
    rows = {}
    for number, entry in enumerate(entries, 1):
        try:
            rows[number] = _read_row(types, entry, is_datas)
        except Problem as problem:
            raise Problem(f"record {number} is damaged: {problem}") from None
    # Data declares 32 fields however many it uses.
    declared = 1 if is_datas and types == _DATAS_TYPES else len(types)
    width = max(declared, len(labels), *map(len, rows.values()))
    check_size(len(rows), width)
    labels += [""] * (width - len(labels))
    for row in rows.values():
        row += [""] * (width - len(row))
    return Table((types + [STRING] * width)[:width], labels, rows, is_cut_short=whole != records)


def write_table(table: Table, for_data: bool) -> bytes:
    """The Data application takes only text, but longer records and more fields than OPL."""
    types = _DATAS_TYPES if for_data else table.types
    longest = dbf.LONGEST_RECORD if for_data else dbf.LONGEST_OPL_RECORD
    longest_text = None if for_data else dbf.LONGEST_STRING
    has_settings = for_data or any(table.labels)
    is_datas, number, records = _is_datas(types, has_settings), table.header_row, []
    try:
        if len(types) > dbf.MOST_FIELDS:
            raise Problem(f"it has {len(types)} columns, and OPL takes {dbf.MOST_FIELDS}")
        if has_settings:
            labels = _pack_row([STRING] * len(table.labels), table.labels, True, _LONGEST_LABEL)
            settings = Record(_LABELS, _fitted(labels, _ROOM_FOR_LABELS)).packed()
            records.append(Record(dbf.SETTINGS, settings))
        for count, number in enumerate(table.rows):
            if count == dbf.MOST_RECORDS:
                raise Problem(f"a data file holds {dbf.MOST_RECORDS:,} records at most")
            record = _pack_row(table.types, table.rows[number], is_datas, longest_text)
            records.append(Record(dbf.DATA, _fitted(record, longest)))
    except Problem as problem:
        raise Problem(f"row {number}: {problem}") from None
    return dbf.new_file(types, records)


def check_size(rows: int, columns: int) -> None:
    """One wide row among many would make a small file fill the memory."""
    if rows * columns > _MOST_CELLS:
        raise Problem(f"too large: {rows:,} rows of {columns:,} columns")


def _is_datas(types: list[int], has_settings: bool) -> bool:
    """Whether control codes mean what they do in Data. A program's own file has no such rules."""
    return has_settings and set(types) == {STRING}


def _read_labels(settings: bytes) -> list[str]:
    labels = next((part.data for part in dbf.split_records(settings) if part.kind == _LABELS), b"")
    try:
        return [str(label) for label in _read_row([], labels, is_datas=True)]
    except Problem as problem:
        raise Problem(f"the labels are damaged: {problem}") from None


def _read_row(types: list[int], record: bytes, is_datas: bool) -> list[Cell]:
    cells: list[Cell] = []
    for value in _values([] if is_datas else types, record):
        if not isinstance(value, bytes):
            cells.append(value)
            continue
        start = cells.pop() if is_datas and cells and value.startswith(_JOIN) else None
        text = value.decode("cp850").translate(_FROM_DATA if is_datas else {})
        cells.append(text if start is None else f"{start}{text[1:]}")
    while is_datas and cells and not cells[-1]:
        cells.pop()
    return cells


def _values(types: list[int], record: bytes) -> Iterator[dbf.Value]:
    """One for each type, and then whatever texts follow."""
    for column, (start, end) in enumerate(dbf.spans(chain(types, repeat(STRING)), record)):
        if start < len(record) < end:
            raise Problem(f"field {column + 1} runs past its end")
        if column >= len(types) and start >= len(record):
            return
        yield dbf.unpack_field(types[column] if column < len(types) else STRING, record[start:end])


def _pack_row(
    types: Sequence[int], cells: Sequence[Cell], is_datas: bool, longest_text: int | None
) -> bytes:
    fields = []
    for column, (kind, cell) in enumerate(zip(types, cells, strict=True), 1):
        if not isinstance(cell, str):
            fields.append(dbf.pack_field(kind, cell))
            continue
        text = _encoded(cell, is_datas, column)
        if longest_text and len(text) > longest_text:
            raise Problem(f"column {column} has {len(text)} characters, and {longest_text} fit")
        size = dbf.LONGEST_STRING
        rest = (_JOIN + text[at : at + size - 1] for at in range(size, len(text), size - 1))
        fields += [dbf.pack_field(STRING, part) for part in (text[:size], *rest)]
    while set(types) == {STRING} and len(fields) > 1 and fields[-1] == b"\0":
        fields.pop()  # as the machine does
    return b"".join(fields)


def _encoded(text: str, is_datas: bool, column: int) -> bytes:
    if is_datas and (code := next((code for code in "\0\x14\x15" if code in text), None)):
        raise Problem(f"column {column} has the code {ord(code)}, which Data keeps for itself")
    text = unicodedata.normalize("NFC", text)
    try:
        return text.translate(_TO_DATA if is_datas else {}).encode("cp850")
    except UnicodeEncodeError as error:
        sign = text[error.start]
        raise Problem(
            f"column {column} has {sign!r} (U+{ord(sign):04X}), which code page 850 lacks"
        ) from None


def _fitted(record: bytes, longest: int) -> bytes:
    if len(record) > longest:
        raise Problem(f"it takes {len(record):,} bytes, and {longest:,} fit in its record")
    return record
