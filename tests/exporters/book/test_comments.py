"""What books make of imported commands, of `[#]`, and of the moves inside comments."""

import pytest

import sigmaconv
from sigmaconv.exporters.book.walk import Paragraph, Run, walk
from sigmaconv.exporters.options import Options
from tests.corpus import corpus
from tests.fixtures.games import codes, game_of
from tests.fixtures.pages import Page
from tests.fixtures.v5 import collection, note, record


def notes(comment, letters=(), **options):
    """What follows 1. e4: the text of each paragraph, and the kind of any other block."""
    _, *blocks = walk(game_of("e4", comments={1: comment}), Options(**options), letters)
    return [block.text if isinstance(block, Paragraph) else block.kind for block in blocks]


@pytest.mark.parametrize(
    ("comment", "shown"),
    [
        (" [%clk 0:05:00]", []),
        (" [%csl Ge5][%cal Gc6e5] Guards.", ["Guards."]),
        ("Good [%eval #-3] move.", ["Good move."]),
        ("One\n[%emt 0:00:01]\n  two [%cal Ga1a8,\nRb1b8]\nthree", ["One\n  two\nthree"]),
        ("[%] and [%50 off] and [%clk", ["[%] and [%50 off] and [%clk"]),
        (" [#] The bishop.", ["diagram", "The bishop."]),
        ("Before [#][%clk 0:01:00] after\n[#]", ["Before", "diagram", "after", "diagram"]),
    ],
)
def test_commands_leave_no_trace_and_a_mark_is_a_board(comment, shown):
    assert notes(comment) == shown


def test_a_comment_of_commands_breaks_no_run_and_gets_no_board():
    game = game_of("e4 e5", comments={1: "[%clk 0:05:00]", 2: "[%clk 0:04:58]"})
    assert walk(game, Options(add_diagrams="comments")) == [Run(("1. e4", "e5"))]


def test_a_side_line_after_a_command_is_marked_in_its_place():
    game = game_of("e4", comments={1: "[%clk 0:05:00] [#] Or 1. d4 [%eval 0.1] d5."})
    assert Page(sigmaconv.dumps(game, "html")).texts("span[@data-line]") == ["d4", "d5"]


@pytest.mark.parametrize("format", ["md", "html", "pgn", "json"])
def test_books_say_that_they_leave_commands_out_and_the_others_keep_them(format, tmp_path):
    report = sigmaconv.convert(corpus("cases-1.2/books/commands.gc5"), tmp_path / f"a.{format}")
    text, is_book = report.outputs[-1].read_text(encoding="utf-8"), format in ("md", "html")
    assert [each in text for each in ("%clk", "%eval", "%cal", "%csl")] == [not is_book] * 4
    assert "Guards the pawn." in text
    assert codes(report) == ["hidden_info"] * is_book


def test_the_corpus_files_mark_draws_a_board():
    text = sigmaconv.dumps(sigmaconv.read(corpus("cases-1.2/books/diagram-mark.gc5")), "md")
    assert "r1bqkbnr/pppp1ppp/2n5/1B2p3/4P3/5N2/PPPP1PPP/RNBQK2R b" in text
    assert "#\\]" not in text


@pytest.mark.parametrize(
    ("letters", "typed", "shown"),
    [
        (
            "KQRBN",
            "Or 1.Nf3, threatening Qxh7+ or Ng1-f3-g5.",
            "Or 1.♘f3, threatening ♕xh7+ or ♘g1-f3-g5.",
        ),
        ("KQRBN", "Rad1, N5e4, e8=Q+, exd8N and bxc6", "♖ad1, ♘5e4, e8=♕+, exd8♘ and bxc6"),
        (
            "KQRBN",
            "Bad K2 B52 Be a1-Rook OKe4 x.org/Bc4Xy",
            "Bad K2 B52 Be a1-Rook OKe4 x.org/Bc4Xy",
        ),
        ("RDTFC", "Rf1 Txe4 Nf3", "♔f1 ♖xe4 Nf3"),
    ],
)
def test_the_moves_in_a_comment_get_figurines(letters, typed, shown):
    assert notes(typed, (letters,), notation="figurine") == [shown]
    assert notes(typed, (letters,)) == [typed]


@pytest.mark.parametrize("format", ["md", "html"])
def test_figurines_follow_the_letters_that_the_whole_collection_uses(format):
    games = [
        game_of("e4", comments={1: "Oder 1. Sf3 Sf6 2. Tg1."}),
        game_of(number=2, comment="Droht Dh5."),
    ]
    assert "Droht ♕h5." in sigmaconv.dumps(sigmaconv.Collection(games), format, notation="figurine")


def test_a_mark_whose_move_is_lost_draws_no_other_position():
    [game] = sigmaconv.read(collection(record("A", note(40, "See [#] here."))))
    assert [block.kind for block in walk(game, Options())] == ["remark", "run", "paragraph"]
