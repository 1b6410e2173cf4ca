"""A MAME process, its private folder, and the pipes to `bridge.lua` inside it."""

import os
import subprocess
import tempfile
import threading
import weakref
from collections import deque
from collections.abc import Mapping, Sequence
from contextlib import suppress
from importlib.resources import files
from pathlib import Path
from queue import Empty, SimpleQueue

from opl_export.problems import Problem

_SCRIPTS = {
    name: files(__package__).joinpath(name).read_bytes() for name in ("boot.lua", "bridge.lua")
}

_PATIENCE = 60  # real seconds for one answer, each of which takes a moment of emulated time
_OPTIONS = (
    *("-noreadconfig", "-noplugins", "-skip_gameinfo", "-nothrottle", "-nonvram_save"),
    *("-rompath", "roms", "-state_directory", ".", "-statename", "states"),
    *("-pluginspath", ".", "-autoboot_script", "bridge.lua", "-autoboot_delay", "0"),
)
_HEADLESS = ("-video", "none", "-sound", "none")


class MameEnded(Problem):
    """MAME is no longer there to answer."""


class Link:
    """Only fixed, relative names reach MAME, which reads `;` and `$` in a path as its own.

    `window` holds MAME's options for its window; without any, it is headless.
    """

    def __init__(
        self, command: Sequence[str | Path], contents: Mapping[str, bytes], window: Sequence[str]
    ) -> None:
        scratch = tempfile.TemporaryDirectory(prefix="s3a-mame-")
        self.folder = Path(scratch.name).absolute()
        for name, data in {**contents, **_SCRIPTS}.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_bytes(data)
        no_devices = {} if window else {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy"}
        self._process = subprocess.Popen(
            [*command, *_OPTIONS, *(window or _HEADLESS)],
            cwd=self.folder,
            env=os.environ | no_devices | {"S3A_MAME_FOLDER": str(self.folder)},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            # If we are killed, MAME must outlive the signal and the broken pipe, to tidy up.
            start_new_session=True,
            restore_signals=False,
        )
        self._answers: SimpleQueue[str | None] = SimpleQueue()
        self._remarks: deque[str] = deque(["it gave no reason"], maxlen=1)
        threading.Thread(
            target=_listen, args=(self._process, self._answers, self._remarks), daemon=True
        ).start()
        self.close = weakref.finalize(self, _release, self._process, scratch)

    def ask(self, verb: str, *arguments: int | bytes) -> str:
        """Have the bridge do one thing."""
        words = (word.hex() if isinstance(word, bytes) else f"{word:d}" for word in arguments)
        _send(self._process, verb, *words)
        try:
            answer = self._answers.get(timeout=_PATIENCE)
        except Empty:
            self._process.kill()
            raise Problem(f"MAME has not answered for {_PATIENCE} seconds") from None
        if answer is None:
            self._answers.put(None)
            raise MameEnded(f"MAME has ended: {self._remarks[0]}")
        outcome, _, text = answer.partition(" ")
        if outcome != "ok":
            raise Problem(f"this MAME failed at `{verb}`: {text}")
        return text

    def quit(self) -> int:
        """Let MAME finish its files, and give its exit status. The folder stays until `close`."""
        _send(self._process, "quit")
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(_PATIENCE)
        self._process.kill()
        return self._process.wait()


def _send(process: subprocess.Popen[bytes], *words: str) -> None:
    assert process.stdin
    with suppress(OSError, ValueError):  # the listener tells of MAME's end
        process.stdin.write(" ".join(words).encode() + b"\n")
        process.stdin.flush()


def _listen(
    process: subprocess.Popen[bytes], answers: SimpleQueue[str | None], remarks: deque[str]
) -> None:
    assert process.stdout
    with process.stdout as output:
        for line in (raw.decode(errors="replace").strip() for raw in output):
            if line.startswith("s3a:"):
                answers.put(line.removeprefix("s3a:"))
            elif line:
                remarks.append(line)
    answers.put(None)


def _release(process: subprocess.Popen[bytes], scratch: tempfile.TemporaryDirectory[str]) -> None:
    assert process.stdin
    process.kill()  # an orderly end takes longer than the start, and nothing of it is wanted
    process.wait()
    with suppress(OSError):
        process.stdin.close()
    scratch.cleanup()
