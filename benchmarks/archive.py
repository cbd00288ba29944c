"""Archives of many small files: making one, checking it, and adding to it."""

import compileall
import contextlib
import shutil
import subprocess
from pathlib import Path

from benchmarks import inputs
from benchmarks.measure import ROUNDS, SIGMACONV, in_turns, ratio, run, show
from tests.corpus import ROOT
from tests.fixtures.v5 import record

RELEASE_1_2_0 = "2d8704c"


def small_files() -> None:
    """Migrating 1,000 small files, against release 1.2.0 from this repository's history"""
    git = ["git", "-C", ROOT, "archive", "-o", Path("old.tar").absolute(), RELEASE_1_2_0]
    subprocess.run([*git, "sigmaconv"], check=True)
    shutil.unpack_archive("old.tar", "old")
    compileall.compile_dir("old", quiet=1)
    inputs.fill(Path("box"), inputs.records_of(inputs.large()), 1000)
    seconds: dict[Path, list[float]] = {Path("old"): [], ROOT: []}
    for _ in range(ROUNDS):
        for code, times in seconds.items():
            done = run("env", f"PYTHONPATH={code}", *SIGMACONV, "migrate", "box", "-o", "out")
            assert done.status == 0
            times.append(done.seconds)
            shutil.rmtree("out")
    ratio("time against 1.2.0", seconds[ROOT], seconds[Path("old")], "at most 0.6")


def upkeep(files: int = 10_000) -> None:
    """Verifying 10,000 migrated files, and adding one"""
    inputs.fill(Path("box"), inputs.records_of(inputs.large()), files)
    first = run(*SIGMACONV, "migrate", "box", "-o", "out")
    show("the first run", f"{first.seconds:.1f} s")
    adds = []
    for number in range(ROUNDS):
        Path(f"new-{number}").write_bytes(record(f"Newcomer {number}"))
        adds.append(run(*SIGMACONV, "migrate", f"new-{number}", "-o", "out"))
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
