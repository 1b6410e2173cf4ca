"""INPUT and EDIT: editing a line in the text window."""

from opl_export.language.errors import Error
from opl_export.portable.errors import PsionError
from opl_export.portable.keys import Key
from s3a.device.input.events import Event
from s3a.device.input.keys import Modifier
from s3a.device.machine import Machine
from s3a.device.ui.panel import cursor_hidden, next_key, typed_character

_CONTEXT = 11  # characters that stay in view to the left of the cursor, room allowing


def edit_line(machine: Machine, text: str, capacity: int, escapable: bool) -> str:
    """Edit `text` at the cursor until Enter. The caller ends the line.

    Esc clears the text. On an empty one it raises, if `escapable`. A text that is longer than the
    rest of the row scrolls sideways.
    """
    console = machine.console
    if console.column >= console.columns:
        console.write("\r\n")
    row = console.row
    start, room = console.column, min(console.columns - console.column, capacity + 1)
    cursor, scroll = len(text), 0
    with cursor_hidden(machine):
        while True:
            scroll = max(min(scroll, cursor - _CONTEXT), cursor - room + 1, 0)
            console.clear(start, row, min(room, capacity), 1)
            console.column = start
            console.write(f"{text} "[scroll : scroll + room])
            console.column, console.row = start + cursor - scroll, row
            console.cursor(True)
            event = next_key(machine, system=False)
            match event.code:
                case Key.ENTER:
                    break
                case Key.ESC if escapable and not text:
                    raise PsionError(Error.ESCAPE_PRESSED)
                case Key.ESC:
                    text, cursor = "", 0
                    console.clear(start, row, console.columns - start, 1)
                case Key.LEFT | Key.HOME:
                    cursor = max(cursor - 1, 0) if event.code == Key.LEFT else 0
                case Key.RIGHT | Key.END:
                    cursor = min(cursor + 1, len(text)) if event.code == Key.RIGHT else len(text)
                case Key.DELETE if event.modifiers & Modifier.SHIFT:
                    text = text[:cursor] + text[cursor + 1 :]
                case Key.DELETE if cursor:
                    text, cursor = text[: cursor - 1] + text[cursor:], cursor - 1
                case _ if (character := _character(event)) and len(text) < capacity:
                    text, cursor = text[:cursor] + character + text[cursor:], cursor + 1
    return text


def _character(event: Event) -> str:
    """The ROM looks only at a key's low byte here, so Menu types a quotation mark."""
    return typed_character(event._replace(code=event.code & 0xFF))
