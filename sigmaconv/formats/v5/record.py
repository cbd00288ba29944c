"""How a sound version 5 record becomes a game. Any other is handed to `repair`.

A record is an info block, a move block and, if bytes remain, an annotation block.
"""

from collections.abc import Iterator, Sequence

from sigmaconv.formats.common.draft import Draft
from sigmaconv.formats.common.records import RawRecord
from sigmaconv.formats.v5 import moves, repair
from sigmaconv.formats.v5.annotations import read_annotations
from sigmaconv.formats.v5.info import read_info
from sigmaconv.formats.v5.moves import NO_MOVES, SIZE_BYTES, MoveBlock, block_size
from sigmaconv.model.game import Game
from sigmaconv.moves.packed import Replay
from sigmaconv.moves.replay import replay_all


def decode_records(records: Sequence[RawRecord]) -> Iterator[Game]:
    """Take each record apart, replay the moves of all at once, and finish each game."""
    drafts = [Draft(raw) for raw in records]
    blocks = [_take_apart(draft) for draft in drafts]
    replays = replay_all([packed for _, packed in blocks])
    return map(_finish, drafts, blocks, replays)


def decode_tags(raw: RawRecord) -> Game:
    """The game without its moves and comments, for a filter that needs neither."""
    draft = Draft(raw)
    _take_apart(draft, tags_only=True)
    return draft.finish()


def sizes_add_up(record: bytes) -> bool:
    return moves.head_that_fits(record, block_size(record, 0), len(record)) is not None


def is_annotated(record: bytes) -> bool:
    moves_at = block_size(record, 0)
    head = moves.head_at(record, moves_at)
    return head is None or moves_at + head.size < len(record)


def _take_apart(draft: Draft, *, tags_only: bool = False) -> MoveBlock:
    """Fill `draft` with the tags and the comments, and return the moves, still packed."""
    data = draft.raw.data
    moves_at = block_size(data, 0)
    head = moves.head_that_fits(data, moves_at, len(data))
    if head is None or len(data) < draft.raw.size:
        return repair.take_apart(draft, tags_only=tags_only)
    read_info(data, moves_at, draft)
    if tags_only:
        return NO_MOVES
    annotations_at = moves_at + head.size
    if annotations_at < len(data):
        read_annotations(data, annotations_at + SIZE_BYTES, head.plies, draft)
    return moves.read_block(head, moves_at, annotations_at, draft)


def _finish(draft: Draft, block: MoveBlock, replay: Replay) -> Game:
    played = repair.moves_before_fault(block, draft) if replay.fault else replay.moves
    return draft.finish(played)
