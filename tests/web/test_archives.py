"""A folder that `migrate` made, dropped on the page."""

import pytest

import sigmaconv
from tests.fixtures.v5 import collection, record
from tests.web.test_scripts import choose_script, in_cyrillic


@pytest.fixture
def migrated(saved, tmp_path):
    def migrated(**options):
        saved("Danish", collection(record("Søren"), record("Gone"), listed=[0]))
        saved("club.pgn", b'[Event "?"]\n\n1. e4 *\n')
        source = saved("Russian", collection(record(in_cyrillic("Петров")))).parent
        archive = tmp_path / "disk" / "rescued"
        sigmaconv.migrate(source, archive, source_encoding={"Russian": "mac_cyrillic"}, **options)
        return archive

    return migrated


@pytest.mark.parametrize("originals", [False, True])
def test_an_archive_is_read_by_its_catalogue(page, command, migrated, originals):
    page.choose(archive := migrated(originals=originals))
    assert page.text(".outcome").startswith("2 games, from 2 files.")
    assert "1 deleted game" in page.tab.text_content("#cards")
    assert page.tab.locator("#first-card .remark b").all_inner_texts() == [
        "rescued › mine › club.pgn"
    ]
    pgn = page.download("PGN")[1]
    assert pgn == command(archive)["out.pgn"]
    assert "Петров" in pgn.decode()


def test_the_script_that_an_archive_remembers_can_be_changed(page, migrated):
    page.choose(migrated(originals=True))
    assert page.card("Russian").locator("summary .sample").inner_text() == "Петров"
    choose_script(page, "Russian", "the usual")
    page.card("Russian").get_by_role("button", name="Read and play").click()
    book = page.tab.frame_locator("#reader iframe")
    book.locator("main .moves").wait_for()
    assert "èÂÚ" in book.locator("main").inner_text()


def test_an_archive_inside_a_folder_is_named_unasked(page, migrated):
    disk = migrated().parent
    (disk / "Games").write_bytes(collection(record()))
    page.choose(disk)
    assert page.text("#urgent-notes b") == "disk › rescued"
    assert "drop that folder by itself" in page.text("#urgent-notes")
