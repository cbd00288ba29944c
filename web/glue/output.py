"""What comes out: a file to download, or a part of the book to read in the page."""

import shutil
import tempfile
from collections.abc import Sequence, Set
from dataclasses import dataclass
from pathlib import Path

import sigmaconv
from glue.drop import Drop, Found
from glue.words import Note, Tell, deleted_left_out, details, notes_on
from sigmaconv import GameInfo, Report, SigmaFile
from sigmaconv.api.client import OutputOptions, Scripts, counted, losses, safe, without_extension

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
_POLYGLOT_ENTRY = 16  # Bytes for one move.


@dataclass
class Writing:
    """What to download, and the choices that change only that."""

    target: str
    unique: bool
    by_date: bool
    variations: bool
    title: str = ""


@dataclass
class Part:
    """A part of a book: its `name` in the menu, and its slice of the games."""

    name: str
    start: int
    stop: int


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


def parts_of(games: Sequence[GameInfo]) -> list[Part]:
    """Divide a book by its saved games. Lost ones stay in the slices, whose books tell of them."""
    saved = [index for index, game in enumerate(games) if game.status != "lost"]
    parts = []
    for before in range(0, len(saved), GAMES_PER_PART):
        last = min(before + GAMES_PER_PART, len(saved))
        start = saved[before] if before else 0
        stop = saved[last] if last < len(saved) else len(games)
        parts.append(Part(f"{before + 1:,}–{last:,} of {len(saved):,}", start, stop))
    return parts


def book_part(drop: Drop, found: Found, part: Part) -> str:
    book = sigmaconv.read(
        Scripts({found.file.path: drop.codec_of(found)}).with_codec(found.file),
        include_deleted=drop.reading.include_deleted,
    )
    return sigmaconv.dumps(book[part.start : part.stop], "html")


def download(
    drop: Drop, found: Sequence[Found], writing: Writing, told: Set[str], tell: Tell
) -> Download:
    """Convert these files to one output. If that takes several files, they are put into a zip.

    `told` has the codes of the problems that the page shows already.
    """
    files = [each.file for each in found]
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "files", f"{_stem(files, writing)}{_ENDINGS[writing.target]}")
        output.parent.mkdir()
        report = sigmaconv.convert(
            files,
            output,
            include_deleted=drop.reading.include_deleted,
            source_encoding={each.file.path: drop.codec_of(each) for each in found},
            unique=writing.unique,
            sort="date" if writing.by_date else None,
            progress=lambda done, total: tell(f"{done:,} of {total:,} games", done / (total or 1)),
            **_output_options(writing),
        )
        summary = _summary(report, writing.target, files)
        path, is_zip = report.outputs[0], len(report.outputs) > 1
        if is_zip:
            path = Path(shutil.make_archive(f"{folder}/{output.stem}", "zip", output.parent))
        shutil.move(path, HANDED_OVER)
    new = [problem for problem in report.problems if problem.code not in told]
    notes, lines = notes_on(losses(new)), details(p for p in new if p.severity != "loss")
    return Download(str(HANDED_OVER), path.name, is_zip, summary, notes, lines)


def _stem(files: Sequence[SigmaFile], writing: Writing) -> str:
    if len(files) > 1:
        return safe(writing.title or "All games")
    return safe(without_extension(files[0].name))


def _output_options(writing: Writing) -> OutputOptions:
    if writing.target == "lichess":
        return {"variations": writing.variations, "split": "lichess"}
    if writing.target == "pgn":
        return {"variations": writing.variations}
    return {"title": writing.title or None}


def _summary(report: Report, target: str, files: Sequence[SigmaFile]) -> str:
    """Say what the output holds, which for an opening library depends on the format."""
    if target == "polyglot":
        moves = report.outputs[0].stat().st_size // _POLYGLOT_ENTRY
        return f"It holds {counted(moves, 'move')}: those that the library lets an engine play."
    positions = report.positions
    if positions and target == "json":
        positions += len(sigmaconv.read_library(files[0]).unreached)
    held = [counted(report.games, "game")] if report.games else []
    held += [f"{counted(positions, 'position')} of opening lines"] if positions else []
    summary = f"It holds {' and '.join(held) or 'nothing'}"
    if report.dropped:
        summary += f", without {counted(report.dropped, 'spare copy', 'spare copies')}"
    return f"{summary}. {deleted_left_out(report.deleted)}".rstrip()
