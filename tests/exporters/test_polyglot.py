"""An opening library as a Polyglot book, read back by python-chess."""

from dataclasses import replace
from pathlib import Path

import chess
import chess.polyglot
import pytest

import sigmaconv
from tests.corpus import corpus, corpus_names
from tests.fixtures.games import TUTORIAL, codes
from tests.fixtures.openings import LIBRARY, TREE, after, hashed

pytestmark = pytest.mark.filterwarnings("ignore")

WHITES_RATINGS = [5, 2, 5, 5, 5, 3, 4, 1, 0, 5]
BLACKS_RATINGS = [5, 2, 4, 1, 0, 5, 5, 5, 5, 3]


@pytest.fixture
def answers(tmp_path):
    def answers(data, line):
        sigmaconv.convert(data, tmp_path / "book.bin")
        with chess.polyglot.open_reader(tmp_path / "book.bin") as book:
            return {after(line).san(entry.move): entry for entry in book.find_all(after(line))}

    return answers


def test_an_entry_is_as_the_formats_description_gives_it(tmp_path):
    """The key of the start position is among its test data; e2 is square 12, and e4 is 28."""
    report = sigmaconv.convert(hashed("e4", version=5), tmp_path / "x", "polyglot")
    assert (tmp_path / "x").read_bytes().hex() == "463b96181691fc9c" + "031c" + "0005" + "00000000"
    assert codes(report) == []


@pytest.mark.parametrize(
    ("verdict", "whites", "blacks"),
    list(zip(range(1, 11), WHITES_RATINGS, BLACKS_RATINGS, strict=True)),
)
def test_the_weight_is_sigmas_rating_and_a_move_rated_0_or_1_is_left_out(
    tmp_path, verdict, whites, blacks
):
    library = sigmaconv.read_library(hashed("e4 e5"))
    positions = tuple(replace(each, verdict=verdict) for each in library.positions)
    sigmaconv.write(replace(library, positions=positions), tmp_path / "book.bin")
    with chess.polyglot.open_reader(tmp_path / "book.bin") as book:
        for line, weight in ("", whites), ("e4", blacks):
            entries = book.find_all(after(line), minimum_weight=0)
            assert [entry.weight for entry in entries] == ([weight] if weight > 1 else [])


def test_moves_are_found_after_a_transposition(answers):
    assert list(answers(LIBRARY, "d4 d5 Nf3")) == ["e6"]


def test_a_move_not_to_be_played_is_left_out_but_its_answer_is_kept(answers):
    assert (list(answers(TREE, "")), list(answers(TREE, "d4"))) == (["e4"], ["d5"])


@pytest.mark.parametrize(
    ("line", "san", "squares"),
    [
        ("e4 e5 Nf3 Nf6 Bc4 Bc5", "O-O", "e1h1"),
        ("a3 d5 b3 Nc6 c3 Bf5 d3 Qd7 e3", "O-O-O", "e8a8"),
        ("a4 b5 axb5 a6 bxa6 Bb7 axb7 h6", "bxa8=N", "b7a8n"),
        ("a4 b5 axb5 a6 bxa6 Bb7 axb7 h6", "bxa8=Q", "b7a8q"),
        ("e4 a6 e5 d5", "exd6", "e5d6"),
    ],
)
def test_special_moves_have_polyglots_codes(answers, line, san, squares):
    move = chess.Move.from_uci(squares)
    code = ((move.promotion or 1) - 1) * 4096 + move.from_square * 64 + move.to_square
    assert answers(hashed(f"{line} {san}"), line)[san].raw_move == code


def test_a_position_is_found_where_a_pin_forbids_the_capture_en_passant(answers):
    line = "e4 e5 Nf3 Qe7 Nxe5 a6 Nf3 b6 e5 d5"
    assert after(line).has_pseudo_legal_en_passant() != after(line).has_legal_en_passant()
    assert list(answers(hashed(f"{line} d4"), line)) == ["d4"]


def test_the_command_says_what_does_not_fit_and_can_replace_its_own_book(run):
    for _ in range(2):
        result = run("-", "-o", "book.bin", input=LIBRARY)
        assert result.exit_code == 3
        assert "1 entry could not be reached" in result.stderr
        assert "notes and verdicts do not fit" in result.stderr


def test_games_are_refused_and_no_file_is_left(run):
    result = run(TUTORIAL, "-o", "book.bin")
    assert (result.exit_code, "made from an opening library" in result.stderr) == (1, True)
    assert list(Path().iterdir()) == []


@pytest.mark.parametrize("name", corpus_names("sigma/library-*.lb?", "cases/libraries/*"))
def test_each_position_of_the_corpus_has_exactly_its_moves(name, tmp_path):
    library = sigmaconv.read_library(corpus(name))
    sigmaconv.write(library, tmp_path / "book.bin")
    with chess.polyglot.open_reader(tmp_path / "book.bin") as book:
        for position in library.positions:
            board = chess.Board(position.fen)
            never = (
                (0, 8, 9) if board.turn else (0, 4, 5)
            )  # Not to be played, or bad for the mover.
            wanted = [m.uci for m in position.moves if library.positions[m.to].verdict not in never]
            entries = book.find_all(board, minimum_weight=0)
            assert sorted(entry.move.uci() for entry in entries) == sorted(wanted), position.fen


def test_a_refuted_move_is_left_out_though_it_is_the_only_answer(tmp_path):
    sigmaconv.convert(corpus("cases-1.2/libraries/refuted.lb6"), tmp_path / "book.bin")
    with chess.polyglot.open_reader(tmp_path / "book.bin") as book:
        assert [entry.move.uci() for entry in book.find_all(chess.Board())] == ["e2e4"]
        assert list(book.find_all(after("e4"), minimum_weight=0)) == []
