"""Problems: what was odd, or lost, in reading or writing a file."""

import sys
import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, NamedTuple

from sigmaconv.model.codes import Code
from sigmaconv.model.errors import LossError, SigmaWarning
from sigmaconv.model.text import printable

Progress = Callable[[int, int], None]
"""Is told how many things are done, and how many there are."""
SearchProgress = Callable[[int, str], None]
"""Is told how many files a search has seen, and the path of the last."""


@dataclass(frozen=True)
class Problem:
    """One thing to know about a file or a game.

    Attributes:
        severity: `"loss"` if some content is gone, `"warning"` if none is.
        code: A stable name for its kind, such as `"cut_off"`; docs/problems.md lists them.
        game: The number of the game that it concerns, or None.
        offset: Where it lies in the file, in bytes, or None.
        message: A sentence for people, which is also its `str`. The wording may change.
    """

    severity: Literal["warning", "loss"]
    code: str
    game: int | None
    offset: int | None
    message: str

    def __str__(self) -> str:
        return self.message


class FileProblem(NamedTuple):
    """A problem, and the name of the file that it concerns, which may be empty."""

    file: str
    problem: Problem

    @property
    def named(self) -> Problem:
        """The problem as users get it, with a message that starts with the file's name."""
        return prefixed(self.file, self.problem)


def warning(code: Code, message: str, offset: int | None = None) -> Problem:
    return Problem("warning", code, None, offset, message)


def loss(code: Code, message: str, offset: int | None = None) -> Problem:
    return Problem("loss", code, None, offset, message)


def losses(problems: Iterable[Problem]) -> list[Problem]:
    return [problem for problem in problems if problem.severity == "loss"]


def with_code(problems: Iterable[Problem], *codes: Code) -> list[Problem]:
    return [problem for problem in problems if problem.code in codes]


def without_code(problems: Iterable[Problem], *codes: Code) -> list[Problem]:
    return [problem for problem in problems if problem.code not in codes]


def prefixed(name: str, problem: Problem) -> Problem:
    """Return `problem` with `name`, if there is one, in front of its message."""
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
