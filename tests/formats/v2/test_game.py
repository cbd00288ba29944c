"""A game of version 2 and earlier."""

from dataclasses import replace

import pytest

import sigmaconv
from tests.corpus import corpus
from tests.fixtures.containers import mac_file, macbinary
from tests.fixtures.games import sans
from tests.fixtures.v2 import EARLY_GAMES, gam


@pytest.mark.parametrize(("data", "fen", "moves"), EARLY_GAMES)
def test_version_2_and_earlier(data, fen, moves):
    [game] = sigmaconv.read(data, strict=True)
    assert (game.fen, sans(game), game.white) == (fen, moves, "Tal" if data[0] == 2 else "")


def test_a_version_2_game_without_moves_needs_its_type_code():
    with pytest.raises(sigmaconv.SigmaError):
        sigmaconv.read(b"\1\xff")
    assert (
        len(sigmaconv.read(macbinary(replace(mac_file(data=b"\1\xff", rsrc=b""), type="XLGM"))))
        == 1
    )


@pytest.mark.parametrize(
    "end", [b"\x10", b"\xf6" * 20, b"\xe5", b"\x1a" * 115, b"\x90\x20\0\x60\x50\0\xff"]
)
def test_a_version_2_game_without_a_true_end_mark_is_partial(end):
    [game] = sigmaconv.read(b"\1\x14\x34\0\x64\x44\0\x13\x33\0\x63\x43\0" + end)
    assert (game.status, len(game.moves)) == ("partial", 4)


def test_a_comment_stands_before_the_move_that_holds_it():
    [game] = sigmaconv.read(gam(comments={0: b"Start", 2: b"Open\rgame", 4: b"End"}), strict=True)
    assert game.comment == "Start"
    assert [move.comment for move in game.moves] == ["", "Open\ngame", "", "End"]


def test_the_comment_of_the_corpus_costs_no_move():
    [game] = sigmaconv.read(corpus("cases/unread/v2-comment.gam"), strict=True)
    assert (len(game.moves), game.moves[3].comment) == (8, "The Spanish game")
