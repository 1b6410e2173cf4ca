"""Processes: ours, and those of the system, which can be found but do nothing."""

from opl_export.language.errors import Error
from opl_export.portable.errors import PsionError
from s3a.qcode.errors import FatalError, Stop, require
from s3a.qcode.keywords.binding import as_string
from s3a.qcode.keywords.database import wildcards
from s3a.qcode.services.binding import Provider, Registers, service

_OWN, _WINDOW_SERVER, _SYSTEM_SCREEN, _TIME = 0x1007, 0x52C, 0x56A, 0x5A8  # ids
_SYSTEM = {
    0x472: "SYS$NULL.$01",
    0x4B0: "SYS$MANG.$02",
    0x4EE: "SYS$FSRV.$03",
    _WINDOW_SERVER: "SYS$WSRV.$04",
    _SYSTEM_SCREEN: "SYS$SHLL.$05",
    _TIME: "TIME.$06",
}
_WITH_WINDOWS = _OWN, _SYSTEM_SCREEN, _TIME  # from front to back
_CONNECTED = 0x41  # what the window server says of each of those
_ASK_WITHOUT_WAITING = 0x0583
_WHAT_TO_BRING = 4  # a message to the window server


class ProcessServices(Provider):
    def start(self) -> None:
        self._own_name = "SYS$PRGO"

    @property
    def _names(self) -> dict[int, str]:
        return _SYSTEM | {_OWN: f"{self._own_name}.$07"}

    def _name(self, process: int) -> str:
        require(process in self._names, Error.NO_SUCH_FILE)
        return self._names[process]

    def _next_match(self, address: int, after: int = 0) -> int:
        pattern = wildcards(as_string(self.text(address).upper()))
        for process, name in self._names.items():
            spellings = map(as_string, (name, name.partition(".")[0]))
            if process > after and any(map(pattern.fullmatch, spellings)):
                return process
        raise PsionError(Error.NO_SUCH_FILE)

    @service(0x0088)
    def _own_id(self, registers: Registers) -> None:
        registers.ax = _OWN

    @service(0x1088)
    def _owner(self, registers: Registers) -> None:
        registers.ax = _SYSTEM_SCREEN

    @service(0x0188)
    def _id_by_name(self, registers: Registers) -> None:
        registers.ax = self._next_match(registers.bx)

    @service(0x0A88)
    def _name_by_id(self, registers: Registers) -> None:
        self.set_text(registers.di, self._name(registers.bx))

    @service(0x0B88)
    def _find(self, registers: Registers) -> None:
        registers.ax = self._next_match(registers.di, after=registers.bx)
        self.set_text(registers.si, self._name(registers.ax))

    @service(0x0C88)
    def _rename(self, registers: Registers) -> None:
        self._require_own(registers, "renames")
        self._own_name, registers.ax = self.text(registers.di).upper(), 0

    @service(0x0888, 0x0D88)
    def _end(self, registers: Registers) -> None:
        self._require_own(registers, "ends")
        raise Stop

    def _require_own(self, registers: Registers, verb: str) -> None:
        name = self._name(registers.bx)
        if registers.bx != _OWN:
            raise FatalError(f"the program {verb} the process {name}: try --on mame")

    @service(0x0187)
    def _start_another(self, registers: Registers) -> None:
        name = self.text(registers.bx)
        if self.machine.drives.parse(name).system != "ROM::":  # which we may not have
            self.machine.drives.read(name, ".IMG")
        raise FatalError(f"the program starts {name} as a second process: try --on mame")

    @service(0x0688)
    def _resume(self, registers: Registers) -> None:
        self._name(registers.bx)
        raise PsionError(Error.INVALID_ARGUMENTS)  # none is suspended

    @service(0xD98D)
    def _list_with_windows(self, registers: Registers) -> None:
        self.memory.set_words(registers.si, *_WITH_WINDOWS, 0)
        registers.ax = 0

    @service(0x8C8D)
    def _client_info(self, registers: Registers) -> None:
        require(registers.bx in _WITH_WINDOWS, Error.NO_SUCH_FILE)
        registers.ax = _CONNECTED

    @service(0x0083)
    def _make_room_for_messages(self, registers: Registers) -> None:
        registers.ax = 0  # none will come

    @service(0x0583, 0x0683)
    def _ask(self, registers: Registers) -> None:
        """Programs ask who has text for Bring. Nobody has."""
        if (registers.bx, registers.cx) != (_WINDOW_SERVER, _WHAT_TO_BRING):
            raise FatalError(
                f"the system call ${registers.number:04X} is not emulated, but for Bring:"
                " try --on mame"
            )
        self.memory.set_long(self.memory.word(registers.si), 0)
        if registers.number == _ASK_WITHOUT_WAITING:
            self.context.requests.complete(registers.di)
        registers.ax = 0
