"""Partition maps: Apple's two, the GUID table of Intel Macs, and the MBR of PCs."""

import zlib
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from construct import Array, Byte, Bytes, Int32ub, Int32ul, Int64ul, Padding, Struct

from sigmaconv.containers.disks.sectors import Sectors
from sigmaconv.containers.disks.volume import SECTOR
from sigmaconv.containers.spans import Span

APPLE_ENTRY = Struct(
    "signature" / Bytes(4),
    "entry_count" / Int32ub,
    "start" / Int32ub,
    "size" / Int32ub,
    "name" / Bytes(32),
    "type" / Bytes(32),
)
APPLE_MAGIC = b"PM\0\0"
MAX_ENTRIES = 63
APPLE_HFS = b"Apple_HFS"
APPLE_FREE = (b"Apple_Free", b"Apple_Scratch", b"Apple_Extra")
APPLE_SYSTEM = (
    b"Apple_partition_map",
    b"Apple_Driver",
    b"Apple_FWDriver",
    b"Apple_Patches",
    b"Apple_Void",
    b"Apple_Boot",
    b"CD_ROM_Mode",
)

OLD_APPLE_MAP = Struct(
    "signature" / Bytes(2),
    "entries" / Array(42, Struct("start" / Int32ub, "size" / Int32ub, "type" / Bytes(4))),
)

GUID_HEADER = Struct(
    "signature" / Bytes(8),
    Padding(16),
    "own_sector" / Int64ul,
    "copy_sector" / Int64ul,
    Padding(32),
    "table_sector" / Int64ul,
    "entry_count" / Int32ul,
    "entry_size" / Int32ul,
    "table_crc" / Int32ul,
)
GUID_ENTRY = Struct(
    "type" / Int32ul,  # The start of a GUID, which is enough to tell them apart.
    Padding(28),
    "first" / Int64ul,
    "last" / Int64ul,
)
GUID_HFS, GUID_SYSTEM = 0x48465300, (0xC12A7328, 0x426F6F74)  # EFI, and Apple's booter.

MBR_ENTRY = Struct(
    "status" / Byte, Padding(3), "type" / Byte, Padding(3), "start" / Int32ul, "size" / Int32ul
)
MBR = Struct(Padding(446), "entries" / Array(4, MBR_ENTRY), "signature" / Bytes(2))
MBR_HFS, MBR_EXTENDED = 0xAF, (0x05, 0x0F, 0x85)


class PartitionMap(NamedTuple):
    volumes: Sequence[Span]
    mac: Sequence[Span]
    """Those of the volumes that it says are HFS or HFS+."""
    free: Sequence[Span] = ()
    system: Sequence[Span] = ()
    """The map itself, drivers, and what else a formatter keeps for itself."""
    is_whole: bool = True


def read(disk: Sectors) -> PartitionMap | None:
    return _apple(disk) or _old_apple(disk) or _guid(disk) or _mbr(disk)


def _span(start: int, size: int, unit: int = SECTOR) -> Span:
    return start * unit, (start + size) * unit


def _distinct(spans: Iterable[Span]) -> list[Span]:
    return list(dict.fromkeys(spans))


def _apple(disk: Sectors) -> PartitionMap | None:
    # A CD's map may count in sectors of 2,048 bytes. The second entry stands in for the first.
    units = (
        unit for unit in (SECTOR, 2048) for n in (1, 2) if disk.read(n * unit, 4) == APPLE_MAGIC
    )
    if not (unit := next(units, 0)):
        return None
    blocks = (disk.read((n + 1) * unit, SECTOR) for n in range(MAX_ENTRIES))
    entries = {
        number: APPLE_ENTRY.parse(block)
        for number, block in enumerate(blocks)
        if block[:4] == APPLE_MAGIC and len(block) == SECTOR
    }
    if not entries:
        return None
    count = max(entries[min(entries)].entry_count, 1)
    rows = [(e.type, _span(e.start, e.size, unit)) for n, e in entries.items() if n < count]
    return PartitionMap(
        _distinct(span for type, span in rows if not type.startswith(APPLE_FREE + APPLE_SYSTEM)),
        [span for type, span in rows if type.startswith(APPLE_HFS)],
        [span for type, span in rows if type.startswith(APPLE_FREE)],
        [(0, unit), *(span for type, span in rows if type.startswith(APPLE_SYSTEM))],
        is_whole=len(rows) == count,
    )


def _old_apple(disk: Sectors) -> PartitionMap | None:
    """The Mac Plus's, which ends at its first empty entry."""
    table = OLD_APPLE_MAP.parse(disk.padded(SECTOR, SECTOR))
    if table.signature != b"TS" or table.entries[0].type != b"TFS1":
        return None
    count = next((n for n, entry in enumerate(table.entries) if not entry.size), None)
    volumes = _distinct(_span(entry.start, entry.size) for entry in table.entries[:count])
    return PartitionMap(volumes, mac=volumes) if volumes else None


def _guid(disk: Sectors) -> PartitionMap | None:
    """By the table at the start of the disk or, if that is damaged, by its copy at the end."""
    found = None
    for unit, at in (SECTOR, SECTOR), (4096, 4096), (SECTOR, disk.size - SECTOR):
        header = GUID_HEADER.parse(disk.padded(at, SECTOR))
        if header.signature != b"EFI PART":
            continue
        table = disk.read(header.table_sector * unit, min(header.entry_count, 128) * 128)
        entries = [GUID_ENTRY.parse(table[n : n + 128]) for n in range(0, len(table) - 127, 128)]
        rows = [(e.type, _span(e.first, e.last + 1 - e.first, unit)) for e in entries if e.type]
        last = _span(max(header.own_sector, header.copy_sector), 1, unit)
        found = PartitionMap(
            _distinct(span for type, span in rows if type not in GUID_SYSTEM),
            mac=[span for type, span in rows if type == GUID_HFS],
            system=[last, *(span for type, span in rows if type in GUID_SYSTEM)],
            is_whole=zlib.crc32(table) == header.table_crc,
        )
        if found.is_whole:
            break
    return found


def _mbr(disk: Sectors) -> PartitionMap | None:
    """An extended partition is a chain of tables, each with a volume and the way to the next."""
    types: dict[Span, int] = {}
    tables, extended, is_whole = [0], 0, True
    for sector in tables:
        table = MBR.parse(disk.padded(sector * SECTOR, SECTOR))
        entries = [entry for entry in table.entries if entry.type]
        # A DOS floppy has the same signature, and code where the table would be.
        sane = all(e.status in (0, 0x80) and e.start and e.size for e in entries)
        if table.signature != b"\x55\xaa" or not sane or len(tables) > MAX_ENTRIES:
            is_whole = False
            break
        for entry in entries:
            if entry.type in MBR_EXTENDED:
                tables.append(extended + entry.start)
                extended = extended or entry.start
            else:
                types[_span(sector + entry.start, entry.size)] = entry.type
    mac = [span for span, type in types.items() if type == MBR_HFS]
    return PartitionMap(list(types), mac, is_whole=is_whole) if types else None
