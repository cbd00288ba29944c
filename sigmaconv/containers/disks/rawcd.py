"""A CD's raw sectors, each with 2,048 bytes of data: the .bin of a BIN/CUE pair, or an .mdf."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from sigmaconv.containers.disks import image
from sigmaconv.containers.disks.sectors import Sectors
from sigmaconv.containers.limits import Budget, gather
from sigmaconv.containers.members import Listing, bad_checksum
from sigmaconv.containers.spans import Span
from sigmaconv.model.macfile import Data, MacFile
from sigmaconv.model.problems import Problem

RAW_SIZES = 2352, 2368, 2448  # Alone, with the Q subchannel, and with all eight.
DATA_SIZE = 2048
SYNC = np.frombuffer(b"\0" + b"\xff" * 10 + b"\0", np.uint8)
MODE_OFFSET = 15
LAYOUTS = {1: (0, 16), 2: (16, 24)}
"""By mode: where the checksum's reach starts, and where the data does. The checksum follows it."""
FORM_OFFSET, FORM_2 = 18, 0x20  # Sound and video in mode 2, laid out differently.
POLYNOMIAL = 0xD8018001
BATCH = 4096


def unpack(file: MacFile, budget: Budget) -> Listing | None:
    data = file.data
    size = max(RAW_SIZES, key=lambda size: sum(_has_sync(data, n * size) for n in range(16)))
    count = len(data) // size
    while count and not _has_sync(data, (count - 1) * size):  # Audio tracks, or what follows.
        count -= 1
    if not count or data[MODE_OFFSET] not in LAYOUTS:
        return None
    budget.spend_bytes(count * DATA_SIZE)
    raw = np.frombuffer(data, np.uint8, count * size).reshape(count, size)
    bad: list[int] = []
    disk = _CD(gather(_data(raw, data[MODE_OFFSET], bad)))
    disk.bad = bad
    return image.read(disk, budget)._replace(used=[(0, count * size)])


class _CD(Sectors):
    bad: list[int]
    """The offsets of the sectors that fail their checksum, in order."""

    def damage(self, spans: Sequence[Span]) -> list[Problem]:
        starts = ((start - start % DATA_SIZE, end) for start, end in spans)
        touched = any(bisect_left(self.bad, a) < bisect_left(self.bad, b) for a, b in starts)
        return [bad_checksum("a sector of the CD")] if touched else []


def _has_sync(data: Data, at: int) -> bool:
    return data[at : at + len(SYNC)] == SYNC.tobytes()


def _data(raw: Any, mode: int, bad: list[int]) -> Iterator[bytes]:
    """The sectors' data; the offsets in it of those that fail their checksum go to `bad`."""
    checked, start = LAYOUTS[mode]
    end = start + DATA_SIZE
    for first in range(0, len(raw), BATCH):
        batch = raw[first : first + BATCH]
        stated = batch[:, end : end + 4].copy().view("<u4")[:, 0]
        # Audio tracks have no checksums, and some programs that make images leave them zero.
        has_checksum = (batch[:, : len(SYNC)] == SYNC).all(axis=1) & (stated != 0)
        if mode == 2:
            has_checksum &= batch[:, FORM_OFFSET] & FORM_2 == 0
        failed = np.flatnonzero(has_checksum & (_checksums(batch[:, checked:end]) != stated))
        bad += ((first + failed) * DATA_SIZE).tolist()
        yield batch[:, start:end].tobytes()


def _checksums(rows: Any) -> Any:
    """The CRC of every row at once."""
    table: Any = np.arange(256, dtype=np.uint32)
    for _ in range(8):
        table = table >> 1 ^ (table & 1) * np.uint32(POLYNOMIAL)
    crcs: Any = np.zeros(len(rows), np.uint32)
    for column in rows.T.copy():
        crcs = table.take(crcs.astype(np.uint8) ^ column) ^ crcs >> 8
    return crcs
