import sys

import pandas as pd
import pytest

import sigmaconv
from sigmaconv import Collection, Game
from tests.fixtures import codes, collection, game_of, record

BOOK = Collection(
    [
        game_of(
            "e4 c5 Nf3",
            white="Søren Ørsted",
            site="Café Régence",
            eco="B27",
            date="1990.01.02",
            result="1-0",
        ),
        game_of(
            "Nf3 c5 e4 d6",
            comments={2: "A “quiet”\nidea"},
            black="Weiß",
            eco="B50/12",
            date="3/4/1999",
            result="1/2-1/2",
        ),
        game_of("Kd7", "4k3/8/8/8/8/8/8/4K2R b K - 0 7", heading="Idée", date="98", white_elo=2000),
        Game(),
    ]
)
SICILIAN = "rnbqkbnr/pp1ppppp/8/2p5/4P3/5N2/PPPP1PPP/RNBQKB1R"


@pytest.mark.parametrize(
    ("filters", "numbers"),
    [
        ({"games": "1-2,4"}, [1, 2, 4]),
        ({"games": "3-"}, [3, 4]),
        ({"games": range(2, 4)}, [2, 3]),
        ({"player": "soren"}, [1]),
        ({"player": "WEISS"}, [2]),
        ({"event": "regence"}, [1]),
        ({"result": "1/2-1/2"}, [2]),
        ({"eco": "B20-B99"}, [1, 2]),
        ({"eco": "b5,C"}, [2]),
        ({"years": "1990-1998"}, [1]),
        ({"years": 1999}, [2]),
        ({"text": "ide"}, [2, 3]),
        ({"text": '"quiet" idea'}, [2]),
        ({"position": f"{SICILIAN} b KQkq - 1 2"}, [1, 2]),
        ({"position": f"{SICILIAN} w KQkq - 1 2"}, []),
        ({"position": "8/3k4/8/8/8/8/8/4K2R"}, [3]),
        ({"position": SICILIAN, "result": "1-0"}, [1]),
    ],
)
def test_select_keeps_the_games_that_pass_with_their_numbers(filters, numbers):
    assert [game.number for game in BOOK.select(**filters)] == numbers


@pytest.mark.parametrize(
    "filters",
    [
        {"games": "5-1"},
        {"years": "nineties"},
        {"eco": "Z1"},
        {"result": "2-0"},
        {"position": "8/8"},
        {"text": " "},
        {"colour": "w"},
    ],
)
def test_a_filter_that_makes_no_sense_is_named(filters):
    with pytest.raises(sigmaconv.SigmaError, match=r"nothing to search|" + next(iter(filters))):
        BOOK.select(**filters)


def test_a_damaged_game_that_might_have_matched_is_a_loss():
    book = sigmaconv.read(collection(record("Tal"), bytes(30)))
    assert (codes(book.select(player="tal")), codes(book.select(games=1))) == (["not_picked"], [])


def column(table, name):
    return [None if pd.isna(value) else value for value in table[name]]


def test_the_table_of_games():
    table = BOOK.to_dataframe()
    assert column(table, "year") == [1990, 1999, None, None]
    assert column(table, "score") == [1, 0.5, None, None]
    assert column(table, "plies") == [3, 4, 1, 0]
    assert column(table, "opening") == ["1. e4 c5 2. Nf3", "1. Nf3 c5 2. e4 d6", None, None]
    assert [str(table[name].dtype) for name in ("white_elo", "status", "deleted")] == [
        "Int64",
        "category",
        "bool",
    ]


def test_the_table_of_moves():
    table = BOOK.to_dataframe("moves", max_ply=2, fen=True)
    assert table[["game", "ply", "move_number", "color", "san"]].to_numpy().tolist() == [
        [1, 1, 1, "white", "e4"],
        [1, 2, 1, "black", "c5"],
        [2, 1, 1, "white", "Nf3"],
        [2, 2, 1, "black", "c5"],
        [3, 1, 7, "black", "Kd7"],
    ]
    assert (table.comment[3], table.fen[4]) == ("A “quiet”\nidea", "8/3k4/8/8/8/8/8/4K2R w K - 1 8")
    assert "fen" not in BOOK.to_dataframe("moves")


@pytest.mark.parametrize("rows", ["games", "moves"])
def test_an_empty_table_has_its_columns(rows):
    assert list(BOOK[:0].to_dataframe(rows)) == list(BOOK.to_dataframe(rows))


def test_without_pandas_the_message_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    monkeypatch.delitem(sys.modules, "sigmaconv.api.tables", raising=False)
    monkeypatch.delattr(sigmaconv.api, "tables", raising=False)
    with pytest.raises(sigmaconv.SigmaError, match="pip install pandas"):
        BOOK.to_dataframe()
