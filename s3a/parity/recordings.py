"""What the real ROM did with one build of an app, kept so that CI needs no ROM."""

import hashlib
import json
from dataclasses import dataclass, field
from pathlib import Path

from opl_export.problems import Problem
from s3a.backends.base import Status
from s3a.backends.target import Target
from s3a.build.manifest import App, Scene
from s3a.device.models import Model
from s3a.host import command_line
from s3a.input import read_text
from s3a.output import write_atomically
from s3a.parity.cases import options_of
from s3a.parity.runs import Frame, Run

FORMAT = 1


@dataclass
class Recording:
    build: str  # the digest of the build
    games: int | None  # --games and --seed as they were given, which decide the cases
    seed: int | None
    translations: dict[str, str] = field(default_factory=dict)  # module: SHA-256 of the ROM's
    runs: dict[str, Run] = field(default_factory=dict)  # by `case_key`


def case_key(case: Scene) -> str:
    """Changes with anything that changes the run."""
    keys = " ".join(map(str, case.steps))
    inputs = f"{sorted(options_of(case).items())} {sorted(case.files.items())} {keys}"
    return f"{case.name} {hashlib.sha256(inputs.encode()).hexdigest()[:12]}"


def recording_path(app: App, model: Model) -> Path:
    script = "" if app.has_manifest else f"{app.main.stem}-"  # a folder may hold many
    return app.folder / "recordings" / f"{script}{model.name}.json"


def stored_recording(target: Target, model: Model, strict: bool) -> Recording:
    """`strict` refuses a recording of another build."""
    path = recording_path(target.app, model)
    if not path.is_file():
        raise needs_renewal(target, model, f"there is no recording {path}")
    recording = _read_recording(path)
    if strict and recording.build != target.program.digest:
        raise needs_renewal(target, model, f"{path} is a recording of another build")
    return recording


def needs_renewal(target: Target, model: Model, cause: str) -> Problem:
    options = ["--on", "mame", "--machine", model.name, "--record"]
    command = command_line(["s3a", "parity", target.given, *options])
    return Problem(f"{cause}: make one with `{command}`")


def write_recording(path: Path, recording: Recording) -> None:
    runs = {
        key: {
            "frames": [f"{frame.status.value} {frame.digest}" for frame in run.frames],
            "events": run.events,
        }
        for key, run in recording.runs.items()
    }
    text = json.dumps({"format": FORMAT, **vars(recording), "runs": runs}, indent=0)
    write_atomically(path, f"{text}\n".encode())


def _read_recording(path: Path) -> Recording:
    try:
        stored = json.loads(read_text(path))
        if stored["format"] != FORMAT:
            raise Problem(f"{path}: format {stored['format']} is unknown: it needs a newer s3a")
        runs = {
            key: Run("recorded", list(run["events"]), [_frame(text) for text in run["frames"]])
            for key, run in stored["runs"].items()
        }
        games, seed = (
            None if stored[key] is None else int(stored[key]) for key in ("games", "seed")
        )
        return Recording(stored["build"], games, seed, dict(stored["translations"]), runs)
    except (ValueError, KeyError, TypeError, AttributeError, OverflowError, RecursionError):
        raise Problem(f"{path}: this recording is damaged") from None


def _frame(text: str) -> Frame:
    status, digest = text.split()
    return Frame(Status(status), digest)
