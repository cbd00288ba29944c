"""What the commands print. Text from files passes through `printable`, so it cannot steer."""

import errno
import os
import sys
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import groupby
from typing import Any

import click

from sigmaconv.model.problems import FileProblem, Progress
from sigmaconv.model.text import printable

OK, FAILED, LOSS = 0, 1, 3

_SHOWN_OF_A_KIND = 5
_MAX_RANGES = 20
_PROGRESS_AFTER_SECONDS = 0.5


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


def problem_lines(problems: Iterable[FileProblem]) -> Iterator[str]:
    """A problem that many games of a file share is shown a few times, then summed up."""
    alike: dict[tuple[str, str, str], list[int]] = defaultdict(list)
    for each in problems:
        file, problem = each
        if problem.game is not None:
            games = alike[problem.severity, file, problem.code]
            games.append(problem.game)
            if len(games) > _SHOWN_OF_A_KIND:
                continue
        yield f"{problem.severity}: {each.named.message}"
    for (severity, file, code), games in alike.items():
        if rest := games[_SHOWN_OF_A_KIND:]:
            summary = f"{len(rest):,} more of the kind {code}, in games {_ranges(rest)}"
            yield ": ".join(filter(None, [severity, file, summary]))


def _ranges(numbers: list[int]) -> str:
    runs = groupby(enumerate(sorted(set(numbers))), key=lambda pair: pair[1] - pair[0])
    spans = [[number for _, number in run] for _, run in runs]
    shown = [f"{s[0]}-{s[-1]}" if len(s) > 1 else str(s[0]) for s in spans[:_MAX_RANGES]]
    return ", ".join(shown) + (" and others; JSON lists all" if len(spans) > _MAX_RANGES else "")


@contextmanager
def progress_bar(label: str, *, quiet: bool) -> Iterator[Progress | None]:
    """It appears only on a terminal, and only once the work has proved long."""
    if quiet or not (sys.stderr and sys.stderr.isatty()):
        yield None
        return
    start = time.monotonic()
    bars: list[Any] = []
    with ExitStack() as stack:

        def update(done: int, total: int) -> None:
            if not bars and done < total and time.monotonic() - start > _PROGRESS_AFTER_SECONDS:
                bar = click.progressbar(length=total, label=label, show_pos=True, file=sys.stderr)
                bars.append(stack.enter_context(bar))
            for bar in bars:
                bar.length, bar.finished = total, False  # A migration has two passes.
                bar.update(done - bar.pos)

        yield update
