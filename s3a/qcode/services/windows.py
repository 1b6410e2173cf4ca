"""The window server, and the keyboard."""

from opl_export.language.errors import Error
from s3a.device.screen.sprites import BitmapSet
from s3a.qcode.context import Context
from s3a.qcode.errors import FatalError, require
from s3a.qcode.keywords.dialogs import Dialogs
from s3a.qcode.keywords.drawing import Drawing
from s3a.qcode.keywords.keyboard import Keyboard
from s3a.qcode.numbers.integers import signed_word
from s3a.qcode.services.binding import Provider, Registers, service

# These concern other programs, and ours is alone.
_FOR_OTHERS = (0x198D, 0x458D, 0x468D, 0xC58D, 0xC68D, 0xC78D, 0xC88D)
# Games redraw a window unseen, flush, and then show it. Our drawing takes no time, so none is seen.
_UNSEEN = (0x108D, 0x04D6, 0x008D, 0x158D)
_LEAVES = 0x0DD6  # how the server reports an error to the ROM's own code
_KEY_CLICK = 2  # AL, for $7E8D
_SPRITE = 0x20  # its id, which no drawable has
_SET_WORDS = 12


class WindowServices(Provider):
    """The server's id of a drawable is the one that gINFO gives: OPL's, plus 1."""

    def __init__(
        self, context: Context, dialogs: Dialogs, drawing: Drawing, keyboard: Keyboard
    ) -> None:
        super().__init__(context)
        self._dialogs, self._drawing, self._keyboard = dialogs, drawing, keyboard

    @service(*_FOR_OTHERS, *_UNSEEN, _LEAVES)
    def _accept(self, registers: Registers) -> None:
        registers.ax = 0

    @service(0x7E8D)
    def _key_click(self, registers: Registers) -> None:
        if registers.al != _KEY_CLICK:
            raise FatalError("the system call $7E8D is not emulated, but for the key click")
        registers.ax = 0

    @service(0x6C8D)
    def _tell_of_switch_on(self, registers: Registers) -> None:
        self._keyboard.tells_of_switch_on = True

    @service(0x288E)
    def _scan_keyboard(self, registers: Registers) -> None:
        self.memory.set_words(registers.bx, *self._keyboard.scan())

    @service(0x5F8D)
    def _set_open_address(self, registers: Registers) -> None:
        """The next bitmap or font lies inside its file: at an offset, or at one stored there."""
        offset = registers.dx << 16 | registers.cx
        self._drawing.next_load = (registers.bx, offset) if registers.bx else None

    @service(0x6B8D)
    def _show_status(self, registers: Registers) -> None:
        self._dialogs.show_status(signed_word(registers.bx))

    @service(0xF08D)
    def _status_info(self, registers: Registers) -> None:
        registers.ax = self._dialogs.status_info(signed_word(registers.bx), registers.si)

    @service(0xF68D)
    def _create_sprite(self, registers: Registers) -> None:
        """In the window BX, at the place that CX points to, of DI sets of bitmaps at SI."""
        sets = [self._bitmap_set(registers.si + 2 * _SET_WORDS * n) for n in range(registers.di)]
        window = self.machine.graphics.window(max(registers.bx - 1, 1))
        x, y = self.memory.words(registers.cx, 2)
        self.machine.sprites.show(sets, window, x, y)
        registers.ax = _SPRITE

    @service(0xF58D)
    def _change_sprite(self, registers: Registers) -> None:
        """To the place that CX points to, and its set DX to the one at DI. Either may be 0."""
        require(registers.bx == _SPRITE, Error.NOT_OPEN)
        if registers.cx:
            self.machine.sprites.position(*self.memory.words(registers.cx, 2))
        if registers.di:
            self.machine.sprites.replace(registers.dx + 1, self._bitmap_set(registers.di))
        registers.ax = 0

    def _bitmap_set(self, address: int) -> BitmapSet:
        *identities, dx, dy, tenths = self.memory.words(address, 9)
        drawable = self.machine.graphics.drawable
        bitmaps = [drawable(each - 1).black if each else None for each in identities]
        return BitmapSet(max(tenths, 1), bitmaps, dx, dy)

    @service(0x118D)
    def _free(self, registers: Registers) -> None:
        if registers.bx != _SPRITE:
            raise FatalError("the system call $118D is not emulated, but for a sprite")
        self.machine.sprites.close(1)
