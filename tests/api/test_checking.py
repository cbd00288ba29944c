"""Games that a user made or changed."""

from dataclasses import replace

import pytest

import sigmaconv
from sigmaconv import Collection, Game, Move, SigmaError
from tests.fixtures.games import game_of, sans
from tests.fixtures.v5 import record


@pytest.mark.parametrize(
    "game",
    [
        Game(fen="bad"),
        Game(result="draw"),
        Game(round=1),
        Game(white=None),
        Game(comment="\ud800"),
        Game(moves=(Move("e3e4", "e4"),)),
        Game(moves=(Move("e2e4", "e4", 14),)),
        "in.gc5",
        [Collection()],
    ],
    ids=range(9),
)
def test_games_that_a_user_made_are_checked(game):
    with pytest.raises(SigmaError, match=r"game 1\.|expected games"):
        sigmaconv.dumps(game, "json")


def test_any_true_value_for_publishing_reads_back():
    assert sigmaconv.read(sigmaconv.dumps(Collection(publishing=1), "json").encode()).publishing


def test_a_game_that_was_read_is_replayed_again_only_if_it_was_changed(monkeypatch):
    game = sigmaconv.read(record())[0]
    with pytest.raises(SigmaError, match="not a legal move"):
        sigmaconv.dumps(replace(game, moves=game.moves[1:]))
    monkeypatch.setattr("sigmaconv.formats.json.games.with_legal_moves", None)
    assert "Nc6" in sigmaconv.dumps([game])


def test_moves_of_a_single_game_survive_dumps():
    assert sans(sigmaconv.read(sigmaconv.dumps(game_of("d4 d5"), "json").encode())[0]) == [
        "d4",
        "d5",
    ]
