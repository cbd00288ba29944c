"""An archive of 10,000 migrated files: checking it, and adding to it."""

import contextlib
from pathlib import Path

from benchmarks import inputs
from benchmarks.measure import ROUNDS, SIGMACONV, in_turns, ratio, run, show
from tests.fixtures.v5 import record


def upkeep(files: int = 10_000) -> None:
    """Verifying 10,000 migrated files, and adding one"""
    inputs.fill(Path("box"), inputs.records_of(inputs.large()), files)
    first = run(*SIGMACONV, "migrate", "box", "-o", "out")
    show("the first run", f"{first.seconds:.1f} s")
    adds = []
    for number in range(ROUNDS):
        Path(f"new-{number}").write_bytes(record(f"Newcomer {number}"))
        adds.append(run(*SIGMACONV, "migrate", f"new-{number}", "-o", "out", "--add"))
    seconds = [done.seconds for done in adds]
    ratio("time of adding a file against that", seconds, [first.seconds] * ROUNDS, "at most 0.2")
    with contextlib.chdir("out"):
        commands = {
            "sha256sum -c": ["sha256sum", "-c", "SHA256SUMS"],
            "verify": [*SIGMACONV, "verify", "."],
        }
        t = in_turns(commands)
        assert not any(done.status for done in (first, *adds, run(*commands["verify"])))
    ratio("time of verify against sha256sum -c", t["verify"], t["sha256sum -c"], "at most 3")
