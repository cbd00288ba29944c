"""PGN for a lichess study."""

import gzip
import json
from dataclasses import replace

import chess
import pytest

import sigmaconv
from sigmaconv import Collection, Game
from tests.corpus import corpus, corpus_names
from tests.fixtures.games import codes, game_of
from tests.fixtures.openings import LIBRARY, hashed
from tests.fixtures.repertoires import random_library
from tests.fixtures.v5 import collection, record
from tests.programs import pgn_extract, python_chess, scid

pytestmark = pytest.mark.filterwarnings("ignore")


def study(games, folder, **options):
    report = sigmaconv.write(games, folder / "x.pgn", split="lichess", **options)
    return [path.read_text(encoding="utf-8") for path in report.outputs], report


def walk(node, board):
    """Each node of a chapter, with its position."""
    for child in node.variations:
        board.push(child.move)
        yield child, board.epd()
        yield from walk(child, board)
        board.pop()


def checked_chapters(library, folder):
    """Hold the chapters to lichess's limits; return their names, and each position's comments."""
    texts, report = study(library, folder)
    assert "lichess_limit" not in codes(report)
    names, comments = [], {}
    for text in texts:
        chapters = text.replace("\n\n[Event ", "\n\n\0[Event ").split("\0")
        assert len(chapters) <= 64
        for chapter in chapters:
            [game] = python_chess(chapter)
            nodes = list(walk(game, chess.Board()))
            assert len(nodes) <= 3000
            assert len(chapter) <= 100_000
            names.append(game.headers["ChapterName"])
            moves = chess.Board().variation_san(game.mainline_moves())
            assert moves.startswith(names[-1].split(",")[0].split(" ... ")[0])
            for node, epd in nodes:
                comments[epd] = comments.get(epd, "") + " ".join(node.comments)
    assert len(set(names)) == len(names)
    assert max(map(len, names)) <= 80
    return names, comments


def assert_all_is_there(library, comments):
    positions = {chess.Board(each.fen).epd(): each for each in library.positions[1:]}
    assert comments.keys() - {chess.Board().epd()} == positions.keys()
    for epd, position in positions.items():
        assert position.eco in comments[epd]
        assert position.comment.replace("{", "(").replace("}", ")") in comments[epd]


def test_a_study_has_64_chapters_however_long_and_each_part_names_the_book(tmp_path):
    book = Collection([Game(comment="x" * 2000)] * 65, title="Title", author="Me")
    texts, report = study(book, tmp_path)
    assert [text.count("[Event ") for text in texts] == [64, 1]
    assert all("{Title\nMe\n\nxx" in text for text in texts)
    assert codes(report) == []


def test_a_librarys_chapters_count_like_games(tmp_path):
    sources = [collection(*[record()] * 64), LIBRARY]
    report = sigmaconv.convert(sources, tmp_path / "x.pgn", split="lichess")
    assert [path.read_text().count("[Event ") for path in report.outputs] == [64, 1]


def test_a_game_that_is_too_long_for_a_chapter_gets_a_warning(tmp_path):
    shuffle = "Nf3 Nf6 Ng1 Ng8 "
    games = [game_of(shuffle * 150), game_of(shuffle * 151), Game(comment="x" * 100_000)]
    _, report = study(games, tmp_path)
    assert [(p.code, p.game) for p in report.problems] == [("lichess_limit", n) for n in (2, 3)]


def test_variations_count_toward_a_chapters_moves(tmp_path):
    onwards = " ".join(f"{n}. Nf3 Nf6 {n + 1}. Ng1 Ng8" for n in range(2, 200, 2))
    game = game_of("e4", comments={1: "; ".join(f"1. {f}3 a6 {onwards}" for f in "abcdgh")})
    game = replace(game, comment="; ".join(f"1. {file}4 a6 {onwards}" for file in "ab"))
    assert codes(study(game, tmp_path)[1]) == []
    [problem] = study(game, tmp_path, variations=True)[1].problems
    assert problem.code == "lichess_limit"
    assert "3,185 moves with its variations" in problem.message


def test_flip_turns_each_chapter_and_means_nothing_to_other_pgn(tmp_path):
    for thing in game_of("e4"), sigmaconv.read_library(hashed("e4")):
        [text], report = study(thing, tmp_path, flip=True)
        assert (python_chess(text)[0].headers["Orientation"], codes(report)) == ("black", [])
        assert "Orientation" not in study(thing, tmp_path)[0][0]
        assert codes(sigmaconv.write(thing, tmp_path / "y.pgn", flip=True)) == ["unused_option"]


def test_diagram_marks_are_left_out(tmp_path):
    comments = {1: "[DIAGRAM]", 2: "Look:\n\n[diagram]\n\nA [DIAGRAM] helps."}
    [text], _ = study(game_of("e4 e5", comment="[DIAGRAM]", comments=comments), tmp_path)
    assert text.endswith("\n\n1. e4 1... e5 {Look:\n\nA [DIAGRAM] helps.} *\n\n")


def test_the_verdict_that_lichess_drops_is_said_in_words(tmp_path):
    start, after = (library := sigmaconv.read_library(hashed("e4"))).positions
    library = replace(library, positions=(start, replace(after, verdict=10, comment="Gambit")))
    assert "1. e4 {Black has compensation. Gambit} *" in study(library, tmp_path)[0][0]
    assert "1. e4 $45 {Gambit} *" in sigmaconv.dumps(library)


def test_a_small_library_is_one_chapter_named_by_its_first_moves(tmp_path):
    library = sigmaconv.read_library(hashed("e4 c5 Nf3 d6", "e4 c5 c3"))
    assert checked_chapters(library, tmp_path)[0] == ["1. e4 c5"]


@pytest.mark.parametrize(
    "shape",
    [{"size": 3300}, {"size": 400, "note": 900}, {"size": 300, "note": 400, "trunk": 40}],
    ids=["moves", "characters", "deep"],
)
def test_a_large_library_is_cut_into_chapters_that_hold_all_of_it(shape, tmp_path):
    library = random_library(**shape)
    names, comments = checked_chapters(library, tmp_path)
    assert len(names) > 1
    assert_all_is_there(library, comments)


@pytest.mark.parametrize("name", corpus_names("sigma/library-large.lb6", "cases/libraries/*"))
def test_the_large_libraries_of_the_corpus_fit_whole(name, tmp_path):
    library = sigmaconv.read_library(corpus(name))
    names, comments = checked_chapters(library, tmp_path)
    assert 1 < len(names) <= 64
    assert_all_is_there(library, comments)
    assert pgn_extract(tmp_path / "x-01.pgn") == scid(tmp_path / "x-01.pgn") == (len(names), "")
    if (expected := corpus(name).with_suffix(".expected.json.gz")).exists():
        theirs = json.loads(gzip.decompress(expected.read_bytes()))["positions"]
        ours = {" ".join(epd.split()[:2]) for epd in comments}
        assert {fen for fen, position in theirs.items() if position["reachable"]} <= ours
