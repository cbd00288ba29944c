"""The move codes of version 5, once: the decoder, the encoder and the bulk replay all ask here.

A move is the index of a piece among the mover's, from a1 to h8, then a code for where it goes.
"""

import chess

CODE_BITS = {
    chess.PAWN: 2,
    chess.KNIGHT: 3,
    chess.BISHOP: 4,
    chess.ROOK: 4,
    chess.QUEEN: 5,
    chess.KING: 3,
}
PROMOTION_BITS = 2
PROMOTIONS = (chess.KNIGHT, chess.BISHOP, chess.ROOK, chess.QUEEN)
MIN_BITS, MAX_BITS = 3, 9  # Of a whole move.

# As (files, ranks). Both signs of a pawn's step are turned for Black.
_STEPS = {
    chess.PAWN: ((0, 1), (0, 2), (-1, 1), (1, 1)),
    chess.KNIGHT: ((2, -1), (-2, -1), (1, -2), (-1, -2), (2, 1), (-2, 1), (1, 2), (-1, 2)),
    chess.KING: ((1, -1), (-1, -1), (1, 1), (-1, 1), (0, -1), (0, 1), (1, 0), (-1, 0)),
}


def index_bits(piece_count: int) -> int:
    """The width of the index, for a side with this many pieces."""
    return max(1, (piece_count - 1).bit_length())


def target(piece: int, color: bool, origin: int, code: int) -> int | None:
    """The square that `code` sends a piece to, or None if it leads nowhere."""
    rank, file = divmod(origin, 8)
    if piece in _STEPS:
        files, ranks = _STEPS[piece][code]
        if piece == chess.PAWN and color == chess.BLACK:
            files, ranks = -files, -ranks
        home, behind = (chess.E1, -1) if color == chess.WHITE else (chess.E8, 1)
        if piece == chess.KING and origin == home and ranks == behind and files:
            files, ranks = 2 * files, 0  # A diagonal step off the board is castling.
    else:
        # code = line × 8 + to. The lines are 0 file, 1 rank, 2 diagonal and 3 antidiagonal; a
        # bishop's codes start at line 2. `to` is a rank on line 0, and otherwise a file.
        line, to = divmod(code + 16 if piece == chess.BISHOP else code, 8)
        across = to - file
        files, ranks = ((0, to - rank), (across, 0), (across, across), (across, -across))[line]
    on_board = 0 <= file + files < 8 and 0 <= rank + ranks < 8
    return origin + files + 8 * ranks if on_board and (files or ranks) else None


def promotes(piece: int, square: int) -> bool:
    """Whether a move of `piece` to `square` is followed by the bits of a promotion."""
    return piece == chess.PAWN and square // 8 in (0, 7)
