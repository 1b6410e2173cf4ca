"""What we read of EPOC, the machine's operating system: its processes and its system calls."""

import struct
from dataclasses import dataclass
from enum import IntEnum
from typing import Self

from s3a.backends.mame.link import Link

# Offsets in the kernel's data, the same in all five ROMs. A process id is the offset of its entry.
CURRENT_PROCESS = 0x400
AUTO_OFF = 0x40A  # the setting in seconds, then the count
CLOCK = 0x420  # the ticks left in this second, then a long: the seconds since 1970
NULL_PROCESS, WINDOW_SERVER, SHELL = 0x472, 0x52C, 0x56A
PID_MASK = 0xFFF

_PROCESS = struct.Struct("<10xB5x13s15xH2xH12x")
_PROCESSES = 24
_SEGMENT = struct.Struct("<H16xH")  # its first paragraph, and that of the next
_FREE, _WAITING = 0xFF, 5


class Service(IntEnum):
    """System calls, as an interrupt in the high byte and AH in the low one."""

    OPEN = 0x8500
    START_IO = 0x8600
    START_IO_QUIETLY = 0x8601
    DO_IO = 0x8602
    AWAIT_SIGNAL = 0x8605
    AWAIT_STATUS = 0x8606
    CLOSE = 0x8610
    EXECUTE = 0x8701
    ERROR_TEXT = 0x8B06
    ALERT = 0xD60F


@dataclass(frozen=True)
class Call:
    """One system call, with its registers and the bytes that they pointed at."""

    time: float
    busy: float  # as `Machine.busy_seconds`
    pid: int
    service: Service
    al: int
    bx: int
    di: int
    sp: int
    cs: int
    ip: int
    around_si: int  # the byte before SI in the low half, and the byte at SI in the high
    at_bx: bytes
    at_cx: bytes
    at_dx: bytes

    @classmethod
    def parse(cls, record: str) -> Self:
        *numbers, at_bx, at_cx, at_dx = record.split(",")
        time, busy, pid, vector, ax, bx, di, sp, cs, ip, around_si = map(int, numbers)
        return cls(
            time / 1e6, busy / 1e6, pid & PID_MASK, Service(vector << 8 | ax >> 8), ax & 0xFF,
            bx, di, sp, cs, ip, around_si, *map(bytes.fromhex, (at_bx, at_cx, at_dx)),
        )  # fmt: skip


@dataclass(frozen=True)
class Process:
    """A process as it is now. Its data moves whenever another's grows."""

    pid: int
    name: str
    is_waiting: bool
    address: int
    size: int
    sp: int


def text_at(data: bytes) -> str:
    return data.partition(b"\0")[0].decode("cp850")


class Kernel:
    def __init__(self, link: Link, address: int) -> None:
        self._link, self.address = link, address

    def peek(self, address: int, size: int) -> bytes:
        return bytes.fromhex(self._link.ask("peek", address, size))

    def words(self, address: int, count: int) -> tuple[int, ...]:
        return struct.unpack(f"<{count}h", self.peek(address, 2 * count))

    def poke_word(self, address: int, value: int) -> None:
        self.poke(address, struct.pack("<h", value))

    def poke(self, address: int, data: bytes) -> None:
        self._link.ask("poke", address, data)

    def find(self, process: Process, data: bytes) -> int | None:
        """Where `data` is, from the start of the process's own memory."""
        offset = int(self._link.ask("find", process.address, process.size, data))
        return None if offset < 0 else offset

    def process(self, pid: int) -> Process | None:
        state, name, handle, sp = _PROCESS.unpack(self.peek(self.address + pid, _PROCESS.size))
        if state == _FREE:
            return None
        start, end = _SEGMENT.unpack(self.peek(self.address + handle, _SEGMENT.size))
        stem = text_at(name).partition(".")[0]
        return Process(pid, stem, state == _WAITING, start * 16, (end - start) * 16, sp)

    def processes(self) -> list[Process]:
        pids = (NULL_PROCESS + index * _PROCESS.size for index in range(_PROCESSES))
        return [process for pid in pids if (process := self.process(pid))]

    def is_blocked_in(self, process: Process, call: Call) -> bool:
        """Any later call would have overwritten this one's return address."""
        if not process.is_waiting or process.sp >= call.sp:
            return False
        return struct.pack("<2H", call.ip, call.cs) in self.peek(process.address + call.sp - 6, 6)
