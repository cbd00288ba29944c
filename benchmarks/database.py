"""Turning many copies into one database."""

from dataclasses import replace
from pathlib import Path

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
    for count in 2000, 20_000:
        moves = (replace(_E4, comment=f"Note {number}.") for number in range(count))
        sigmaconv.write((Game(moves=(move,)) for move in moves), f"copies-{count}.gc5")
        pages = (Game(comment=f"Page {number}.") for number in range(count))
        sigmaconv.write(pages, f"pages-{count}.gc5")
    for kind in "copies", "pages":
        commands = {
            f"{count:,} {kind} with different comments": [
                *SIGMACONV,
                f"{kind}-{count}.gc5",
                "--unique",
                "-o",
                "out.pgn",
            ]
            for count in (2000, 20_000)
        }
        few, many = in_turns(commands, rounds=2).values()
        ratio("time of 20,000 against 2,000", many, few, "at most 11")
