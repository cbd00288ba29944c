"""Reading the outside files, against answers that our code did not produce."""

import io
import json
from importlib.resources import files

import jsonschema
import pytest

import sigmaconv
from sigmaconv.formats.v5 import writer
from tests.corpus import corpus, corpus_names, program
from tests.fixtures.answers import ALL, REAL, VERSION_5, as_expected, expected
from tests.fixtures.games import codes
from tests.fixtures.v5 import extents

HEADER = ("title", "author", "description", "publishing")
SCHEMA = json.loads(files("sigmaconv.exporters").joinpath("collection.schema.json").read_bytes())


@pytest.mark.parametrize("name", ALL)
def test_the_json_says_what_is_expected_and_fits_its_schema(name):
    ours, theirs = (
        json.loads(sigmaconv.dumps(sigmaconv.read(corpus(name), strict=True), "json")),
        expected(name),
    )
    assert [ours[key] for key in HEADER] == [theirs[key] for key in HEADER]
    assert [as_expected(game) for game in ours["games"]] == theirs["games"]
    assert {game["status"] for game in ours["games"]} <= {"ok"}
    jsonschema.validate(ours | {"games": ours["games"][:30]}, SCHEMA)


@pytest.mark.parametrize("name", VERSION_5)
def test_writing_a_game_gives_its_original_bytes(name):
    data = corpus(name).read_bytes()
    spans = extents(data) if name.endswith(".gc5") else [(0, len(data))]
    for game, (position, size) in zip(sigmaconv.read(data), spans, strict=True):
        original, problems = bytearray(data[position : position + size]), []
        if game.fen:
            kept = sum(4 << bit for bit, right in enumerate("KQkq") if right in game.fen.split()[2])
            original[int.from_bytes(original[:2]) + 2] &= ~0x3C | kept
        assert writer.record(game, problems) == original
        is_too_long_to_show = max(len(each.comment) for each in (game, *game.moves)) > 9999
        assert [problem.code for problem in problems] == ["sigma_overrun"] * is_too_long_to_show


def without_origin(text):
    """Our JSON, less what it says of the file that it was read from."""
    values = json.loads(text)
    games = [game | {"file": None, "single": None} for game in values["games"]]
    return values | {"format": None, "problems": None, "games": games}


@pytest.mark.parametrize("name", ALL)
def test_json_to_gc5_to_json_changes_nothing(name):
    book, stream = sigmaconv.read(corpus(name)), io.BytesIO()
    first = sigmaconv.dumps(book, "json")
    from_json = sigmaconv.read(first.encode())
    assert from_json == book
    sigmaconv.write(from_json, stream, "gc5", strict=True)
    second = sigmaconv.dumps(sigmaconv.read(stream.getvalue()), "json")
    assert without_origin(second) == without_origin(first)


def test_impossible_positions_are_warnings():
    book = sigmaconv.read(corpus("sigma/illegal.gc5"), strict=True)
    assert [codes(game) for game in book] == [["impossible_position"]] * 6


@pytest.mark.parametrize("name", corpus_names("sigma/*.gc5"))
def test_deleted_games_come_only_with_the_flag(name):
    games = list(sigmaconv.read(corpus(name), include_deleted=True, strict=True))
    assert [as_expected(game) for game in games if game.deleted] == expected(name)["deleted"]
    assert [game for game in games if not game.deleted] == list(sigmaconv.read(corpus(name)))


def test_the_real_file_has_an_older_introduction_and_a_game_that_is_cut_off():
    older, cut = sigmaconv.read(corpus(REAL), include_deleted=True)[18:]
    assert (older.heading, older.status, older.deleted) == ("1. Introduction", "ok", True)
    assert (cut.status, cut.deleted, cut.problems[0].offset) == ("partial", True, 25_600)


def test_without_header_and_map_all_the_masters_come_back():
    data = corpus("sigma/masters.gc5").read_bytes()
    start = min(extents(data))[0]
    book = sigmaconv.read(bytes(start) + data[start:])
    in_file_order = [
        game for _, game in sorted(zip(extents(data), sigmaconv.read(data), strict=True))
    ]
    assert [as_expected(game) for game in book] == [as_expected(game) for game in in_file_order]
    assert ({game.status for game in book}, len(book), codes(book)) == (
        {"recovered"},
        300,
        ["no_map"],
    )


@pytest.mark.parametrize("name", corpus_names("wrapped/*/", "wrapped-v4/*/"))
def test_every_wrapped_form_gives_the_same_games(name):
    if "stuffit" in name:
        program("unar")
    theirs = expected("sigma/old.gcx" if "v4" in name else REAL)
    [file, *_] = sorted(p for p in corpus(name).iterdir() if not p.name.startswith("."))
    for source in file, corpus(name):
        book = sigmaconv.read(source, strict=True)
        assert (book.title, [as_expected(game) for game in book]) == (
            theirs["title"],
            theirs["games"],
        )


def test_the_manual_of_1998_is_a_cut_off_version_4_collection_in_macbinary(run):
    result = run("info", corpus("real/online-manual-first-193-bytes.bin"))
    assert "version 4 collection in MacBinary, cut off" in result.stdout
    assert result.exit_code == 3
