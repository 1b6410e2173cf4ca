"""A program that is ready to run, with what it takes to trace an error back to its source."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from opl_export.language.opo import LARGEST_SOURCE, NATIVE_SIGNATURE
from opl_export.problems import Place
from opl_export.symbols import Symbols

if TYPE_CHECKING:
    from opl_export.translator import Translation

_FOR_READING = (".OPL", ".TXT")


@dataclass(frozen=True)
class Source:
    """One module's OPL."""

    file: str
    text: str
    translation: "Translation"
    python: Mapping[int, Place] = field(default_factory=dict)  # by OPL line


@dataclass(frozen=True)
class Program:
    entry: str  # the OPO or OPA among `files`
    files: Mapping[str, bytes]  # drive A
    sources: Mapping[str, Source] = field(default_factory=dict)  # by the module's path in `files`
    exceptions: Mapping[int, str] = field(default_factory=dict)  # Python's, by error number
    why_unchecked: str = ""  # what did not fit, if the app's checks had to be left out
    warnings: tuple[str, ...] = ()  # the exporter's
    installed: Mapping[str, bytes] = field(default_factory=dict)  # drive M
    loose: Mapping[str, bytes] = field(default_factory=dict)  # by name: found wherever it looks
    symbols: Symbols = field(default_factory=Symbols)

    @property
    def name(self) -> str:
        return PurePosixPath(self.entry).stem

    @property
    def is_native(self) -> bool:
        """In 8086 code, which only MAME runs."""
        return self.files[self.entry].startswith(NATIVE_SIGNATURE)

    @property
    def editable_sources(self) -> list[str]:
        """The paths of the modules that the ROM's editor could translate."""
        sizes = {path: len(self.files[source.file]) for path, source in self.sources.items()}
        return [path for path, size in sizes.items() if size <= LARGEST_SOURCE]

    @property
    def digest(self) -> str:
        """Of every file that the device reads while the program runs."""
        digest = hashlib.sha256()
        for path, data in sorted(self.files.items()):
            if not path.endswith(_FOR_READING):
                digest.update(f"{path} {len(data)} ".encode() + data)
        return digest.hexdigest()
