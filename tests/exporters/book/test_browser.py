"""The HTML book, as a reader meets it in headless Chromium."""

import re
from contextlib import ExitStack

import chess
import pytest

import sigmaconv
from tests.corpus import absent, corpus, program
from tests.fixtures.games import game_of
from tests.fixtures.pages import LINES_LIKE_MARKUP, ROOK_ENDING, in_order, typed_lines

DESKTOP, PHONE = {"width": 1280, "height": 800}, {"width": 320, "height": 640}


@pytest.fixture(scope="module")
def browser():
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        absent("the package playwright")
    path = program("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def open_book(browser, tmp_path):
    """Opens a book; afterwards, no error may have been logged and nothing else requested."""
    path, errors, requests = tmp_path / "book.html", [], set()

    def open_book(book, *, flip=False, viewport=DESKTOP, **context):
        sigmaconv.write(book, path, flip=flip)
        page = pages.enter_context(browser.new_page(viewport=viewport, **context))
        page.on("console", lambda message: errors.append(message.text))
        page.on("pageerror", lambda error: errors.append(error))
        page.on("request", lambda request: requests.add(request.url))
        page.goto(path.as_uri())
        return page

    with ExitStack() as pages:
        yield open_book
    assert not errors
    assert requests <= {path.as_uri()}


def position(page, number=1, *, flipped=False):
    """What is on a game's board, going by where each piece is drawn."""
    board = chess.BaseBoard.empty()
    drawn = page.locator(f"#game-{number} .player use[x]").evaluate_all(
        "uses => uses.map(use => [use.href.baseVal, use.x.baseVal.value, use.y.baseVal.value])"
    )
    for name, x, y in drawn:
        color, kind = name.removeprefix("#").split("-")
        square = chess.square(int(x) // 45, 7 - int(y) // 45)
        piece = chess.Piece(chess.PIECE_NAMES.index(kind), color == "white")
        board.set_piece_at(63 - square if flipped else square, piece)
    return board.board_fen()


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


def test_the_search_wants_every_word_and_ignores_case_and_accents(open_book):
    tags = [("Réti", "Wien"), ("Réti", "København"), ("Nimzowitsch", "København")]
    games = [game_of(number=n, white=name, site=site) for n, (name, site) in enumerate(tags, 1)]
    page = open_book(games)
    page.get_by_role("searchbox").fill("KOBENHAVN reti")
    assert page.locator("li:visible a").get_attribute("href") == "#game-2"
    assert page.locator(".search output").inner_text() == "1 of 3"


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
