"""What comes out: a file to download, or a part of the book to read in the page."""

import shutil
import tempfile
from collections.abc import Sequence, Set
from dataclasses import dataclass
from pathlib import Path

import sigmaconv
from glue.drop import Choices
from glue.words import Note, details, notes_on
from sigmaconv import Report, SigmaFile
from sigmaconv.api.client import OutputOptions, Progress, counted, safe, without_extension

GAMES_PER_PART = 250
"""In the page's reader, so that even a large database opens at once."""

HANDED_OVER = Path("/download")
"""Where the worker takes a download from. Pyodide's files lie in memory."""

_ENDINGS = {
    "pgn": ".pgn",
    "lichess": " study.pgn",
    "html": ".html",
    "md": ".md",
    "json": ".json",
    "polyglot": ".bin",
}


@dataclass
class BookPart:
    html: str
    place: str
    """Which games it has; empty if it is the whole book."""
    has_next: bool


@dataclass
class Download:
    path: str
    name: str
    is_zip: bool
    summary: str
    notes: list[Note]
    """On what this format could not hold."""
    details: list[str]


def targets_for(*, games: int, libraries: int) -> list[str]:
    """What can be made of so many games and opening libraries together."""
    if games:
        return ["pgn", "lichess", "html", "md", "json"]
    if libraries == 1:
        return ["pgn", "lichess", "polyglot", "json"]
    return ["pgn", "lichess"] if libraries else []


def book_part(file: SigmaFile, part: int, choices: Choices) -> BookPart:
    """The part with this number, counted from 0."""
    book = sigmaconv.read(
        file, include_deleted=choices.include_deleted, source_encoding=choices.source_encoding
    )
    start, end = part * GAMES_PER_PART, min((part + 1) * GAMES_PER_PART, len(book))
    place = f"{start + 1:,}–{end:,} of {len(book):,}" if len(book) > GAMES_PER_PART else ""
    return BookPart(sigmaconv.dumps(book[start:end], "html"), place, has_next=end < len(book))


def download(
    files: Sequence[SigmaFile], target: str, choices: Choices, told: Set[str], progress: Progress
) -> Download:
    """Convert `files` to one output. If that takes several files, they are put into a zip.

    `told` has the codes of the problems that the page shows already.
    """
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "files", f"{_stem(files)}{_ENDINGS[target]}")
        output.parent.mkdir()
        report = sigmaconv.convert(
            files,
            output,
            include_deleted=choices.include_deleted,
            source_encoding=choices.source_encoding,
            unique=choices.unique,
            sort="date" if choices.by_date else None,
            progress=progress,
            **_output_options(target, choices),
        )
        path, is_zip = report.outputs[0], len(report.outputs) > 1
        if is_zip:
            path = Path(shutil.make_archive(f"{folder}/{output.stem}", "zip", output.parent))
        shutil.move(path, HANDED_OVER)
    new = [each for each in report.by_file if each.problem.code not in told]
    notes = notes_on(each for each in new if each.problem.severity == "loss")
    lines = details([each.named for each in new])
    return Download(str(HANDED_OVER), path.name, is_zip, _summary(report), notes, lines)


def _stem(files: Sequence[SigmaFile]) -> str:
    if len(files) > 1:
        return "All games"
    return safe(without_extension(files[0].name))


def _output_options(target: str, choices: Choices) -> OutputOptions:
    if target == "lichess":
        return {"variations": choices.variations, "split": "lichess"}
    return {"variations": choices.variations} if target == "pgn" else {}


def _summary(report: Report) -> str:
    held = [counted(report.games, "game")] if report.games else []
    held += [counted(report.positions, "position")] if report.positions else []
    summary = f"It holds {' and '.join(held) or 'nothing'}"
    if report.dropped:
        summary += f", without {counted(report.dropped, 'spare copy', 'spare copies')}"
    return f"{summary}."
