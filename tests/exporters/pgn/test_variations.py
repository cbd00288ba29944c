"""The lines of comments as PGN variations."""

import pytest

import sigmaconv
from tests.corpus import corpus
from tests.fixtures.games import codes, game_of
from tests.programs import pgn_extract, python_chess, scid

GAME = game_of(
    "e4 e5 Nf3 Nc6",
    comments={1: "Or 1. d4", 3: "1. d4 d5, or 1... c5!? 2. c3", 4: "Next 3. Bb5 a6"},
    nags={2: 1},
)


def movetext(game, **options):
    return " ".join(sigmaconv.dumps(game, **options).partition("\n\n")[2].split())


def variations(tree):
    return [
        node.board().variation_san([side.move, *side.mainline_moves()])
        for node in [tree, *tree.mainline()]
        for side in node.variations[1:]
    ]


def test_each_line_stands_once_where_it_leaves_the_game_and_its_comment_stays_whole():
    game = game_of("e4 e5 Nf3", comments={1: "Or 1. d4", 3: "1... c5!? 2. c3; 1. d4 d5"})
    assert movetext(game, variations=True) == (
        "1. e4 {Or 1. d4} ( 1. d4 d5 ) 1... e5 ( 1... c5 $5 2. c3 ) "
        "2. Nf3 {1... c5!? 2. c3; 1. d4 d5} *"
    )


def test_lines_that_share_their_first_moves_are_one_branch_that_forks():
    comments = {1: "1. d4 d5 2. c4 e6 (2... c6!) 3. Nc3", 2: "1. d4! d5 2. Nf3; 1. d4 f5"}
    text = movetext(game_of("e4 e5", comments=comments), variations=True)
    assert "( 1. d4 $1 1... d5 ( 1... f5 ) 2. c4 ( 2. Nf3 ) 2... e6 ( 2... c6 $1 ) 3. Nc3 )" in text


def test_variations_nest_deeper_than_python_recurses():
    turns = [("Nf3", "Nf6"), ("Ng1", "Ng8")]
    words = [
        f"{n}. a3 ({n}. {turns[~n % 2][0]} a6 ({n}... {turns[~n % 2][1]}" for n in range(1, 551)
    ]
    game = game_of("e4", comments={1: " ".join(words)})
    text = movetext(game, variations=True, comment_letters="KQRBN").partition("}")[2]
    assert text.count("(") == text.count(")") == 1101


def test_a_line_past_the_end_repeats_the_last_move():
    assert movetext(GAME, variations=True).endswith("{Next 3. Bb5 a6} ( 2... Nc6 3. Bb5 a6 ) *")


def test_without_the_option_lines_stay_text():
    assert "(" not in movetext(GAME)


def test_a_position_without_moves_gets_none():
    assert movetext(game_of(comment="1. e4 e5"), variations=True) == "{1. e4 e5} *"


def test_comment_letters_are_the_authors_and_pgn_has_the_english_ones(tmp_path):
    game = game_of("e4", comments={1: "1. Sf3"})
    assert movetext(game, variations=True, comment_letters="KDTLS").endswith("( 1. Nf3 ) *")
    report = sigmaconv.write(game, tmp_path / "x.pgn", comment_letters="KDTLS")
    assert codes(report) == ["unused_option"]


def test_to_chess_has_the_variations_of_the_pgn():
    [read_back] = python_chess(sigmaconv.dumps(GAME, variations=True))
    assert str(GAME.to_chess(variations=True).mainline()) == str(read_back.mainline())
    assert variations(GAME.to_chess(variations=True)) == variations(read_back) != []


@pytest.mark.parametrize("other", [pgn_extract, scid])
def test_other_programs_take_them(other, tmp_path):
    sigmaconv.write(GAME, tmp_path / "x.pgn", variations=True)
    assert other(tmp_path / "x.pgn") == (1, "")


@pytest.mark.filterwarnings("ignore")
def test_the_real_book_has_exactly_its_five_lines(tmp_path):
    out = tmp_path / "book.pgn"
    sigmaconv.convert(corpus("real/rules-of-chess.gc5"), out, variations=True)
    games = enumerate(python_chess(out.read_text(encoding="utf-8")), start=1)
    assert {number: lines for number, game in games if (lines := variations(game))} == {
        7: ["5... Kf8 6. Re7 Kg8 7. Ke6 Kf8 8. Kf6 Kg8 9. Kg6 Kf8 10. Re6 Kg8 11. Re8#"],
        14: ["1... d5 2. cxd5", "2. Ke3"],
        18: ["12... Nbd7", "12... Bd7"],
    }
    assert pgn_extract(out) == scid(out) == (18, "")


def test_only_a_game_that_gained_variations_says_so_in_a_tag():
    gained = game_of("e4 e5 Nf3", comments={2: "Or 1... c5 2. Nf3."})
    plain = game_of("e4 e5 Nf3", comments={2: "Solid."})
    tag = '[SigmaVariations "taken from the comments by sigmaconv"]'
    for game, variations, has_tag in (
        (gained, True, True),
        (gained, False, False),
        (plain, True, False),
    ):
        assert (tag in sigmaconv.dumps(game, variations=variations)) == has_tag
        assert (tag in str(game.to_chess(variations=variations))) == has_tag
