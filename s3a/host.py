"""What the user's computer asks of a file's name and of a command line."""

import os
import re
import shlex
import subprocess
import unicodedata
from collections.abc import Iterable
from pathlib import Path

_FULL_WIDTH, _CONTROL_PICTURES = 0xFEE0, 0x2400  # how far Unicode's twins of ASCII are from it
_TWINS = {code: code + _FULL_WIDTH for code in b'"*/:<>?\\|'}
_TWINS |= {code: code + _CONTROL_PICTURES for code in range(0x20)}
_ORIGINALS = {twin: code for code, twin in _TWINS.items()}
_ORIGINALS |= {code + _FULL_WIDTH: code for code in b"ACLNPaclnp"}
_DEVICE = re.compile(r"(?is)(CON|PRN|AUX|NUL|CONIN\$|CONOUT\$|(COM|LPT)[0-9¹²³]) *(\..*)?")


def host_name(name: str) -> str:
    """What a Psion's file or folder is called in a folder of the host.

    Windows forbids some characters, and takes CON or NUL.TXT for a device. The character at fault
    becomes its full-width twin, which no Psion name has. This holds on every system, since
    folders travel.
    """
    name = name.translate(_TWINS)
    return chr(ord(name[0]) + _FULL_WIDTH) + name[1:] if _DEVICE.fullmatch(name) else name


def host_path(root: Path, path: str) -> Path:
    """Where a path such as `APP/X.OPA` lies in the folder `root`."""
    return root.joinpath(*map(host_name, path.split("/")))


def psion_name(name: str) -> str:
    """Undoes `host_name`, and joins the accents that macOS stores apart from their letters."""
    name = unicodedata.normalize("NFC", name)
    original = name.translate(_ORIGINALS)
    return original if host_name(original) == name else name


def is_write_protected(path: Path) -> bool:
    """A swap would replace such a file all the same, since it writes only to the folder."""
    return path.is_file() and not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK))


def with_home(path: str | Path) -> Path:
    """Expands `~`. As in a shell, the name of an unknown user stays as it is."""
    return Path(os.path.expanduser(path))  # noqa: PTH111 (pathlib would raise)


def command_line(words: Iterable[str], *, windows: bool = os.name == "nt") -> str:
    """A command for the user to paste into a POSIX shell or, on Windows, into cmd.exe."""
    return " ".join(map(_cmd_word, words)) if windows else shlex.join(words)


def _cmd_word(word: str) -> str:
    argument = subprocess.list2cmdline([word])  # as the program will split it
    if not re.search(r'[&|<>^()%"]', word):
        return argument
    return re.sub(r'[&|<>^()%"]', r"^\g<0>", argument)  # cmd.exe reads it first, and drops each ^
