import re
import subprocess

import chess
import pytest

import sigmaconv
from sigmaconv import Collection
from tests.corpus import program
from tests.exporters.pdf.reading import Pdf, pdf_of
from tests.fixtures.games import codes, game_of, gc5

MATE_IN_TWO = "kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1"
FOR_BLACK = chess.Board(MATE_IN_TWO).mirror().fen()


def puzzle(number, **fields):
    fen, moves = (MATE_IN_TWO, "Ra6 bxa6 b7#") if number % 2 else (FOR_BLACK, "Ra3 bxa3 b2#")
    fields = {"heading": f"Puzzle{number}", "comment": "Mate in two.\n[DIAGRAM]", **fields}
    return game_of(moves, fen, {1: "Zugzwang.\n[DIAGRAM]"}, number=number, **fields)


@pytest.mark.parametrize("paper", ["a4", "letter"])
def test_twelve_mates_in_two_take_two_pages_and_their_solutions(paper, tmp_path):
    puzzles = Collection([puzzle(n, event="Match", result="1-0") for n in range(1, 13)])
    pages = pdf_of(puzzles, tmp_path, worksheet=True, paper=paper).pages
    assert [page.count("Mate in two.") for page in pages[:3]] == [6, 6, 0]
    assert [page.count("Puzzle") for page in pages[:2]] == [6, 6]
    tasks, solutions = " ".join(pages[:2]), " ".join(pages[2:])
    assert [each for each in ("Ra6", "Ra3", "#", "Zugzwang", "1-0") if each in tasks] == []
    assert solutions.startswith("Solutions")
    assert solutions.count("1. Ra6 Zugzwang.") == solutions.count("2. bxa3 b2#") == 6


def test_the_side_to_move_is_at_the_bottom(tmp_path):
    page = pdf_of([puzzle(1), puzzle(2)], tmp_path, worksheet=True).pages[0]
    assert "1 a b c d e f g h 8 7" in page
    assert "2 h g f e d c b a 1 2" in page
    assert "White to move Black to move" in page


def test_other_entries_are_counted_in_one_warning_and_take_no_number(tmp_path):
    games = [game_of("e4"), game_of(number=2), puzzle(3, heading="", heading_type="game_no")]
    pdf = pdf_of(games, tmp_path, worksheet=True)
    assert (codes(pdf.report), pdf.report.games) == (["no_exercise"], 1)
    assert "2 entries" in pdf.report.problems[0].message
    assert pdf.pages[0].startswith("Name 1 a b c")
    assert "Game" not in pdf.text


@pytest.mark.parametrize("field", ["comment", "heading"])
def test_a_text_too_long_for_its_place_goes_with_the_solution(field, tmp_path):
    pages = pdf_of(puzzle(1, **{field: "Lengthy " * 90}), tmp_path, worksheet=True).pages
    assert [page.count("Lengthy") for page in pages] == [0, 90]


def test_a_remark_on_damage_goes_with_the_solution(tmp_path):
    pages = pdf_of(puzzle(1, status="partial"), tmp_path, worksheet=True).pages
    assert ["Damaged:" in page for page in pages] == [False, True]


@pytest.mark.parametrize(("lines", "counts"), [(2, [6, 1]), (15, [4, 3])])
def test_the_description_stands_above_the_exercises(lines, counts, tmp_path):
    puzzles = Collection([puzzle(n) for n in range(1, 8)], description="Be quick.\n" * lines)
    pdf = pdf_of(puzzles, tmp_path, worksheet=True)
    assert [page.count("Puzzle") for page in pdf.pages[:2]] == counts
    assert pdf.pages[0].count("Be quick.") == pdf.text.count("Be quick.") == lines


def test_joined_collections_keep_their_instructions_and_titles(tmp_path):
    headers = {"Ab": "On Ab.", "Cd": "On Cd.", "Ef": "", "Gh": ""}
    sources = [gc5([puzzle(1)], title=name, description=text) for name, text in headers.items()]
    sigmaconv.convert(sources, tmp_path / "w.pdf", worksheet=True)
    *sheets, solutions = Pdf(tmp_path / "w.pdf").pages
    assert [page.count("Puzzle") for page in sheets] == [1, 1, 2]
    assert "On Cd. 2 a b c" in sheets[1]
    assert "Cd 2 Puzzle1" in solutions


def test_an_exercise_without_moves_says_so_in_place_of_its_solution(tmp_path):
    pdf = pdf_of(game_of("", MATE_IN_TWO), tmp_path, worksheet=True)
    assert "1 sigmaconv: The file has no moves for this position." in pdf.pages[1]
    assert [(p.code, p.game, p.option) for p in pdf.report.problems] == [
        ("no_exercise", 1, "played")
    ]


def test_boards_and_answer_lines_are_level_whatever_the_headings(tmp_path):
    headings = ["", "A heading so long that it will not fit on one line of this page, nor nearly"]
    games = [puzzle(n, heading=heading) for n, heading in enumerate(headings, 1)]
    words = pdf_of(games, tmp_path, worksheet=True).words(1, 1)
    files, answers = ([top for w, _, _, top, *_ in words if w == each] for each in ("h", "move"))
    assert files[0] == files[1] < answers[0] == answers[1]
    drawing = subprocess.check_output(
        [program("pdftocairo"), "-svg", tmp_path / "book.pdf", "-l", "1", "-"]
    )
    assert (
        len(re.findall(rb'stroke-width[:="]+0\.4\b', drawing)) == 3
    )  # For the name, and for each answer.


def test_an_arrow_in_an_imported_comment_does_not_give_the_answer_away(tmp_path):
    pdf = pdf_of(puzzle(1, comment=" [%cal Ga1a6] Find it."), tmp_path, worksheet=True)
    assert "Puzzle1 Find it." in pdf.pages[0] and "a1a6" not in pdf.text


def test_a_split_counts_only_exercises_and_their_numbers_run_on(tmp_path):
    games = [puzzle(n) if n in (2, 4, 6) else game_of("e4", number=n) for n in range(1, 9)]
    report = sigmaconv.write(games, tmp_path / "w.pdf", worksheet=True, split=2)
    first, second = (Pdf(path).pages[0] for path in report.outputs)
    assert "Mate in two. 2 h g f" in first and "Name 3 h g f" in second
    [problem] = report.problems
    assert "5 entries" in problem.message


@pytest.mark.parametrize("games", [[], [game_of("e4")]])
def test_without_an_exercise_nothing_is_written(games, tmp_path):
    with pytest.raises(sigmaconv.FormatError, match="no game starts from a set-up position"):
        pdf_of(games, tmp_path, worksheet=True)
    assert list(tmp_path.iterdir()) == []
