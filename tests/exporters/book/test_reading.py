"""How the HTML book follows its reader, in Chromium: scrolling, addresses, keys and variations."""

from html import escape

import pytest

import sigmaconv
from sigmaconv.exporters.book.notebook import player
from tests.corpus import corpus
from tests.exporters.book.screens import (
    DESKTOP,
    PHONE,
    SCREENS,
    SIDEWAYS,
    after,
    database,
    is_in_view,
    position,
    settle,
)
from tests.fixtures.games import game_of
from tests.fixtures.pages import ROOK_ENDING

SPANISH = "e4 e5 Nf3 Nc6 Bb5 a6 Ba4 Nf6 O-O Be7"
NOTES = {ply: f"Note {ply}. " + "Some words. " * 7 + "\n\n" + "More. " * 9 for ply in range(2, 11)}
LESSON = game_of(SPANISH, comments=NOTES, comment="Before.\n" * 9, heading="Spanish")
SIDE_LINES = game_of(
    "e4 e5 Nf3", comments={2: "Sharp.\n[DIAGRAM]\n\n\x1b<i> Or 1... c5 2. Nf3 (2. c3), or 1... e6."}
)
on_each_screen = pytest.mark.parametrize("viewport", SCREENS.values(), ids=SCREENS)


def button(page, name, number=1):
    return page.locator(f"#game-{number}").get_by_role("button", name=name)


@on_each_screen
def test_each_step_brings_the_move_and_its_comment_into_view_clear_of_the_board(
    open_book, viewport
):
    page = open_book([LESSON], viewport=viewport)
    forth, back = range(1, 11), range(9, 0, -1)
    for key, ply in [*(("ArrowRight", n) for n in forth), *(("ArrowLeft", n) for n in back)]:
        page.keyboard.press(key)
        assert is_in_view(page.locator(".moves b").nth(ply - 1))
        assert ply not in NOTES or is_in_view(page.locator(f".text:has-text('Note {ply}.') + p"))
        assert is_in_view(page.locator(".player"))


@on_each_screen
def test_the_button_stays_under_the_finger_while_the_text_scrolls(open_book, viewport):
    page = open_book(sigmaconv.Collection([LESSON], title="Title"), viewport=viewport)
    page.get_by_text("1. e4").click()
    button(page, "Next move").click()
    place = button(page, "Next move").bounding_box()
    for _ in range(8):
        page.mouse.click(place["x"] + 9, place["y"] + 9)
        assert is_in_view(page.locator("[aria-current]"))
    assert position(page) == after(SPANISH)


def test_every_move_of_the_real_books_last_game_comes_into_view(open_book):
    page = open_book(sigmaconv.read(corpus("real/rules-of-chess.gc5")), viewport=PHONE)
    page.goto(f"{page.url}#game-18")
    for _ in range(111):
        page.keyboard.press("ArrowRight")
        assert is_in_view(page.locator("#game-18 [aria-current]"))
    assert page.url.endswith("#game-18-ply-111")


def test_the_keys_move_the_game_last_opened_from_the_list(open_book):
    games = database(12)
    page = open_book(games)
    for number in 8, 7, 12, 11:
        page.locator(f"a[href='#game-{number}']").click()
        page.keyboard.press("ArrowRight")
        assert position(page, number) == games[number - 1].board(1).board_fen()


def test_once_that_game_is_out_of_sight_the_keys_move_the_one_in_view(open_book):
    page = open_book(database(12))
    page.keyboard.press("ArrowRight")
    page.locator("#game-6").evaluate("section => section.scrollIntoView()")
    page.keyboard.press("ArrowRight")
    assert page.url.endswith("#game-6-ply-1")


def test_on_a_phone_a_reload_returns_to_the_game_in_the_address(open_book):
    page = open_book(database(90), viewport=PHONE)
    address = page.url
    for number in 20, 80, 45, 67:
        page.goto(f"{address}#game-{number}")
        settle(page)
    page.reload()
    settle(page)
    assert 40 < page.locator("#game-67 h2").bounding_box()["y"] < 80
    assert page.url.endswith("#game-67")


@pytest.mark.parametrize("viewport", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_the_address_leads_to_the_game_and_the_move(open_book, viewport):
    games = database(12)
    page = open_book(games, viewport=viewport)
    page.locator("a[href='#game-2']").click()
    page.locator("#game-9 .moves b").nth(140).click()
    address = page.url
    page.goto("about:blank")
    page.goto(address)
    settle(page)
    assert position(page, 9) == games[8].board(141).board_fen()
    assert is_in_view(page.locator("#game-9 [aria-current]"))
    assert is_in_view(page.locator("#game-9 .player"))


@pytest.mark.parametrize("address", ["#game-1-ply-99-line-9", "#game-9-ply-1", "#%", "#board"])
def test_an_address_that_leads_nowhere_does_no_harm(open_book, address):
    page = open_book([game_of("e4")])
    page.goto(page.url + address)
    page.keyboard.press("ArrowRight")
    assert position(page) == after("e4")


@pytest.mark.parametrize("viewport", [PHONE, SIDEWAYS], ids=["upright", "sideways"])
def test_a_phone_shows_a_way_to_play_its_buttons_and_a_way_to_the_contents(open_book, viewport):
    page = open_book(database(12), viewport=viewport, is_mobile=True, has_touch=True)
    page.locator("a[href='#game-4']").tap()
    settle(page)
    if viewport is PHONE:
        assert is_in_view(button(page, "Play the moves", 4))
        button(page, "Play the moves", 4).tap()
    for name in "Start", "Previous move", "Next move", "End", "Flip":
        assert is_in_view(button(page, name, 4))
    button(page, "End", 4).tap()
    settle(page)
    assert is_in_view(page.locator(".bar a"))
    page.locator(".bar a").tap()
    assert is_in_view(page.get_by_role("searchbox"))
    page.go_back()
    settle(page)
    assert is_in_view(page.locator("#game-4 .moves b").last)


@pytest.mark.parametrize("viewport", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_tab_reaches_every_board_also_backward(open_book, viewport):
    page = open_book(database(6), viewport=viewport)
    for key in "Shift+Tab", "Tab":
        page.reload()
        reached = set()
        for _ in range(46 if viewport is DESKTOP else 16):
            page.keyboard.press(key)
            reached.add(page.evaluate("document.activeElement.closest('section')?.id"))
        assert reached >= {f"game-{number}" for number in range(1, 7)}


def test_escape_closes_the_pop_up_and_gives_the_focus_back(open_book):
    page = open_book([game_of("e4")], viewport=PHONE)
    for key in "Tab", "Enter", "Enter":
        page.keyboard.press(key)
    assert position(page) == after("e4")
    page.keyboard.press("Escape")
    assert not page.locator(".player").is_visible()
    assert page.locator(":focus").inner_text() == "Play the moves"


@on_each_screen
def test_a_variation_is_played_from_the_text_and_leads_back_to_the_game(open_book, viewport):
    page = open_book([SIDE_LINES], viewport=viewport)
    page.get_by_text("c5", exact=True).click()
    assert position(page) == after("e4 c5")
    for _ in range(2):
        page.keyboard.press("ArrowRight")
        assert position(page) == after("e4 c5 Nf3")
    page.reload()
    assert position(page) == after("e4 c5 Nf3")
    page.get_by_text("e6", exact=True).click()
    assert position(page) == after("e4 e6")
    assert is_in_view(button(page, "Back to the game"))
    button(page, "Back to the game").click()
    assert position(page) == after("e4 e5")
    assert not button(page, "Back to the game").is_visible()


def test_keys_enter_a_variation_and_leave_it_before_its_start_or_by_escape(open_book):
    page = open_book([SIDE_LINES])
    page.get_by_role("button", name="c5").press("Enter")
    for key in "ArrowLeft", "ArrowLeft", "ArrowRight", "ArrowRight":
        page.keyboard.press(key)
    assert position(page) == after("e4 e5")
    page.get_by_role("button", name="e6").press("Space")
    assert position(page) == after("e4 e6")
    page.keyboard.press("Escape")
    assert position(page) == after("e4 e5")


@pytest.mark.parametrize("viewport", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_an_entry_of_only_a_position_and_text_plays_its_lines(open_book, viewport):
    entry = game_of(fen=ROOK_ENDING, comment="Es gewinnt 3. Tg1 Ke7 4. Tg7+.")
    page = open_book([entry], comment_letters="KDTLS", viewport=viewport)
    page.get_by_text("Tg7+", exact=True).click()
    assert position(page) == after("Rg1 Ke7 Rg7+", ROOK_ENDING)
    button(page, "Back to the game").click()
    assert position(page) == after("", ROOK_ENDING)


def test_the_book_works_in_a_sandboxed_frame_under_a_strict_policy(open_page, tmp_path):
    policy = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'"
    games = database(12)
    (tmp_path / "host.html").write_text(
        f'<meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="{policy}">'
        '<iframe sandbox="allow-scripts" width="1200" height="700" '
        f'srcdoc="{escape(sigmaconv.dumps(games, "html"))}"></iframe>',
        encoding="utf-8",
    )
    page = open_page(tmp_path / "host.html")
    frame = page.frame_locator("iframe")
    frame.get_by_role("searchbox").fill("player 9")
    frame.locator(".contents a").click()
    page.keyboard.press("ArrowRight")
    assert position(frame, 9) == games[8].board(1).board_fen()
    assert frame.locator("#game-9 use").last.bounding_box()["width"] > 10
    assert page.url.endswith("host.html")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_a_notebooks_player_brings_its_own_paper_and_leaves_the_notebook_still(
    open_page, tmp_path, scheme
):
    (tmp_path / "notebook.html").write_text(
        '<meta charset="utf-8"><body style="height: 300vh; background: #111; color: #eee">'
        + player(LESSON, flip=True)._repr_html_(),
        encoding="utf-8",
    )
    page = open_page(tmp_path / "notebook.html", color_scheme=scheme)
    frame = page.frame_locator("iframe")
    button(frame, "End").click()
    assert position(frame, flipped=True) == after(SPANISH)
    assert is_in_view(frame.locator("[aria-current]"))
    paper = frame.locator("body").evaluate("body => getComputedStyle(body).backgroundColor")
    assert paper.startswith("rgb(")
    assert page.evaluate("scrollY") == 0


def test_a_line_within_a_line_is_played_and_leads_back_through_its_parent(open_book):
    notes = {2: "Or 1... e6.", 4: "2... d6 3. d4 (3. Bc4 Be7 (3... h6)) 3... exd4"}
    page = open_book([game_of("e4 e5 Nf3 Nc6 Bb5", comments=notes)])
    page.get_by_text("h6", exact=True).click()
    page.reload()
    assert position(page) == after("e4 e5 Nf3 d6 Bc4 h6")
    for key in "Left", "Left", "Right", "Right":
        page.keyboard.press(f"Arrow{key}")
    assert position(page) == after("e4 e5 Nf3 d6 Bc4 Be7")
    page.get_by_text("d6", exact=True).click()
    button(page, "End").click()
    assert position(page) == after("e4 e5 Nf3 d6 d4 exd4")
    button(page, "Back to the game").click()
    assert position(page) == after("e4 e5 Nf3 Nc6")


def test_where_a_line_ends_and_forks_the_keys_go_on_into_its_first_branch(open_book):
    page = open_book([game_of("e4 e5", comments={2: "1... c5 2. Nf3 (2... d6) (2... e6)"})])
    page.get_by_text("c5", exact=True).click()
    for _ in range(2):
        page.keyboard.press("ArrowRight")
    assert position(page) == after("e4 c5 Nf3 d6")
    page.get_by_text("e6", exact=True).click()
    assert position(page) == after("e4 c5 Nf3 e6")
