"""The page in WebKit, whose worker can read no file if the page lies on a disk."""

import os

import pytest

import sigmaconv
from tests.corpus import ROOT
from tests.exporters.book.screens import database
from tests.fixtures import containers
from tests.fixtures.v5 import collection, record
from tests.web.driver import START_AGAIN
from tests.web.webkit import ESCAPE, RIGHT, until, webkit

GAMES = collection(record("Tal"), record("Réti"))


@pytest.fixture(scope="module")
def engine(tmp_path_factory):
    with webkit(tmp_path_factory.mktemp("webkit")) as started:
        yield started


@pytest.fixture
def page(engine, built):
    if engine.run("return location.href") != built.as_uri():
        engine.open(built.as_uri())
    engine.run(START_AGAIN)
    return engine


def test_the_example_gives_the_commands_pgn(page, command):
    page.press("#try")
    assert page.download("pgn") == command(ROOT / "samples" / "tutorial.gc5")["out.pgn"]


def test_a_disk_image_and_then_a_file_give_the_commands_pgn(page, command, saved):
    page.choose(disk := saved("disk.img", containers.hfs(containers.mac_file(data=GAMES))))
    page.choose(more := saved("More", collection(record("Keres"))))
    assert page.download("pgn") == command(disk, more)["out.pgn"]


def test_a_book_plays_and_escape_closes_it(page, saved):
    page.choose(saved("Games", GAMES))
    page.press(".card .primary")
    page.enter_frame("#reader iframe")
    page.click(".moves b")
    page.key(RIGHT)
    assert page.text(".moves [aria-current]") == "e5"
    page.enter_frame(None)
    page.key(ESCAPE)
    until(lambda: page.run("return !document.querySelector('#reader').open"))


def test_past_the_smaller_limit_the_largest_file_is_named_and_costs_no_other(page, saved):
    until(lambda: page.text("#max-size") == "300 MB in all")
    os.truncate(film := saved("A film", b""), 300 << 20)
    page.choose(film, saved("Games", GAMES))
    assert "A filmIt was left out, since in this browser" in page.text("#urgent-notes")
    assert page.text(".outcome") == "2 games. Nothing was lost."


def test_a_file_that_was_moved_is_named_when_a_new_worker_misses_it(page, saved):
    page.choose(saved("Stays", GAMES), moved := saved("Moves", collection(record("Keres"))))
    moved.rename(moved.with_name("Elsewhere"))
    page.run("for (const s of ['[value=pgn]', '#status button']) document.querySelector(s).click()")
    page.click("[value=pgn]")
    assert "“Moves” was moved or changed" in page.text("#status.failed")


def test_on_a_host_files_are_read_from_the_disk_as_needed(engine, host, command, saved):
    engine.open(host[0])
    engine.choose(path := saved("Games", GAMES))
    assert engine.text("#max-size") == "750 MB each"
    assert engine.download("pgn") == command(path)["out.pgn"]


def test_a_saved_book_with_a_search_draws_all_its_moves(engine, tmp_path):
    sigmaconv.write(database(40), book := tmp_path / "book.html")
    engine.open(book.as_uri())
    drawn = "return [...document.querySelectorAll('.moves')].filter(m => m.innerText).length"
    assert engine.run(drawn) == 40
