"""What the commands print. Text from files passes through `printable`, so it cannot steer."""

import os
import shutil
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from typing import Self

import click

from sigmaconv.advice import option_name, system_reason
from sigmaconv.model.errors import LossError
from sigmaconv.model.problems import Problem, sentence
from sigmaconv.model.telling import lines_on
from sigmaconv.model.text import counted, fitted, printable

OK, FAILED, LOSS = 0, 1, 3

_BAR_WIDTH = 30
_PROGRESS_AFTER_SECONDS = 0.5
_SECONDS_BETWEEN_UPDATES = 0.1


def show(line: str = "", *, err: bool = False) -> None:
    """Print a line. A console that lacks a character gets an escape for it."""
    encoding = getattr(sys.stderr if err else sys.stdout, "encoding", None) or "utf-8"
    click.echo(printable(line).encode(encoding, "backslashreplace").decode(encoding), err=err)


def error_text(error: Exception) -> str:
    if isinstance(error, LossError):
        return sentence(error.problem, option_name)
    if isinstance(error, OSError):
        return (
            f"{error.filename}: {system_reason(error)}" if error.filename else system_reason(error)
        )
    return "out of memory" if isinstance(error, MemoryError) else str(error)


def problem_lines(problems: Iterable[Problem], *, verbose: bool = False) -> Iterator[str]:
    for line in lines_on(problems, option_name, in_full=verbose):
        yield f"{line.severity}: {line.text}{'; --verbose lists all' if line.is_summary else ''}"


def script_hint(samples: Sequence[str]) -> str:
    """Return the line that shows how some names were read, so that the user can judge them."""
    shown = ", ".join(f'"{sample}"' for sample in samples)
    advice = "name their script with --source-encoding, such as mac_cyrillic or latin-1"
    return f"Names were read as {shown}. If they are garbled, {advice}."


class StatusLine:
    """One line that shows how far the work is: only on a terminal, and once it proves long."""

    def __init__(self, label: str = "", *, quiet: bool = False) -> None:
        self._label = label
        self._is_watched = not quiet and bool(sys.stderr and sys.stderr.isatty())
        self._due = time.monotonic() + _PROGRESS_AFTER_SECONDS
        self._is_shown = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._is_shown:
            _overwrite("")

    def searching(self, files: int, path: str) -> None:
        done = f"{counted(files, 'file')} seen" if files else "listing the files"
        self._show(f"Searching: {done}, in {os.path.dirname(path)}")  # noqa: PTH120

    def progress(self, done: int, total: int) -> None:
        if done < total:
            bar = "#" * (_BAR_WIDTH * done // total)
            self._show(f"{self._label} [{bar:-<{_BAR_WIDTH}}] {done:,} of {total:,}")

    def _show(self, line: str) -> None:
        if self._is_watched and (now := time.monotonic()) >= self._due:
            self._due, self._is_shown = now + _SECONDS_BETWEEN_UPDATES, True
            _overwrite(line)


def _overwrite(line: str) -> None:
    """Put `line` in place of the current one. In ASCII, its length is its width."""
    width = shutil.get_terminal_size().columns - 1
    text = fitted(printable(line), "ascii")[0]
    click.echo(f"\r{text[:width]:<{width}}\r", nl=False, err=True)
