"""From a table back to games."""

import numpy as np
import pandas as pd
import pytest

import sigmaconv
from sigmaconv import Collection, Game, NoSuchIndexError, SigmaWarning
from tests.api.test_released import TUTORIAL
from tests.fixtures.games import codes
from tests.fixtures.v5 import DAMAGED

DATES = {"A": "1990", "B": "", "C": "1970", "D": "1980"}
BOOK = Collection([Game(white=name, date=date) for name, date in DATES.items()], title="Four")


def names(book):
    return "".join(game.white for game in book)


@pytest.mark.parametrize("kind", [list, tuple, np.array, pd.Series])
def test_positions_pick_in_their_order_and_a_mask_in_the_books(kind):
    assert names(BOOK[kind([3, 0, -2])]) == "DAC"
    assert names(BOOK[kind([True, False, False, True])]) == "AD"
    assert BOOK[kind([1])].title == "Four"
    assert names(BOOK[1:][kind([0, 2])]) == "BD"


def test_the_mask_of_a_sorted_table_goes_by_its_index_and_unknown_is_false():
    table = BOOK.to_dataframe().sort_values("year")
    assert names(BOOK[table.year >= 1980]) == "AD"
    assert names(BOOK[table[table.year < 1990].index]) == "CD"


@pytest.mark.parametrize(
    "picks", [[True, False], [4], pd.Series([True] * 4, index=[1, 2, 3, 4]), pd.Series([True] * 5)]
)
def test_picks_that_do_not_fit_are_an_error(picks):
    with pytest.raises(NoSuchIndexError):
        BOOK[picks]


def test_one_integer_of_any_kind_gives_a_game_and_text_is_no_index():
    assert BOOK[np.int64(2)].white == BOOK[np.array(-2)].white == "C"
    with pytest.raises(TypeError):
        BOOK["white"]


def test_a_game_that_is_picked_twice_gets_a_second_number():
    assert [game.number for game in BOOK[[1, 1]]] == [2, 3]


def test_a_sum_has_the_left_title_and_the_problems_of_both():
    cut = sigmaconv.read(DAMAGED[:-1])
    both = BOOK + cut
    assert (both.title, len(both), codes(both)) == ("Four", 6, ["truncated"])
    with pytest.warns(SigmaWarning):
        assert [game.number for game in both] == [1, 2, 3, 4, 5, 6]


def test_rows_of_either_table_pick_their_games():
    book = sigmaconv.read(TUTORIAL)[3:]
    games, moves = book.to_dataframe(), book.to_dataframe("moves")
    assert book[games[games.plies > 30]] == book[games.plies > 30]
    mates = moves[moves.san.astype(str).str.endswith("#")]
    expected = [game for game in book if game.moves and game.moves[-1].san.endswith("#")]
    assert list(book[mates]) == list(book[mates.position]) == expected != []
    assert len(book[moves]) == sum(bool(game.moves) for game in book)
    with pytest.raises(sigmaconv.NoSuchIndexError, match="index was changed"):
        book[games[games.plies > 30].reset_index(drop=True)]
    with pytest.raises(sigmaconv.NoSuchIndexError, match="index was changed"):
        book[games.set_index("white")]
    with pytest.raises(sigmaconv.NoSuchIndexError, match="needs `number`"):
        book[games[["white"]]]
