"""How the time to use a mounted folder grows with its files.

python bench/folders.py [--files 300]
"""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from opl_export.translator import translate
from s3a.device.machine import Machine
from s3a.device.models import PSION_3A
from s3a.device.storage.disks import MemoryDisk
from s3a.device.storage.drives import Drives
from s3a.device.storage.folder import FolderDisk
from s3a.qcode import process

PROGRAM = r"""PROC main:
LOCAL i%,h%,n$(130)
WHILE i%<COUNT% :i%=i%+1 :LOPEN "A:\F"+NUM$(i%,5)+".TXT" :LPRINT i% :LCLOSE :ENDWH
n$=DIR$("A:\*.TXT")
WHILE n$<>""
  IOOPEN(h%,n$,0) :IOREAD(h%,ADDR(i%),1) :IOCLOSE(h%)
  RENAME n$,LEFT$(n$,LEN(n$)-3)+"OLD"
  n$=DIR$("")
ENDWH
i%=0 :WHILE i%<COUNT% :i%=i%+1 :DELETE "A:\F"+NUM$(i%,5)+".OLD" :ENDWH
ENDP
"""
RUNS = 3


def seconds_for(count: int) -> float:
    """Processor time to write, list, read, rename and delete so many files."""
    program = translate(PROGRAM.replace("COUNT%", str(count)), file="FILES.OPL").data
    with TemporaryDirectory() as folder:
        drives = Drives({"A": FolderDisk(Path(folder)), "B": MemoryDisk({"FILES.OPO": program})})
        start = time.process_time()
        process.run(Machine(PSION_3A, drives), "B:\\FILES.OPO")
        return time.process_time() - start


@click.command(help=__doc__)
@click.option("--files", type=click.IntRange(1, 3000), default=300, show_default=True)
def main(files: int) -> None:
    few, many = (min(seconds_for(count) for _ in range(RUNS)) for count in (files, 10 * files))
    click.echo(
        f"{files} files: {few:.2f} s; ten times as many: {many:.2f} s, {many / few:.1f} times"
    )


if __name__ == "__main__":
    main()
