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


def test_a_side_can_be_asked_for():
    assert picked(white="Garry Kasparov") == [*NAMES[:4], "Kasparov, G"]
    assert picked(black="Garry Kasparov") == []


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
        'warning: did not pick "Kasparov Gary" (2), "Oleg Kasparov" (1); '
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
    book = sigmaconv.read(corpus("large/games-100k.gc5")).select(player="hub")
    spellings = "Robert Hübner", "Huebner, Robert", "Robert Hubner"
    first, *others = (book.select(player=each) for each in spellings)
    assert (len(first), others) == (532, [first, first])
    assert {"Huebner W", "Huebner Lothar (GER)"} <= book.players().keys() - first.players().keys()


@pytest.mark.parametrize(
    ("file", "name", "numbers"),
    [("umlauts", "Grünwald, Jörg", [1, 2, 3]), ("short-names", "Li Chao", [1, 3])],
)
def test_the_known_cases_of_the_corpus(file, name, numbers):
    book = sigmaconv.read(corpus(f"cases-1.2/names/{file}.gc5"))
    assert [game.number for game in book.select(player=name)] == numbers


def test_a_word_that_a_spelling_shortens_is_not_taken_for_the_surname(run):
    book = gc5(game_of("e4", white=name) for name in ("Spassky B V", "Gelfand Boris", "Spassky"))
    result = run("-", "--player", "Boris Spassky", input=book)
    assert result.stderr.startswith('warning: did not pick "Spassky" (1); ')
