"""One booted Psion in MAME: its time, keys, screen and disks. It knows nothing of OPL."""

import gzip
import hashlib
import struct
import time
import wave
import zlib
from calendar import timegm
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from io import BytesIO
from pathlib import Path
from threading import Event
from zipfile import ZipFile

from PIL import Image
from platformdirs import user_cache_path

from opl_export.problems import Problem
from s3a.backends.base import TimeLimit
from s3a.backends.mame import epoc
from s3a.backends.mame.epoc import Call, Kernel, Service
from s3a.backends.mame.keyboard import keyboard_of
from s3a.backends.mame.link import Link
from s3a.backends.mame.locate import find_mame, find_roms, mame_version
from s3a.device.input.keys import KeyPress
from s3a.device.models import SIENA, Model
from s3a.device.roms import ROM_FILES, load_rom
from s3a.formats.bitmaps import unpack_bitmap
from s3a.formats.pic import join_planes
from s3a.formats.ssd import SIZES, read_ssd, write_ssd
from s3a.output import write_atomically

# Emulated seconds.
_SLICE = 0.05
_KEY_SCAN = 0.05  # MAME reads its inputs at 66 Hz, and the ROM scans its keys at 32 Hz
_DOOR = 0.25  # MAME holds a drive's door open for 0.2 s
_SELF_TEST = 2  # after which the ROM has set the machine up
_FADE = 5  # for the System screen's messages to go

_SCREEN = 0x400  # the black plane, then the grey one, then the kernel's data
_LCD_ON = 0x400  # in the control register
_STATE, _SOUND = "states/booted.sta", "sound.wav"
_STATE_VERSION = 1  # of what `_boot` does
_ROOMY_DISK = 2 * 1024 * 1024


class Machine:
    """Starts on the System screen, with no disk, and with Data selected and not running."""

    def __init__(
        self,
        model: Model,
        *,
        mame: Path | None,
        roms: Path | None,
        timeout: float,
        wav: Path | None = None,
        window: Sequence[str] = (),
        stop: Event | None = None,
    ) -> None:
        self.model, self._timeout, self._wav = model, timeout, wav
        self._stop = stop or Event()
        self.now, self.is_idle, self.is_on = 0.0, False, True
        self.sound_starts = 0.0  # `wav` leaves out what came before
        self.watched: int | None = None  # a step ends when the word at this address changes
        self.observer: Callable[[list[Call]], None] = lambda calls: None
        self._slots = {"A": "ssd"} if model == SIENA else {"A": "ssd1", "B": "ssd2"}
        self._row_pixels = -(-model.width // 32) * 32
        self._screen_size = 2 * model.height * self._row_pixels // 8
        program = find_mame(mame)
        state = _state_path(model, program)
        rom = load_rom(model, find_roms(roms))
        contents = {f"roms/{model.name}.zip": _zipped(ROM_FILES[model.name].name, rom)}
        recording = ("-wavwrite", _SOUND) if wav else ()
        self._link = Link([program, model.name, *recording], contents, window)
        self.kernel = Kernel(self._link, self._screen_size)
        try:
            self._start(state)
        except BaseException:
            self._link.close()
            raise

    def _start(self, state: Path) -> None:
        ask = self._link.ask
        kernel = self.kernel.address
        ask("kernel", kernel, epoc.CURRENT_PROCESS, epoc.NULL_PROCESS, epoc.WINDOW_SERVER)
        for vector in {service >> 8 for service in Service}:
            ask("trace", vector, bytes(code & 0xFF for code in Service if code >> 8 == vector))
        self.start_stopwatch()
        saved = self._link.folder / _STATE
        saved.parent.mkdir()
        with suppress(OSError, EOFError, zlib.error):  # MAME would load half of a damaged state
            saved.write_bytes(gzip.decompress(state.read_bytes()))
            ask("load")
            self.step(0)
        if self.now < _SELF_TEST:  # there was no state, or MAME refused it
            self._boot()
            ask("save")
            with suppress(OSError):  # without a cache we are only slower
                write_atomically(state, gzip.compress(saved.read_bytes()))
            ask("load")  # so that a first run is the same as every later one
            self.step(0)

    def _boot(self) -> None:
        self.run_for(_SELF_TEST)
        self._link.ask("settle_counters")
        while not self._runs("SH3"):  # the spreadsheet is the last application to be started
            self.run_for(1)
        while self._runs("DATA"):
            self.settle()
            self.type("Delete", "y")
            self.run_for(_FADE)

    def _runs(self, name: str) -> bool:
        return any(process.name == name for process in self.kernel.processes())

    def start_stopwatch(self) -> None:
        """From now, running for longer than the timeout, in real time, raises TimeLimit."""
        self._deadline = time.monotonic() + self._timeout

    def step(self, limit: float = _SLICE) -> None:
        """Run until the machine has done something and is idle, or for `limit` at most."""
        if self._stop.is_set():
            raise TimeLimit("the run in MAME was broken off")
        if time.monotonic() > self._deadline:
            raise TimeLimit(f"the program was still busy after {self._timeout:g} seconds in MAME")
        watched = [] if self.watched is None else [self.watched]
        answer = self._link.ask("run", round(min(limit, _SLICE) * 1e6), *watched)
        now, idle, control, *records = answer.split()
        self.now, self.is_idle = int(now) / 1e6, idle == "1"
        self.is_on = bool(int(control) & _LCD_ON)
        self.observer([Call.parse(record) for record in records])

    def run_for(self, seconds: float) -> None:
        end = self.now + seconds
        while self.now < end:
            self.step(end - self.now)

    def run_until(self, condition: Callable[[], object]) -> None:
        while not condition():
            self.step()

    def settle(self) -> None:
        self.run_until(lambda: self.is_idle)

    def strike(self, press: KeyPress, hold: float = 0) -> None:
        """Keep a key down for `hold`, or just long enough for the ROM to see it go down and up."""
        stroke = keyboard_of(self.model).stroke(press)
        for switch in stroke.held:
            self._link.ask("key", *switch, True)
        for count, switch in enumerate(stroke.struck, 1):
            is_last = count == len(stroke.struck)
            self._link.ask("key", *switch, True)
            self.run_for(max(hold if is_last else 0, _KEY_SCAN))
            for released in (switch, *stroke.held) if is_last else (switch,):
                self._link.ask("key", *released, False)
            self.run_for(_KEY_SCAN)

    def type(self, *keys: str | KeyPress) -> None:
        """Strike each key, and let the machine deal with it."""
        for key in keys:
            self.strike(KeyPress(key) if isinstance(key, str) else key)
            self.settle()

    def busy_seconds(self) -> float:
        """The emulated time in which the processor has had work, since this was first asked."""
        return int(self._link.ask("busy")) / 1e6

    def stay_on(self) -> None:
        """Turn auto switch-off off."""
        for offset in (epoc.AUTO_OFF, epoc.AUTO_OFF + 2):
            self.kernel.poke_word(self.kernel.address + offset, -1)

    def set_clock(self, moment: datetime) -> None:
        """Both the chip's clock and the kernel's copy of it."""
        seconds = timegm(moment.timetuple())
        self._link.ask("set_clock", seconds & 0xFFFF, seconds >> 16)
        self._link.ask("poke", self.kernel.address + epoc.CLOCK, struct.pack("<HI", 32, seconds))

    def rewrite_next(self, service: Service, at_bx: bytes, at_cx: bytes) -> None:
        self._link.ask("rewrite", service, at_bx, at_cx)

    def screen(self) -> Image.Image:
        return self._picture(self.kernel.peek(_SCREEN, self._screen_size) if self.is_on else b"")

    def photograph_at(self, service: Service, pid: int) -> None:
        self._link.ask("camera", service, pid, _SCREEN, self._screen_size)

    def photograph(self) -> Image.Image:
        """The screen as it was at the last call that `photograph_at` named."""
        return self._picture(bytes.fromhex(self._link.ask("photograph")))

    def _picture(self, memory: bytes) -> Image.Image:
        memory = memory.ljust(self._screen_size, b"\0")
        size, half = (self._row_pixels, self.model.height), self._screen_size // 2
        picture = join_planes(unpack_bitmap(size, memory), unpack_bitmap(size, memory[half:]))
        return picture.crop((0, 0, self.model.width, self.model.height))

    def insert(self, disks: Mapping[str, Mapping[str, bytes]]) -> None:
        """Put a RAM SSD with room to spare in each of the drives."""
        for drive, files in disks.items():
            if drive not in self._slots:
                drives = " and ".join(self._slots)
                raise Problem(
                    f"in MAME the {self.model.title} takes a disk in {drives}, not {drive}"
                )
            is_small = 2 * len(write_ssd(files)) <= _ROOMY_DISK
            self._image(drive).write_bytes(write_ssd(files, _ROOMY_DISK if is_small else SIZES[-1]))
            self.put_back(drive)

    def eject(self, drive: str) -> dict[str, bytes]:
        """Take a disk out, which is what makes MAME write it to its file, and read it."""
        self._link.ask("eject", self._slots[drive].encode())
        return self.written_disk(drive)

    def put_back(self, drive: str) -> None:
        self._link.ask("insert", self._slots[drive].encode())
        self.run_for(_DOOR)

    def written_disk(self, drive: str) -> dict[str, bytes]:
        return read_ssd(self.written_image(drive), empty_folders=True)

    def written_image(self, drive: str) -> bytes:
        return self._image(drive).read_bytes()

    def _image(self, drive: str) -> Path:
        return self._link.folder / f"{self._slots[drive]}.bin"

    def go_live(self) -> None:
        """From now, run at the real machine's speed."""
        self._link.ask("real_time")

    def power_down(self) -> bool:
        """End MAME, and tell whether it wrote the disks back as it went."""
        return self._link.quit() == 0

    def close(self) -> None:
        try:
            if self._wav and self._link.close.alive and self.power_down():
                seconds = self.now - self.sound_starts
                write_atomically(self._wav, _last_seconds(self._link.folder / _SOUND, seconds))
        finally:
            self._link.close()


def _zipped(name: str, data: bytes) -> bytes:
    """In a ZIP, MAME knows a ROM by its CRC, whatever that version of MAME calls it."""
    archive = BytesIO()
    with ZipFile(archive, "w") as members:
        members.writestr(name, data)
    return archive.getvalue()


def _last_seconds(recording: Path, seconds: float) -> bytes:
    trimmed = BytesIO()
    with wave.open(str(recording)) as whole, wave.open(trimmed, "wb") as end:
        end.setparams(whole.getparams())
        whole.setpos(max(whole.getnframes() - round(seconds * whole.getframerate()), 0))
        end.writeframes(whole.readframes(whole.getnframes()))
    return trimmed.getvalue()


def _state_path(model: Model, mame: Path) -> Path:
    """Where the booted machine is kept. It is good for one build of MAME."""
    maker = f"{_STATE_VERSION} {mame} {mame_version(mame)}".encode(errors="replace")
    return user_cache_path("s3a") / f"{model.name}-{hashlib.sha256(maker).hexdigest()[:16]}.gz"
