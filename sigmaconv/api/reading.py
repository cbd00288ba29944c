"""The functions that open files."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from sigmaconv.api.collection import Collection, collection_of
from sigmaconv.containers.folders import is_archive
from sigmaconv.model.checked import mark_checked
from sigmaconv.model.contents import Contents, header_dropped
from sigmaconv.model.errors import FormatError
from sigmaconv.model.game import Header
from sigmaconv.model.library import Library
from sigmaconv.model.problems import Problem, Progress, SearchProgress, in_file, warning
from sigmaconv.model.telling import warn_or_raise
from sigmaconv.model.text import printable, texts_in
from sigmaconv.pipeline.finding.exclusions import Exclusions
from sigmaconv.pipeline.finding.find import (
    Findings,
    Input,
    SigmaFile,
    findings_in,
    identify_input,
    in_input,
    sigma_file,
)
from sigmaconv.pipeline.finding.inputs import as_inputs, origins_of
from sigmaconv.pipeline.finding.read import MAC_ROMAN, read_inputs
from sigmaconv.pipeline.finding.read import read as read_file
from sigmaconv.pipeline.finding.scripts import Scripts, SourceEncoding
from sigmaconv.pipeline.finding.summary import FileInfo, summarise
from sigmaconv.pipeline.picking.unique import join


def read(
    source: Input,
    *,
    include_deleted: bool = False,
    strict: bool = False,
    source_encoding: str = MAC_ROMAN,
) -> Collection:
    """Open a collection or a single game, bare or in any wrapper, archive or disk image.

    Args:
        source: A path, bytes, a file opened with `"rb"`, or a `SigmaFile` from `find`.
        include_deleted: Add the deleted games that still lie in the file.
        strict: Raise `LossError` at a loss, instead of warning with `SigmaWarning`.
        source_encoding: The codec of the text in the file, such as `"mac_cyrillic"`.

    Returns:
        A `Collection`, whose games are decoded when they are asked for.

    Raises:
        FormatError: The source holds no games, or several Sigma files; `read_all` takes those.

    >>> sigmaconv.read("samples/tutorial.gc5").title
    'A First Book of Chess'
    """
    file = _the_one(source, library=False, include_deleted=include_deleted)
    contents = _contents(file, include_deleted, source_encoding, strict)
    return collection_of(contents, strict=strict)


def read_all(
    sources: Input | Iterable[Input],
    *,
    include_deleted: bool = False,
    strict: bool = False,
    source_encoding: SourceEncoding = MAC_ROMAN,
    exclude: str | Iterable[str] = (),
) -> Collection:
    """Open all the games in files, folders, archives or disks as one collection, in memory.

    Each game's `file` says where it came from. If several files have games, the whole has no
    title. Its `problems` name the titles that are left out, and any opening library.

    Args:
        sources, include_deleted, source_encoding, exclude: As for `convert`.
        strict: Raise `LossError` at a loss, instead of warning with `SigmaWarning`.

    Raises:
        FormatError: There is no collection or game in `sources`.

    >>> len(sigmaconv.read_all("samples"))
    24
    """
    exclusions = Exclusions(texts_in(exclude, "exclude"))
    inputs: list[Input] = as_inputs(sources)
    found, others = read_inputs(
        [by_catalogue(each, include_deleted=include_deleted) for each in inputs],
        include_deleted=include_deleted,
        source_encoding=source_encoding,
        exclusions=exclusions,
    )
    collections = [each for each in found if not each.library]
    if not collections:
        raise FormatError("there are only opening libraries; open each with sigmaconv.read_library")
    whole = join(collections)
    problems = [*whole.problems, *others, *exclusions.unused()]
    for each in found:
        problems += (in_file(each.name, p) for p in _left_out(each, len(collections) > 1))
    problems = list(dict.fromkeys(problems))
    warn_or_raise(problems, strict=strict)
    header = Header() if len(collections) > 1 else whole.header
    return collection_of(replace(whole, header=header, problems=problems), strict=strict)


def _left_out(contents: Contents, is_joined: bool) -> list[Problem]:
    if contents.library:
        return [
            warning("library_left_out", "an opening library, which sigmaconv.read_library opens")
        ]
    return header_dropped(contents.header, (), "it is one of several") if is_joined else []


def read_library(
    source: Input, *, strict: bool = False, source_encoding: str = MAC_ROMAN
) -> Library:
    """Open an opening library, bare or in any wrapper, archive or disk image.

    Args:
        source: A path, bytes, a file opened with `"rb"`, or a `SigmaFile` from `find`.
        strict: Raise `LossError` at a loss, instead of warning with `SigmaWarning`.
        source_encoding: The codec of the text in the file, such as `"mac_cyrillic"`.

    Returns:
        A `Library`, for example for `write(read_library("Repertoire"), "repertoire.pgn")`.

    Raises:
        FormatError: The source holds no library, or several.
    """
    file = _the_one(source, library=True, include_deleted=False)
    contents = _contents(file, False, source_encoding, strict)
    assert contents.library
    library = replace(contents.library, problems=tuple(contents.problems))
    return mark_checked(library, contents.origins)


def find(
    source: Input, *, include_deleted: bool = False, strict: bool = False
) -> Iterator[SigmaFile]:
    """Yield each Sigma file in a file or a folder, looking into archives and disk images.

    Args:
        source: A path, bytes, or a file opened with `"rb"`.
        include_deleted: Search the free space of disks too.
        strict: Raise `LossError` for what cannot be looked into, instead of warning.

    >>> [(file.name, file.format) for file in sigmaconv.find("samples")]
    [('tutorial.gc5', 'gc5')]
    """
    if isinstance(found := by_catalogue(source, include_deleted=include_deleted), Findings):
        warn_or_raise(found.problems, strict=strict)
        yield from found.files
        return
    name, seen = identify_input(source, include_deleted=include_deleted)
    for entry, match in seen:
        if match:
            yield sigma_file(entry, match, name, origins_of(source))
        elif entry.role in ("container", "unopened"):
            warn_or_raise((in_input(name, each) for each in entry.problems), strict=strict)


def info(
    source: Input,
    *,
    every_game: bool = False,
    include_deleted: bool = False,
    source_encoding: SourceEncoding = MAC_ROMAN,
    progress: Progress | None = None,
    search_progress: SearchProgress | None = None,
) -> list[FileInfo]:
    """Say what each Sigma file in a file or a folder is and holds, as `sigmaconv info` does.

    Args:
        source: A path, bytes, a file opened with `"rb"`, or a `SigmaFile` from `find`.
        every_game: List and check every game; else of more than 1,000, only the first 20.
        include_deleted, source_encoding, search_progress: As for `convert`.
        progress: Is called now and then with the games done in a file, and how many it has.

    Returns:
        A `FileInfo` for each. The first also has the problems of all else in `source`.

    Raises:
        FormatError: The source holds no Sigma file.

    >>> [(file.title, file.games) for file in sigmaconv.info("samples")]
    [('A First Book of Chess', 24)]
    """
    scripts = Scripts(source_encoding)
    found = findings_or_error(source, include_deleted=include_deleted, progress=search_progress)
    first, *rest = (
        summarise(
            file,
            include_deleted=include_deleted,
            source_encoding=scripts.codec_of(file),
            every_game=every_game,
            progress=progress,
        )
        for file in found.files
    )
    return [replace(first, problems=(*found.problems, *first.problems)), *rest]


def by_catalogue(source: Input, *, include_deleted: bool) -> Input | Findings:
    """Return what an archive's catalogue lists, if `source` is one; else `source` as it is."""
    if isinstance(source, str | os.PathLike) and os.fspath(source) and is_archive(Path(source)):
        from sigmaconv.api import archives  # Slow to import, and seldom needed.

        return archives.findings_in(Path(source), os.fspath(source), include_deleted)
    return source


def findings_or_error(
    source: Input, *, include_deleted: bool, progress: SearchProgress | None = None
) -> Findings:
    """Return what one input holds. With no Sigma file, a `FormatError` says what it is instead."""
    opened = by_catalogue(source, include_deleted=include_deleted)
    found = findings_in(opened, include_deleted=include_deleted, progress=progress)
    if found.why_empty:
        raise FormatError(found.why_empty.message)
    return found


def _the_one(source: Input, *, library: bool, include_deleted: bool) -> SigmaFile:
    found = findings_or_error(source, include_deleted=include_deleted)
    files = [file for file in found.files if (file._match.format.holds == "library") == library]
    prefix = f"{found.name}: " if found.name else ""
    if not files:
        kind, function = ("games", "read") if library else ("an opening library", "read_library")
        raise FormatError(f"{prefix}holds {kind}; open it with sigmaconv.{function}")
    if len(files) > 1:
        how = "pick one from sigmaconv.find"
        how += "" if library else ", or take all their games with sigmaconv.read_all"
        listed = ", ".join(printable(file.path) for file in files)
        raise FormatError(f"{prefix}holds {len(files)} Sigma files; {how}: {listed}")
    return replace(files[0], problems=(*files[0].problems, *found.problems))


def _contents(file: SigmaFile, include_deleted: bool, codec: str, strict: bool) -> Contents:
    """Read `file`, and tell the caller of each loss."""
    codec = Scripts(codec).codec_of(file)
    try:
        contents = read_file(file, include_deleted=include_deleted, source_encoding=codec)
    except FormatError as error:
        raise FormatError(f"{file.path}: {error}" if file.path else str(error)) from None
    warn_or_raise(contents.problems, strict=strict)
    return contents
