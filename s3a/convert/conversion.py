"""One conversion. The input's content says what it is, and the output's name what to make."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from PIL import Image

from opl_export.language import opo
from opl_export.problems import Problem
from s3a.build.foreign import is_package, load_package, refuse_choice
from s3a.convert.folders import read_folder, write_folder
from s3a.convert.planes import Layout
from s3a.formats import dbf, fon, pic, ssd, wrd, wve
from s3a.formats.archive import is_zip
from s3a.formats.bdf import read_bdf, write_bdf
from s3a.formats.pictures import picture_format, read_frames, write_picture
from s3a.formats.sheets import read_csv, write_csv
from s3a.formats.tables import read_table, write_table
from s3a.formats.volumes import Volume
from s3a.formats.wav import read_sound, write_wav
from s3a.host import host_path
from s3a.input import read_as, read_bytes, read_text
from s3a.output import write_atomically

_SUFFIXES = {
    "picture": (".pic", ".png"),
    "sound": (".wve", ".wav"),
    "font": (".fon", ".bdf"),
    "disk": (".ssd", ".bin"),
    "table": (".dbf", ".odb", ".csv"),
    "document": (".txt",),
}
_CHOICES = {
    "picture": ".PIC or .PNG",
    "sound": ".WVE or .WAV",
    "font": ".FON or .BDF",
    "disk": ".SSD, or name a folder",
    "table": ".CSV",
    "document": ".TXT",
}
_WORKBOOKS = (".xlsx", ".xlsm", ".ods", ".numbers")  # which are ZIPs
_PSION_SUFFIXES = (".pic", ".wve", ".fon", ".dbf", ".odb", *_SUFFIXES["disk"])
_SIGNATURES = {
    "picture": (pic.SIGNATURE, opo.SIGNATURE),
    "sound": (wve.SIGNATURE,),
    "font": (fon.SIGNATURE, fon.FAST_SIGNATURE),
    "table": (dbf.SIGNATURE,),
    "document": (wrd.SIGNATURE,),
}


@dataclass(frozen=True)
class Conversion:
    sources: Sequence[Path]
    target: Path
    tell: Callable[[str], None]
    layout: Layout = field(default_factory=Layout)
    flash: bool = False
    size: int | None = None
    force: bool = False
    choice: str = ""  # one of a package's programs

    def run(self) -> None:
        kind = self._kind()
        if len(self.sources) > 1 and kind != "picture":
            raise Problem(f"only pictures can be joined: give one {kind} at a time")
        if self.layout != Layout() and kind != "picture":
            raise Problem("--planes, --mask, --dither and --fit are for pictures")
        if (self.flash or self.size) and self._suffix not in _SUFFIXES["disk"]:
            raise Problem("--flash and --size are for making an .SSD")
        if not is_package(self.sources[0]):
            refuse_choice(self.sources[0], self.choice)
        self._spare_sources(self.target)
        makers = {"picture": self._picture, "sound": self._sound, "font": self._font}
        makers |= {"disk": self._disk, "table": self._table, "document": self._document}
        makers[kind]()

    @property
    def _suffix(self) -> str:
        return self.target.suffix.lower()

    def _kind(self) -> str:
        wanted = next((kind for kind, ends in _SUFFIXES.items() if self._suffix in ends), None)
        wanted = wanted or ("picture" if picture_format(self._suffix) else None)
        for source in self.sources:
            found = _kind_of(source)
            if found == "disk" and wanted == "table" and source.suffix.lower() in _WORKBOOKS:
                raise Problem(f"{source} is a spreadsheet's own file: save it as CSV, in UTF-8")
            if found == "disk" and not wanted and not source.is_dir():
                wanted = found  # the target is a folder
            if found and (found != wanted or (found == "table" and self._suffix != ".csv")):
                choices = ".SSD" if source.is_dir() else _CHOICES[found]
                raise Problem(f"{source} makes a {found}: end the output's name in {choices}")
            if not found and self._suffix not in _PSION_SUFFIXES:
                raise Problem(
                    f"{source}: not a Psion {wanted or 'file that s3a converts'};"
                    " to make one of it, end the output's name in .PIC, .WVE, .FON, .DBF or .ODB"
                )
        assert wanted
        return wanted

    def _spare_sources(self, path: Path) -> None:
        if path.exists() and any(map(path.samefile, self.sources)):
            raise Problem(f"{path} is the input itself: name another output")

    def _write(self, data: bytes, what: str) -> None:
        write_atomically(self.target, data)
        self.tell(f"{self.target}: {what}")

    def _write_all(self, folder: Path, volume: Volume) -> None:
        for name in volume.files:
            self._spare_sources(host_path(folder, name))
        write_folder(folder, volume, self.force)

    def _picture(self) -> None:
        groups = [group for source in self.sources for group in self._bitmaps(source)]
        name = picture_format(self._suffix)
        if self._suffix == ".pic" or name is None:
            if self.layout != Layout() and all(map(_kind_of, self.sources)):
                raise Problem("--planes and --mask do not change a PIC: make a PNG of it first")
            bitmaps = [bitmap for group in groups for bitmap in group]
            try:
                self._write(pic.write_pic(bitmaps), f"{len(bitmaps)} bitmap(s)")
            except Problem as problem:
                raise Problem(f"{self.target}: {problem}; --fit 480x160 shrinks pictures") from None
            return
        pictures = [picture for group in groups for picture in self.layout.pictures(group)]
        if all(0 in picture.size for picture in pictures):
            self.tell(f"left out {self.target}, which would have no pixels")
            return
        if len(pictures) == 1:
            self._write(write_picture(pictures[0], name), "{}x{}".format(*pictures[0].size))
            return
        volume, lines, digits = Volume(), [], len(str(len(pictures) - 1))
        for number, picture in enumerate(pictures):
            path = self.target.with_stem(f"{self.target.stem}-{number:0{digits}}")
            if 0 in picture.size:
                lines.append(f"left out {path}, which would have no pixels")
            else:
                volume.files[path.name] = write_picture(picture, name)
                lines.append(f"{path}: {picture.width}x{picture.height}")
        self._write_all(self.target.parent, volume)
        self.tell("\n".join(lines))

    def _bitmaps(self, source: Path) -> list[list[Image.Image]]:
        """One list for a PIC or an icon, or else one for each frame."""
        data = read_bytes(source)
        if data.startswith(opo.SIGNATURE):
            app = opo.read_module(data, str(source)).app
            if not (app and app.icon):
                raise Problem(f"{source}: the program has no icon")
            data = app.icon
        try:
            if not data.startswith(pic.SIGNATURE):
                return [self.layout.bitmaps(frame) for frame in read_frames(data)]
            if self.layout.dither or self.layout.fit:
                raise Problem("--dither and --fit are not for a PIC: make a PNG of it first")
            return [pic.read_pic(data)]
        except Problem as problem:
            raise Problem(f"{source}: {problem}") from None

    def _sound(self) -> None:
        sound = read_as(read_sound, self.sources[0])
        data = wve.write_wve(sound) if self._suffix == ".wve" else write_wav(sound.samples)
        self._write(data, f"{len(sound.samples) / wve.RATE:.2f} s")

    def _font(self) -> None:
        font = read_as(_read_font, self.sources[0])
        data = fon.write_fon(font) if self._suffix == ".fon" else write_bdf(font)
        self._write(data, f"{len(font.glyphs)} glyph(s)")

    def _table(self) -> None:
        source, for_data = self.sources[0], self._suffix == ".dbf"
        if self._suffix == ".csv":
            table = read_as(read_table, source)
            data = write_csv(table)
        else:
            text = read_text(source)
            try:
                table = read_csv(text, typed=not for_data)
                data = write_table(table, for_data)
            except Problem as problem:
                raise Problem(f"{source}: {problem}") from None
        self._write(data, f"{len(table.rows)} record(s) of {len(table.types)} field(s)")
        if table.is_cut_short:
            self.tell(f"left out the last record of {source}, which is cut short")

    def _document(self) -> None:
        text = read_as(wrd.read_wrd, self.sources[0])
        self._write(text.encode(), f"{len(text.split())} word(s)")

    def _disk(self) -> None:
        source = self.sources[0]
        if source.is_dir() and not self.choice:
            volume = read_folder(source, self.target, self.tell)
        elif is_package(source):
            volume = Volume(dict(load_package(source, self.choice).files))
        else:
            volume = read_as(ssd.read_volume, source)
        files = f"{sum(not path.endswith('/') for path in volume.files)} file(s)"
        if self._suffix in _SUFFIXES["disk"]:
            image = ssd.write_ssd(volume.files, self.size, dates=volume.dates, flash=self.flash)
            kind = "Flash" if self.flash else "RAM"
            self._write(image, f"{kind} SSD of {len(image) // 1024} KB, {files}")
        else:
            self._write_all(self.target, volume)
            self.tell(f"{self.target}: {files}")


def _kind_of(source: Path) -> str | None:
    """None for a file that is not a Psion's, which the reader of what is wanted will judge."""
    if source.is_dir():
        return "disk"
    if source.is_fifo():
        raise Problem(f"{source} is a pipe, which can be read only once: save it as a file first")
    data = read_bytes(source)
    if not data:
        raise Problem(f"{source}: the file is empty")
    if program := opo.other_program(data):
        raise Problem(f"{source}: cannot convert {program}")
    signed = (kind for kind, starts in _SIGNATURES.items() if data.startswith(starts))
    return "disk" if ssd.is_ssd(data) or is_zip(data) else next(signed, None)


def _read_font(data: bytes) -> fon.Font:
    is_psions = data.startswith((fon.SIGNATURE, fon.FAST_SIGNATURE))
    return fon.read_fon(data) if is_psions else read_bdf(data)
