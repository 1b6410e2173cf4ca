"""The rules: what happens in one tick. Nothing here draws."""

from dataclasses import dataclass, field
from enum import Enum, auto

WIDE, TALL = 20, 26  # every sprite
SKY_TOP, LANE = 17, 28
WINDS = (8, -7, 5, -4)  # pixels a tick, from the top lane down
FULL_TANK = 200  # ticks
LURK = 40  # how far beyond the screen the crow turns
PECK = 40  # the gas that a crow costs


class Event(Enum):
    NOTHING = auto()
    LETTER = auto()
    PECKED = auto()


@dataclass
class Sprite:
    x: int
    y: int
    speed: int = 0


@dataclass
class Flight:
    width: int
    luck: int
    lane: int = 2
    gas: int = FULL_TANK
    score: int = 0
    balloon: Sprite = field(default_factory=lambda: Sprite(20, SKY_TOP + 2 * LANE))
    letter: Sprite = field(default_factory=lambda: Sprite(160, SKY_TOP + LANE))
    crow: Sprite = field(default_factory=lambda: Sprite(-WIDE, SKY_TOP, speed=6))

    def random(self, below: int) -> int:
        self.luck = (self.luck % 65537 * 75 + 74) % 65537
        return self.luck % below

    def steer(self, down: int) -> None:
        self.lane = max(0, min(self.lane + down, len(WINDS) - 1))

    def tick(self) -> Event:
        balloon, crow = self.balloon, self.crow
        self.gas -= 1
        balloon.x = max(0, min(balloon.x + WINDS[self.lane], self.width - WIDE))
        balloon.y = towards(balloon.y, SKY_TOP + self.lane * LANE, LANE // 2)
        crow.x += crow.speed
        crow.y = towards(crow.y, balloon.y, min(self.score // 6, 2))  # it learns to chase
        if touch(balloon, self.letter):
            self.deliver()
            return Event.LETTER
        if touch(balloon, crow):
            self.gas = max(self.gas - PECK, 0)
            self.send_crow()
            return Event.PECKED
        if not -LURK <= crow.x <= self.width + LURK:
            self.send_crow()
        return Event.NOTHING

    def send_crow(self) -> None:
        """It comes in from the far side, the faster the more letters are in."""
        speed = 4 + self.width // 120 + min(self.score // 3, 5)
        if self.balloon.x > self.width // 2:
            self.crow = Sprite(-LURK, self.balloon.y, speed)
        else:
            self.crow = Sprite(self.width + LURK, self.balloon.y, -speed)

    def deliver(self) -> None:
        self.score += 1
        refill = 30 + self.width // 12 - min(self.score, 35)
        self.gas = min(self.gas + refill, FULL_TANK)
        other_lane = (self.lane + 1 + self.random(len(WINDS) - 1)) % len(WINDS)
        self.letter = Sprite(self.random(self.width - WIDE), SKY_TOP + other_lane * LANE)


def towards(value: int, goal: int, step: int) -> int:
    return max(value - step, min(goal, value + step))


def touch(one: Sprite, other: Sprite) -> bool:
    return abs(one.x - other.x) < WIDE - 3 and abs(one.y - other.y) < LANE // 2
