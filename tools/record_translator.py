"""Renew fixtures/translator/recorded.json: `python -m tools.record_translator`."""

import hashlib
import json
from pathlib import Path
from typing import Any

import click

from s3a.backends.base import Launch
from s3a.backends.mame.emulator import MameEmulator
from s3a.backends.mame.translate import RomRefusal, translate_on_rom
from s3a.device.models import PSION_3A
from s3a.output import write_atomically
from tools import random_opl

FOLDER = Path(__file__).parents[1] / "fixtures" / "translator"
RECORDING = FOLDER / "recorded.json"
VERSION = 1
RANDOM = "RANDOM"
DISK = {"OPD/ICON.PIC": b"The translator embeds this file without looking at it."}


def sources() -> dict[str, str]:
    """Each source, by the name that it has on the machine. A case is named after its text."""
    found = {path.stem: path.read_text("utf-8") for path in sorted(FOLDER.glob("*.OPL"))}
    for case in (FOLDER / "cases.txt").read_text("utf-8").splitlines():
        if not case.startswith("#"):
            text = case[1:] if case.startswith("=") else f"PROC a:¶{case}¶ENDP"
            found[digest(case.encode())[:8].upper()] = text.replace("¶", "\n") + "\n"
    return found | {RANDOM: random_opl.program(0, 40)}


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def log_on_rom(opo: bytes) -> str:
    """What a random program logs when the ROM runs it."""
    with MameEmulator(Launch("OPO/R.OPO", {"OPO/R.OPO": opo}, PSION_3A)) as emulator:
        return emulator.files()[random_opl.LOG].decode("cp850")


def recorded() -> dict[str, dict[str, Any]]:
    recording = json.loads(RECORDING.read_bytes())
    return dict(recording["sources"]) if recording["version"] == VERSION else {}


@click.command()
@click.option("--changed", is_flag=True, help="Keep what is recorded for unchanged sources.")
def record(changed: bool) -> None:
    """Record what the Series 3a's ROM makes of each source. Needs MAME, and a few minutes."""
    texts = sources()
    old = recorded() if changed else {}
    entries: dict[str, dict[str, Any]] = {}
    wanted = {}
    for name, text in texts.items():
        entries[name] = {"source": digest(text.encode())}
        if old.get(name, {}).get("source") == entries[name]["source"]:
            entries[name] = old[name]
        else:
            wanted[name] = text.encode("cp850")
    for name, verdict in translate_on_rom(wanted, DISK).items():
        if isinstance(verdict, RomRefusal):
            entries[name] |= {"error": verdict.code, "line": verdict.line}
        elif name == RANDOM:
            entries[name] |= {"digest": digest(verdict), "log": log_on_rom(verdict)}
        else:
            entries[name]["bytes"] = verdict.hex()
    rows = ",\n".join(f"{json.dumps(name)}: {json.dumps(entry)}" for name, entry in entries.items())
    write_atomically(RECORDING, f'{{"version": {VERSION}, "sources": {{\n{rows}\n}}}}\n'.encode())


if __name__ == "__main__":
    record()
