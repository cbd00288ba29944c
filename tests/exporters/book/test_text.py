import random

import chess
import pytest

from sigmaconv.exporters.book.text import written
from sigmaconv.exporters.options import Options
from sigmaconv.model.game import Move


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, "Nbd7 bxa8=Q+ O-O Bb5"),
        ({"notation": "long"}, "Nb8-d7 b7xa8=Q+ O-O Bf1-b5"),
        ({"notation": "figurine"}, "♘bd7 bxa8=♕+ O-O ♗b5"),
        ({"piece_letters": "KDTLS"}, "Sbd7 bxa8=D+ O-O Lb5"),
        ({"piece_letters": "RDTFC", "notation": "long"}, "Cb8-d7 b7xa8=D+ O-O Ff1-b5"),
    ],
)
def test_each_notation_changes_pieces_and_leaves_files_alone(options, expected):
    moves = {"b8d7": "Nbd7", "b7a8q": "bxa8=Q+", "e1g1": "O-O", "f1b5": "Bb5"}
    assert written([Move(*move) for move in moves.items()], Options(**options)) == expected.split()


def test_glyphs_follow_the_move_and_an_unknown_one_keeps_its_number():
    shown = written([Move("e2e4", "e4", nag) for nag in range(1, 8)], Options())
    assert shown == ["e4!", "e4?", "e4!!", "e4??", "e4!?", "e4?!", "e4 $7"]


@pytest.mark.parametrize("seed", range(5))
def test_long_notation_agrees_with_python_chess(seed):
    board, choose = chess.Board(), random.Random(seed).choice
    while board.ply() < 250 and (legal := list(board.legal_moves)):
        move = choose(legal)
        shown = written([Move(move.uci(), board.san(move))], Options(notation="long"))
        assert shown == [board.lan(move)]
        board.push(move)
