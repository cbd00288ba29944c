"""A damaged version 5 record: finding its blocks when their sizes do not add up.

Whatever is kept must surely be this record's own: what lies beside it may be a deleted game.
"""

import re

from sigmaconv.formats.common.draft import Draft
from sigmaconv.formats.common.holes import fill_runs
from sigmaconv.formats.v5 import moves
from sigmaconv.formats.v5.annotations import annotation_at, read_annotations
from sigmaconv.formats.v5.info import LONGEST_INFO, read_info, sound_until
from sigmaconv.formats.v5.moves import NO_MOVES, SIZE_BYTES, Head, MoveBlock, block_size
from sigmaconv.model.game import Move
from sigmaconv.moves.packed import decode, trace

_ANY_PLY = 1023
_LATEST_ANNOTATIONS_START = 4096  # Past the longest info block and the longest move block.
_WIPED = re.compile(fill_runs(8) + rb"|-=\[BAD SECTOR\]=-")
_WIPE_SHOWS_WITHIN = 24  # Bytes of a block whose head it took.
_HOLE_IN_MOVES = re.compile(fill_runs(4) + rb"|-=\[BAD|\x00+\Z")


def take_apart(draft: Draft, *, tags_only: bool) -> MoveBlock:
    """Fill `draft` with what is left of its record, and return the moves, still packed."""
    # To the readers of the blocks, what is cut off is a hole like any other.
    data = draft.raw.data.ljust(draft.raw.size, b"\0") if draft.raw.data else b""
    moves_at, head = _find_moves(data, draft)
    if head is None:
        _read_without_moves(data, draft)
        return NO_MOVES
    read_info(data, moves_at, draft)
    if tags_only:
        return NO_MOVES
    moves_end = moves_at + head.size
    if moves_end != len(data):
        moves_end = _read_annotation_block(data, head, moves_at, draft)
    return moves.read_block(head, moves_at, moves_end, draft)


def moves_before_fault(block: MoveBlock, draft: Draft) -> tuple[Move, ...]:
    """The moves that can be trusted in a block whose replay went wrong."""
    at, packed = block
    last_byte = at + len(packed.bits) - 1
    # Filler can spell legal moves, so it must not be replayed.
    hole = _HOLE_IN_MOVES.search(packed.bits)
    bits = packed.bits[: hole.start()] if hole else packed.bits
    found = list(trace(packed._replace(bits=bits)))
    kept = tuple(each.move for each in found if each.move)
    if len(kept) == packed.plies:
        draft.lose("bad_move", "its moves do not fill their block: some may be wrong", last_byte)
    elif len(kept) < len(found):
        draft.lose_moves(len(kept), f"is not legal: {found[-1].words}", at + found[-1].end - 1)
    else:
        draft.lose_moves(len(kept), "is missing", min(at + len(bits), last_byte))
    return kept


def _find_moves(data: bytes, draft: Draft) -> tuple[int, Head | None]:
    """Where the move block starts, and its head: by what comes before it, or else after it."""
    declared, present = block_size(data, 0), len(draft.raw.data)
    if head := moves.head_that_fits(data, declared, present):
        return declared, head
    head = moves.head_at(data, declared) if declared + moves.HEAD_SIZE <= present else None
    tags_end = sound_until(data, SIZE_BYTES, min(present, LONGEST_INFO))
    if moves.head_that_fits(data, tags_end, present):
        head = None  # The tags go on to a move block, so the size is wrong, though it ends a field.
    has_tags = declared > SIZE_BYTES and sound_until(data, SIZE_BYTES, declared) == declared
    if head and head.size and (has_tags or (declared == SIZE_BYTES and head.size_is_plausible)):
        return declared, head
    for at in range(SIZE_BYTES, min(present, LONGEST_INFO)):
        can_be_size = data[at] < 8  # Sizes have 11 bits.
        if can_be_size and (head := moves.head_that_fits(data, at, present)):
            draft.lose("damaged_tags", "the size of its info block is wrong")
            return at, head
    return declared, None


def _read_annotation_block(data: bytes, head: Head, moves_at: int, draft: Draft) -> int:
    """Read the annotations, and return where their block really starts: there the moves end."""
    start = moves_at + head.size
    size = block_size(data, start)
    if size <= SIZE_BYTES or start + size != len(data):
        # In a cut-off record, an offset past the data makes `lose` stay silent.
        at = min(start, len(data) - 1) if len(draft.raw.data) == len(data) else len(data)
        draft.lose("bad_size", "the sizes of its blocks do not add up", at)
        packed = moves.packed_moves(head, draft.raw.data[moves_at:start])
        if not packed or decode(packed).fault:
            # The moves do not replay, so it is their size that is wrong: look for the annotations.
            start = _find_annotations(data, moves_at + moves.HEAD_SIZE) or start
        if annotation_at(data, start + SIZE_BYTES):
            data = _without_foreign_tail(data, start)
        elif not _WIPED.search(data, moves_at, start + _WIPE_SHOWS_WITHIN):
            return start  # What follows belongs to another record, perhaps a deleted one.
    read_annotations(data, start + SIZE_BYTES, head.plies, draft)
    return start


def _without_foreign_tail(data: bytes, block_at: int) -> bytes:
    """`data` cut at the annotation block's declared end, if the map's size ran past it."""
    ends, block_end = [block_at + SIZE_BYTES], block_at + block_size(data, block_at)
    while annotation := annotation_at(data, ends[-1]):
        ends.append(annotation.end)
    return data[:block_end] if block_end in ends and ends[-1] != len(data) else data


def _find_annotations(data: bytes, start: int) -> int | None:
    """Where a block starts whose size reaches exactly to the record's end."""
    for at in range(start, min(len(data), _LATEST_ANNOTATIONS_START)):
        if annotation_at(data, at + SIZE_BYTES) and block_size(data, at) == len(data) - at:
            return at
    return None


def _read_without_moves(data: bytes, draft: Draft) -> None:
    """Keep the tags and the comments of a record whose move block cannot be found."""
    declared, limit = block_size(data, 0), min(len(data), LONGEST_INFO)
    info_end = sound_until(data, SIZE_BYTES, limit)
    wiped = _WIPED.search(data, info_end)
    if (wiped or len(draft.raw.data) < len(data)) and info_end < declared <= limit:
        info_end = declared
    read_info(data, info_end, draft)
    draft.lose("no_moves", "its start position and moves are destroyed", info_end)
    if block_at := _find_annotations(data, info_end):
        read_annotations(data, block_at + SIZE_BYTES, _ANY_PLY, draft)
    elif wiped:
        read_annotations(data, wiped.start(), _ANY_PLY, draft)
