"""A game of versions 3 and 4."""

import struct

import sigmaconv
from tests.fixtures.games import codes, sans
from tests.fixtures.v2 import board
from tests.fixtures.v4 import entry, gmx, packet, string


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
