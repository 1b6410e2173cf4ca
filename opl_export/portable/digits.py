"""Reads digits for the library of scripts, which has no OPL variables to look into."""

from opl_export.portable import opl


def four_digits(text: str) -> int:
    """The number that one to four characters spell, or -1. It is quicker than VAL."""
    padded = opl.StrVar(4)
    padded.value = opl.RIGHT_S("000" + text, 4)
    at = opl.ADDR(padded)
    high, low = opl.PEEKW(opl.UADD(at, 1)), opl.PEEKW(opl.UADD(at, 3))
    # A digit is from $30 to $39, and adding 6 leaves just those below $40.
    if ((high | low | opl.UADD(high, 0x606) | opl.UADD(low, 0x606)) & -0x3F40) | (
        ~(high & low) & 0x3030
    ):
        return -1
    hundreds = (high & 15) * 10 + (high & 0xF00) // 256
    return hundreds * 100 + (low & 15) * 10 + (low & 0xF00) // 256
