"""The move decoder, on python-chess, which is the authority on what is legal; and the encoder."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import product
from typing import Literal, NamedTuple

import chess

from sigmaconv.model.game import Move
from sigmaconv.moves import codes
from sigmaconv.moves.follower import Follower


class Packed(NamedTuple):
    """A game's moves as version 5 stores them."""

    bits: bytes
    plies: int
    fen: str | None = None


class Replay(NamedTuple):
    """The legal moves, and why they are not the whole story, if they are not."""

    moves: tuple[Move, ...]
    fault: Literal["illegal", "bits_ran_out", "bits_left_over"] | None = None


class TracedMove(NamedTuple):
    """One packed move: its bits for piece, code and any promotion. `move` is None if illegal."""

    digits: list[str]
    end: int
    """How many bytes the moves take, up to its last bit."""
    piece: str
    words: str
    move: Move | None


def is_legal(board: chess.Board, move: chess.Move) -> bool:
    # python-chess would take a king's move onto its own rook as castling.
    return board.color_at(move.to_square) != board.turn and board.is_legal(move)


def play(board: chess.Board, move: chess.Move | None) -> Move | None:
    """Make `move` if it is legal."""
    return Move(move.uci(), board.san_and_push(move)) if move and is_legal(board, move) else None


def decode(packed: Packed) -> Replay:
    """Replay `packed` up to its first move that is not legal."""
    board = chess.Board(packed.fen or chess.STARTING_FEN)
    bits = _BitReader(packed.bits)
    moves: list[Move] = []
    try:
        for _ in range(packed.plies):
            move = play(board, _read_move(board, bits))
            if move is None:
                return Replay(tuple(moves), "illegal")
            moves.append(move)
    except EOFError:
        return Replay(tuple(moves), "bits_ran_out")
    only_padding_left = bits.left < 8 and bits.read(bits.left) == 0
    return Replay(tuple(moves), None if only_padding_left else "bits_left_over")


def trace(packed: Packed) -> Iterator[TracedMove]:
    """Yield the moves that `decode` finds, and then the one that is not legal, if there is one."""
    board = chess.Board(packed.fen or chess.STARTING_FEN)
    bits = _RecordingBitReader(packed.bits)
    for _ in range(packed.plies):
        bits.digits, squares = [], _movers_squares(board)
        try:
            move = _read_move(board, bits)
        except EOFError:
            return
        index, piece = int(bits.digits[0], 2), "none"
        words = f"piece {index} would move, but the last is piece {len(squares) - 1}"
        if index < len(squares):
            origin = squares[index]
            piece = f"{board.piece_at(origin)}".upper() + chess.square_name(origin)
            words = attempt(board, origin, move.to_square if move else None)
        played, end = play(board, move), len(packed.bits) - bits.left // 8
        yield TracedMove(bits.digits, end, piece, words, played)
        if not played:
            return


def attempt(board: chess.Board, origin: int, target: int | None) -> str:
    """Say which piece would go where. None stands for no square."""
    if not (kind := board.piece_type_at(origin)):
        return f"there is no piece on {chess.square_name(origin)}"
    astray = "nowhere" if kind in (chess.BISHOP, chess.ROOK, chess.QUEEN) else "off the board"
    goal = astray if target is None else f"to {chess.square_name(target)}"
    return f"the {chess.piece_name(kind)} on {chess.square_name(origin)} would go {goal}"


def encode(board: Follower, ucis: Iterable[str]) -> bytes:
    """Pack legal moves, playing them on `board`."""
    digits: list[str] = []
    squares = board.squares
    for uci in ucis:
        origin, own = _SQUARES[uci[:2]], squares.translate(_IS_OWN[board.ply % 2])
        index = _index_digits(own.count(1))[own.count(1, 0, origin)]
        digits += index, _code_digits(squares[origin])[uci]
        board.play(uci)
    bits = "".join(digits)
    bits += "0" * (-len(bits) % 8)
    return int(bits or "0", 2).to_bytes(len(bits) // 8)


class _BitReader:
    """Reads from the most significant bit on."""

    def __init__(self, data: bytes) -> None:
        self._value = int.from_bytes(data)
        self.left = 8 * len(data)

    def read(self, width: int) -> int:
        if width > self.left:
            raise EOFError
        self.left -= width
        return self._value >> self.left & (1 << width) - 1


class _RecordingBitReader(_BitReader):
    digits: list[str]

    def read(self, width: int) -> int:
        value = super().read(width)
        self.digits.append(f"{value:0{width}b}")
        return value


def _movers_squares(board: chess.Board) -> list[int]:
    return list(chess.scan_forward(board.occupied_co[board.turn]))


def _read_move(board: chess.Board, bits: _BitReader) -> chess.Move | None:
    squares = _movers_squares(board)
    index = bits.read(codes.index_bits(len(squares)))
    if index >= len(squares):
        return None
    origin = squares[index]
    piece = board.piece_type_at(origin)
    assert piece
    target = codes.target(piece, board.turn, origin, bits.read(codes.CODE_BITS[piece]))
    if target is None:
        return None
    if codes.promotes(piece, target):
        return chess.Move(origin, target, codes.PROMOTIONS[bits.read(codes.PROMOTION_BITS)])
    return chess.Move(origin, target)


_SQUARES = {name: square for square, name in enumerate(chess.SQUARE_NAMES)}
_IS_OWN = [bytes(byte in letters for byte in range(256)) for letters in (b"PNBRQK", b"pnbrqk")]


@cache
def _index_digits(piece_count: int) -> list[str]:
    return [f"{index:0{codes.index_bits(piece_count)}b}" for index in range(piece_count)]


@cache
def _code_digits(letter: int) -> dict[str, str]:
    """By UCI, the code and any promotion of each move of one piece, in binary digits."""
    piece = chess.Piece.from_symbol(chr(letter))
    kind, width = piece.piece_type, codes.CODE_BITS[piece.piece_type]
    table = {}
    for origin, code in product(chess.SQUARES, range(1 << width)):
        target = codes.target(kind, piece.color, origin, code)
        if target is None:
            continue
        uci, digits = chess.Move(origin, target).uci(), f"{code:0{width}b}"
        if codes.promotes(kind, target):
            for number, new in enumerate(codes.PROMOTIONS):
                table[uci + chess.piece_symbol(new)] = f"{digits}{number:0{codes.PROMOTION_BITS}b}"
        else:
            table[uci] = digits
    return table
