"""The report for a relative, and the command's summary."""

import html
import random
import re
import shlex
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

import sigmaconv
from sigmaconv.advice import command
from tests.fixtures.openings import LIBRARY
from tests.fixtures.v5 import collection, record
from tests.migration.folders import box, cyrillic, text_of, whites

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
    assert "Not identified: disks/mystery.\n" in messy
    assert "In PGN already, and not copied without --originals: disks/old games.\n" in messy
    assert "games 65-100: lost" in messy


def test_a_damaged_file_is_told_in_plain_words_with_the_details_folded_away(page):
    cut, wiped = page.locator("section").all_inner_texts()
    assert "64 games were saved; 36 games were lost. The end of the file is missing" in cut
    assert "No game was saved; 2 games were lost." in wiped
    assert ("What to try" in cut, re.findall("fork|map|header|record", cut + wiped)) == (True, [])
    page.locator("section summary").first.click()
    assert "games 65-100: lost: the file is cut off" in page.locator("section").first.inner_text()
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


def report(sources, out, **options):
    """The text of the report after adding `sources`, with links as `[text](target)`."""
    sigmaconv.migrate(sources, out, **{"formats": "pgn", **options})
    text = (out / "index.html").read_text("utf-8").partition("</style>")[2].partition("<script>")[0]
    text = re.sub('<a href="(.*?)">(.*?)</a>', r"[\2](\1)", text)
    return " ".join(re.sub("<.*?>", " ", text).split())


def test_the_report_opens_with_what_the_archive_holds(tmp_path):
    moves = [sigmaconv.Move("e2e4")]
    games = [
        sigmaconv.Game(white="The author", date="2001.01.01", comment="Only text"),
        sigmaconv.Game(white="Larsen", black="Tal", date="1961.09.04", moves=moves),
        sigmaconv.Game(white="Tal", black="?", date="5/6 1979", moves=moves, result="1-0"),
    ]
    sigmaconv.write(games, tmp_path / "first.gc5")
    (tmp_path / "second").mkdir()
    (tmp_path / "second/tree").write_bytes(LIBRARY)
    sigmaconv.write([replace(games[2], white="Keres")], tmp_path / "second/x.gc5")
    report(tmp_path / "first.gc5", tmp_path / "out")
    opening, _, rest = report(tmp_path / "second", tmp_path / "out").partition("Needs attention")
    for fact in (
        "4 games, 1 of them only text, 1 opening library.",
        "from 1961 to 1979",
        "most often: Tal · Larsen · Keres The last run",
        "added 1 game.",
        ": 3 games, 1 of them only text. 1 file seen. second",
        ": 1 game, 1 opening library. 2 files seen. The last run added 1 game.",
    ):
        assert fact in opening
    assert f"Opening library, {len(sigmaconv.read_library(LIBRARY).positions)} positions" in rest


def test_a_cut_off_file_points_to_a_whole_one_of_its_title_and_claims_no_more(source, tmp_path):
    (source / "backup").write_bytes(CLUB[: -RECORD_SIZE * 36])
    assert "Look for another copy" in report(source, tmp_path / "out")
    (tmp_path / "small").write_bytes(collection(record(), title="Café Søren"))
    text = report(tmp_path / "small", tmp_path / "out")
    assert "It is smaller, so it cannot hold all the games. Look for another copy" in text
    (tmp_path / "The club").write_bytes(CLUB)
    text = report(tmp_path / "The club", tmp_path / "out")
    assert "same title was saved, with 100 games: [The club](The%20club.pgn)" in text
    assert ("not known to be a copy" in text, "Look for another copy" in text) == (True, False)


def test_the_search_finds_the_players_that_the_report_names(browser):
    sigmaconv.migrate(box("a", x=record("Spassky B V"), y=record("Huebner")), "out")
    with browser.new_page() as page:
        page.goto(Path("out/index.html").resolve().as_uri())
        for typed, file in ("Boris Spassky", "a/x"), ("Hübner", "a/y"):
            page.fill("#search", typed)
            assert page.locator("tbody tr:visible td:first-child").all_inner_texts() == [file]


@pytest.mark.parametrize("flags", [[], ["--originals"], ["--name", "Club"]])
def test_foreign_words_are_shown_with_the_command_that_mends_that_one_file(flags, run):
    box("a", **{"My games": record(cyrillic("Таль")), "other": record("Søren")})
    said = run("migrate", "a", "-o", "out", "-j1", *flags).stderr
    assert f'Names were read as "{cyrillic("Таль")}", "Søren"' in said
    shown = f"was read as <b>{cyrillic('Таль')}</b></p>\n<pre>(.*)</pre>"
    [offered] = re.findall(shown, html.unescape(text_of("out/index.html")))
    assert run(*shlex.split(offered)[1:]).exit_code == 0
    assert [whites(path) for path in sorted(Path("out").glob("*/*.pgn"))] == [["Таль"], ["Søren"]]


def test_the_deleted_games_that_were_left_out_are_counted(run):
    box("a", x=collection(record("A"), record("B"), record("C"), listed=[0]))
    assert "Left out 2 deleted games" in run("migrate", "a", "-o", "out", "-j1").stderr
    assert "Left out: 2 games" in text_of("out/index.html")
    assert "Left out" not in run("migrate", "a", "-o", "out", "--include-deleted").stderr


@pytest.mark.parametrize("size", [600, 1170])
def test_a_file_cut_off_before_its_first_game_is_not_blamed_on_the_disk(size, tmp_path):
    (tmp_path / "x.gc5").write_bytes(CLUB[:size])
    text = report(tmp_path / "x.gc5", tmp_path / "out")
    assert ("The file is cut off or damaged before" in text, "disk works" in text) == (True, False)


def test_a_pdf_is_linked(tmp_path):
    pytest.importorskip("typst")
    (tmp_path / "x").write_bytes(record())
    assert "[PDF](x.pdf)" in report(tmp_path / "x", tmp_path / "out", formats="pdf")


def test_no_command_is_offered_that_the_archive_cannot_serve(source, tmp_path):
    assert "--unique" not in report(source, tmp_path / "out")
    assert "--unique" in report(source, tmp_path / "out", originals=True)


def test_the_command_that_is_offered_needs_no_source(messy, run):
    [offered] = re.findall(r"^  (sigmaconv .*)$", messy, re.MULTILINE)
    assert "--unique --sort date" in Path("out/index.html").read_text(encoding="utf-8")
    words = shlex.split(offered.replace("\\", "/"))
    shutil.rmtree("disks")
    run(*words[1:])
    assert Path(words[-1]).read_text(encoding="utf-8").count("[White ") == 66 + 1  # The library.


@pytest.mark.parametrize(
    ("platform", "quoted"),
    [
        ("linux", r"""'a b' '$(x) `y` & it'"'"'s' 'C:\x'"""),
        ("win32", r""""a b" "`$(x) ``y`` & it's" C:\x"""),
    ],
)
def test_names_stay_text_in_a_command(platform, quoted):
    words = "a b", "$(x) `y` & it's", r"C:\x"
    assert command(*words, platform=platform) == f"sigmaconv {quoted}"


@pytest.mark.parametrize("name", ["-f", "info"])
def test_a_folder_is_not_taken_for_an_option_or_a_command(name, source, run):
    assert f"./{name}" in run("migrate", source, f"--output={name}", "-j1").stderr
