"""The page that converts in a browser, timed in Chromium from the moment that it is opened."""

import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

from benchmarks import inputs
from benchmarks.measure import ROUNDS, show
from tests.web import driver


def page() -> None:
    """The page, in Chromium"""
    built = Path("sigmaconv.html").resolve()
    if (done := driver.build(built)).returncode:
        sys.exit(done.stderr)
    show("its size", f"{built.stat().st_size / 1e6:.1f} MB", "under 17")
    Path("small").write_bytes(inputs.small())
    Path("many").write_bytes(inputs.collection(inputs.records_of(inputs.large())[:10_000]))
    _time("from opening it to reading a small book", built, _read_small, "at most 5.3 s")
    _time("from opening it to the PGN of 10,000 games", built, _convert_many, "at most 30 s")


def _read_small(visit: driver.Visit) -> None:
    visit.choose("small")
    visit.read().locator("main .moves").first.wait_for()


def _convert_many(visit: driver.Visit) -> None:
    visit.choose("many")
    assert visit.download("PGN")[1].count(b"[Event ") == 10_000


def _time(name: str, built: Path, steps: Callable[[driver.Visit], None], target: str) -> None:
    seconds = []
    for _ in range(ROUNDS):
        with driver.browser() as browser:  # A new one, which has compiled nothing yet.
            start = time.perf_counter()
            steps(driver.Visit(browser, built.as_uri()))
            seconds.append(time.perf_counter() - start)
    show(name, f"{median(seconds):.1f} s", f"{target}; {min(seconds):.1f} to {max(seconds):.1f}")
