"""The functions that open files."""

from collections.abc import Iterator
from dataclasses import replace

from sigmaconv.api.collection import Collection, collection_of
from sigmaconv.model.contents import Contents
from sigmaconv.model.errors import FormatError
from sigmaconv.model.library import Library
from sigmaconv.model.problems import in_file, warn_or_raise
from sigmaconv.model.text import printable
from sigmaconv.pipeline.finding.find import (
    Input,
    SigmaFile,
    open_input,
    path_of,
    search,
    sigma_file,
)
from sigmaconv.pipeline.finding.inputs import mark_origins, origins_of
from sigmaconv.pipeline.finding.read import MAC_ROMAN
from sigmaconv.pipeline.finding.read import read as read_file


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
        FormatError: The source holds no games, or several Sigma files.

    >>> sigmaconv.read("samples/tutorial.gc5").title
    'A First Book of Chess'
    """
    file = _the_one(source, library=False, include_deleted=include_deleted)
    contents = read_file(file, include_deleted=include_deleted, source_encoding=source_encoding)
    _tell_losses(contents, strict)
    return collection_of(contents, strict=strict)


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
    contents = read_file(file, source_encoding=source_encoding)
    _tell_losses(contents, strict)
    assert contents.library
    library = replace(contents.library, problems=tuple(contents.problems))
    return mark_origins(library, contents.origins)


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
    name, seen = open_input(source, include_deleted=include_deleted)
    for entry, format in seen:
        path = path_of(name, entry)
        if format:
            yield sigma_file(entry, format, path, origins_of(source))
        elif entry.role in ("container", "unopened"):
            warn_or_raise((in_file(path, problem) for problem in entry.problems), strict=strict)


def _the_one(source: Input, *, library: bool, include_deleted: bool) -> SigmaFile:
    found = search(source, include_deleted=include_deleted)
    files = [file for file in found.files if file._format.is_library == library]
    prefix = f"{found.name}: " if found.name else ""
    if not files:
        kind, function = ("games", "read") if library else ("an opening library", "read_library")
        raise FormatError(f"{prefix}holds {kind}; open it with sigmaconv.{function}")
    if len(files) > 1:
        listed = ", ".join(printable(file.path) for file in files)
        raise FormatError(
            f"{prefix}holds {len(files)} Sigma files; pick one from sigmaconv.find: {listed}"
        )
    return replace(files[0], problems=(*files[0].problems, *found.problems))


def _tell_losses(contents: Contents, strict: bool) -> None:
    warn_or_raise((in_file(contents.name, problem) for problem in contents.problems), strict=strict)
