"""A collection's map, of either version: checked, mended by scanning, and what it leaves out."""

from array import array
from collections.abc import Iterator, Sequence
from itertools import chain, compress, count, islice
from operator import add, ne

from construct import Struct

from sigmaconv.formats.common.fields import column
from sigmaconv.formats.common.holes import is_padding
from sigmaconv.formats.common.records import NOWHERE, Extent, RawRecord, Records
from sigmaconv.model.macfile import Data
from sigmaconv.model.problems import Problem, loss
from sigmaconv.model.text import counted

SMALLEST_RECORD = 6
MAX_PLACEHOLDERS = 10_000
"""Past this many, useless map entries are nonsense rather than lost games, and keep no place."""
FEW_BAD_ENTRIES = 8
"""With fewer bad entries than this, the map still counts as readable."""
MAX_SIZE_REPAIRS = 8

_UNKNOWN = "order is unknown, and deleted games and comments may be among them"


def columns(
    entry: Struct, data: Data, start: int, count: int
) -> tuple[Sequence[int], Sequence[int]]:
    """Return the positions and the sizes in the first `count` entries of the map at `start`."""
    table = data[start : start + count * entry.sizeof()]
    return column(entry, "position", table), column(entry, "size", table)


def load_map(
    records: Records,
    positions: Sequence[int],
    sizes: Sequence[int],
    valid_positions: range,
    records_start: int,
) -> list[Problem]:
    """Fill `records` from a map. Return its damage."""
    records.positions.extend(iter(positions))
    records.sizes.extend(iter(sizes))
    bad = _bad_entries(records, valid_positions)
    for index in bad:
        records.positions[index], records.sizes[index] = NOWHERE, 0
    problems = list(_mend_short_sizes(records))
    if bad:
        problems.append(_replace_bad_entries(records, bad, valid_positions, records_start))
    return problems


def _replace_bad_entries(
    records: Records, bad: list[int], valid_positions: range, records_start: int
) -> Problem:
    """Give bad entries the unlisted records that scanning finds.

    If few are bad, do so only when those records cannot be deleted games.
    """
    found = unlisted(records, valid_positions.start)
    accounted = records_start + sum(records.sizes) + sum(extent.size for extent in found)
    found_only_lost_games = len(found) <= len(bad) and is_padding(records.data, accounted)
    if not found_only_lost_games and len(bad) < min(FEW_BAD_ENTRIES, len(records)):
        found = []  # Some may have been deleted on purpose, and we cannot tell which.
    for index, extent in zip(bad, found, strict=False):
        records.positions[index], records.sizes[index] = extent
        records.recovered.add(index)
    records.add(found[len(bad) :], records.recovered)
    message = f"the map is damaged in {counted(len(bad), 'entry', 'entries')}"
    if len(bad) - len(found) > MAX_PLACEHOLDERS:
        _drop_bad_entries(records)
        message += ", which repeat others or point nowhere, and are left out"
    if found:
        message += f"; scanning found {counted(len(found), 'game')}, whose {_UNKNOWN}"
    return loss("damaged_map", message)


def _mend_short_sizes(records: Records) -> Iterator[Problem]:
    """Lengthen each record that the map cuts short, if its own sizes make it whole."""
    before_gaps = map(records.raw, _before_gaps(records))
    odd = (raw for raw in before_gaps if not records.format.adds_up(raw.data))
    for raw in islice(odd, MAX_SIZE_REPAIRS):
        if size := _size_if_whole(records, raw):
            records.sizes[raw.number - 1] = size
            records.recovered.add(raw.number - 1)
            message = f"the map is damaged at game {raw.number}, which was found by scanning"
            yield loss("damaged_map", message)


def _size_if_whole(records: Records, raw: RawRecord) -> int | None:
    """Return the record's true size, if it is whole when read on towards the next listed one."""
    data = records.data
    limit = min(chain((at for at in records.positions if at > raw.position), [len(data)]))
    position, size = next(iter(records.format.scan(data, raw.position, limit)), (0, 0))
    if position != raw.position or size <= raw.size:
        return None
    longer = raw._replace(size=size, data=data[position : position + size])
    [game] = records.format.decode([longer])
    return size if game.status == "ok" else None


def _before_gaps(records: Records) -> Iterator[int]:
    """Yield the entries whose record is followed by bytes at which no other starts."""
    positions, sizes = records.positions, records.sizes
    breaks = _breaks(records)
    starts = {positions[(index + 1) % len(positions)] for index in breaks}
    for index in breaks:
        if (end := positions[index] + sizes[index]) < len(records.data) and end not in starts:
            yield index


def _breaks(records: Records) -> Sequence[int]:
    """Return the entries whose record is not followed at once by that of the next entry."""
    ends = map(add, records.positions, records.sizes)
    next_starts = chain(islice(records.positions, 1, None), [None])
    return array("L", compress(count(), map(ne, ends, next_starts)))


def scan_instead(records: Records, why: str) -> Problem:
    """Fill `records` without a map."""
    records.add(records.format.scan(records.data, 0, len(records.data)), records.recovered)
    if not records:
        return loss("no_map", f"{why}, and scanning found nothing")
    found = counted(len(records), "game")
    return loss("no_map", f"{why}; scanning found {found}, in file order: their true {_UNKNOWN}")


def deleted_games(records: Records) -> list[Extent]:
    """Return the records that still lie in a collection, though its map no longer lists them."""
    return [] if records.dead_from is None else unlisted(records, records.dead_from)


def unlisted(records: Records, start: int) -> list[Extent]:
    """The records from `start` on that the map does not list, but for exact copies of its own."""
    data = records.data
    found = [extent for gap in _gaps(records, start) for extent in records.format.scan(data, *gap)]
    if not found:
        return []
    contents = {extent: data[extent.position : extent.end] for extent in found}
    unique, sizes = set(contents.values()), {extent.size for extent in found}
    for position, size in zip(records.positions, records.sizes, strict=True):
        if size in sizes:
            unique.discard(data[position : position + size])
    return [extent for extent in found if contents[extent] in unique]


def _gaps(records: Records, start: int) -> Iterator[tuple[int, int]]:
    for position, size in _stretches(records):
        if size:
            if position > start:
                yield start, min(position, len(records.data))
            start = max(start, position + size)
    yield start, len(records.data)


def _stretches(records: Records) -> Iterator[tuple[int, int]]:
    """Yield the position and size of each run of records that lie end to end, in file order."""
    positions, sizes = records.positions, records.sizes
    # One integer a run sorts in a third of the memory that pairs take.
    keys, first = [], 0
    for last in _breaks(records):
        keys.append(positions[first] << 33 | positions[last] + sizes[last] - positions[first])
        first = last + 1
    keys.sort()
    return (divmod(key, 1 << 33) for key in keys)


def _bad_entries(records: Records, valid_positions: range) -> list[int]:
    """Return the entries that point nowhere or repeat another. One never harms the rest."""
    positions, sizes = records.positions, records.sizes
    if not positions:
        return []
    span = valid_positions.stop - valid_positions.start  # Too large for `len` in a browser.
    # Entries that together claim far more than there is overlap, and would multiply the work.
    crowded = sum(sizes) > 2 * span or span > 2 * len(records.data)
    in_range = min(positions) in valid_positions and max(positions) in valid_positions
    if in_range and not crowded and min(sizes) >= SMALLEST_RECORD and _distinct(positions):
        return []
    bad, seen = [], set()
    budget = 2 * len(records.data) + (1 << 17)
    for index, (position, size) in enumerate(zip(positions, sizes, strict=True)):
        key = position << 32 | size
        present = max(0, min(size, len(records.data) - position))
        if (
            position not in valid_positions
            or size < SMALLEST_RECORD
            or key in seen
            or present > budget
        ):
            bad.append(index)
        else:
            seen.add(key)
            budget -= present
    return bad


def _distinct(positions: Sequence[int]) -> bool:
    rising = all(map(int.__lt__, positions, positions[1:]))
    return rising or len(set(positions)) == len(positions)


def _drop_bad_entries(records: Records) -> None:
    kept = [index for index, size in enumerate(records.sizes) if size]
    extents = [Extent(records.positions[index], records.sizes[index]) for index in kept]
    records.recovered = {new for new, old in enumerate(kept) if old in records.recovered}
    del records.positions[:], records.sizes[:]
    records.add(extents)
