"""What earlier releases wrote must open, whole. The files in `stored` are never regenerated."""

import json
import re
import shutil
from pathlib import Path

import pytest

import sigmaconv
from sigmaconv import verify
from tests.corpus import ROOT
from tests.fixtures.games import sans
from tests.fixtures.v5 import OPEN_GAME_SAN, record
from tests.migration.folders import (
    box,
    codes,
    flip,
    stamps,
    statuses,
    tree,
    verified,
    whites,
    written,
)

STORED = ROOT / "tests" / "stored"


@pytest.mark.parametrize("extension", ["json", "jsonl", "gc5"])
def test_a_collection_of_schema_1(extension):
    book = sigmaconv.read(STORED / f"collection-1.{extension}")
    game = book[0]
    assert (book.title, game.white, game.white_elo, game.result) == ("Mine", "Søren", 2000, "1-0")
    assert (game.heading, game.heading_type, game.page_break) == ("One", "chapter", True)
    assert (game.comment, game.nag, sans(game)) == ("Start", 1, OPEN_GAME_SAN)
    assert (game.moves[1].nag, game.moves[1].comment) == (5, "Reply\n[DIAGRAM]")
    others = [] if extension == "gc5" else [("partial", False), ("lost", False), ("ok", True)]
    assert [(game.status, game.deleted) for game in book[1:]] == others


def test_the_problems_of_a_joined_json_by_1_2_0_get_their_fields():
    path = STORED / "release-1.2.0" / "joined.json"
    [lost] = sigmaconv.read(path)[4].problems
    assert (lost.file, lost.game, lost.game_in_file) == (f"{path}/Cut", 5, 3)
    assert lost.reason == "lost: the file is cut off before anything of it can be read"


def test_a_library_of_schema_1():
    library = sigmaconv.read_library(STORED / "library-1.json")
    notes = [(p.verdict, p.eco, p.comment) for p in library.positions if p.comment]
    assert (library.description, notes, len(library.unreached)) == (
        "Mine",
        [(3, "A00", "{Solid}")],
        1,
    )
    assert [move.san for move in library.positions[0].moves] == ["Nf3", "d4"]


@pytest.fixture
def migration(tmp_path, monkeypatch):
    """A copy of `disks` and `rescued`, after two runs of 1.0.0 between which `disks` decayed."""
    shutil.copytree(STORED / "migration-1", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return Path("rescued")


def test_a_migration_by_1_0_0_resumes(migration):
    assert len(verified(migration)) == 3  # So the checkout has changed no line ends.
    before = tree(migration)
    manifest = sigmaconv.migrate("disks", migration, formats="pgn")
    assert statuses(manifest) == {
        "disks/A copy of Masters": "converted",
        "disks/Club": "partial",
        "disks/Masters": "duplicate",
        "disks/mail.zip": "container",
        "disks/mail.zip/Game": "converted",
        "disks/mail.zip/notes.txt": "other",
    }
    assert (codes(manifest), len(verified(migration))) == ([], 10)
    after = tree(migration)
    assert after.keys() == before.keys()
    history = [name for name in before if name.startswith("earlier") or name == "disks/Gone.pgn"]
    assert [after[name] for name in history] == [before[name] for name in history]


def test_a_change_since_1_0_0_is_a_new_entry(migration):
    before = tree(migration)
    Path("disks/Club").write_bytes(record("New"))
    assert codes(sigmaconv.migrate("disks", migration)) == ["source_changed"]
    assert tree(migration)["disks/Club.pgn"] == before["disks/Club.pgn"]
    assert whites("rescued/disks/Club (2).pgn") == ["New"]


def test_converting_a_folder_of_1_0_0_names_the_pgn_of_each_entry_that_has_no_more(migration, run):
    sigmaconv.migrate(box("new", x=record("New")), migration, formats="json")
    result = run("rescued", "-o", "all.pgn", "--verbose")
    named = re.findall(r"^loss: .* but it has rescued/disks/(.*\.pgn);", result.stderr, re.M)
    assert named == ["A copy of Masters.pgn", "Club.pgn", "mail.zip/Game.pgn"]
    assert (result.exit_code, "such as disks/Gone.pgn" in result.stderr) == (3, True)


@pytest.mark.parametrize("extension", ["json", "jsonl"])
def test_a_single_game_by_1_1_0_keeps_its_files_name(extension):
    [game] = sigmaconv.read(STORED / "migration-1.1.0/rescued/disks" / f"Najdorf trap.{extension}")
    assert (game.file, game.single, sans(game)) == ("Najdorf trap", True, OPEN_GAME_SAN)


def test_a_migration_by_1_1_0_resumes(tmp_path, monkeypatch):
    shutil.copytree(STORED / "migration-1.1.0", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    before = tree(Path("rescued"))
    manifest = sigmaconv.migrate("disks", "rescued")
    assert statuses(manifest) == {"disks/Club": "converted", "disks/Najdorf trap": "converted"}
    assert (codes(manifest), tree(Path("rescued")).keys()) == ([], before.keys())
    assert sigmaconv.read("rescued/disks/Club.json")[0].white == "Петров"


@pytest.fixture(params=[path.name for path in sorted(STORED.glob("migration-*"))])
def rescued(request, tmp_path, monkeypatch):
    shutil.copytree(STORED / request.param, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return Path("rescued")


def test_a_stored_migration_verifies_and_any_harmed_file_is_named(rescued):
    found = verify(rescued)
    assert (found.ok, found.whole, found.foreign) == (True, len(written(rescued)), ())
    # 1.0.0 recorded no hash of these two.
    for name in written(rescued) - {"earlier-1-manifest.json", "earlier-1-SHA256SUMS"}:
        whole = (rescued / name).read_bytes()
        flip(rescued / name)
        assert verify(rescued).changed == (name,)
        (rescued / name).unlink()
        assert verify(rescued).missing == (name,)
        (rescued / name).write_bytes(whole)


def last_manifest(folder):
    file = next(folder.glob("run-2-manifest.json"), folder / "manifest.json")
    return json.loads(file.read_bytes())


def test_a_stored_migration_grows_and_its_entries_only_gain_keys(rescued):
    before, files = last_manifest(rescued), written(rescued)
    Path("box").mkdir()
    Path("disks/Club").rename("box/Club again")
    Path("box/New").write_bytes(record("New"))
    shutil.rmtree("disks")
    manifest = sigmaconv.migrate("box", rescued, formats="pgn")
    after = json.loads((rescued / "manifest.json").read_bytes())
    assert (after["schema"], after["sources"]) == (1, [*before["sources"], "box"])
    assert before.keys() - {"add"} <= after.keys()
    for old, new in zip(before["files"], after["files"][:-2], strict=True):
        old["problems"] = [problem for problem in old["problems"] if problem["code"] != "set_aside"]
        for key in "problems", "outputs":
            assert all(any(e.items() <= now.items() for now in new[key]) for e in old.pop(key))
        assert old.items() <= new.items()
    assert [r.duplicate_of for r in manifest.files[-2:]] == ["disks/Club", None]
    assert {*verified(rescued), "SHA256SUMS"} == written(rescued) >= {*files, "box/New.pgn"}
    assert verify(rescued)


def test_a_stored_migration_remakes_what_is_missing_from_itself_or_its_source(rescued):
    files = written(rescued)
    (rescued / "disks/Club.pgn").unlink()
    if sigmaconv.migrate([], rescued).problems:
        sigmaconv.migrate("disks", rescued)
    assert (verify(rescued).ok, written(rescued)) == (True, files)


def test_a_stored_source_that_is_named_again_after_a_move_is_the_same(rescued):
    before = last_manifest(rescued)
    manifest = sigmaconv.migrate("disks", rescued)
    assert list(statuses(manifest)) == [file["source"] for file in before["files"]]


def test_an_old_folder_whose_manifest_is_corrupt_takes_nothing(migration):
    flip(migration / "manifest.json")
    with pytest.raises(sigmaconv.SigmaError, match="from a backup"):
        sigmaconv.migrate("disks", migration)


def test_a_migration_by_1_2_0_goes_on_adding(tmp_path, monkeypatch):
    shutil.copytree(STORED / "migration-1.2.0", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    Path("rescued/manifest.json").unlink()  # The journal has a spare.
    manifest = sigmaconv.migrate("disks/Club", "rescued", formats="pgn")
    assert [(s.name, s.files, s.options.comment_letters_given) for s in manifest.by_source] == [
        ("disks", 2, False),
        ("attic", 2, True),
        ("Club", 1, False),
    ]
    club, library, *_ = manifest.files
    assert (club.pages, club.years, club.players[0]) == (1, (1961, 1961), ("Larsen", 1))
    assert (library.positions, manifest.files[-1].duplicate_of) == (9, "disks/Club")


def test_an_archive_by_2_0_0_keeps_its_entries_and_choices_without_its_sources(tmp_path, run):
    shutil.copytree(STORED / "migration-2.0.0/rescued", "rescued")
    before = stamps(Path("rescued"))
    assert statuses(sigmaconv.migrate([], "rescued")) == {
        "disks/Club": "converted",
        "disks/Club backup": "duplicate",
        "disks/Notes.pgn": "other",
        "Trap": "converted",
        "Trap (2)": "converted",
    }
    assert stamps(Path("rescued")) == before
    shutil.rmtree("rescued/.sigmaconv")
    Path("rescued/disks/Club.pgn").unlink()
    assert codes(sigmaconv.migrate([], "rescued")) == []
    assert whites("rescued/disks/Club.pgn") == ["Таль", "Larsen", "Deleted"]
    assert run("rescued", "-o", "all.pgn").exit_code == 0
    assert whites("all.pgn") == ["Таль", "Larsen", "Najdorf", "Keres"]


def test_a_folder_with_stand_ins_keeps_its_choices_and_regains_a_format(tmp_path, monkeypatch):
    shutil.copytree(STORED / "migration-1.2.0-stand-ins", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    manifest = sigmaconv.migrate("disks", "rescued", formats="json")
    assert statuses(manifest) == {"disks/Club": "converted", "disks/Trap": "converted"}
    club = sigmaconv.read("rescued/disks/Club.json")
    assert [game.white for game in club] == ["Larsen", "Deleted"]
    assert (verify("rescued").ok, "disks/Trap.json" in verified(Path("rescued"))) == (True, True)
