"""An archive that grows box by box."""

import shutil
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

import pytest

import sigmaconv
from sigmaconv import verify
from sigmaconv.migration import reports
from sigmaconv.migration.manifest import read_manifest
from sigmaconv.migration.summary import merge_command
from tests.fixtures.containers import zip_of
from tests.fixtures.openings import LIBRARY
from tests.fixtures.v5 import collection, record
from tests.migration.folders import BOOK, codes, flip, stamps, statuses

RUINED = collection(bytes(30))
BOXES = [
    {"Games": BOOK, "Club": record("A"), "ruined": RUINED, "letter": b"Dear Bent"},
    {"Games": record("B"), "old.zip": zip_of({"Games": BOOK, "tree": LIBRARY}), "ruined": RUINED},
    {"Games": record("C"), "Club": record("A"), "twice": record("C"), "tree": LIBRARY},
]


def box(path, **files):
    Path(path).mkdir(parents=True, exist_ok=True)
    for name, data in files.items():
        Path(path, name).write_bytes(data)
    return Path(path)


def add(source, **options):
    return sigmaconv.migrate(source, "out", **{"formats": "pgn", "add": True, **options})


def texts(manifest, folder="out"):
    outputs = (output for record in manifest.files for output in record.outputs)
    return sorted(Path(folder, output.path).read_text("utf-8") for output in outputs)


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("name", ["box {}", "{}/disks"])
def test_boxes_added_one_by_one_give_what_all_at_once_do(name):
    boxes = [box(name.format(number), **files) for number, files in enumerate(BOXES)]
    at_once = sigmaconv.migrate(boxes, "all", formats="pgn")
    for number, each in enumerate(boxes):
        grown = add(each, add=number == 1)  # The third run forgets the flag.
        shutil.rmtree(each)
    assert (grown.files, grown.sources) == (at_once.files, at_once.sources)
    assert texts(grown) == texts(at_once, "all")
    assert Counter(statuses(grown).values())["duplicate"] == 5
    assert (codes(grown), verify("out").ok, Path("out/earlier").exists()) == ([], True, False)
    assert read_manifest(Path("out/manifest.json").read_bytes()) == grown


def test_each_source_has_its_options_and_what_the_last_run_added():
    add(box("a", x=BOOK), originals=True)
    manifest = add(box("b", x=BOOK, y=collection(record("A"), record("B"))), formats="json")
    assert [(s.name, s.files, s.options.formats, s.added) for s in manifest.by_source] == [
        ("a", 1, ("pgn",), None),
        ("b", 2, ("json",), 2),
    ]
    assert [len(record.outputs) for record in manifest.files] == [3, 0, 1]


def test_a_source_that_is_named_again_is_run_again_in_its_place():
    add(box("a", x=record("Old"), y=BOOK))
    add(box("b", x=record("B")))
    before = stamps(Path("out"))
    assert (codes(add("b")), codes(add("a")), stamps(Path("out"))) == ([], [], before)
    manifest = add(box("a", x=record("New")).absolute())
    assert (list(statuses(manifest)), codes(manifest)) == (
        ["a/x", "a/y", "b/x"],
        ["source_changed", "set_aside"],
    )
    assert "Old" in Path("out/earlier/1/a/x.pgn").read_text()


def test_the_same_words_in_another_folder_name_another_source(tmp_path, monkeypatch):
    for name in "AB":
        monkeypatch.chdir(box(tmp_path / name / "disks", x=record(name), y=BOOK).parent)
        manifest = sigmaconv.migrate("disks", tmp_path / "out", formats="pgn", add=True)
    assert list(statuses(manifest)) == ["disks/x", "disks/y", "disks (2)/x", "disks (2)/y"]
    assert merge_command(manifest) == ""


def test_another_donors_disk_is_not_taken_for_one_that_has_moved(tmp_path, monkeypatch):
    for name in "AB":
        files = {name: record(name), "x": BOOK, "y": LIBRARY}
        monkeypatch.chdir(box(tmp_path / name / "disks", **files).parent)
        manifest = sigmaconv.migrate("disks", tmp_path / "out", formats="pgn", add=True)
    assert ({"disks/A", "disks (2)/B"} < statuses(manifest).keys(), codes(manifest)) == (True, [])


def test_a_file_that_has_grown_adds_only_its_new_games():
    add(box("a", x=collection(record("A"), record("B"))))
    manifest = add(box("a", x=collection(record("A"), record("B"), record("C"))))
    assert manifest.by_source[0].added == 1


def test_a_run_that_forgets_the_deleted_games_says_so():
    add(box("a", x=BOOK + record("Deleted")), include_deleted=True)
    assert codes(add("a")) == ["fewer_games", "set_aside"]


def test_without_the_journal_a_harmed_manifest_refuses_an_add_and_is_named():
    add(box("a", x=BOOK))
    shutil.rmtree("out/.sigmaconv")
    flip(Path("out/manifest.json"))
    with pytest.raises(sigmaconv.SigmaError, match="nothing was added"):
        add(box("b", x=record("B")))
    add("b", add=False)
    assert (verify("out").changed, verify("out").foreign) == (("manifest.json",), ())


def test_the_manifest_follows_outputs_that_an_interrupted_run_set_aside(monkeypatch):
    add(box("a", x=record("Old")))
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(reports, "write", lambda *_: 1 / 0)
        add(box("a", x=record("New")))
    [output] = add(box("b", x=BOOK)).files[0].outputs
    assert (output.path, "Old" in Path("out", output.path).read_text()) == (
        "earlier/1/a/x.pgn",
        True,
    )


@pytest.mark.parametrize("successor", [{}, {"x": record("New")}], ids=["gone", "changed"])
def test_a_duplicate_whose_original_is_no_more_keeps_its_games(successor):
    add(box("a", x=record("Kept"), y=BOOK))
    add(box("b", copy=record("Kept"), second=record("Kept")))
    shutil.rmtree("b")
    Path("a/x").unlink()
    for _ in range(2):
        *_, copy, second = add(box("a", **successor)).files
        assert (copy.status, copy.players[0], second.duplicate_of) == (
            "converted",
            ("Kept", 1),
            "b/copy",
        )
        assert "Kept" in Path("out", copy.outputs[0].path).read_text()


def test_a_copy_of_a_file_that_was_not_converted_is_no_duplicate():
    add(box("a", x=BOOK), formats="polyglot")
    assert statuses(add(box("b", x=BOOK))) == {"a/x": "failed", "b/x": "converted"}


def test_a_new_file_takes_no_name_of_an_earlier_one_in_any_format():
    add(box("a", Games=BOOK) / "Games")
    [_, new] = add(box("b", games=record("B")) / "games", formats="json").files
    assert new.outputs[0].path == "games (2).json"


@pytest.mark.parametrize("harm", [flip, Path.unlink])
def test_a_harmed_manifest_costs_no_earlier_source(harm):
    add(box("a", x=BOOK), add=False)
    harm(Path("out/manifest.json"))
    assert list(statuses(add(box("b", x=record("B"))))) == ["a/x", "b/x"]


def test_a_dry_run_foresees_an_add_and_does_not_count_as_one():
    add(box("a", x=BOOK), add=False)
    assert statuses(add(box("b", x=BOOK), dry_run=True))["b/x"] == "duplicate"
    assert statuses(add("b", add=False)) == {"b/x": "converted"}


def test_the_exit_code_and_the_messages_are_about_this_runs_sources(run):
    assert run("migrate", box("a", x=RUINED, y=BOOK), "-o", "out", "-j1").exit_code == 3
    result = run("migrate", box("b", x=record("B")), "-o", "out", "--add", "-j1")
    assert (result.exit_code, "loss" in result.stderr) == (0, False)
    assert "Added 1 game. In all:\nSaw 3 files" in result.stderr
    assert "2 games were saved; 1 game was lost." in result.stderr


def test_without_add_a_source_that_was_not_named_is_not_called_gone():
    add([box("a", x=BOOK), box("b", x=record("B"))], add=False)
    shutil.rmtree("b")
    not_named, gone, *_ = add(box("c", x=record("C")), add=False).problems
    assert (not_named.code, gone.code) == ("not_named", "source_gone")
    assert (not_named.message[:3], "--add" in not_named.message) == ("a: ", True)


def test_a_running_add_refuses_a_second_run_and_its_kill_loses_nothing(run):
    first = add(box("a", **BOXES[0]), add=False)
    shutil.rmtree("a")
    box("b", **{f"{number}": record(f"P{number}") for number in range(3)})
    stalling = (
        "import time; from sigmaconv.cli import main; from sigmaconv.migration import reports; "
        "reports.write = lambda *_: time.sleep(600); "
        "main(['migrate', 'b', '-o', 'out', '--add', '--to', 'pgn', '-j1'])"
    )
    with subprocess.Popen([sys.executable, "-c", stalling]) as process:
        try:
            while process.poll() is None and not Path("out/b/2.pgn").exists():
                time.sleep(0.01)
            refused = run("migrate", "b", "-o", "out")
        finally:
            process.kill()
    assert (refused.exit_code, "another run is writing to out" in refused.stderr) == (1, True)
    assert read_manifest(Path("out/manifest.json").read_bytes()) == first
    assert (verify("out").ok, verify("out").foreign) == (True, ())
    manifest = add("b", add=False)
    assert (manifest.files[:4], len(manifest.files), verify("out").ok) == (first.files, 7, True)


def test_an_add_that_stops_at_any_rename_loses_nothing(monkeypatch):
    add(box("a", x=BOOK))
    add(box("b", x=record("Old")))
    shutil.rmtree("a")
    box("b", x=record("New"), y=record("Y"))
    shutil.copytree("out", "before")
    for stop in range(9):
        moves = iter(range(stop))

        def move(old, new, moves=moves, replace=Path.replace):
            if Path(old).name != ".part" and next(moves, None) is None:
                raise KeyboardInterrupt
            return replace(old, new)

        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(Path, "replace", move)
            patch.setattr(Path, "rename", move)
            add("b")
        assert list(statuses(add("b"))) == ["a/x", "b/x", "b/y"]
        assert (verify("out").ok, verify("out").foreign) == (True, ())
        assert "Old" in Path("out/earlier/1/b/x.pgn").read_text()
        shutil.rmtree("out")
        shutil.copytree("before", "out")
