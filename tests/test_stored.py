"""What earlier releases wrote must open, whole. The files in `stored` are never regenerated."""

import pytest

import sigmaconv
from tests.corpus import ROOT
from tests.fixtures.games import sans
from tests.fixtures.v5 import OPEN_GAME_SAN

STORED = ROOT / "tests" / "stored"


@pytest.mark.parametrize("extension", ["json", "jsonl", "gc5"])
def test_a_collection_of_schema_1(extension):
    book = sigmaconv.read(STORED / f"collection-1.{extension}")
    game = book[0]
    assert (book.title, game.white, game.white_elo, game.result) == ("Mine", "Søren", 2000, "1-0")
    assert (game.heading, game.heading_type, game.page_break) == ("One", "chapter", True)
    assert (game.comment, game.nag, sans(game)) == ("Start", 1, OPEN_GAME_SAN)
    assert (game.moves[1].nag, game.moves[1].comment) == (5, "Reply\n[DIAGRAM]")
    others = [] if extension == "gc5" else [("partial", False), ("lost", False), ("ok", True)]
    assert [(game.status, game.deleted) for game in book[1:]] == others


def test_a_library_of_schema_1():
    library = sigmaconv.read_library(STORED / "library-1.json")
    notes = [(p.verdict, p.eco, p.comment) for p in library.positions if p.comment]
    assert (library.description, notes, len(library.unreached)) == (
        "Mine",
        [(3, "A00", "{Solid}")],
        1,
    )
    assert [move.san for move in library.positions[0].moves] == ["Nf3", "d4"]
