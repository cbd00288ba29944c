"""Choosing the piece letters of comments, with no option given."""

import random

import chess
import chess.pgn
import pytest

import sigmaconv
from sigmaconv import Collection
from sigmaconv.pipeline.writing import letters as sampling
from tests.fixtures.games import codes, game_of, gc5, random_moves
from tests.programs import python_chess
from tests.sidelines.trees import side_lines

SETS = ["KQRBN", "KDTLS", "KDTLP", "KDTLR", "KDHBR", "RDTFC"]
SETS += ["RDTAC", "RDTBC", "RDTNC", "KDVSJ", "KHWGS", "KVBFH"]
ITALIAN = "e4 e5 Nf3 Nc6 Bc4 Bc5 d3"


def italian(comment, ply=7):
    return game_of(ITALIAN, comments={ply: comment})


KING_OR_ROOK = italian("4. Rf1")
FRENCH = italian("3. Fb5 a6 4. Fa4 Cf6 5. De2", 5)


def lines(games, **options):
    text = sigmaconv.dumps(games, variations=True, **options)
    return [side_lines(tree) for tree in python_chess(text)]


def report(games, tmp_path, **options):
    return sigmaconv.write(games, tmp_path / "x.pgn", variations=True, **options)


def test_the_collection_decides_and_the_user_is_told(tmp_path):
    games = Collection([KING_OR_ROOK, FRENCH])
    assert lines(games) == [["4. Kf1"], ["3. Bb5 a6 4. Ba4 Nf6 5. Qe2"]]
    [problem] = report(games, tmp_path).problems
    assert (problem.code, problem.severity) == ("comment_letters", "warning")
    assert "letters RDTFC (French);" in problem.message


@pytest.mark.parametrize("stored", [False, True])
def test_games_that_were_not_picked_count_too(stored):
    games = [KING_OR_ROOK, game_of("e4"), FRENCH]
    games = sigmaconv.read(gc5(games)) if stored else Collection(games)
    assert lines(games[:1]) == [["4. Kf1"]]


def test_given_letters_win_even_if_they_are_english(tmp_path):
    games = Collection([KING_OR_ROOK, FRENCH])
    assert lines(games, comment_letters="KQRBN") == [["4. Rf1"], []]
    assert codes(report(games, tmp_path, comment_letters="KQRBN")) == []
    assert side_lines(FRENCH.to_chess(variations=True, comment_letters="KQRBN")) == []


def test_a_game_on_its_own_or_in_a_stream_is_its_own_evidence():
    own = [["4. Rf1"], ["3. Bb5 a6 4. Ba4 Nf6 5. Qe2"]]
    assert lines(iter([KING_OR_ROOK, FRENCH])) == own
    assert [side_lines(game.to_chess(variations=True)) for game in (KING_OR_ROOK, FRENCH)] == own


@pytest.mark.parametrize("comment", ["4. Rf1", "4. Re2 h6 5. h3", "Good."])
def test_english_wins_a_tie_and_outlasts_one_slip(comment, tmp_path):
    games = Collection([italian(comment)])
    assert codes(report(games, tmp_path)) == []
    assert lines(games) == lines(games, comment_letters="KQRBN")


@pytest.mark.parametrize(
    "game",
    [
        game_of("e4 e5 Nf3 Nc6 Bb5", comments={5: "3. Pc3"}),
        game_of("e4 c5 Nf3 Nc6 d4 e6", comments={6: "3... Cxd4"}),
    ],
)
def test_a_pawn_move_in_capitals_is_no_foreign_knight(game):
    assert lines(Collection([game])) == [[]]


def test_sets_that_tie_give_only_what_they_read_alike(tmp_path):
    either = Collection([game_of("d4 d5 e3", comments={3: "2. Dd3 e6 3. Sd2"})])
    assert lines(either) == [["2. Qd3 e6"]]  # A German knight, or a Czech bishop.
    assert "KDTLS (German or Scandinavian), KDVSJ" in report(either, tmp_path).problems[0].message


def test_a_large_collection_is_judged_by_a_sample(monkeypatch):
    monkeypatch.setattr(sampling, "MAX_RECORDS", 4)
    assert lines(Collection([FRENCH, KING_OR_ROOK] * 4))[1] == ["4. Kf1"]
    assert lines(Collection([italian("Good."), FRENCH] * 4))[1] == lines(FRENCH)[0] != []


def test_only_records_with_comments_are_decoded_for_evidence():
    source = sigmaconv.read(gc5([game_of("e4"), FRENCH, game_of()]))._contents.source
    assert [source.is_annotated(index) for index in range(3)] == [False, True, False]


def grow(rng, node, move, depth):
    """Add a random line that starts with `move`, and lines within it."""
    node = node.add_variation(move)
    for reply in random_moves(rng.random(), rng.randint(0, 6), node.board().fen(en_passant="fen")):
        parent, node = node, node.add_variation(chess.Move.from_uci(reply.uci))
        node.nags = set(rng.sample([1, 6, 14], rng.choice([0, 0, 0, 1, 2])))
        node.comments = rng.choice([[], [], [], ["Slow. Very slow"]])
        others = [move for move in parent.board().legal_moves if move != node.move]
        if depth and others and rng.random() < 0.3:
            grow(rng, parent, rng.choice(others), depth - 1)


def annotated(rng, letters, *, by_engine):
    """A random game with a tree in a comment, and the same game with that tree as a variation."""
    sans = [move.san for move in random_moves(rng.random(), rng.randint(10, 40))]
    plain = game_of(" ".join(sans))
    tree, ply = plain.to_chess(), rng.randint(1, len(sans))
    played = list(tree.mainline())[ply - 1]
    board = played.parent.board()
    others = [move for move in board.legal_moves if move != played.move]
    if not others:
        return plain, tree
    grow(rng, played.parent, rng.choice(others), 0 if by_engine else 3)
    alone = chess.pgn.Game.from_board(chess.Board(board.fen(en_passant="fen")))
    alone.variations = played.parent.variations[1:]
    if by_engine:
        text = f"(-0.40) +0.85 8/14 {board.variation_san(alone.mainline_moves())}"
    else:
        text = f"({alone.accept(chess.pgn.StringExporter(headers=False)).rstrip('* ')})"
    text = text.translate(str.maketrans("KQRBN", letters))
    return game_of(" ".join(sans), comments={ply: text}), tree


@pytest.mark.parametrize("by_engine", [False, True], ids=["pgn", "analysis"])
@pytest.mark.parametrize("letters", SETS)
def test_random_trees_come_back_whole_in_each_of_sigmas_languages(letters, by_engine):
    rng = random.Random(f"{letters} {by_engine}")
    games, trees = zip(
        *(annotated(rng, letters, by_engine=by_engine) for _ in range(12)), strict=True
    )
    assert lines(sigmaconv.read(gc5(games))) == [side_lines(tree) for tree in trees]
