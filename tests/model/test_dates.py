"""Dates that are not in doubt, though they are not in PGN's form."""

import pytest

import sigmaconv
from sigmaconv.model.dates import pgn_date
from tests.corpus import corpus


@pytest.mark.parametrize(
    ("typed", "date"),
    [
        ("Feb 3 1999", "1999.02.03"),
        ("February 3rd, 1999", "1999.02.03"),
        ("Sept. 21, 1972", "1972.09.21"),
        ("Feb 30 1999", "1999.??.??"),
        ("Round 3 1999", "1999.??.??"),
        ("19990204", "1999.02.04"),
        ("19990230", "????.??.??"),
        ("12031998", "????.??.??"),
        ("20102001", "????.??.??"),
        ("12/03/1998", "1998.??.??"),
    ],
)
def test_a_months_name_first_and_eight_digits_from_the_year_on_are_read(typed, date):
    assert pgn_date(typed) == date


def test_the_known_cases_of_the_corpus():
    book = sigmaconv.read(corpus("cases-1.1/text/dates.gc5"))
    dates = {game.date: pgn_date(game.date) for game in book}
    assert (dates["Feb 3 1999"], dates["19990204"]) == ("1999.02.03", "1999.02.04")
