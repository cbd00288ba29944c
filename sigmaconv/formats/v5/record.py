"""A version 5 record: finding its three blocks, even when one is damaged, and making a game."""

import re
from collections.abc import Iterator, Sequence

from sigmaconv.formats.common.draft import Draft
from sigmaconv.formats.common.fields import Memo, parse
from sigmaconv.formats.common.holes import fill_runs
from sigmaconv.formats.common.records import RawRecord
from sigmaconv.formats.v5 import moves as move_block
from sigmaconv.formats.v5 import schema as v5
from sigmaconv.formats.v5.annotations import MAX_PLIES, annotation_at, read_annotations
from sigmaconv.formats.v5.info import read_info, sound_until
from sigmaconv.formats.v5.moves import Head
from sigmaconv.model.game import Game
from sigmaconv.moves.packed import Packed, Replay, decode
from sigmaconv.moves.replay import replay_all

SIZE_BYTES = v5.BLOCK_SIZE.sizeof()
LONGEST_INFO = 1024
"""Sigma's longest info block has some 400 bytes."""

_NO_MOVES = Packed(b"", 0)
_WIPED = re.compile(fill_runs(8) + rb"|-=\[BAD SECTOR\]=-")
_WIPE_SHOWS_WITHIN = 24  # Bytes of a block whose head it took.
_SIZES = Memo[int](lambda data: parse(v5.BLOCK_SIZE, data) or 0)


def block_size(data: bytes, at: int) -> int:
    return _SIZES[data[at : at + SIZE_BYTES]]


def moves_head(data: bytes, at: int) -> Head | None:
    return move_block.HEADS[data[at : at + move_block.HEAD_SIZE]]


def sizes_add_up(record: bytes) -> bool:
    return _head_that_fits(record, block_size(record, 0), len(record)) is not None


def _head_that_fits(data: bytes, at: int, present: int) -> Head | None:
    """The move block's head, if its size and the annotation block's add up to the record's."""
    head = moves_head(data, at)
    if head and head.adds_up and SIZE_BYTES <= at <= present - move_block.HEAD_SIZE:
        rest = len(data) - at - head.size
        if rest == 0 or (rest > SIZE_BYTES and block_size(data, at + head.size) == rest):
            return head
    return None


def decode_records(records: Sequence[RawRecord]) -> Iterator[Game]:
    parts = [_Record(raw) for raw in records]
    replays = replay_all([part.packed for part in parts])
    return map(_Record.finish, parts, replays)


def decode_tags(raw: RawRecord) -> Game:
    return _Record(raw, tags_only=True).draft.finish()


class _Record:
    """A record taken apart: everything but the replay of its moves, which is done in bulk."""

    __slots__ = ("data", "draft", "moves_at", "packed")

    def __init__(self, raw: RawRecord, *, tags_only: bool = False) -> None:
        self.draft = Draft(raw)
        self.packed = _NO_MOVES
        # To the block readers, what is cut off is a hole like any other.
        self.data = data = raw.data.ljust(raw.size, b"\0") if raw.data else b""
        self.moves_at = block_size(data, 0)
        head = _head_that_fits(data, self.moves_at, len(raw.data)) or self._search_for_moves()
        if head is None:
            self._salvage()
            return
        read_info(data, SIZE_BYTES, self.moves_at, self.draft)
        if not tags_only:
            self._read_moves_and_annotations(head)

    def finish(self, replay: Replay) -> Game:
        draft, at = self.draft, self.moves_at
        if replay.fault:
            kept = decode(move_block.before_any_hole(self.packed))
            if len(kept.moves) == self.packed.plies:
                draft.lose("bad_move", "its moves do not fill their block: some may be wrong", at)
            elif kept.fault == "illegal":
                draft.lose_moves(len(kept.moves), "is not legal", at)
            else:
                draft.lose_moves(len(kept.moves), "is missing", at)
            replay = kept
        return draft.finish(replay.moves) if self.data else draft.lost()

    def _search_for_moves(self) -> Head | None:
        """The sizes do not add up: find the move block by what comes before or after it."""
        data, declared, present = self.data, self.moves_at, len(self.draft.raw.data)
        head = moves_head(data, declared) if declared + move_block.HEAD_SIZE <= present else None
        has_tags = declared > SIZE_BYTES and sound_until(data, SIZE_BYTES, declared) == declared
        if head and head.size and (has_tags or (declared == SIZE_BYTES and head.adds_up)):
            return head
        for at in range(SIZE_BYTES, min(present, LONGEST_INFO)):
            if data[at] < 8 and (head := _head_that_fits(data, at, present)):
                self.draft.lose("damaged_tags", "the size of its info block is wrong")
                self.moves_at = at
                return head
        return None

    def _read_moves_and_annotations(self, head: Head) -> None:
        draft, start = self.draft, self.moves_at
        end = start + head.size
        if end != len(self.data):
            end = self._read_annotation_block(head)
        if packed := self._packed(head, end):
            draft.start_from(packed.fen, start)
            self.packed = packed
        else:
            draft.lose("bad_setup", "its set-up position is destroyed, and so are its moves", start)

    def _packed(self, head: Head, end: int) -> Packed | None:
        body = self.draft.raw.data[self.moves_at + move_block.HEAD_SIZE : end]
        return move_block.read_body(head, body)

    def _read_annotation_block(self, head: Head) -> int:
        """Returns where the block really starts, which is where the moves end."""
        data, draft, start = self.data, self.draft, self.moves_at + head.size
        size = block_size(data, start)
        if size <= SIZE_BYTES or start + size != len(data):
            at = min(start, len(data) - 1) if len(draft.raw.data) == len(data) else len(data)
            draft.lose("bad_size", "the sizes of its blocks do not add up", at)
            packed = self._packed(head, start)
            if not packed or decode(packed).fault:
                start = self._search_for_annotations(self.moves_at + move_block.HEAD_SIZE) or start
            if self._has_entry(start):
                data = self._without_foreign_tail(start, block_size(data, start))
            elif not _WIPED.search(data, self.moves_at, start + _WIPE_SHOWS_WITHIN):
                return start  # What follows belongs to another record, perhaps a deleted one.
        read_annotations(data, start + SIZE_BYTES, head.plies, draft)
        return start

    def _without_foreign_tail(self, start: int, size: int) -> bytes:
        """If the entries end where their block says, it is the map's size that is too large."""
        ends = [start + SIZE_BYTES]
        while entry := annotation_at(self.data, ends[-1]):
            ends.append(entry.end)
        is_too_large = start + size in ends and ends[-1] != len(self.data)
        return self.data[: start + size] if is_too_large else self.data

    def _has_entry(self, block: int) -> bool:
        return annotation_at(self.data, block + SIZE_BYTES) is not None

    def _search_for_annotations(self, start: int) -> int | None:
        """Where a block starts whose size reaches exactly to the record's end."""
        data = self.data
        for at in range(start, min(len(data), 4 * LONGEST_INFO)):
            if self._has_entry(at) and block_size(data, at) == len(data) - at:
                return at
        return None

    def _salvage(self) -> None:
        """Without a move block, keep the tags and the comments that are surely this record's."""
        data, draft, declared = self.data, self.draft, self.moves_at
        info_end = sound_until(data, SIZE_BYTES, min(len(data), LONGEST_INFO))
        wiped = _WIPED.search(data, info_end)
        cut = len(draft.raw.data) < len(data)
        if (wiped or cut) and info_end < declared <= min(len(data), LONGEST_INFO):
            info_end = declared
        read_info(data, SIZE_BYTES, info_end, draft)
        draft.lose("no_moves", "its start position and moves are destroyed", info_end)
        if block := self._search_for_annotations(info_end):
            read_annotations(data, block + SIZE_BYTES, MAX_PLIES, draft)
        elif wiped:
            read_annotations(data, wiped.start(), MAX_PLIES, draft)
