"""The info block: its fields, whole and damaged."""

import pytest

import sigmaconv
from tests.fixtures.games import codes, sans
from tests.fixtures.v5 import OPEN_GAME_SAN, collection, field, record


def only(data):
    [game] = sigmaconv.read(collection(data))
    return game


@pytest.mark.parametrize("fill", [b"\x00", b"\xe5", b"\xf6", b"\xff"])
def test_a_field_whose_last_byte_opens_a_hole_is_dropped(fill):
    # What is left of the rating 2700, which is 0a8c, would read as another.
    game = only(record(fields=field(8, b"\x0a" + fill) + fill * 4 + field(12, "Keres")))
    assert (game.white_elo, game.annotator, codes(game)) == (None, "Keres", ["damaged_tags"])
    assert sans(game) == OPEN_GAME_SAN
