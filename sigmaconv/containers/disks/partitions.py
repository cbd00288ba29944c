"""The Apple partition map of hard disks and many CDs."""

from typing import NamedTuple

from construct import Bytes, Int32ub, Padding, Struct

from sigmaconv.containers.disks.volume import Span

ENTRY = Struct(
    "signature" / Bytes(4),
    "entry_count" / Int32ub,
    "start" / Int32ub,
    "size" / Int32ub,
    "name" / Bytes(32),
    "type" / Bytes(32),
    Padding(432),
)
MAGIC = b"PM\0\0"
MAX_ENTRIES = 63
FREE = (b"Apple_Free", b"Apple_Scratch", b"Apple_Extra")
NOT_A_VOLUME = (
    b"Apple_partition_map",
    b"Apple_Driver",
    b"Apple_FWDriver",
    b"Apple_Patches",
    b"Apple_Void",
    b"Apple_Boot",
    b"CD_ROM_Mode",
)


class PartitionMap(NamedTuple):
    volumes: list[Span]
    free: list[Span]
    is_whole: bool


def read(image: memoryview) -> PartitionMap | None:
    # A CD's map may count in sectors of 2,048 bytes.
    unit = 2048 if image[512:516] != MAGIC != image[1024:1028] else 512
    blocks = (image[n * unit :][: ENTRY.sizeof()] for n in range(1, MAX_ENTRIES + 1))
    entries = {
        number: ENTRY.parse(block)
        for number, block in enumerate(blocks)
        if block[:4] == MAGIC and len(block) == ENTRY.sizeof()
    }
    if not entries or min(entries) > 1:
        return None
    count = max(entries[min(entries)].entry_count, 1)
    entries = {number: entry for number, entry in entries.items() if number < count}
    volumes, free = [], []
    for entry in entries.values():
        span = entry.start * unit, (entry.start + entry.size) * unit
        if entry.type.startswith(FREE):
            free.append(span)
        elif not entry.type.startswith(NOT_A_VOLUME) and span not in volumes:
            volumes.append(span)
    return PartitionMap(volumes, free, is_whole=len(entries) == count)
