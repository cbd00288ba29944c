"""The command among wildcards, pipes, redirections and locked files."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.fixtures.v5 import collection, note, record

COMMAND = [sys.executable, "-m", "sigmaconv"]

on_windows = pytest.mark.skipif(sys.platform != "win32", reason="needs Windows")


@pytest.fixture(autouse=True)
def games(tmp_path, monkeypatch):
    """A collection in each of a few files, whose one player has the file's name."""
    monkeypatch.chdir(tmp_path)
    for name in "Games [1999]", "Games 1", "%OS%":
        Path(name).write_bytes(collection(record(name)))


def command(*arguments, stdout=subprocess.PIPE, stdin=subprocess.PIPE):
    """In a process of its own: click treats only a process's real arguments as patterns."""
    return subprocess.run(
        [*COMMAND, *arguments], stdin=stdin, stdout=stdout, stderr=subprocess.PIPE, text=True
    )


def players(pgn):
    return [line[8:-2] for line in pgn.splitlines() if line.startswith("[White ")]


def test_brackets_and_percent_signs_are_letters_and_options_are_no_patterns():
    Path("out 1.pgn").write_text("mine")
    done = command("Games [1999]", "%OS%", "-o", "out [1].pgn", "--result", "*")
    assert (done.returncode, Path("out 1.pgn").read_text()) == (0, "mine")
    assert players(Path("out [1].pgn").read_text()) == ["Games [1999]", "%OS%"]


@on_windows
@pytest.mark.parametrize(
    ("pattern", "names"),
    [("g*", ["Games 1", "Games [1999]"]), ("Games ?", ["Games 1"]), ("* [19*]", ["Games [1999]"])],
)
def test_on_windows_stars_and_question_marks_pick_inputs(pattern, names, run):
    assert players(run(pattern).stdout) == names
    assert run("info", pattern).stdout.count(" - Smyslov") == len(names)
    assert run("migrate", pattern, "-o", "out", "-j1", "--to", "pgn").exit_code == 0
    assert len(list(Path("out").rglob("*.pgn"))) == len(names)


@on_windows
def test_on_windows_a_pattern_without_a_match_is_named(run):
    assert run("x*").stderr == "error: x*: no file matches\n"


@on_windows
def test_on_windows_the_prefix_of_a_long_path_is_no_pattern(run):
    assert players(run(rf"\\?\{Path('Games 1').absolute()}").stdout) == ["Games 1"]


@pytest.mark.skipif(sys.platform == "win32", reason="has no such names")
def test_elsewhere_a_star_is_a_letter(run):
    Path("G*").write_bytes(record("Star"))
    assert players(run("G*").stdout) == ["Star"]


@on_windows
def test_a_locked_part_is_named_and_no_part_is_replaced(run):
    for name in "out-01.pgn", "out-02.pgn":
        Path(name).write_text("old")
    with Path("out-02.pgn").open():
        result = run("Games 1", "%OS%", "--split", "1", "-o", "out.pgn")
    assert result.exit_code == 1
    assert result.stderr.startswith("error: out-02.pgn: is open in another program")
    assert [path.read_text() for path in Path().glob("out*")] == ["old", "old"]
    assert list(Path().glob(".*")) == []


def test_an_output_that_cannot_be_replaced_is_named_and_not_the_hidden_folder(run, monkeypatch):
    def refuse(path, target):
        raise PermissionError(13, "Permission denied", str(path), None, str(target))

    monkeypatch.setattr(Path, "replace", refuse)
    assert run("Games 1", "-o", "out.pgn").stderr == "error: out.pgn: permission denied\n"


@pytest.mark.parametrize("arguments", ["long", "info --all long", "--help"])
def test_a_closed_pipe_ends_it_quietly(arguments):
    Path("long").write_bytes(collection(*[record("A", note(0, "x" * 2000))] * 50))
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "wb") as pipe:
        done = command(*arguments.split(), stdout=pipe)
    assert (done.returncode, done.stderr) == (141, "")


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_full_disk_behind_standard_output_is_one_error():
    with Path("/dev/full").open("wb") as full:
        done = command("Games 1", stdout=full)
    assert (done.returncode, done.stderr) == (1, "error: no space left on device\n")


@pytest.mark.parametrize(
    "arguments", [["Games 1"], ["."], ["-"], ["Games 1", "--strict"], ["info", "Games 1"]], ids=str
)
def test_nothing_is_appended_to_an_input(arguments):
    original = Path("Games 1").read_bytes()
    with Path("Games 1").open("ab") as end, Path("Games 1").open("rb") as start:
        done = command(*arguments, stdout=end, stdin=start)
    assert (done.returncode, "is an input" in done.stderr) == (1, True)
    assert Path("Games 1").read_bytes() == original


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells a descriptor's path")
def test_nothing_is_appended_to_an_original_that_is_no_input():
    with Path("%OS%").open("ab") as end:
        assert "perhaps the only copy" in command("Games 1", stdout=end).stderr


def test_games_are_appended_to_an_earlier_output():
    Path("all.pgn").write_text('[White "Earlier"]\n')
    with Path("all.pgn").open("ab") as end:
        assert command("Games 1", stdout=end).returncode == 0
    assert players(Path("all.pgn").read_text()) == ["Earlier", "Games 1"]
