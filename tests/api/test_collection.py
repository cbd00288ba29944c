"""A collection as a lazy sequence of games."""

import pytest

import sigmaconv
from sigmaconv import Collection, Game, SigmaError, SigmaWarning
from sigmaconv.moves import replay
from tests.fixtures.games import TUTORIAL
from tests.fixtures.v5 import DAMAGED, collection, record


def test_asking_for_one_game_decodes_that_game_only(monkeypatch):
    decoded, decode = [], replay.decode
    monkeypatch.setattr(replay, "decode", lambda packed: decoded.append(packed) or decode(packed))
    book = sigmaconv.read(collection(*(record(f"P{n}") for n in range(500))))
    assert (len(book), book[-2].white, len(decoded)) == (500, "P498", 1)
    assert (len(book.select(player="p49", games="1-493")), len(decoded)) == (4, 1)


def test_a_collection_is_a_sequence_whose_slices_are_collections():
    book = Collection([Game(white=name) for name in "ABCD"], title="Four")
    assert [(game.number, game.white) for game in book[1::2]] == [(2, "B"), (4, "D")]
    assert [game.white for game in reversed(book)] == list("DCBA")
    assert (repr(book[:1]), repr(book[0])) == (
        "<Collection 'Four': 1 game>",
        "<Game 1 'A - ?': 0 plies>",
    )
    with pytest.raises(IndexError):
        book[4]


def test_notebooks_get_pages():
    book = sigmaconv.read(TUTORIAL)
    assert book.title in book._repr_html_()
    assert book[3].heading in book[3]._repr_html_()


def test_a_loss_warns_when_its_game_is_read_or_raises_if_strict():
    book, strict = sigmaconv.read(DAMAGED), sigmaconv.read(DAMAGED, strict=True)
    with pytest.warns(SigmaWarning, match=r"game 2 \(B - Smyslov\)") as caught:
        book[1]
    assert caught[0].filename == __file__
    assert strict[0].white == "A"
    with pytest.raises(SigmaError, match="game 2"):
        strict[1]
