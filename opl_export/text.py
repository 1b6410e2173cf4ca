"""Text files as old computers leave them."""


def without_end_mark(text: str) -> str:
    """DOS ends a file with Ctrl+Z, XMODEM pads with it, and an editor may add a line end."""
    mark = text.find("\x1a", len(text.rstrip("\x1a\0\r\n\t ")))
    return text if mark < 0 else text[:mark]
