"""A collection as a pandas table."""

import sys

import pandas as pd
import pytest

import sigmaconv
from tests.fixtures.games import VARIED_GAMES


def column(table, name):
    return [None if pd.isna(value) else value for value in table[name]]


def test_the_table_of_games():
    table = VARIED_GAMES.to_dataframe()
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
    table = VARIED_GAMES.to_dataframe("moves", max_ply=2, fen=True)
    assert table[["game", "ply", "move_number", "color", "san"]].to_numpy().tolist() == [
        [1, 1, 1, "white", "e4"],
        [1, 2, 1, "black", "c5"],
        [2, 1, 1, "white", "Nf3"],
        [2, 2, 1, "black", "c5"],
        [3, 1, 7, "black", "Kd7"],
    ]
    assert (table.comment[3], table.fen[4]) == ("A “quiet”\nidea", "8/3k4/8/8/8/8/8/4K2R w K - 1 8")
    assert "fen" not in VARIED_GAMES.to_dataframe("moves")


@pytest.mark.parametrize("rows", ["games", "moves"])
def test_an_empty_table_has_its_columns(rows):
    assert list(VARIED_GAMES[:0].to_dataframe(rows)) == list(VARIED_GAMES.to_dataframe(rows))


def test_without_pandas_the_message_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    monkeypatch.delitem(sys.modules, "sigmaconv.api.tables", raising=False)
    monkeypatch.delattr(sigmaconv.api, "tables", raising=False)
    with pytest.raises(sigmaconv.SigmaError, match="pip install pandas"):
        VARIED_GAMES.to_dataframe()
