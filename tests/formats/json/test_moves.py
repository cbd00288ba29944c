"""Moves in JSON give the same game, or the same message, by the bulk replay as on python-chess."""

import json
from unittest.mock import patch

import chess
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sigmaconv
from sigmaconv.formats.json import moves
from sigmaconv.moves import replay
from tests.fixtures.games import random_moves

SQUARES = st.sampled_from(chess.SQUARE_NAMES)
EDITS = {
    "uci": st.builds("{}{}{}".format, SQUARES, SQUARES, st.sampled_from(["", "", "q"])),
    "san": SQUARES | st.sampled_from(["", "O-O", "Nf3"]),
    "nag": st.integers(0, 2),
    "comment": st.just("a\r\nb"),
}


def outcome(games, threshold):
    with patch.object(replay, "BULK_FROM_PLIES", threshold):
        try:
            return list(sigmaconv.read(json.dumps({"games": games}).encode()))
        except sigmaconv.SigmaError as error:
            return str(error)


def as_json(played):
    return [{"uci": move.uci, "san": move.san} for move in played]


@given(st.integers(0, 10**6), st.integers(0, 19), st.fixed_dictionaries({}, optional=EDITS))
def test_an_edited_move_reads_the_same_by_either_path(seed, ply, edits):
    edited = as_json(random_moves(seed, 20))
    edited[ply % len(edited)] |= edits
    games = [{"moves": as_json(random_moves(seed, 20))}, {"moves": edited}]
    assert outcome(games, 0) == outcome(games, 10**9)


def test_legal_moves_with_or_without_their_san_need_no_python_chess(monkeypatch):
    monkeypatch.setattr(moves, "play", None)
    played = random_moves(0, 40)
    games = [{"moves": as_json(played)}, {"moves": [{"uci": move.uci} for move in played]}]
    assert [game.moves for game in outcome(games, 0)] == [played, played]


@pytest.mark.parametrize(
    ("second", "message"),
    [
        ('{"uci": "e2e4", "san": "", "san": ""}', ".san: is given twice"),
        ('{"uci": "e2e4", "san": null}', ".san: must be text, not null"),
        ('{"uci": "e2e4", "nag": 9}', ".nag: must be one of 1, 2, 3, 4, 5, 6"),
        ('{"uci": ["e2e4"]}', ".uci: must be text, not a list"),
        ('"e2e4"', ": must be an object, not text"),
    ],
)
def test_a_mistake_is_found_in_a_move_that_is_like_an_earlier_one(second, message):
    firsts = '{"uci": "e2e4"}', '{"uci": "e2e4", "san": ""}', second
    games = ", ".join(f'{{"moves": [{move}]}}' for move in firsts)
    with pytest.raises(sigmaconv.SigmaError) as raised:
        sigmaconv.read(f'{{"games": [{games}]}}'.encode())
    assert str(raised.value) == f"games[2].moves[0]{message}"
