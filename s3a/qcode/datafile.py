"""An open data file, which changes as the ROM changes it."""

from opl_export.language.errors import Error
from opl_export.portable.errors import PsionError
from opl_export.problems import Problem
from s3a.device.storage import files
from s3a.device.storage.files import OpenFile
from s3a.formats.dbf import DATA, DELETED, LONGEST_OPL_RECORD, SETTINGS, Record, read_records
from s3a.qcode.errors import require


class DataFile:
    """Every change goes to the disk at once. An erased record stays there until `close`."""

    def __init__(self, file: OpenFile) -> None:
        self.file = file
        data = file.read(file.size) if file.size else b""
        try:
            everything = read_records(data)
        except Problem:
            raise PsionError(Error.WRONG_FILE_TYPE) from None
        self._header = data[: everything[0].offset]
        self.types = everything[0].data
        self.records = [record for record in everything if record.kind == DATA]
        require(
            all(len(r.data) <= LONGEST_OPL_RECORD for r in self.records), Error.RECORD_TOO_LARGE
        )
        self._others = [record for record in everything if record.kind > DATA]
        self._has_gaps = False
        self.keeps_gaps = not file.mode & files.UPDATE
        if file.mode & files.UPDATE:  # the ROM mends the end, so that it can append
            if (end := max(record.end for record in self._others + self.records)) != file.size:
                file.set_size(end)
            self._has_gaps = any(record.kind == DELETED for record in everything)

    def append(self, data: bytes) -> None:
        record = Record(DATA, data, self.file.seek(files.FROM_END, 0))
        self.file.write(record.packed())
        self.records.append(record)

    def erase(self, index: int) -> None:
        self._delete(self.records[index])
        del self.records[index]

    @property
    def settings(self) -> Record | None:
        """The descriptive record, in which the Data application keeps its labels."""
        return next((record for record in self._others if record.kind == SETTINGS), None)

    def set_settings(self, data: bytes) -> None:
        if old := self.settings:
            self._delete(old)
            self._others.remove(old)
        if data:
            record = Record(SETTINGS, data, self.file.seek(files.FROM_END, 0))
            self.file.write(record.packed())
            self._others.append(record)

    def _delete(self, record: Record) -> None:
        self.file.seek(files.FROM_START, record.offset)
        self.file.write(record._replace(kind=DELETED).packed())
        self._has_gaps = True

    def compressed(self) -> bytes:
        kept = sorted(self._others + self.records, key=lambda record: record.offset)
        return self._header + b"".join(record.packed() for record in kept)

    def close(self) -> None:
        if self._has_gaps and not self.keeps_gaps:
            self.file.replace(self.compressed())
        self.file.close()
