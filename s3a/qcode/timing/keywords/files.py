"""Files, as the file server reads and writes them."""

from contextlib import suppress
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from opl_export.portable.errors import PsionError
from s3a.device.sound.speaker import Sample
from s3a.device.storage import files
from s3a.qcode import drivers
from s3a.qcode.keywords.binding import as_name
from s3a.qcode.keywords.channels import PRINTER, Channels
from s3a.qcode.keywords.database import Database
from s3a.qcode.timing.disk import CLUSTER, FileCursor
from s3a.qcode.timing.keywords.measures import Measures, after, before

_TEXT_BUFFER = 512
_PLAYING = 0x1E86, 0x1F86
_LPRINTS = (
    *(f"LPRINT {kind}" for kind in ("STRING", "INT", "LONG", "FLOAT")),
    "lprint_space",
    "lprint_line",
)
_EXTENSIONS = {"gLOADBIT": ".PIC", "gLOADFONT": ".FON", "EXIST": ".ODB", "DELETE": ".ODB"}


def _drive(path: str) -> str:
    """The end of a term: the internal disk has prices of its own."""
    return " on M" if path.startswith(("LOC::M:", "ROM::")) else ""


@dataclass
class _Served:
    """An open file as the file server has it, which may be ahead of the program or behind."""

    cursor: FileCursor
    position: int
    size: int
    is_changed: bool = False


class Files(Measures):
    def start(self) -> None:
        self._open = self.keywords.group(Channels).open
        self._served: WeakKeyDictionary[files.OpenFile, _Served] = WeakKeyDictionary()
        self._file: files.OpenFile | None = None  # that the running keyword works on
        self._position = 0

    @before("IOREAD", "IOWRITE", "IOW", "IOA", "IOC", "IOCLOSE")
    def note_file(self, name: str, handle: int, *_: int) -> None:
        driver = self._open.get(handle)
        self._file = driver.file if isinstance(driver, drivers.FileDriver) else None
        if file := self._file:
            self._position = file.position
            self._served.setdefault(file, _Served(FileCursor(), file.position, file.size))

    @before(*_LPRINTS, "LCLOSE")
    def note_printer(self, name: str, *_: object) -> None:
        self.note_file(name, PRINTER)

    @after("IOREAD", "IOWRITE", *_LPRINTS)
    def transfer(self, name: str, *_: object) -> None:
        if not (file := self._file):
            return
        verb, served = "read" if name == "IOREAD" else "write", self._served[file]
        size = max(file.position - self._position, 0)
        if not file.mode & files.TEXT:
            served.position = self._position
            self._serve(file, verb, size)
            return
        self.charge(f"files: {verb} lines")
        self.charge(f"files: {verb} letters", size)
        while file.position - served.position > (0 if verb == "read" else _TEXT_BUFFER):
            self._serve(file, verb, _TEXT_BUFFER)

    @after("IOW", "IOA", "IOC")
    def request(self, name: str, _: int, handle: int, function: int = 0, *others: int) -> None:
        if function in (drivers.READ, drivers.WRITE):
            self.transfer("IOREAD" if function == drivers.READ else "IOWRITE")
        elif function == drivers.FLUSH:
            self.flush(name)

    @after("IOCLOSE", "LCLOSE")
    def flush(self, name: str, *_: object) -> None:
        if file := self._file:
            served = self._served[file]
            if file.mode & files.TEXT and file.position > served.position:
                self._serve(file, "write", file.position - served.position)
            self.charge(f"files: flushes{_drive(file.name)}", served.is_changed)
            served.is_changed = False

    def _serve(self, file: files.OpenFile, verb: str, size: int) -> None:
        served, term = self._served[file], f"files: {verb}{_drive(file.name)}"
        price = served.cursor.transfer(self.meter.tariff, term, served.position, size)
        self.meter.pay(self.meter.site, price)
        served.position += size
        if verb == "write":
            added = (served.position - 1) // CLUSTER - (served.size - 1) // CLUSTER
            self.charge(f"{term} first cluster", served.size == 0)
            self.charge(f"{term} clusters added", added)
            served.size, served.is_changed = max(served.size, served.position), True

    @after("IOOPEN", "IOOPEN UNIQUE")
    def open(self, name: str, error: int, address: int, path: bytes | int, mode: int) -> None:
        driver = None if error else self._open[self.keywords.context.memory.word(address)]
        if isinstance(driver, drivers.FileDriver):
            is_new = mode & 0xF in (files.CREATE, files.REPLACE, files.UNIQUE)
            self.charge(f"files: {'created' if is_new else 'opened'}{_drive(driver.name)}")
            self._search(driver.name)
        elif error and isinstance(path, bytes):
            self.charge("files: not opened")
            self._search(as_name(path))

    @before("gLOADBIT", "gLOADFONT", "EXIST", "DELETE", "RENAME")
    def look_up(self, name: str, path: bytes, *_: object) -> None:
        self._search(as_name(path), _EXTENSIONS.get(name, ""))

    @after("CALL")
    def play(self, name: str, _: int, number: int, *others: int) -> None:
        if number in _PLAYING and isinstance(sample := self.machine.speaker.last, Sample):
            self._search(sample.name, ".WVE")

    def _search(self, name: str, extension: str = "") -> None:
        """A folder is read from its start. A disk that we build has the names in order."""
        drives = self.machine.drives
        with suppress(PsionError):
            spec = drives.parse(name, extension)
            names = drives.listing(spec)
            earlier = sum(each < spec.leaf for each in names) if spec.leaf in names else len(names)
            self.charge(f"files: names passed{_drive(str(spec))}", earlier)

    @after("COPY")
    def copy(self, name: str, _: None, pattern: bytes, target: bytes) -> None:
        drives = self.machine.drives
        for path in drives.find(as_name(pattern)):
            self.count(name, "bytes", len(drives.read(path)))


class Tables(Measures):
    """Data files."""

    def start(self) -> None:
        self._database, self._index = self.keywords.group(Database), 0

    @after("OPEN", "OPENR", "CREATE")
    def open(self, name: str, *_: object) -> None:
        file = self._database.current.file
        self.count(name, "on M", bool(_drive(file.file.name)))
        self.charge("files: records scanned", len(file.records))

    @after("APPEND", "UPDATE", "ERASE", "FIRST", "LAST", "NEXT", "BACK", "POSITION")
    def use_record(self, name: str, *_: object) -> None:
        table = self._database.current
        self.count(name, "on M", bool(_drive(table.file.file.name)))
        self.count(name, "bytes", len(table.record))

    @before("FIND", "FINDFIELD")
    def note_place(self, name: str, *_: object) -> None:
        self._index = self._database.current.index

    @after("FIND", "FINDFIELD")
    def find(self, name: str, *_: object) -> None:
        table = self._database.current
        first, last = sorted([table.index, self._index])
        self.charge("files: records searched", last - first)
        self.charge(
            "files: bytes searched", sum(len(r.data) for r in table.file.records[first:last])
        )
