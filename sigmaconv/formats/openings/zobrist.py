"""Sigma's hash of a position: 32 bits, of the pieces and nothing else."""

from functools import cache, reduce
from itertools import product
from operator import xor

import chess

_SEED, _MULTIPLIER, _INCREMENT = 310660507, 1103515245, 12345


@cache
def _keys() -> dict[tuple[int | None, int, bool], int]:
    keys: dict[tuple[int | None, int, bool], int] = {}
    key = _SEED
    for piece, square, color in product(chess.PIECE_TYPES, chess.SQUARES, (True, False)):
        key = (key * _MULTIPLIER + _INCREMENT) % 2**32
        keys[piece, square, color] = 0 if piece == chess.PAWN and square // 8 in (0, 7) else key
    return keys


def hash_of(board: chess.BaseBoard) -> int:
    pieces = board.piece_map().items()
    return reduce(xor, (_keys()[p.piece_type, square, p.color] for square, p in pieces), 0)


def hash_after(board: chess.Board, before: int, move: chess.Move) -> int:
    """The hash after `move`, from the one before it; for most moves, without making them."""
    keys, origin, target, turn = _keys(), move.from_square, move.to_square, board.turn
    piece = board.piece_type_at(origin)
    if target == board.ep_square or (piece == chess.KING and abs(target - origin) == 2):
        after = board.copy(stack=False)
        after.push(move)
        return hash_of(after)
    captured = keys.get((board.piece_type_at(target), target, not turn), 0)
    return (
        before ^ keys[piece, origin, turn] ^ keys[move.promotion or piece, target, turn] ^ captured
    )
