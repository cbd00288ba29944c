import re

import pytest

from sigmaconv import advice as module
from sigmaconv.advice import Tally, advise, tally
from sigmaconv.model.problems import Problem, loss, warning


def of_game(number, code):
    return Problem("loss", code, number, None, "words that are never read")


CUT = [
    of_game(64, "bad_move"),
    of_game(64, "cut_off"),
    *(of_game(number, "lost_game") for number in range(65, 233)),
    loss("truncated", "the data fork is short"),
]


def test_each_game_is_counted_once():
    assert tally([*CUT, *CUT], 232) == Tally(saved=64, damaged=1, lost=168)


def test_the_cause_is_told_and_not_its_effects():
    assert str(advise(CUT, tally(CUT, 232))) == (
        "64 games were saved, 1 of them only in part; 168 games were lost. "
        "The end of the file is missing, as when a copy or a download stops early. "
        "Look for another copy, such as a backup or the disk that it came from."
    )


@pytest.mark.parametrize(
    ("games", "outcome"),
    [
        (None, ""),
        (Tally(0, 0, 0), "No game was saved."),
        (Tally(0, 0, 1), "No game was saved; 1 game was lost."),
        (Tally(1, 1, 0), "1 game was saved only in part."),
        (Tally(1200, 0, 0), "1,200 games were saved."),
    ],
)
def test_the_outcome_is_a_sentence(games, outcome):
    assert advise(CUT, games).outcome == outcome


def test_a_warning_does_not_explain_a_loss():
    problems = [warning("truncated", "no game is touched"), of_game(3, "a_later_code")]
    assert advise(problems).why == "Parts of the file are damaged."


def test_an_unknown_code_is_told_in_its_own_words():
    problem = loss("a_later_code", "moths ate it")
    assert advise([problem]).why == "sigmaconv reports: moths ate it."


def test_each_reason_is_one_sentence_without_jargon():
    for _, why, advice in module._REASONS:
        assert why.count(".") == 1
        assert not re.search(r"\b(fork|map|header|record|byte|ply)s?\b", f"{why} {advice}")
