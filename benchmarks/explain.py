"""Explaining one game of a large collection."""

from pathlib import Path

from benchmarks import inputs
from benchmarks.measure import SIGMACONV, in_turns, ratio


def explain() -> None:
    """The last of 100,000 games, explained"""
    Path("large").write_bytes(inputs.large())
    commands = {
        "info": [*SIGMACONV, "info", "large"],
        "explain --game 100000": [*SIGMACONV, "explain", "large", "--game", "100000"],
    }
    info, explained = in_turns(commands, rounds=7).values()
    ratio("time against info", explained, info, "at most 2")
