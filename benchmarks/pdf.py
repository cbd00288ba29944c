"""Typesetting, against the HTML book."""

from dataclasses import replace
from pathlib import Path

import sigmaconv
from benchmarks import inputs
from benchmarks.formats import convert
from benchmarks.measure import in_turns, ratio, run, show


def pdf() -> None:
    """1,000 games with a board each"""
    records = inputs.records_of(inputs.large())
    Path("games").write_bytes(inputs.collection(records[:1000]))
    boards = "--add-diagrams", "final"
    t = in_turns({each: convert("games", f"out.{each}", *boards) for each in ("html", "pdf")})
    ratio("PDF against HTML, in times", t["pdf"], t["html"], "at most 6")

    Path("more").write_bytes(inputs.collection(records[:3000]))
    sigmaconv.write(map(_annotated, sigmaconv.read("games")), "annotated.gc5")
    for name, source, diagrams in (
        ("3,000 such games", "more", "final"),
        ("1,000 with a note and a board every tenth move", "annotated.gc5", "comments"),
    ):
        done = run(*convert(source, f"{diagrams}.pdf", "--add-diagrams", diagrams))
        assert done.status == 0
        parts = len(list(Path().glob(f"{diagrams}*.pdf")))
        show(name, f"{done.seconds:.0f} s, {done.megabytes:.0f} MB", f"{parts} parts; under 1 GB")


def _annotated(game: sigmaconv.Game) -> sigmaconv.Game:
    note = "Both sides have played well so far, and it is hard to say who stands better. " * 4
    moves = (
        move if ply % 20 else replace(move, comment=note) for ply, move in enumerate(game.moves, 1)
    )
    return replace(game, moves=tuple(moves))
