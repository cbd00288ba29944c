"""A library's tree and its main lines."""

from dataclasses import replace

import pytest

import sigmaconv
from sigmaconv.main_lines import main_lines
from tests.fixtures.openings import LIBRARY, TREE, hashed
from tests.fixtures.pages import Page
from tests.fixtures.repertoires import random_library
from tests.programs import python_chess


@pytest.mark.parametrize("data", [hashed("e4 e5", "Nf3 d5 d4 e6", "d4 d5 Nf3"), TREE])
def test_to_chess_gives_the_tree_of_the_pgn(data):
    library = sigmaconv.read_library(data)
    assert [str(library.to_chess())] == [str(g) for g in python_chess(sigmaconv.dumps(library))]


def test_to_chess_keeps_the_braces_that_pgn_cannot():
    assert sigmaconv.read_library(LIBRARY).to_chess().variations[1].comments == ["ECO A00 {Solid}"]


def test_main_lines_stand_by_their_openings_the_largest_first_each_with_its_last_note():
    lines = "d4 d5", "e4 e5", "e4 c5 Nf3 d6 d4 cxd4 Nxd4 Nf6 Nc3 a6 Be3 e5"
    library = sigmaconv.read_library(hashed(*lines, notes={"e4": b"King", "e4 c5": b"Sicilian"}))
    assert [(line.moves, line.note) for line in main_lines(library)] == [
        ("1. e4 c5 2. Nf3 d6 3. d4 cxd4 4. Nxd4 Nf6 5. Nc3 a6", "ECO A00 Sicilian"),
        ("1. e4 e5", "ECO A00 King"),
        ("1. d4 d5", ""),
    ]


def test_there_are_ten_main_lines_at_most_and_none_without_moves():
    assert len(set(main_lines(random_library(200)))) == 10
    assert main_lines(random_library(1)) == []


def test_a_notebook_shows_the_main_lines_and_text_stays_text():
    library = sigmaconv.read_library(hashed("e4 e5", notes={"e4": b"<i>Open</i>"}))
    page = Page(replace(library, description="<b>Mine</b>")._repr_html_())
    assert page.texts("li") == ["1. e4 e5 ECO A00 <i>Open</i>"]
    assert "<b>Mine</b>" in page.texts("p")


def test_info_shows_the_main_lines(run):
    assert "1. Nf3 d5 2. d4 e6" in run("info", "-", input=LIBRARY).stdout
