"""What small programs use of Python's `pathlib`."""

from typing import Any

from opl_export.stdlib.modules import os
from opl_export.stdlib.runtime import files


def _tidied(text: str) -> str:
    tidy = "/".join([part for part in text.split("/") if part and part != "."])
    return "/" + tidy if text[:1] == "/" else tidy or "."


class Path:
    def __init__(self, first: Any = ".", /, *others: Any) -> None:
        self._text = _tidied(os.path.join(first, *others))

    def __fspath__(self) -> str:
        return self._text

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return "PosixPath(" + repr(self._text) + ")"

    def __eq__(self, other: object) -> bool:
        return self._text == other._text if isinstance(other, Path) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._text)

    def __truediv__(self, other: Any) -> "Path":
        return Path(self._text, other)

    def __rtruediv__(self, other: Any) -> "Path":
        return Path(other, self._text)

    def __lt__(self, other: Any) -> Any:
        if not isinstance(other, Path):
            return NotImplemented
        return self._text.split("/") < other._text.split("/")

    def __le__(self, other: Any) -> Any:
        return self == other or self < other

    def joinpath(self, *others: Any) -> "Path":
        return Path(self._text, *others)

    @property
    def parent(self) -> "Path":
        return Path(os.path.dirname(self._text))

    @property
    def name(self) -> str:
        return "" if self._text == "." else os.path.basename(self._text)

    @property
    def suffix(self) -> str:
        at = self.name.rfind(".")
        return self.name[at:] if 0 < at < len(self.name) - 1 else ""

    @property
    def stem(self) -> str:
        return self.name.removesuffix(self.suffix)

    def with_name(self, name: str) -> "Path":
        return self.parent / name

    def with_suffix(self, suffix: str) -> "Path":
        return self.with_name(self.stem + suffix)

    def resolve(self) -> "Path":
        """The device has no root to start from, so it is the same path."""
        return self

    def exists(self) -> bool:
        return os.path.exists(self._text)

    def is_file(self) -> bool:
        return files.exists(self._text)

    def open(self, mode: str = "r", **options: Any) -> files.TextFile:
        return files.open(self._text, mode, **options)

    def read_text(self, encoding: str | None = None) -> str:
        file = files.open(self._text)
        text = file.read()
        file.close()
        return text

    def write_text(self, data: str, encoding: str | None = None) -> int:
        file = files.open(self._text, "w")
        size = file.write(data)
        file.close()
        return size

    def unlink(self, missing_ok: bool = False) -> None:
        if self.exists() or not missing_ok:
            os.remove(self._text)
