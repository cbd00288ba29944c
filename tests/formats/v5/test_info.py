"""The info block: its fields, whole and damaged."""

import pytest

from tests.fixtures.games import codes, sans
from tests.fixtures.v5 import OPEN_GAME_SAN, field, record, tagged
from tests.formats.v5.reading import only


@pytest.mark.parametrize("fill", [b"\x00", b"\xe5", b"\xf6", b"\xff"])
def test_a_field_whose_last_byte_opens_a_hole_is_dropped(fill):
    # What is left of the rating 2700, which is 0a8c, would read as another.
    game = only(record(fields=field(8, b"\x0a" + fill) + fill * 4 + field(12, "Keres")))
    assert (game.white_elo, game.annotator, codes(game)) == (None, "Keres", ["damaged_tags"])
    assert sans(game) == OPEN_GAME_SAN


def test_a_hole_that_takes_only_the_last_byte_and_the_next_head_is_seen():
    game = only(tagged(field(8, b"\x0a\xf6"), b"\xf6\xf6Keres"))
    assert (game.white_elo, codes(game)) == (None, ["damaged_tags"])


@pytest.mark.parametrize(
    ("stored", "rating"), [("0a8c", 2700), ("0a00", 2560), ("09f6", 2550), ("ffff", None)]
)
def test_a_rating_may_end_in_a_byte_that_filler_has(stored, rating):
    game = only(record(fields=field(8, bytes.fromhex(stored)) + field(9, bytes.fromhex(stored))))
    assert (game.white_elo, game.black_elo, codes(game)) == (rating, rating, [])


def test_a_field_that_ends_like_the_head_of_the_next_is_kept():
    game = only(tagged(field(9, b"\x0a\x30"), field(12, "x" * 46)))  # That head is 3030.
    assert (game.black_elo, codes(game)) == (2608, [])


def test_an_empty_field_is_no_damage():
    game = only(tagged(field(1, ""), field(2, "Keres")))
    assert (game.white, game.black, codes(game)) == ("", "Keres", [])


def test_fields_out_of_order_are_all_kept():
    game = only(tagged(field(8, b"\x0a\x8c"), field(2, "Keres"), field(1, "Tal")))
    assert (game.white, game.black, game.white_elo, codes(game)) == ("Tal", "Keres", 2700, [])


@pytest.mark.parametrize("repeats", [[2], [1], [1, 2]])
def test_a_repeated_field_does_not_replace_the_first(repeats):
    game = only(record("Tal", fields=b"".join(field(tag, "Euwe") for tag in repeats)))
    assert (game.white, game.black) == ("Tal", "Smyslov")
    assert codes(game) == ["damaged_tags"] * len(repeats)
    assert "Euwe" in game.problems[0].message


@pytest.mark.parametrize("bad", [field(7, b"\x09"), field(8, b"\x0a"), field(40, b"")])
def test_a_value_that_makes_no_sense_is_a_loss(bad):
    game = only(record(fields=bad))
    assert (game.result, game.white_elo, codes(game)) == ("*", None, ["damaged_tags"])


@pytest.mark.parametrize(
    "debris",
    [
        pytest.param(b"\xf6", id="one byte"),
        pytest.param(field(0, "Euwe"), id="tag 0"),
        pytest.param(b"\x04\x01", id="a size smaller than its head"),
        pytest.param(b"\xf6" + field(3, "Euwe"), id="a tag out of order"),
        pytest.param(b"\xf6" + field(2, "Euwe"), id="a tag twice"),
        pytest.param(b"\xf6" + field(1, "Eu\x01e"), id="a control character"),
        pytest.param(b"\xf6" + field(1, b"Eu" + b"\xf6" * 8), id="filler"),
    ],
)
def test_after_damage_only_fields_as_sigma_writes_them_are_believed(debris):
    game = only(tagged(debris, field(2, "Keres")))
    assert (game.white, game.black, game.event) == ("", "Keres", "")
    assert codes(game) == ["damaged_tags"]


@pytest.mark.parametrize(
    ("left", "black"), [(1, ""), (2, "[7 bytes lost]"), (3, "S[6 bytes lost]")]
)
def test_a_field_that_is_cut_off_is_marked_if_its_head_is_whole(left, black):
    whole = record("Tal")
    game = only(whole, missing=len(whole) - whole.index(field(2, "Smyslov")) - left)
    assert (game.white, game.black, game.status) == ("Tal", black, "partial")


@pytest.mark.parametrize(
    ("flags", "layout"),
    [
        (0x00, ("none", False, True)),
        (0x01, ("game_no", False, True)),
        (0x06, ("chapter", True, True)),
        (0x0B, ("section", False, False)),
    ],
)
def test_each_flag_of_the_layout_is_read(flags, layout):
    game = only(tagged(field(40, bytes([flags]) + b"Pins")))
    assert (game.heading_type, game.page_break, game.include_info) == layout
    assert (game.heading, codes(game)) == ("Pins", [])


def test_each_tag_has_its_documented_number():
    texts = {1: "white", 2: "black", 3: "event", 4: "site", 5: "date", 6: "round"}
    texts |= {10: "eco", 12: "annotator"}
    game = only(tagged(*(field(tag, name) for tag, name in texts.items())))
    assert [getattr(game, name) for name in texts.values()] == list(texts.values())
