"""What the command's summary and `index.html` both say about a migration."""

import re
import shlex
import sys
from collections.abc import Iterator, Sequence

from sigmaconv.advice import Tally, tally
from sigmaconv.migration.manifest import FileRecord, Manifest
from sigmaconv.model.problems import with_code
from sigmaconv.pipeline.finding.wording import UNIDENTIFIED_CODES

_COMMANDS = ("info", "migrate")


def games_of(record: FileRecord) -> Tally:
    """What became of its games. None counts as saved unless it is in an output of this file."""
    games = tally(record.problems, record.games or 0)
    return games if record.status in ("converted", "partial") else Tally(0, 0, games.lost)


def total_games(files: Sequence[FileRecord]) -> Tally:
    tallies = [Tally(0, 0, 0), *(games_of(record) for record in files if record.games)]
    return Tally(*map(sum, zip(*tallies, strict=True)))


def deserves_a_look(record: FileRecord) -> bool:
    return record.needs_attention or bool(with_code(record.problems, "looked_past"))


def is_unidentified(record: FileRecord) -> bool:
    return record.status == "other" and any(p.code in UNIDENTIFIED_CODES for p in record.problems)


def is_pgn(record: FileRecord) -> bool:
    return record.format == "pgn"


def merge_command(manifest: Manifest, platform: str = sys.platform) -> str:
    """The command that puts the games of all sources into one PGN, once each, by date."""
    sources = (
        f"./{source}" if source.startswith("-") or source in _COMMANDS else source
        for source in manifest.sources
    )
    words = ["sigmaconv", *sources, "--unique", "--sort", "date", *_flags(manifest)]
    quoted = _for_powershell if platform == "win32" else shlex.quote
    return " ".join(map(quoted, [*words, "-o", "all-games.pgn"]))


def _flags(manifest: Manifest) -> Iterator[str]:
    options = manifest.options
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
