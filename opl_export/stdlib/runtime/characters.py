"""The classes of the characters of code page 850, by Unicode's rules and code points."""


def is_space(code: int) -> bool:
    return code == 32 or 9 <= code <= 13 or 28 <= code <= 31 or code == 160


def is_upper(code: int) -> bool:
    return 65 <= code <= 90 or (192 <= code <= 222 and code != 215)


def is_lower(code: int) -> bool:
    if code < 128:
        return 97 <= code <= 122
    return (223 <= code <= 402 and code != 247) or code == 170 or code == 181 or code == 186


def is_letter(code: int) -> bool:
    return is_lower(code) or is_upper(code)


def is_digit(code: int) -> bool:
    """Superscripts too."""
    return 48 <= code <= 57 or code == 178 or code == 179 or code == 185


def is_numeric(code: int) -> bool:
    """Fractions too."""
    return is_digit(code) or 188 <= code <= 190


def is_printable(code: int) -> bool:
    return 32 <= code < 127 or (code > 160 and code != 173)
