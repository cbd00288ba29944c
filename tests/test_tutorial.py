"""The tutorial agrees with its source, and each example shows what its text says."""

import runpy

import chess
import pytest

import sigmaconv
from sigmaconv.model.game import score_of
from sigmaconv.sidelines.finder import find_lines
from tests.corpus import ROOT

SAMPLE = ROOT / "samples" / "tutorial.gc5"


@pytest.fixture(scope="module")
def entries():
    return {game.heading: game for game in sigmaconv.read(SAMPLE, strict=True)}


def legal(board):
    return {board.san(move) for move in board.legal_moves}


def targets(board, square):
    """The enemy pieces, pawns aside, that the piece on `square` attacks."""
    origin = chess.parse_square(square)
    enemies = board.occupied_co[not board.color_at(origin)] & ~board.pawns
    return {chess.square_name(each) for each in board.attacks(origin) & enemies}


def test_the_sample_is_what_its_source_builds(tmp_path):
    book = runpy.run_path(str(SAMPLE.with_name("build_tutorial.py")))["tutorial"]()
    sigmaconv.write(book, tmp_path / "built.gc5")
    assert (tmp_path / "built.gc5").read_bytes() == SAMPLE.read_bytes()
    assert list(sigmaconv.read(SAMPLE)) == list(book)


def test_every_position_is_possible_and_every_move_is_written_in_full(entries):
    for game in entries.values():
        assert not game.problems
        assert game.board(0).is_valid()
        for ply, move in enumerate(game.moves):
            assert move.san in legal(game.board(ply))


def test_every_result_is_the_one_on_the_board(entries):
    for game in entries.values():
        assert game.result == game.board().result(claim_draw=True), game.heading


@pytest.mark.parametrize("piece", chess.PIECE_TYPES)
def test_each_piece_captures_in_its_own_section(entries, piece):
    game = entries[f"The {chess.piece_name(piece).title()}"]
    capture = [move for move in game.moves[::2] if "x" in move.san][-1]
    origin = chess.parse_square(capture.uci[:2])
    assert game.board(game.moves.index(capture)).piece_type_at(origin) == piece


def test_the_kings_keep_off_attacked_squares(entries):
    game = entries["The King"]
    assert "Kd3" not in legal(game.board(0))
    assert not {"Kd4", "Kd5"} & legal(game.board())


@pytest.mark.parametrize(
    ("heading", "square", "victims"),
    [
        ("The Bishop", "d5", {"g8", "a8"}),
        ("The Queen", "d5", {"g8", "a5"}),
        ("The Knight", "c7", {"e8", "a8"}),
        ("Underpromotion", "e8", {"g7", "c7"}),
    ],
)
def test_each_fork_is_one(entries, heading, square, victims):
    assert targets(entries[heading].board(1), square) == victims


def test_the_ways_out_of_check_are_all_that_there_are(entries):
    board = entries["Three Ways out of Check"].board(0)
    assert board.is_check()
    assert legal(board) == {"Kd7", "Kd8", "Kf8", "Be7", "Bxe1"}


@pytest.mark.parametrize("heading", ["Checkmate", "The Opera Game"])
def test_the_mate_is_mate(entries, heading):
    assert entries[heading].board().is_checkmate()


def test_white_castles_short_and_black_long(entries):
    board = entries["Castling"].board()
    assert (board.king(chess.WHITE), board.king(chess.BLACK)) == (chess.G1, chess.C8)


def test_an_attack_on_f1_bars_castling_and_one_on_b1_does_not(entries):
    board = entries["When You May Not Castle"].board(0)
    assert board.has_kingside_castling_rights(chess.WHITE)
    assert board.is_attacked_by(chess.BLACK, chess.F1)
    assert board.is_attacked_by(chess.BLACK, chess.B1)
    assert legal(board) & {"O-O", "O-O-O"} == {"O-O-O"}


def test_one_pawn_becomes_a_queen_and_one_a_knight(entries):
    assert entries["Promotion"].board().piece_type_at(chess.B8) == chess.QUEEN
    assert entries["Underpromotion"].board(1).piece_type_at(chess.E8) == chess.KNIGHT


def test_the_capture_in_passing_is_one(entries):
    game = entries["En Passant"]
    assert game.board(1).is_en_passant(chess.Move.from_uci(game.moves[1].uci))


def test_the_stalemate_is_one_and_mate_was_there(entries):
    assert entries["Stalemate"].board().is_stalemate()
    assert "Qg7#" in legal(entries["Stalemate"].board(0))


def test_the_kings_end_bare(entries):
    board = entries["Two Bare Kings"].board()
    assert board.occupied == board.kings


def test_the_position_appears_three_times_though_no_move_is_repeated(entries):
    game = entries["Threefold Repetition"]
    assert game.board(4).is_repetition(2)
    assert not game.board(4).is_repetition(3)
    assert game.board().is_repetition(3)
    assert len({move.uci for move in game.moves}) == len(game.moves)


def test_the_new_queen_reaches_27_squares(entries):
    assert len(entries["6. A Little History"].board().attacks(chess.D4)) == 27


def test_morphys_threats_are_real(entries):
    game = entries["The Opera Game"]
    threat = game.board(11)
    threat.push(chess.Move.null())
    assert "Qxf7#" in legal(threat)
    assert game.board(24).is_pinned(chess.BLACK, chess.D7)
    assert legal(game.board(31)) == {"Nxb8"}
    end = game.board()
    assert chess.popcount(end.occupied_co[chess.WHITE] & ~end.pawns & ~end.kings) == 2


def test_its_side_lines_can_be_played_and_no_other_text_is_taken_for_one(entries):
    found = [
        (heading, line.ply, " ".join(move.san for move in line.moves))
        for heading, game in entries.items()
        for lines in find_lines(score_of(game)).values()
        for line in lines
    ]
    assert found == [
        ("Stalemate", 0, "Qg7#"),
        ("The Opera Game", 7, "dxe5 Qxd8+ Kxd8 Nxe5"),
        ("The Opera Game", 14, "Qxb7 Qb4+ Qxb4 Bxb4+"),
    ]
