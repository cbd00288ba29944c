"""Other programs' opinions of our PGN."""

import io
import subprocess

import chess.pgn

from tests.corpus import program


def python_chess(text):
    stream = io.StringIO(text)
    games = list(iter(lambda: chess.pgn.read_game(stream), None))
    assert [game.errors for game in games if game.errors] == []
    return games


def pgn_extract(path):
    """The number of games, and the complaints."""
    command = [program("pgn-extract"), "-s", "-w", "1000", str(path)]
    done = subprocess.run(command, capture_output=True, check=True, encoding="latin-1")
    return sum(line.startswith("[Event ") for line in done.stdout.splitlines()), done.stderr


def scid(path):
    """The number of games, and the complaints."""
    script = path.with_suffix(".tcl")
    script.write_text("puts [join [sc_base import [sc_info clipbase] [lindex $argv 0]] \\n]\n")
    done = subprocess.run(
        [program("tkscid"), script, path], capture_output=True, check=True, encoding="latin-1"
    )
    count, _, complaints = done.stdout.partition("\n")
    return int(count), complaints.strip()
