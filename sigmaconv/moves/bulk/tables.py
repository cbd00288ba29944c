"""Look-up tables for the bulk replay, all derived from `moves.codes` and python-chess."""

from functools import cached_property
from typing import NamedTuple, TypeVar

import chess
import numpy as np
from numpy.typing import NDArray

from sigmaconv.moves import codes

Bitboards = NDArray[np.uint64]
Numbers = NDArray[np.int64]
Flags = NDArray[np.bool_]

N = TypeVar("N", int, Numbers)

LOOKAHEAD = 5
"""Bits that hold any code, and a pawn's promotion with it."""

SQUARE = np.array(chess.BB_SQUARES, np.uint64)
INDEX_BITS = np.array([codes.index_bits(count) for count in range(65)])

BETWEEN = np.array([chess.between(a, b) for a in chess.SQUARES for b in chess.SQUARES], np.uint64)
"""At a × 64 + b."""

NTH_BIT = np.array([[*chess.scan_forward(byte), *[0] * 8][:8] for byte in range(256)]).ravel()
"""At byte × 8 + n."""

_DIAGONALS = [attacks[0] for attacks in chess.BB_DIAG_ATTACKS]
_LINES = [chess.BB_RANK_ATTACKS[at][0] | chess.BB_FILE_ATTACKS[at][0] for at in chess.SQUARES]
_QUEENS = [diagonals | lines for diagonals, lines in zip(_DIAGONALS, _LINES, strict=True)]

_PIECES = [chess.BB_KNIGHT_ATTACKS, _DIAGONALS, _LINES, _QUEENS, chess.BB_KING_ATTACKS]
REACH = np.array([[0] * 64, [0] * 64, *_PIECES], np.uint64)
"""By piece and square, on an empty board. Pawns are apart, for their colour matters."""

PAWN_REACH = np.array(chess.BB_PAWN_ATTACKS, np.uint64)


def move_key(origin: N, target: N, promotion: N) -> N:
    """All that a UCI says, in 15 bits."""
    return origin | target << 6 | promotion << 12


class Step(NamedTuple):
    """What a code means, whatever else is on the board."""

    bits: int = 0  # 0 if it leads nowhere
    target: int = 0
    becomes: int = 0
    path: int = 0  # Squares that must be empty.
    must_capture: bool = False
    passes: int = 0  # The square that a pawn's double step, or a castling king, crosses.


def _step(color: bool, piece: int, origin: int, lookahead: int) -> Step:
    if piece not in codes.CODE_BITS:
        return Step(target=origin)
    bits = codes.CODE_BITS[piece]
    target = codes.target(piece, color, origin, lookahead >> LOOKAHEAD - bits)
    if target is None:
        return Step(target=origin)
    between = chess.between(origin, target)
    if piece != chess.PAWN:
        return Step(bits, target, piece, between, passes=between if piece == chess.KING else 0)
    if between and origin // 8 != (1 if color == chess.WHITE else 6):
        return Step(target=origin)
    becomes = piece
    if codes.promotes(piece, target):
        bits += codes.PROMOTION_BITS
        becomes = codes.PROMOTIONS[(lookahead >> LOOKAHEAD - bits) % len(codes.PROMOTIONS)]
    if origin % 8 != target % 8:
        return Step(bits, target, becomes, must_capture=True)
    return Step(bits, target, becomes, between | chess.BB_SQUARES[target], passes=between)


class Steps:
    """Every `Step` of one colour, an array a field, at `key(piece, origin, lookahead)`."""

    def __init__(self, color: bool) -> None:
        steps = [
            _step(color, piece, origin, lookahead)
            for piece in range(chess.KING + 1)
            for origin in chess.SQUARES
            for lookahead in range(1 << LOOKAHEAD)
        ]
        bits, target, becomes, path, must_capture, passes = zip(*steps, strict=True)
        self.bits: Numbers = np.array(bits, np.int64)
        self.target: Numbers = np.array(target, np.int64)
        self.becomes: Numbers = np.array(becomes, np.int64)
        self.path: Bitboards = np.array(path, np.uint64)
        self.must_capture: Flags = np.array(must_capture, np.bool_)
        self.passes: Bitboards = np.array(passes, np.uint64)

    @staticmethod
    def key(piece: Numbers, origin: Numbers, lookahead: Numbers) -> Numbers:
        return (piece << 6 | origin) << LOOKAHEAD | lookahead

    @cached_property
    def lookaheads(self) -> NDArray[np.int8]:
        """The other way round: by piece and `move_key`, a lookahead that means that move, or 0."""
        keys = self.bits.nonzero()[0]
        piece, origin = np.divmod(keys >> LOOKAHEAD, 64)
        promotion = self.becomes[keys] * (self.becomes[keys] != piece)
        table = np.zeros((chess.KING + 1, 1 << 15), np.int8)
        table[piece, move_key(origin, self.target[keys], promotion)] = keys % (1 << LOOKAHEAD)
        return table


STEPS = {color: Steps(color) for color in chess.COLORS}
