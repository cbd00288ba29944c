"""A game of versions 3 and 4."""

import struct
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

import sigmaconv
from sigmaconv.formats.v4 import record
from sigmaconv.moves import replay
from tests.fixtures.games import codes, random_moves, sans
from tests.fixtures.raw import overwritten
from tests.fixtures.v2 import board
from tests.fixtures.v4 import entry, gmx, packet, string
from tests.fixtures.v5 import move_word


def test_a_version_4_game_has_its_tags_layout_glyphs_and_comments():
    layout = packet(b"cinf", string("Café") + struct.pack(">I", 0x26))
    notes = packet(b"gmfl", b"\0\2\x08\x0d"), packet(b"ann ", entry(0, "Own") + entry(2, "Odd"))
    [game] = sigmaconv.read(gmx("Tal", layout, *notes, comment="On the game"), strict=True)
    assert (game.white, game.white_elo, game.black_elo, game.result) == ("Tal", 2700, None, "1-0")
    assert (game.heading, game.heading_type, game.page_break, game.include_info) == (
        "Café",
        "section",
        True,
        False,
    )
    assert game.comment == "On the game\n\nOwn"
    assert [(m.san, m.nag, m.comment) for m in game.moves] == [("e4", None, ""), ("e5", 5, "Odd")]


def test_a_comment_may_have_a_table_of_line_starts_first():
    [game] = sigmaconv.read(
        gmx("Tal", packet(b"ann ", entry(1, "ab\rcd", b"\0\0\0\3"))), strict=True
    )
    assert game.moves[0].comment == "ab\ncd"


def test_a_promotion_has_its_piece_in_place_of_the_rank():
    start = struct.pack(">HHHhHH", 1, 0, 15, -1, 0, 9) + board(e1=6, h1=4, a7=1, h8=0x16, h7=0x11)
    [game] = sigmaconv.read(gmx(start=start, moves=[0x6020, 0x7766, 0x0406]), strict=True)
    assert (game.fen, sans(game)) == ("7k/P6p/8/8/8/8/8/4K2R w K - 0 9", ["a8=N", "Kg7", "O-O"])


def test_an_unknown_packet_is_skipped_with_a_warning():
    [game] = sigmaconv.read(gmx("Tal", packet(b"xtra", b"abc"), packet(b"ann ", entry(1, "Kept"))))
    assert (codes(game), game.moves[0].comment) == (["unknown_packet"], "Kept")


def test_bytes_after_a_whole_game_do_not_become_its_text():
    book = sigmaconv.read(gmx() + b"Dear John, this is private")
    assert (book, codes(book)) == (sigmaconv.read(gmx()), ["trailing_bytes"])


def test_an_illegal_move_ends_the_moves_but_not_the_comments():
    [game] = sigmaconv.read(gmx("Tal", packet(b"ann ", entry(2, "Late")), moves=[0x1434, 0x6434]))
    assert (game.status, sans(game), game.moves[0].comment) == (
        "partial",
        ["e4"],
        "(at ply 2:) Late",
    )


def test_nothing_is_read_from_a_repeated_packet_on_since_it_may_be_another_games():
    other = packet(b"MOVE", struct.pack(">3H", 0, 1, move_word("d2d4")))
    [game] = sigmaconv.read(gmx("Tal", other, packet(b"ann ", entry(1, "Secret"))))
    assert (sans(game), game.moves[0].comment) == (["e4", "e5"], "")
    assert (game.status, codes(game)) == ("partial", ["damaged_packet"])


@pytest.mark.parametrize("threshold", [0, 10**9], ids=["in bulk", "on python-chess"])
def test_moves_beyond_the_count_are_left_out_as_a_loss(threshold):
    data = gmx(moves=[move_word(uci) for uci in ("e2e4", "e7e5", "g1f3")])
    with patch.object(replay, "BULK_FROM_PLIES", threshold):
        [game] = sigmaconv.read(overwritten(data, data.index(b"MOVE") + 10, b"\0\2"))
    assert (sans(game), game.status, codes(game)) == (["e4", "e5"], "partial", ["bad_move"])


def read_with_threshold(words, threshold):
    with patch.object(replay, "BULK_FROM_PLIES", threshold):
        [game] = sigmaconv.read(gmx("Tal", packet(b"ann ", entry(9, "Here")), moves=words))
    return game, game.problems


@given(st.integers(0, 10**6), st.integers(0, 19), st.integers(0, 0xFFFF), st.booleans())
def test_a_changed_move_reads_the_same_in_bulk_as_on_python_chess(seed, ply, bits, only_target):
    words = [move_word(move.uci) for move in random_moves(seed, 20)]
    words[ply % len(words)] ^= bits & 0xFF if only_target else bits
    assert read_with_threshold(words, 0) == read_with_threshold(words, 10**9)


def test_legal_moves_need_no_python_chess_even_where_a_word_could_be_a_promotion(monkeypatch):
    monkeypatch.setattr(record, "play", None)
    moves = random_moves(1, 300)
    assert any(move.uci[4:] for move in moves)
    assert any(m.uci[1] + m.uci[3] in ("73", "74", "75", "76") for m in moves[::2])
    game, _ = read_with_threshold([move_word(move.uci) for move in moves], 0)
    assert sans(game) == [move.san for move in moves]
