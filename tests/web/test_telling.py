"""What the page says of a folder as a whole, and whether its advice can be followed."""

import re

import pytest

from sigmaconv import info
from tests.fixtures import containers, openings
from tests.fixtures.games import game_of, gc5
from tests.fixtures.v5 import collection, extents, record
from tests.web.driver import Visit

GAMES = collection(record("Tal"), record("Larsen"))


def in_cyrillic(text):
    return text.encode("mac_cyrillic").decode("mac_roman")


def choose_script(page, file, sample):
    card = page.card(file)
    card.get_by_text("Garbled?").click()
    card.get_by_label(sample).first.click()
    page.wait()


def test_each_file_has_a_script_of_its_own_chosen_by_its_own_words(page, command, saved):
    danish = saved("Danish", collection(record("Søren"), record("Jørgen")))
    russian = saved("From Boris", collection(record(in_cyrillic("Петров"))))
    page.choose(danish, russian)
    choose_script(page, "From Boris", "Петров")
    pgn = page.download("PGN")[1]
    assert all(name in pgn.decode() for name in ("Søren", "Петров"))
    flag = "--source-encoding", "From Boris=mac_cyrillic"
    assert pgn == command(danish, russian, *flag)["out.pgn"]


def test_a_script_does_not_spread_to_a_file_of_the_same_name(page, saved):
    zipped = containers.zip_of({"Games": collection(record("Søren"))})
    page.choose(saved("Games", collection(record(in_cyrillic("Петров")))), saved("a.zip", zipped))
    choose_script(page, re.compile("^Games"), "Петров")
    assert all(name in page.download("PGN")[1].decode() for name in ("Søren", "Петров"))


def test_a_script_can_be_given_to_all_other_files(page, saved):
    names = "Петров", "Таль", "Керес"
    page.choose(*(saved(f"F{n}", collection(record(in_cyrillic(names[n])))) for n in range(3)))
    choose_script(page, "F0", "Петров")
    page.press("Read 2 other files as Cyrillic too")
    assert all(name in page.download("PGN")[1].decode() for name in names)


def test_samples_prefer_letters_to_marks_that_most_scripts_share():
    name = in_cyrillic("Петров")
    games = [game_of("e4", event="King’s Cup", site="A–Z"), game_of("d4", annotator=name)]
    assert info(gc5(games))[0].samples == (name, "King’s Cup")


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
    assert page.text("#copies").startswith("“Cut” is a damaged copy of Whole, which is whole")
    assert page.tab.locator(".outcome").all_inner_texts() == ["2 games. Nothing was lost."]


def test_damaged_copies_mend_each_other(page, command, saved):
    whole = collection(record("Tal"), record("Larsen"), record("Euwe"))
    start, size = extents(whole)[0]
    holed = whole[:start] + bytes(size) + whole[start + size :]
    paths = saved("Cut", whole[:-2]), saved("Holed", holed)
    page.choose(*paths)
    assert page.tab.locator(".outcome").all_inner_texts() == ["3 games. Nothing was lost."]
    assert page.download("PGN")[1] == command(*paths)["out.pgn"]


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
