"""The HTML book, as a reader meets it in headless Chromium."""

import re
import subprocess

import pytest

import sigmaconv
from tests.corpus import corpus, program
from tests.exporters.book.screens import PHONE, is_in_view, position
from tests.fixtures.games import game_of
from tests.fixtures.pages import LINES_LIKE_MARKUP, ROOK_ENDING, in_order, typed_lines


def visible_lines(page):
    return page.locator("main").inner_text().split("\n")


@pytest.mark.parametrize("name", ["real/rules-of-chess.gc5", "sigma/annotated.gc5"])
def test_every_line_in_the_corpus_is_there_as_typed(open_book, name):
    page = open_book(sigmaconv.read(corpus(name)))
    assert in_order(typed_lines(name), visible_lines(page))
    assert page.locator("main script").count() == 0


def test_the_last_move_of_the_rook_shows_the_mate_and_the_left_arrow_takes_it_back(open_book):
    page = open_book(sigmaconv.read(corpus("real/rules-of-chess.gc5")))
    page.locator("section", has=page.get_by_role("heading", name="The Rook")).get_by_text(
        "6. Rg8#", exact=True
    ).click()
    assert position(page, 7) == "3k2R1/8/3K4/8/8/8/8/8"
    page.keyboard.press("ArrowLeft")
    assert position(page, 7) == "3k4/6R1/3K4/8/8/8/8/8"


@pytest.mark.parametrize("scripts", [True, False])
def test_text_stays_text_and_all_is_readable_with_or_without_scripts(open_book, scripts):
    game = game_of("Rg1", fen=ROOK_ENDING, comment="\n".join(LINES_LIKE_MARKUP))
    page = open_book(sigmaconv.Collection([game], title="Safe"), java_script_enabled=scripts)
    assert in_order([*LINES_LIKE_MARKUP, "3. Rg1"], visible_lines(page))
    assert page.title() == "Safe"
    page.get_by_role("img", name="White: king e5, rook a1. Black: king f7.").wait_for()


def test_the_arrows_play_through_castling_en_passant_and_promotion(open_book):
    game = game_of("O-O d5 exd6 Kd7 bxa8=N", fen="r3k3/1P1p4/8/4P3/8/8/8/4K2R w K - 0 1")
    page = open_book([game])
    page.locator(".player svg").wait_for()
    for ply in 1, 2, 3, 4, 5, 5:
        page.keyboard.press("ArrowRight")
        assert position(page) == game.board(ply).board_fen()
    assert page.locator("[aria-current]").inner_text() == "3. bxa8=N"
    page.get_by_role("button", name="Start").click()
    assert position(page) == game.board(0).board_fen()


def test_the_arrows_follow_the_game_last_clicked(open_book):
    first, second = game_of("e4 e5"), game_of("d4 d5", number=2)
    page = open_book([first, second])
    page.get_by_text("1. e4").click()
    page.get_by_text("1. d4").click()
    page.keyboard.press("ArrowRight")
    assert position(page, 1) == first.board(1).board_fen()
    assert position(page, 2) == second.board(2).board_fen()


@pytest.mark.parametrize("flip", [False, True])
def test_the_board_starts_as_asked_and_can_be_flipped(open_book, flip):
    page = open_book([game_of("Rg1", fen=ROOK_ENDING)], flip=flip)
    page.get_by_text("3. Rg1").click()
    assert position(page, flipped=flip) == "8/5k2/8/4K3/8/8/8/6R1"
    page.get_by_role("button", name="Flip").click()
    assert position(page, flipped=not flip) == "8/5k2/8/4K3/8/8/8/6R1"


def test_on_a_phone_nothing_overflows_and_a_tap_brings_up_the_board(open_book):
    page = open_book([game_of("e4", heading="W" * 50, comments={1: "x" * 300})], viewport=PHONE)
    board = page.locator(".player")
    assert not board.is_visible()
    page.get_by_text("1. e4").click()
    assert board.is_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    page.get_by_role("button", name="Close").click()
    assert not board.is_visible()


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_colours_follow_the_readers_choice(open_book, scheme):
    page = open_book([game_of("e4")], color_scheme=scheme)
    style = page.evaluate(
        "(({color, background}) => [color, background])(getComputedStyle(document.body))"
    )
    ink, paper = (int(re.search(r"\d+", color)[0]) for color in style)
    assert (paper - ink if scheme == "light" else ink - paper) > 150


@pytest.mark.parametrize(("page_break", "sheets"), [(False, 2), (True, 3)])
def test_print_keeps_the_authors_page_breaks_and_drops_the_buttons(open_book, page_break, sheets):
    page = open_book([game_of("Rg1", fen=ROOK_ENDING), game_of(number=2, page_break=page_break)])
    assert len(re.findall(rb"/Type\s*/Page\b", page.pdf())) == sheets
    page.emulate_media(media="print")
    assert page.locator("figure").is_visible()
    assert page.locator("button:visible").count() == 0


@pytest.mark.parametrize("comment", ["Mate in two.", "Mate in two.\n[DIAGRAM]"])
def test_print_keeps_each_heading_on_the_page_of_its_board(open_book, comment):
    tags = {"fen": ROOK_ENDING, "white": "Loyd", "event": "New York", "comment": comment}
    puzzles = [game_of("Rg1", number=n, heading=f"Puzzle {n}", **tags) for n in range(1, 13)]
    pdf = open_book(puzzles).pdf()
    text = subprocess.check_output([program("pdftotext"), "-", "-"], input=pdf).decode()
    _contents, *sheets = text.split("\f")
    headings = [sheet.count("Puzzle") for sheet in sheets]
    assert headings == [sheet.count("White to move") for sheet in sheets]
    assert sum(headings) == 12


def test_a_browser_that_is_too_old_says_so_and_shows_the_text(open_book):
    page = open_book([game_of("e4", comment="Text."), game_of(number=2)])
    assert not page.get_by_text("too old").is_visible()
    page.add_init_script("delete Array.prototype.findLast")
    page.reload()
    assert is_in_view(page.get_by_text("too old"))
    assert in_order(["Text.", "1. e4"], visible_lines(page))
    assert page.locator("button:visible, input:visible").count() == 0


def test_an_untitled_book_starts_at_the_top_without_the_selector_that_stalls_webkit(open_book):
    page = open_book([game_of("e4")])
    assert page.locator("section").bounding_box()["y"] == 16
    assert ":has(" not in page.content().partition("@media print")[0]
