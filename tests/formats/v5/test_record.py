import pytest

import sigmaconv
from sigmaconv import Game
from tests.fixtures.games import codes, sans
from tests.fixtures.raw import overwritten
from tests.fixtures.v5 import OPEN_GAME, OPEN_GAME_SAN, block, collection, field, note, record
from tests.formats.v5.reading import only

# docs/format.md's example, without its text.
THE_ROOK = bytes.fromhex("0010 1c0303 a00b0b54686520526f6f6b 0010 8007 000308 4465 018000 73994dee")


def test_the_documented_record_decodes():
    [game] = sigmaconv.read(THE_ROOK)
    assert (game.heading, game.heading_type, game.include_info) == ("The Rook", "section", False)
    assert (game.fen, game.result) == ("8/5k2/8/4K3/8/8/8/R7 w - - 0 3", "1-0")
    assert sans(game) == ["Rg1", "Ke7", "Rg7+", "Ke8", "Kd6", "Kd8", "Rg8#"]


def test_text_is_mac_roman_with_any_line_end():
    game = only(record("Søren", note(0, "a\rb\nc\r\nd"), note(2, "“e”", glyph=5)))
    assert (game.white, game.comment) == ("Søren", "a\nb\nc\nd")
    assert (game.moves[1].nag, game.moves[1].comment) == (5, "“e”")


def test_the_map_gives_the_order():
    book = sigmaconv.read(collection(record("A"), record("B"), listed=[1, 0]))
    assert [(game.number, game.white) for game in book] == [(1, "B"), (2, "A")]


def test_leftover_memory_after_a_title_is_never_shown():
    assert sigmaconv.read(collection(record(), title="Mine\0secret")).title == "Mine"


def test_nor_is_it_shown_when_filler_took_the_end_of_the_title():
    book = sigmaconv.read(collection(record(), title=b"Mi" + b"\xf6" * 9 + b"secret"))
    assert (book.title, codes(book)) == ("Mi[9 bytes lost]", ["damaged_header"])


def test_an_unknown_tag_is_skipped_with_a_warning_that_quotes_it():
    game = only(record(fields=field(11, "Ruy Lopez") + field(12, "Keres")))
    assert (game.status, game.annotator, codes(game)) == ("ok", "Keres", ["unknown_tag"])
    assert "Ruy Lopez" in game.problems[0].message


def test_a_missing_king_is_kept_with_a_warning():
    game = only(THE_ROOK[:16] + block(bytes.fromhex("8000 000308 44ff 018000")))
    assert (game.fen, codes(game)) == ("8/8/8/4K3/8/8/8/R7 w - - 0 3", ["impossible_position"])


@pytest.mark.parametrize("data", [record(), record("A", note(1, "b")), collection(record())])
@pytest.mark.parametrize("padding", [bytes(100), b"\x1a" * 100])
def test_trailing_padding_is_harmless(data, padding):
    assert sigmaconv.read(data + padding, strict=True) == sigmaconv.read(data)


class TestDamageInsideARecord:
    def test_moves_stop_at_the_first_illegal_one_and_later_comments_are_kept(self):
        notes = note(1, "First"), note(4, "Last\r[DIAGRAM]", glyph=1)
        game = only(record("Tal", *notes, bits=bytes.fromhex("c5100080")))
        assert (game.status, sans(game)) == ("partial", ["e4", "e5"])
        assert game.moves[1].comment == "(at ply 4:) ! Last\n[DIAGRAM] (position lost)"
        assert str(game.problems[0]) == (
            "game 1 (Tal - Smyslov): ply 3 is not legal: the rook on a1 would go nowhere; "
            "kept the 2 plies before it"
        )

    @pytest.mark.parametrize("bits", [OPEN_GAME + b"\x55", OPEN_GAME[:-1] + b"\x81"])
    def test_the_bits_must_end_where_their_block_does(self, bits):
        game = only(record(bits=bits))
        assert (sans(game), codes(game)) == (OPEN_GAME_SAN, ["bad_move"])

    @pytest.mark.parametrize("filler", [bytes(16), b"\xf6" * 16, b"-=[BAD SECTOR]=-"])
    def test_filler_in_text_is_marked(self, filler):
        game = only(record(b"T" + filler, note(1, b"a" + filler + b"z")))
        assert (game.white, game.moves[0].comment) == ("T[16 bytes lost]", "a[16 bytes lost]z")
        assert codes(game) == ["text_gap", "text_gap"]

    @pytest.mark.parametrize(
        ("notes", "code"),
        [
            ([note(3, "one"), note(2, "two")], "bad_ply"),
            ([note(2, "two"), note(9, "one")], "bad_ply"),
            ([note(1, "one", glyph=9), note(2, "two")], "bad_glyph"),
            ([b"\x3f\x01\x00\x03one", note(2, "two")], "damaged_comments"),
            ([b"\x40\x01\x00\x08one", note(2, "two")], "damaged_comments"),
        ],
    )
    def test_a_bad_entry_costs_no_text(self, notes, code):
        game = only(record("Tal", *notes))
        assert (codes(game), game.moves[1].comment) == ([code], "two")
        assert any("one" in move.comment for move in game.moves)

    @pytest.mark.parametrize("at", [0, 1, 17, 24, 25])
    def test_a_wrong_block_size_costs_nothing_else(self, at):
        game = only(overwritten(record("Tal", note(2, "two")), at, b"\x77"))
        assert (game.status, game.white, sans(game)) == ("partial", "Tal", OPEN_GAME_SAN)
        assert game.moves[1].comment == "two"

    def test_destroyed_tags_cost_no_moves(self):
        game = only(overwritten(record("Tal"), 0, bytes(7)))
        assert (game.white, game.black, sans(game)) == ("", "Smyslov", OPEN_GAME_SAN)

    def test_a_destroyed_set_up_invents_no_position(self):
        game = only(overwritten(THE_ROOK, 22, b"\x77") + block(note(0, "[DIAGRAM]")))
        assert (game.fen, game.moves, game.comment) == (None, (), "[DIAGRAM] (position lost)")

    def test_a_destroyed_record_keeps_its_place(self):
        book = sigmaconv.read(collection(record("A"), bytes(30), record("C")))
        assert (book[1], book[2].number) == (Game(number=2, status="lost"), 3)

    def test_a_single_game_that_is_cut_off_gives_what_there_is(self):
        whole = record("Botvinnik", note(4, "The end of it"))
        for size in range(14, len(whole)):
            [game] = sigmaconv.read(whole[:size])
            assert game.white == "Botvinnik"
            assert game.status == "partial" or whole[:size].rstrip(b"\0") == record("Botvinnik")
        assert game.moves[3].comment == "The end of i[1 byte lost]"
