"""SEND and its kin, for the one object of the ROM's that many programs use: PEEKW($38)."""

from opl_export.portable.errors import PsionError
from opl_export.problems import Problem
from s3a.qcode.errors import FatalError
from s3a.qcode.keywords.binding import Group, as_text, keyword
from s3a.qcode.memory import GATE

_LAST_KEY, _SHOW_HELP, _SET_HELP_FILE = 23, 26, 27  # its methods


class Objects(Group):
    def start(self) -> None:
        self._resources: list[bytes] = []

    @keyword("SEND")
    def send(self, target: int, method: int, first: int = 0, second: int = 0, _: int = 0) -> int:
        if target != GATE or method not in (_LAST_KEY, _SHOW_HELP, _SET_HELP_FILE):
            raise FatalError(
                f"SEND needs real 8086 code for method {method} of this object: try --on mame"
            )
        if method == _LAST_KEY:
            key = self.machine.last_system_key
            self.memory.set_words(first, key.modifiers)
            return key.code
        if method == _SET_HELP_FILE:
            self._read_resources(as_text(self.memory.zero_terminated(first)))
        else:
            self._show_help(first, second)
        return 0

    @keyword("ENTERSEND")
    def enter(self, *arguments: int) -> int:
        try:
            return self.send(*arguments)
        except PsionError as error:
            return error.code

    @keyword("ENTERSEND0")
    def enter_for_error(self, *arguments: int) -> int:
        return min(self.enter(*arguments), 0)

    def _read_resources(self, name: str) -> None:
        from s3a.formats.rsc import read_resources

        try:
            self._resources = read_resources(self.machine.drives.read(name))
        except Problem as problem:
            raise FatalError(f"{name}: {problem}: try --on mame") from None

    def _show_help(self, page: int, index: int) -> None:
        from s3a.device.ui.help import Help

        try:
            Help(self.machine, self._resources, index).run(page)
        except IndexError:
            raise FatalError("the help file lacks a page, or one is damaged") from None
        self.context.requests.note_input()
