"""The move codes, against the table and the worked example of docs/format.md."""

import chess
import pytest

from sigmaconv.moves import codes
from sigmaconv.moves.follower import Follower
from sigmaconv.moves.packed import Packed, decode, encode

ROOK_FROM_D4 = "d1 d2 d3 - d5 d6 d7 d8 a4 b4 c4 - e4 f4 g4 h4"
BISHOP_FROM_D4 = "a1 b2 c3 - e5 f6 g7 h8 a7 b6 c5 - e3 f2 g1 -"
ROOK_ENDING = "8/5k2/8/4K3/8/8/8/R7 w - - 0 3"


def packed_bits(text):
    digits = text.replace(" ", "")
    digits += "0" * (-len(digits) % 8)
    return int(digits, 2).to_bytes(len(digits) // 8)


@pytest.mark.parametrize(
    ("symbol", "origin", "targets"),
    [
        ("P", "d2", "d3 d4 c3 e3"),
        ("p", "d7", "d6 d5 e6 c6"),
        ("P", "a2", "a3 a4 - b3"),
        ("N", "d4", "f3 b3 e2 c2 f5 b5 e6 c6"),
        ("n", "d4", "f3 b3 e2 c2 f5 b5 e6 c6"),
        ("N", "h1", "- - - - - f2 - g3"),
        ("K", "d4", "e3 c3 e5 c5 d3 d5 e4 c4"),
        ("K", "e1", "g1 c1 f2 d2 - e2 f1 d1"),
        ("k", "e8", "f7 d7 g8 c8 e7 - f8 d8"),
        ("K", "e8", "f7 d7 - - e7 - f8 d8"),
        ("R", "d4", ROOK_FROM_D4),
        ("B", "d4", BISHOP_FROM_D4),
        ("Q", "d4", f"{ROOK_FROM_D4} {BISHOP_FROM_D4}"),
    ],
)
def test_each_code_leads_where_the_table_says(symbol, origin, targets):
    piece, start = chess.Piece.from_symbol(symbol), chess.parse_square(origin)
    every_code = range(2 ** codes.CODE_BITS[piece.piece_type])
    squares = [codes.target(piece.piece_type, piece.color, start, code) for code in every_code]
    assert ["-" if s is None else chess.square_name(s) for s in squares] == targets.split()


def test_the_width_of_the_index_follows_the_number_of_pieces():
    assert [codes.index_bits(count) for count in range(1, 17)] == [1, 1, 2, 2] + [3] * 4 + [4] * 8


def test_the_worked_example_decodes_and_encodes():
    bits, sans = bytes.fromhex("73994dee"), ["Rg1", "Ke7", "Rg7+", "Ke8", "Kd6", "Kd8", "Rg8#"]
    replay = decode(Packed(bits, 7, ROOK_ENDING))
    assert ([move.san for move in replay.moves], replay.fault) == (sans, None)
    board = chess.Board(ROOK_ENDING)
    assert encode(Follower(ROOK_ENDING), [board.push_san(san).uci() for san in sans]) == bits


@pytest.mark.parametrize(
    ("fen", "bits", "uci"),
    [
        (chess.STARTING_FEN, "1100 01", "e2e4"),
        (ROOK_ENDING, "0 1110", "a1g1"),
        ("4k3/8/8/8/8/8/8/R3K2R w KQ - 0 1", "01 000", "e1g1"),
        ("r3k2r/8/8/8/8/8/8/4K3 b kq - 0 1", "01 011", "e8c8"),
        ("7k/8/8/3pP3/8/8/8/7K w - d6 0 1", "1 10", "e5d6"),
        ("7k/8/8/8/3pP3/8/8/7K b - e3 0 1", "0 10", "d4e3"),
        ("7k/P7/8/8/8/8/8/7K w - - 0 1", "1 00 00", "a7a8n"),
        ("7k/P7/8/8/8/8/8/7K w - - 0 1", "1 00 01", "a7a8b"),
        ("7k/P7/8/8/8/8/8/7K w - - 0 1", "1 00 10", "a7a8r"),
        ("7k/8/8/8/8/8/p7/7K b - - 0 1", "0 00 11", "a2a1q"),
    ],
)
def test_a_move_is_an_index_a_code_and_any_promotion(fen, bits, uci):
    replay = decode(Packed(packed_bits(bits), 1, fen))
    assert ([move.uci for move in replay.moves], replay.fault) == ([uci], None)
    assert encode(Follower(fen), [uci]) == packed_bits(bits)


@pytest.mark.parametrize(
    ("bits", "plies", "kept", "fault"),
    [
        ("0 1110", 2, 1, "bits_ran_out"),
        ("0 1110 001", 1, 1, "bits_left_over"),
        ("0 1110 0 010", 2, 1, "illegal"),  # The king steps onto the rook's file.
        ("0 0000", 1, 0, "illegal"),  # The rook stays where it is.
    ],
)
def test_bits_that_are_no_game_give_the_moves_so_far_and_the_reason(bits, plies, kept, fault):
    replay = decode(Packed(packed_bits(bits), plies, ROOK_ENDING))
    assert (len(replay.moves), replay.fault) == (kept, fault)
