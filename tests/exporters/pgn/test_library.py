"""An opening library as PGN."""

import json
from pathlib import Path

import pytest

import sigmaconv
from sigmaconv.formats.openings.zobrist import hash_of
from tests.fixtures.containers import zip_of
from tests.fixtures.openings import LIBRARY, TREE, after, hashed, movetext
from tests.fixtures.v5 import collection, record
from tests.programs import python_chess


def test_pgn_expands_each_position_once_and_remarks_on_transpositions_and_cycles():
    text = movetext(
        hashed("Nf3 d5 d4 e6", "d4 d5 Nf3", "Nf3 Nf6 Ng1 Ng8", notes={"d4": b"{Solid}"})
    )
    assert text.startswith(
        "{Mine} 1. Nf3 $14 ( 1. d4 $14 {ECO A00 (Solid)} 1... d5 $14 "
        "2. Nf3 $14 {Transposes to 1. Nf3 d5 2. d4} )"
    )
    assert "2... Ng8 $14 {Returns to the start position.}" in text
    assert text.count("e6") == 1


def test_unreached_entries_are_a_loss_in_pgn_and_kept_in_json(run):
    pgn, as_json = run("-", input=LIBRARY), run("-", "--to", "json", input=LIBRARY)
    assert (pgn.exit_code, as_json.exit_code) == (3, 0)
    assert all("1 entry could not be reached" in result.stderr for result in (pgn, as_json))
    stray = {
        "turn": "black",
        "hash": hash_of(after("a3 a6 b3")),
        "verdict": 3,
        "eco": "",
        "comment": "",
    }
    assert json.loads(as_json.stdout)["unreached"] == [stray]


def test_a_library_among_games_follows_them_in_pgn_and_is_a_loss_elsewhere(run):
    Path("x.zip").write_bytes(zip_of({"a": TREE, "b": collection(record())}))
    assert [game.headers["Event"] for game in python_chess(run("x.zip").stdout)] == ["?", "a"]
    assert run("x.zip", "--to", "json").exit_code == 3


def test_a_tree_keeps_its_notes_and_what_follows_a_move_not_to_be_played():
    assert movetext(TREE) == (
        "1. e4 ( 1. d4 {Sigma does not play this move.} 1... d5 ) 1... e5 {ECO C20 Open} *"
    )


@pytest.mark.parametrize("data", [hashed("e4 e5", version=5), TREE], ids=["lb5", "lbx"])
def test_a_library_before_version_6_has_no_evaluations_however_often_it_goes_through_json(data):
    for _ in range(3):
        library = sigmaconv.read_library(data)
        assert "$" not in sigmaconv.dumps(library) + str(library.to_chess())
        data = sigmaconv.dumps(library, "json").encode()


def test_verdict_1_of_version_6_means_equal():
    as_json = sigmaconv.dumps(sigmaconv.read_library(hashed("e4")), "json")
    assert (
        movetext(as_json.replace('"verdict": 3', '"verdict": 1').encode()) == "{Mine} 1. e4 $10 *"
    )
