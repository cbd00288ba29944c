"""Picking games."""

import pytest

import sigmaconv
from sigmaconv import Game
from tests.corpus import corpus
from tests.fixtures.games import VARIED_GAMES, codes, game_of, gc5
from tests.fixtures.v5 import collection, record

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
        ({"position": "1. e4 c5 2.Nf3!"}, [1, 2]),
        ({"position": "1.Nf3 1...c5 2. e4"}, [1, 2]),
        ({"position": "1. e4 e5"}, []),
    ],
)
def test_select_keeps_the_games_that_pass_with_their_numbers(filters, numbers):
    assert [game.number for game in VARIED_GAMES.select(**filters)] == numbers


@pytest.mark.parametrize(
    "filters",
    [
        {"games": "5-1"},
        {"years": "nineties"},
        {"eco": "Z1"},
        {"result": "2-0"},
        {"position": "8/8"},
        {"position": "1. e5"},
        {"elo": "strong"},
        {"text": " "},
        {"colour": "w"},
    ],
)
def test_a_filter_that_makes_no_sense_is_named(filters):
    with pytest.raises(sigmaconv.SigmaError, match=r"nothing to search|" + next(iter(filters))):
        VARIED_GAMES.select(**filters)


@pytest.mark.parametrize(
    ("filters", "numbers"),
    [
        ({"player": "tal"}, [1, 3]),
        ({"player": "tal", "whole_words": True}, [1, 3]),
        ({"white": "tal", "whole_words": True}, [1]),
        ({"black": "tal"}, [3]),
        ({"elo": "2400-"}, [1]),
        ({"elo": "-2700"}, [1, 2]),
    ],
)
def test_players_are_picked_by_side_by_whole_words_and_by_both_ratings(filters, numbers):
    games = [
        Game(white="Tal, Mikhail", white_elo=2700, black_elo=2400),
        Game(white="Rozentalis", white_elo=2600, black_elo=2399),
        Game(black="M.Tal", black_elo=2700),
    ]
    assert [game.number for game in sigmaconv.Collection(games).select(**filters)] == numbers


def test_a_position_is_found_right_after_a_capture():
    book = sigmaconv.Collection([game_of("e4 d5 exd5 Qxd5 Nc3")])
    assert [len(book.select(position=line)) for line in ("e4 d5 exd5", "e4 d5 exd5 Nf6")] == [1, 0]


def test_progress_is_told_of_a_search_and_of_a_table():
    told = []
    VARIED_GAMES.select(text="idea", progress=lambda *counts: told.append(counts))
    VARIED_GAMES.to_dataframe("moves", progress=lambda *counts: told.append(counts))
    assert told == [(4, 4), (4, 4)]


def test_a_damaged_game_that_might_have_matched_is_a_loss():
    book = sigmaconv.read(collection(record("Tal"), bytes(30)))
    assert (codes(book.select(player="tal")), codes(book.select(games=1))) == (["not_picked"], [])


@pytest.mark.parametrize("games", [9, 10])  # A count of 10 is also a line feed.
def test_every_game_that_is_cut_off_might_have_matched(games):
    whole = collection(*(record(f"P{number}") for number in range(games)))
    picked = sigmaconv.read(whole[: -4 * len(record("P0"))]).select(player="P1")
    assert codes(picked) == ["truncated", "not_picked"]
    assert picked.problems[1].message.startswith(f"4 games, the first of them game {games - 3},")


DATES = ["12/3/98", "1998.03.12", "Mar '98", "980312", "", "?", "????.03.12", "1950", "spring"]
DATED = sigmaconv.Collection(Game(white=f"P{n}", date=date) for n, date in enumerate(DATES))


def test_games_with_a_year_of_two_digits_are_left_out_and_counted():
    picked = DATED.select(years="1990-1999")
    [problem] = picked.problems
    assert [game.date for game in picked] == ["1998.03.12"]
    assert (problem.severity, problem.code) == ("warning", "unclear_years")
    assert problem.reason == 'left out 3 games whose year is unclear, as in "12/3/98"'


def test_an_unclear_year_counts_only_if_the_game_passes_the_other_filters():
    assert codes(DATED.select(years=1998, player="P1")) == []
    assert codes(DATED.select(years=1998, played=True)) == []


def test_if_no_game_matches_the_error_tells_of_unclear_years(run):
    result = run("-", "--years", "1898", input=gc5(DATED))
    assert (result.exit_code, "left out 3 games whose year" in result.stderr) == (1, True)


def test_the_unclear_years_of_the_corpus(run):
    result = run(corpus("cases-1.2/names/dates.gc5"), "--years", "1990-1999")
    assert (result.exit_code, result.stdout.count("[Event ")) == (0, 8)
    assert 'left out 3 games whose year is unclear, as in "12/3/98"' in result.stderr


@pytest.mark.parametrize("name", ["years", "games", "elo"])
def test_a_tuple_of_two_numbers_is_refused_since_it_looks_like_a_span(name):
    with pytest.raises(sigmaconv.OptionError, match=r"range\(1980, 1990\).*\[1980, 1989\]"):
        DATED.select(**{name: (1980, 1989)})


@pytest.mark.parametrize("years", [[1950, 1998], (1950, 1998, 2000), range(1950, 1999)])
def test_other_sets_of_years_are_clear(years):
    assert [game.year for game in DATED.select(years=years)] == [1998, 1950]
