"""The move block of a version 5 record: where the game starts, and its packed moves."""

import re
from typing import Any, NamedTuple

import chess

from sigmaconv.formats.common.fields import Memo, parse
from sigmaconv.formats.common.holes import fill_runs
from sigmaconv.formats.v5 import schema as v5
from sigmaconv.moves import codes
from sigmaconv.moves.packed import Packed
from sigmaconv.moves.positions import setup_fen
from sigmaconv.moves.squares import from_0x88

HEAD_SIZE = v5.MOVES_HEAD.sizeof()
_SETUP_SIZES = range(7, 68)  # From two bare kings to the most that its counts can say.
_HOLE = re.compile(fill_runs(4) + rb"|-=\[BAD|\x00+\Z")


class Head(NamedTuple):
    size: int
    plies: int
    has_setup: bool
    black_first: bool
    castling: int
    adds_up: bool
    """Whether that many plies can take that many bytes."""


def _read_head(data: bytes) -> Head | None:
    head = parse(v5.MOVES_HEAD, data)
    if head is None:
        return None
    setup = _SETUP_SIZES if head.has_setup else range(1)
    fewest = HEAD_SIZE + setup[0] + head.plies * codes.FEWEST_BITS // 8
    most = HEAD_SIZE + setup[-1] + (head.plies * codes.MAX_BITS + 7) // 8
    adds_up = fewest <= head.size <= most
    return Head(head.size, head.plies, head.has_setup, head.black_first, head.castling, adds_up)


HEADS = Memo(_read_head)


def read_body(head: Head, body: bytes) -> Packed | None:
    """The moves with their start position; None if the set-up is destroyed."""
    if not head.has_setup:
        return Packed(body, head.plies)
    parsed = parse(v5.SETUP_AND_MOVES, body)
    fen = _fen(head, parsed.setup) if parsed else None
    return Packed(parsed.bits, head.plies, fen) if fen else None


def before_any_hole(packed: Packed) -> Packed:
    """Filler can spell legal moves, so in a stream that went wrong it must not be replayed."""
    hole = _HOLE.search(packed.bits)
    return packed._replace(bits=packed.bits[: hole.start()]) if hole else packed


def _fen(head: Head, setup: Any) -> str | None:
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
