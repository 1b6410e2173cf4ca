"""The standard streams of a script. They show on the screen and, in a traced run, go to the log.

A line of the log starts with its kind. Text then has the control character that ends it, as a
letter (J for a line feed, a space for none), and the characters before that.
"""

from opl_export.portable import Key, Psion, opl
from opl_export.portable.beacon import log
from opl_export.portable.editor import END_OF_INPUT, edit
from opl_export.portable.terminal import (
    await_reader,
    line,
    new_line,
    next_key,
    obey,
    open_terminal,
    row,
    show,
    unread,
)
from opl_export.portable.trial import write_log
from opl_export.portable.values import Long

LONGEST = 250  # characters at one call
OUTPUT, ERROR, TYPED, ASKS, EXIT = range(1, 6)  # the kinds of lines in the log
PIPED = "piped"  # the option which says that a program types, and no person: no editing, no sleep
CONTROL_LETTERS = 64

piped = opl.IntVar()


def write(psion: Psion, stream: int, text: str) -> None:
    """At most LONGEST characters."""
    copy = opl.StrVar(LONGEST + 1)
    if text and not row.value:
        _open(psion)
    copy.value = text + opl.CHR_S(0)
    start = 1
    while start <= len(text):
        at = opl.UADD(opl.ADDR(copy), start)
        while opl.PEEKB(at) >= Key.SPACE:
            at = opl.UADD(at, 1)
        end, code = opl.USUB(at, opl.ADDR(copy)), opl.PEEKB(at)
        if log.value:
            letter = code + CONTROL_LETTERS if end <= len(text) else ord(" ")
            write_log(opl.CHR_S(stream) + opl.CHR_S(letter) + opl.MID_S(text, start, end - start))
        if end > start:
            show(psion, opl.MID_S(text, start, end - start))
        if code:
            obey(psion, code)
        start = end + 1
    opl.gUPDATE()


def read(psion: Psion) -> str:
    """A line with its end, or its first LONGEST characters. Nothing, at the end of the input."""
    if not row.value:
        _open(psion)
    psion.trace(opl.CHR_S(ASKS))
    text = _unedited(psion) if piped.value else edit(psion)
    if not text:
        psion.trace(opl.CHR_S(TYPED) + " ")
    write(psion, TYPED, text)
    unread.value = 0
    return text


def _unedited(psion: Psion) -> str:
    text = ""
    while len(text) < LONGEST:
        key = next_key(psion)
        if key == Key.ENTER:
            return text + "\n"
        if key == END_OF_INPUT:
            break
        if key < Key.UP:
            text += opl.CHR_S(key)
    return text


def finish(psion: Psion, status: Long) -> None:
    """Keep the last screen until a key, if the console was used at all."""
    psion.trace(opl.CHR_S(EXIT) + str(status))
    if row.value:
        if line.value:
            new_line(psion)
        await_reader(psion, " Finished: press a key ")


def _open(psion: Psion) -> None:
    piped.value = psion.option(PIPED) != 0
    open_terminal()
