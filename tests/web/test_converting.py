"""What the page gives is what the command gives."""

import io
import zipfile

import pytest

from tests.corpus import ROOT, corpus
from tests.fixtures import containers, disks, hfsplus, openings, v4
from tests.fixtures.games import game_of, gc5
from tests.fixtures.v5 import collection, record

TUTORIAL = ROOT / "samples" / "tutorial.gc5"
GAMES = collection(*map(record, ["Tal", "Réti", "Larsen"]))
HUGE_SIZE = GAMES[:1156] + b"\xff" + GAMES[1157:]  # Python has 32 bits in a browser.


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist() if name[-1] != "/"}


@pytest.mark.parametrize(
    "names",
    [
        ["real/rules-of-chess.gc5"],
        ["wrapped/hfs-floppy/floppy.dsk"],
        ["osx-forms/dmg-zlib/cafe-games.dmg"],
        ["osx-forms/dmg-bzip2/rules-of-chess.dmg"],
        ["wrapped-v4/appledouble-cp2/Café Games", "wrapped-v4/appledouble-cp2/._Café Games"],
        ["sigma/library-small.lb6"],
    ],
    ids=lambda names: names[0],
)
def test_an_outside_file_gives_the_commands_pgn(page, command, names):
    paths = [corpus(name) for name in names]
    page.choose(*paths)
    assert "Nothing was lost." in page.text()
    assert page.download("PGN")[1] == command(*paths)["out.pgn"]


def version_4_pair(damage=b""):
    records = [v4.gmx("Tal"), v4.gmx("Deleted"), v4.gmx("Keres")]
    fork = damage + v4.resource_fork(records, [2, 0])[len(damage) :]
    file = containers.mac_file(data=b"".join(records), rsrc=fork)
    return {"Old": file.data, "._Old": containers.appledouble(file)}


OWN_FILES = {
    "floppy": lambda: {"disk": containers.hfs(containers.mac_file(data=GAMES))},
    "dmg": lambda: {"a.dmg": disks.dmg(hfsplus.volume(containers.mac_file(data=GAMES)))},
    "sidecar": version_4_pair,
    "cut off": lambda: {"Cut": GAMES[:-20]},
    "size past 31 bits": lambda: {"Odd": HUGE_SIZE},
    "offset past 31 bits": lambda: version_4_pair(damage=b"\xff" * 8),
    "library": lambda: {"Openings": openings.hashed("e4 e5 Nf3", "d4 d5")},
    "enough for NumPy": lambda: {"Many": collection(*[record()] * 5000)},
}


@pytest.mark.parametrize("kind", OWN_FILES)
def test_a_file_of_ours_gives_the_commands_pgn(page, command, saved, kind):
    paths = [saved(name, data) for name, data in OWN_FILES[kind]().items()]
    page.choose(*paths)
    assert page.text("#findings h2") == "Found 1 Sigma Chess file"
    assert page.download("PGN")[1] == command(*paths)["out.pgn"]


def test_a_cut_off_file_gives_the_commands_pgn_and_the_reason(page, command, saved):
    path = saved("Cut", corpus("sigma/masters.gc5").read_bytes()[:20_000])
    page.choose(path)
    pgn = command(path)["out.pgn"]
    assert f"{pgn.count(b'[Event ')} games were saved" in page.text()
    assert "were lost. The end of the file is missing" in page.text()
    assert page.download("PGN")[1] == pgn


@pytest.mark.parametrize(("button", "name"), [("Book", "tutorial.html"), ("JSON", "tutorial.json")])
def test_the_example_downloads_as_the_command_writes_it(page, command, button, name):
    page.press("Try an example")
    assert dict([page.download(button)]) == command(TUTORIAL, output=name)


def test_markdown_and_its_diagrams_come_as_a_zip(page, command):
    page.press("Try an example")
    name, data = page.download("Markdown")
    assert (name, unzipped(data)) == ("tutorial.zip", command(TUTORIAL, output="tutorial.md"))


def test_a_long_study_comes_as_a_zip_with_three_steps(page, command, saved):
    page.choose(path := saved("Long", collection(*[record()] * 65)))
    parts = unzipped(page.download("lichess study")[1])
    assert len(parts) == 2
    assert parts == command(path, "--split", "lichess", output="Long study.pgn")
    assert page.tab.locator(".receipt ol li").count() == 3


def test_a_library_downloads_as_an_engine_book(page, command, saved):
    page.choose(path := saved("Openings", openings.hashed("e4 e5")))
    assert dict([page.download("Engine book")]) == command(path, output="Openings.bin")


@pytest.mark.parametrize(
    ("label", "flags"),
    [
        ("Each game once", ["--unique"]),
        ("Sort by date", ["--sort", "date"]),
        ("Add variations", ["--variations"]),
        ("Bring back deleted games", ["--include-deleted"]),
    ],
)
def test_an_option_does_what_its_flag_does(page, command, saved, label, flags):
    late = game_of("e4 e5", date="1999", comments={2: "Or 1... c5 2. Nf3."})
    saved("A", gc5([late, game_of("d4", date="1950"), late]))
    folder = saved("B/C", collection(record("Kept"), record("Gone"), listed=[0])).parents[1]
    page.choose(folder)
    without = page.download("PGN")
    page.tick(label)
    name, data = page.download("PGN")
    assert name == "All games.pgn"
    assert without[1] != data == command(folder, *flags)["out.pgn"]


def test_one_of_several_files_downloads_alone(page, command, saved):
    page.choose(saved("A", GAMES), second := saved("B", collection(record("Botvinnik"))))
    card = page.tab.locator(".card").last
    card.get_by_text("Download only this file").click()
    assert dict([page.download("PGN", card)]) == command(second, output="B.pgn")


def test_two_files_of_one_name_are_both_read(page, saved):
    page.choose(saved("a/Games", GAMES), saved("b/Games", collection(record())))
    assert "4 games, from 2 files." in page.text()


def test_a_download_names_what_its_format_left_out(page, saved):
    page.choose(saved("Cut", GAMES[:-20]), saved("Openings", openings.hashed("e4")))
    page.download("Book")
    note = page.text(".receipt .remark")
    assert note.split("\n")[0] == "Openings"
    assert "The chosen format cannot hold what is in it." in note
