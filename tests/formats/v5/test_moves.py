"""The move block: its head, the set-up position, and holes in the moves."""

import pytest

from tests.fixtures.games import codes, sans
from tests.fixtures.raw import overwritten
from tests.fixtures.v5 import note, record, set_up
from tests.formats.v5.reading import only

MOVE_ONE = "0001"
NO_EN_PASSANT = "08"
KINGS_AT_HOME = "04 74"


def test_the_five_bits_before_the_blocks_size_are_ignored():
    plain = record("Tal", note(2, "two"))
    game = only(overwritten(plain, plain[1], b"\xf8"))
    assert (game, codes(game)) == (only(plain), [])


@pytest.mark.parametrize(
    ("black_first", "armies", "move", "fen", "san"),
    [
        (0, "10 44 10 43", "c0", "4k3/8/8/3pP3/8/8/8/4K3 w - d6 0 1", "exd6"),
        (1, "10 33 10 34", "60", "4k3/8/8/8/3Pp3/8/8/4K3 b - d3 0 1", "exd3"),
    ],
)
def test_the_en_passant_square_lies_behind_the_pawn_that_just_moved(
    black_first, armies, move, fen, san
):
    game = only(
        set_up(MOVE_ONE, "03", KINGS_AT_HOME, armies, move, plies=1, flags=black_first << 4)
    )
    assert (game.fen, sans(game), codes(game)) == (fen, [san], [])


@pytest.mark.parametrize(
    ("en_passant", "armies"),
    [
        pytest.param(NO_EN_PASSANT, "20 10 10 00", id="two pawns on a2"),
        pytest.param(NO_EN_PASSANT, "10 10 01 88", id="a pawn and a black rook on a2"),
        pytest.param(NO_EN_PASSANT, "10 18 00", id="a pawn off the board"),
        pytest.param("09", "00 00", id="no such file"),
    ],
)
def test_a_set_up_that_no_board_can_hold_is_destroyed(en_passant, armies):
    game = only(set_up(MOVE_ONE, en_passant, KINGS_AT_HOME, armies))
    assert (game.fen, game.status, codes(game)) == (None, "partial", ["bad_setup"])


def test_filler_is_not_replayed_even_where_it_spells_legal_moves():
    # Each zero would move both kings down a diagonal: 2. Kb6 Ke7 3. Kc5 Kf6, and so on.
    game = only(set_up(MOVE_ONE, NO_EN_PASSANT, "70 74 00 00", "47 00000000 47", plies=13))
    assert (sans(game), codes(game)) == (["Ka7", "Kd8"], ["bad_move"])


def test_a_set_up_that_runs_past_its_block_is_destroyed():
    game = only(set_up(MOVE_ONE, NO_EN_PASSANT, KINGS_AT_HOME, "88 10"))
    assert (game.fen, codes(game)) == (None, ["bad_setup"])


@pytest.mark.parametrize(("flags", "rights"), [(1, "K"), (2, "Q"), (4, "k"), (8, "q")])
def test_a_set_up_has_its_clocks_and_castling_rights(flags, rights):
    clocks = f"{99 << 9 | 300:04x}"
    game = only(set_up(clocks, NO_EN_PASSANT, KINGS_AT_HOME, "02 80 87 02 b8 bf", flags=flags))
    assert (game.fen, codes(game)) == (f"r3k2r/8/8/8/8/8/8/R3K2R w {rights} - 99 300", [])


@pytest.mark.parametrize(
    ("file", "armies", "fen"),
    [
        ("00", "10 41 10 40", "4k3/8/8/pP6/8/8/8/4K3 w - a6 0 1"),
        ("07", "10 46 10 47", "4k3/8/8/6Pp/8/8/8/4K3 w - h6 0 1"),
    ],
)
def test_the_en_passant_file_may_be_at_either_edge(file, armies, fen):
    assert only(set_up(MOVE_ONE, file, KINGS_AT_HOME, armies)).fen == fen
