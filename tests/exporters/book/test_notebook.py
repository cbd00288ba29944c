from base64 import b64decode
from xml.etree import ElementTree

import pytest

from sigmaconv.exporters.book.notebook import contents_page, game_page, player
from sigmaconv.model.game import Game, Header
from tests.fixtures.games import game_of
from tests.fixtures.pages import LINES_LIKE_MARKUP, ROOK_ENDING, Page, in_order

TEXT = "\n".join(LINES_LIKE_MARKUP)
GAME = game_of("Rg1 Ke7", fen=ROOK_ENDING, heading="<i>Rook</i>", comment=TEXT)
CONTENTS = Header("<i>Title</i>", "<i>Author</i>", TEXT), [GAME], 1


def test_a_game_shows_its_text_its_moves_and_its_first_and_last_boards():
    page = Page(game_page(GAME))
    assert in_order(["<i>Rook</i>", *LINES_LIKE_MARKUP, "3. Rg1 Ke7"], page.lines())
    assert page.values("img", "alt") == [ROOK_ENDING, "8/4k3/8/4K3/8/8/8/6R1 w - - 2 4"]


def test_each_board_is_a_picture_that_stands_alone():
    kind, data = Page(game_page(GAME)).values("img", "src")[0].split(",")
    assert kind == "data:image/svg+xml;base64"
    assert ElementTree.fromstring(b64decode(data)).find(".//*[@id='white-rook']") is not None


@pytest.mark.parametrize("html", [game_page(GAME), contents_page(*CONTENTS)], ids=["game", "book"])
def test_nothing_reaches_outside_the_output_or_overrides_the_themes_colours(html):
    elements = list(Page(html).root.iter())
    assert {each.tag for each in elements} <= {"page", "div", "p", "b", "small", "img", "ol", "li"}
    assert not any(each.get("id") or "color" in each.get("style", "") for each in elements)


def test_a_damaged_game_says_so():
    assert "Damaged" in game_page(game_of("e4", status="partial"))


def test_contents_keep_each_games_number_and_count_the_rest():
    games = [Game(number=4, heading="Pins"), Game(number=9, status="lost")]
    page = Page(contents_page(Header("Tactics"), games, 1202))
    listed = [" ".join(text.split()) for text in page.texts("li")]
    assert listed == ["4 Pins", "9 Game 9 (lost)"]
    assert page.texts("p") == ["Tactics", "1,202 games", "… and 1,200 more games"]


def test_whole_contents_promise_no_more():
    assert "more game" not in contents_page(*CONTENTS)


def test_the_player_is_one_sandboxed_frame_that_holds_the_games_page():
    (frame,) = Page(player(GAME)._repr_html_()).root
    assert (frame.tag, frame.get("sandbox")) == ("iframe", "allow-scripts")
    assert in_order(LINES_LIKE_MARKUP, Page(frame.get("srcdoc")).lines())
    assert repr(player(GAME)) == "Player(title='<i>Rook</i>')"


def test_the_player_reads_a_games_own_piece_letters_unless_it_is_given_others():
    game = game_of("e4", comments={1: "Oder 1. Sf3 Sf6 2. Sc3 e6 3. Tb1 Le7 4. e3 Sc6 5. De2 Kf8."})
    assert Page(player(game).page).texts("span[@data-line]")[:3] == ["Sf3", "Sf6", "Sc3"]
    assert "Sf3" not in Page(player(game, comment_letters="KQRBN").page).texts("span[@data-line]")
