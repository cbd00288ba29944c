"""Volumes whose files cannot be listed. Only their maps are read, to leave deleted data out."""

from construct import Array, Bytes, Int16ub, Int32ub, Padding, Struct

from sigmaconv.containers.disks.volume import SECTOR, Fork, Span, Volume, bits, runs, subtract
from sigmaconv.containers.members import cannot_open

HFS_PLUS_HEADER = Struct(
    "signature" / Bytes(4),
    Padding(36),
    "block_size" / Int32ub,
    "block_count" / Int32ub,
    "free_blocks" / Int32ub,
    Padding(76),
    "bitmap_extents" / Array(8, Struct("start" / Int32ub, "count" / Int32ub)),
)
MFS_HEADER = Struct(
    "signature" / Bytes(2),
    Padding(16),
    "block_count" / Int16ub,
    "block_size" / Int32ub,
    Padding(4),
    "first_block_sector" / Int16ub,
    Padding(4),
    "free_blocks" / Int16ub,
    Padding(28),  # The map follows: 12 bits a block, zero if it is free.
)


def hfs_plus(image: memoryview, span: Span) -> Volume | None:
    start = span[0]
    header = HFS_PLUS_HEADER.parse(_header_sector(image, start))
    if header.signature not in (b"H+\0\4", b"HX\0\5"):
        return None
    size, count = header.block_size, min(header.block_count, len(image) // SECTOR)
    extents = [(start + each.start * size, each.count * size) for each in header.bitmap_extents]
    bitmap = Fork((count + 7) // 8, [(at, at + length) for at, length in extents])
    blocks = bits(b"".join(bitmap.pieces(image)))[:count]
    free = runs(blocks, "0", start, size) if blocks.count("0") == header.free_blocks else []
    advice = "open it on a Mac, or with 7-Zip or HFSExplorer, and copy its files out"
    problem = cannot_open("an HFS+ volume", advice)
    return Volume("HFS+", problems=[problem], unlisted=list(subtract([span], free)), free=free)


def mfs(image: memoryview, span: Span) -> Volume | None:
    start = span[0]
    header = MFS_HEADER.parse(_header_sector(image, start))
    if header.signature != b"\xd2\xd7" or header.block_size % SECTOR:
        return None
    entries = bits(image[start + 2 * SECTOR + MFS_HEADER.sizeof() :][: header.block_count * 2])
    blocks = "".join(max(entries[12 * n : 12 * n + 12] or "1") for n in range(header.block_count))
    free = []
    if blocks.count("0") == header.free_blocks:
        free = runs(blocks, "0", start + header.first_block_sector * SECTOR, header.block_size)
    problem = cannot_open("an MFS volume", "copy its files out with CiderPress II or an emulator")
    return Volume("MFS", problems=[problem], unlisted=list(subtract([span], free)), free=free)


def unknown(span: Span, what: str = "a damaged or unknown file system") -> Volume:
    problem = cannot_open(what, "try another image of the disk, or copy its files out on a Mac")
    return Volume(None, problems=[problem], unlisted=[span])


def _header_sector(image: memoryview, start: int) -> bytes:
    return bytes(image[start + 2 * SECTOR : start + 3 * SECTOR]).ljust(SECTOR, b"\0")
