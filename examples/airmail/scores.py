"""The best flights. Each line has its own version and checksum, so damage costs only that line."""

from dataclasses import dataclass, field
from typing import NamedTuple

from s3a import Psion, PsionError, opl

FILE, DRAFT = "AIRMAIL.TOP", "AIRMAIL.NEW"
VERSION = 1
PLACES = 3
LETTERS = 8


class Entry(NamedTuple):
    score: int
    name: str

    def line(self) -> str:
        text = f"{VERSION},{self.score},{self.name}"
        return f"{checksum(text)},{text}"


def checksum(text: str) -> int:
    total = 0
    for letter in text:
        total = (total * 31 + opl.ASC(letter)) % 997
    return total


@dataclass
class Table:
    entries: list[Entry] = field(default_factory=list)

    def admits(self, score: int) -> bool:
        return score > (self.entries[-1].score if len(self.entries) == PLACES else 0)

    def add(self, score: int, name: str) -> None:
        entries = [*self.entries, Entry(score, name)]
        self.entries = sorted(entries, key=lambda entry: -entry.score)[:PLACES]

    def load(self, psion: Psion, file: str = FILE) -> None:
        try:
            psion.open_file(file)
            while True:
                check, _, text = psion.read_line().partition(",")
                version, _, rest = text.partition(",")
                score, _, name = rest.partition(",")
                if check == str(checksum(text)) and version == str(VERSION):
                    self.add(int(score), name[:LETTERS])
        except (PsionError, ValueError):  # no file yet, its end, or more that cannot be read
            psion.close_file()

    def save(self, psion: Psion) -> bool:
        """The old file goes only once the new one reads back: a full disk may raise no error."""
        try:
            psion.create_file(DRAFT)
            for entry in self.entries:
                psion.write_line(entry.line())
            written = Table()
            written.load(psion, DRAFT)
            if written.entries != self.entries:
                return False
            psion.replace_file(DRAFT, FILE)
        except PsionError:
            return False
        return True
