"""Volumes whose files cannot be listed. They are named, and scanned but for their free space."""

from construct import Bytes, Int16ub, Int32ub, Padding, Struct

from sigmaconv.containers.disks.sectors import Sectors
from sigmaconv.containers.disks.volume import SECTOR, Volume, bits, runs
from sigmaconv.containers.members import cannot_open
from sigmaconv.containers.spans import Span, subtract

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
SIGNATURES = {
    "APFS": (32, b"NXSB"),
    "FAT": (54, b"FAT1"),
    "FAT32": (82, b"FAT32"),
    "exFAT": (3, b"EXFAT"),
    "NTFS": (3, b"NTFS"),
}


def unknown(disk: Sectors, span: Span) -> Volume:
    """What lies where a volume should, by its name if it has a well-known signature."""
    for name, (at, magic) in SIGNATURES.items():
        if disk.read(span[0] + at, len(magic)) == magic:
            problem = cannot_open(f"its {name} volume", "open it on a Mac, and copy its files out")
            return Volume(name, problems=[problem], unlisted=[span], used=[span])
    advice = "try another image of the disk, or copy its files out on a Mac"
    problem = cannot_open("a damaged or unknown file system", advice)
    return Volume(None, problems=[problem], unlisted=[span], used=[span])


def mfs(disk: Sectors, span: Span) -> Volume | None:
    start = span[0]
    header = MFS_HEADER.parse(disk.padded(start + 2 * SECTOR, SECTOR))
    if header.signature != b"\xd2\xd7" or header.block_size % SECTOR:
        return None
    entries = bits(disk.read(start + 2 * SECTOR + MFS_HEADER.sizeof(), header.block_count * 2))
    blocks = "".join(max(entries[12 * n : 12 * n + 12] or "1") for n in range(header.block_count))
    free = []
    if blocks.count("0") == header.free_blocks:
        free = runs(blocks, "0", start + header.first_block_sector * SECTOR, header.block_size)
    problem = cannot_open("an MFS volume", "copy its files out with CiderPress II or an emulator")
    return Volume(
        "MFS", problems=[problem], unlisted=list(subtract([span], free)), free=free, used=[span]
    )
