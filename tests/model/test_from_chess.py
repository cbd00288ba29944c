import warnings
from dataclasses import replace

import pytest

import sigmaconv
from sigmaconv import Collection, Game, Move, SigmaWarning
from tests.fixtures.games import TUTORIAL, sans
from tests.programs import python_chess


def test_a_game_of_python_chess_keeps_its_tags_moves_comments_and_glyphs():
    [theirs] = python_chess(
        '[White "Tal"]\n[WhiteElo "2700"]\n[Date "1959.??.??"]\n\n{Hi} 1. e4! {Best} c5 1-0'
    )
    with warnings.catch_warnings(action="error"):
        game = Game.from_chess(theirs)
    moves = Move("e2e4", "e4", 1, "Best"), Move("c7c5", "c5")
    assert game == Game(
        white="Tal", white_elo=2700, date="1959.??.??", result="1-0", comment="Hi", moves=moves
    )
    assert game.year == 1959


def test_every_game_of_the_tutorial_comes_back_from_python_chess():
    for game in sigmaconv.read(TUTORIAL):
        assert replace(Game.from_chess(game.to_chess()), number=game.number) == game


def test_what_has_no_place_is_named():
    [theirs] = python_chess('[TimeControl "60"]\n\n1. e4 $14 (1. d4) *')
    with pytest.warns(SigmaWarning, match=r"the tag TimeControl, the NAG \$14, its variations"):
        Game.from_chess(theirs)


def test_a_move_needs_only_its_squares():
    game = Game(moves=(Move("e2e4"), Move("g8f6")))
    assert sans(Collection([game])[0]) == ["e4", "Nf6"]
    assert "1. e4 Nf6" in sigmaconv.dumps(game)
    assert "Nf6" in game._repr_html_()
    assert "Nf6" in game.play()._repr_html_()


@pytest.mark.parametrize(
    "comment", ["[DIAGRAM]", "Look:\n[DIAGRAM]\n\nNice.", "[DIAGRAM]\n[DIAGRAM]"]
)
def test_a_diagram_comes_back_from_our_pgn(comment):
    [theirs] = python_chess(sigmaconv.dumps(Game(moves=(Move("e2e4", comment=comment),))))
    assert Game.from_chess(theirs).moves[0].comment == comment


def test_a_diagram_mark_within_a_line_gets_its_own_and_commands_stay():
    [theirs] = python_chess("1. e4 {Best. [#] See? [%clk 0:01:00]} *")
    assert Game.from_chess(theirs).moves[0].comment == "Best.\n[DIAGRAM]\nSee? [%clk 0:01:00]"
