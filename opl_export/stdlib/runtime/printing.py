"""`print` as a value, or with a file. The compiler writes the usual calls itself."""

from typing import Any

from opl_export.stdlib.runtime.console import write


def print(
    *values: Any,
    sep: str | None = None,
    end: str | None = None,
    file: Any = None,
    flush: Any = None,
) -> None:
    text = (" " if sep is None else sep).join([str(value) for value in values])
    text += "\n" if end is None else end
    if file is None:
        write(text)
    else:
        file.write(text)
        if flush is not None and flush:
            file.flush()
