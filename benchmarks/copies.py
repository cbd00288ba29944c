"""Comparing and mending many copies of one collection."""

import random
from pathlib import Path

from benchmarks import inputs
from benchmarks.measure import SIGMACONV, in_turns, ratio
from tests.fixtures.v5 import extents

GAMES = 300
HOLE = 2048


def copies() -> None:
    """Copies of a collection of 300 games, each with a hole of its own"""
    data = inputs.collection(inputs.records_of(inputs.large())[:GAMES])
    commands = {}
    for count in 100, 1000:
        folder = Path(f"{count:,} copies")
        _fill(folder, data, count)
        commands[folder.name] = [*SIGMACONV, folder.name, "-o", f"{count}.pgn"]
    few, many = in_turns(commands).values()
    assert Path("1000.pgn").read_text().count("[Event ") == GAMES
    ratio("time of 1,000 against 100", many, few, "at most 11")


def _fill(folder: Path, data: bytes, count: int) -> None:
    """Each hole starts with a record, since one that starts in the moves can pass for an edit."""
    dice = random.Random(0)
    starts = [position for position, _ in extents(data) if position + 2 * HOLE < len(data)]
    folder.mkdir()
    for number in range(count):
        start, size = dice.choice(starts), dice.randrange(HOLE, 2 * HOLE)
        (folder / f"Copy {number}").write_bytes(data[:start] + bytes(size) + data[start + size :])
