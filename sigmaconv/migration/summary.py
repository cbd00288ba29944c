"""What the command's summary and `index.html` both say about a migration."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import PureWindowsPath

from sigmaconv.advice import COMMANDS, Tally, command, tally
from sigmaconv.migration.manifest import ORIGINALS, FileRecord, Manifest, SourceRecord
from sigmaconv.model.problems import with_code
from sigmaconv.model.text import counted
from sigmaconv.pipeline.finding.wording import UNIDENTIFIED_CODES


def is_saved(record: FileRecord) -> bool:
    return record.status in ("converted", "partial")


def files_by_source(manifest: Manifest) -> Iterator[tuple[SourceRecord, tuple[FileRecord, ...]]]:
    files = iter(manifest.files)
    return ((source, tuple(islice(files, source.files))) for source in manifest.by_source)


def with_gains(before: Manifest, after: Manifest, named: Collection[str]) -> Manifest:
    """Return `after` with the games that were `added` from each of the `named` sources."""
    had = {record.source: games_of(record).saved for record in before.files}
    sources = []
    for source, files in files_by_source(after):
        gain = sum(games_of(record).saved - had.get(record.source, 0) for record in files)
        sources.append(replace(source, added=max(gain, 0) if source.name in named else None))
    return replace(after, by_source=tuple(sources))


def games_of(record: FileRecord) -> Tally:
    """Count what became of its games. None is saved unless it is in an output."""
    games = tally(record.problems, record.games or 0)
    return games if is_saved(record) else Tally(0, 0, games.lost)


def total_games(files: Sequence[FileRecord]) -> Tally:
    tallies = [Tally(0, 0, 0), *(games_of(record) for record in files if record.games)]
    return Tally(*map(sum, zip(*tallies, strict=True)))


def libraries(files: Sequence[FileRecord]) -> str:
    count = sum(record.is_library and is_saved(record) for record in files)
    return counted(count, "opening library", "opening libraries") if count else ""


def deserves_a_look(record: FileRecord) -> bool:
    return record.needs_attention or bool(with_code(record.problems, "looked_past"))


def is_unidentified(record: FileRecord) -> bool:
    return record.status == "other" and any(p.code in UNIDENTIFIED_CODES for p in record.problems)


def merge_command(folder: str, files: Sequence[FileRecord]) -> str:
    """Return the command that puts all games into one PGN, if the archive can give them."""
    saved = (record for record in files if is_saved(record))
    if not all(any(o.sha256 and o.format in ("json", ORIGINALS) for o in r.outputs) for r in saved):
        return ""
    return command(_as_input(folder), "--unique", "--sort", "date", "-o", "all-games.pgn")


def codec_command(folder: str, record: FileRecord, source: SourceRecord) -> str:
    """Return the command that reads one entry in another script, from its original or source."""
    words = [] if record.outputs_in(ORIGINALS) else [_as_input(source.path)]
    if words and PureWindowsPath(source.path).name != source.given_name:
        words += ["--name", source.given_name]
    codec = f"{record.source}=mac_cyrillic"
    return command("migrate", *words, "-o", folder, "--source-encoding", codec)


def _as_input(path: str) -> str:
    return f"./{path}" if path.startswith("-") or path in COMMANDS else path
