"""The follower, against python-chess."""

import chess
from hypothesis import example, given
from hypothesis import strategies as st

from sigmaconv.moves.follower import Follower
from tests.fixtures.games import random_moves
from tests.fixtures.strategies import setups

PINNED_TAKER = "8/8/8/K2pP2r/8/8/8/7k w - d6 0 2"


def assert_same(follower, board):
    assert follower.squares.decode() == "".join(str(board.piece_at(s) or ".") for s in range(64))
    assert follower.fen() == board.fen(en_passant="fen")
    assert follower.legal_fen() == board.fen()
    assert follower.turn == board.turn
    assert follower.ply == board.ply()


@given(st.none() | setups(), st.integers(0, 10**6))
@example(PINNED_TAKER, 0)
@example("r3k2r/8/8/3pP3/8/8/8/R3K2R w KQkq d6 5 9", 1)
def test_it_has_the_position_of_python_chess_after_every_legal_move(fen, seed):
    follower, board = Follower(fen), chess.Board(fen or chess.STARTING_FEN)
    assert_same(follower, board)
    for move in random_moves(seed, 30 if fen else 90, board.fen(en_passant="fen")):
        before = board.piece_map()
        board.push_uci(move.uci)
        differing = {square for square in range(64) if board.piece_at(square) != before.get(square)}
        changed = follower.play(move.uci)
        assert_same(follower, board)
        assert differing <= set(changed) and list(changed) == sorted(changed)
        assert fen or len(changed) == len(differing)  # A set-up may lack its pawn to take.


def test_castling_and_en_passant_change_the_squares_of_both_pieces():
    follower = Follower("r3k2r/8/8/3pP3/8/8/8/R3K2R w KQkq d6 0 1")
    changes = [follower.play(uci) for uci in ("e5d6", "e8c8", "e1g1")]
    names = [" ".join(map(chess.square_name, squares)) for squares in changes]
    assert names == ["d5 e5 d6", "a8 c8 d8 e8", "e1 f1 g1 h1"]
    assert follower.fen() == "2kr3r/8/3P4/8/8/8/8/R4RK1 b - - 2 2"
