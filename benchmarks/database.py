"""Turning many copies into one database."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, permutations
from pathlib import Path

import chess

import sigmaconv
from benchmarks import inputs
from benchmarks.measure import SIGMACONV, in_turns, ratio, run, show
from sigmaconv import Game, Move

_E4 = Move("e2e4")


def database() -> None:
    """The 100,000 games given twice, each once and by date; then many copies of the same moves"""
    Path("large").write_bytes(inputs.large())
    plain = [*SIGMACONV, "large", "large", "-o", "out.pgn"]
    clean = [*plain, "--unique", "--sort", "date"]
    t = in_turns({"as they are": plain, "--unique --sort date": clean}, rounds=2)
    ratio("time against as they are", t["--unique --sort date"], t["as they are"], "at most 3")
    show("its largest process", f"{run(*clean).megabytes:.0f} MB", "under 500")
    crowds()


def crowds() -> None:
    """Time `--unique` on many entries that are alike, at two sizes."""
    sizes = 2000, 20_000
    for size in sizes:
        noted = [Game(moves=(replace(_E4, comment=f"Note {n}. Best."),)) for n in range(size)]
        sigmaconv.write(noted, f"copies-{size}.gc5")
        sigmaconv.write((Game(comment=f"Page {n}.") for n in range(size)), f"pages-{size}.gc5")
        positions = [Game(fen=fen) for fen in islice(_positions(), size)]
        sigmaconv.write(positions, f"positions-{size}.gc5")
        # In another order, or the file would be passed over as a proven copy.
        sigmaconv.write(positions[::-1], f"reversed-{size}.gc5")
        whole = Path(f"copies-{size}.gc5").read_bytes()
        Path(f"damaged-{size}.gc5").write_bytes(whole.replace(b"Best", b"B\0\0\0"))
        sigmaconv.write(noted[::-2], f"half-{size}.gc5")
    cases = {
        "copies with different comments": (["copies"], 11),
        "pages of text": (["pages"], 11),
        "untitled positions, and their copy": (["positions", "reversed"], 12),
        "damaged copies, and half of them whole": (["damaged", "half"], 12),
    }
    for name, (files, target) in cases.items():
        unique = [*SIGMACONV, "--unique", "-o", "out.pgn"]
        commands = {f"{n:,} {name}": [*unique, *(f"{f}-{n}.gc5" for f in files)] for n in sizes}
        few, many = in_turns(commands, rounds=2).values()
        ratio("time of 20,000 against 2,000", many, few, f"at most {target}")


def _positions() -> Iterator[str]:
    for squares in permutations(range(chess.A3, chess.A7), 3):
        board = chess.Board("7k/8/8/8/8/8/8/K7 w - - 0 1")
        for square in squares:
            board.set_piece_at(square, chess.Piece.from_symbol("PpN"[squares.index(square)]))
        if board.is_valid():
            yield board.fen()
