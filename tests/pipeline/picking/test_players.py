"""Names as people type them, and the spellings that were not picked."""

import json
from pathlib import Path

import pytest

import sigmaconv
from sigmaconv import Collection, Game
from tests.corpus import corpus
from tests.fixtures.games import game_of, gc5

NAMES = ["Kasparov, Garry", "Garry Kasparov", "Kasparov Garry", "Kasparov,Garry", "Kasparov Gary",
         "Kasparov Gary", "Kasparov, G", "Garry Lane", "Oleg Kasparov", "O'Kelly, A."]  # fmt: skip
BOOK = Collection(game_of("e4", white=name, black="?") for name in NAMES)


def picked(**filters):
    return [game.white for game in BOOK.select(**filters)]


@pytest.mark.parametrize("whole_words", [False, True])
@pytest.mark.parametrize("typed", [*NAMES[:4], "garry  KASPAROV.", "Kasparov-Garry"])
def test_neither_punctuation_nor_the_order_of_names_counts(typed, whole_words):
    assert picked(player=typed, whole_words=whole_words) == NAMES[:4]
    assert (picked(white=typed), picked(black=typed)) == (NAMES[:4], [])


@pytest.mark.parametrize("typed", ["OKelly", "O Kelly", "O’Kelly", "A O'Kelly", "kelly"])
def test_an_apostrophe_does_not_count(typed):
    assert picked(player=typed) == ["O'Kelly, A."]


def test_what_is_in_a_name_just_as_typed_is_picked():
    assert picked(player="kelly", whole_words=True) == ["O'Kelly, A."]
    assert picked(player="ov, g") == [*NAMES[:1], *NAMES[2:7]]
    assert len(picked(player="?")) == len(NAMES)


def test_an_initial_that_moves_to_the_front_is_not_the_end_of_another_name():
    assert "Oleg Kasparov" not in picked(player="Kasparov, G")


def test_initials_may_be_typed_with_or_without_stops():
    book = Collection([Game(white="Tal, M.N."), Game(white="MN Tal"), Game(white="Talmney")])
    assert [len(book.select(player=each)) for each in ("MN Tal", "Tal, M. N.")] == [2, 2]


def test_an_alternative_that_finds_nobody_is_a_warning(run):
    result = run("-", "--player", "Lane", "--player", "Kellie", input=gc5(BOOK))
    assert result.stderr.startswith('warning: found no "Kellie"')


def test_a_list_gives_alternatives(run):
    assert picked(player=["Lane", "Oleg"]) == ["Garry Lane", "Oleg Kasparov"]
    result = run("-", "--white", "Lane", "--white", "Oleg", input=gc5(BOOK))
    assert result.stdout.count("[White ") == 2


@pytest.mark.parametrize("given", [[], [""], ["Tal", 3], 3])
def test_names_that_make_no_sense_are_refused(given):
    with pytest.raises(sigmaconv.OptionError):
        BOOK.select(player=given)


def test_players_are_counted_by_spelling_the_most_frequent_first(run):
    book = Collection([Game(white="B", black="A"), Game(white="B", black="B"), Game(black="?")])
    assert list(book.players().items()) == [("B", 2), ("A", 1)]
    for name in "one", "two":
        Path(name).write_bytes(gc5(book))
    assert run("info", "--players", "one", "two").stdout == "4  B\n2  A\n"
    assert json.loads(run("info", "--players", "--json", "one").stdout) == {"B": 2, "A": 1}


def test_the_command_names_the_spellings_of_the_surname_that_it_left_out(run):
    result = run("-", "--player", "Garry Kasparov", "--to", "json", input=gc5(BOOK))
    assert (result.exit_code, json.loads(result.stdout)["problems"]) == (0, [])
    assert result.stderr.startswith(
        'warning: did not pick "Kasparov Gary" (2), "Kasparov, G" (1), "Oleg Kasparov" (1); '
    )
    assert "warning" not in run("-", "--player", "Kasparov", input=gc5(BOOK)).stderr


def test_if_nothing_matches_the_command_names_the_nearest(run):
    result = run("-", "--player", "Olek Kasparow", input=gc5(BOOK))
    assert result.exit_code == 1
    assert result.stderr.endswith('the nearest names, with their games, are "Oleg Kasparov" (1)\n')
    assert (
        run("-", "--player", "Fischer", input=gc5(BOOK)).stderr
        == 'error: no game matches; found no "Fischer"\n'
    )


def test_three_spellings_pick_the_same_games_of_the_large_file():
    book = sigmaconv.read(corpus("large/games-100k.gc5")).select(player="garry")
    spellings = "Garry Kasparov", "Kasparov, Garry", "Kasparov Garry"
    first, *others = ([game.number for game in book.select(player=each)] for each in spellings)
    assert (len(first), others) == (1345, [first, first])
