"""Turning many copies into one database."""

from pathlib import Path

from benchmarks import inputs
from benchmarks.measure import SIGMACONV, in_turns, ratio, run, show


def database() -> None:
    """The 100,000 games given twice, each once and by date"""
    Path("large").write_bytes(inputs.large())
    plain = [*SIGMACONV, "large", "large", "-o", "out.pgn"]
    clean = [*plain, "--unique", "--sort", "date"]
    t = in_turns({"as they are": plain, "--unique --sort date": clean}, rounds=2)
    ratio("time against as they are", t["--unique --sort date"], t["as they are"], "at most 3")
    show("its largest process", f"{run(*clean).megabytes:.0f} MB", "under 500")
