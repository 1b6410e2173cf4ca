"""Between Unicode and those of the device's codes that are not ASCII: the suits, then 128 up."""

from opl_export.portable import opl
from opl_export.stdlib.primitives import stop

# Each character's number, as a quotient and a remainder of 50, written from "#" up.
# Quotients above 10 stand for 150 more.
_QUOTIENTS = (
    "QQQQ&(''''''''''''&&''&'''('('''&''+'''(''&&&&&&&&&&MMMJK&&&&LLLL&"
    "&JJKKKJK'&LLLLLLL&''''')'''JJMM&'M''''''&(''''('&&&&1&&&'&&&&&&&M&"
)
_REMAINDERS = (
    "@A>;T%D=?;@BEFCJIGQR$ASOQM$T(17S032%<HN#L,7GL;9JI.8H456;+NOM68&,2/"
    "2IM;3#9C>P/)>;5%A1K+%&#(()*QE+'3'#.:/-P0B'9564&8<A:>2KC4RE=5DF@?C-"
)


def unicode_of(code: int) -> int:
    at = code - 2 if code < 128 else code - 123
    quotient = opl.ASC(opl.MID_S(_QUOTIENTS, at, 1)) - 35
    remainder = opl.ASC(opl.MID_S(_REMAINDERS, at, 1)) - 35
    return (quotient + 150 if quotient > 10 else quotient) * 50 + remainder


def code_of(number: int) -> int:
    if not 0 <= number <= 0x10FFFF:
        raise ValueError("chr() arg not in range(0x110000)")
    code = 3
    while unicode_of(code) != number:
        code = 128 if code == 6 else code + 1
        if code > 255:
            stop("a character is not in code page 850")
    return code
