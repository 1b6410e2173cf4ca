"""The file that holds an app's OnDisk tables.

It begins with a 32-bit checksum of the rest, which the app also holds, so it knows its own file.
Then come the first values of large arrays, as they lie in memory; the entries; and the texts.
An entry is a number, or the offset of a text: a length byte and that many characters. Entries
have 16 bits if that is enough for all of them, else 32.
"""

import struct
import zlib
from collections.abc import Sequence

Entry = int | bytes
_STAMP = 4


class DataFile:
    def __init__(self) -> None:
        self._entries: list[Entry] = []
        self._tables: dict[tuple[Entry, ...], int] = {}
        self._arrays = b""

    def __bool__(self) -> bool:
        return bool(self._entries)

    def add(self, table: Sequence[Entry]) -> int:
        """Gives the number of the table's first entry."""
        key = tuple(table)
        if key not in self._tables:
            self._tables[key] = len(self._entries)
            self._entries += table
        return self._tables[key]

    def add_array(self, values: Sequence[int]) -> int:
        """Gives its offset."""
        offset = self.first_entry
        self._arrays += struct.pack(f"<{len(values)}h", *values)
        return offset

    @property
    def first_entry(self) -> int:
        return _STAMP + len(self._arrays)

    @property
    def entry_size(self) -> int:
        return 2 if all(0 <= number <= 0xFFFF for number in self._laid_out(2)[0]) else 4

    @property
    def stamp(self) -> int:
        return int.from_bytes(self.contents()[:_STAMP], "little")

    def _laid_out(self, entry_size: int) -> tuple[list[int], bytes]:
        texts = bytearray()
        offsets: dict[bytes, int] = {}
        for entry in self._entries:
            if isinstance(entry, bytes) and entry not in offsets:
                offsets[entry] = self.first_entry + entry_size * len(self._entries) + len(texts)
                texts += bytes([len(entry)]) + entry
        return [offsets[e] if isinstance(e, bytes) else e for e in self._entries], bytes(texts)

    def contents(self) -> bytes:
        if not self:
            return b""
        size = self.entry_size
        numbers, texts = self._laid_out(size)
        entries = struct.pack(f"<{len(numbers)}{'H' if size == 2 else 'i'}", *numbers)
        body = self._arrays + entries + texts
        return struct.pack("<i", zlib.crc32(body) >> 1) + body
