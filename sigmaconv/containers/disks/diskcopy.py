"""Disk Copy 4.2: a header, a floppy's sectors, and their tags, which hold no file's content."""

import struct
from collections.abc import Sequence

from construct import Byte, Bytes, Int32ub, Padding, Struct

from sigmaconv.containers.disks import image
from sigmaconv.containers.disks.sectors import Sectors
from sigmaconv.containers.disks.volume import SECTOR
from sigmaconv.containers.limits import Budget
from sigmaconv.containers.members import ANOTHER_COPY, Listing, bad_checksum
from sigmaconv.containers.spans import Span
from sigmaconv.model.macfile import MacFile
from sigmaconv.model.problems import Problem, warning

HEADER = Struct(
    "name_size" / Byte,
    "name" / Bytes(63),
    "data_size" / Int32ub,
    "tag_size" / Int32ub,
    "data_checksum" / Int32ub,
    "tag_checksum" / Int32ub,
    "disk_format" / Byte,
    Padding(1),
    "magic" / Bytes(2),  # 01 00
)
TAG_SIZE = 12
FLOPPY_SIZES = (400 << 10, 720 << 10, 800 << 10, 1440 << 10)


def unpack(file: MacFile, budget: Budget) -> Listing | None:
    header = HEADER.parse(file.data[: HEADER.sizeof()])
    size = header.data_size
    end = HEADER.sizeof() + size + header.tag_size
    fits = len(file.data) == end
    tags_fit = header.tag_size <= size // SECTOR * TAG_SIZE  # Some writers store too few.
    if not (size and size % SECTOR == 0 and tags_fit and (fits or size in FLOPPY_SIZES)):
        return None
    disk = _Floppy(file.data, HEADER.sizeof(), min(size, len(file.data) - HEADER.sizeof()))
    if disk.size < size:
        listing = image.read(disk, budget)
        cause = f"the image is cut off: {disk.size:,} of its {size:,} bytes are there"
        note = warning("cut_off", f"{cause}, so its checksum is of no use; {ANOTHER_COPY}")
        return listing._replace(problems=[note, *listing.problems])
    disk.is_sound = _checksum(disk) == header.data_checksum
    return image.read(disk, budget)._replace(used=[(0, end)])


class _Floppy(Sectors):
    is_sound = True

    def damage(self, spans: Sequence[Span]) -> list[Problem]:
        """One checksum covers the whole disk, so a mismatch casts doubt on every file."""
        return [] if self.is_sound else [bad_checksum("the Disk Copy image")]


def _checksum(disk: Sectors) -> int:
    """Add each 16-bit word, and rotate right."""
    total = 0
    for piece in disk.pieces([(0, disk.size)]):
        for (word,) in struct.iter_unpack(">H", piece):
            total = (total + word) & 0xFFFFFFFF
            total = total >> 1 | (total & 1) << 31
    return total
