"""The format of a RAM SSD: FAT12, as Psion lays it out."""

import struct
from dataclasses import dataclass

from opl_export.problems import Problem
from s3a.formats.volumes import (
    ARCHIVE,
    DIRECTORY,
    VOLUME,
    Folder,
    Node,
    Volume,
    damaged,
    stored_name,
    stored_path,
)

JUMPS = (b"\xeb", b"\xe9")  # how a boot sector starts

_SECTOR = 512
_ROOT_ENTRIES = 64
_MEDIA = 0xFE
_FIRST_CLUSTER, _MAX_CLUSTERS, _LAST_IN_CHAIN = 2, 4084, 0xFFF
_BOOT = struct.Struct("<11sHBHBHHBHHH10xB4x11s8s")
_ENTRY = struct.Struct("<11sB10xIHI")
_DELETED, _ESCAPED_E5 = b"\xe5", b"\x05"


@dataclass(frozen=True)
class _Layout:
    """Where things are, in bytes."""

    fat: int
    root: int
    data: int
    cluster_size: int
    clusters: int

    @classmethod
    def of(cls, image: bytes | bytearray) -> "_Layout":
        _, sector, per_cluster, reserved, fats, entries, sectors, _, per_fat, *_ = (
            _BOOT.unpack_from(image)
        )
        root = (reserved + fats * per_fat) * sector
        if sector not in (128, 256, 512, 1024) or not (per_cluster and reserved and fats):
            raise Problem("not an SSD image: it has neither a Flash header nor a FAT boot sector")
        data = root + _units(entries * _ENTRY.size, sector) * sector
        if not data <= sectors * sector <= len(image):
            raise Problem("the SSD image is cut short")
        clusters = (sectors * sector - data) // (per_cluster * sector)
        if clusters > _MAX_CLUSTERS or (clusters + _FIRST_CLUSTER) * 3 > 2 * per_fat * sector:
            raise Problem("the SSD image is not FAT12, as a RAM SSD is")
        return cls(reserved * sector, root, data, per_cluster * sector, clusters)

    def start(self, cluster: int) -> int:
        return self.data + (cluster - _FIRST_CLUSTER) * self.cluster_size

    def link(self, cluster: int) -> tuple[slice, int]:
        """The two bytes that hold a cluster's twelve bits of the FAT, and how far up they are."""
        at = self.fat + cluster * 3 // 2
        return slice(at, at + 2), cluster % 2 * 4


def _units(size: int, unit: int) -> int:
    return -(-size // unit)


def fat_label(image: bytes) -> bytes:
    label: bytes = _BOOT.unpack_from(image)[-2]
    return label


def read_fat(image: bytes) -> Volume:
    if len(image) < _SECTOR:
        raise Problem("not an SSD image: it is too short")
    reader = _Reader(image)
    reader.walk("", image[reader.layout.root : reader.layout.data])
    return reader.volume


class _Reader:
    def __init__(self, image: bytes) -> None:
        self.image, self.layout, self.volume = image, _Layout.of(image), Volume()
        self.unread = set(range(_FIRST_CLUSTER, _FIRST_CLUSTER + self.layout.clusters))

    def walk(self, folder: str, table: bytes) -> None:
        for name, attributes, stamp, cluster, size in _ENTRY.iter_unpack(table):
            if name[0] == 0:
                break
            if name[:1] == _DELETED or name.rstrip(b" ") in (b".", b"..") or attributes & VOLUME:
                continue
            path = stored_path(folder, _DELETED + name[1:] if name[:1] == _ESCAPED_E5 else name)
            if attributes & DIRECTORY:
                self.volume.add(path + "/", b"", stamp)
                self.walk(path + "/", self.chain(path, cluster))
                continue
            data = self.chain(path, cluster)[:size] if size else b""
            if len(data) < size:
                raise damaged(f"{path} is cut short")
            self.volume.add(path, data, stamp)

    def chain(self, path: str, cluster: int) -> bytes:
        data = bytearray()
        while cluster < 0xFF8:
            if cluster not in self.unread:
                raise damaged(f"the clusters of {path} are tangled")
            self.unread.remove(cluster)
            data += self.image[self.layout.start(cluster) : self.layout.start(cluster + 1)]
            where, shift = self.layout.link(cluster)
            cluster = int.from_bytes(self.image[where], "little") >> shift & 0xFFF
        return bytes(data)


def write_fat(root: Folder, size: int, label: bytes) -> bytes | None:
    """An image of `size` bytes, or None if that is too small."""
    if len(root) > _ROOT_ENTRIES:
        raise Problem(f"a RAM SSD's top folder holds {_ROOT_ENTRIES} names, not {len(root)}")
    writer = _Writer(size, label)
    if _clusters_in(root, writer.layout.cluster_size) > writer.layout.clusters:
        return None
    table = writer.entries(root, 0)
    writer.image[writer.layout.root : writer.layout.root + len(table)] = table
    return bytes(writer.image)


def _table_size(folder: Folder) -> int:
    return (len(folder) + 2) * _ENTRY.size


def _clusters_in(folder: Folder, cluster_size: int) -> int:
    return sum(
        _units(len(item), cluster_size)
        if isinstance(item, bytes)
        else _units(_table_size(item), cluster_size) + _clusters_in(item, cluster_size)
        for item in (node.content for node in folder.values())
    )


def _entry(name: bytes, node: Node, cluster: int) -> bytes:
    if name.startswith(_DELETED):
        name = _ESCAPED_E5 + name[1:]
    if isinstance(node.content, bytes):
        return _ENTRY.pack(name, ARCHIVE, node.stamp, cluster, len(node.content))
    return _ENTRY.pack(name.ljust(11), DIRECTORY, node.stamp, cluster, 0)


class _Writer:
    def __init__(self, size: int, label: bytes) -> None:
        sectors = size // _SECTOR
        per_cluster = _units(sectors, 2048)
        per_fat = _units(sectors // per_cluster * 3 // 2, _SECTOR)
        self.image = bytearray(size)
        _BOOT.pack_into(
            self.image, 0, b"\xeb\xfe\x90PSION1.0", _SECTOR, per_cluster, 1, 1, _ROOT_ENTRIES,
            sectors, _MEDIA, per_fat, 1, 1, 0x29, label, b"FAT12   ",
        )  # fmt: skip
        self.layout = _Layout.of(self.image)
        self.image[self.layout.fat : self.layout.fat + 3] = _MEDIA, 0xFF, 0xFF
        self.next_free = _FIRST_CLUSTER

    def entries(self, folder: Folder, own_cluster: int) -> bytes:
        """Store what is in `folder`, and give the entries that point to it."""
        table = bytearray()
        for name, node in sorted(folder.items()):
            if isinstance(node.content, bytes):
                first, data = self.allocate(len(node.content)), node.content
            else:
                first = self.allocate(_table_size(node.content))
                data = _entry(b".", node, first) + _entry(b"..", node, own_cluster)
                data += self.entries(node.content, first)
            table += _entry(stored_name(name), node, first)
            start = self.layout.start(first)
            self.image[start : start + len(data)] = data
        return bytes(table)

    def allocate(self, size: int) -> int:
        """Chain enough clusters in a row, and give the first, or 0 for none."""
        first = self.next_free
        self.next_free += _units(size, self.layout.cluster_size)
        for cluster in range(first, self.next_free):
            following = cluster + 1 if cluster + 1 < self.next_free else _LAST_IN_CHAIN
            where, shift = self.layout.link(cluster)
            pair = int.from_bytes(self.image[where], "little") | following << shift
            self.image[where] = pair.to_bytes(2, "little")
        return first if size else 0
