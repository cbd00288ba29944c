"""ISO 9660, with Apple's extensions for forks and types, and Rock Ridge and Joliet for names."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from construct import (  # isort: skip
    Array, Byte, Bytes, ConstructError, GreedyBytes, Int32ul, Padding, Struct, this,
)  # fmt: skip

from sigmaconv.containers.disks.volume import DiskFile, Fork, Volume
from sigmaconv.containers.fields import composed, date_of, decode_name, type_code
from sigmaconv.containers.members import ANOTHER_COPY
from sigmaconv.model.macfile import MacFile
from sigmaconv.model.problems import loss

SECTOR = 2048
FIRST_DESCRIPTOR = 16
MAX_FOLDER_DEPTH = 100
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
    Padding(16),
    "character_set" / Bytes(3),
    Padding(65),
    "root" / Bytes(34),
)
PRIMARY, SUPPLEMENTARY = 1, 2
JOLIET = (b"%/@", b"%/C", b"%/E")


def read(image: memoryview) -> Volume | None:
    sectors = (image[n * SECTOR :][:SECTOR] for n in range(FIRST_DESCRIPTOR, FIRST_DESCRIPTOR + 8))
    found = [DESCRIPTOR.parse(bytes(sector).ljust(SECTOR, b"\0")) for sector in sectors]
    if b"CD001" not in (found[0].magic, found[1].magic):
        return None
    found = [each for each in found if each.magic == b"CD001"]
    primary = next((each for each in found if each.kind == PRIMARY), None)
    joliet = next((d for d in found if d.kind == SUPPLEMENTARY and d.character_set in JOLIET), None)
    tree = _Tree(image, primary, is_joliet=False)
    files = tree.files
    if joliet:
        files = _with_joliet(tree, _Tree(image, joliet, is_joliet=True).files)
    volume = Volume("ISO 9660", decode_name(primary.name).strip(" \0") if primary else None, files)
    if tree.is_whole:
        return volume
    cause = "the CD's directory is cut off or damaged, so files may be missing"
    problem = loss("damaged_volume", f"{cause}; {ANOTHER_COPY}")
    return volume._replace(problems=[problem], unlisted=[(0, len(image))])


class _Tree:
    """The files under one volume descriptor."""

    def __init__(self, image: memoryview, descriptor: Any, *, is_joliet: bool) -> None:
        self.image, self.is_joliet = image, is_joliet
        self.files: list[DiskFile] = []
        self.is_whole = descriptor is not None
        self.has_long_names = False
        self._seen: set[int] = set()
        if descriptor:
            self._list(RECORD.parse(descriptor.root[:32] + b"\1\0"), ())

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
        """No record crosses a sector, so damage ends with the sector that it is in."""
        first = folder.sector + folder.attribute_sectors
        for number in range(first, first + -(-folder.size // SECTOR)):
            sector = bytes(self.image[number * SECTOR :][:SECTOR])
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
        codes = extensions.get(b"AA", b"").ljust(8, b"\0")
        year, *rest = record.date
        return MacFile(
            name or "untitled",
            b"",
            type=type_code(codes[:4]),
            creator=type_code(codes[4:8]),
            modified=date_of(1900 + year, *rest),
        )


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


def _with_joliet(primary: _Tree, joliet: list[DiskFile]) -> list[DiskFile]:
    """Joliet lists the same content again, under longer names but without Apple's extensions."""
    twins = {file.place: file for file in joliet}
    twins.pop(None, None)  # Empty files have no place.
    files = []
    for file in primary.files:
        twin = twins.pop(file.place, None)
        if twin and not primary.has_long_names:
            file = file._replace(folders=twin.folders, info=replace(file.info, name=twin.info.name))
        files.append(file)
    return [*files, *twins.values()]
