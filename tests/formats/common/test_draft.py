import pytest

import sigmaconv
from tests.corpus import corpus
from tests.fixtures.games import codes
from tests.fixtures.v5 import collection, note, record


@pytest.mark.parametrize(
    ("glyphs", "text", "status", "found", "kept"),
    [
        ([9, 1, 200, 0], "Kept", "ok", ["stray_glyphs"], [None] * 4),
        ([1, 2, 9, 3], "Kept", "partial", ["bad_glyph"], [1, 2, None, 3]),
        ([1, 9, 9, 3], "Kept", "partial", ["bad_glyph"] * 2, [1, None, None, 3]),
        (
            [9, 9, 1],
            "K\0pt",
            "partial",
            ["bad_glyph", "text_gap", "bad_glyph"],
            [None, None, 1, None],
        ),
    ],
)
def test_glyphs_that_are_mostly_out_of_range_in_a_sound_record_are_leftover_memory(
    glyphs, text, status, found, kept
):
    notes = [note(ply, text if ply == 1 else None, glyph) for ply, glyph in enumerate(glyphs, 1)]
    [game] = sigmaconv.read(collection(record("Tal", *notes)))
    assert (game.status, codes(game), [move.nag for move in game.moves]) == (status, found, kept)
    assert game.moves[0].comment.endswith("pt")


@pytest.mark.parametrize("name", ["stray-glyph.gc5", "stray-glyph-few-tags.gm5"])
def test_the_corpus_with_stray_glyphs_loses_nothing(name):
    [game] = sigmaconv.read(corpus("cases/text") / name, strict=True)
    assert (game.status, codes(game)) == ("ok", ["stray_glyphs"])
