"""What the page says and does: with the wrong files, in the book, by keyboard, on a phone."""

import os

import pytest

from tests.fixtures import containers, v4
from tests.fixtures.v5 import collection, extents, note, record
from tests.web.driver import IS_FIREFOX, Visit

GAMES = collection(record("Tal"), record("Larsen"))
MARKUP = "<img src=x onerror=console.error('ran')>"


def test_a_card_says_what_a_file_is_and_where_it_lay(page, saved):
    page.choose(saved("disk.img", containers.hfs(containers.mac_file(data=GAMES))))
    assert page.text(".card h3") == "Mine"
    assert page.text(".place").startswith("disk.img › Chess › Café Games · Sigma Chess 5")
    assert page.text(".outcome") == "2 games. Nothing was lost."


def test_a_version_4_collection_without_its_map_says_to_compress_it(page, saved):
    page.choose(saved("Old", v4.gmx("Tal") + v4.gmx("Keres")))
    assert "2 games were saved" in page.text(".outcome")
    assert "Compress in the Finder, and drop the zip" in page.text(".outcome")


@pytest.mark.parametrize(
    ("data", "sentence", "next_step"),
    [
        (b"%PDF-1.4\n" + bytes(99), "it looks like a PDF document", "choose the whole folder"),
        (containers.stuffit(containers.mac_file()), "help of another program", "The Unarchiver"),
        (b"", "The file is empty", "try it in its archive or disk"),
    ],
    ids=["foreign", "stuffit", "empty"],
)
def test_a_file_without_games_gets_a_sentence_and_a_next_step(
    page, saved, data, sentence, next_step
):
    page.choose(saved("Mine", data))
    assert page.text("#findings h2") == "No games were found"
    assert sentence in page.text()
    assert next_step in page.text()


def test_a_file_past_the_stated_size_is_named_and_costs_no_other(page, saved):
    megabytes = int(page.tab.text_content("#max-size").split()[0])
    os.truncate(huge := saved("Huge", b""), (megabytes << 20) + 1)
    page.choose(huge, saved("Games", GAMES))
    assert f"It is larger than {megabytes} MB" in page.text("#urgent-notes")
    assert page.text(".outcome") == "2 games. Nothing was lost."


def test_an_unopened_archive_beside_games_is_shown_unasked(page, saved):
    saved("Games", GAMES), saved("letter.pdf", b"%PDF-1.4\n")
    page.choose(saved("More.sit", containers.stuffit(containers.mac_file())).parent)
    assert page.text("#urgent-notes b") == "mine › More.sit"


def test_the_authors_text_and_file_names_stay_text(page, saved):
    games = collection(record(MARKUP[:30], note(1, MARKUP)), title=MARKUP)
    page.choose(saved("a.zip", containers.zip_of({MARKUP: games})))
    assert page.text(".card h3") == MARKUP
    assert MARKUP in page.text(".place")
    assert page.download("PGN")[0] == "_img src=x onerror=console.error('ran')_.pgn"
    assert MARKUP in page.read().locator("main").inner_text()
    assert page.tab.locator("img").count() == 0


def test_the_book_plays_in_a_frame_that_cannot_reach_the_page(page, saved):
    page.choose(saved("Games", GAMES))
    book = page.read()
    book.locator(".moves b").first.click()
    page.tab.keyboard.press("ArrowRight")
    assert book.locator(".moves [aria-current]").inner_text() == "e5"
    assert book.locator("body").evaluate("() => origin") == "null"


def test_the_books_contents_lead_to_a_game_inside_the_frame(page):
    page.press("Try an example")
    book = page.read()
    link = book.locator("nav a[href^='#game-']").last
    game = book.locator(link.get_attribute("href"))
    link.click()
    assert -10 < game.evaluate("game => game.getBoundingClientRect().top") < 700


def test_the_browsers_back_closes_the_book_and_keeps_the_files(page, saved):
    page.choose(saved("Games", GAMES))
    page.read().locator(".moves b").first.click()
    page.tab.evaluate("history.back()")
    page.tab.wait_for_selector("#reader", state="hidden")
    assert page.text(".card h3") == "Mine"


def test_a_long_book_is_read_in_parts(page, saved):
    page.choose(saved("Games", collection(*[record("Tal")] * 250, record("Larsen"))))
    book = page.read()
    assert page.tab.input_value("#reader select") == "1–250 of 251"
    page.press("Later games")
    assert "Larsen" in book.locator("main").inner_text()
    assert page.tab.is_disabled("#later")


def test_parts_count_only_the_games_that_were_saved(page, saved):
    whole = collection(*[record("Tal")] * 500, record("Larsen"))
    start, end = extents(whole)[0][0], extents(whole)[250][0]
    page.choose(saved("Games", whole[:start] + bytes(end - start) + whole[end:]))
    assert page.text(".outcome").startswith("251 games were saved; 250 games were lost.")
    book = page.read()
    assert page.text("#failures") == ""
    parts = page.tab.locator("#reader option").all_inner_texts()
    assert parts == ["1–250 of 251", "251–251 of 251"]
    book.locator("main .moves").nth(249).wait_for(state="attached")
    assert book.locator("main .moves").count() == 250


@pytest.mark.parametrize("games", [2, 251])
def test_a_search_says_if_it_covers_only_a_part_of_the_book(page, saved, games):
    page.choose(saved("Games", collection(*[record("Tal")] * games)))
    book = page.read()
    book.get_by_role("searchbox").fill("Tal")
    said = book.locator(".search output").evaluate("e => getComputedStyle(e, '::after').content")
    assert ("in this part" in said) == (games > 250)


def test_the_keyboard_leads_from_the_example_to_its_pgn(page):
    page.tab.focus("#try")
    page.tab.keyboard.press("Enter")
    page.wait()
    for _ in "Read and play", "Garbled text?", "PGN":
        page.tab.keyboard.press("Tab")
    assert page.downloaded_by(lambda: page.tab.keyboard.press("Enter"))[0] == "tutorial.pgn"


def test_nothing_is_wider_than_a_phone(page, saved):
    page.tab.set_viewport_size({"width": 320, "height": 640})
    page.choose(saved("W" * 80, collection(record("Réti"), title="W" * 50)), saved("X" * 80, b"?"))
    page.tick("Each game once")
    page.download("lichess study")
    assert page.tab.evaluate("document.documentElement.scrollWidth") <= 320


def test_on_a_host_it_works_and_neither_page_nor_worker_nor_book_can_call_it(browser, host, saved):
    address, served = host
    page = Visit(browser, address, offline=False)
    page.press("Try an example")
    book = page.read().locator("body")
    assert "A First Book of Chess" in book.inner_text()
    assert page.logged == []

    call = f"fetch('{address}?call', {{ mode: 'no-cors' }}).then(() => 'sent', () => 'refused')"
    in_worker = """call => new Promise((resolve) => {
      const script = new Blob([`${call}.then(postMessage)`], { type: "text/javascript" });
      const worker = new Worker(URL.createObjectURL(script), { type: "module" });
      worker.onmessage = ({ data }) => resolve(data);
    })"""
    answers = [page.tab.evaluate(call), book.evaluate(f"() => {call}")]
    assert [*answers, page.tab.evaluate(in_worker, call)] == ["refused"] * 3
    assert served == ["/sigmaconv.html"]

    if not IS_FIREFOX:  # Here a dragged folder is listed as in the other browsers.
        page.tab.click("#close-reader")
        page.drop(saved("Deep/Who won?", GAMES).parents[1])
        assert page.text(".place").startswith("mine › Deep › Who won?")
    page.tab.close()


def test_a_dropped_python_file_is_not_taken_for_a_module(browser, built, saved):
    page = Visit(browser, built.as_uri())  # A new one, which has not imported it yet.
    page.choose(saved("rsrcfork.py", b"print('ran')"), saved("Old", v4.gcx([v4.gmx()], [0])))
    assert (page.text(".outcome"), page.logged) == ("1 game. Nothing was lost.", [])
    page.tab.close()


def test_any_part_of_a_long_book_is_one_choice_away(page, saved):
    page.choose(saved("Games", collection(*[record("Tal")] * 750, record("Larsen"))))
    book = page.read()
    page.tab.select_option("#reader select", "751–751 of 751")
    page.wait()
    assert "Larsen" in book.locator("main").inner_text()


def test_escape_leaves_the_board_and_then_closes_the_book(page, saved):
    page.choose(saved("Games", GAMES))
    page.read().locator(".moves b").first.click()
    # Playwright may wait for ever on a key whose frame is removed, so the frame stays a while.
    frame = page.tab.locator("#reader iframe")
    frame.evaluate("frame => { frame.remove = () => {} }")
    for _ in range(2):
        page.tab.keyboard.press("Escape")
    page.tab.wait_for_selector("#reader", state="hidden", timeout=5000)
    frame.evaluate("frame => { delete frame.remove }")
