"""What MAME has measured is kept, so that a change to the terms needs no new run."""

import hashlib
import json
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from platformdirs import user_cache_path

from s3a.backends.base import Launch
from s3a.backends.mame.locate import find_mame, mame_version
from s3a.output import write_atomically

_VERSION = 1  # of how the times are taken
_Times = TypeVar("_Times")


def kept(launch: Launch, keys: object, mame: Path | None, measure: Callable[[], _Times]) -> _Times:
    run = _VERSION, launch.model.name, mame_version(find_mame(mame)), launch.files, keys
    path = user_cache_path("s3a") / "probes" / hashlib.sha256(repr(run).encode()).hexdigest()
    if not path.exists():
        write_atomically(path, json.dumps(measure()).encode())
    times: _Times = json.loads(path.read_bytes())
    return times
