"""The text window: PRINT, INPUT and their kin."""

from opl_export.language.errors import Error
from opl_export.portable.errors import PsionError
from s3a.qcode.errors import require
from s3a.qcode.keywords.binding import Group, as_string, as_text, keyword
from s3a.qcode.numbers import floats, formats


class Console(Group):
    def start(self) -> None:
        self._window = self.machine.console
        # A line is only ended when more is printed, so that the last row need not scroll.
        self._owes_line = False
        self._unheard = ""  # the line end after INPUT, which counts as printed only once it is

    @keyword("PRINT STRING")
    def print(self, string: bytes) -> None:
        self._pay_line()
        self._window.print(as_text(string))

    @keyword("PRINT INT", "PRINT LONG")
    def print_whole(self, number: int) -> None:
        self.print(b"%d" % number)

    @keyword("PRINT FLOAT")
    def print_float(self, number: float) -> None:
        self.print(formats.general(number))

    @keyword("print_space")
    def print_space(self) -> None:
        self.print(b" ")

    @keyword("print_line")
    def print_line(self) -> None:
        self._pay_line()
        self._owes_line = True
        if self._window.on_print:
            self._window.on_print("\n")

    def _pay_line(self) -> None:
        if self._owes_line:
            self._window.write("\r\n")
            if self._unheard and self._window.on_print:
                self._window.on_print(self._unheard)
            self.forget_line()

    def forget_line(self) -> None:
        self._owes_line, self._unheard = False, ""

    @keyword("AT")
    def at(self, x: int, y: int) -> None:
        self._window.at(x, y)
        self.forget_line()

    @keyword("CLS")
    def clear(self) -> None:
        self._window.cls()
        self.forget_line()

    @keyword("SCREEN")
    def screen(self, columns: int, rows: int, *corner: int) -> None:
        self._window.screen(columns, rows, *corner)

    @keyword("FONT")
    def font(self, font: int, style: int) -> None:
        self._window.font(font, style)
        self.forget_line()

    @keyword("STYLE")
    def style(self, style: int) -> None:
        self._window.style(style)

    @keyword("SCREENINFO")
    def info(self, address: int) -> None:
        self.memory.set_words(address, *self._window.info())

    @keyword("CURSOR ON")
    def cursor_on(self) -> None:
        self._window.cursor(True)

    @keyword("CURSOR OFF")
    def cursor_off(self) -> None:
        self._window.cursor(False)

    @keyword("BEEP")
    def beep(self, ticks: int, pitch: int) -> None:
        self.machine.speaker.beep(ticks, pitch)

    @keyword("INPUT STRING")
    def edit(self, is_trapped: bool, text: bytes, capacity: int) -> bytes:
        from s3a.device.ui.line import edit_line

        self._pay_line()
        edited = edit_line(self.machine, as_text(text), capacity, is_trapped)
        self._owes_line, self._unheard = True, "\n"
        return as_string(edited)

    @keyword("INPUT INT")
    def input_int(self, is_trapped: bool) -> int:
        return int(self._input_number(is_trapped, 11, 2**15))

    @keyword("INPUT LONG")
    def input_long(self, is_trapped: bool) -> int:
        return int(self._input_number(is_trapped, 11, 2**31))

    @keyword("INPUT FLOAT")
    def input_float(self, is_trapped: bool) -> float:
        return self._input_number(is_trapped, 18, floats.LARGEST * 2)

    def _input_number(self, is_trapped: bool, width: int, limit: float) -> float:
        while True:
            text = self.edit(is_trapped, b"", width)
            try:
                number = floats.storable(formats.parse(text))
                require(-limit - 1 < number < limit)
            except PsionError:
                if is_trapped:
                    self.forget_line()
                    raise PsionError(Error.GENERAL_FAILURE) from None
                self.print(b"?")
            else:
                return number
