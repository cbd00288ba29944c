"""What the command's summary and `index.html` both say about a migration."""

import re
import shlex
import sys
from collections.abc import Iterator, Sequence

from sigmaconv.advice import Tally, tally
from sigmaconv.migration.manifest import FileRecord, Manifest, Settings, files_by_source
from sigmaconv.model.problems import losses, with_code
from sigmaconv.model.text import counted
from sigmaconv.pipeline.finding.wording import UNIDENTIFIED_CODES

_COMMANDS = ("info", "migrate", "verify")


def is_saved(record: FileRecord) -> bool:
    """Whether it is a Sigma file that has been converted, whole or not."""
    return record.status in ("converted", "partial")


def files_read(manifest: Manifest) -> list[FileRecord]:
    """Return the files of the sources that the latest run read."""
    by_source = files_by_source(manifest)
    return [record for source, files in by_source if source.added is not None for record in files]


def games_of(record: FileRecord) -> Tally:
    """What became of its games. None is saved unless it is in an output."""
    games = tally(record.problems, record.games or 0)
    return games if is_saved(record) else Tally(0, 0, games.lost)


def total_games(files: Sequence[FileRecord]) -> Tally:
    tallies = [Tally(0, 0, 0), *(games_of(record) for record in files if record.games)]
    return Tally(*map(sum, zip(*tallies, strict=True)))


def has_lost_content(record: FileRecord) -> bool:
    """Whether damage has cost it a game, or part of one."""
    return any(p.game is not None or p.code == "damaged_start" for p in losses(record.problems))


def is_library(record: FileRecord) -> bool:
    return is_saved(record) and record.games is None


def besides_games(files: Sequence[FileRecord]) -> list[str]:
    """Return what else was saved, such as `2 opening libraries`."""
    libraries = sum(map(is_library, files))
    return [counted(libraries, "opening library", "opening libraries")] if libraries else []


def deserves_a_look(record: FileRecord) -> bool:
    return record.needs_attention or bool(with_code(record.problems, "looked_past"))


def is_unidentified(record: FileRecord) -> bool:
    return record.status == "other" and any(p.code in UNIDENTIFIED_CODES for p in record.problems)


def is_pgn(record: FileRecord) -> bool:
    return record.format == "pgn"


def merge_command(manifest: Manifest, platform: str = sys.platform) -> str:
    """The command that puts the games of all sources into one PGN, once each, by date.

    It is empty if the sources need different options, or two were at one path.
    """
    flags, *other_flags = {tuple(_flags(source.options)) for source in manifest.by_source}
    if other_flags or len(set(manifest.sources)) < len(manifest.sources):
        return ""
    sources = (
        f"./{source}" if source.startswith("-") or source in _COMMANDS else source
        for source in manifest.sources
    )
    words = ["sigmaconv", *sources, "--unique", "--sort", "date", *flags]
    quoted = _for_powershell if platform == "win32" else shlex.quote
    return " ".join(map(quoted, [*words, "-o", "all-games.pgn"]))


def _flags(options: Settings) -> Iterator[str]:
    if options.include_deleted:
        yield "--include-deleted"
    if options.encoding != "utf-8":
        yield from ("--encoding", options.encoding)
    for name, value in options.changed_extras().items():
        if name != "comment_letters" or options.variations:
            yield f"--{name.replace('_', '-')}"
            if value is not True:
                yield str(value)


def _for_powershell(word: str) -> str:
    """In double quotes, which the Command Prompt takes too unless a name has `$` or `%`."""
    if re.fullmatch(r"[A-Za-z-][\w.\\:-]*", word, re.ASCII):
        return word
    return '"{}"'.format(re.sub('[$`"“”„]', r"`\g<0>", word))
