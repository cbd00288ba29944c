"""Many chess positions at once, one row of every array for each, and who attacks what in them."""

from collections.abc import Iterator

import chess
import numpy as np

from sigmaconv.moves.bulk.tables import (
    BETWEEN,
    NTH_BIT,
    PAWN_REACH,
    REACH,
    SQUARE,
    Bitboards,
    Flags,
    Numbers,
)

Rows = slice | Numbers

_ONE = np.uint64(1)
_EACH_BYTE = np.uint64(0x0101_0101_0101_0101)
_TOP_BITS = np.uint64(0x8080_8080_8080_8080)


class Boards:
    """`count` boards in the normal start position. All have the same side to move."""

    def __init__(self, count: int) -> None:
        start = chess.Board()

        def each(bitboard: int) -> Bitboards:
            return np.full(count, bitboard, np.uint64)

        self.count = count
        self.turn = chess.WHITE
        self.sides = {color: each(start.occupied_co[color]) for color in chess.COLORS}
        self.kings = {chess.WHITE: np.full(count, chess.E1), chess.BLACK: np.full(count, chess.E8)}
        self.unmoved = each(start.occupied)
        self.en_passant = each(0)
        self.squares = np.tile(
            np.array([start.piece_type_at(s) or 0 for s in chess.SQUARES], np.int8), count
        )
        """The kind of piece at row × 64 + square. Valid where `sides` has a piece."""
        kinds = [0, start.pawns, start.knights, start.bishops, start.rooks, start.queens]
        self.kinds = np.stack([each(bitboard) for bitboard in [*kinds, start.kings]])
        """A bitboard by kind of piece and row, of both colours. Kind 0 takes what is no piece."""

    def attacked(
        self, rows: Rows, square: Numbers, by: bool, army: Bitboards, occupied: Bitboards
    ) -> Flags:
        """Whether one of the pieces on `army`, whose colour is `by`, attacks `square`."""
        _, pawns, knights, bishops, rooks, queens, kings = self.kinds[:, rows]
        leapers = PAWN_REACH[int(not by)][square] & pawns
        leapers |= REACH[chess.KNIGHT][square] & knights
        leapers |= REACH[chess.KING][square] & kings
        sliders = REACH[chess.BISHOP][square] & (bishops | queens)
        sliders |= REACH[chess.ROOK][square] & (rooks | queens)
        hit: Flags = leapers & army != 0
        for which, slider in each_square(sliders & army):
            hit[which] |= BETWEEN[square[which] << 6 | slider] & occupied[which] == 0
        return hit

    def mated(self, rows: Numbers, color: bool) -> list[int]:
        """Those of `rows`, in which `color` is in check and to move, that are mate."""
        king = self.kings[color][rows]
        own, foe = self.sides[color][rows], self.sides[not color][rows]
        without_king = (own | foe) & ~SQUARE[king]
        can_flee = np.zeros(len(rows), np.bool_)
        for some, square in each_square(REACH[chess.KING][king] & ~own):
            can_flee[some] |= ~self.attacked(
                rows[some], square, not color, foe[some], without_king[some]
            )
        # Few are left, and python-chess knows the other ways out.
        return [row for row in rows[~can_flee].tolist() if self._board(row, color).is_checkmate()]

    def _board(self, row: int, turn: bool) -> chess.Board:
        """One position for python-chess, without castling, which is no way out of check."""
        board = chess.Board.empty()
        _, *kinds = self.kinds[:, row].tolist()
        board.pawns, board.knights, board.bishops, board.rooks, board.queens, board.kings = kinds
        for color in chess.COLORS:
            board.occupied_co[color] = int(self.sides[color][row])
            board.occupied |= board.occupied_co[color]
        board.turn = turn
        board.ep_square = chess.lsb(int(self.en_passant[row])) if self.en_passant[row] else None
        return board


def each_square(bitboards: Bitboards) -> Iterator[tuple[Numbers, Numbers]]:
    """In rounds: the rows that have a square left, and the lowest one in each of them."""
    which = (bitboards != 0).nonzero()[0]
    left = bitboards[which]
    while len(which):
        below = left - _ONE
        yield which, np.bitwise_count(below & ~left).astype(np.int64)
        left &= below
        more = (left != 0).nonzero()[0]
        which, left = which[more], left[more]


def nth_square(bitboards: Bitboards, n: Numbers) -> Numbers:
    """The square of the n-th piece from a1, counted from 0; any square if there are too few."""
    # One multiplication sums the ranks: byte r then counts the pieces on ranks 0 to r.
    totals = np.bitwise_count(bitboards.view(np.uint8)).view(np.uint64) * _EACH_BYTE
    # A byte keeps its top bit where its total is at most n: that rank lies below the piece.
    ranks_below = (n.view(np.uint64) * _EACH_BYTE | _TOP_BITS) - totals & _TOP_BITS
    first: Bitboards = (np.bitwise_count(ranks_below) << 3 & 56).astype(np.uint64)
    pieces_below = (totals << 8 >> first & 0xFF).view(np.int64)
    rank = (bitboards >> first & 0xFF).view(np.int64)
    file: Numbers = NTH_BIT[rank << 3 | (n - pieces_below) & 7]
    return file + first.view(np.int64)
