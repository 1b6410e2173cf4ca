"""Moving about in a file on a RAM SSD."""

from dataclasses import dataclass

from s3a.qcode.timing.tariff import Tariff

_SECTOR, CLUSTER = 512, 1024


@dataclass(eq=False, slots=True)
class FileCursor:
    """The file server follows a chain of clusters: on from the last one used, or from the start."""

    cluster: int = 0

    def transfer(self, tariff: Tariff, verb: str, start: int, size: int) -> int:
        """The price. `verb` is the start of a term, such as "files: read"."""
        first, last = start // CLUSTER, (start + size) // CLUSTER
        links = last - (self.cluster if first >= self.cluster else 0)
        self.cluster = last
        sectors = (start + max(size, 1) - 1) // _SECTOR - start // _SECTOR + 1
        counts = {"requests": 1, "bytes": size, "sectors": sectors, "clusters passed": links}
        return sum(tariff[f"{verb} {name}"] * count for name, count in counts.items())
