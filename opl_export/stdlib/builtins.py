"""Python's methods of lists and strings, in exportable Python.

Each is exported for the types that it is called with. The first three are built into the exporter.
"""

from typing import Any, TypeVar

from opl_export.portable import Long

Item = TypeVar("Item")


def code(char: str) -> int:
    """The device's number for a character."""
    return char.encode("cp850")[0]


def part(text: str, start: int, count: int) -> str:
    """`start` is within the text, and `count` is not negative."""
    return text[start : start + count]


def alike(one: object, other: object) -> bool:
    return one is other or one == other


def position(items: list[Item], wanted: Item) -> int:
    for at, item in enumerate(items):
        if alike(item, wanted):
            return at
    return -1


def index(items: list[Item], wanted: Item) -> int:
    at = position(items, wanted)
    if at < 0:
        raise ValueError
    return at


def count(items: list[Item], wanted: Item) -> int:
    return sum(1 for item in items if alike(item, wanted))


def least(items: list[Any]) -> Any:
    return min(items)


def most(items: list[Any]) -> Any:
    return max(items)


def equal(items: list[Item], others: list[Any]) -> bool:
    return len(items) == len(others) and all(
        alike(item, others[at]) for at, item in enumerate(items)
    )


def delete(items: list[Any], at: int) -> None:
    for later in range(at + 1 if at >= 0 else len(items) + at + 1, len(items)):
        items[later - 1] = items[later]
    items.pop()


def delete_slice(items: list[Any], start: int, stop: int) -> None:
    first = start if start >= 0 else max(len(items) + start, 0)
    end = min(stop, len(items)) if stop >= 0 else len(items) + stop
    for later in range(max(end, first), len(items) if end > first else 0):
        items[later - end + first] = items[later]
    for _ in range(first, end):
        items.pop()


def remove(items: list[Item], wanted: Item) -> None:
    delete(items, index(items, wanted))


def insert(items: list[Item], at: int, item: Item) -> None:
    last = len(items)
    first = at if at >= 0 else max(last + at, 0)
    items.append(item)
    added = items[last]
    while last > first:
        items[last] = items[last - 1]
        last -= 1
    items[last] = added


def reverse(items: list[Any]) -> None:
    for at in range(len(items) // 2):
        other = len(items) - 1 - at
        items[at], items[other] = items[other], items[at]


def sort(items: list[Any], falling: bool) -> None:
    for start in range(1, len(items)):
        item = items[start]
        at = start
        while at > 0 and (items[at - 1] < item if falling else item < items[at - 1]):
            items[at] = items[at - 1]
            at -= 1
        items[at] = item


def sort_by(items: list[Any], keys: list[Any], falling: bool) -> None:
    for start in range(1, len(items)):
        item = items[start]
        key = keys[start]
        at = start
        while at > 0 and (keys[at - 1] < key if falling else key < keys[at - 1]):
            items[at] = items[at - 1]
            keys[at] = keys[at - 1]
            at -= 1
        items[at] = item
        keys[at] = key


def find(text: str, wanted: str, start: int = 0) -> int:
    for at in range(
        start if start >= 0 else max(len(text) + start, 0), len(text) - len(wanted) + 1
    ):
        if part(text, at, len(wanted)) == wanted:
            return at
    return -1


def rfind(text: str, wanted: str) -> int:
    for at in range(len(text) - len(wanted), -1, -1):
        if part(text, at, len(wanted)) == wanted:
            return at
    return -1


def text_index(text: str, wanted: str) -> int:
    at = text.find(wanted)
    if at < 0:
        raise ValueError
    return at


def text_count(text: str, wanted: str) -> int:
    found = 0
    at = find(text, wanted)
    while at >= 0:
        found += 1
        at = find(text, wanted, at + max(len(wanted), 1))
    return found


def replace(text: str, old: str, new: str) -> str:
    result = ""
    at = 0
    while at <= len(text):
        found = part(text, at, len(old)) == old
        if found:
            result += new
        if found and old:
            at += len(old)
        else:
            result += part(text, at, 1)
            at += 1
    return result


def is_space(char: str) -> bool:
    number = code(char)
    return 9 <= number <= 13 or 28 <= number <= 32 or number == 255


def strippable(char: str, chars: str | None) -> bool:
    return is_space(char) if chars is None else char in chars


def lstrip(text: str, chars: str | None = None) -> str:
    while text and strippable(text[0], chars):
        text = part(text, 1, 255)
    return text


def rstrip(text: str, chars: str | None = None) -> str:
    while text and strippable(text[-1], chars):
        text = part(text, 0, len(text) - 1)
    return text


def strip(text: str, chars: str | None = None) -> str:
    return rstrip(lstrip(text, chars), chars)


def startswith(text: str, prefix: str) -> bool:
    return text[: len(prefix)] == prefix


def endswith(text: str, suffix: str) -> bool:
    return text[max(len(text) - len(suffix), 0) :] == suffix


def removeprefix(text: str, prefix: str) -> str:
    return part(text, len(prefix), 255) if startswith(text, prefix) else text


def removesuffix(text: str, suffix: str) -> str:
    return text[: len(text) - len(suffix)] if endswith(text, suffix) else text


def ljust(text: str, width: int, fill: str = " ") -> str:
    return text + fill * (width - len(text))


def rjust(text: str, width: int, fill: str = " ") -> str:
    return fill * (width - len(text)) + text


def centred(text: str, width: int, fill: str) -> str:
    return ljust(fill * ((width - len(text)) // 2) + text, width, fill)


def center(text: str, width: int, fill: str = " ") -> str:
    return ljust(fill * ((width - len(text) + (width & 1)) // 2) + text, width, fill)


def zfill(text: str, width: int) -> str:
    if text[:1] == "-" or text[:1] == "+":
        return text[:1] + rjust(part(text, 1, 255), width - 1, "0")
    return rjust(text, width, "0")


def capitalize(text: str) -> str:
    capital = text[:1].upper()  # which is two letters for ß
    return capital[:1] + (capital[1:] + text[1:]).lower()


def isdigit(text: str) -> bool:
    return text != "" and all("0" <= char <= "9" or char in "¹²³" for char in text)


def isdecimal(text: str) -> bool:
    return text != "" and all("0" <= char <= "9" for char in text)


def isalpha(text: str) -> bool:
    return text != "" and all(is_letter(char) for char in text)


def is_letter(char: str) -> bool:
    if code(char) < 128:
        return "A" <= char <= "Z" or "a" <= char <= "z"
    return char.upper() != char.lower() or char in "ÿƒªºµ"


def isspace(text: str) -> bool:
    return text != "" and all(is_space(char) for char in text)


def split(text: str, separator: str, most: int, pieces: list[str]) -> None:
    if not separator:
        raise ValueError
    at = find(text, separator)
    while at >= 0 and len(pieces) != most:
        pieces.append(part(text, 0, at))
        text = part(text, at + len(separator), 255)
        at = find(text, separator)
    pieces.append(text)


def words(text: str, most: int, pieces: list[str]) -> None:
    text = lstrip(text)
    while text:
        end = 0
        while end < len(text) and (len(pieces) == most or not is_space(text[end])):
            end += 1
        pieces.append(part(text, 0, end))
        text = lstrip(part(text, end, 255))


def partition(text: str, separator: str) -> tuple[str, str, str]:
    if not separator:
        raise ValueError
    at = find(text, separator)
    if at < 0:
        return text, "", ""
    return text[:at], separator, part(text, at + len(separator), 255)


def rpartition(text: str, separator: str) -> tuple[str, str, str]:
    if not separator:
        raise ValueError
    at = rfind(text, separator)
    if at < 0:
        return "", "", text
    return text[:at], separator, part(text, at + len(separator), 255)


def backwards(text: str) -> str:
    result = ""
    for char in text:
        result = char + result
    return result


def digits(number: Long, base: int, symbols: str) -> str:
    text = ""
    rest = abs(number)
    while rest or not text:
        text = part(symbols, rest % base, 1) + text
        rest //= base
    return "-" + text if number < 0 else text


def number(text: str) -> Long:
    result = Long(0)
    sign = 1
    state = 0  # 0 before the number, 1 when a digit is due, 2 after a digit, 3 after the number
    for char in text:
        key = code(char)
        if ord("0") <= key <= ord("9") and state < 3:
            result = result * 10 + sign * (key - ord("0"))
            state = 2
        elif (9 <= key <= 13 or key == 32 or key == 255) and state != 1:
            state |= state >> 1
        elif (state == 0 and key in (ord("+"), ord("-"))) or (state == 2 and key == ord("_")):
            sign = -1 if key == ord("-") else sign
            state = 1
        else:
            raise ValueError
    if state < 2:
        raise ValueError
    return result


def rounded(value: float) -> Long:
    whole = floor(value)
    rest = value - whole
    return whole + (rest > 0.5 or (rest == 0.5 and whole & 1 == 1))


def floor(value: float) -> Long:
    return int(value) - (int(value) > value)


def ceil(value: float) -> Long:
    return int(value) + (int(value) < value)
