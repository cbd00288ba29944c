"""Records that are found without a map, and where each ends."""

import pytest

import sigmaconv
from tests.fixtures.games import codes, sans
from tests.fixtures.v5 import OPEN_GAME_SAN, block, collection, note, record
from tests.formats.v5.reading import comments


def found_in(leftovers):
    """The games in the bytes that lie between two listed records."""
    data = collection(record("A"), leftovers, record("C"), listed=[0, 2])
    return list(sigmaconv.read(data, include_deleted=True))[2:]


@pytest.mark.parametrize(("plies", "bits", "games"), [(5, "c516f29c", 0), (6, "c516f29c20", 1)])
def test_a_record_without_tags_needs_six_plies(plies, bits, games):
    # The open game, then 3. a3 a6.
    assert len(found_in(block(b"") + block(plies.to_bytes(2) + bytes.fromhex(bits)))) == games


@pytest.mark.parametrize(
    "following",
    [
        pytest.param(block(note(5, "Other")), id="a ply past the game's end"),
        pytest.param(b"\0\5" + note(1, "Other"), id="an entry longer than its block"),
    ],
)
def test_what_cannot_be_a_records_annotation_block_is_left_out_of_it(following):
    [game] = found_in(record("B") + following)
    assert (sans(game), comments(game), codes(game)) == (OPEN_GAME_SAN, {}, [])


def test_a_comment_that_another_record_overwrote_ends_where_that_starts():
    [game] = found_in(record("B", note(1, "Kept" + "x" * 20))[:-20])
    assert (comments(game), game.status) == ({1: "Kept"}, "partial")


def test_a_comment_that_the_end_of_the_file_cut_off_is_marked():
    data = bytes(9) + record("A") + record("B", note(1, "Kept and lost"))[:-9]
    game = sigmaconv.read(data)[1]
    assert (comments(game), codes(game)[0]) == ({1: "Kept[9 bytes lost]"}, "cut_off")


def test_a_record_whose_last_byte_would_be_a_listed_records_first_is_not_found():
    ends_in_zero = record("B", bits=bytes.fromhex("c51800"), plies=3)
    assert [sans(game) for game in found_in(ends_in_zero)] == [["e4", "e5", "a3"]]
    assert found_in(ends_in_zero[:-1]) == []


def test_a_game_of_the_longest_move_codes_is_found():
    e3_e6, queens_out_and_back = "110000 010000", " 001110100 101111100 101110011 010111011"
    bits = int((e3_e6 + queens_out_and_back * 51).replace(" ", ""), 2).to_bytes(231)
    [game] = found_in(record("B", bits=bits, plies=206))
    assert sans(game) == ["e3", "e6", *["Qe2", "Qe7", "Qd1", "Qd8"] * 51]
