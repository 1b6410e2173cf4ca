"""A run's screens as a GIF, in memory that grows with the file and not with its pixels."""

import io
import zlib

from PIL import GifImagePlugin, Image, ImageChops

from opl_export.problems import Problem
from s3a.formats.pictures import enlarged
from s3a.formats.shades import shaded_image

MAX_FRAMES = 10_000


class Film:
    def __init__(self) -> None:
        self._size = (0, 0)
        self._frames: list[bytes] = []  # packed
        self._seconds: list[float] = []

    @property
    def is_too_long(self) -> bool:
        return len(self._frames) > MAX_FRAMES

    def add(self, frame: Image.Image, seconds: float) -> None:
        self._size, packed = frame.size, zlib.compress(frame.tobytes(), 1)
        if self._frames[-1:] == [packed]:
            self._seconds[-1] += seconds
        elif not self.is_too_long:
            self._frames.append(packed)
            self._seconds.append(seconds)

    def gif(self, scale: int) -> bytes:
        """Frame by frame, since Pillow's `save_all` holds them all. Each has only what changed."""
        if self.is_too_long:
            raise Problem(f"this run is too long for a GIF of {MAX_FRAMES:,} frames")
        file, before = io.BytesIO(), None
        for packed, seconds in zip(self._frames, self._seconds, strict=True):
            frame = shaded_image(self._size, zlib.decompress(packed))
            if before is None:
                header, _ = GifImagePlugin.getheader(enlarged(frame, scale), info={"loop": 0})
                file.writelines(header)
            box = ImageChops.difference(before, frame).getbbox() if before else None
            corner = (box[0] * scale, box[1] * scale) if box else (0, 0)
            # Browsers slow a frame under 20 ms down, and the format ends at 655 s.
            time = min(max(round(seconds * 100) * 10, 20), 600_000)
            change = enlarged(frame.crop(box), scale)
            parts = GifImagePlugin.getdata(change, corner, duration=time, disposal=1)
            file.writelines(parts)
            parts.clear()  # Pillow keeps the list in a class, which only the collector frees
            before = frame
        file.write(b";")
        return file.getvalue()
