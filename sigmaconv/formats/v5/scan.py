"""Finding version 5 records without a map, in time linear in the bytes searched."""

import heapq
import re
from collections.abc import Iterable, Iterator
from itertools import islice

from sigmaconv.formats.common.records import BATCH_GAMES, Extent
from sigmaconv.formats.v5 import schema as v5
from sigmaconv.formats.v5.annotations import annotation_at
from sigmaconv.formats.v5.info import LONGEST_INFO, are_sound, sizes_lead_to
from sigmaconv.formats.v5.moves import SIZE_BYTES, block_size, head_at, packed_moves
from sigmaconv.model.macfile import Data
from sigmaconv.moves.packed import Packed
from sigmaconv.moves.replay import replay_all

SEVERAL_PLIES = 6
"""What a record without tags needs: the shortest record is common in fonts."""

# A short info block's size, then a field: a result, a rating, a layout, or a text. The head's
# first byte comes first, since it is the rarer, and all that follows saves parsing.
_TAGS = re.escape(bytes(tag << 8 - v5.TAG_BITS for tag in v5.FIELDS))
_LETTER = rb"[^\x00-\x08\x0e-\x1f]"
_WITH_TAGS = re.compile(
    rb"(?s)[%s](?<=[\x00\x01]..)(?<!\x00[\x00-\x04].)" % _TAGS
    + rb"(?=(?<=\x1c)\x03[\x01-\x04]|(?<=[\x20\x24])\x04|(?<=\xa0)[\x03-\x7f]"
    + rb"|(?<![\x1c\x20\x24])(?:\x03%s|\x04%s{2}|[\x05-\x7f]%s{3}))" % (3 * (_LETTER,))
)
_WITHOUT_TAGS = re.compile(rb"\x00\x02(?=[\x00-\x03])")


def scan(data: Data, start: int, end: int) -> Iterator[Extent]:
    """The records whose blocks agree and whose moves replay."""
    last: tuple[Extent, Packed] | None = None
    untagged = (found.start() for found in _WITHOUT_TAGS.finditer(data, start, end))
    positions = heapq.merge(_tagged_starts(data, start, end), untagged)
    for info_and_moves, packed in _replayable(data, positions, end):
        if last and info_and_moves.position < last[0].end:
            continue
        if last:
            yield _with_annotations(data, *last, limit=info_and_moves.position)
        last = info_and_moves, packed
    if last:
        yield _with_annotations(data, *last, limit=end)


def record_at(data: Data, position: int) -> Extent | None:
    """The record that `scan` would find at exactly this position, whatever follows it."""
    found = _info_and_moves(data, position, len(data))
    if not found or next(replay_all([found[1]])).fault:
        return None
    return _with_annotations(data, *found, limit=len(data))


def has_tagged_record(data: Data) -> bool:
    """Return whether `scan` would find a record with tags. Those without cost most of its time."""
    first_nul = data.find(b"\0")  # The size of one of its blocks has one, and text has none.
    starts = _tagged_starts(data, max(first_nul - LONGEST_INFO, 0), len(data))
    return first_nul >= 0 and any(_replayable(data, starts, len(data)))


def _tagged_starts(data: Data, start: int, end: int) -> Iterator[int]:
    found = _WITH_TAGS.finditer(data, start + SIZE_BYTES, end)
    return (field.start() - SIZE_BYTES for field in found)


def _replayable(data: Data, positions: Iterable[int], end: int) -> Iterator[tuple[Extent, Packed]]:
    candidates = filter(None, (_info_and_moves(data, position, end) for position in positions))
    while batch := list(islice(candidates, BATCH_GAMES)):
        replays = replay_all([packed for _, packed in batch])
        yield from (found for found, replay in zip(batch, replays, strict=True) if not replay.fault)


def _info_and_moves(data: Data, position: int, end: int) -> tuple[Extent, Packed] | None:
    window = data[position : min(end, position + LONGEST_INFO)]
    moves_at = block_size(window, 0)
    if not (sizes_lead_to(window, moves_at) and are_sound(window, SIZE_BYTES, moves_at)):
        return None
    head = head_at(window, moves_at)
    if not head or not head.size_is_plausible or position + moves_at + head.size > end:
        return None
    if moves_at == SIZE_BYTES and head.plies < SEVERAL_PLIES:
        return None
    extent = Extent(position, moves_at + head.size)
    packed = packed_moves(head, data[position + moves_at : extent.end])
    return (extent, packed) if packed else None


def _with_annotations(data: Data, info_and_moves: Extent, packed: Packed, limit: int) -> Extent:
    """Extend the extent over the annotation block that follows it, if there is one."""
    start = info_and_moves.end
    following = data[start : min(limit, start + 16)]
    # Such a block and the next record's info block start alike, but go on differently.
    entry, size = annotation_at(following, SIZE_BYTES), block_size(following, 0)
    if not (entry and entry.ply <= packed.plies and entry.end <= size):
        return info_and_moves
    # One that runs into a record was partly overwritten; at the file's end, it is cut off.
    if limit < len(data):
        size = min(size, limit - start)
    return info_and_moves._replace(size=info_and_moves.size + size)
