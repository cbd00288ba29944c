"""Records whose sizes do not add up."""

import pytest

import sigmaconv
from tests.fixtures.games import codes, sans
from tests.fixtures.raw import overwritten
from tests.fixtures.v5 import OPEN_GAME_SAN, block, collection, note, record, set_up, tagged
from tests.formats.v5.reading import comments, only

NOTES = note(1, "one"), note(2, "two")
WHOLE = record("Tal", *NOTES)
BLACK_AT, MOVES_AT, ANNOTATIONS_AT = 7, 16, 24
TEXTS = {1: "one", 2: "two"}
STRANDED = {0: "(at ply 1:) one\n\n(at ply 2:) two"}


def test_no_wrong_size_of_the_info_block_costs_a_tag_move_or_comment():
    for size in set(range(len(WHOLE) + 2)) - {MOVES_AT}:
        game = only(overwritten(WHOLE, 0, size.to_bytes(2)))
        assert (game.black, sans(game), comments(game)) == ("Smyslov", OPEN_GAME_SAN, TEXTS), size
        assert codes(game) == ["damaged_tags"]


def test_no_wrong_size_of_the_annotation_block_costs_a_comment():
    for size in set(range(20)) - {len(WHOLE) - ANNOTATIONS_AT}:
        game = only(overwritten(WHOLE, ANNOTATIONS_AT, size.to_bytes(2)))
        assert (comments(game), codes(game)) == (TEXTS, ["bad_size"]), size


def test_a_record_without_tags_is_repaired_too():
    game = only(tagged() + b"\x77\x77" + b"".join(NOTES))
    assert (sans(game), comments(game)) == (OPEN_GAME_SAN, TEXTS)


def test_a_size_that_ends_inside_the_set_up_costs_nothing():
    bare = set_up("0001 08 04 74 00 00")
    game = only(overwritten(bare, 7, b"\0\6") + block(note(0, "Drawn")))
    assert (game.fen, game.comment) == ("4k3/8/8/8/8/8/8/4K3 w - - 0 1", "Drawn")


def test_a_move_block_that_is_too_short_gives_the_moves_that_it_has():
    game = only(overwritten(record("Tal"), MOVES_AT, b"\0\6"))
    assert (sans(game), codes(game)) == (["e4", "e5"], ["bad_size", "bad_move"])
    assert "ply 3 is missing" in game.problems[1].message


def test_comments_outlive_a_destroyed_move_block():
    game = only(overwritten(WHOLE, MOVES_AT, bytes(4)))
    assert (game.black, game.moves, comments(game)) == ("Smyslov", (), STRANDED)
    assert codes(game) == ["no_moves"]


def test_a_hole_from_a_tag_to_the_annotations_spares_what_is_on_either_side():
    game = only(overwritten(WHOLE, BLACK_AT + 5, bytes(14)))
    assert (game.white, game.black, comments(game)) == ("Tal", "Smy[4 bytes lost]", STRANDED)


def test_a_hole_over_the_size_of_the_annotation_block_spares_the_later_comments():
    game = only(overwritten(WHOLE, ANNOTATIONS_AT, b"\xf6" * 8))
    assert (sans(game), comments(game)) == (OPEN_GAME_SAN, {2: "two"})


def test_damaged_comments_are_kept_although_the_size_of_their_block_is_wrong():
    damaged = record("Tal", NOTES[0], b"\xf6" * 8, NOTES[1])
    assert comments(only(overwritten(damaged, ANNOTATIONS_AT, b"\0\5"))) == TEXTS


def test_an_annotation_block_with_nothing_in_it_is_a_loss():
    assert codes(only(record("Tal") + block(b""))) == ["bad_size"]


@pytest.mark.parametrize("kept", range(MOVES_AT + 4, ANNOTATIONS_AT + 3))
def test_a_cut_invents_no_move_and_no_other_damage(kept):
    game = only(WHOLE, missing=len(WHOLE) - kept)
    # The four moves end at bits 6, 12, 19 and 26.
    plies = sum(end <= 8 * (kept - MOVES_AT - 4) for end in (6, 12, 19, 26))
    assert (game.black, sans(game)) == ("Smyslov", OPEN_GAME_SAN[:plies])
    assert set(codes(game)) - {"bad_move"} == {"cut_off"}


def test_a_game_is_picked_by_its_tags_whole_or_damaged():
    damaged = overwritten(WHOLE, ANNOTATIONS_AT, b"\x77")
    book = sigmaconv.read(collection(record("Euwe"), WHOLE, damaged))
    assert [(game.number, comments(game)) for game in book.select(player="tal")] == [
        (2, TEXTS),
        (3, TEXTS),
    ]


def test_a_repaired_record_without_comments_has_no_further_loss():
    game = only(overwritten(record("Tal"), 0, b"\x77"))
    assert (sans(game), codes(game)) == (OPEN_GAME_SAN, ["damaged_tags"])


def test_tags_outlive_their_size_and_the_moves_together():
    game = only(overwritten(overwritten(WHOLE, 0, bytes(2)), MOVES_AT, bytes(8)))
    assert (game.white, game.black, comments(game)) == ("Tal", "Smyslov", STRANDED)
