"""The .bin of a BIN/CUE pair: a CD's sectors of 2,352 bytes, each with 2,048 of data."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from sigmaconv.containers.disks import image
from sigmaconv.containers.disks.volume import Span
from sigmaconv.containers.limits import Budget, gather
from sigmaconv.containers.members import Listing, bad_checksum
from sigmaconv.model.macfile import MacFile
from sigmaconv.model.problems import Problem

RAW_SIZE, DATA_SIZE = 2352, 2048
SYNC = np.frombuffer(b"\0" + b"\xff" * 10 + b"\0", np.uint8)
MODE_OFFSET = 15
LAYOUTS = {1: (0, 16), 2: (16, 24)}
"""By mode: where the checksum's reach starts, and where the data does. The checksum follows it."""
FORM_OFFSET, FORM_2 = 18, 0x20  # Sound and video in mode 2, laid out differently.
POLYNOMIAL = 0xD8018001
BATCH = 4096


def unpack(file: MacFile, budget: Budget) -> Listing | None:
    count = len(file.data) // RAW_SIZE
    if not count or file.data[MODE_OFFSET] not in LAYOUTS:
        return None
    budget.spend_bytes(count * DATA_SIZE)
    raw = np.frombuffer(file.data, np.uint8, count * RAW_SIZE).reshape(count, RAW_SIZE)
    bad: list[int] = []
    sectors = gather(_data(raw, file.data[MODE_OFFSET], bad))

    def damage(spans: Sequence[Span]) -> list[Problem]:
        touched = any(bisect_left(bad, start) < bisect_left(bad, end) for start, end in spans)
        return [bad_checksum("a sector of the CD")] if touched else []

    return image.read(memoryview(sectors), damage)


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
