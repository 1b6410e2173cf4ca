"""What the ROMs did in the cases, kept as results and checksums in fixtures/ui/."""

import json
import zlib
from collections.abc import Sequence
from pathlib import Path

from PIL import ImageChops

from s3a.device.models import Model
from tools.compare_ui.cases import KINDS, Case, make_cases
from tools.compare_ui.on_device import Outcome, chequered_machine

FOLDER = Path(__file__).parents[2] / "fixtures" / "ui"
VERSION = 1
RECORDED_KINDS = [*KINDS, "limits"]


def recorded_cases(model: Model, kind: str) -> list[Case]:
    return make_cases(kind, 16 if model.name in ("psion3a", "siena") else 4)


def summarise(
    model: Model, cases: Sequence[Case], outcomes: Sequence[Outcome]
) -> list[dict[str, str]]:
    """`outlines` holds the box that each frame draws in, which is the same in any font."""
    background = chequered_machine(model).frame()
    return [
        {
            "case": _checksum(ascii(case).encode()),
            "result": result,
            "outlines": _checksum(
                repr([ImageChops.difference(f, background).getbbox() for f in frames]).encode()
            ),
            "frames": " ".join(_checksum(frame.tobytes()) for frame in frames),
        }
        for case, (result, frames) in zip(cases, outcomes, strict=True)
    ]


def load(model: Model) -> dict[str, list[dict[str, str]]]:
    recording = json.loads((FOLDER / f"{model.name}.json").read_text("ascii"))
    assert recording["version"] == VERSION
    return dict(recording["kinds"])


def _checksum(data: bytes) -> str:
    return f"{zlib.crc32(data):08x}"
