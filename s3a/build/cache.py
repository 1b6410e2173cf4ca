"""Keeps exports between commands, by their fingerprints. A cache that fails only costs time."""

import os
import pickle
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from platformdirs import user_cache_path

from s3a.build.fingerprint import Fingerprint, is_toolkit_unchanged
from s3a.output import write_atomically

KEPT = 200  # exports; those that were used longest ago go first

Made = TypeVar("Made")


def remembered(fingerprint: Fingerprint, make: Callable[[], Made]) -> Made:
    setting = os.environ.get("S3A_CACHE")
    if setting == "off":
        return make()
    path = Path(setting or user_cache_path("s3a") / "exports") / f"{fingerprint}.export"
    with suppress(OSError, zlib.error):
        found: Made = pickle.loads(zlib.decompress(path.read_bytes()))
        path.touch()
        return found
    made = make()
    if fingerprint.is_current and is_toolkit_unchanged():
        with suppress(OSError):
            write_atomically(path, zlib.compress(pickle.dumps(made), 1))
            entries = sorted(path.parent.glob("*.export"), key=lambda each: each.stat().st_mtime)
            for entry in entries[:-KEPT]:
                entry.unlink()
    return made
