"""What a game offers beyond its fields."""

import pytest

import sigmaconv
from sigmaconv import SigmaError
from tests.fixtures.v5 import note, record


def test_a_game_gives_boards_and_a_python_chess_game():
    game = sigmaconv.read(record("Tal", note(0, "Start"), note(2, "Reply", glyph=1)))[0]
    assert game.board(ply=1).board_fen() == "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR"
    assert game.board().ply() == 4
    theirs = game.to_chess()
    reply = theirs.next().next()
    assert (theirs.headers["White"], theirs.comments, reply.comments, reply.nags) == (
        "Tal",
        ["Start"],
        ["Reply"],
        {1},
    )
    with pytest.raises(SigmaError, match="no ply 5"):
        game.board(5)
