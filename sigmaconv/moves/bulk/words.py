"""A move as one integer, which holds all that its UCI and SAN say, and from there as a `Move`."""

from functools import cache

import chess
import numpy as np
from numpy.typing import NDArray

from sigmaconv.model.game import Move
from sigmaconv.moves.bulk.tables import Flags, Numbers

# From the low end: origin (6 bits), target (6), piece (3), what it becomes (3), then these.
CAPTURE, CHECK, MATE, NAMES_FILE, NAMES_RANK, _LIMIT = (1 << bit for bit in range(18, 24))


def pack(
    origin: Numbers, target: Numbers, piece: Numbers, becomes: Numbers, capture: Flags, check: Flags
) -> Numbers:
    return origin | target << 6 | piece << 12 | becomes << 15 | capture * CAPTURE | check * CHECK


@cache  # Moves are immutable, so games share them. Chess has only some tens of thousands.
def unpack(word: int) -> Move:
    origin, target, piece, becomes = word & 63, word >> 6 & 63, word >> 12 & 7, word >> 15 & 7
    start, end = chess.SQUARE_NAMES[origin], chess.SQUARE_NAMES[target]
    takes = "x" if word & CAPTURE else ""
    promotion = chess.piece_symbol(becomes) if becomes != piece else ""
    if piece == chess.KING and abs(target - origin) == 2:
        san = "O-O" if target > origin else "O-O-O"
    elif piece == chess.PAWN:
        san = (takes and start[0] + takes) + end + (promotion and "=" + promotion.upper())
    else:
        which = (start[0] if word & NAMES_FILE else "") + (start[1] if word & NAMES_RANK else "")
        san = chess.piece_symbol(piece).upper() + which + takes + end
    check = "#" if word & MATE else "+" if word & CHECK else ""
    return Move(start + end + promotion, san + check)


def unpack_all(words: NDArray[np.int32]) -> tuple[Move, ...]:
    """`unpack` for each word. Only the distinct ones pass through Python."""
    ordered = np.sort(words)
    distinct = ordered[np.diff(ordered, prepend=-1) != 0]
    moves = np.fromiter(map(unpack, distinct.tolist()), object, len(distinct))
    places = np.empty(_LIMIT, np.int32)
    places[distinct] = np.arange(len(distinct))
    return tuple(moves[places[words]].tolist())
