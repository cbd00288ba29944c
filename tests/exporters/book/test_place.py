"""How the HTML book keeps its reader's place, in Chromium: list, address and game."""

import re

import pytest

import sigmaconv
from tests.corpus import ROOT
from tests.exporters.book.screens import PHONE, after, database, is_in_view, position, settle
from tests.fixtures.games import game_of


def scroll_list_to(page, number):
    """Brings a game's row to the foot of the list, and gives where it then is."""
    row = page.locator(f"a[href='#game-{number}']")
    row.evaluate("row => row.scrollIntoView({block: 'end'})")
    return row, row.bounding_box()


def test_the_list_stays_put_under_a_double_click_and_back_returns_to_its_row(open_book):
    page = open_book(database(90))
    row, place = scroll_list_to(page, 60)
    page.mouse.dblclick(place["x"] + 30, place["y"] + 9)
    settle(page)
    assert page.url.endswith("#game-60")
    assert row.bounding_box() == place
    page.go_back()
    settle(page)
    assert page.evaluate("scrollY") < 50
    assert row.bounding_box() == place
    assert page.locator(":focus").get_attribute("href") == "#game-60"


def test_the_list_follows_the_reading(open_book):
    page = open_book(database(90))
    page.locator("#game-70").evaluate("section => section.scrollIntoView()")
    page.wait_for_url(re.compile("#game-7[01]$"), timeout=5000)
    assert is_in_view(page.locator(".here"))


@pytest.mark.parametrize("number", [1, 3])
def test_the_address_has_the_ply_again_after_scrolling_away_and_back(open_book, number):
    page = open_book(sigmaconv.Collection(database(12), title="Title", description="Text.\n" * 6))
    page.locator(f"#game-{number} .moves b").nth(1).click()
    settle(page)
    top = page.evaluate("scrollY")
    page.locator("#game-9 .moves b").first.click()
    settle(page)
    page.evaluate("top => scrollTo(0, top)", top)
    page.wait_for_url(f"**#game-{number}-ply-2", timeout=2000)


def test_the_keys_leave_a_game_alone_whose_board_is_off_the_screen(open_book):
    games = database(12)
    page = open_book(games)
    page.locator("#game-4 .moves b").first.click()
    settle(page)
    page.locator("#game-4").evaluate(
        "game => scrollBy(0, game.getBoundingClientRect().bottom - 50)"
    )
    page.keyboard.press("ArrowRight")
    assert position(page, 4) == games[3].board(1).board_fen()
    assert position(page, 5) == games[4].board(1).board_fen()


def test_on_a_phone_a_printed_diagram_gives_way_to_the_comment_while_the_board_is_up(open_book):
    page = open_book(sigmaconv.read(ROOT / "samples/tutorial.gc5"), viewport=PHONE)
    page.goto(f"{page.url}#game-20-ply-1")
    settle(page)
    assert is_in_view(page.locator("#game-20 [aria-current]"))
    assert is_in_view(page.get_by_text("One square short"))
    page.keyboard.press("Escape")
    assert page.locator("#game-20 figure:visible").count() == 2


@pytest.mark.parametrize(("ply", "before"), [(1, ""), (2, "e4")])
def test_right_undoes_left_at_the_start_of_a_side_line(open_book, ply, before):
    comment, move = {1: ("Or 1. c4.", "c4"), 2: ("Or 1... c5.", "c5")}[ply]
    page = open_book([game_of("e4 e5", comments={ply: comment})])
    page.get_by_text(move, exact=True).click()
    page.keyboard.press("ArrowLeft")
    page.reload()
    assert position(page) == after(before)
    page.keyboard.press("ArrowRight")
    assert position(page) == after(f"{before} {move}")


def test_an_escape_with_nothing_to_close_is_left_to_the_page_around_the_book(open_book):
    page = open_book([game_of("e4 e5", comments={2: "Or 1... c5."})])
    page.evaluate(
        "taken = []; addEventListener('keydown', key => taken.push(key.defaultPrevented))"
    )
    page.get_by_text("c5", exact=True).click()
    page.keyboard.press("Escape")
    page.keyboard.press("Escape")
    assert page.evaluate("taken") == [True, False]
