"""Every figure of docs/performance.md: `python -m benchmarks [SECTION...]`, on Linux.

Whole commands are timed in turns, and the median of each ratio is printed beside its target.
"""

import compileall
import contextlib
import os
import shutil
import sys
import tempfile
from pathlib import Path

from benchmarks import inputs
from benchmarks.archive import small_files, upkeep
from benchmarks.carving import carving
from benchmarks.copies import copies
from benchmarks.database import database
from benchmarks.disks import disks
from benchmarks.explain import explain
from benchmarks.formats import archive, formats
from benchmarks.home import home
from benchmarks.measure import SIGMACONV, in_turns, python, ratio, run, show
from benchmarks.page import page
from benchmarks.pdf import pdf
from tests.corpus import ROOT


def speed() -> None:
    """100,000 games"""
    pgn_extract = shutil.which("pgn-extract", path=f"{os.environ['PATH']}:/usr/games")
    if not pgn_extract:
        sys.exit("This section needs pgn-extract.")
    Path("large").write_bytes(inputs.large())
    run(*SIGMACONV, "large", "-o", "large.pgn")
    t = in_turns(
        {
            "pgn-extract": [pgn_extract, "-s", "large.pgn", "-o", "other.pgn"],
            "PGN": [*SIGMACONV, "large", "-o", "out.pgn"],
            "PGN, --jobs 1": [*SIGMACONV, "large", "-o", "out.pgn", "--jobs", "1"],
            "JSON Lines": [*SIGMACONV, "large", "-o", "out.jsonl"],
            "for game in book": python("sum(1 for game in sigmaconv.read('large'))"),
            "to_dataframe('moves')": python("sigmaconv.read('large').to_dataframe('moves')"),
        }
    )
    ratio("speed against pgn-extract", t["pgn-extract"], t["PGN"], "at least 1.25")
    ratio("the same, --jobs 1", t["pgn-extract"], t["PGN, --jobs 1"], "at least 1")
    ratio("time of JSON Lines against PGN", t["JSON Lines"], t["PGN"], "at most 1.5")
    for name in "for game in book", "to_dataframe('moves')":
        ratio(f"time of {name} against --jobs 1", t[name], t["PGN, --jobs 1"], "at most 2")


def million() -> None:
    """A million games"""
    Path("large").write_bytes(inputs.large())
    Path("million").write_bytes(inputs.collection(inputs.records_of(inputs.large()) * 10))
    before, whole, after = (
        run(*SIGMACONV, f, "-o", "out.pgn") for f in ("large", "million", "large")
    )
    show("PGN", f"{whole.seconds:.1f} s")
    ratio(
        "time against 100,000", [whole.seconds] * 2, [before.seconds, after.seconds], "at most 11"
    )
    mapped = Path("million").stat().st_size / 2**20
    show("memory beyond the mapped file", f"{whole.megabytes - mapped:.0f} MB", "under 250")
    show("the largest process, for 100,000", f"{before.megabytes:.0f} MB")
    in_turns(
        {
            "info": [*SIGMACONV, "info", "million"],
            "book[999_999]": python("sigmaconv.read('million')[999_999]"),
        }
    )


def small() -> None:
    """A small file, and a library of 20,000 positions"""
    Path("small").write_bytes(inputs.small())
    Path("library").write_bytes(inputs.library())
    commands = {
        "import chess.pgn": [sys.executable, "-c", "import chess.pgn"],
        "PGN": [*SIGMACONV, "small", "-o", "out.pgn"],
    }
    t = in_turns(commands, rounds=15)
    ratio("time against import chess.pgn", t["PGN"], t["import chess.pgn"], "at most 1.6")
    in_turns({"the library to PGN (under 10 s)": [*SIGMACONV, "library", "-o", "out.pgn"]})


def nonsense() -> None:
    """Nonsense, under a memory cap of 1 GB"""
    for name, data in inputs.nonsense().items():
        Path("nonsense").write_bytes(data)
        done = run(*SIGMACONV, "nonsense", "-o", "out.json", memory_cap=1 << 30)
        show(name, f"{done.seconds:.2f} s, exit {done.status}", "under 5 s")


def migration() -> None:
    """Migration of small files, to PGN, JSON and HTML"""
    records = inputs.records_of(inputs.large())
    runs = []
    for files in 1000, 10_000:
        inputs.fill(Path(f"in-{files}"), records, files)
        runs.append(run(*SIGMACONV, "migrate", f"in-{files}", "-o", f"out-{files}"))
        show(
            f"{files:,} files",
            f"{runs[-1].seconds:.1f} s, {runs[-1].megabytes:.0f} MB",
            "under 300 MB",
        )
    again = run(*SIGMACONV, "migrate", "in-10000", "-o", "out-10000")
    assert [done.status for done in (*runs, again)] == [0, 0, 0]
    ratio("time of 10,000 against 1,000", [runs[1].seconds], [runs[0].seconds], "at most 11")
    ratio(
        "time with nothing to do against the first", [again.seconds], [runs[1].seconds], "under 0.2"
    )
    zips = [shutil.make_archive(f"in-{files}", "zip", f"in-{files}") for files in (1000, 10_000)]
    few, many = (run(*SIGMACONV, "migrate", each, "-o", f"{each}-out") for each in zips)
    show(
        "10,000 files in one zip", f"{many.seconds:.1f} s, {many.megabytes:.0f} MB", "under 300 MB"
    )
    ratio("time against 1,000 in one zip", [many.seconds], [few.seconds], "at most 11")


def agreement() -> None:
    """The fast path against python-chess alone, on 100,000 games (some ten minutes)"""
    Path("large").write_bytes(inputs.large())
    run(*SIGMACONV, "large", "-o", "fast.jsonl")
    off = "from sigmaconv.moves import replay; replay.BULK_FROM_PLIES = 10**12"
    slow = run(*python(f"{off}; sigmaconv.convert('large', 'slow.jsonl')"))
    same = Path("fast.jsonl").read_bytes() == Path("slow.jsonl").read_bytes()
    show("python-chess alone", f"{slow.seconds:.0f} s")
    show("the outputs are identical", str(same))


_ALL = speed, formats, archive, million, small, nonsense, carving, disks, database, migration
SECTIONS = {
    each.__name__: each
    for each in (*_ALL, copies, explain, small_files, upkeep, home, pdf, page, agreement)
}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - SECTIONS.keys():
        sys.exit(f"No section {', '.join(unknown)}; choose from {', '.join(SECTIONS)}.")
    print(f"Corpus: {'present' if inputs.CORPUS.is_dir() else 'absent, so inputs are made up'}")
    compileall.compile_dir(ROOT / "sigmaconv", quiet=1)  # As pip does when it installs.
    for name in sys.argv[1:] or SECTIONS:
        print(SECTIONS[name].__doc__)
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            SECTIONS[name]()
