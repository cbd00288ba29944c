"""A newcomer's likely mistakes each get one line, with the command that was meant."""

import shutil
from pathlib import Path

import pytest

from sigmaconv.advice import command
from tests.fixtures.games import TUTORIAL


@pytest.fixture(autouse=True)
def files(run):
    shutil.copy(TUTORIAL, "Games")
    shutil.copy(TUTORIAL, "Games of my father")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("convert Games -o x.pgn", ["Games", "-o", "x.pgn"]),
        ("help", ["--help"]),
        ("help migrate", ["migrate", "--help"]),
        ("Games of my father", ["Games of my father"]),
        ("-o x.pgn Games of my father -q", ["-o", "x.pgn", "Games of my father", "-q"]),
        ("info Games of my father", ["info", "Games of my father"]),
        ("migrate Games of my father -o x", ["migrate", "Games of my father", "-o", "x"]),
        ("Games --format json", ["Games", "--to", "json"]),
        ("Games --format=json -o x", ["Games", "--to=json", "-o", "x"]),
    ],
)
def test_the_one_line_has_a_command_that_works(run, typed, meant):
    result = run(*typed.split())
    [line] = result.output.splitlines()
    assert (result.exit_code in (1, 2), line.partition("run: ")[2]) == (True, command(*meant))
    assert not list(Path().glob("x*"))
    assert run(*meant).exit_code == 0


def test_an_encoding_on_a_book_points_to_the_source_encoding(run):
    first = run("Games", "--encoding", "mac_cyrillic", "-o", "x.html").stderr.splitlines()[0]
    assert first.endswith("run: sigmaconv Games --source-encoding mac_cyrillic -o x.html")


@pytest.mark.parametrize("name", ["help", "convert"])
def test_a_file_with_the_name_of_no_command_is_converted(run, name):
    shutil.copy(TUTORIAL, name)
    assert run(name, "-o", "x.pgn").exit_code == 0


def test_verify_verifies_even_beside_a_file_of_that_name(run):
    run("migrate", "Games", "-o", "rescued", "--to", "pgn")
    shutil.copy(TUTORIAL, "verify")
    assert "nothing changed or missing" in run("verify", "rescued").stderr
    assert "Wrote 24 games" in run("./verify", "-o", "x.pgn").stderr
