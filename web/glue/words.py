"""The migration report's sentences, with advice that suits someone who has only this page."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from sigmaconv import Problem, SigmaError
from sigmaconv.api.client import (
    Code,
    CopyGroup,
    Tally,
    advise,
    counted,
    lines_on,
    loss,
    losses,
    printable,
    seen_from,
    with_code,
)

MAX_DETAILS = 100

PGN_PASSED_OVER = (
    "This is PGN already. Its games are not in any download from this page, so keep it too."
)

_MIGRATION_PASSED_OVER = (
    "A folder that sigmaconv has filled with converted games lies here, and was passed over. "
    "To read it, unpack it if it is packed, and drop that folder by itself."
)

Tell = Callable[[str, float | None], None]
"""Is told what is being done and, if that is known, what share of it is done."""

_COMPRESS = "choose File > Compress in the Finder, and drop the zip here."
_PAGE_ADVICE: dict[Code, str] = {
    "no_map": (
        "A Mac keeps that list in a part of the file that a browser cannot see. "
        f"On a Mac, select the file, {_COMPRESS} "
        "Otherwise drop the disk image, archive or folder that it came from. "
        "Then press Remove on this one."
    ),
    "needs_unar": (
        "On a Mac, unpack it with The Unarchiver, which is free. "
        f"Then select what comes out, {_COMPRESS} On Windows, unpack it with unar, "
        "from theunarchiver.com/command-line, and drop the folder that comes out."
    ),
    "unreadable": (
        "If it was moved or changed after you dropped it, remove it here and drop it again. "
        "Otherwise look for another copy."
    ),
    "source_encoding": "Choose another line where its card asks if it is garbled.",
}

_OPTION_NAMES = {
    "include_deleted": "the option “Bring back deleted games”",
    "unique": "the option “Each game once”",
    "variations": "the option “Add variations”",
    "source_encoding": "“Garbled?” on its card",
}
"""Advice that names any other option is left out, as the page has no such one."""


@dataclass
class Note:
    """Something to know about a file that gave no games."""

    path: str
    text: str
    is_loss: bool
    details: list[str] = field(default_factory=list)


def sentences(problems: Sequence[Problem], games: Tally | None = None) -> str:
    """What was saved, why not everything, and what to try."""
    advice = advise(problems, games)
    for code, remedy in _PAGE_ADVICE.items():
        if alike := with_code(problems, code):
            own = advise(alike)._replace(remedy=remedy)
            if own.why == advice.why:
                return str(own._replace(outcome=advice.outcome))
            return printable(f"{advice} {own}")
    return printable(str(advice))


def details(problems: Iterable[Problem], path: str = "") -> list[str]:
    """Return a line for each reason, the losses first, for a place that names `path` already."""
    lines = lines_on((seen_from(path, each) for each in problems), _OPTION_NAMES.get, in_full=True)
    losses_first = sorted(lines, key=lambda line: line.severity != "loss")
    shown = [printable(line.text) for line in losses_first[:MAX_DETAILS]]
    more = len(losses_first) - len(shown)
    return [*shown, f"and {more:,} more"] if more else shown


def notes_on(problems: Iterable[Problem]) -> list[Note]:
    """Return a note for each file that `problems` name."""
    by_file = defaultdict(list)
    for problem in problems:
        by_file[problem.file].append(problem)
    return [
        Note(printable(path), sentences(own), bool(losses(own)), details(own, path))
        for path, own in by_file.items()
    ]


def notes_on_migrations(problems: Sequence[Problem]) -> list[Note]:
    """Return a note on each folder of `migrate` that was not read, or not all of it.

    They count as losses, so that they are shown unasked.
    """
    notes = [
        Note(printable(problem.file), _MIGRATION_PASSED_OVER, is_loss=True)
        for problem in with_code(problems, "archive")
    ]
    for problem in with_code(problems, "not_listed"):
        text = f"The page {problem.reason}. If such a file may hold games, drop it by itself."
        notes.append(Note(printable(problem.file), printable(text), is_loss=True))
    return notes


def deleted_left_out(games: int) -> str:
    if not games:
        return ""
    were, them = ("was", "it") if games == 1 else ("were", "them")
    option = _OPTION_NAMES["include_deleted"]
    return f"{counted(games, 'deleted game')} {were} left out; {option} adds {them}."


def on_copies(group: CopyGroup) -> list[str]:
    """Say which damaged copies were passed over, or that they were read as one."""
    first, *others = damaged = [f"“{as_place(file.path)}”" for file in group.damaged]
    if group.whole:
        whole = f"“{as_place(group.whole.path)}”, which is whole"
        return [f"{each} is a damaged copy of {whole} and was read instead." for each in damaged]
    more = others[0] if len(others) == 1 else counted(len(others), "other file")
    return [
        f"{first} and {more} are damaged copies of one collection. They were read as one, "
        "under the first name, each game from the copy that has most of it."
    ]


def nothing_found(name: str, why: Problem) -> Note:
    return Note(printable(name), as_sentence(why.reason), is_loss=False)


def failure(error: Exception) -> str:
    if isinstance(error, MemoryError):
        return "This is more than a browser can hold. Remove some files, or take one at a time."
    if isinstance(error, SigmaError):
        return as_sentence(str(error))
    if isinstance(error, OSError):
        return sentences([loss("unreadable", str(error))])
    return f"{sentences([loss('internal_error', str(error))])} ({printable(repr(error))})"


def as_place(path: str) -> str:
    return printable(path).replace("/", " › ")


def as_sentence(text: str) -> str:
    return printable(f"{text[:1].upper()}{text[1:]}.")
