"""The functions that users call. None prints, and none exits."""

import io
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from itertools import islice
from pathlib import Path
from typing import BinaryIO, Literal, TypedDict, Unpack, cast

from sigmaconv.api.checking import checked
from sigmaconv.api.collection import Collection
from sigmaconv.exporters import format_named
from sigmaconv.exporters.base import Diagrams, Notation, Options
from sigmaconv.formats.common.records import batches_of
from sigmaconv.model.errors import FormatError, OptionError, SigmaError
from sigmaconv.model.game import Game, uniquely_numbered
from sigmaconv.model.library import Library
from sigmaconv.model.problems import (
    Problem,
    Progress,
    in_file,
    loss,
    losses,
    warn_or_raise,
    warning,
)
from sigmaconv.model.text import printable
from sigmaconv.pipeline import find as finding
from sigmaconv.pipeline import inputs as origins
from sigmaconv.pipeline.destination import Stream, held_back, is_device, staged
from sigmaconv.pipeline.export import Export
from sigmaconv.pipeline.find import Input, SigmaFile
from sigmaconv.pipeline.guard import why_protected
from sigmaconv.pipeline.inputs import Origin
from sigmaconv.pipeline.read import load
from sigmaconv.pipeline.rendering import Source
from sigmaconv.pipeline.select import Filters, selection

Output = str | os.PathLike[str] | BinaryIO
Writable = Collection | Library | Game | Iterable[Game]

_MAX_WARNINGS = 20


class OutputOptions(TypedDict, total=False):
    encoding: str
    wrap: bool
    split: int | Literal["lichess"] | None
    diagrams: Diagrams
    notation: Notation
    piece_letters: str
    flip: bool


@dataclass(frozen=True)
class Report:
    """What was written. Each problem's message starts with the name of its file."""

    games: int
    positions: int
    """Of opening libraries."""
    outputs: tuple[Path, ...]
    problems: tuple[Problem, ...]


def read(source: Input, *, include_deleted: bool = False, strict: bool = False) -> Collection:
    """Open a collection or a single game, bare or in any wrapper."""
    file = _the_one(source, library=False, include_deleted=include_deleted)
    book = load(file, include_deleted=include_deleted, strict=strict)
    assert isinstance(book, Collection)
    warn_or_raise((in_file(file.path, problem) for problem in book.problems), strict=strict)
    return book


def read_library(source: Input, *, strict: bool = False) -> Library:
    """Open an opening library, bare or in any wrapper."""
    file = _the_one(source, library=True, include_deleted=False)
    library = load(file)
    assert isinstance(library, Library)
    warn_or_raise((in_file(file.path, problem) for problem in library.problems), strict=strict)
    return library


def find(
    source: Input, *, include_deleted: bool = False, strict: bool = False
) -> Iterator[SigmaFile]:
    """Each Sigma file in a file or a folder. What cannot be looked into is a loss."""
    name, seen = finding.open_input(source, include_deleted=include_deleted)
    for entry, format in seen:
        path = finding.path_of(name, entry)
        if format:
            yield finding.sigma_file(entry, format, path, origins.origins_of(source))
        elif entry.role in ("container", "unopened"):
            warn_or_raise((in_file(path, problem) for problem in entry.problems), strict=strict)


def write(
    games: Writable,
    output: Output,
    format: str | None = None,
    *,
    strict: bool = False,
    jobs: int = 1,
    **options: Unpack[OutputOptions],
) -> Report:
    """Write a collection, any games, or a library. `format` overrides the extension."""
    export = Export(_format(output, format), _options(options), strict=strict, jobs=jobs)
    inputs = set(origins.origins_of(games) if isinstance(games, Library | Collection) else ())
    if isinstance(games, Library):
        export.libraries = [("", games)]
    elif isinstance(games, Collection):
        export.sources = [games._source()]
        export.strict |= games._strict
    else:
        each = origins.track_origins(checked([games] if isinstance(games, Game) else games), inputs)
        export.sources = [Source(batches=batches_of(uniquely_numbered(each)))]
    return _finish(export, output, inputs)


def dumps(
    games: Writable, format: str = "pgn", *, strict: bool = False, **options: Unpack[OutputOptions]
) -> str:
    """What `write` would write, as text."""
    if format_named(format) == "gc5":
        raise OptionError("gc5 is not text; give `write` a path or an io.BytesIO")
    stream = io.BytesIO()
    write(games, stream, format, strict=strict, **options)
    return stream.getvalue().decode(
        _options(options).encoding if format_named(format) == "pgn" else "utf-8"
    )


def convert(
    sources: Input | Iterable[Input],
    output: Output,
    format: str | None = None,
    *,
    include_deleted: bool = False,
    select: Filters | None = None,
    strict: bool = False,
    jobs: int = 1,
    progress: Progress | None = None,
    **options: Unpack[OutputOptions],
) -> Report:
    """The command's twin: everything that is found in `sources`, joined in order."""
    export = Export(_format(output, format), _options(options), strict=strict, jobs=jobs)
    if not isinstance(select, Mapping | None):
        raise OptionError(f"select takes filters such as {{'player': 'Tal'}}, not {select!r}")
    wanted = selection(**select or {})
    is_one = isinstance(sources, str | os.PathLike | bytes | bytearray | memoryview | SigmaFile)
    inputs: list[Input] = [sources] if is_one or hasattr(sources, "read") else list(sources)  # type: ignore[list-item,arg-type]
    loaded, export.elsewhere = _load_all(origins.without_sidecars(inputs), include_deleted)
    books = [each._picked(wanted) for _, each in loaded if isinstance(each, Collection)]
    if any(wanted) and not any(books):
        doubts = (p.message for book in books for p in losses(book.problems))
        said = "; ".join(["no game matches", *islice(doubts, 3)])
        raise SigmaError(said if books else "an opening library has no games to pick")
    export.sources, export.progress = [book._source() for book in books], progress
    if not any(wanted):
        export.libraries = [(name, each) for name, each in loaded if isinstance(each, Library)]
    return _finish(export, output, {path for each in inputs for path in origins.origins_of(each)})


def _the_one(source: Input, *, library: bool, include_deleted: bool) -> SigmaFile:
    found = finding.search(source, include_deleted=include_deleted)
    files = [file for file in found.files if file._reader.is_library == library]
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


def _load_all(
    inputs: Sequence[Input], include_deleted: bool
) -> tuple[list[tuple[str, Collection | Library]], list[Problem]]:
    """A file that cannot be read is a loss if another can, and else an error."""
    loaded, problems, errors = [], [], []
    for source in inputs:
        try:
            found = finding.search(source, include_deleted=include_deleted)
        except FormatError as error:
            errors.append(error)
            continue
        problems += found.problems
        for file in found.files:
            try:
                loaded.append((file.path, load(file, include_deleted=include_deleted)))
            except FormatError as error:
                errors.append(error)
    if not loaded:
        raise FormatError("; ".join(map(str, errors[:_MAX_WARNINGS])) or "there is no input")
    return loaded, [*problems, *(loss("unreadable", str(error)) for error in errors)]


def _format(output: Output, format: str | None) -> str:
    if isinstance(output, str) and output.endswith(("/", os.sep)):
        raise OptionError(f"{output}: is a folder; name a file in it, or use `migrate`")
    if format:
        return format_named(format)
    if not isinstance(output, str | os.PathLike):
        return "pgn"
    if not origins.as_path(output).suffix:
        raise OptionError(
            f"{os.fspath(output)}: no extension tells the format; add one, or name it"
        )
    return format_named(Path(output).suffix)


def _options(given: Mapping[str, object]) -> Options:
    if unknown := given.keys() - {field.name for field in fields(Options)}:
        raise OptionError(f"unknown option: {', '.join(sorted(unknown))}")
    return replace(Options(), **given)  # type: ignore[arg-type]


def _finish(export: Export, output: Output, inputs: set[Origin]) -> Report:
    outputs: tuple[Path, ...] = ()
    if hasattr(output, "write"):
        _to_stream(export, cast(BinaryIO, output))
    elif is_device(path := origins.as_path(output)):
        with path.open("ab") as stream:
            _to_stream(export, stream)
    else:
        path = Path(os.path.realpath(path)) if path.is_symlink() else path
        export.file_name = path.name
        with staged(path, lambda target: why_protected(target, inputs)) as staging:
            export.run(staging)
        outputs = tuple(path.parent / name for name in staging.names)
        if export.next_part and (stale := path.with_name(export.next_part)).exists():
            message = f"{stale}, and any part after it, is left from an earlier run"
            export.problems.append(warning("stale_parts", message))
    lost = losses(export.problems)
    if len(lost) > _MAX_WARNINGS:
        more = f"and {len(lost) - _MAX_WARNINGS:,} more losses: see the report's problems"
        lost[_MAX_WARNINGS:] = [loss("more", more)]
    warn_or_raise(lost, strict=False)
    return Report(export.games, export.positions, outputs, tuple(export.problems))


def _to_stream(export: Export, stream: BinaryIO) -> None:
    if isinstance(stream, io.TextIOBase):
        raise OptionError("give a path, or a file opened with 'wb'; `dumps` returns text")
    if not export.strict:
        export.run(Stream(stream))
        return
    with held_back(stream) as waiting:
        export.run(Stream(waiting))
