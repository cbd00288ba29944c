"""Where the pieces are as a game goes on, at a fraction of the cost of a `chess.Board`.

The follower tests nothing, and so holds no rules of what is legal: only what a move does.
"""

import re
from functools import lru_cache

import chess

EMPTY = ord(".")
_PAWNS, _KINGS = b"Pp", b"Kk"
_GAPS = re.compile(r"\.+")
# Each castling right, with the squares of its king and its rook.
_RIGHTS = {"K": "e1 h1", "Q": "e1 a1", "k": "e8 h8", "q": "e8 a8"}


class Follower:
    """A board of 64 squares that starts from `fen` and follows moves that are known to be legal.

    After an illegal move it holds nonsense, but goes on.

    Attributes:
        squares: From a1 to h8, each piece's letter as in a FEN, or `EMPTY`. Two positions have the
            same pieces on the same squares if these are equal.
        ply: The half-moves since White's first, going by the move number.
    """

    __slots__ = ("_castling", "_clock_start", "_passed", "_passed_at", "ply", "squares")

    def __init__(self, fen: str | None = None) -> None:
        squares, self.ply, self._castling, self._passed, clock = _start(fen or chess.STARTING_FEN)
        self.squares = bytearray(squares)
        self._passed_at = self.ply
        self._clock_start = self.ply - clock

    @property
    def turn(self) -> chess.Color:
        return self.ply % 2 == 0

    def play(self, uci: str) -> tuple[chess.Square, ...]:
        """Make a move, and return the squares that it changes, from a1 to h8."""
        origin, target, promotion, changed, rights_kept = _EFFECTS[uci]
        squares = self.squares
        piece, taken = squares[origin], squares[target]
        squares[origin], squares[target] = EMPTY, piece
        self.ply += 1
        self._castling &= rights_kept
        if piece in _PAWNS:
            self._clock_start = self.ply
            if promotion:
                squares[target] = ord(promotion.upper() if piece == ord("P") else promotion)
            elif abs(target - origin) == 16 and origin // 8 in (1, 6):
                self._passed, self._passed_at = (origin + target) // 2, self.ply
            elif taken == EMPTY and (target - origin) % 8:
                beside = origin & 56 | target & 7
                squares[beside] = EMPTY
                return tuple(sorted((*changed, beside)))
        elif taken != EMPTY:
            self._clock_start = self.ply
        elif piece in _KINGS and abs(target - origin) == 2:
            corner, crossed = origin | 7 if target > origin else origin & 56, (origin + target) // 2
            squares[corner], squares[crossed] = EMPTY, squares[corner]
            return tuple(sorted((*changed, corner, crossed)))
        return changed

    def fen(self) -> str:
        """The position, as from `chess.Board.fen(en_passant="fen")`."""
        letters = self.squares.decode()
        ranks = "/".join([_rank(letters[first : first + 8]) for first in range(56, -1, -8)])
        passed = self._passed if self._passed_at == self.ply else None
        return (
            f"{ranks} {'wb'[self.ply % 2]} {_CASTLING[self._castling]} "
            f"{'-' if passed is None else chess.SQUARE_NAMES[passed]} "
            f"{self.ply - self._clock_start} {self.ply // 2 + 1}"
        )

    def legal_fen(self) -> str:
        """The position, as from `chess.Board.fen()`: en passant is named only if it is legal."""
        fen, passed = self.fen(), self._passed
        if passed is None or self._passed_at != self.ply:
            return fen
        pawn = ord("P" if self.turn else "p")
        takers = chess.scan_forward(chess.BB_PAWN_ATTACKS[not self.turn][passed])
        if any(self.squares[square] == pawn for square in takers):
            return chess.Board(fen).fen()
        return fen.replace(f" {chess.SQUARE_NAMES[passed]} ", " - ")


# Origin, target, promotion, the two squares in order, and the castling rights that it leaves.
_Effect = tuple[chess.Square, chess.Square, str, tuple[chess.Square, ...], int]


class _Effects(dict[str, _Effect]):
    """What each UCI says, as a plain tuple, which Python unpacks fastest."""

    def __missing__(self, uci: str) -> _Effect:
        start, end, promotion = uci[:2], uci[2:4], uci[4:]
        origin, target = chess.parse_square(start), chess.parse_square(end)
        untouched = (start not in homes and end not in homes for homes in _RIGHTS.values())
        rights_kept = sum(kept << bit for bit, kept in enumerate(untouched))
        self[uci] = origin, target, promotion, tuple(sorted((origin, target))), rights_kept
        return self[uci]


_EFFECTS = _Effects()
_CASTLING = [
    "".join(right for bit, right in enumerate(_RIGHTS) if rights >> bit & 1) or "-"
    for rights in range(16)
]


@lru_cache(maxsize=16)
def _start(fen: str) -> tuple[bytes, int, int, chess.Square | None, int]:
    board = chess.Board(fen)
    squares = "".join(str(board.piece_at(square) or ".") for square in chess.SQUARES)
    castling = _CASTLING.index(board.castling_xfen())
    return squares.encode(), board.ply(), castling, board.ep_square, board.halfmove_clock


@lru_cache(maxsize=1 << 14)
def _rank(letters: str) -> str:
    return _GAPS.sub(lambda gap: str(len(gap[0])), letters)
