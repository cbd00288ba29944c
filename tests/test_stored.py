"""What earlier releases wrote must open, whole. The files in `stored` are never regenerated."""

import shutil
from pathlib import Path

import pytest

import sigmaconv
from tests.corpus import ROOT
from tests.fixtures.games import sans
from tests.fixtures.v5 import OPEN_GAME_SAN
from tests.migration.folders import codes, statuses, tree, verified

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
    assert (codes(manifest), len(verified(migration))) == (["left_over"], 10)
    after = tree(migration)
    assert after.keys() == before.keys()
    history = [name for name in before if name.startswith("earlier") or name == "disks/Gone.pgn"]
    assert [after[name] for name in history] == [before[name] for name in history]


def test_a_change_since_1_0_0_is_told_and_its_manifest_kept(migration):
    before = (migration / "manifest.json").read_bytes()
    Path("disks/Club").unlink()
    manifest = sigmaconv.migrate("disks", migration, formats="pgn")
    assert codes(manifest) == ["source_gone", "set_aside", "left_over"]
    assert (migration / "earlier/2/manifest.json").read_bytes() == before


@pytest.mark.parametrize("extension", ["json", "jsonl"])
def test_a_single_game_by_1_1_0_keeps_its_files_name(extension):
    [game] = sigmaconv.read(STORED / "migration-1.1.0/rescued/disks" / f"Najdorf trap.{extension}")
    assert (game.file, game.single, sans(game)) == ("Najdorf trap", True, OPEN_GAME_SAN)


def test_a_migration_by_1_1_0_resumes(tmp_path, monkeypatch):
    shutil.copytree(STORED / "migration-1.1.0", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    before = tree(Path("rescued"))
    options = {"source_encoding": "mac_cyrillic", "variations": True, "comment_letters": "KDTLS"}
    manifest = sigmaconv.migrate("disks", "rescued", formats="pgn,json,jsonl", **options)
    assert statuses(manifest) == {"disks/Club": "converted", "disks/Najdorf trap": "converted"}
    assert (codes(manifest), tree(Path("rescued")).keys()) == ([], before.keys())
    assert sigmaconv.read("rescued/disks/Club.json")[0].white == "Петров"
