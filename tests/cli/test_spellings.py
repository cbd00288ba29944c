"""The summary's list of the spellings that were picked."""

import io

import sigmaconv
from tests.fixtures.games import game_of, gc5

NAMES = ["Jensen K", "Jensen, Karl", "Jensen, Karl", "Jensen, Knud", "Jensen, Erik"]
BOOK = gc5(game_of("e4", white=name, black="Lind", date=f"199{n}") for n, name in enumerate(NAMES))


def test_the_summary_lists_the_picked_spellings_so_that_a_namesake_shows(run):
    lines = run("-", "--player", "K Jensen", input=BOOK).stderr.splitlines()
    assert lines[-2] == 'Picked "Jensen, Karl" (2), "Jensen K" (1), "Jensen, Knud" (1).'
    assert run("-", "--player", "K Jensen", "-q", input=BOOK).stderr == ""
    assert "Picked" not in run("-", "--years", "1991", input=BOOK).stderr


def test_only_the_games_that_are_written_are_counted():
    report = sigmaconv.convert(BOOK, io.BytesIO(), select={"player": "jensen", "years": "-1991"})
    assert (report.spellings, report.problems) == ((("Jensen K", 1), ("Jensen, Karl", 1)), ())


def test_a_long_list_is_cut_short_unless_verbose(run):
    book = gc5(game_of("e4", white=f"Jensen {n}") for n in range(23))
    assert " and 3 more.\n" in run("-", "--player", "jensen", input=book).stderr
    assert run("-", "--player", "jensen", "-v", input=book).stderr.count('"Jensen ') == 23
