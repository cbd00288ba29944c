import pytest

from sigmaconv.exporters.book.heading import heading_of
from sigmaconv.model.game import Game

PLAYERS = {"white": "Tal", "black": "Smyslov"}


@pytest.mark.parametrize(
    ("fields", "title"),
    [
        ({"heading": "Pins", "heading_type": "chapter", **PLAYERS}, "Pins"),
        ({"heading": "Pins", "heading_type": "none"}, "Pins"),
        ({"heading": "Pins", "heading_type": "game_no"}, "Game 7: Pins"),
        ({"heading_type": "game_no", **PLAYERS}, "Game 7"),
        (PLAYERS, "Tal – Smyslov"),
        ({"white": "Tal", "white_elo": 2700}, "Tal (2700) – ?"),
        ({"include_info": False, **PLAYERS}, "Game 7"),
        ({"white": "?", "black": "?"}, "Game 7"),
        ({"heading": " two\nlines\x07"}, "two lines␇"),
    ],
)
def test_the_title_is_the_heading_or_else_the_players_or_the_number(fields, title):
    assert heading_of(Game(number=7, **fields)).title == title


def test_the_info_holds_every_tag():
    tags = {"event": "Candidates", "site": "Bled", "date": "18/9/59", "round": "8", "eco": "B10"}
    game = Game(heading="A", annotator="Tal", result="1-0", black_elo=2600, **PLAYERS, **tags)
    assert heading_of(game).info == (
        "Tal – Smyslov (2600)",
        "Candidates · Bled · 18/9/59 · round 8 · B10 · notes by Tal · 1-0",
    )


def test_the_info_repeats_no_title_and_shows_no_unknowns():
    assert heading_of(Game(event="?", date="1959.??.??", **PLAYERS)).info == ("1959",)
    assert heading_of(Game(round="?", date="????.??.??")).info == ()


def test_hidden_info_counts_only_if_there_is_some():
    hidden = heading_of(Game(include_info=False, site="Bled"))
    assert (hidden.info, hidden.hides_info) == ((), True)
    assert not heading_of(Game(include_info=False, result="1-0")).hides_info
