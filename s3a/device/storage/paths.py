r"""File specifications, such as LOC::M:\OPD\SCORES.ODB."""

import re
from fnmatch import fnmatchcase
from typing import NamedTuple

from opl_export.language.errors import Error
from opl_export.portable.errors import PsionError
from s3a.formats.volumes import NAME_CHARACTER, fold, is_plain_name

MAX_LENGTH = 127
_PARTS = re.compile(r"(?s)([^:\\]{3}::)?([^:\\]*:)?(.*\\)?([^.]*)(\..*)?")
_WILD_NAME = re.compile(rf"({NAME_CHARACTER}|[*?]){{0,8}}(\.({NAME_CHARACTER}|[*?]){{0,3}})?")


class FileSpec(NamedTuple):
    """The five parts, each with its punctuation, in capitals."""

    system: str = ""
    device: str = ""
    folder: str = ""
    name: str = ""
    extension: str = ""

    def __str__(self) -> str:
        return "".join(self)

    @property
    def wildcards(self) -> int:
        """PARSE$'s flags: 1 for a wildcard in the name, 2 for one in the extension."""
        return _is_wild(self.name) + 2 * _is_wild(self.extension)

    @property
    def offsets(self) -> list[int]:
        """PARSE$'s array."""
        return [*(1 + len("".join(self[:part])) for part in range(5)), self.wildcards]

    @property
    def folders(self) -> tuple[str, ...]:
        return tuple(part for part in self.folder.split("\\") if part)

    @property
    def leaf(self) -> str:
        return self.name + self.extension.rstrip(".")

    def with_leaf(self, leaf: str) -> "FileSpec":
        name, dot, extension = leaf.partition(".")
        return self._replace(name=name, extension=dot + extension)

    def matches(self, leaf: str) -> bool:
        name, _, extension = leaf.partition(".")
        return all(
            fnmatchcase(part, pattern.replace("[", "[[]"))
            for part, pattern in ((name, self.name), (extension, self.extension[1:]))
        )


def parse(name: str, *related: str) -> FileSpec:
    """Split `name`, taking each part that it lacks from the first of `related` that has it."""
    spec = FileSpec()
    for text in (name, *related):
        parts = _PARTS.fullmatch(fold(text))
        assert parts, "every part is optional"
        spec = FileSpec(*(own or other for own, other in zip(spec, parts.groups(""), strict=True)))
    if spec.system == "ROM::":
        spec = spec._replace(device="", folder="")
    elif spec.system not in ("", "LOC::"):
        raise PsionError(Error.FILE_SYSTEM_NOT_FOUND)
    if (
        len(str(spec)) > MAX_LENGTH
        or len(spec.device) not in (0, 2)
        or spec.folder[:1] not in ("", "\\")
        or "\\\\" in spec.folder
        or not all(map(is_plain_name, spec.folders))
        or not _WILD_NAME.fullmatch(spec.name + spec.extension)
    ):
        raise PsionError(Error.INVALID_NAME)
    return spec


def _is_wild(part: str) -> bool:
    return "*" in part or "?" in part
