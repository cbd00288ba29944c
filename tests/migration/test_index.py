"""The report for a relative, and the command's summary."""

import random
import re
import shlex
from dataclasses import replace
from pathlib import Path

import pytest

import sigmaconv
from sigmaconv.migration.summary import merge_command
from tests.fixtures.v5 import collection, record

CLUB = collection(*(record(f"P{number:03}") for number in range(100)), title="Café Søren")
RECORD_SIZE = len(record("P000"))


@pytest.fixture
def messy(source, run):
    """What the command said of a messy migration, whose report is `out/index.html`."""
    (source / ("Club_" + "games_" * 12)).write_bytes(CLUB[: -RECORD_SIZE * 36])
    (source / "wiped").write_bytes(collection(bytes(30), bytes(30)))
    (source / "mystery").write_bytes(random.Random(1).randbytes(3000))
    (source / "old games").write_bytes(b'[Event "?"]\r\r1. e4 *\r')
    return run("migrate", source, "-o", "out", "-j1").stderr


@pytest.fixture
def page(messy, browser):
    with browser.new_page(viewport={"width": 320, "height": 600}) as page:
        page.goto(Path("out/index.html").resolve().as_uri())
        yield page


def test_the_summary_counts_games_and_names_what_was_passed_over(messy):
    assert "66 games were saved; 38 games were lost.\n" in messy
    assert "Not identified: 1 file, disks/mystery.\n" in messy
    assert "In PGN already, and not copied: 1 file, disks/old games.\n" in messy


def test_a_damaged_file_is_told_in_plain_words_with_the_details_folded_away(page):
    cut, wiped = page.locator("section").all_inner_texts()
    assert "64 games were saved; 36 games were lost. The end of the file is missing" in cut
    assert "No game was saved; 2 games were lost." in wiped
    assert ("What to try" in cut, re.findall("fork|map|header|record", cut + wiped)) == (True, [])
    page.locator("section summary").first.click()
    assert "(and 33 more like it)" in page.locator("section").first.inner_text()
    assert "64 of 100 games saved" in page.locator("table").inner_text()


def test_the_report_explains_each_status_and_names_other_files(page):
    statuses = {text.strip() for text in page.locator("td:nth-child(4)").all_inner_texts()}
    assert statuses == {text.split()[0] for text in page.locator("dt").all_inner_texts()}
    for heading, name in ("in PGN files", "disks/old games"), ("Not identified", "disks/mystery"):
        assert page.locator(f"h2:text('{heading}') + p + ul").inner_text() == name


def test_the_report_fits_a_phone(page):
    assert page.evaluate("document.documentElement.scrollWidth") <= 320


def test_the_search_ignores_accents_says_if_nothing_matches_and_outlasts_back(page):
    rows = page.locator("tbody tr:visible")
    page.fill("#search", "nonsense")
    assert (rows.count(), page.inner_text("#found").startswith("No file matches")) == (0, True)
    page.fill("#search", "cafe soren")
    rows.get_by_role("link", name="Read").click()
    page.go_back()
    assert (page.input_value("#search"), rows.count()) == ("cafe soren", 1)


def test_the_command_that_is_offered_merges_the_sources(messy, run):
    [command] = re.findall(r"^  (sigmaconv .*)$", messy, re.MULTILINE)
    assert "--unique --sort date" in Path("out/index.html").read_text(encoding="utf-8")
    words = shlex.split(command.replace("\\", "/"))
    run(*words[1:])
    assert Path(words[-1]).read_text(encoding="utf-8").count("[White ") == 66 + 1  # The library.


@pytest.mark.parametrize(
    ("platform", "quoted"),
    [
        ("linux", r"""./-f ./info 'a b' '$(x) `y` & it'"'"'s' 'C:\x'"""),
        ("win32", r""""./-f" "./info" "a b" "`$(x) ``y`` & it's" C:\x"""),
    ],
)
def test_names_stay_text_in_the_command(platform, quoted, source, tmp_path):
    manifest = sigmaconv.migrate(source, tmp_path / "out", dry_run=True)
    named = replace(manifest, sources=("-f", "info", "a b", "$(x) `y` & it's", r"C:\x"))
    assert merge_command(named, platform).startswith(f"sigmaconv {quoted} --unique")
