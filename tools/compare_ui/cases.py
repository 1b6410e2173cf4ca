"""Seeded random uses of the user interface, with the keys to press in each.

A step is an OPL keyword with its arguments. A variable stands there as its starting value.
"""

from collections.abc import Callable, Sequence
from random import Random
from typing import Any, NamedTuple

Step = tuple[Any, ...]

WAIT = "wait"  # among the keys: let a message run out
FILES = {f"OPD/{name}": b"x" for name in ("ONE.TXT", "TWO.TXT", "THREE.DAT", "TEN.TXT")}
DEEP = "DOC/A/B/LIST"  # so far down that a case never lists the files of the run itself
FILES |= {
    f"{DEEP}/{n % 3 * 'T'}F{n:02}.{'DAT' if n % 4 else 'TXT'}": bytes(n * 9) for n in range(13)
}
FILES |= {f"{DEEP}/{name}": b"" for name in ("IN/ONE.TXT", "IN/TWO", "LONE/ONE.DAT")}
WORDS = ["a", "I", "go", "on", "Yes", "No", "Two", "Ten", "dice", "Game", "Name", "Sound"]
WORDS += ["Wimp", "Players", "Quickly", "51", "x-ray", "é"]
ARROWS = ["Up", "Down", "Left", "Right"]
JUMPS = [f"Psion+{arrow}" for arrow in ARROWS]
EDITING = ["Delete", "Delete", "Shift+Delete", "Psion+Delete", "Shift+Left", "Shift+Right"]
EDITING += ["Control+Left", "Control+Right", "Left", "Left", "Right", "Psion+Left", "Psion+Right"]
LETTERS = [*"agtnyWT", "Space"]
DIGITS = [*"0011235799"]


class Text(NamedTuple):
    """A string variable."""

    value: str
    capacity: int


class Case(NamedTuple):
    steps: list[Step]
    keys: list[str]


def words(random: Random, most: int = 2) -> str:
    return " ".join(random.choices(WORDS, k=random.randint(1, most)))


def prompt(random: Random) -> str:
    return words(random) if random.random() < 0.8 else ""


def text_item(random: Random) -> Step:
    flags = random.randrange(3) + sum(f for f in (0x100, 0x200, 0x400) if random.random() < 0.25)
    return "dTEXT", random.choice(["", words(random)]), words(random, 4), flags


def choice_item(random: Random) -> Step:
    count = random.choice([1, 2, 3, 5, 9, 10, 11, 12, 25])
    choices = ",".join(words(random, 1 if count > 5 else 2) for _ in range(count))
    return "dCHOICE", random.randint(0, count + 1), prompt(random), choices


def edit_item(random: Random) -> Step:
    capacity = random.choice([3, 8, 12, 30, 60])
    text = Text(random.choice(["", words(random, 6)[:capacity]]), capacity)
    return "dEDIT", text, prompt(random), *random.choice([(), (random.randint(2, 9),)])


def long_item(random: Random) -> Step:
    low = random.choice([0, 0, 1, 10, -5, -250, -99999])
    high = low + random.choice([4, 89, 500, 100000])
    return "dLONG", random.randint(low - 2, high + 2), prompt(random), low, high


def float_item(random: Random) -> Step:
    value = random.choice([0.0, 1.5, -2.25, 0.001, 1e-7, 123456.789, 2.5e14, 1 / 3])
    low, high = random.choice([(0.0, 99.0), (-1e20, 1e20), (-2.5, 0.5)])
    return "dFLOAT", value, prompt(random), low, high


def date_item(random: Random) -> Step:
    low, high = random.choice([(0, 90000), (30000, 40000), (35000, 35100)])
    return "dDATE", random.randint(low, high), prompt(random), low, high


def time_item(random: Random) -> Step:
    # A lower limit with seconds crashes the ROM when the item shows none.
    low, high = random.choice([(0, 86399), (3600, 80000), (40020, 50000)])
    return "dTIME", random.randint(low, high), prompt(random), random.randrange(4), low, high


def secret_item(random: Random) -> Step:
    return "dXINPUT", Text("", 8), prompt(random)


def file_item(random: Random) -> Step:
    name = "A:\\OPD\\" + random.choice(["", "two.txt", "new.txt", "three.dat"])
    return "dFILE", Text(name, 130), words(random, 1), random.choice([0, 8, 64, 1, 9, 17, 33])


def dialog(
    random: Random,
    makers: Sequence[Callable[[Random], Step]],
    keys: Sequence[str],
    most: int = 4,
    presses: int = 14,
) -> Case:
    steps: list[Step] = [("dINIT", *random.choice([(), (words(random, 4),)]))]
    steps += [random.choice(makers)(random) for _ in range(random.randint(1, most))]
    if random.random() < 0.3:
        steps.append(("dPOSITION", random.randint(-1, 1), random.randint(-1, 1)))
    if random.random() < 0.3:
        codes = random.sample([13, 13, -27, 27, 32, 9, 8, ord("y"), -ord("N"), 256, 259], 3)
        pairs = [(words(random), code) for code in codes[: random.randint(1, 3)]]
        steps.append(("dBUTTONS", *(part for pair in pairs for part in pair)))
    pressed = [*random.choices(keys, k=presses), "Enter"]
    return Case([*steps, ("DIALOG",)], pressed)


def with_waits(case: Case, ends: tuple[str, ...] = ("Up", "Down", "Enter")) -> Case:
    """Messages last for two seconds, and keys take longer on the ROM than here."""
    if any(step[0] == "dBUTTONS" for step in case.steps):
        ends += ("y", "Space", "Tab", "Delete", "Left")
    keys = [k for key in case.keys for k in ([key, WAIT] if key.endswith(ends) else [key])]
    return case._replace(keys=keys)


def layouts(random: Random) -> Case:
    makers = [text_item, text_item, choice_item, edit_item, long_item]
    return dialog(random, makers, ["Down", "Down", "Up", "Psion+Down", "Help", "y"], 10, 3)


def choices(random: Random) -> Case:
    keys = [*ARROWS, *JUMPS, *LETTERS, "Tab", "Tab", "Tab", "Down", "Enter"]
    return dialog(random, [choice_item, choice_item, text_item], keys)


def edits(random: Random) -> Case:
    keys = [*EDITING, *LETTERS, *LETTERS, "Up", "Down", "Tab"]
    return with_waits(dialog(random, [edit_item] * 4 + [secret_item], keys, 2, 20), (*LETTERS,))


def longs(random: Random) -> Case:
    keys = [*ARROWS, *DIGITS, *"--+.,a", "Delete", "Delete", "Space", "Tab", "Psion+Left"]
    return with_waits(dialog(random, [long_item], keys, 2))


def floats(random: Random) -> Case:
    keys = [*ARROWS, *DIGITS, "-", ".", "e", "Delete", "Space"]
    return with_waits(dialog(random, [float_item], keys, 2, 6))


def clocks(random: Random) -> Case:
    keys = [*ARROWS, *DIGITS, *DIGITS, *".,/:a", "Delete", "Delete", "Space", "Psion+Left"]
    return with_waits(dialog(random, [date_item, time_item], keys, 2, 18))


def calendars(random: Random) -> Case:
    keys = [*ARROWS * 4, *JUMPS, "Tab", "Tab", "Tab", "Shift+Tab", "Space", "a"]
    keys += [f"{held}+{arrow}" for held in ("Shift", "Control") for arrow in ARROWS]
    edge = "dDATE", random.choice([20, 29230, 54780, 93120]), "", 0, 93136
    item = edge if random.random() < 0.25 else date_item(random)
    typed = random.choices(["Right", "1", "2"], k=random.randrange(3))
    ending = [random.choice(["Enter", "Enter", "Enter", "Esc", "Help"]), WAIT, "Enter"]
    pressed = [*typed, "Tab", WAIT, *random.choices(keys, k=16), *ending]
    return Case([("dINIT",), item, ("DIALOG",)], pressed)


def files(random: Random) -> Case:
    return with_waits(dialog(random, [file_item], [*ARROWS, *"toe", "Delete"], 1, 5))


def file_lists(random: Random) -> Case:
    name = random.choice(["", "f00.txt", "tf07.dat", "new.txt", "in\\one.txt", "no\\x", "*.dat"])
    flags = 128 if "*" in name else random.choice([0, 0, 0, 2, 4, 8, 64, 1, 1, 3, 9, 17, 65])
    item = "dFILE", Text(f"A:\\{DEEP}\\{name}".replace("/", "\\"), 130), "File", flags
    keys = [*["Up", "Down"] * 4, *JUMPS, "Psion+Up", *"tf01", "Delete", "Control+Up"]
    keys += ["Control+Down", "Control+Psion+Up", "Control+Psion+Down"]
    pressed = random.choice([["Tab"], ["Tab"], ["Tab"], ["Control+Tab"], ["Tab", "Tab"]])
    pressed += [] if pressed == ["Tab"] else ["Enter", WAIT]
    pressed += random.choice([[], [], ["Right", "Left"], ["Left", WAIT, "Right"]])
    for ending in (["Enter", "Psion+Enter", "Esc"], ["Tab"], ["Enter"]):
        pressed = [*pressed, *random.choices(keys, k=4), random.choice(ending), WAIT]
    return Case([("dINIT",), item, ("DIALOG",)], [*pressed, "Enter", WAIT])


def menus(random: Random) -> Case:
    hotkeys = random.sample("abcdefghijklmnopqrstuvwxyzAGTNWY" * 2, 48)
    steps: list[Step] = [("mINIT",)]
    for _ in range(random.randint(1, 5)):
        options = [
            (words(random), ord(hotkeys.pop()) * random.choice([1, 1, 1, -1]))
            for _ in range(random.randint(1, 8))
        ]
        steps.append(("mCARD", words(random, 1), *(part for pair in options for part in pair)))
    steps.append(("MENU", random.randrange(4) + 256 * random.randrange(4)))
    keys = random.choices([*ARROWS, *ARROWS, *JUMPS, *LETTERS, "Menu"], k=8)
    return Case(steps, [*keys, random.choice(["Enter", "Psion+a", "Psion+Shift+g", "Help"])])


def alerts(random: Random) -> Case:
    texts = [random.choice(["", words(random, 12), words(random, 3)]) for _ in range(2)]
    texts += [words(random, 3) for _ in range(3)]
    keys = random.sample(["Enter", "Space", "a", "Menu"], 3)
    return Case([("ALERT", *texts[: random.randint(1, 5)])], keys)


def messages(random: Random) -> Case:
    return Case([("gIPRINT", words(random, 20)[:80], random.randint(0, 4))], [])


def lines(random: Random) -> Case:
    capacity = random.choice([5, 20, 90])
    steps: list[Step] = [("CLS",), ("AT", random.randint(1, 38), random.randint(1, 17))]
    steps.append(("EDIT", Text(words(random, 12)[:capacity], capacity)))
    return Case(steps, [*random.choices([*EDITING, *LETTERS, "Up", "Esc"], k=12), "Enter"])


def limits() -> list[Case]:
    """Not random: the edges of what the ROM accepts."""
    line, keys = ("dTEXT", "", "a"), ("dBUTTONS", "Go", 13)
    dialogs: list[list[Step]] = [
        [("dTEXT", "a", "")],
        [("dLONG", 0, "a", 5, 1)],
        [("dFLOAT", 0.0, "a", 5.0, 1.0)],
        [("dDATE", 0, "a", 5, 1)],
        [("dTIME", 0, "a", 0, 5, 1)],
        [("dCHOICE", 1, "a", "")],
        [("dCHOICE", 1, "a", "b,,c")],
        [("dXINPUT", Text("", 7), "a")],
        [keys, line],
        [keys, keys],
        [("dTEXT", "W" * 20, "W" * 30)],
        *([("dLONG", 1, "a", 0, 999999), ("dTEXT", "", "i" * n)] for n in (72, 100, 152, 180)),
        *([line] * count for count in (9, 10, 11, 12)),
        *([*[line] * count, keys] for count in (6, 7, 8, 9)),
        *([("dTEXT", "", "i" * n + end)] for n in (69, 147, 149) for end in ("a", "4", "iii")),
    ]
    return [Case([("dINIT",), *steps, ("DIALOG",)], ["Enter"]) for steps in dialogs] + [
        Case(
            [("dINIT",), ("dDATE", 35081, "", 35000, 35100), ("DIALOG",)], [*"027", "Enter", WAIT]
        ),
        Case([("mINIT",), ("mCARD", "a", "b", 4, "c", ord("1")), ("MENU", 0)], ["Enter"]),
    ]


KINDS = {
    kind.__name__: kind
    for kind in (
        layouts, choices, edits, longs, floats, clocks, files, menus, alerts, messages, lines,
        calendars, file_lists,
    )
}  # fmt: skip


def make_cases(kind: str, count: int, seed: int = 0) -> list[Case]:
    if kind == "limits":
        return limits()
    return [KINDS[kind](Random(f"{kind} {seed} {number}")) for number in range(count)]
