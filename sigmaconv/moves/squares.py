"""Sigma's squares, rank × 16 + file, and the 16-bit moves that versions 3 and 4 make of them."""

import chess

from sigmaconv.moves.codes import PROMOTIONS


def from_0x88(byte: int) -> int | None:
    """The python-chess square, or None for a byte that is off the board."""
    return None if byte & ~0x77 else chess.square(byte & 7, byte >> 4)


def to_0x88(square: int) -> int:
    return chess.square_rank(square) * 16 + chess.square_file(square)


def unpack_move(board: chess.Board, word: int) -> chess.Move:
    """The move from × 256 + to. A pawn that promotes has its new piece in place of the rank."""
    origin = chess.square(word >> 8 & 7, word >> 12 & 7)
    file, rank = word & 7, word >> 4 & 7
    seventh, eighth = (6, 7) if board.turn == chess.WHITE else (1, 0)
    pawn = board.piece_type_at(origin) == chess.PAWN
    if pawn and chess.square_rank(origin) == seventh and rank in PROMOTIONS:
        return chess.Move(origin, chess.square(file, eighth), rank)
    return chess.Move(origin, chess.square(file, rank))
