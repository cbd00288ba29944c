"""ISO 9660, with Apple's extensions for forks and types, and Rock Ridge and Joliet for names."""

from collections.abc import Iterator
from typing import Any

from construct import (  # isort: skip
    Array, Byte, Bytes, ConstructError, GreedyBytes, Int32ul, Padding, Struct, this,
)  # fmt: skip

from sigmaconv.containers.disks.sectors import Sectors
from sigmaconv.containers.disks.volume import DiskFile, Fork, Volume
from sigmaconv.containers.fields import composed, date_of, decode_name, type_codes
from sigmaconv.containers.members import files_missing
from sigmaconv.model.macfile import MacFile

SECTOR = 2048
FIRST_DESCRIPTOR = 16
MAX_FOLDER_DEPTH = 100
MAX_SESSIONS = 99
MAX_GAP = 100_000  # Sectors between two sessions; a CD has 11,400.
RECORD = Struct(
    Padding(1),  # The size of the record.
    "attribute_sectors" / Byte,  # They come before the content.
    "sector" / Int32ul,
    Padding(4),  # Numbers are repeated in the other byte order.
    "size" / Int32ul,
    Padding(4),
    "date" / Array(6, Byte),
    Padding(1),  # The time zone.
    "flags" / Byte,
    Padding(6),
    "name_size" / Byte,
    "name" / Bytes(this.name_size),
    "extensions" / GreedyBytes,  # After a byte of padding, if the name's size is even.
)
IS_FOLDER, IS_RSRC = 2, 4
DESCRIPTOR = Struct(
    "kind" / Byte,
    "magic" / Bytes(5),
    Padding(34),
    "name" / Bytes(32),
    Padding(8),
    "sectors" / Int32ul,
    Padding(4),
    "character_set" / Bytes(3),
    Padding(65),
    "root" / Bytes(34),
)
PRIMARY, SUPPLEMENTARY = 1, 2
JOLIET = (b"%/@", b"%/C", b"%/E")


def read(disk: Sectors) -> Volume | None:
    """All the CD's sessions as one volume. A later one lists most earlier files again."""
    if not (volume := _session(disk, 0)):
        return None
    sessions, files = [volume], list(volume.files)
    while len(sessions) < MAX_SESSIONS and (later := _next_session(disk, sessions[-1].used[0][1])):
        known = {file.place or file.path for file in files}
        files += (file for file in later.files if (file.place or file.path) not in known)
        sessions.append(later)
    return volume._replace(
        files=files,
        problems=[problem for each in sessions for problem in each.problems][:1],
        unlisted=[span for each in sessions for span in each.unlisted],
        used=[span for each in sessions for span in each.used],
    )


def _next_session(disk: Sectors, after: int) -> Volume | None:
    """Find the next session. It counts sectors from the CD's start, unlike an image joined on."""
    first = after // SECTOR + FIRST_DESCRIPTOR
    for number in range(first, min(first + MAX_GAP, disk.size // SECTOR)):
        if disk.read(number * SECTOR, 6) == b"\1CD001":
            root = _root(DESCRIPTOR.parse(disk.read(number * SECTOR, SECTOR)))
            return _session(disk, number - FIRST_DESCRIPTOR) if root.sector > number else None
    return None


def _session(disk: Sectors, start: int) -> Volume | None:
    first = start + FIRST_DESCRIPTOR
    if all(disk.read(n * SECTOR + 1, 5) != b"CD001" for n in (first, first + 1)):
        return None
    found = [DESCRIPTOR.parse(disk.padded(n * SECTOR, SECTOR)) for n in range(first, first + 8)]
    found = [each for each in found if each.magic == b"CD001"]
    primary = next((each for each in found if each.kind == PRIMARY), None)
    joliet = next((d for d in found if d.kind == SUPPLEMENTARY and d.character_set in JOLIET), None)
    directory = _Directory(disk, primary, is_joliet=False)
    files = directory.files
    if joliet:
        files = _with_joliet(directory, _Directory(disk, joliet, is_joliet=True).files)
    volume = Volume("ISO 9660", decode_name(primary.name).strip(" \0") if primary else None, files)
    if primary and directory.is_whole:
        reach = max([first * SECTOR, *(end for file in files for _, end in file.data.spans)])
        # Some programs count a later session's size from the start of the CD.
        end = primary.sectors if primary.sectors * SECTOR >= reach else start + primary.sectors
        return volume._replace(used=[(start * SECTOR, max(end * SECTOR, reach))])
    problem = files_missing("the CD's directory", "damaged_volume")
    rest = [(start * SECTOR, disk.size)]
    return volume._replace(problems=[problem], unlisted=rest, used=rest)


def _root(descriptor: Any) -> Any:
    return RECORD.parse(descriptor.root[:32] + b"\1\0")


class _Directory:
    """The files under one volume descriptor."""

    def __init__(self, disk: Sectors, descriptor: Any, *, is_joliet: bool) -> None:
        self.disk, self.is_joliet = disk, is_joliet
        self.files: list[DiskFile] = []
        self.is_whole = descriptor is not None
        self.has_long_names = False
        self._seen: set[int] = set()
        if descriptor:
            self._list(_root(descriptor), ())

    def _list(self, folder: Any, path: tuple[str, ...]) -> None:
        records = list(self._records(folder))
        if not records or records[0].name != b"\0" or len(path) > MAX_FOLDER_DEPTH:
            self.is_whole = False
            return
        # A resource fork is a record of the same name, just before that of the data fork.
        rsrc_name = None
        for record in records:
            if record.name in (b"\0", b"\1"):  # The folder itself, and its parent.
                continue
            info, follows_rsrc, rsrc_name = self._info(record), record.name == rsrc_name, None
            if record.flags & IS_FOLDER:
                self._list(record, (*path, info.name))
            elif record.flags & IS_RSRC:
                self.files.append(DiskFile(path, info, Fork(), _fork(record)))
                rsrc_name = record.name
            else:
                rsrc = self.files.pop().rsrc if follows_rsrc else Fork()
                self.files.append(DiskFile(path, info, _fork(record), rsrc))

    def _records(self, folder: Any) -> Iterator[Any]:
        """Yield a folder's records. None crosses a sector, so damage ends with its sector."""
        first = folder.sector + folder.attribute_sectors
        for number in range(first, first + -(-folder.size // SECTOR)):
            sector = self.disk.read(number * SECTOR, SECTOR)
            if number in self._seen or len(sector) < SECTOR:
                self.is_whole = False
                return
            self._seen.add(number)
            rest = sector
            try:
                while rest and rest[0]:
                    yield RECORD.parse(rest[: rest[0]])
                    rest = rest[rest[0] :]
            except ConstructError:
                self.is_whole = False
            if not sector[0] or any(rest):
                self.is_whole = False

    def _info(self, record: Any) -> MacFile:
        extensions = _extensions(record.extensions[1 - record.name_size % 2 :])
        if self.is_joliet:
            name = composed(record.name.decode("utf-16-be", "replace")).partition(";")[0]
        elif b"NM" in extensions:
            name, self.has_long_names = decode_name(extensions[b"NM"]), True
        else:
            name = decode_name(record.name).partition(";")[0].removesuffix(".")
        codes = type_codes(extensions.get(b"AA", b""))
        year, *rest = record.date
        return MacFile(name or "untitled", b"", b"", *codes, modified=date_of(1900 + year, *rest))


def _fork(record: Any) -> Fork:
    start = (record.sector + record.attribute_sectors) * SECTOR
    end = start + record.size + -record.size % SECTOR
    return Fork(record.size, [(start, end)] if record.size else [])


def _extensions(area: bytes) -> dict[bytes, bytes]:
    """Rock Ridge's name (NM) and Apple's type and creator (AA), of the tagged fields."""
    found: dict[bytes, bytes] = {}
    if area[6:8] == b"XA":
        area = area[14:]
    if area[:2] == b"BA" and area[2:3] >= b"\2":  # Apple's first form, which has no size.
        return {b"AA": area[3:11]}
    while len(area) >= 4 and area[2] >= 4:
        tag, version, value, area = area[:2], area[3], area[4 : area[2]], area[area[2] :]
        if tag == b"NM":
            found[tag] = found.get(tag, b"") + value[1:]
        elif tag == b"AA" and version == 2:  # Version 1 is for ProDOS.
            found[tag] = value
    return found


def _with_joliet(primary: _Directory, joliet: list[DiskFile]) -> list[DiskFile]:
    """Give the files the longer names of Joliet, which lists them without Apple's extensions."""
    twins = {file.place: file for file in joliet}
    twins.pop(None, None)  # Empty files have no place.
    files = []
    for file in primary.files:
        twin = twins.pop(file.place, None)
        files.append(file.named_as(twin) if twin and not primary.has_long_names else file)
    return [*files, *twins.values()]
