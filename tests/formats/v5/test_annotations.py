"""The annotation block: where reading goes on after damage."""

import pytest

from tests.fixtures.games import codes
from tests.fixtures.v5 import note, record
from tests.formats.v5.reading import comments, only

HOLE = b"\xf6" * 8


@pytest.mark.parametrize("hole", [b"\xf6", HOLE])
def test_reading_goes_on_at_the_next_sound_annotation(hole):
    game = only(record("Tal", hole, note(3, glyph=2), note(4, "Last")))
    assert (game.moves[2].nag, comments(game)) == (2, {4: "Last"})
    assert codes(game) == ["damaged_comments"]


def test_a_comment_on_the_last_ply_is_found_between_two_holes():
    game = only(record("Tal", HOLE, note(4, "Last"), HOLE))
    assert comments(game) == {4: "Last"}


@pytest.mark.parametrize(
    "lookalike",
    [
        pytest.param(note(5, glyph=1), id="past the last ply"),
        pytest.param(note(1, glyph=9), id="an unknown glyph"),
        pytest.param(note(1, "a\x01"), id="a control character"),
        pytest.param(note(1, glyph=1) + b"..", id="followed by no other"),
        pytest.param(b"\x40\x01\x00\x60....", id="longer than the block"),
    ],
)
def test_debris_that_looks_like_an_annotation_is_not_taken_for_one(lookalike):
    game = only(record("Tal", HOLE, lookalike, note(2, "two")))
    assert (comments(game), game.moves[0].nag) == ({2: "two"}, None)
    assert codes(game) == ["damaged_comments"]


def test_a_head_that_overlaps_a_sound_annotation_gives_no_glyph():
    game = only(record("Tal", b"\xc0\x01\x03", note(2, "two")))
    assert (comments(game), game.moves[0].nag) == ({2: "two"}, None)


def test_words_beyond_a_length_that_is_too_small_are_kept():
    game = only(record("Tal", note(1, "one") + b"and more", note(2, "two")))
    assert comments(game) == {1: "one", 2: "two", 4: "(at an unknown ply:) and more"}


@pytest.mark.parametrize("ply", [4, 9], ids=["the last", "past the end"])
def test_one_wrong_ply_is_one_loss(ply):
    game = only(record("Tal", note(ply, "one"), note(2, "two")))
    assert (comments(game)[2], codes(game)) == ("two", ["bad_ply"])
