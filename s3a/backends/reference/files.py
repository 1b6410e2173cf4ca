"""Text files in the app's OPD folder."""

from contextlib import suppress

from opl_export.language.errors import Error
from opl_export.portable import PsionError
from opl_export.portable.files import Files
from s3a.backends.reference.app import HOME, ReferenceApp, fitting
from s3a.device.storage import files

READ = files.OPEN | files.TEXT | files.SHARE
WRITE = files.REPLACE | files.TEXT | files.UPDATE
LINE = 255
FILE_NOT_OPEN = -102


class ReferenceFiles(ReferenceApp, Files):
    _file: files.OpenFile | None = None

    def file_exists(self, name: str) -> bool:
        return self._machine.drives.exists(HOME + name)

    def open_file(self, name: str) -> None:
        self.close_file()
        self._file = self._machine.drives.open(HOME + name, READ)

    def create_file(self, name: str) -> None:
        self.close_file()
        with suppress(PsionError):  # it is usually there
            self._machine.drives.make_folder(HOME)
        self._file = self._machine.drives.open(HOME + name, WRITE)

    def read_line(self) -> str:
        line = self._open_file().read_record()
        if len(line) > LINE:
            raise PsionError(Error.RECORD_TOO_LARGE)
        return line.decode("cp850")

    def write_line(self, line: str) -> None:
        self._open_file().write_record(fitting(line, LINE).encode("cp850"))

    def close_file(self) -> None:
        file, self._file = self._file, None
        if file:
            file.close()

    def replace_file(self, name: str, new_name: str) -> None:
        if self.file_exists(name):
            self.delete_file(new_name)
        self._machine.drives.rename(HOME + name, HOME + new_name)

    def delete_file(self, name: str) -> None:
        if self.file_exists(name):
            self._machine.drives.delete(HOME + name)

    def _open_file(self) -> files.OpenFile:
        if not self._file:
            raise PsionError(FILE_NOT_OPEN)
        return self._file
