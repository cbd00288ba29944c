"""What the commands print. Text from files passes through `printable`, so it cannot steer."""

import errno
import os
import shutil
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

import click

from sigmaconv.advice import option_name
from sigmaconv.model.errors import LossError
from sigmaconv.model.problems import Problem, Progress, SearchProgress, sentence
from sigmaconv.model.telling import lines_on
from sigmaconv.model.text import counted, fitted, printable

OK, FAILED, LOSS = 0, 1, 3

_PROGRESS_AFTER_SECONDS = 0.5
_SECONDS_BETWEEN_UPDATES = 0.1


def show(line: str = "", *, err: bool = False) -> None:
    """A console that lacks a character gets an escape for it."""
    encoding = getattr(sys.stderr if err else sys.stdout, "encoding", None) or "utf-8"
    click.echo(printable(line).encode(encoding, "backslashreplace").decode(encoding), err=err)


def error_text(error: Exception) -> str:
    if isinstance(error, LossError):
        return sentence(error.problem, option_name)
    if isinstance(error, OSError) and error.strerror:
        said = os.strerror(errno.ENOENT) if error.errno == errno.ENOENT else error.strerror
        reason = said[0].lower() + said[1:]
        return f"{error.filename}: {reason}" if error.filename else reason
    return "out of memory" if isinstance(error, MemoryError) else str(error)


def problem_lines(problems: Iterable[Problem], *, verbose: bool = False) -> Iterator[str]:
    for line in lines_on(problems, option_name, in_full=verbose):
        yield f"{line.severity}: {line.text}{'; --verbose lists all' if line.is_summary else ''}"


def script_hint(samples: Sequence[str]) -> str:
    """Return the line that shows how some names were read, so that the user can judge them."""
    shown = ", ".join(f'"{sample}"' for sample in samples)
    advice = "name their script with --source-encoding, such as mac_cyrillic or latin-1"
    return f"Names were read as {shown}. If they are garbled, {advice}."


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
