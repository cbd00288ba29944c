from xml.etree import ElementTree

import chess
import pytest

from sigmaconv.exporters.book import boards
from sigmaconv.exporters.book.replay import steps
from tests.fixtures.games import game_of
from tests.fixtures.pages import ROOK_ENDING


@pytest.mark.parametrize(("flip", "corner"), [(False, ("0", "315")), (True, ("315", "0"))])
def test_a1_is_at_the_bottom_left_unless_flipped(flip, corner):
    picture = ElementTree.fromstring(boards.picture(ROOK_ENDING, flip=flip))
    rook = picture.find("{*}use[@href='#white-rook']")
    assert (rook.get("x"), rook.get("y")) == corner


def test_a_picture_defines_what_it_uses_and_no_more():
    picture = ElementTree.fromstring(boards.picture(ROOK_ENDING, flip=False))
    defined = {f"#{each.get('id')}" for each in picture.find("{*}defs")}
    assert defined == {use.get("href") for use in picture.findall("{*}use")}


def test_the_fullest_picture_is_small_and_credits_the_pieces():
    picture = boards.picture(chess.STARTING_FEN, flip=False)
    assert len(picture) < 11_000
    assert "Burnett" in picture


def test_a_text_board_is_python_chess_own_with_coordinates():
    *rows, files = boards.as_text(ROOK_ENDING, flip=False).split("\n")
    assert "\n".join(row[3:] for row in rows) == str(chess.Board(ROOK_ENDING))
    assert (rows[0][0], files) == ("8", "   a b c d e f g h")


def test_a_flipped_text_board_is_turned_right_round():
    lines = boards.as_text(ROOK_ENDING, flip=True).split("\n")
    assert (lines[0], lines[-1]) == ("1  . . . . . . . R", "   h g f e d c b a")


def test_a_board_in_words_names_every_piece():
    expected = "Chess board. White: king e5, rook a1. Black: king f7."
    assert boards.in_words(ROOK_ENDING) == expected


def test_steps_spell_out_castling_en_passant_and_promotion():
    game = game_of("O-O d5 exd6 Kd7 bxa8=N", fen="r3k3/1P1p4/8/4P3/8/8/8/4K2R w K - 0 1")
    assert steps(game).split() == [
        "Ke1Rh1Pe5Pb7pd7ra8ke8",
        "-e1Rf1Kg1-h1",
        "pd5-d7",
        "-d5-e5Pd6",
        "kd7-e8",
        "-b7Na8",
    ]
