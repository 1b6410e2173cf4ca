"""The checksum of a `Store`. It stands apart so that a script, too, runs it as static code."""

from opl_export.portable import opl
from opl_export.portable.host import or_else
from opl_export.portable.values import Long

FIRST_CHECKSUM = 1
_MASK = 0xFFFFF


def _plainly(checksum: Long, line: str) -> Long:
    for byte in line.encode("cp850"):
        checksum = (checksum * 33 + byte) & _MASK
    return checksum


@or_else(_plainly)
def checksum_with(checksum: Long, line: str) -> Long:
    """Times 33, plus a byte, for each byte. Taking two at a time halves the wait."""
    copy = opl.StrVar(255)
    copy.value = line
    at = opl.ADDR(copy)
    end = opl.UADD(at, len(line))
    if len(line) & 1:
        at = opl.UADD(at, 1)
        checksum = (checksum * 33 + opl.PEEKB(at)) & _MASK
    while at != end:
        at = opl.UADD(at, 2)
        pair = opl.PEEKB(opl.USUB(at, 1)) * 33 + opl.PEEKB(at)
        checksum = (checksum * (33 * 33) + pair) & _MASK
    return checksum
