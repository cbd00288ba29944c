"""The outside files, against answers that our code did not produce."""

import io
import json
import re
from importlib.resources import files

import jsonschema
import pytest

import sigmaconv
from sigmaconv.formats.v5 import writer
from tests.corpus import corpus, corpus_names
from tests.fixtures import as_expected, codes, expected, extents
from tests.programs import pgn_extract, python_chess, scid

VERSION_5 = corpus_names("real/*.gc5", "sigma/*.gc5", "sigma/*.gm5")
ALL = VERSION_5 + corpus_names("sigma/*.gcx", "sigma/*.gmx", "sigma/*.gam")
REAL = "real/rules-of-chess.gc5"
HEADER = ("title", "author", "description", "publishing")
SCHEMA = json.loads(files("sigmaconv.exporters").joinpath("collection.schema.json").read_bytes())


def test_the_real_tutorial_converts_whole_with_one_warning(run, tmp_path):
    result = run(corpus(REAL), "-o", "out.pgn")
    text = (tmp_path / "out.pgn").read_text(encoding="utf-8")
    games = python_chess(text)
    assert result.exit_code == 0
    [warning, _] = result.stderr.splitlines()
    assert "708 bytes shorter than its header says, though no game is touched" in warning
    assert (len(games), sum(len(list(game.mainline())) for game in games)) == (18, 166)
    assert [g.headers["ChapterName"] for g in games] == [
        g["heading"] for g in expected(REAL)["games"]
    ]
    assert (text.count("[#]"), text.count("[DIAGRAM]")) == (11, 1)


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


def words(text):
    text = re.sub(r"(?im)^\[diagram\]$", "[#]", text)
    return text.replace("{", "(").replace("}", ")").split()


@pytest.mark.parametrize("name", ALL)
def test_the_pgn_reads_back_in_python_chess(name):
    theirs = expected(name)
    games = python_chess(sigmaconv.dumps(sigmaconv.read(corpus(name))))
    assert len(games) == len(theirs["games"])
    for number, (game, wanted) in enumerate(zip(games, theirs["games"], strict=True)):
        nodes = [game, *game.mainline()]
        comments = [wanted["comments"].get(str(ply), "") for ply in range(len(nodes))]
        comments[0] = f"{'' if number else theirs['description']}\n{comments[0]}"
        assert [node.move.uci() for node in nodes[1:]] == wanted["uci"]
        assert {str(ply): min(n.nags) for ply, n in enumerate(nodes) if n.nags} == wanted["glyphs"]
        assert [" ".join(node.comments).split() for node in nodes] == list(map(words, comments))
        assert (game.headers.get("FEN"), game.headers["Result"]) == (
            wanted["fen"],
            wanted["result"],
        )


@pytest.mark.parametrize("other", [pgn_extract, scid])
@pytest.mark.parametrize("name", [name for name in ALL if "illegal" not in name])
def test_other_programs_take_the_pgn_without_complaint(name, other, tmp_path):
    sigmaconv.convert(corpus(name), tmp_path / "out.pgn")
    assert other(tmp_path / "out.pgn") == (len(expected(name)["games"]), "")


@pytest.mark.parametrize("name", VERSION_5)
def test_writing_a_game_gives_its_original_bytes(name):
    data = corpus(name).read_bytes()
    spans = extents(data) if name.endswith(".gc5") else [(0, len(data))]
    for game, (position, size) in zip(sigmaconv.read(data), spans, strict=True):
        original, problems = bytearray(data[position : position + size]), []
        if game.fen:
            kept = sum(4 << bit for bit, right in enumerate("KQkq") if right in game.fen.split()[2])
            original[int.from_bytes(original[:2]) + 2] &= ~0x3C | kept
        assert (writer.record(game, problems), problems) == (original, [])


@pytest.mark.parametrize("name", ALL)
def test_json_to_gc5_to_json_changes_nothing(name):
    book, stream = sigmaconv.read(corpus(name)), io.BytesIO()
    first = sigmaconv.dumps(book, "json")
    from_json = sigmaconv.read(first.encode())
    assert from_json == book
    sigmaconv.write(from_json, stream, "gc5", strict=True)
    second = sigmaconv.dumps(sigmaconv.read(stream.getvalue()), "json")
    aside = {"format": None, "problems": None}
    assert json.loads(second) | aside == json.loads(first) | aside


def test_lichess_parts_hold_every_game_once(run, tmp_path):
    assert run(corpus("sigma/masters.gc5"), "-o", "out.pgn", "--split", "lichess").exit_code == 0
    texts = [path.read_text(encoding="utf-8") for path in sorted(tmp_path.iterdir())]
    parts = [python_chess(text) for text in texts]
    assert [len(part) for part in parts] == [64, 64, 64, 64, 44]
    assert max(map(len, texts)) <= 100_000
    moves = [[move.uci() for move in game.mainline_moves()] for part in parts for game in part]
    assert moves == [game["uci"] for game in expected("sigma/masters.gc5")["games"]]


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
