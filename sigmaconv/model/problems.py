"""Problems: what was odd, or lost, in reading or writing a file."""

import sys
import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from sigmaconv.model.errors import LossError, SigmaWarning
from sigmaconv.model.text import printable

Progress = Callable[[int, int], None]
"""Is told how many things are done, and how many there are."""


@dataclass(frozen=True, slots=True)
class Problem:
    """One thing to know about a file: a `loss` cost some of its content, a `warning` did not."""

    severity: Literal["warning", "loss"]
    code: str
    game: int | None
    offset: int | None
    message: str

    def __str__(self) -> str:
        return self.message


def warning(code: str, message: str, offset: int | None = None) -> Problem:
    return Problem("warning", code, None, offset, message)


def loss(code: str, message: str, offset: int | None = None) -> Problem:
    return Problem("loss", code, None, offset, message)


def losses(problems: Iterable[Problem]) -> list[Problem]:
    return [problem for problem in problems if problem.severity == "loss"]


def in_file(name: str, problem: Problem) -> Problem:
    """`problem`, made to say which file it concerns."""
    return replace(problem, message=f"{name}: {problem.message}") if name else problem


def warn_or_raise(problems: Iterable[Problem], *, strict: bool) -> None:
    """Tell the library's caller of each loss: by a warning or, if `strict`, by an error."""
    for problem in losses(problems):
        if strict:
            raise LossError(problem.message)
        warnings.warn(printable(problem.message), SigmaWarning, stacklevel=_callers_level())


def _callers_level() -> int:
    """The `stacklevel` that blames the first frame outside this package."""
    package = str(Path(__file__).parents[1])
    level, frame = 1, sys._getframe(1)
    while frame.f_back and frame.f_code.co_filename.startswith(package):
        level, frame = level + 1, frame.f_back
    return level
