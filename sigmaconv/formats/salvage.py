"""The last resort: collections and loose records in bytes that are no file of Sigma's."""

from collections.abc import Iterator, Sequence
from itertools import islice

from sigmaconv.formats.common import game_map
from sigmaconv.formats.common.records import Extent, RecordFormat, Records
from sigmaconv.formats.v4 import files as v4
from sigmaconv.formats.v5 import files as v5
from sigmaconv.model import formats
from sigmaconv.model.contents import Contents
from sigmaconv.model.macfile import Data, MacFile

SEVERAL_RECORDS = 2
"""What scanning must find in a file that shows no other sign of being Sigma's."""


def has_v5_records(file: MacFile) -> bool:
    found = islice(v5.RECORD_FORMAT.scan(file.data, 0, len(file.data)), SEVERAL_RECORDS)
    return len(list(found)) == SEVERAL_RECORDS


def has_v4_records(file: MacFile) -> bool:
    """Return whether it has even one, which is enough, as they have a magic number."""
    return any(v4.RECORD_FORMAT.scan(file.data, 0, len(file.data)))


def read_records(
    format: formats.Format, record_format: RecordFormat, file: MacFile, letters: bytes
) -> Contents:
    """Read the records of a collection that has lost all else."""
    records = Records(record_format, file.data, letters)
    problem = game_map.scan_instead(records, "the header and the map are missing")
    return Contents(format, records, problems=[problem])


def collections(data: Data) -> list[Extent]:
    """The version 5 collections that lie in `data`. One that runs into the next ends there."""
    found = list(v5.collections_in(data))
    limits = [extent.position for extent in found[1:]] + [len(data)]
    return [
        Extent(start, min(size, limit - start))
        for (start, size), limit in zip(found, limits, strict=False)
    ]


def loose_records(data: Data, format: RecordFormat, taken: Sequence[Extent]) -> Iterator[Extent]:
    """The records that lie outside the extents that are `taken`, which are in order."""
    starts = [0, *(extent.end for extent in taken)]
    ends = [*(extent.position for extent in taken), len(data)]
    for start, end in zip(starts, ends, strict=True):
        yield from format.scan(data, start, end)
