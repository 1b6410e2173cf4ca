"""The checksum of a `Store`. It stands apart so that a script, too, runs it as static code."""

from opl_export.portable.values import Long

FIRST_CHECKSUM = 1
_MASK = 0xFFFFF


def checksum_with(checksum: Long, line: str) -> Long:
    for byte in line.encode("cp850"):
        checksum = (checksum * 33 + byte) & _MASK
    return checksum
