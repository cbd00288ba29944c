import chess
import pytest

from sigmaconv.exporters.book.walk import Diagram, Paragraph, Remark, Run, walk
from sigmaconv.exporters.options import Options
from tests.fixtures.games import game_of
from tests.fixtures.pages import ROOK_ENDING

AFTER_E4 = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq e3 0 1"


def blocks(game):
    return walk(game, Options())


def kinds(game):
    return [block.kind for block in blocks(game)]


def test_blacks_move_is_numbered_only_at_the_start_of_a_run():
    assert blocks(game_of("e4 e5 Nf3 Nc6", comments={3: "Develops."})) == [
        Run(("1. e4", "e5", "2. Nf3")),
        Paragraph("Develops."),
        Run(("2... Nc6",)),
    ]


def test_a_set_up_position_keeps_its_move_number_and_its_side():
    fen = "4k3/8/8/8/K7/8/1P6/8 b - - 3 41"
    assert blocks(game_of("Kd7 Kb5", fen=fen)) == [
        Diagram(0, fen, "Black to move", automatic=True),
        Run(("41... Kd7", "42. Kb5")),
    ]


def test_a_marker_in_any_case_is_the_position_at_its_ply():
    assert blocks(game_of("e4 e5", comments={1: "Before\n[diagram]\nAfter"}))[1:4] == [
        Paragraph("Before"),
        Diagram(1, AFTER_E4, "After 1. e4"),
        Paragraph("After"),
    ]


def test_each_marker_is_a_diagram_and_one_in_a_sentence_is_text():
    game = game_of(comment="[DIAGRAM]\n[DIAGRAM]\nType [DIAGRAM] for one.")
    assert kinds(game) == ["diagram", "diagram", "paragraph"]


@pytest.mark.parametrize(
    ("game", "expected"),
    [
        (game_of(comment="Text."), ["diagram", "paragraph"]),
        (game_of(fen=ROOK_ENDING), ["diagram"]),
        (game_of(comment="Text.\n[DIAGRAM]", fen=ROOK_ENDING), ["paragraph", "diagram"]),
        (game_of("e4", comment="Text."), ["paragraph", "run"]),
        (game_of(heading="Only a heading"), []),
    ],
)
def test_a_set_up_or_bare_text_gets_its_starting_board_once(game, expected):
    assert kinds(game) == expected


def test_a_position_lost_to_damage_is_never_drawn():
    game = game_of(comment="Text.\n[DIAGRAM]", status="partial")
    assert kinds(game) == ["remark", "paragraph", "remark"]


def test_an_impossible_position_is_drawn_as_it_is():
    fen = "P7/8/8/8/8/8/8/p3K3 w - - 0 1"
    assert blocks(game_of(fen=fen))[0].fen == fen


def test_the_result_follows_the_last_move():
    game = game_of("e4 e5", comments={1: "A", 2: "B"}, result="0-1")
    assert [block.text for block in blocks(game)] == ["1. e4", "A", "1... e5 0-1", "B"]


def test_without_moves_a_result_is_shown_and_a_star_is_not():
    assert blocks(game_of(result="1-0")) == [Run((), "1-0")]
    assert blocks(game_of(result="*")) == []


def test_a_glyph_before_the_first_move_is_mentioned():
    assert blocks(game_of("e4", nag=5))[0] == Remark("Marked !? before the first move.")


def test_blank_lines_part_paragraphs_and_single_breaks_do_not():
    assert blocks(game_of("e4", comment="\na\n  b\n \n\nc\n"))[:-1] == [
        Paragraph("a\n  b"),
        Paragraph("c"),
    ]


def test_control_characters_become_visible():
    assert blocks(game_of("e4", comment="a\0b\x1b\x0c\x7f\tc"))[0] == Paragraph("a␀b␛␌␡\tc")


@pytest.mark.parametrize("note", ["", "[DIAGRAM]"])
def test_a_final_board_is_drawn_once(note):
    page = walk(game_of("e4", comments={1: note}), Options(add_diagrams="final"))
    assert [chess.Board(block.fen) for block in page[1:]] == [chess.Board(AFTER_E4)]


@pytest.mark.parametrize(
    ("add_diagrams", "plies"), [("none", [2]), ("final", [2, 5]), ("comments", [1, 2])]
)
def test_boards_are_added_where_asked_but_not_where_the_author_has_one(add_diagrams, plies):
    notes = {1: "Best by test.", 2: "See:\n[DIAGRAM]", 3: " \n"}
    game = game_of("e4 e5 Nf3 Nc6 Bb5", comment="Played in 1950.", comments=notes)
    page = walk(game, Options(add_diagrams=add_diagrams))
    drawn = [(block.ply, chess.Board(block.fen)) for block in page if block.kind == "diagram"]
    assert drawn == [(ply, game.board(ply)) for ply in plies]


def test_an_added_board_stands_between_its_move_and_the_comment():
    page = walk(game_of("e4", comments={1: "Best."}), Options(add_diagrams="comments"))
    assert page == [Run(("1. e4",)), Diagram(1, AFTER_E4, "After 1. e4"), Paragraph("Best.")]
