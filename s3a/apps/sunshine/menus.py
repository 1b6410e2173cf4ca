"""Where a menu lies on the screen."""

from dataclasses import dataclass
from enum import IntEnum
from itertools import accumulate

from s3a.apps.sunshine.screen import ROOM, TOP, Screen
from s3a.apps.sunshine.words import MENUS, Entry


class Topic(IntEnum):
    REGISTRATION = 0
    MATCH = 1
    LINE_UP = 2
    NAMES = 3
    OPTIONS = 4


ENTRIES = tuple(int(entry) for menu in MENUS for entry in menu)
STARTS = tuple(accumulate(map(len, MENUS), initial=0))


@dataclass
class Menu:
    topic: Topic = Topic.REGISTRATION
    count: int = 0
    rows: int = 0  # of a column
    pitch: int = 0
    width: int = 0
    font: int = 0
    again: bool = False  # "Go on" has been turned into "Again"
    # The entry at the cursor.
    cursor: int = 0
    entry: int = 0
    x: int = 0
    y: int = 0
    baseline: int = 0

    def lay_out(self, screen: Screen, topic: Topic) -> None:
        self.topic = topic
        self.count = STARTS[topic + 1] - STARTS[topic]
        self.rows = self.count
        self.width = 280 if screen.wide else 240
        self.font = screen.large
        if topic == Topic.OPTIONS and screen.wide:
            self.rows = self.count // 2
            self.width = 196
        elif topic == Topic.OPTIONS:
            self.font = screen.small
        self.pitch = ROOM // self.rows

    def move(self, screen: Screen, cursor: int) -> None:
        """Put the cursor on an entry; it goes round at either end."""
        row = 0 if cursor == self.count else self.count - 1 if cursor < 0 else cursor
        self.cursor = row
        self.entry = ENTRIES[STARTS[self.topic] + row]
        if self.entry == Entry.GO_ON and self.again:
            self.entry = Entry.AGAIN
        self.x = screen.left
        if row >= self.rows:
            row -= self.rows
            self.x += self.width
        self.y = TOP + row * self.pitch
        self.baseline = self.y + (self.pitch + (9 if self.pitch > 12 else 7)) // 2
