"""The archive is an input."""

import json
import shutil
from pathlib import Path

import pytest

import sigmaconv
from sigmaconv import migrate
from tests.fixtures.v5 import collection, record
from tests.migration.folders import BOOK, box, codes, cyrillic, statuses, whites

RUSSIAN = collection(record(cyrillic("Таль")), record("Deleted"), listed=[0])


@pytest.fixture(params=["originals", "json"])
def rescued(request):
    options = {"formats": "pgn,json,gc5", "originals": request.param == "originals"}
    box("a", x=RUSSIAN), box("b", y=record("Søren"), copy=RUSSIAN)
    migrate("a", "home/rescued", source_encoding="mac_cyrillic", include_deleted=True, **options)
    migrate("b", "home/rescued")
    shutil.rmtree("a"), shutil.rmtree("b")
    return Path("home/rescued")


def test_each_entry_is_read_once_with_its_codec_and_deleted_games_only_if_asked(rescued, run):
    result = run(rescued, "-o", "all.pgn")
    assert (result.exit_code, whites("all.pgn")) == (0, ["Таль", "Søren"])
    assert "left out 1 deleted game" in result.stderr
    run(rescued, "-o", "all.pgn", "--include-deleted", "--exclude", "b")
    assert whites("all.pgn") == ["Таль", "Deleted"]


def test_every_command_reads_it_so(rescued, run):
    paths = [f"{rescued}/a/x", f"{rescued}/b/y"]
    assert [each["path"] for each in json.loads(run("info", rescued, "--json").stdout)] == paths
    assert "Таль" in run("info", rescued, "--players").stdout
    assert [sigmaconv.read(file)[0].white for file in sigmaconv.find(rescued)] == ["Таль", "Søren"]
    manifest = migrate(rescued, "other", formats="pgn")
    assert statuses(manifest) == {"rescued/a/x": "converted", "rescued/b/y": "converted"}
    assert whites("other/rescued/a/x.pgn") == ["Таль", "Deleted"]


def test_an_entry_that_cannot_be_had_is_a_loss(rescued, run):
    for path in "b/y.json", "originals/b/y":
        (rescued / path).unlink(missing_ok=True)
    result = run(rescued, "-o", "all.pgn")
    assert (result.exit_code, whites("all.pgn")) == (3, ["Таль"])
    assert f"but it has {rescued}/b/y.pgn" in result.stderr


def test_a_file_that_the_catalogue_lacks_is_named(rescued):
    (rescued / "stray").write_bytes(BOOK)
    assert "not_listed" in codes(sigmaconv.read_all(rescued))


@pytest.mark.parametrize("is_zipped", [False, True])
def test_an_archive_inside_an_input_is_passed_over_and_named(is_zipped, rescued, run):
    box("home", own=BOOK)
    home = shutil.make_archive("home", "zip", "home") if is_zipped else "home"
    result = run(home, "-o", "all.pgn")
    assert (result.exit_code, whites("all.pgn")) == (0, ["Tal"])
    told = "home.zip: holds an archive" if is_zipped else "rescued: is an archive"
    assert told in result.stderr
    said = run("migrate", home, "-o", "other", "-j1").stderr
    assert (told in said, "1 game was saved" in said) == (True, True)
