"""Files, devices and system calls."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

from s3a.device.storage import files
from s3a.qcode import drivers
from s3a.qcode.keywords.binding import as_name
from s3a.qcode.keywords.channels import PRINTER, Channels
from s3a.qcode.keywords.database import Database
from s3a.qcode.timing.disk import FileCursor
from s3a.qcode.timing.keywords.measures import Measures, after, before

_COPY_BYTES = 0xA1
_SLOW_SERVICES = {0x1E86, 0x1F86, 0x2086, 0x288E, 0x0887, 0x0A87}
_CLUSTER, _TEXT_BUFFER = 1024, 512
_DEVICES = {
    drivers.ConsoleDriver: "console",
    drivers.TimerDriver: "timer",
    drivers.SoundDriver: "sound",
    drivers.FileDriver: "file",
}


@dataclass
class _State:
    """An open file as the file server has it, which may be ahead of the program or behind."""

    cursor: FileCursor
    served: int  # its position
    size: int
    is_changed: bool = False


class Files(Measures):
    def start(self) -> None:
        self._open = self.keywords.group(Channels).open
        self._states: WeakKeyDictionary[files.OpenFile, _State] = WeakKeyDictionary()
        self._file: files.OpenFile | None = None  # that the running keyword works on
        self._position = self._size = 0

    def _note(self, handle: int) -> None:
        driver = self._open.get(handle)
        self._file = driver.file if isinstance(driver, drivers.FileDriver) else None
        if self._file:
            self._position, self._size = self._file.position, self._file.size

    def _transfer(self, verb: str) -> None:
        file = self._file
        if file is None:
            return
        state = self._states.setdefault(file, _State(FileCursor(), self._position, self._size))
        size = max(file.position - self._position, 0)
        if not file.mode & files.TEXT:
            state.served = self._position
            self._serve(file, verb, size)
            return
        self.charge(f"files: {verb} lines")
        self.charge(f"files: {verb} letters", size)
        if verb == "read":
            while state.served < file.position:
                self._serve(file, verb, _TEXT_BUFFER)
        elif file.position - state.served >= _TEXT_BUFFER:
            self._serve(file, verb, _TEXT_BUFFER)

    def _serve(self, file: files.OpenFile, verb: str, size: int) -> None:
        """What the file server does."""
        state, verb = self._states[file], f"files: {verb}{' M' * _is_internal(file.name)}"
        self.meter.pay(
            self.meter.site, state.cursor.transfer(self.meter.tariff, verb, state.served, size)
        )
        state.served += size
        if "write" in verb:
            self.charge(f"{verb} first cluster", state.size == 0)
            self.charge(
                f"{verb} clusters added",
                (state.served - 1) // _CLUSTER - (state.size - 1) // _CLUSTER,
            )
            state.size, state.is_changed = max(state.size, state.served), True

    def _flush(self) -> None:
        if self._file and (state := self._states.get(self._file)):
            if self._file.mode & files.TEXT and self._file.position > state.served:
                self._serve(self._file, "write", self._file.position - state.served)
            self.charge("files: flushes" + " M" * _is_internal(self._file.name), state.is_changed)
            state.is_changed = False

    @before("IOREAD", "IOWRITE")
    def before_transfer(self, name: str, handle: int, *_: int) -> None:
        self._note(handle)

    @before(
        "LPRINT STRING", "LPRINT INT", "LPRINT LONG", "LPRINT FLOAT", "lprint_space", "lprint_line"
    )
    def before_printing(self, name: str, *_: object) -> None:
        self._note(PRINTER)

    @after("IOREAD", "IOWRITE", *before_printing.before)  # type: ignore[attr-defined]
    def transfer(self, name: str, *_: object) -> None:
        self._transfer("read" if name == "IOREAD" else "write")

    @after("IOOPEN", "IOOPEN UNIQUE")
    def open(self, name: str, error: int, address: int, path: object, mode: int) -> None:
        driver = None if error else self._open[self.keywords.context.memory.word(address)]
        if driver is None:
            self.charge("files: not opened")
        elif isinstance(driver, drivers.FileDriver):
            is_new = mode & 0xF in (files.CREATE, files.REPLACE, files.UNIQUE)
            self.charge(
                f"files: {'created' if is_new else 'opened'}{' M' * _is_internal(driver.name)}"
            )
        else:
            self.charge(f"system: {_DEVICES.get(type(driver), 'timer')} opened")

    @before("IOCLOSE", "LCLOSE")
    def close(self, name: str, handle: int = PRINTER) -> None:
        self._note(handle)
        self._flush()
        if driver := self._open.get(handle):
            self.charge(f"system: {_DEVICES.get(type(driver), 'timer')} closed")

    @before("IOW", "IOA", "IOC")
    def before_request(self, name: str, handle: int, function: int = 0, *_: int) -> None:
        self._note(handle)
        if driver := self._open.get(handle):
            device = _DEVICES.get(type(driver), "timer")
            self.charge(f"system: {device} requests")
            if (device, function) in _SLOW_REQUESTS:
                self.charge(f"system: {device} function {function}")

    @after("IOW", "IOA", "IOC")
    def request(self, name: str, _: int, handle: int, function: int = 0, *others: int) -> None:
        if function in (drivers.READ, drivers.WRITE):
            self._transfer("read" if function == drivers.READ else "write")
        elif function == drivers.FLUSH:
            self._flush()
        self.listen(name)

    @after("CALL")
    def call(self, name: str, _: int, number: int, bx: int = 0, cx: int = 0, *others: int) -> None:
        self.listen(name)
        if number & 0xFF == _COPY_BYTES:
            self.count(name, "bytes copied", cx & 0xFFFF)
        elif number in _SLOW_SERVICES:
            self.count(name, f"${number:04X}")

    @after("BEEP", "IOCANCEL", "IOCLOSE", "OS")
    def listen(self, name: str, *_: object) -> None:
        """These may start or stop a sound."""
        self.pulse.listen(self.meter.site)

    @after("OPEN", "OPENR", "CREATE")
    def open_table(self, name: str, *_: object) -> None:
        table = self.keywords.group(Database).current
        self.count(name, "M", _is_internal(table.file.file.name))
        self.charge("files: records scanned", len(table.file.records))

    @after("APPEND", "UPDATE", "ERASE", "FIRST", "LAST", "NEXT", "BACK", "POSITION")
    def use_record(self, name: str, *_: object) -> None:
        table = self.keywords.group(Database).current
        self.count(name, "M", _is_internal(table.file.file.name))
        self.count(name, "bytes", len(table.record))

    @before("FIND", "FINDFIELD")
    def before_finding(self, name: str, *_: object) -> None:
        self._position = self.keywords.group(Database).current.index

    @after("FIND", "FINDFIELD")
    def find(self, name: str, *_: object) -> None:
        index = self.keywords.group(Database).current.index
        self.charge("files: records searched", abs(index - self._position))
        records = self.keywords.group(Database).current.file.records
        searched = records[min(index, self._position) : max(index, self._position)]
        self.charge("files: bytes searched", sum(len(record.data) for record in searched))

    @after("COPY")
    def copy(self, name: str, _: None, pattern: bytes, target: bytes) -> None:
        drives = self.machine.drives
        self.count(
            name, "bytes", sum(len(drives.read(each)) for each in drives.find(as_name(pattern)))
        )


_SLOW_REQUESTS = {
    ("console", 1),
    ("console", 4),
    ("console", 14),
    ("timer", 1),
    ("timer", 4),
    ("sound", 2),
    ("sound", 4),
}


def _is_internal(path: str) -> bool:
    return path.startswith(("LOC::M:", "ROM::"))
