"""What small programs use of Python's `os.path`. The app's folder is the current one, `.`."""

from typing import Any

from opl_export.stdlib.runtime import files


def exists(path: Any) -> bool:
    return files.path_text(path) in (".", "./") or files.exists(path)


def isfile(path: Any) -> bool:
    return files.exists(path)


def join(first: Any, /, *others: Any) -> str:
    text = files.path_text(first)
    for other in others:
        part = files.path_text(other)
        if part[:1] == "/":
            text = ""
        elif text and text[-1] != "/":
            text += "/"
        text += part
    return text


def split(path: Any) -> tuple[str, str]:
    text = files.path_text(path)
    at = text.rfind("/") + 1
    return text[:at].rstrip("/") or text[:at], text[at:]


def dirname(path: Any) -> str:
    return split(path)[0]


def basename(path: Any) -> str:
    return split(path)[1]


def splitext(path: Any) -> tuple[str, str]:
    text = files.path_text(path)
    at = text.rfind(".") if "." in basename(text).lstrip(".") else len(text)
    return text[:at], text[at:]


def abspath(path: Any) -> str:
    """The device has no root to start from, so it is the same path."""
    return files.path_text(path)


realpath = abspath
