"""The search in a database's list of games, in Chromium."""

import pytest

import sigmaconv
from tests.corpus import corpus
from tests.exporters.book.screens import PHONE, database, is_in_view
from tests.exporters.pdf.reading import Pdf
from tests.fixtures.games import game_of, gc5

NAMES = ["Euwe", "Keres", "Réti", "Fine", "Flohr", "<b>Réti</b>", "Najdorf"]
PLAYERS = [game_of("e4", number=n, white=name, site="Wien") for n, name in enumerate(NAMES, 1)]


def listed(page):
    links = page.locator(".contents li:visible a")
    return links.evaluate_all("links => links.map(link => link.getAttribute('href'))")


def wait_for_count(page, text):
    page.locator(".search output").get_by_text(text, exact=True).wait_for()


def test_the_search_wants_every_word_and_ignores_case_and_accents(open_book):
    tags = [("Réti", "Wien"), ("Réti", "København"), ("Nimzowitsch", "København")]
    games = [game_of(number=n, white=name, site=site) for n, (name, site) in enumerate(tags, 1)]
    page = open_book(games)
    page.get_by_role("searchbox").fill("KOBENHAVN reti")
    assert page.locator("li:visible a").get_attribute("href") == "#game-2"
    assert page.locator(".search output").inner_text() == "1 of 3"


def test_a_players_own_games_come_before_events_and_longer_words(open_book):
    tags = [
        {"site": "Italy"},
        {"site": "Tallinn"},
        {"event": "Tal Memorial"},
        {"black": "Tal, M", "heading": "A sacrifice"},
        {"white": "Keres"},
        {"white": "Mikhail Tal"},
    ]
    page = open_book([game_of(number=n, **each) for n, each in enumerate(tags, 1)])
    page.get_by_role("searchbox").fill("Tal")
    assert listed(page) == [f"#game-{number}" for number in (4, 6, 3, 2, 1)]
    page.get_by_role("searchbox").fill("")
    assert listed(page) == [f"#game-{number}" for number in range(1, 7)]


def test_the_list_is_still_filtered_after_leaving_and_going_back(open_book):
    page = open_book(PLAYERS)
    page.get_by_role("searchbox").press_sequentially("keres")
    page.goto("about:blank")
    page.go_back()
    wait_for_count(page, "1 of 7")
    assert listed(page) == ["#game-2"]


@pytest.mark.parametrize("start", [1, 4])
def test_a_part_says_which_it_is_and_finds_the_games_of_the_others(open_book, tmp_path, start):
    page = open_book(PLAYERS, split=2)
    page.goto((tmp_path / f"book-0{start}.html").as_uri())
    assert page.locator("header .parts span").inner_text() == f"Part {start} of 4"
    page.get_by_role("searchbox").fill("reti")
    wait_for_count(page, "2 of 7")
    assert listed(page) == ["book-02.html?search=reti#game-3", "book-03.html?search=reti#game-6"]
    page.get_by_role("link", name="<b>Réti</b>").click()
    page.wait_for_url("**/book-03.html#game-6")
    wait_for_count(page, "2 of 7")
    assert page.get_by_role("searchbox").input_value() == "reti"
    page.go_back()
    wait_for_count(page, "2 of 7")


def test_the_search_says_when_a_part_is_missing(open_book, tmp_path):
    page = open_book(PLAYERS, split=2)
    (tmp_path / "book-03.html").unlink()
    page.get_by_role("searchbox").fill("reti")
    wait_for_count(page, "1 of 4; part 3 is not beside this file, so the search ends there")


def test_punctuation_does_not_count_but_between_digits(open_book):
    tags = [
        {"white": "Timman, Jan", "black": "Karpov", "result": "1-0", "site": "Linares"},
        {"white": "Jan Timman", "black": "O'Kelly", "result": "0-1", "date": "1971.01.??"},
        {"white": "Karpov", "black": "OKelly,A."},
    ]
    page = open_book([game_of(number=n, **each) for n, each in enumerate(tags, 1)])
    for typed, numbers in {
        "Timman, Jan": [1, 2],
        "Timman-Karpov": [1],
        "O\N{RIGHT SINGLE QUOTATION MARK}Kelly": [2, 3],
        "okelly": [2, 3],
        "1-0": [1],
        "?": [1, 2, 3],
    }.items():
        page.get_by_role("searchbox").fill(typed)
        assert sorted(listed(page)) == [f"#game-{number}" for number in numbers], typed


def test_a_long_book_with_chapters_is_searched_also_for_the_players_of_a_chapter(open_book):
    games = [game_of(number=n, white="Euwe") for n in range(1, 31)]
    page = open_book(
        [*games, game_of(number=31, heading="End", heading_type="chapter", white="Tal")]
    )
    page.get_by_role("searchbox").fill("tal")
    assert page.locator(".contents li:visible").inner_text().split() == ["End", "Tal", "–", "?"]


def test_escape_first_clears_the_search_and_then_is_left_to_the_page_around(open_book):
    page = open_book(PLAYERS)
    page.evaluate("left = []; addEventListener('keydown', key => left.push(!key.defaultPrevented))")
    page.get_by_role("searchbox").fill("Euwe")
    page.keyboard.press("Escape")
    assert len(listed(page)) == len(PLAYERS)
    page.keyboard.press("Escape")
    assert page.evaluate("left") == [False, True]


def test_a_name_is_found_in_its_other_spellings_and_else_its_surname_is_offered(open_book):
    names = ["Spassky B V", "Gulko Boris S", "Huebner, Robert", "Spassky, Ivan", "はぶ", "Таль"]
    games = [game_of(number=n, white="Li", black=x, site="Wien") for n, x in enumerate(names, 1)]
    page = open_book(games)
    for typed, number in {"Hübner Wien": 3, "habu": 5, "tal": 6, "Boris Spassky": 1}.items():
        page.get_by_role("searchbox").fill(typed)
        assert listed(page) == [f"#game-{number}"], typed
    page.get_by_role("button", name="Search for “Spassky”: 2 games").click()
    assert listed(page) == ["#game-1", "#game-4"]
    assert not page.locator(".offer button").count()


def test_spassky_has_his_six_games_among_the_masters(open_book):
    page = open_book(sigmaconv.read(corpus("sigma/masters.gc5")))
    page.get_by_role("searchbox").fill("Boris Spassky")
    wait_for_count(page, "6 of 300")


def test_the_search_does_not_give_away_players_that_the_author_hid():
    assert "Secret" not in sigmaconv.dumps(
        [*PLAYERS, game_of(white="Secret", include_info=False)], "html"
    )


def test_a_result_names_its_collection_and_a_heading_is_no_game(open_page, tmp_path):
    sources = [gc5(PLAYERS[:2], title="Euwe's own"), gc5(PLAYERS[:1], title="Club")]
    page = open_page(sigmaconv.convert(sources, tmp_path / "all.html", split=2).outputs[0])
    page.get_by_role("searchbox").fill("euwe")
    wait_for_count(page, "2 of 3")
    homes = page.locator(".contents a").evaluate_all(
        "links => links.map(link => getComputedStyle(link, '::after').content)"
    )
    assert homes == ['"from “Euwe\'s own”"', '"from “Club”"', "none"]


def test_a_skip_link_and_a_key_lead_to_the_search_and_enter_opens_a_result(open_book):
    page = open_book(database(12), viewport=PHONE)
    page.keyboard.press("Tab")
    assert is_in_view(page.get_by_role("link", name="Skip to the search"))
    for key, number in ("Enter", 11), ("/", 7):
        page.keyboard.press(key)
        assert is_in_view(page.get_by_role("searchbox"))
        page.keyboard.type(f"player {number}\n")
        page.keyboard.press("ArrowRight")
        assert page.url.endswith(f"#game-{number}-ply-1")


def test_enter_waits_for_a_result_in_another_part(open_book):
    page = open_book(PLAYERS, split=2)
    page.get_by_role("searchbox").fill("najdorf")
    page.keyboard.press("Enter")
    page.wait_for_url("**/book-04.html#game-7")


def test_printing_shows_the_whole_contents_and_keeps_the_search(open_book, tmp_path):
    page = open_book(PLAYERS)
    page.get_by_role("searchbox").fill("keres")
    page.pdf(path=tmp_path / "printed.pdf")
    assert (
        "1 Euwe" in (contents := Pdf(tmp_path / "printed.pdf").pages[0]) and "7 Najdorf" in contents
    )
    assert listed(page) == ["#game-2"]
