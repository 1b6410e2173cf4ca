"""The best flights, which a `Store` keeps safe from a cut or a full disk."""

from typing import NamedTuple

from s3a import Psion, PsionError, Store, Trouble, opl

VERSION = 2
FIRST_FILE = "AIRMAIL.TOP"  # of version 1
PLACES = 3
LETTERS = 8


class Entry(NamedTuple):
    score: int
    name: str


class Table:
    def __init__(self, psion: Psion) -> None:
        self.entries: list[Entry] = []
        self.store = store = Store(psion, "AIRMAIL", VERSION)
        if store.begin_load():
            for _ in range(store.number(0)):
                self.add(store.number(0), store.text(""))
        self.trouble = store.finish()
        if not store.found_version:
            self.load_first_version(psion)

    def admits(self, score: int) -> bool:
        return score > (self.entries[-1].score if len(self.entries) == PLACES else 0)

    def add(self, score: int, name: str) -> None:
        entries = [*self.entries, Entry(score, name)]
        self.entries = sorted(entries, key=lambda entry: -entry.score)[:PLACES]

    def save(self) -> bool:
        store = self.store
        if store.begin_save():
            store.number(len(self.entries))
            for entry in self.entries:
                store.number(entry.score)
                store.text(entry.name)
        return store.finish() == Trouble.NONE

    def load_first_version(self, psion: Psion) -> None:
        """Its lines are "checksum,1,score,name"."""
        try:
            psion.open_file(FIRST_FILE)
            while True:
                check, _, text = psion.read_line().partition(",")
                total = 0
                for letter in text:
                    total = (total * 31 + opl.ASC(letter)) % 997
                if check == str(total) and text.startswith("1,"):
                    score, _, name = text[2:].partition(",")
                    self.add(int(score), name[:LETTERS])
        except (PsionError, ValueError):  # no such file, its end, or more that cannot be read
            psion.close_file()
