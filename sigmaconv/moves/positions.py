"""Sigma's squares and set-up positions, as python-chess has them."""

from collections.abc import Iterable, Mapping
from functools import cache

import chess

from sigmaconv.model.problems import Problem, warning
from sigmaconv.moves.codes import PROMOTIONS
from sigmaconv.moves.follower import Follower


def from_0x88(byte: int) -> int | None:
    """The python-chess square for Sigma's rank × 16 + file, or None if it is off the board."""
    return None if byte & ~0x77 else chess.square(byte & 7, byte >> 4)


def to_0x88(square: int) -> int:
    return chess.square_rank(square) * 16 + chess.square_file(square)


def unpack_move(board: chess.Board, word: int) -> chess.Move:
    """The move from × 256 + to. A pawn that promotes has its new piece in place of the rank."""
    return _unpacked(word, board.turn, board.piece_type_at(_origin(word)) == chess.PAWN)


def unpack_game(words: Iterable[int]) -> list[str]:
    """The UCI of `unpack_move` for moves from the normal start, right up to the first illegal."""
    board, ucis = Follower(), []
    for word in words:
        origin, plain, by_pawn = _readings(word & 0x7777, board.ply % 2 == 0)
        ucis.append(by_pawn if board.squares[origin] in b"Pp" else plain)
        board.play(ucis[-1])
    return ucis


@cache
def _readings(word: int, turn: chess.Color) -> tuple[chess.Square, str, str]:
    """A word's origin, then its UCI if another piece moves, and if a pawn does."""
    plain, by_pawn = (_unpacked(word, turn, is_pawn) for is_pawn in (False, True))
    # python-chess calls a1a1 the null move, "0000".
    return (plain.from_square, plain.uci(), by_pawn.uci()) if plain else (0, "a1a1", "a1a1")


def _origin(word: int) -> chess.Square:
    return chess.square(word >> 8 & 7, word >> 12 & 7)


def _unpacked(word: int, turn: chess.Color, is_pawn: bool) -> chess.Move:
    origin, file, rank = _origin(word), word & 7, word >> 4 & 7
    seventh, eighth = (6, 7) if turn == chess.WHITE else (1, 0)
    if is_pawn and chess.square_rank(origin) == seventh and rank in PROMOTIONS:
        return chess.Move(origin, chess.square(file, eighth), rank)
    return chess.Move(origin, chess.square(file, rank))


ALL_CASTLING = 0b1111
_CASTLING_ROOKS = (chess.BB_H1, chess.BB_A1, chess.BB_H8, chess.BB_A8)  # Flags 1, 2, 4 and 8.
_REASONS = {
    "OPPOSITE_CHECK": "the side not to move is in check",
    "PAWNS_ON_BACKRANK": "pawns on the first or last rank",
    "INVALID_EP_SQUARE": "no pawn to take en passant",
    "TOO_MANY_CHECKERS": "too many pieces give check",
}


def setup_fen(
    pieces: Mapping[int, chess.Piece],
    *,
    black_first: bool,
    castling: int,
    en_passant: int | None = None,
    halfmove_clock: int = 0,
    move_number: int = 1,
) -> str:
    """The position as it was stored, less the castling flags whose king or rook is not at home."""
    board = chess.Board.empty()
    board.set_piece_map(pieces)
    board.turn = not black_first
    board.castling_rights = sum(r for bit, r in enumerate(_CASTLING_ROOKS) if castling >> bit & 1)
    board.castling_rights = board.clean_castling_rights()
    board.ep_square = en_passant
    board.halfmove_clock = halfmove_clock
    board.fullmove_number = max(move_number, 1)
    return board.fen(en_passant="fen")


def castling_flags(board: chess.Board) -> int:
    rights = board.clean_castling_rights()
    return sum(1 << bit for bit, rook in enumerate(_CASTLING_ROOKS) if rights & rook)


def pieces_of(squares: bytes, black: int) -> dict[int, chess.Piece] | None:
    """The pieces on a board of 64 bytes, or None if a byte is no piece."""
    if any(byte and byte & ~black not in chess.PIECE_TYPES for byte in squares):
        return None
    occupied = ((square, byte) for square, byte in enumerate(squares) if byte)
    return {square: chess.Piece(byte & ~black, not byte & black) for square, byte in occupied}


def impossibility(fen: str) -> Problem | None:
    """A warning that says why, if no game could reach this position."""
    names = [flag.name or "" for flag in chess.Board(fen).status()]
    reasons = ", ".join(_REASONS.get(name, name.lower().replace("_", " ")) for name in names)
    message = f"the set-up position is impossible ({reasons}); kept as it is"
    return warning("impossible_position", message) if names else None
