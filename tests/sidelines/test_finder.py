"""Finding the lines in comments: all that are there, and no other."""

import cProfile
import pstats
import random
import re

import chess
import pytest

import sigmaconv
from sigmaconv import Game
from sigmaconv.model.game import score_of
from sigmaconv.model.letters import author_letters
from sigmaconv.sidelines.finder import find_lines
from tests.corpus import ROOT
from tests.fixtures.games import game_of, random_moves

SPANISH = "e4 e5 Nf3 Nc6 Bb5 a6"
PAWNS = "r3k2r/1P6/8/3pP3/8/8/6p1/R3K2R w KQkq d6 0 30"


def found(comment, ply=4, sans=SPANISH, fen=None, letters="KQRBN"):
    """The lines of a comment after `ply` half-moves, each as `PLY: MOVES` from the game on."""
    game = game_of(sans, fen, {ply: comment}, comment="" if ply else comment)
    paths = []
    for line in find_lines(score_of(game), (author_letters(letters),)).get(ply, []):
        start, lead = (line.ply, []) if line.parent is None else paths[line.parent]
        paths.append((start, lead[: line.ply - start] + [move.san for move in line.moves]))
    return [f"{start}: {' '.join(moves)}" for start, moves in paths]


@pytest.mark.parametrize(
    "comment",
    [
        "2... d6 3. d4 exd4",
        "2...d6 3.d4 exd4",
        "2. ... d7-d6 3. d2-d4 e5xd4",
        "2 ... d6 3. d4 3... e:d4",
        "2… d7–d6 3. d2d4 ed4",
        "(2..d6?! 3. d4! ± exd4+=)",
        "2... d6 ! 3.\nd4\nexd4.",
        "Safer...2... d6, and if 3. d4, then 3... exd4!",
        "2...d6 3 d4 ed",
        "2..\n.d6 3.d4!exd4",
        "2.....d6,3.d4, exd4; and so on",
        "2. - d6 3)d4 ...exd4",
        "...d6 3. d4 exd4",
        "2... d6 $6 $14 3. d4 {best. By far} (!) exd4",
        "1. e4 e5 2. Nf3 d6 3. d4 exd4",
        "1. e4 e5\n2. Nf3 d6\n3. d4 exd4",
    ],
)
def test_each_way_to_type_a_line_gives_it_from_where_it_leaves_the_game(comment):
    assert found(comment) == ["3: d6 d4 exd4"]


@pytest.mark.parametrize(
    ("comment", "line"),
    [
        ("30. 0-0-0 0-0", "O-O-O O-O"),
        ("30. e5xd6EP g1Q+", "exd6 g1=Q+"),
        ("30. b8(Q)ch kd7 31. o-o-o", "b8=Q+ Kd7 O-O-O"),
        ("30. exd6 e.p. gxh1=N", "exd6 gxh1=N"),
        ("30. b7xa8=R+ Ke7 31. Ra8-a7+", "bxa8=R+ Ke7 R8a7+"),
    ],
)
def test_special_moves_are_read_in_a_position_without_moves(comment, line):
    assert found(comment, 0, "", PAWNS) == [f"0: {line}"]


@pytest.mark.parametrize(
    ("comment", "lines"),
    [
        ("also 2. Bc4, planning 3. d3", ["2: Bc4"]),
        ("2. Nc3 keeps d5 covered", ["2: Nc3"]),
        ("2. Nc3. d5 is covered", ["2: Nc3"]),
        ("2. Nc3, d5 being weak", ["2: Nc3"]),
        ("2. Nc3 - d5 is covered", ["2: Nc3"]),
        ("2. Nc3 d5-square and all", ["2: Nc3"]),
        ("2. Nc3\n\nd5 is covered", ["2: Nc3"]),
        ("2. Bc4 Qh5 3. d3 d6", ["2: Bc4"]),
        ("2. Bc4 Nf6 4. d3", ["2: Bc4 Nf6"]),
        ("2. ♗c4 ♞f6", ["2: Bc4 Nf6"]),
        ("2. Bc4 or 2. d4", ["2: Bc4", "2: d4"]),
        ("2. Bc4 Nf6\n2. d4 exd4", ["2: Bc4 Nf6", "2: d4 exd4"]),
        ("2. Bc4 (or 2. Nc3) 2... Nf6", ["2: Bc4 Nf6", "2: Nc3"]),
        ("2. d4 de toute façon", ["2: d4"]),
        ("With 2. Nc3 d5 is covered", ["2: Nc3"]),
        ("2. Bc4 Bc5 3. Bxf7#", ["2: Bc4 Bc5"]),
        ("2. Bc4 Nf6 3. d3. Now 3. Nxe5 loses", ["2: Bc4 Nf6 d3", "4: Nxe5"]),
        ("After 1. e4 he could try 3. d4", ["4: d4"]),
        ("3. Bb5 Nf6 4. O-O", ["5: Nf6 O-O"]),
        ("3. Bb5 a6 4. Ba4", ["6: Ba4"]),
    ],
)
def test_a_line_ends_at_a_word_and_resumes_only_with_its_next_number(comment, lines):
    assert found(comment) == lines


@pytest.mark.parametrize(
    ("comment", "lines"),
    [
        ("2. Bc4 Nf6 (2... Bc5 3. b4) 3. d3", ["2: Bc4 Nf6 d3", "2: Bc4 Bc5 b4"]),
        ("2. Bc4 Nf6 or 2... Bc5, and 3. d3", ["2: Bc4 Nf6", "2: Bc4 Bc5 d3"]),
        ("2. Bc4 (2... Nf6 3. d3) (2... Bc5)", ["2: Bc4", "2: Bc4 Nf6 d3", "2: Bc4 Bc5"]),
        (
            "2. d4 exd4 (2... d6 3. c3 (3. d5)) 3. c3",
            ["2: d4 exd4 c3", "2: d4 d6 c3", "2: d4 d6 d5"],
        ),
        ("2. d4 d6; 3. c3, Nf6; 4. f3", ["2: d4 d6 c3 Nf6 f3"]),
        ("2. d4 exd4 3. c3, not 3. a3 a6; 3... d5", ["2: d4 exd4 c3", "2: d4 exd4 a3 a6"]),
    ],
)
def test_a_line_can_leave_another(comment, lines):
    assert found(comment) == lines


@pytest.mark.parametrize(
    ("comment", "lines"),
    [
        ("2... d6 is solid, and if 3. d4", ["3: d6 d4"]),
        ("2... d6 is solid. White has 3. d4", ["3: d6"]),
        ("2... d6 is solid, for now White has 3. d4", ["3: d6"]),
        ("2... d6 is solid, since after the text White has 3. d4", ["3: d6"]),
        ("2... d6 is solid. Then White has 3. d4", ["3: d6 d4"]),
        ("2... d6 is solid, e.g. 3. d4", ["3: d6 d4"]),
        ("2... d6 (Solid. Very.) 3. d4", ["3: d6 d4"]),
        ("2... d6 is solid. White (to move) has 3. d4", ["3: d6"]),
        ("2... d6 is solid. White has 3. d4 Bg4", ["3: d6 d4 Bg4"]),
        ("2... d6 is solid. White has 3. d4 Nxd4", ["3: d6", "4: d4 Nxd4"]),
        ("2... d6 is solid.\n\nWhite has 3. d4 Bg4", ["3: d6"]),
        ("2... d6 is solid.\n \nWhite has 3. d4 Nxd4", ["3: d6", "4: d4 Nxd4"]),
        ("2... d6 3. d4; or 3. Bc4", ["3: d6 d4", "3: d6 Bc4"]),
        ("2... d6 is solid; White would like 3. d4", ["3: d6"]),
        ("2... d6 beats 2... Nc6, because of 3. d4", ["3: d6"]),
        ("2... d6 beats 2... Nc6, because of 3. d4 Bg4", ["3: d6 d4 Bg4"]),
        ("Why not 2... d6? This one invites 3. d4", ["3: d6"]),
        ("After 2... d6? White has 3. d4", ["3: d6 d4"]),
        ("2... d6 is solid. But 2... Nc6 allows 3. d4", ["3: d6", "4: d4"]),
    ],
)
def test_after_a_pause_a_move_must_fit_the_line_or_the_game_better(comment, lines):
    assert found(comment) == lines


@pytest.mark.parametrize(
    ("comment", "lines"),
    [
        ("White was threatening 3. Nxe5.", []),
        ("He threatened to win a pawn\nwith 3. Nxe5", []),
        ("The threats were 3. Nxe5 and 3. d4", []),
        ("3. Nxe5 was the threat", []),
        ("Preventing 3. Nxe5", []),
        ("Es drohte 3. Nxe5", []),
        ("2... d6 3. Bc4 h6 (4. Ng5 was threatened) 4. d4", ["3: d6 Bc4 h6 d4"]),
        ("2... Nf6, threatening 3... Nxe4, and 3. Nc3 is natural", ["3: Nf6 Nc3"]),
        ("He could meet the threat with 2... d6", ["3: d6"]),
        ("2... Nf6 threatens the pawn", ["3: Nf6"]),
        ("Intending 3. Nxe5 Nxe5", ["4: Nxe5 Nxe5"]),
        ("Intending ...Nf6. If 3. d4 exd4", ["4: d4 exd4"]),
    ],
)
def test_a_threat_is_no_line(comment, lines):
    assert found(comment) == lines


def test_a_move_that_fits_both_sides_is_in_doubt_under_the_number_of_blacks_move():
    sans = "e4 e5 Nf3 Nf6 Bc4 Bc5 d3 d6"
    assert found("4. O-O was better", 8, sans) == []
    assert found("4. O-O was better", 7, sans) == ["6: O-O"]


@pytest.mark.parametrize(
    "comment",
    [
        "Better is ...d6. If 3. d4 exd4",
        "Better is Nf6, when 3. d4 exd4",
        "Better is 2. d6, when 3. d4 exd4",
        "His plan is 1. d4, 2. c3 and 3. h3",
        "See diagram 2. d4 is the key",
        "The 1 d4 openings",
        "Bc4 was possible, or ...d6",
        "3... Nf6 comes too late",
        "2. Nf3 Nc6 3. Bb5 is the game",
        "2. d6 is not White's",
        "2. Qh8 Nc6 3. d4",
        "2. Sc3 Sc6, and then 3. d4",
        "2. Bxc4, or 2. Bc4+, or 2. d4EP",
        "2. Nc3-d5-e7",
        "+0.85 d4, -1.20 d4, 1.2e4, 2.5-1.5, 1-0, 0-0, 3-2. d4",
        "On 3.2.1999, 1.2. d4, 2/3. d4, 1999. d4 and 12. 3. 1999",
        "At 10:02. d4 came at 1:03. d4, after 1,002. d4",
        "1. Control the centre\n2. Develop\n3. Castle",
        "Squares:\n 1. d4 is weak\n 2. c4 is not\n 3. d4 again",
        "1. Develop\n2. d4 is the break",
        "1. a4\n2. b4\n3. c4",
        "1) d4 2) c4",
    ],
)
def test_what_is_in_doubt_or_no_line_stays_text(comment):
    assert found(comment) == []


def test_a_number_before_the_set_up_position_starts_nothing():
    assert found("1. O-O-O O-O, then 29. O-O-O", 0, "", PAWNS) == []


def test_the_authors_letters_replace_the_english_ones():
    assert found("2. Lc4 Sf6 3. De2 Nc6", letters="kdtls") == ["2: Bc4 Nf6 Qe2"]
    assert found("30. Rd2", 0, "", PAWNS, letters="RDTFC") == ["0: Kd2"]


@pytest.mark.parametrize("letters", ["KDTL", "KDTLL", "KDTL5", "", 5])
def test_letters_that_cannot_name_the_pieces_are_refused(letters):
    with pytest.raises(sigmaconv.OptionError, match="such as KDTLS"):
        Game().to_chess(variations=True, comment_letters=letters)


def test_each_move_has_its_glyph_and_its_place_in_the_comment():
    comment = "Ærlig talt, 1. e4 d7-d5?! 2.exd5 (!) 2... Qxd5."
    [line] = find_lines(score_of(game_of("e4 e5", comments={2: comment})))[2]
    assert [(m.uci, m.nag, comment[m.start : m.end]) for m in line.moves] == [
        ("d7d5", 6, "d7-d5?!"),
        ("e4d5", None, "exd5"),
        ("d8d5", None, "Qxd5"),
    ]


PROSE = [
    "White keeps e4 covered, and the d5-pawn is weak.",
    "It stood 2.5-1.5 on 12.03.1998, at 10:45.",
    "The engine says +0.85 (or -1.20) after 0:03:12.",
    "Plans:\n1. Take the file\n2. a4 and b5\n3. Wait\nThat is all.",
    "See game 12. Both drew 1/2-1/2 in 1927.",
    "Look:\n\n[DIAGRAM]\n\nNow",
]
ENGINE = [
    "{}",
    "(-0.40) +0.85 {}",
    "0.00 8/14 {}",
    "(+1.10) -mate 3 12/1 0:00:05 123456 24691 {}",
    "book {}",
    "Score : (-0.40) +0.85\nDepth : 8/14\nTime  : 0:00:05\nNodes : 812\nN/sec : 162\n{}",
]


def typed(rng, board, moves, letters, *, by_engine):
    """`moves` in one of the notations, spelled by python-chess."""
    board, words = board.copy(), []
    spell = chess.Board.san if by_engine else rng.choice([chess.Board.san, chess.Board.lan])
    white, black = rng.choice([(". ", "... "), (".", "..."), (". ", ". ... ")][: 3 - 2 * by_engine])
    for move in moves:
        word = spell(board, move).translate(str.maketrans("KQRBN", letters))
        interrupts = bool(words) and not by_engine and rng.random() < 0.2
        if not by_engine:
            word = word.replace("O", rng.choice("O0"))
            if board.is_en_passant(move) and not board.gives_check(move):
                word += rng.choice(["", "EP", " e.p."])
            word += rng.choice(["", "", "", "!", "?", "!!", "??", "!?", "?!"])
        if interrupts:
            words[-1] += rng.choice([", and then", " is met by", " (forced)", ". Then"])
        if board.turn or interrupts or not words:
            word = f"{board.fullmove_number}{white if board.turn else black}{word}"
        words.append(word)
        board.push(move)
    return " ".join(words)


@pytest.mark.parametrize("by_engine", [False, True], ids=["author", "engine"])
def test_random_lines_hidden_in_text_are_found_exactly(by_engine):
    for seed in range(150):
        rng = random.Random(seed)
        fen = rng.choice([chess.STARTING_FEN, PAWNS])
        played = random_moves(seed, rng.randint(1, 40), fen)
        game, letters = Game(fen=fen, moves=played), rng.choice(["KQRBN", "KDTLS", "RDTFC"])
        at = rng.randint(1, len(played))
        starts = [at - 1] if by_engine else sorted(rng.choices(range(at + 1), k=3), reverse=True)
        texts, hidden = [], []
        for ply in starts:
            board = game.board(ply)
            line = random_moves(rng.random(), rng.randint(1, 9), board.fen(en_passant="fen"))
            if line and line[:1] != played[ply : ply + 1]:
                moves = [chess.Move.from_uci(move.uci) for move in line]
                texts.append(typed(rng, board, moves, letters, by_engine=by_engine))
                hidden.append((ply, [(move.uci, move.san) for move in line]))
        if by_engine:
            comment = rng.choice(ENGINE).format("".join(texts))
        else:
            comment = "; ".join(f"{rng.choice(PROSE)} {text}" for text in [*texts, ""])
        game = game_of(" ".join(move.san for move in played), fen, {at: comment})
        lines = find_lines(score_of(game), (letters,)).get(at, [])
        assert [(ply, [move[:2] for move in moves]) for ply, moves, _ in lines] == hidden, comment


def calls_to_read(comment):
    game = game_of(SPANISH, comments={6: comment})
    with cProfile.Profile() as profile:
        find_lines(score_of(game))
    return pstats.Stats(profile).total_calls


@pytest.mark.parametrize(
    "piece",
    ["2. Bc4 Nf6 or ", "(1. e4 e5 2. Nf3 d6 ", "2. Bc4 Nf6 2... d6 ", "1. a\n2. b\n", "Nf3 "],
)
def test_twice_the_text_takes_twice_the_steps(piece):
    assert calls_to_read(piece * 100) < 2.1 * calls_to_read(piece * 50)


def test_twice_as_long_a_line_takes_twice_the_steps():
    def shuffle(moves):
        return " ".join(f"{n}. Ng1 Nb8 {n + 1}. Nf3 Nc6" for n in range(4, moves, 2))

    assert calls_to_read(shuffle(204)) < 2.1 * calls_to_read(shuffle(104))


@pytest.mark.parametrize("filler", [" ", "\n", ".", "1", "1.", ". ", "!", "N", "-", "O-"])
def test_no_filler_makes_the_patterns_backtrack(filler):
    """In quadratic time, this would take minutes."""
    assert found(f"2. Bc4 {filler * 200_000} x 2.{filler * 200_000} x") == ["2: Bc4"]


def test_the_manuals_examples_give_what_it_says():
    text = (ROOT / "docs" / "variations.md").read_text(encoding="utf-8")
    section = text.partition("## What counts")[2].partition("\n## ")[0]
    rows = re.findall(r"^\|[^|]+\| `(.+?)` \| (.+) \|$", section, re.MULTILINE)
    assert len(rows) > 20
    for comment, said in rows:
        lines = [line.split(": ")[1] for line in found(comment.replace("¶", "\n\n"))]
        assert lines == re.findall(r"`\d\. (.+?)`", said), comment


@pytest.mark.parametrize(
    ("comment", "lines"),
    [
        ("Better is d6. If 3. d4, Nf6", []),
        ("Better is 22... d6, and if 3. d4 Nf6", []),
        ("Or d6 3. d4", ["3: d6 d4"]),
        ("He eyes e5 or d6. Now 3. d4", ["4: d4"]),
        ("Instead of 2... d6, Black allows 3. Bb5", ["3: d6"]),
        ("Instead of 2... d6 3. d4 he develops", ["3: d6 d4"]),
        ("White threatens to win the pawn: 3. Nxe5", []),
        ("White threatens mischief, 3. Nxe5", []),
        ("White was threatening (3. Nxe5)", []),
        ("∆3. Nxe5", []),
        ("La menace est 3. Nxe5", []),
        ("White threatens the pawn so 2... d6 is natural", ["3: d6"]),
        ("Another way to meet the threat is 2... d6 3. d4", ["3: d6 d4"]),
        ("To meet the threat of 3. Nxe5", []),
        ("Game 3 d4 openings", []),
        ("In the game 3. d4 was ignored", ["4: d4"]),
    ],
)
def test_the_words_before_a_move_say_what_it_is(comment, lines):
    assert found(comment) == lines
