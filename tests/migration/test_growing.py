"""The catalogue only grows, and a source is known by what it holds."""

import os
import shutil
import unicodedata
from pathlib import Path

import pytest

import sigmaconv
from sigmaconv import verify
from sigmaconv.containers import folders
from sigmaconv.migration import survey, work
from sigmaconv.model.problems import loss
from tests.corpus import program
from tests.fixtures.containers import mac_file, stuffit, zip_of
from tests.fixtures.openings import LIBRARY
from tests.fixtures.v5 import collection, note, record
from tests.migration.folders import (
    BOOK,
    box,
    codes,
    stamps,
    statuses,
    text_of,
    tree,
    verified,
    whites,
)


def migrate(sources, **options):
    return sigmaconv.migrate(sources, "out", **{"formats": "pgn", **options})


def names(manifest):
    return [source.name for source in manifest.by_source]


def places(manifest):
    """Each Sigma file's first output, or the copy that stands for it."""
    return {r.source: r.duplicate_of or r.outputs[0].path for r in manifest.files if r.is_sigma}


def test_floppies_that_are_read_in_turn_at_one_place_are_all_kept():
    for player in "ABC":
        shutil.rmtree("floppy", ignore_errors=True)
        alike = {".DS_Store": b"view", "Desktop DB": b"icons", "empty": b""}
        manifest = migrate(box("floppy", Games=record(player), **alike))
    assert names(manifest) == ["floppy", "floppy (2)", "floppy (3)"]
    assert [whites(f"out/{name}/Games.pgn") for name in names(manifest)] == [["A"], ["B"], ["C"]]


def test_a_source_that_shares_a_file_is_the_same_wherever_it_lies():
    migrate([box("a/disk", x=record("A")), box("b/disk", x=record("B"))])
    manifest = migrate(box("c/disk", x=record("B"), y=record("Y")))
    assert list(statuses(manifest)) == ["disk/x", "disk (2)/x", "disk (2)/y"]
    assert [(s.path, s.added) for s in manifest.by_source] == [
        (str(Path("a/disk")), None),
        (str(Path("c/disk")), 1),
    ]


def test_files_in_a_folder_named_desktop_tell_sources_apart():
    box("a/home/Desktop", x=record("A")), box("b/home/Desktop", x=record("B"))
    assert names(migrate(["a/home", "b/home"])) == ["home", "home (2)"]


def test_an_empty_source_is_known_by_its_name():
    assert codes(migrate(box("disk"))) == ["nothing_found"]
    assert names(migrate(box("disk", x=BOOK))) == ["disk"]
    assert names(migrate(box("other/disk"))) == ["disk"]


def test_a_name_is_for_a_single_source():
    assert places(migrate(box("mnt", x=BOOK), name="Club")) == {"Club/x": "Club/x.pgn"}
    with pytest.raises(sigmaconv.OptionError, match="single source"):
        migrate(["mnt", box("other")], name="Club")


def test_names_compare_in_one_unicode_form():
    migrate(box("a/Café", **{"Søren's é": BOOK}))
    decomposed = unicodedata.normalize("NFD", "b/Café"), unicodedata.normalize("NFD", "Søren's é")
    manifest = migrate(box(decomposed[0], **{decomposed[1]: BOOK}))
    assert list(statuses(manifest)) == ["Café/Søren's é"]


def test_a_changed_file_is_a_new_entry_that_is_linked_to_the_old(run):
    whole = collection(record("A"), record("B"))
    for data in whole, collection(record("C")), whole:
        Path("Games").write_bytes(data)
        said = run("migrate", "Games", "-o", "out", "--to", "pgn", "--originals", "-j1").stderr
        assert ("warning: Games: it has changed, and is now Games (2)" in said) == (data != whole)
    assert (whites("out/Games.pgn"), whites("out/Games (2).pgn")) == (["A", "B"], ["C"])
    assert Path("out/originals/Games").read_bytes() == whole
    assert "a later version of Games" in text_of("out/index.html")
    assert not Path("out/earlier").exists()


def test_a_file_that_has_gone_keeps_its_entry_and_its_duplicates(source):
    before = migrate(source)
    (source / "book.gc5").unlink()
    assert migrate(source).files == before.files


def test_added_files_take_neither_the_name_nor_the_place_of_a_converted_one():
    old = {"chess/games": record("A"), "Masters copy": BOOK}
    new = {"Chess/Other": record("B"), "chess/Games": record("C"), "Masters": BOOK}
    for members in old, new | old:
        Path("x").write_bytes(zip_of(members))
        manifest = migrate("x", formats="pgn" if members is old else "json")
    assert places(manifest) == {
        "x/chess/games": "x/chess/games.pgn",
        "x/Masters copy": "x/Masters copy.pgn",
        "x/Chess/Other": "x/Chess (2)/Other.pgn",
        "x/chess/Games": "x/chess/Games (2).pgn",
        "x/Masters": "x/Masters copy",
    }


def test_a_book_in_parts_keeps_its_names_too(monkeypatch):
    monkeypatch.setattr("sigmaconv.exporters.book.html.HtmlExporter.max_games", 1)
    migrate(box("x", a=collection(record("A"), record("B"))), formats="html")
    manifest = migrate(box("x", **{"a-01": record("C")}), formats="html")
    assert places(manifest) == {"x/a": "x/a-01.html", "x/a-01": "x/a-01 (2).html"}


@pytest.mark.parametrize("copy", ["Masters copy.gc5", "Copy of Masters", "Masters (1).gc5"])
def test_of_new_copies_the_plainer_name_is_used(copy):
    Path("x").write_bytes(zip_of({copy: BOOK, "Masters.gc5": BOOK}))
    assert places(migrate("x")) == {f"x/{copy}": "x/Masters.gc5", "x/Masters.gc5": "x/Masters.pgn"}


def test_a_file_that_is_named_beside_its_folder_is_not_confused_with_itself():
    for _ in range(2):
        manifest = migrate([box("a", zip=zip_of({"x": BOOK})), "a/zip"])
        assert list(statuses(manifest)) == ["a/zip", "a/zip/x", "zip", "zip/x"]
    assert len(migrate("a/zip").files) == len(migrate("a").files) == 4


def test_what_could_not_be_read_is_read_again_in_its_place(monkeypatch):
    box("disk/inner", y=record("Y"))
    box("disk", x=BOOK, note=b"Dear Bent")

    def refusing(call):
        def refuse(path, *rest):
            if path.name in ("x", "inner"):
                raise PermissionError(13, "Permission denied")
            return call(path, *rest)

        return refuse

    for is_refused in True, False, True:
        os.utime("disk/x")
        with monkeypatch.context() as patch:
            if is_refused:
                patch.setattr(folders.host, "read", refusing(folders.host.read))
                patch.setattr(Path, "iterdir", refusing(Path.iterdir))
            manifest = migrate("disk")
    assert statuses(manifest) == {
        "disk/inner": "container",
        "disk/note": "other",
        "disk/x": "converted",
        "disk/inner/y": "converted",
    }
    assert "unreadable" in codes(manifest)


def test_what_wanted_unar_is_read_again_in_its_place(monkeypatch):
    program("unar")
    box("disk", packed=stuffit(mac_file("Games", BOOK, b"")))
    with monkeypatch.context() as patch:
        patch.setenv("PATH", "")
        assert codes(migrate("disk").files[0]) == ["needs_unar"]
    assert statuses(migrate("disk")) == {
        "disk/packed": "container",
        "disk/packed/Games": "converted",
    }


def test_an_entry_whose_worker_died_is_read_again_in_its_place(monkeypatch):
    def dying(task):
        return [task.failed(job, loss("worker_died", "died")) for job in task.items]

    with monkeypatch.context() as patch:
        patch.setattr(work.WorkTask, "__call__", dying)
        assert statuses(migrate(box("disk", x=BOOK))) == {"disk/x": "failed"}
    assert codes(migrate([])) == ["needs_source"]
    [entry] = migrate("disk").files
    assert (entry.status, entry.problems, entry.outputs[0].path) == ("converted", (), "disk/x.pgn")


def test_a_run_with_nothing_to_do_reads_nothing_and_changes_no_file(source, monkeypatch):
    (source / "lost").write_bytes(collection(bytes(30)))
    (source / "cut").write_bytes(collection(record("A"), record("B"))[:-9])
    first = migrate(source, originals=True)
    before = stamps(Path("out"))
    monkeypatch.setattr(work.WorkTask, "__call__", None)
    monkeypatch.setattr(survey.SurveyTask, "__call__", None)
    for sources in source, []:
        again = sigmaconv.migrate(sources, "out")
        assert (again.time, again.files, stamps(Path("out"))) == (first.time, first.files, before)


def test_a_second_run_does_only_what_is_missing_or_new(source):
    sigmaconv.migrate(source, "out")
    before = stamps(Path("out/disks"))
    Path("out/disks/book.html").unlink()
    (source / "repertoire").write_bytes(LIBRARY.replace(b"Solid", b"Sharp"))
    sigmaconv.migrate(source, "out")
    changed = {
        name for name, stamp in stamps(Path("out/disks")).items() if stamp != before.get(name)
    }
    assert changed == {"book.html", "repertoire (2).pgn", "repertoire (2).json"}


@pytest.mark.parametrize("name", ["manifest.json", "manifest.csv", "SHA256SUMS", "index.html"])
def test_a_report_that_was_deleted_comes_back(name, source):
    first = sigmaconv.migrate(source, "out")
    Path("out", name).unlink()
    assert sigmaconv.migrate([], "out").files == first.files
    assert (Path("out", name).exists(), len(verified(Path("out")))) == (True, 11)


def test_what_is_not_ours_or_was_edited_is_left_and_reported(source):
    theirs = [box("out/disks") / "book.json", Path("out/index.html"), Path("out/disks/book.pgn")]
    for path in theirs[:2]:
        path.write_text("mine")
    sigmaconv.migrate(source, "out")
    theirs[2].write_text("mine")
    for options in {}, {"encoding": "utf-16"}:
        manifest = sigmaconv.migrate(source, "out", **options)
        assert [path.read_text() for path in theirs] == ["mine"] * 3
        assert codes(manifest.files[0]) + codes(manifest) == ["not_replaced"] * 3
    for path in theirs:
        path.unlink()
    assert sigmaconv.migrate(source, "out").files[0].status == "converted"
    assert (verify("out").ok, "Tal" in theirs[2].read_text(encoding="utf-16")) == (True, True)


def test_the_exit_code_covers_only_what_the_run_touched(run):
    box("a", cut=collection(record("A"), record("B"))[:-9], note=b"Dear Bent")
    assert run("migrate", "a", "-o", "out", "-j1").exit_code == 3
    assert run("migrate", box("b", x=BOOK), "-o", "out", "-j1").exit_code == 0
    Path("a/cut").unlink()
    assert run("migrate", "a", "-o", "out", "-j1").exit_code == 0


def test_without_a_whole_catalogue_nothing_is_added(source):
    migrate(source)
    shutil.rmtree("out/.sigmaconv")
    Path("out/manifest.json").write_bytes(
        Path("out/manifest.json").read_bytes().replace(b"book", b"bock")
    )
    with pytest.raises(sigmaconv.SigmaError, match="put it back from a backup"):
        migrate(box("new", x=record("New")))
    assert verify("out").changed == ("manifest.json",)


@pytest.mark.parametrize("others", [{}, {"Club": BOOK}])
def test_a_placeholder_needs_attention_until_its_file_is_downloaded(others):
    placeholders = {".Masters.icloud": b"bplist00 one", ".Blitz.icloud": b"bplist00 two"}
    source = box("box", **others, **placeholders)
    assert statuses(migrate(source))["box/.Masters.icloud"] == "failed"
    for name in placeholders:
        (source / name).unlink()
    manifest = migrate(box("box", Masters=record("Tal")))
    assert names(manifest) == ["box"]
    assert [r.source for r in manifest.files if r.needs_attention] == ["box/.Blitz.icloud"]
    assert statuses(manifest)["box/.Masters.icloud"] == "other"
    assert whites("out/box/Masters.pgn") == ["Tal"]


def test_two_files_of_one_name_in_one_run_are_two_sources(run):
    for folder in "xy":
        Path(folder).mkdir()
        Path(folder, "Games").write_bytes(record(folder))
    for inputs in ["x/Games", "y/Games"], ["y/Games", "x/Games"]:
        manifest = sigmaconv.migrate(inputs, "out", formats="pgn")
        assert [source.name for source in manifest.by_source] == ["Games", "Games (2)"]
        assert (manifest.problems, len(manifest.files)) == ((), 2)


def test_a_codec_for_one_disks_file_never_reaches_another_disk_at_its_place(run):
    Path("floppy").mkdir()
    for name in "Jørgen", "Søren":
        Path("floppy/Games").write_bytes(record(name))
        sigmaconv.migrate("floppy", "out", formats="pgn")
    result = run("migrate", "floppy", "-o", "out", "--source-encoding", "floppy/Games=mac_cyrillic")
    assert (result.exit_code, "a file of another source" in result.stderr) == (2, True)
    assert "Søren" in text_of("out/floppy (2)/Games.pgn")


@pytest.mark.parametrize("format", ["pgn", "md"])
def test_the_reports_stop_counting_games_whose_outputs_are_gone_and_then_rest(run, format):
    Path("Games").write_bytes(record("Tal", note(1, "[DIAGRAM]")))
    sigmaconv.migrate("Games", "out", formats=format)
    Path(f"out/Games.{format}").unlink()
    assert "1 not saved" in run("migrate", "-o", "out").stderr
    assert "<b>0</b> games saved" in text_of("out/index.html")
    before = tree(Path("out"))
    run("migrate", "-o", "out")
    assert tree(Path("out")) == before
    assert [file.status for file in sigmaconv.migrate("Games", "out").files] == ["converted"]


def test_a_dry_run_does_not_call_a_file_whole(run):
    Path("Games").write_bytes(record())
    said = run("migrate", "Games", "-o", "out", "--dry-run").stderr
    assert said.splitlines()[0] == "Saw 1 file: 1 from Sigma Chess."
