"""The .dmg of Mac OS X (UDIF): packed chunks, tables that place them on a disk, and a trailer."""

import re
from binascii import a2b_base64
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from typing import Any

from construct import Const, ConstructError, Int32ub, Int64ub, Padding, PrefixedArray, Struct

from sigmaconv.containers import streams
from sigmaconv.containers.disks import image, udif
from sigmaconv.containers.disks.sectors import Sectors
from sigmaconv.containers.disks.udif import Chunk
from sigmaconv.containers.disks.volume import SECTOR, all_of, total
from sigmaconv.containers.limits import Budget, gather
from sigmaconv.containers.members import Listing, bad_copy, cannot_open
from sigmaconv.model.macfile import Data, MacFile

MAGIC = b"koly\0\0\0\4\0\0\2\0"  # With the version, and the trailer's size.
TRAILER = Struct(
    Padding(24),
    "data_offset" / Int64ub,
    "data_size" / Int64ub,
    "rsrc_offset" / Int64ub,  # Before Mac OS X 10.2, the tables lay only in a resource fork.
    "rsrc_size" / Int64ub,
    Padding(4),
    "segment_count" / Int32ub,
    Padding(16),
    "checksum_kind" / Int32ub,
    Padding(4),
    "checksum" / Int32ub,
    Padding(124),
    "xml_offset" / Int64ub,
    "xml_size" / Int64ub,
    Padding(260),
    "sectors" / Int64ub,
    Padding(12),
)
CRC_32 = 2

TABLE_MAGIC = b"mish\0\0\0\1"
CHUNK = Struct(
    "kind" / Int32ub,
    Padding(4),
    "sector" / Int64ub,
    "sectors" / Int64ub,  # None in a comment, or in the mark that ends the table.
    "offset" / Int64ub,
    "size" / Int64ub,
)
TABLE = Struct(
    Const(TABLE_MAGIC),
    "sector" / Int64ub,
    Padding(8),
    "offset" / Int64ub,
    Padding(168),
    "chunks" / PrefixedArray(Int32ub, CHUNK),
)
# Not `plistlib`, which gives no table at all if one byte of the XML is wrong.
XML_DATA = re.compile(rb"<data>([\w\s+/=]*)")
MAX_DISK = 1 << 44

_DAMAGED = bad_copy(
    "damaged_container", "the .dmg image is cut off or damaged, so files may be wrong or missing"
)


def unpack(file: MacFile, budget: Budget) -> Listing | None:
    data = file.data
    # An image that starts with a packed chunk may have anything joined to its end.
    start = 0 if streams.name_of(data) else max(len(data) - 4 * SECTOR, 0)
    for at in data.find(MAGIC, start), data.rfind(MAGIC, start):
        if not 0 <= at <= len(data) - SECTOR:
            return _salvage(file, budget) if _is_damaged_image(file) else None
        trailer = TRAILER.parse(data[at : at + SECTOR])
        if not _ends_inner_image(trailer, at, data):
            return _read(file, trailer, budget)._replace(used=[(0, at + SECTOR)])
    return None


def _ends_inner_image(trailer: Any, at: int, data: Data) -> bool:
    """Whether it ends an image inside this file, whose offsets count from its own start."""
    ends = trailer.xml_offset + trailer.xml_size, trailer.rsrc_offset + trailer.rsrc_size
    shift = at - max(*ends, trailer.data_size)  # Above zero also where a signature lies between.
    return shift > 0 and Sectors(data).read(trailer.xml_offset + shift, 5) == b"<?xml"


def _is_damaged_image(file: MacFile) -> bool:
    """Return whether a file without a trailer has lost it. A plain disk, too, may be a .dmg."""
    name = streams.name_of(file.data)
    if b"<key>blkx</key>" in file.data[-(1 << 16) :]:
        return True
    if not name:
        return False
    first = streams.Unpacker(name, file.data[: 64 * SECTOR])
    size = len(udif.up_to(64 * SECTOR + 1, first))  # The partition map: a sector, or a few.
    has_more = first.whole and streams.name_of(file.data[first.end : first.end + 6]) == name
    return file.name.lower().endswith(".dmg") or (has_more and size > 0 and size % SECTOR == 0)


def _read(file: MacFile, trailer: Any, budget: Budget) -> Listing:
    if trailer.segment_count > 1:
        return _unsupported(file, "a .dmg image in segments")
    chunks = sorted(_chunks(file, trailer))
    if not chunks and 0 < trailer.data_size == trailer.sectors * SECTOR <= len(file.data):
        return image.read(Sectors(file.data, size=trailer.data_size), budget)  # A plain image.
    if any(chunk.kind == udif.LZFSE for chunk in chunks):
        return _unsupported(file, "a .dmg image packed with LZFSE")
    sound: list[Chunk] = []
    for chunk in chunks:
        if _is_sound(chunk, len(file.data)) and (not sound or sound[-1].end <= chunk.start):
            sound.append(chunk)
    if not sound:
        return _salvage(file, budget)
    packed = trailer.data_offset, trailer.data_offset + trailer.data_size
    checksum = (packed, trailer.checksum) if trailer.checksum_kind == CRC_32 else None
    listing = image.read(udif.ChunkedDisk(file.data, sound, checksum, budget), budget)
    if _is_complete(sound, trailer.sectors * SECTOR):
        return listing
    return listing._replace(problems=[_DAMAGED, *listing.problems])


def _chunks(file: MacFile, trailer: Any) -> Iterator[Chunk]:
    for raw in _tables(file, trailer):
        with suppress(ConstructError):
            table = TABLE.parse(raw)
            for row in (row for row in table.chunks if row.sectors):
                start = (table.sector + row.sector) * SECTOR
                at = trailer.data_offset + table.offset + row.offset
                yield Chunk(start, start + row.sectors * SECTOR, row.kind, (at, at + row.size))


def _tables(file: MacFile, trailer: Any) -> list[bytes]:
    """Return the tables of chunks, from the XML or, failing that, from the resource fork."""
    whole, tables = Sectors(file.data), []
    for text in XML_DATA.findall(whole.read(trailer.xml_offset, trailer.xml_size)):
        with suppress(ValueError):
            tables.append(a2b_base64(text))
    if any(table.startswith(TABLE_MAGIC) for table in tables):
        return tables
    rsrc = whole.read(trailer.rsrc_offset, trailer.rsrc_size) or file.rsrc
    return [TABLE_MAGIC + rest for rest in rsrc.split(TABLE_MAGIC)[1:]]


def _is_sound(chunk: Chunk, image_size: int) -> bool:
    size, packed = chunk.end - chunk.start, total([chunk.packed])
    if chunk.kind in (udif.ZEROS, udif.UNUSED):
        return not packed and chunk.end < MAX_DISK
    if chunk.packed[1] > image_size or chunk.end > MAX_DISK:
        return False
    if chunk.kind == udif.STORED:
        return packed == size
    return chunk.kind in (udif.ADC, *udif.STREAMS) and size <= udif.MAX_CHUNK


def _is_complete(chunks: list[Chunk], size: int) -> bool:
    """Whether the chunks cover the disk, and no two claim the same packed bytes."""
    packed = sorted(chunk.packed for chunk in chunks if total([chunk.packed]))
    covered = total((chunk.start, chunk.end) for chunk in chunks)
    return size <= covered == chunks[-1].end and all(a[1] <= b[0] for a, b in pairwise(packed))


def _unsupported(file: MacFile, what: str) -> Listing:
    advice = "open it on a Mac, or with 7-Zip, and copy its files out"
    return Listing([all_of(file)], [cannot_open(what, advice)])


def _salvage(file: MacFile, budget: Budget) -> Listing:
    """Return the chunks' content as remains to scan: without the tables, none has a place."""
    if name := streams.name_of(file.data):
        file = MacFile(file.name, gather(streams.JoinedUnpacker(name, file.data, budget)))
    return Listing([all_of(file)], [_DAMAGED])
