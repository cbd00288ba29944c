"""The migration report's sentences, with advice that suits someone who has only this page."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from sigmaconv import Problem, SigmaError
from sigmaconv.api.client import (
    Code,
    FileProblem,
    Tally,
    explain,
    losses,
    printable,
    unexpected,
    with_code,
)

MAX_DETAILS = 100

_COMPRESS = "choose File > Compress in the Finder, and drop the zip here."
_INSTALLED = "sigmaconv installed as a program, which its manual explains"
_PAGE_ADVICE: dict[Code, str] = {
    "no_map": (
        "A Mac keeps that list in a part of the file that a browser cannot see. "
        f"On a Mac, select the file, {_COMPRESS} "
        "Otherwise drop the disk image, archive or folder that it came from."
    ),
    "needs_unar": (
        "On a Mac, unpack it with The Unarchiver, which is free. "
        f"Then select what comes out, {_COMPRESS} On Windows, use {_INSTALLED}."
    ),
    "source_encoding": "Choose another script under Options.",
}


@dataclass
class Note:
    """Something to know about a file that gave no games."""

    path: str
    text: str
    is_loss: bool


def sentences(problems: Sequence[Problem], games: Tally | None = None) -> str:
    """What was saved, why not everything, and what to try."""
    explanation = explain(problems, games)
    for code, advice in _PAGE_ADVICE.items():
        if alike := with_code(problems, code):
            own = explain(alike)._replace(outcome="", advice=advice)
            if own.why == explanation.why:
                return str(own._replace(outcome=explanation.outcome))
            return f"{explanation} {own}"
    return str(explanation)


def details(problems: Sequence[Problem]) -> list[str]:
    """Their own messages, the losses first."""
    losses_first = sorted(problems, key=lambda problem: problem.severity != "loss")
    lines = [printable(problem.message) for problem in losses_first[:MAX_DETAILS]]
    more = len(problems) - len(lines)
    return [*lines, f"and {more:,} more"] if more else lines


def notes_on(problems: Iterable[FileProblem]) -> list[Note]:
    """One for each file that `problems` name."""
    by_file = defaultdict(list)
    for file, problem in problems:
        by_file[file].append(problem)
    return [
        Note(printable(path), printable(sentences(own)), bool(losses(own)))
        for path, own in by_file.items()
    ]


def nothing_found(name: str, why: Problem) -> Note:
    return Note(printable(name), _as_sentence(why.message), is_loss=False)


def failure(error: Exception) -> str:
    if isinstance(error, MemoryError):
        return f"This is more than a browser can hold. Try fewer files, or use {_INSTALLED}."
    if isinstance(error, SigmaError):
        return _as_sentence(str(error))
    return f"{sentences([unexpected(error)])} ({printable(repr(error))})"


def _as_sentence(text: str) -> str:
    return printable(f"{text[:1].upper()}{text[1:]}.")
