"""A second run into the same folder."""

import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

import sigmaconv
from sigmaconv.migration import reports, survey, work
from tests.fixtures.containers import zip_of
from tests.fixtures.openings import LIBRARY
from tests.fixtures.v5 import collection, record
from tests.migration.folders import BOOK, WRAPPED, codes, stamps, statuses, tree, verified


def places(manifest):
    """Each Sigma file's first output, or the copy that stands for it."""
    return {
        r.source: r.duplicate_of or r.outputs[0].path
        for r in manifest.files
        if r.duplicate_of or r.outputs
    }


def test_an_emptied_source_costs_neither_its_outputs_nor_their_manifest(source, run):
    run("migrate", source, "-o", "out", "-j1")
    before = {name: Path("out", name).read_bytes() for name in ("disks/book.pgn", "manifest.json")}
    (source / "book.gc5").write_bytes(collection())
    said = run("migrate", source, "-o", "out", "-j1").stderr
    assert {name: Path("out/earlier/1", name).read_bytes() for name in before} == before
    assert "book.gc5: it has changed since the last run: it had 1 game, and now has 0" in said
    assert "kept in earlier/1" in said
    assert "it had 1 game" in Path("out/index.html").read_text(encoding="utf-8")


def test_each_run_that_finds_a_change_has_its_own_folder(tmp_path):
    versions = [record(name) for name in "ABC"]
    for data in versions:
        (tmp_path / "x").write_bytes(data)
        sigmaconv.migrate(tmp_path / "x", tmp_path / "out", formats="pgn", originals=True)
    for number, data in enumerate(versions[:2], start=1):
        kept = tmp_path / "out" / "earlier" / str(number)
        assert ((kept / "originals/x").read_bytes(), "x.pgn" in verified(kept, all=False)) == (
            data,
            True,
        )


def test_a_foreign_file_that_changed_or_went_is_told_and_its_record_kept(source, tmp_path):
    out = tmp_path / "out"
    (source / "letter").write_text("Dear Bent")
    sigmaconv.migrate(source, out)
    (source / "letter").write_text("Dear Boris")
    (source / "notes.json").unlink()
    for dry_run in True, False:
        told = sigmaconv.migrate(source, out, dry_run=dry_run).problems[:2]
        assert [(p.code, p.message.split(":")[0]) for p in told] == [
            ("source_changed", "disks/letter"),
            ("source_gone", "disks/notes.json"),
        ]
        assert (out / "earlier").exists() != dry_run
    assert b"disks/notes.json" in (out / "earlier/1/manifest.json").read_bytes()


def test_the_outputs_of_a_source_that_is_gone_stay_and_it_is_told_once(source, tmp_path):
    out = tmp_path / "out"
    sigmaconv.migrate(source, out)
    before, manifest = stamps(out / "disks"), (out / "manifest.json").read_bytes()
    (source / "more.zip").unlink()
    assert codes(sigmaconv.migrate(source, out)) == ["source_gone", "set_aside", "left_over"]
    assert codes(sigmaconv.migrate(source, out)) == ["left_over"]
    assert stamps(out / "disks") == before
    assert [path.read_bytes() for path in out.glob("earlier*/*/manifest.json")] == [manifest]


def test_outputs_of_a_format_that_is_no_longer_wanted_stay_listed_somewhere(source, tmp_path):
    sigmaconv.migrate(source, tmp_path / "out")
    manifest = sigmaconv.migrate(source, tmp_path / "out", formats="pgn")
    assert codes(manifest) == ["set_aside", "left_over"]
    assert b"disks/book.html" in (tmp_path / "out/earlier/1/manifest.json").read_bytes()


def test_an_interrupted_run_and_the_next_fill_one_earlier_folder(tmp_path, monkeypatch):
    out = tmp_path / "out"
    (tmp_path / "x").write_bytes(record("A"))
    sigmaconv.migrate(tmp_path / "x", out, formats="pgn")
    (tmp_path / "x").write_bytes(record("B"))
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(reports, "write", lambda *_: sys.exit())
        sigmaconv.migrate(tmp_path / "x", out, formats="pgn")
    assert "source_changed" in codes(sigmaconv.migrate(tmp_path / "x", out, formats="pgn"))
    assert [path.name for path in (out / "earlier").iterdir()] == ["1"]
    assert "x.pgn" in verified(out / "earlier/1", all=False)


def test_a_source_may_move_and_later_change(source, tmp_path):
    sigmaconv.migrate(source, tmp_path / "out")
    (tmp_path / "moved").mkdir()
    moved = source.rename(tmp_path / "moved" / "disks")
    assert codes(sigmaconv.migrate(moved, tmp_path / "out")) == []
    (moved / "book.gc5").write_bytes(collection(record("New")))
    assert sigmaconv.migrate(moved, tmp_path / "out").files[0].status == "converted"
    assert (tmp_path / "out/earlier/1/disks/book.pgn").exists()


def test_added_files_take_neither_the_name_nor_the_place_of_a_converted_one(tmp_path):
    def migrated(members):
        (tmp_path / "x").write_bytes(zip_of(members))
        return sigmaconv.migrate(tmp_path / "x", tmp_path / "out", formats="pgn")

    old = {"chess/games": record("A"), "Masters copy": BOOK}
    migrated(old)
    new = {"Chess/Other": record("B"), "chess/Games": record("C"), "Masters": BOOK}
    for _ in range(2):
        assert places(migrated(new | old)) == {
            "x/chess/games": "x/chess/games.pgn",
            "x/Masters copy": "x/Masters copy.pgn",
            "x/Chess/Other": "x/Chess (2)/Other.pgn",
            "x/chess/Games": "x/chess/Games (2).pgn",
            "x/Masters": "x/Masters copy",
        }
    assert list((tmp_path / "out").glob("earlier/*/x")) == []


def test_an_added_source_of_the_same_name_gets_the_number_wherever_it_is_given(tmp_path):
    old, new = tmp_path / "b" / "disk", tmp_path / "a" / "disk"
    for folder in old, new:
        folder.mkdir(parents=True)
        (folder / "Games").write_bytes(record(folder.parent.name))
    sigmaconv.migrate(old, tmp_path / "out")
    for _ in range(2):
        manifest = sigmaconv.migrate([new, old], tmp_path / "out")
        assert (codes(manifest), set(statuses(manifest).values())) == ([], {"converted"})
    assert '"b"' in (tmp_path / "out/disk/Games.pgn").read_text()
    assert '"a"' in (tmp_path / "out/disk (2)/Games.pgn").read_text()


def test_a_book_in_parts_keeps_its_name_too(tmp_path, monkeypatch):
    monkeypatch.setattr("sigmaconv.exporters.book.html.HtmlExporter.max_games", 1)
    members = {"games": collection(record("A"), record("B"))}
    for added in {}, {"Games": collection(record("C"), record("D"))}:
        (tmp_path / "x").write_bytes(zip_of(added | members))
        manifest = sigmaconv.migrate(tmp_path / "x", tmp_path / "out", formats="html")
    assert places(manifest) == {"x/games": "x/games-01.html", "x/Games": "x/Games (2)-01.html"}


@pytest.mark.parametrize("copy", ["Masters copy.gc5", "Copy of Masters", "Masters (1).gc5"])
def test_of_new_copies_the_plainer_name_is_used(copy, tmp_path):
    (tmp_path / "x").write_bytes(zip_of({copy: BOOK, "Masters.gc5": BOOK}))
    manifest = sigmaconv.migrate(tmp_path / "x", tmp_path / "out", formats="pgn")
    assert places(manifest) == {f"x/{copy}": "x/Masters.gc5", "x/Masters.gc5": "x/Masters.pgn"}


def test_a_run_with_nothing_to_do_changes_no_file(source, tmp_path):
    out = tmp_path / "out"
    (source / "locked.dmg").write_bytes(b"encrcdsa" + bytes(999))
    (source / "lost").write_bytes(collection(bytes(30)))
    for data in BOOK, BOOK[:-9]:  # The second time, the reports tell of a change.
        (source / "book.gc5").write_bytes(data)
        first = sigmaconv.migrate(source, out)
        before = stamps(out)
        assert sigmaconv.migrate(source, out).time == first.time
        assert stamps(out) == before


@pytest.mark.parametrize("name", ["manifest.json", "manifest.csv", "SHA256SUMS", "index.html"])
def test_a_report_that_was_deleted_comes_back(name, source, tmp_path):
    sigmaconv.migrate(source, tmp_path / "out")
    (tmp_path / "out" / name).unlink()
    assert codes(sigmaconv.migrate(source, tmp_path / "out")) == []
    assert ((tmp_path / "out" / name).exists(), len(verified(tmp_path / "out"))) == (True, 11)


def test_a_source_that_has_decayed_does_not_cost_the_earlier_rescue(tmp_path):
    whole, out = collection(record("A"), record("B")), tmp_path / "out"
    for data in whole, whole[:-30], whole[:-30]:
        (tmp_path / "x").write_bytes(data)
        sigmaconv.migrate(tmp_path / "x", out, formats="pgn", originals=True)
    assert (out / "originals/x").read_bytes() == whole[:-30]
    assert [path.read_bytes() for path in out.glob("earlier/*/originals/x")] == [whole]
    assert [path.read_text().count("Nc6") for path in out.glob("earlier/*/x.pgn")] == [2]
    assert "<b>1</b> game saved" in (out / "index.html").read_text(encoding="utf-8")


def test_what_is_not_ours_or_was_edited_is_left_and_reported(source, tmp_path):
    out = tmp_path / "out"
    (out / "disks").mkdir(parents=True)
    theirs = [out / "disks/book.json", out / "index.html", out / "disks/book.pgn"]
    for path in theirs[:2]:
        path.write_text("mine")
    sigmaconv.migrate(source, out)
    theirs[2].write_text("mine")
    manifest = sigmaconv.migrate(source, out)
    assert [path.read_text() for path in theirs] == ["mine"] * 3
    book = manifest.files[0]
    assert (book.status, [output.path for output in book.outputs]) == (
        "partial",
        ["disks/book.html"],
    )
    assert [p.code for p in (*book.problems, *manifest.problems)] == ["not_replaced"] * 3


def test_the_summary_points_to_this_runs_index(source, run):
    assert f"See {Path('out/index.html')}" in run("migrate", source, "-o", "out").stderr
    Path("out/index.html").write_text("mine")
    said = run("migrate", source, "-o", "out").stderr
    assert ("See " in said, "run-2-index.html" in said) == (False, True)


def test_another_source_of_the_same_name_replaces_nothing_and_a_dry_run_foresees_it(
    source, tmp_path
):
    sigmaconv.migrate(source, tmp_path / "out")
    (other := tmp_path / "later" / "disks").mkdir(parents=True)
    (other / "book.gc5").write_bytes(WRAPPED.data)
    for dry_run in True, False:
        assert statuses(sigmaconv.migrate(other, tmp_path / "out", dry_run=dry_run)) == {
            "disks/book.gc5": "failed"
        }
    assert '"Tal"' in (tmp_path / "out/disks/book.pgn").read_text()


def test_a_new_date_reaches_the_outputs_and_a_damaged_journal_only_costs_time(source, tmp_path):
    out = tmp_path / "out"
    sigmaconv.migrate(source, out)
    os.utime(source / "book.gc5", (10**9, 10**9))
    journal = out / ".sigmaconv/journal.jsonl"
    journal.write_text(
        journal.read_text().replace("mac_name", "mac_nbme").replace("path", "pbth") + '["kn'
    )
    assert not any(record.needs_attention for record in sigmaconv.migrate(source, out).files)
    assert (out / "disks/book.pgn").stat().st_mtime == 10**9


def test_a_second_run_does_only_what_is_missing_or_changed(source, tmp_path, monkeypatch):
    out = tmp_path / "out"
    first = sigmaconv.migrate(source, out)
    with monkeypatch.context() as patch:
        patch.setattr(work.WorkTask, "__call__", None)
        patch.setattr(survey.SurveyTask, "__call__", None)
        assert sigmaconv.migrate(source, out).files == first.files
    before = stamps(out)
    (out / "disks/book.html").unlink()
    (source / "repertoire").write_bytes(LIBRARY.replace(b"Solid", b"Sharp"))
    sigmaconv.migrate(source, out)
    changed = {name for name, stamp in stamps(out).items() if stamp != before.get(name)}
    assert {name for name in changed if name.startswith("disks/")} == {
        "disks/book.html",
        "disks/repertoire.pgn",
        "disks/repertoire.json",
    }
    sigmaconv.migrate(source, out, encoding="utf-16")
    assert "Smyslov" in (out / "disks/book.pgn").read_text(encoding="utf-16")


def test_a_killed_run_is_finished_by_the_next_and_a_third_rewrites_nothing(source, tmp_path):
    for number in range(60):
        (source / f"{number}").write_bytes(collection(record(f"P{number}")))
    calm, out = tmp_path / "calm", tmp_path / "out"
    sigmaconv.migrate(source, calm)
    with subprocess.Popen(
        [sys.executable, "-m", "sigmaconv", "migrate", source, "-o", out, "-j2"]
    ) as process:
        while process.poll() is None and not (out / "disks/10.pgn").exists():
            time.sleep(0.01)
        process.kill()
    assert not (out / "manifest.json").exists()
    assert tree(out).items() < tree(calm).items()
    sigmaconv.migrate(source, out, jobs=2)
    assert tree(out) == tree(calm)
    before = stamps(out)
    sigmaconv.migrate(source, out)
    assert stamps(out) == before
