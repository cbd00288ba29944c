"""The migration report's sentences, with advice that suits someone who has only this page."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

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

PGN_PASSED_OVER = (
    "PGN needs no converting: chess programs and lichess open it as it is. "
    "These games are not in any download from this page, so keep the PGN too."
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
    "source_encoding": "Choose another line where its card asks if it is garbled.",
}

# The package speaks to someone who has the command.
_PAGE_WORDS = {
    "--include-deleted": "the option “Bring back deleted games”",
    "--variations": "the option “Add variations”",
    "another --source-encoding": "another line where its card asks if it is garbled",
    "`sigmaconv info` on it alone does": "drop it here by itself to have it scanned",
    ", or install sigmaconv": "",
    "convert what comes out": "drop what comes out here",
    "convert that as a whole": "drop that here as a whole",
    "and convert that.": "and drop that here.",
    "convert it too": "drop it here too",
    "Convert it by itself, to PGN or JSON": "Download it by itself, as PGN or JSON",
    "Convert it to JSON": "Download it by itself as JSON",
}
_CLAUSE_WITH_A_COMMAND = re.compile(r"; [^;]*?(?:(?<=[ (`])--[a-z]{3}|`(?:sigmaconv|migrate))[^;]*")


@dataclass
class Note:
    """Something to know about a file that gave no games."""

    path: str
    text: str
    is_loss: bool
    details: list[str] = field(default_factory=list)


def sentences(problems: Sequence[Problem], games: Tally | None = None) -> str:
    """What was saved, why not everything, and what to try."""
    explanation = explain(problems, games)
    for code, advice in _PAGE_ADVICE.items():
        if alike := with_code(problems, code):
            own = explain(alike)._replace(outcome="", advice=advice)
            if own.why == explanation.why:
                return str(own._replace(outcome=explanation.outcome))
            return _for_the_page(f"{explanation} {own}")
    return _for_the_page(str(explanation))


def details(problems: Sequence[Problem]) -> list[str]:
    """Their own messages, the losses first."""
    losses_first = sorted(problems, key=lambda problem: problem.severity != "loss")
    lines = [_for_the_page(problem.message) for problem in losses_first[:MAX_DETAILS]]
    more = len(problems) - len(lines)
    return [*lines, f"and {more:,} more"] if more else lines


def notes_on(problems: Iterable[FileProblem]) -> list[Note]:
    """One for each file that `problems` name."""
    by_file = defaultdict(list)
    for file, problem in problems:
        by_file[file].append(problem)
    return [
        Note(printable(path), sentences(own), bool(losses(own)), details(own))
        for path, own in by_file.items()
    ]


def nothing_found(name: str, why: Problem) -> Note:
    return Note(printable(name), _as_sentence(why.message), is_loss=False)


def failure(error: Exception) -> str:
    if isinstance(error, MemoryError):
        return "This is more than a browser can hold. Remove some files, or take one at a time."
    if isinstance(error, SigmaError):
        return _as_sentence(str(error))
    return f"{sentences([unexpected(error)])} ({printable(repr(error))})"


def as_place(path: str) -> str:
    return printable(path).replace("/", " › ")


def _as_sentence(text: str) -> str:
    return f"{_for_the_page(text[:1].upper() + text[1:])}."


def _for_the_page(text: str) -> str:
    """Return `text` with the page's names for things, and without advice that needs the command."""
    for commands, pages in _PAGE_WORDS.items():
        text = text.replace(commands, pages)
    return printable(_CLAUSE_WITH_A_COMMAND.sub("", text))
