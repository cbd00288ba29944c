"""What the page says of a folder as a whole, and whether its advice can be followed."""

import re

import pytest

from tests.fixtures import containers, openings
from tests.fixtures.v5 import collection, extents, record
from tests.web.driver import Visit

GAMES = collection(record("Tal"), record("Larsen"))


def test_copies_are_named_beside_the_downloads_and_can_be_left_out(page, saved):
    saved("Games", GAMES), saved("Games copy", GAMES), saved("Other", collection(record("Euwe")))
    page.choose(*saved("Older", collection(record("Tal"))).parent.iterdir())
    assert page.tab.locator("#first-card #copies > p").all_inner_texts()[:-1] == [
        "2 games come more than once, from different files."
    ]
    page.press("Each game once")
    assert page.download("PGN")[1].count(b"[Event ") == 3


def test_a_damaged_copy_of_a_whole_file_is_passed_over_and_no_loss(page, saved):
    page.choose(saved("Whole", GAMES), saved("Cut", GAMES[:-2]))
    assert page.text("#copies").startswith("“Cut” is a damaged copy of “Whole”, which is whole")
    assert page.text("#findings h2") == "Found 1 Sigma Chess file, and 1 damaged copy"
    assert page.tab.locator(".outcome").all_inner_texts() == ["2 games. Nothing was lost."]


def test_damaged_copies_mend_each_other(page, command, saved):
    whole = collection(record("Tal"), record("Larsen"), record("Euwe"))
    start, size = extents(whole)[0]
    holed = whole[:start] + bytes(size) + whole[start + size :]
    paths = saved("Cut", whole[:-2]), saved("Holed", holed)
    page.choose(*paths)
    assert page.tab.locator(".outcome").all_inner_texts() == ["3 games. Nothing was lost."]
    assert page.text("#copies").startswith("“Cut” and “Holed” are damaged copies of one")
    assert page.download("PGN")[1] == command(*paths)["out.pgn"]


def test_deleted_games_are_counted_whether_left_out_or_brought_back(page, saved):
    records = [record(name) for name in ("Kept", "Gone", "Lost")]
    page.choose(
        saved("A", collection(*records, listed=[0])),
        saved("B", collection(*records, listed=[0, 1])),
    )
    page.download("PGN")
    said = page.tab.locator(".outcome, .receipt p").all_inner_texts()
    counts = [re.search(r"(\d) deleted games? (was|were) left out", each)[1] for each in said]
    assert counts == ["3", "3", "2", "1"]
    page.tick("Bring back deleted games")
    assert page.card("A ·").locator(".outcome").inner_text() == (
        "3 games. Nothing was lost. The count includes 2 deleted games."
    )


def test_a_folder_without_games_does_not_count_as_a_file(page, saved):
    page.choose(saved("Games", GAMES))
    page.choose(saved("Letters/To Bent", b"Dear Bent").parent)
    assert page.text("#passed-over summary").startswith("Passed over: 1 other file,")


def test_what_was_passed_over_is_listed_and_pgn_unasked(page, saved):
    inside = {"A": GAMES, "club.pgn": b'[Event "?"]\n\n1. e4 *\n', "letter.txt": b"Dear Bent"}
    page.choose(saved("Dad.zip", containers.zip_of(inside)))
    assert re.search(r"Dad.zip › club.pgn\s+.* not in any download", page.text("#first-card"))
    page.tab.get_by_text("Passed over: 1 other file").click()
    assert page.text("#passed-over li") == "Dad.zip › letter.txt"


def test_a_pgn_that_sigma_saved_comes_with_the_way_to_make_it_readable(page, saved):
    page.choose(saved("club.pgn", b'[Event "?"]\r\r1. e4 *\r'))
    page.tab.get_by_text("How to open it").click()
    assert "iconv -f macintosh" in page.text("#urgent-notes")


def test_a_library_among_games_is_sent_to_its_own_json(page, saved):
    page.choose(saved("Games", GAMES), saved("Openings", openings.hashed("e4", strays=["d4 d5"])))
    page.download("PGN")
    assert "Save it by itself as JSON too" in page.text(".receipt")


def test_an_engine_books_receipt_counts_its_moves(page, saved):
    page.choose(saved("Openings", openings.hashed("e4 e5 Nf3", "d4 d5")))
    assert len(page.download("Engine book")[1]) == 5 * 16
    assert "It holds 5 moves" in page.text(".receipt")


@pytest.mark.parametrize(
    ("data", "advice"),
    [
        (containers.stuffit(containers.mac_file()), "drop the folder that comes out"),
        (b"conectix" + bytes(600), "virtual disk"),
        (GAMES + record("Gone") + b"?", "the option “Bring back deleted games” shows them"),
    ],
    ids=["stuffit", "unknown disk", "deleted games"],
)
def test_advice_points_to_nothing_that_the_page_lacks(page, saved, data, advice):
    page.choose(saved("Mine", data))
    said = page.tab.text_content("#findings")
    assert advice in said
    assert not re.search("manual|--[a-z]|`|convert what", said)
    assert "the details" not in said or page.tab.is_visible(".remark .fold")


@pytest.mark.parametrize("button", ["Book", "Markdown"])
def test_the_books_of_all_files_take_a_title(page, command, saved, button):
    paths = saved("A", GAMES), saved("B", collection(record("Euwe")))
    page.choose(*paths)
    page.tab.get_by_label("Title for Book").fill("Dad's games: 1/2")
    name, data = page.download(button)
    assert name.startswith("Dad's games_ 1_2.")
    assert data == command(*paths, "--title", "Dad's games: 1/2", output=name)[name]


def test_a_browser_that_is_too_old_is_told_so(browser, built):
    page = Visit(browser, built.as_uri(), first_script="delete window.DecompressionStream")
    assert "too old for this page" in page.text("main")
    assert "Safari 16.4" in page.text("main")
    page.tab.close()
