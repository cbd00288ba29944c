"""Choosing the script of a file whose text looks garbled."""

import re

from sigmaconv import info
from tests.fixtures import containers
from tests.fixtures.games import game_of, gc5
from tests.fixtures.v5 import collection, record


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


def test_other_files_show_their_words_in_a_script_and_take_it_only_if_ticked(page, saved):
    names = in_cyrillic("Петров"), in_cyrillic("Таль"), "Søren"
    page.choose(*(saved(f"F{n}", collection(record(names[n]))) for n in range(3)))
    choose_script(page, "F0", "Петров")
    offer = page.tab.get_by_role("group", name="Other files as Cyrillic")
    assert offer.locator(".sample").all_inner_texts() == ["Таль", "Sњren"]
    offer.get_by_label("Таль").click()
    page.wait()
    assert [tick.is_checked() for tick in offer.get_by_role("checkbox").all()] == [True, False]
    assert all(name in page.download("PGN")[1].decode() for name in ("Петров", "Таль", "Søren"))
    offer.get_by_label("Таль").click()
    page.wait()
    assert "Таль" not in page.download("PGN")[1].decode()


def test_a_choice_holds_for_identical_files_also_if_they_come_later(page, saved):
    russian = collection(record(in_cyrillic("Петров")))
    page.choose(saved("Games", russian), saved("Backup", russian))
    choose_script(page, "Games", "Петров")
    page.choose(saved("Later.zip", containers.zip_of({"Copy": russian})))
    page.press("Each game once")
    pgn = page.download("PGN")[1].decode()
    assert (pgn.count("[Event "), pgn.count("Петров")) == (1, 1)


def test_names_that_came_from_dos_can_be_read(page, saved):
    page.choose(saved("Games", collection(record("Hübner".encode("cp437").decode("mac_roman")))))
    choose_script(page, "Games", "Hübner")
    assert "Hübner" in page.download("PGN")[1].decode()


def test_samples_prefer_letters_to_marks_that_most_scripts_share():
    name = in_cyrillic("Петров")
    games = [game_of("e4", event="King’s Cup", site="A–Z"), game_of("d4", annotator=name)]
    assert info(gc5(games))[0].samples == (name, "King’s Cup")
