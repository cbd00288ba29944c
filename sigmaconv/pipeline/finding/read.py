"""Reading the Sigma files that were found."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain

from sigmaconv.formats.common import game_map
from sigmaconv.formats.common.fields import ENCODING
from sigmaconv.formats.common.records import Extent, Records, decoded_together
from sigmaconv.model.contents import Contents, Decoded, FileFacts
from sigmaconv.model.errors import FormatError
from sigmaconv.model.formats import SIGMA_FORMATS
from sigmaconv.model.problems import (
    Problem,
    SearchProgress,
    in_file,
    loss,
    losses,
    warning,
    with_code,
)
from sigmaconv.model.text import encodable
from sigmaconv.pipeline.finding.copies import without_damaged_copies
from sigmaconv.pipeline.finding.exclusions import Exclusions
from sigmaconv.pipeline.finding.find import Findings, Input, SigmaFile, findings_in
from sigmaconv.pipeline.finding.inputs import without_sidecars
from sigmaconv.pipeline.finding.recode import checked_codec, fill_letters, recoded
from sigmaconv.pipeline.finding.scripts import Scripts, SourceEncoding

MAC_ROMAN = ENCODING
"""The script of nearly all Sigma files. Nothing in a file names its own."""

_MAX_ERRORS_TOLD = 20
_MAX_GAMES_HELD = 1000


def read(
    file: SigmaFile, *, include_deleted: bool = False, source_encoding: str = MAC_ROMAN
) -> Contents:
    """Return the contents of `file`, with its wrappers' problems before its own.

    Losses are returned, not warned of. A `FormatError` does not name the file.
    """
    codec = checked_codec(source_encoding)
    contents = file._match.read(file, fill_letters(codec))
    if isinstance(records := contents.source, Records):
        if include_deleted:
            records.add(deleted_games(contents), mark=records.deleted)
        if file.deleted:
            records.deleted.update(contents.indices)
    name = "" if file._is_nameless else encodable(file.name)
    contents.source.set_file(
        FileFacts(name, contents.format.holds == "game", file._origins, file.path)
    )
    own = contents.problems
    contents = replace(contents, problems=file.problems, name=file.path, origins=file._origins)
    contents = contents.with_problems(*own)
    if codec != checked_codec(MAC_ROMAN) and file.format in SIGMA_FORMATS:
        contents = recoded(contents, codec)
    problems = contents.problems
    if contents.size or contents.library or losses(problems) or with_code(problems, "empty"):
        return contents
    return contents.with_problems(warning("empty", "the collection has no games"))


def deleted_games(contents: Contents) -> list[Extent]:
    """Return where the deleted games lie that `contents` leave out."""
    source = contents.source
    return game_map.deleted_games(source) if isinstance(source, Records) else []


def small_ones_decoded(files: Iterable[Contents | None]) -> Iterator[Contents | None]:
    """Yield `files`, each with its games in memory if they are few.

    Those of many are decoded together, which makes them enough for the bulk replay.
    """
    held, games = [], 0
    for contents in files:
        held.append(contents)
        games += contents.size if contents else 0
        if games >= _MAX_GAMES_HELD:
            yield from _decoded(held)
            held, games = [], 0
    yield from _decoded(held)


def _decoded(files: list[Contents | None]) -> list[Contents | None]:
    small = {n: each for n, each in enumerate(files) if each and 0 < each.size <= _MAX_GAMES_HELD}
    batches = {number: list(contents.batches()) for number, contents in small.items()}
    with suppress(Exception):  # The file at fault will fail again, by itself.
        decoded = decoded_together(list(chain.from_iterable(batches.values())))
        for number, contents in small.items():
            games = chain.from_iterable(next(decoded) for _ in batches[number])
            source = Decoded(map(contents.recode, games) if contents.recode else games)
            files[number] = replace(contents, source=source, picked=None, recode=None)
    return files


def read_inputs(
    inputs: Sequence[Input | Findings],
    *,
    include_deleted: bool,
    source_encoding: SourceEncoding,
    exclusions: Exclusions,
    progress: SearchProgress | None = None,
) -> tuple[list[Contents], list[Problem]]:
    """Return the contents of every Sigma file in `inputs`, and the problems of everything else.

    A file that cannot be read is a loss if another can, and else an error. Damaged copies are
    passed over, or mend each other.
    """
    scripts = Scripts(source_encoding)
    contents, files, problems, failures = [], list[SigmaFile](), [], []
    for source in without_sidecars(inputs):
        if exclusions.covers(_path_of(source)):
            continue
        passed_over = exclusions.passed_over
        skip = partial(exclusions.covers, _path_of(source))
        found = findings_in(source, include_deleted=include_deleted, progress=progress, skip=skip)
        if found.why_empty and passed_over == exclusions.passed_over:
            failures.append(found.why_empty)
        else:
            files += map(scripts.with_codec, found.files)
            problems += found.problems
    distinct, of_copies = without_damaged_copies(files)
    for file in distinct:
        try:
            own = read(
                file, include_deleted=include_deleted, source_encoding=scripts.codec_of(file)
            )
            contents.append(replace(own, is_script_assumed=scripts.is_assumed(file)))
        except FormatError as error:
            failures.append(in_file(file.path, loss("unreadable", str(error))))
    if not contents:
        raise FormatError(_why_nothing(failures) if inputs else "there is no input")
    exclusions.check()
    scripts.check_names([(file.path, file.name) for file in files])
    return contents, [*problems, *of_copies, *failures]


def _why_nothing(failures: Sequence[Problem]) -> str:
    said = [failure.message for failure in failures[:_MAX_ERRORS_TOLD]]
    if len(failures) > _MAX_ERRORS_TOLD:
        said.append(f"and {len(failures) - _MAX_ERRORS_TOLD:,} more")
    return "; ".join(said) or "no Sigma Chess file is left, after those that are excluded"


def _path_of(source: Input | Findings) -> str:
    if isinstance(source, Findings):
        return source.name
    if isinstance(source, SigmaFile):
        return source.path
    return os.fspath(source) if isinstance(source, str | os.PathLike) else ""
