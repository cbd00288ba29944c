"""The hash by which a library stores positions."""

import chess

from sigmaconv.formats.openings.zobrist import hash_after, hash_of
from tests.fixtures.games import random_moves
from tests.fixtures.openings import after


def test_the_hash_has_the_documented_values():
    assert (hash_of(after("")), hash_of(after("e4"))) == (0x9CE6C040, 0x94A41E20)


def test_the_hash_after_a_move_is_that_of_the_position():
    for seed in range(10):
        board = chess.Board()
        for move in (chess.Move.from_uci(move.uci) for move in random_moves(seed, 200)):
            foreseen = hash_after(board, hash_of(board), move)
            board.push(move)
            assert foreseen == hash_of(board)
