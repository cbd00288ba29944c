"""The move decoder and encoder, on python-chess, which is the authority on what is legal."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

import chess

from sigmaconv.model.game import Move
from sigmaconv.moves import codes


class Packed(NamedTuple):
    """A game's moves as version 5 stores them."""

    bits: bytes
    plies: int
    fen: str | None = None


class Replay(NamedTuple):
    """The legal moves, and why they are not the whole story, if they are not."""

    moves: tuple[Move, ...]
    fault: Literal["illegal", "bits_ran_out", "bits_left_over"] | None = None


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


def encode(board: chess.Board, moves: Iterable[chess.Move]) -> bytes:
    """Pack `moves`, which are legal, playing them on `board`."""
    value = length = 0
    for move in moves:
        for part, width in _parts(board, move):
            value, length = value << width | part, length + width
        board.push(move)
    padding = -length % 8
    return (value << padding).to_bytes((length + padding) // 8)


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


def _parts(board: chess.Board, move: chess.Move) -> Iterable[tuple[int, int]]:
    """The index, the code and any promotion, each with its width."""
    squares = _movers_squares(board)
    yield squares.index(move.from_square), codes.index_bits(len(squares))
    piece = board.piece_type_at(move.from_square)
    assert piece
    width = codes.CODE_BITS[piece]
    targets = [codes.target(piece, board.turn, move.from_square, c) for c in range(1 << width)]
    yield targets.index(move.to_square), width
    if move.promotion:
        yield codes.PROMOTIONS.index(move.promotion), codes.PROMOTION_BITS
