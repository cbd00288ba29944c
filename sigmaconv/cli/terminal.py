"""What the commands print. Text from files passes through `printable`, so it cannot steer."""

import errno
import os
import shutil
import sys
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import groupby
from typing import Any

import click

from sigmaconv.model.problems import FileProblem, Progress, SearchProgress
from sigmaconv.model.text import counted, fitted, printable

OK, FAILED, LOSS = 0, 1, 3

_EXAMPLES = {"warning": 3, "loss": 5}
_MAX_RANGES = 20
_PROGRESS_AFTER_SECONDS = 0.5
_SECONDS_BETWEEN_UPDATES = 0.1


def show(line: str = "", *, err: bool = False) -> None:
    """A console that lacks a character gets an escape for it."""
    encoding = getattr(sys.stderr if err else sys.stdout, "encoding", None) or "utf-8"
    click.echo(printable(line).encode(encoding, "backslashreplace").decode(encoding), err=err)


def explain(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        said = os.strerror(errno.ENOENT) if error.errno == errno.ENOENT else error.strerror
        reason = said[0].lower() + said[1:]
        return f"{error.filename}: {reason}" if error.filename else reason
    return "out of memory" if isinstance(error, MemoryError) else str(error)


def problem_lines(problems: Iterable[FileProblem], *, verbose: bool = False) -> Iterator[str]:
    """Yield a few examples of each code, and a count of the rest. Losses come last, to be seen."""
    alike: dict[tuple[str, str], list[FileProblem]] = defaultdict(list)
    for each in sorted(problems, key=lambda each: each.problem.severity == "loss"):
        alike[each.problem.severity, each.problem.code].append(each)
    for (severity, code), group in alike.items():
        examples = _EXAMPLES[severity]
        shown = len(group) if verbose or len(group) == examples + 1 else examples
        yield from (f"{severity}: {each.named.message}" for each in group[:shown])
        if rest := group[shown:]:
            more = f"{len(rest):,} more of the kind {code}{_where(rest)}"
            yield f"{severity}: {more}; --verbose lists all"


def _where(problems: Sequence[FileProblem]) -> str:
    files = {each.file for each in problems}
    if len(files) > 1:
        return f", in {len(files):,} files"
    games = [each.problem.game for each in problems if each.problem.game is not None]
    places = [f"games {_ranges(games)}" if games else "", *files]
    return f", in {' of '.join(filter(None, places))}" if any(places) else ""


def _ranges(numbers: list[int]) -> str:
    runs = groupby(enumerate(sorted(set(numbers))), key=lambda pair: pair[1] - pair[0])
    spans = [[number for _, number in run] for _, run in runs]
    shown = [f"{s[0]}-{s[-1]}" if len(s) > 1 else str(s[0]) for s in spans[:_MAX_RANGES]]
    return ", ".join(shown) + (" and others" if len(spans) > _MAX_RANGES else "")


@contextmanager
def progress_bar(label: str, *, quiet: bool) -> Iterator[Progress | None]:
    """It appears only on a terminal, and only once the work has proved long."""
    if not _is_watched(quiet):
        yield None
        return
    start = time.monotonic()
    bars: list[Any] = []
    with ExitStack() as stack:

        def update(done: int, total: int) -> None:
            if not bars and done < total and time.monotonic() - start > _PROGRESS_AFTER_SECONDS:
                _overwrite("")  # A search may have come first.
                bar = click.progressbar(length=total, label=label, show_pos=True, file=sys.stderr)
                bars.append(stack.enter_context(bar))
            for bar in bars:
                bar.length, bar.finished = total, False  # A migration has two passes.
                bar.update(done - bar.pos)

        yield update


@contextmanager
def search_line(*, quiet: bool) -> Iterator[SearchProgress | None]:
    """Show the files seen and the place, on one line of a terminal, once a search proves long."""
    if not _is_watched(quiet):
        yield None
        return
    first = due = time.monotonic() + _PROGRESS_AFTER_SECONDS

    def update(files: int, path: str) -> None:
        nonlocal due
        if (now := time.monotonic()) >= due:
            due = now + _SECONDS_BETWEEN_UPDATES
            done = f"{counted(files, 'file')} seen" if files else "listing the files"
            _overwrite(f"Searching: {done}, in {os.path.dirname(path)}")  # noqa: PTH120

    try:
        yield update
    finally:
        if due != first:
            _overwrite("")


def _is_watched(quiet: bool) -> bool:
    return not quiet and bool(sys.stderr and sys.stderr.isatty())


def _overwrite(line: str) -> None:
    """Put `line` in place of the current one. In ASCII, its length is its width."""
    width = shutil.get_terminal_size().columns - 1
    text = fitted(printable(line), "ascii")[0]
    click.echo(f"\r{text[:width]:<{width}}\r", nl=False, err=True)
