"""Reading and finding, and what a caller is told."""

import io
import subprocess
import sys
from dataclasses import replace

import pytest

import sigmaconv
from sigmaconv import Move, SigmaError
from tests.fixtures.games import TUTORIAL
from tests.fixtures.v5 import DAMAGED


def test_a_path_bytes_and_a_file_are_read_alike():
    with TUTORIAL.open("rb") as file:
        books = [sigmaconv.read(s) for s in (TUTORIAL, str(TUTORIAL), TUTORIAL.read_bytes(), file)]
    assert all(book == books[0] and len(book) > 10 for book in books)


@pytest.mark.parametrize(
    "mistake",
    [
        lambda book: book.select(games=book.to_dataframe().plies > 0),
        lambda book: book.to_dataframe("moves", max_ply=2.5),
        lambda book: sigmaconv.convert(DAMAGED, io.BytesIO(), select="Tal"),
        lambda book: replace(book[0], fen="x").board(),
        lambda book: replace(book[0], moves=(Move("e2e5", "e5"),)).board(),
    ],
)
def test_a_callers_mistake_is_a_sigma_error_and_no_wrong_answer(mistake):
    with pytest.raises(SigmaError):
        mistake(sigmaconv.read(DAMAGED))


def test_a_small_file_loads_nothing_that_only_large_ones_need(tmp_path):
    script = (
        "import sys, sigmaconv, sigmaconv.cli; sigmaconv.convert(sys.argv[1], sys.argv[2], jobs=4);"
        "print({'numpy', 'multiprocessing', 'chess.pgn', 'jinja2', 'pandas'} & set(sys.modules))"
    )
    command = [sys.executable, "-c", script, TUTORIAL, tmp_path / "out.pgn"]
    assert subprocess.check_output(command, text=True) == "set()\n"
