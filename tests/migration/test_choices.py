"""Choices are remembered, and the archive is enough."""

import shutil
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

import pytest

import sigmaconv
from sigmaconv import migrate, verify
from tests.fixtures.containers import hfs, mac_file, zip_of
from tests.fixtures.openings import LIBRARY
from tests.fixtures.raw import overwritten
from tests.fixtures.v4 import gcx, gmx
from tests.fixtures.v5 import collection, note, record
from tests.migration.folders import BOOK, box, codes, cyrillic, flip, stamps, text_of, tree, whites

TAL = collection(record(cyrillic("Таль")), record("Deleted"), listed=[0])


def formats(record):
    return sorted({output.format for output in record.outputs})


def test_a_run_that_forgets_the_options_changes_nothing():
    options = {"source_encoding": "mac_cyrillic", "include_deleted": True, "variations": True}
    migrate(box("a", x=TAL), "out", formats="pgn", originals=True, **options)
    before = stamps(Path("out"))
    migrate("a", "out", originals=False, include_deleted=False)
    assert (stamps(Path("out")), whites("out/a/x.pgn")) == (before, ["Таль", "Deleted"])


def test_variations_can_be_switched_off(run):
    box("a", x=record("A", note(3, "Or 2. Nc3")))
    for flags, count in (["--variations"], 1), ([], 1), (["--no-variations"], 0):
        run("migrate", "a", "-o", "out", "-j1", *flags)
        assert text_of("out/a/x.pgn").count("(") == count


def test_a_file_takes_its_predecessors_options_else_its_sources_else_the_folders():
    box("a", x=TAL, note=b"Dear Bent")
    migrate("a", "out", formats="pgn", include_deleted=True, source_encoding={"x": "mac_cyrillic"})
    migrate(box("b", x=BOOK), "out", formats="md", originals=True)
    box("a", x=TAL + b"\0", y=TAL.replace(b"Mine", b"Ours"))
    *_, later, added, _, new = migrate(["a", box("c", x=TAL + b"\0\0")], "out").files
    assert whites("out/a/x (2).pgn") == ["Таль", "Deleted"]
    assert whites("out/a/y.pgn") == [cyrillic("Таль"), "Deleted"]
    assert whites("out/c/x.pgn") == [cyrillic("Таль")]
    assert list(map(formats, [later, added, new])) == [["pgn"], ["pgn"], ["md", "originals", "pgn"]]


def test_a_disks_free_space_is_remembered_for_that_source_alone():
    for place, name in ("a", "A"), ("b", "B"):
        image, lost = hfs(mac_file(name, BOOK)), collection(record(name))
        box(f"{place}/box", disk=overwritten(image, len(image) - 20_480, lost))
        manifest = migrate(f"{place}/box", "out", include_deleted=place == "a" or None)
    assert [r.names[0] for r in manifest.files if r.in_free_space and r.is_sigma] == ["box"]
    manifest = migrate("b/box", "out", include_deleted=True)
    assert sum(r.in_free_space and r.is_sigma for r in manifest.files) == 2
    games = [sigmaconv.read_all("out", include_deleted=each) for each in (False, True)]
    assert [game.white for game in games[1] if game.deleted] == ["A", "B"]
    assert len(games[0]) == len(games[1]) - 2


def test_a_copy_brings_a_format_an_original_and_a_missing_output_but_no_codec():
    migrate(box("a", x=TAL), "out", formats="pgn")
    shutil.rmtree("a")
    Path("out/a/x.pgn").unlink()
    options = {"formats": "json", "originals": True, "source_encoding": "mac_cyrillic"}
    manifest = migrate(box("b", copy=TAL), "out", **options)
    assert list(map(formats, manifest.files)) == [["json", "originals", "pgn"], []]
    assert (codes(manifest), whites("out/a/x.pgn")) == (["options_kept"], [cyrillic("Таль")])


def test_a_mistyped_name_for_a_codec_stops_the_run_before_any_work():
    with pytest.raises(sigmaconv.OptionError, match="did you mean 'Games'"):
        migrate(box("a", Games=TAL), "out", source_encoding={"Gmes": "mac_cyrillic"})
    assert tree(Path("out")) == {}


def test_an_entrys_whole_name_mends_no_other():
    Path("x").write_bytes(TAL)
    migrate(["x", box("a", x=TAL + b"\0")], "out", originals=True)
    migrate([], "out", source_encoding={"x": "mac_cyrillic"})
    assert whites("out/x.pgn") + whites("out/a/x.pgn") == ["Таль", cyrillic("Таль")]


@pytest.mark.parametrize("originals", [False, True])
def test_with_the_boxes_gone_all_comes_back_and_the_archive_grows(originals, run):
    cut = collection(record("Cut"), record("Partial", note(1, "text")))[:-25]
    old = gcx([gmx("Old"), gmx("Older")], [1, 0])
    boxes = [
        box("box1", Russian=TAL, cut=cut, single=record("Single", note(1, "[DIAGRAM]"))),
        box("box2", tree=LIBRARY, zip=zip_of({"copy": TAL, "v4": old})),
        box("box3", disk=hfs(mac_file("A/B é", BOOK))),
    ]
    for each in boxes:
        migrate(each, "rescued", originals=originals)
        shutil.rmtree(each)
    before = tree(Path("rescued"))
    for file in [*Path("rescued").rglob("*.pgn"), *Path("rescued").rglob("*.html")]:
        file.unlink()
    run("migrate", "-o", "rescued", "-j1")
    assert (tree(Path("rescued")), verify("rescued").ok) == (before, True)

    book = "pdf" if find_spec("typst") else "md"
    manifest = migrate([], "rescued", formats=book)
    assert all(book in formats(r) for r in manifest.files if r.games and not r.duplicate_of)
    before = stamps(Path("rescued"))
    result = run("migrate", "-o", "rescued", "--source-encoding", "Russian=mac_cyrillic", "-j1")
    assert result.exit_code == (0 if originals else 3)
    assert originals or (
        "bring the source box1" in result.stderr and stamps(Path("rescued")) == before
    )
    run("rescued", "-o", "all.pgn")
    tal = "Таль" if originals else cyrillic("Таль")
    assert {*whites("all.pgn")} == {tal, "Cut", "Partial", "Single", "?", "Old", "Older", "Tal"}
    assert len(whites("all.pgn")) == 8


def test_an_original_that_is_rotten_gives_way_to_the_json_and_a_rotten_json_to_nothing(run):
    migrate(box("a", x=BOOK), "out", formats="pgn,json", originals=True)
    for harmed, is_remade in ("originals/a/x", True), ("a/x.json", False):
        flip(Path("out", harmed))
        Path("out/a/x.pgn").unlink()
        result = run("migrate", "-o", "out", "-j1")
        assert (result.exit_code, "bring the source a" in result.stderr) == (3, True)
        assert Path("out/a/x.pgn").exists() == is_remade


def test_games_whose_outputs_are_gone_are_not_called_saved(run):
    migrate([box("a", x=BOOK), box("b", y=record("Y"))], "out", formats="pgn")
    Path("out/a/x.pgn").unlink()
    before = stamps(Path("out/b"))
    assert "1 game was saved." in run("migrate", "-o", "out").stderr
    assert (stamps(Path("out/b")), list(Path("out/a").iterdir())) == (before, [])
    assert "2 games were saved." in run("migrate", box("c", z=record("Z")), "-o", "out").stderr
    assert "3 games were saved." in run("migrate", box("d", x=BOOK), "-o", "out").stderr


def test_deleted_games_need_the_original_or_the_source():
    migrate(box("a", x=TAL, y=BOOK), "out")
    assert [p.file for p in migrate([], "out", include_deleted=True).problems] == ["a/x"]
    migrate("a", "out", originals=True)
    assert codes(migrate([], "out", include_deleted=True)) == []
    assert whites("out/a/x.pgn")[1:] == ["Deleted"]


def test_an_option_that_nothing_can_serve_changes_no_file():
    migrate(box("a", x=TAL, copy=TAL, **{"y.pgn": b'[Event "?"]\r\r1. e4 *\r'}), "out")
    before = stamps(Path("out"))
    assert "needs_source" in codes(migrate([], "out", source_encoding="mac_cyrillic"))
    assert stamps(Path("out")) == before


def test_no_source_and_no_archive_is_an_error(run):
    assert (run("migrate", "-o", "out").exit_code, Path("out").exists()) == (2, False)


def test_originals_keep_pgn_files_unchanged():
    text = b'[Event "?"]\r\r1. e4 *\r'
    box(
        "a",
        Games=BOOK,
        disk=hfs(replace(mac_file("Games.pgn", text, b""), type="TEXT")),
        **{"Games.pgn": text},
    )
    migrate("a", "out", originals=True)
    for path in "a/Games.pgn", "a/disk/Chess/Games.pgn":
        assert Path("out/originals", path).read_bytes() == text
    assert whites("out/a/Games.pgn") == ["Tal"]
    assert "it is kept as out/originals/a/Games.pgn" in sigmaconv.read_all("out").problems[0].reason
