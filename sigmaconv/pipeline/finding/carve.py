"""Cutting out the collections and the loose records that lie unlisted in other data."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain

from sigmaconv.containers import Entry
from sigmaconv.containers.limits import gather
from sigmaconv.formats import salvage, table
from sigmaconv.formats.common.records import Extent
from sigmaconv.formats.table import Reader
from sigmaconv.model.macfile import MacFile
from sigmaconv.pipeline.finding import wording
from sigmaconv.pipeline.finding.match import Identified, Match

_LOOSE = {"loose games": table.V5_RECORDS, "loose version 4 games": table.V4_RECORDS}


def carve(entry: Entry) -> Iterator[Identified]:
    """Yield each collection that lies in `entry`, and then its loose records of each version."""
    data = entry.file.data
    collections = salvage.collections(data)
    for extent in collections:
        yield from _cut_out(entry, f"collection at {extent.position}", table.GC5, [extent])
    for name, reader in _LOOSE.items():
        assert reader.records
        records = salvage.loose_records(data, reader.records, collections)
        yield from _cut_out(entry, name, reader, records)


def carve_in_order(entry: Entry) -> list[Identified]:
    return sorted(carve(entry), key=lambda found: found.entry.offset or 0)


def _cut_out(
    whole: Entry, name: str, reader: Reader, extents: Iterable[Extent]
) -> Iterator[Identified]:
    """Yield the bytes at `extents` as one file, if there are any."""
    remaining, view = iter(extents), memoryview(whole.file.data)
    if first := next(remaining, None):
        pieces = (view[each.position : each.end] for each in chain([first], remaining))
        part = replace(
            whole,
            file=MacFile(name, gather(pieces)),
            path=(*whole.path, name),
            is_nameless=True,
            inherited=whole.problems,
            own_problems=() if whole.role == "free" else (wording.CARVED,),
            offset=None if whole.offset is None else whole.offset + first.position,
        )
        yield Identified(part, Match(reader))
