"""The move block of a version 5 record: where the game starts, and its packed moves."""

from typing import Any, NamedTuple

import chess
from construct import Struct

from sigmaconv.formats.common.draft import Draft
from sigmaconv.formats.common.fields import Memo, parse
from sigmaconv.formats.v5 import schema as v5
from sigmaconv.moves import codes
from sigmaconv.moves.packed import Packed
from sigmaconv.moves.positions import from_0x88, setup_fen

SIZE_BYTES = v5.BLOCK_SIZE.sizeof()
_HEAD = Struct("size" / v5.MOVES_SIZE, "head" / v5.MOVES_HEAD)
HEAD_SIZE = _HEAD.sizeof()
_SETUP_SIZES = range(7, 68)  # From two bare kings to the most that its counts can say.

MoveBlock = tuple[int, Packed]
"""Where the packed moves start in their record, and those moves."""

NO_MOVES: MoveBlock = 0, Packed(b"", 0)


class Head(NamedTuple):
    size: int
    plies: int
    has_setup: bool
    size_is_plausible: bool
    """Whether that many plies can take that many bytes."""


def read_block(head: Head, start: int, end: int, draft: Draft) -> MoveBlock:
    """Give `draft` its start position, and return the moves that lie between two offsets."""
    block = draft.raw.data[start:end]
    packed = packed_moves(head, block)
    if packed is None:
        draft.lose("bad_setup", "its set-up position is destroyed, and so are its moves", start)
        return NO_MOVES
    draft.start_from(packed.fen, start)
    return start + len(block) - len(packed.bits), packed


def packed_moves(head: Head, block: bytes) -> Packed | None:
    """The moves of a block, with their start position; None if the set-up is destroyed."""
    if not head.has_setup:
        return Packed(block[HEAD_SIZE:], head.plies)
    parsed = parse(v5.MOVES, block[SIZE_BYTES:])
    fen = _fen(parsed.head, parsed.setup) if parsed else None
    return Packed(parsed.bits, head.plies, fen) if fen else None


def block_size(data: bytes, at: int) -> int:
    """The size that a block of any kind starts with; 0 past the end of the data."""
    return _SIZES[data[at : at + SIZE_BYTES]]


def head_at(data: bytes, at: int) -> Head | None:
    return _HEADS[data[at : at + HEAD_SIZE]]


def head_that_fits(record: bytes, at: int, present: int) -> Head | None:
    """The head at `at`, if the sizes of its block and the next reach exactly to the record's end.

    Only the first `present` bytes of the record are real; any others stand for a part cut off.
    """
    head = head_at(record, at)
    if head and head.size_is_plausible and SIZE_BYTES <= at <= present - HEAD_SIZE:
        rest = len(record) - at - head.size
        if rest == 0 or (rest > SIZE_BYTES and block_size(record, at + head.size) == rest):
            return head
    return None


def _read_head(data: bytes) -> Head | None:
    parsed = parse(_HEAD, data)
    if parsed is None:
        return None
    plies, has_setup = parsed.head.plies, parsed.head.has_setup
    setup = _SETUP_SIZES if has_setup else range(1)
    fewest = HEAD_SIZE + setup[0] + plies * codes.MIN_BITS // 8
    most = HEAD_SIZE + setup[-1] + (plies * codes.MAX_BITS + 7) // 8
    return Head(parsed.size, plies, has_setup, fewest <= parsed.size <= most)


_SIZES = Memo[int](lambda data: parse(v5.BLOCK_SIZE, data) or 0)
_HEADS = Memo(_read_head)


def _fen(head: Any, setup: Any) -> str | None:
    pieces: dict[int, chess.Piece] = {}
    for color, army in zip((chess.WHITE, chess.BLACK), setup.armies, strict=True):
        pawns = [(from_0x88(byte), chess.PAWN) for byte in army.pawns]
        for square, kind in pawns + [(p.square, codes.PROMOTIONS[p.kind]) for p in army.pieces]:
            if square is None or square in pieces:
                return None
            pieces[square] = chess.Piece(kind, color)
    for color, byte in zip((chess.WHITE, chess.BLACK), setup.kings, strict=True):
        # A missing king is stored as any square, on the board or off it.
        if (square := from_0x88(byte)) is not None:
            pieces.setdefault(square, chess.Piece(chess.KING, color))
    if setup.en_passant_file > v5.NO_EN_PASSANT:
        return None
    en_passant = chess.square(setup.en_passant_file & 7, 2 if head.black_first else 5)
    return setup_fen(
        pieces,
        black_first=head.black_first,
        castling=head.castling,
        en_passant=None if setup.en_passant_file == v5.NO_EN_PASSANT else en_passant,
        halfmove_clock=setup.clocks.halfmove_clock,
        move_number=setup.clocks.move_number,
    )
