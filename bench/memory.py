"""The peak memory of long runs, on Linux: python -m bench.memory"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image

KEYS = 3000
# Each key redraws the whole screen, so that no frame of the GIF is small.
STRIPES = """PROC main:
LOCAL n%
WHILE 1
  n%=n%+1
  gCLS :gAT 0,0 :gPATT -1,480-(n% AND 1),160,0 :gINVERT 480,160-(n% AND 1)*80
  gAT 10,20 :gPRINTB NUM$(n%,5),60
  GET
ENDWH
ENDP
"""


def measure(folder: Path, *arguments: str) -> str:
    command = [sys.executable, "-c", "from s3a.cli import main; main()", *arguments]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"s3a {arguments[0]} failed")
    return f"{usage.ru_maxrss // 1024} MB, {usage.ru_utime + usage.ru_stime:.0f} s of processor"


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "stripes.opl").write_text(STRIPES)
        measure(folder, "new", "stars")
        preview = ["preview", "stripes.opl", "--screen", "480x160", "--keys", f"a*{KEYS}"]
        cost = measure(folder, *preview, "--scale", "4", "-o", "run.gif")
        with Image.open(folder / "run.gif") as gif:
            print(f"GIF of {getattr(gif, 'n_frames', 1):,} frames at scale 4: {cost}")
        print(f"folder of {KEYS:,} keys: {measure(folder, *preview, '-o', 'screens')}")
        parity = ["parity", "stars", "--machine", "psion3a", "--keys", "Down Up " * (KEYS // 2)]
        print(f"parity of {KEYS:,} keys: {measure(folder, *parity)}")


if __name__ == "__main__":
    main()
