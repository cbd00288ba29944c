"""A collection's header, and where a collection or a single game ends."""

import pytest

import sigmaconv
from tests.fixtures.games import codes, sans
from tests.fixtures.raw import overwritten
from tests.fixtures.v5 import OPEN_GAME_SAN, block, collection, field, note, record, tagged
from tests.formats.v5.reading import comments

MAP_START, MAP_END, RECORDS_START, RECORDS_END, FILE_SIZE = range(1140, 1160, 4)
BOOK = collection(record("A"), record("Deleted"), record("C"), listed=[2, 0])
LISTED = [("C", "ok"), ("A", "ok")]


def with_number(data, offset, number):
    return overwritten(data, offset, number.to_bytes(4))


def whites(book):
    return [(game.white, game.status) for game in book]


@pytest.mark.parametrize("offset", [MAP_START, MAP_END, RECORDS_END, FILE_SIZE])
def test_one_wrong_offset_does_not_cost_the_map(offset):
    book = sigmaconv.read(with_number(BOOK, offset, 7))
    assert (whites(book), codes(book)) == (LISTED, ["bad_offsets"])


def test_a_wrong_version_number_is_reported_and_costs_no_game():
    book = sigmaconv.read(overwritten(BOOK, 0, b"\x77"))
    assert (whites(book), codes(book)) == (LISTED, ["damaged_header"])


def test_a_game_that_the_map_lists_past_the_headers_end_is_read():
    data = with_number(with_number(BOOK, RECORDS_END, 1200), FILE_SIZE, 1200)
    book = sigmaconv.read(data)
    assert (whites(book), codes(book)) == (LISTED, [])


def test_a_header_in_the_leftovers_of_a_collection_does_not_end_it():
    data = collection(record("A"), collection(), record("C"), listed=[2, 0]) + bytes(9)
    assert whites(sigmaconv.read(data, strict=True)) == LISTED


@pytest.mark.parametrize(("missing", "said"), [(1, "1 game"), (22, "1 game"), (51, "2 games")])
def test_a_collection_that_is_cut_off_says_how_many_games_that_touches(missing, said):
    [problem] = (p for p in sigmaconv.read(BOOK[:-missing]).problems if p.code == "truncated")
    assert problem.message.startswith(f"the file is {missing} byte")
    assert problem.message.endswith(f"which touches {said}")


def test_a_cut_that_touches_no_listed_game_is_no_loss():
    book = sigmaconv.read(collection(record("A"), bytes(9), listed=[0])[:-9], strict=True)
    assert (whites(book), codes(book)) == ([("A", "ok")], ["truncated"])


def test_a_map_that_is_cut_off_lists_no_game():
    book = sigmaconv.read(BOOK[:1170])
    assert (whites(book), codes(book)) == ([], ["no_map"])


def test_a_collection_that_is_cut_off_in_its_header_is_named():
    with pytest.raises(sigmaconv.SigmaError, match="cut off after 100 bytes, before any game"):
        sigmaconv.read(BOOK[:100])


@pytest.mark.parametrize(
    "fields", [[], [field(2, "Keres"), field(1, "Tal")]], ids=["no tags", "tags out of order"]
)
def test_a_single_game_without_sound_tags_is_known_by_its_moves(fields):
    data = tagged(*fields)
    [game] = sigmaconv.read(data, strict=True)
    assert sans(game) == OPEN_GAME_SAN
    with pytest.raises(sigmaconv.SigmaError, match="not a Sigma Chess file"):
        sigmaconv.read(data[:-2] + b"\x00\x80")  # Ply 3 is not legal.


@pytest.mark.parametrize("size", [b"\0\0", b"\0\5", b"\x77\x77"])
def test_a_single_games_comments_outlive_the_size_of_their_block(size):
    [game] = sigmaconv.read(overwritten(record("Tal", note(1, "one"), note(2, "two")), 24, size))
    assert (sans(game), comments(game)) == (OPEN_GAME_SAN, {1: "one", 2: "two"})


def test_a_single_games_later_comments_outlive_a_hole_over_the_first():
    data = record("Tal", note(1, "one"), note(2, "two"))
    [game] = sigmaconv.read(overwritten(data, 24, bytes(9)))
    assert (comments(game), game.status) == ({2: "two"}, "partial")


def test_a_single_game_keeps_its_comments_when_its_move_block_is_destroyed():
    [game] = sigmaconv.read(overwritten(record("Tal", note(1, "one")), 16, b"\xf6" * 4))
    assert (game.white, comments(game)) == ("Tal", {0: "(at ply 1:) one"})


def test_a_single_game_that_is_cut_off_in_a_tag_has_the_gap_marked():
    [game] = sigmaconv.read(record("Botvinnik")[:18])
    assert (game.white, game.black, codes(game)[0]) == ("Botvinnik", "Smy[4 bytes lost]", "cut_off")


def test_a_padded_game_without_tags_needs_six_plies():
    six_plies = block(b"") + block(bytes.fromhex("0006 c516f29c20"))  # Then 3. a3 a6.
    [game] = sigmaconv.read(six_plies + bytes(9))
    assert (sans(game), game.status) == ([*OPEN_GAME_SAN, "a3", "a6"], "ok")
    with pytest.raises(sigmaconv.SigmaError, match="not a Sigma Chess file"):
        sigmaconv.read(tagged() + bytes(9))


def test_the_version_number_alone_makes_no_collection():
    with pytest.raises(sigmaconv.SigmaError, match="not a Sigma Chess file"):
        sigmaconv.read(b"\5\0" + b"\x99\1" * 1000)
