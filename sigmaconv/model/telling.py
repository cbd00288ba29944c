"""Telling people of problems in few lines: like ones together, with the range of their games."""

import sys
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from sigmaconv.model.errors import LossError, SigmaWarning
from sigmaconv.model.problems import (
    OptionNames,
    Problem,
    Severity,
    losses,
    no_name,
    python_name,
    sentence,
)
from sigmaconv.model.text import printable

_EXAMPLES = {"warning": 3, "loss": 5}
_MAX_RANGES = 20


class Line(NamedTuple):
    """A sentence on one problem, or on several."""

    severity: Severity
    text: str
    is_summary: bool = False
    """Whether it only counts problems that are not shown."""


def lines_on(
    problems: Iterable[Problem], name_of: OptionNames = no_name, *, in_full: bool = False
) -> Iterator[Line]:
    """Yield a line for each reason, with the losses last, where they are seen.

    Unless `in_full`, a code gets a few such lines, and then one that counts the rest.
    """
    by_code: dict[tuple[Severity, str], list[Problem]] = defaultdict(list)
    for problem in sorted(problems, key=lambda problem: problem.severity == "loss"):
        by_code[problem.severity, problem.code].append(problem)
    for (severity, _), of_code in by_code.items():
        groups, examples = _by_reason(of_code), _EXAMPLES[severity]
        shown = len(groups) if in_full or len(groups) == examples + 1 else examples
        yield from (Line(severity, _together(group, name_of)) for group in groups[:shown])
        if rest := [problem for group in groups[shown:] for problem in group]:
            yield Line(severity, f"{len(rest):,} more like these{_where(rest)}", is_summary=True)


def warn_or_raise(problems: Iterable[Problem], *, strict: bool) -> None:
    """Tell the library's caller of the losses: by warnings or, if `strict`, by an error."""
    lost = losses(problems)
    if lost and strict:
        raise LossError(lost[0])
    for line in lines_on(lost, python_name):
        warnings.warn(printable(line.text), SigmaWarning, stacklevel=_callers_level())


def _by_reason(problems: Iterable[Problem]) -> list[list[Problem]]:
    groups = defaultdict(list)
    for problem in problems:
        groups[problem.file, problem.reason].append(problem)
    return list(groups.values())


def _together(alike: Sequence[Problem], name_of: OptionNames) -> str:
    numbers = _game_numbers(alike)
    return sentence(alike[0], name_of, _games(numbers) if len(numbers) > 1 else "")


def _where(problems: Sequence[Problem]) -> str:
    files = {problem.file for problem in problems}
    if len(files) > 1:
        return f", in {len(files):,} files"
    places = [_games(_game_numbers(problems)), *files]
    return f", in {' of '.join(filter(None, places))}" if any(places) else ""


def _game_numbers(problems: Iterable[Problem]) -> list[int]:
    return sorted({each.game_in_file for each in problems if each.game_in_file is not None})


def _games(numbers: list[int]) -> str:
    """Return rising numbers as ranges, such as `games 3, 7-9`; empty for none."""
    runs = groupby(enumerate(numbers), key=lambda pair: pair[1] - pair[0])
    spans = [[number for _, number in run] for _, run in runs]
    shown = [f"{s[0]}-{s[-1]}" if len(s) > 1 else str(s[0]) for s in spans[:_MAX_RANGES]]
    others = " and others" if len(spans) > _MAX_RANGES else ""
    return f"games {', '.join(shown)}{others}" if numbers else ""


def _callers_level() -> int:
    """Return the `stacklevel` that blames the first frame outside this package."""
    package = str(Path(__file__).parents[1])
    level, frame = 1, sys._getframe(1)
    while frame.f_back and frame.f_code.co_filename.startswith(package):
        level, frame = level + 1, frame.f_back
    return level
