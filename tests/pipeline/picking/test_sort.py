import io

import pytest

import sigmaconv
from sigmaconv import Collection, Game, OptionError
from tests.fixtures.games import gc5
from tests.programs import python_chess


@pytest.mark.parametrize(
    ("key", "values"),
    [
        ("date", ["1851", "3 Feb 1999", "1999.02.04", "28/11/1999", "1999", "2001-1-5", "98", ""]),
        ("round", ["1", "1.2", "1.10", "9", "10", "final", "?"]),
        ("white", ["de Firmian", "Ębło", "Euwe", "Øst", "Zukertort", ""]),
        ("result", ["1-0", "1/2-1/2", "0-1", "*"]),
        ("eco", ["A00", "b20", "B99", ""]),
    ],
)
def test_values_sort_by_their_meaning_with_the_unknown_last(key, values):
    unknown = ["98"] if "98" in values else []  # It ties with the empty date, and so comes first.
    given = unknown + [value for value in reversed(values) if value not in unknown]
    book = Collection([Game(**{key: value}) for value in given])
    assert [getattr(game, key) for game in book.sorted(key)] == values


def test_later_keys_break_ties_and_the_rest_keep_their_order_and_numbers():
    pairs = [("1960", "B"), ("1950", "Z"), ("1960", "A"), ("1960", "B")]
    book = Collection([Game(date=date, white=white) for date, white in pairs], title="Mine")
    ordered = book.sorted("date", "white")
    assert ([game.number for game in ordered], ordered.title) == ([2, 3, 1, 4], "Mine")


def test_games_of_several_files_are_mixed_and_each_keeps_its_collection():
    odd = gc5([Game(date="1953"), Game(date="1951")], title="Odd", description="Odd years")
    even = gc5([Game(date="1952")], title="Even")
    stream = io.BytesIO()
    sigmaconv.convert([odd, even], stream, sort="date")
    text = stream.getvalue().decode()
    assert [
        (game.headers["Date"][:4], game.headers["Collection"]) for game in python_chess(text)
    ] == [("1951", "Odd"), ("1952", "Even"), ("1953", "Odd")]
    assert text.count("Odd years") == 1


@pytest.mark.parametrize("keys", [(), ("colour",), ("date", 3)])
def test_a_key_that_is_unknown_is_named(keys):
    with pytest.raises(OptionError, match="cannot sort by"):
        Collection().sorted(*keys)


def test_in_reverse_unknown_values_still_come_last_and_ties_keep_their_order():
    dates = ["1999", "", "2001.02.03", "1999", "98"]
    book = Collection(Game(date=date) for date in dates)
    assert [game.number for game in book.sorted("date", reverse=True)] == [3, 1, 4, 2, 5]
