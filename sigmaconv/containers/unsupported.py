"""Containers that cannot be opened. They are named, so that none passes as empty."""

from construct import Array, Byte, Int16ub, Struct

from sigmaconv.containers.disks.volume import all_of
from sigmaconv.containers.limits import Budget
from sigmaconv.containers.members import Listing, cannot_open, needs_password
from sigmaconv.model.macfile import MacFile

DART_HEADER = Struct(
    "compression" / Byte,
    "disk_type" / Byte,
    "kilobytes" / Int16ub,
    "chunk_sizes" / Array(20, Int16ub),  # The chunks that even the smallest disk has.
)
DART_DISKS = {(1, 400), (1, 800), (2, 400), (2, 800), (3, 800), (16, 1440), (17, 720), (18, 1440)}
DART_UNCOMPRESSED = 2
_MOUNT = "open it on a Mac, and copy its files out"


def apfs(file: MacFile, budget: Budget) -> Listing:
    return Listing([all_of(file)], [cannot_open("an APFS volume", _MOUNT)])


def sparse_image(file: MacFile, budget: Budget) -> Listing:
    return Listing([all_of(file)], [cannot_open("a sparse image", _MOUNT)])


def encrypted_dmg(file: MacFile, budget: Budget) -> Listing:
    raise needs_password()


def disk_copy_6(file: MacFile, budget: Budget) -> Listing:
    advice = "convert it to a read/write image with Disk Copy, in an emulator if need be"
    return Listing([all_of(file)], [cannot_open("a Disk Copy 6 image", advice)])


def dart(file: MacFile, budget: Budget) -> Listing | None:
    if len(file.data) < DART_HEADER.sizeof():
        return None
    header = DART_HEADER.parse(file.data[: DART_HEADER.sizeof()])
    if (header.disk_type, header.kilobytes) not in DART_DISKS:
        return None
    if not all(size <= 20960 or size == 0xFFFF for size in header.chunk_sizes):
        return None
    members = [all_of(file)] if header.compression == DART_UNCOMPRESSED else []
    advice = "convert it to a raw or Disk Copy 4.2 image, with CiderPress II for one"
    return Listing(members, [cannot_open("a DART image", advice)])
