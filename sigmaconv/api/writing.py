"""The functions that write PGN, JSON, books and collections."""

import io
import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import fields, replace
from functools import partial
from inspect import signature
from pathlib import Path
from typing import Unpack

from sigmaconv.api.checking import checked
from sigmaconv.api.collection import Collection
from sigmaconv.api.keywords import showing_keywords_of
from sigmaconv.api.reading import by_catalogue
from sigmaconv.exporters import BINARY_FORMATS, exporter_for, format_named
from sigmaconv.exporters.options import Options, OutputOptions
from sigmaconv.model.checked import Origin
from sigmaconv.model.contents import Contents, OnePass
from sigmaconv.model.errors import OptionError
from sigmaconv.model.game import Game, uniquely_numbered
from sigmaconv.model.library import Library
from sigmaconv.model.problems import Progress, SearchProgress
from sigmaconv.model.telling import warn_or_raise
from sigmaconv.model.text import did_you_mean, texts_in
from sigmaconv.pipeline.finding.exclusions import Exclusions
from sigmaconv.pipeline.finding.find import Input
from sigmaconv.pipeline.finding.inputs import as_inputs, as_path, origins_of, track_origins
from sigmaconv.pipeline.finding.read import MAC_ROMAN, deleted_games, read_inputs
from sigmaconv.pipeline.finding.scripts import SourceEncoding
from sigmaconv.pipeline.picking.filters import Filters, selection
from sigmaconv.pipeline.picking.select import other_spellings, picked_spellings
from sigmaconv.pipeline.picking.select import select as select_games
from sigmaconv.pipeline.picking.sort import sort_fields, sort_order
from sigmaconv.pipeline.picking.unique import unique as unique_games
from sigmaconv.pipeline.writing.destination import Output, opened
from sigmaconv.pipeline.writing.export import Report, export
from sigmaconv.pipeline.writing.guard import why_protected

Writable = Collection | Library | Game | Iterable[Game]


@showing_keywords_of(Options)
def write(
    games: Writable,
    output: Output,
    format: str | None = None,
    *,
    strict: bool = False,
    jobs: int = 1,
    **options: Unpack[OutputOptions],
) -> Report:
    """Write games or an opening library to a file, which appears whole or not at all.

    Args:
        games: A `Collection`, a `Game`, any iterable of games, or a `Library`.
        output: A path, or a file opened with `"wb"`.
        format: `"pgn"`, `"json"`, `"jsonl"`, `"md"`, `"html"`, `"pdf"`, `"gc5"` or, for a
            library, `"polyglot"`. By default the path's extension tells, and an open file gets PGN.
        strict: At the first loss, raise `LossError` and write nothing.
        jobs: How many processes share a large collection.
        encoding: That of PGN; `"utf-8"` by default.
        wrap: Wrap PGN's comments at 79 columns.
        split: Write parts of so many games, or with `"lichess"`, parts that each fit a study.
        diagrams: Markdown's boards, as `"pictures"` or as `"text"`.
        notation: The moves in a book: `"short"`, `"long"` or `"figurine"`.
        piece_letters: Those of a book, for king, queen, rook, bishop and knight, as in `"KDTLS"`.
        flip: Show the boards of a book from Black's side.
        variations: Add the side lines that comments hold as text to PGN, as variations.
        comment_letters: The piece letters that the author used in those, as in `"KDTLS"`.
            By default, those of Sigma's languages in which the most moves are legal.
        title, author: Those of the output, in place of the collections' own.
        add_diagrams: Draw more boards in a book: `"final"` positions, or at all `"comments"`.
        paper: That of a PDF, `"a4"` or `"letter"`.
        worksheet: Make a PDF of exercises, with their solutions at the back.

    Returns:
        A `Report` of what was written, and of each problem.

    Raises:
        OptionError: An argument makes no sense.
        FormatError: A game that you made or changed is not valid, or the format cannot hold it.
        SigmaError: The output would replace an original.

    >>> sigmaconv.write(sigmaconv.read("samples/tutorial.gc5")[:3], "three.pgn").games
    3
    """
    format, settings = _format(output, format), _options(options, write)
    origins: set[Origin] = set()
    if isinstance(games, Collection):
        contents, strict = games._contents, strict or games._strict
        origins.update(contents.origins)
    elif isinstance(games, Library):
        contents = Contents.of_library(games)
        origins.update(origins_of(games))
    else:
        each = track_origins(checked([games] if isinstance(games, Game) else games), origins)
        contents = Contents(source=OnePass(uniquely_numbered(each)))
    with opened(output, partial(why_protected, inputs=origins), strict=strict) as destination:
        exporter = exporter_for(format)(settings, destination.file_name)
        report = export([contents], exporter, destination, strict=strict, jobs=jobs)
    warn_or_raise(report.problems, strict=False)
    return report


@showing_keywords_of(Options)
def dumps(
    games: Writable, format: str = "pgn", *, strict: bool = False, **options: Unpack[OutputOptions]
) -> str:
    """Return as text what `write` would write. The arguments and the errors are those of `write`.

    >>> sigmaconv.dumps(sigmaconv.read("samples/tutorial.gc5")[1]).splitlines()[0]
    '[Event "Reading the Moves"]'
    """
    if format_named(format) in BINARY_FORMATS:
        raise OptionError(f"{format} is not text; give `write` a path or an io.BytesIO")
    stream = io.BytesIO()
    write(games, stream, format, strict=strict, **options)
    encoding = _options(options, dumps).encoding if format_named(format) == "pgn" else "utf-8"
    return stream.getvalue().decode(encoding)


@showing_keywords_of(Options)
def convert(
    sources: Input | Iterable[Input],
    output: Output,
    format: str | None = None,
    *,
    include_deleted: bool = False,
    source_encoding: SourceEncoding = MAC_ROMAN,
    select: Filters | None = None,
    played: bool = False,
    exclude: str | Iterable[str] = (),
    unique: bool = False,
    sort: str | Iterable[str] | None = None,
    strict: bool = False,
    jobs: int = 1,
    progress: Progress | None = None,
    search_progress: SearchProgress | None = None,
    **options: Unpack[OutputOptions],
) -> Report:
    """Find every Sigma file in `sources`, and write them as one output, as the command does.

    Args:
        sources: Files or folders: each a path, bytes, a file opened with `"rb"`, or a `SigmaFile`.
        output, format, strict, jobs, options: As for `write`.
        include_deleted: Add the deleted games that still lie in the files.
        source_encoding: The codec of the text in the files, such as `"mac_cyrillic"`. Or a mapping
            to a codec from the name or path of a file, or from `"*"` for all others.
        select: The filters of `Collection.select`, as in `{"player": "Tal"}`.
        played: Leave out pages of text and opening libraries, as the filter of that name does.
        exclude: The names of files and folders to pass over; `*` stands for any letters.
        unique: Drop the spare copies among all the games, as `Collection.unique` does.
        sort: The keys of `Collection.sorted`, as a list or as in `"date,white"`.
        progress: Is called now and then with the games done, and how many there are.
        search_progress: Is called before that with the files seen, and the path of the last.
            While a folder is still being listed, the number is 0.

    Returns:
        A `Report`. A file that cannot be read is a loss in it, if another can be.

    Raises:
        FormatError: Nothing could be read.
        SigmaError: No game passes the filters, or as for `write`.

    >>> sigmaconv.convert("samples", "morphy.html", select={"player": "Morphy"}).games
    1
    """
    format, settings = _format(output, format), _options(options, convert)
    if not isinstance(select, Mapping | None):
        raise OptionError(f"select takes filters such as {{'player': 'Tal'}}, not {select!r}")
    filters: Filters = {"played": played}
    filters.update(select or {})
    wanted = selection(**filters)
    sort_by = None if sort is None else sort_fields(sort)
    exclusions = Exclusions(texts_in(exclude, "exclude"))
    inputs: list[Input] = as_inputs(sources)
    exporter_class = exporter_for(format)  # Before any work, as its extra may not be installed.
    origins = {origin for each in inputs for origin in origins_of(each)}

    contents, elsewhere = read_inputs(
        [by_catalogue(each, include_deleted=include_deleted) for each in inputs],
        exclusions=exclusions,
        include_deleted=include_deleted,
        source_encoding=source_encoding,
        progress=search_progress,
    )
    selected = select_games(contents, wanted)
    with opened(output, partial(why_protected, inputs=origins), strict=strict) as destination:
        kept, dropped = unique_games(selected, progress) if unique else (selected, 0)
        exporter = exporter_class(settings, destination.file_name)
        report = export(
            kept,
            exporter,
            destination,
            elsewhere=elsewhere,
            tell_repeats=not unique,
            order=sort_order(kept, sort_by) if sort_by else None,
            strict=strict,
            jobs=jobs,
            progress=progress,
        )
    warn_or_raise(report.problems, strict=False)
    return replace(
        report,
        problems=(*exclusions.unused(), *other_spellings(wanted), *report.problems),
        dropped=dropped,
        spellings=picked_spellings(kept, wanted),
        deleted=0 if include_deleted else sum(len(deleted_games(each)) for each in contents),
    )


def _format(output: Output, format: str | None) -> str:
    if isinstance(output, str) and output.endswith(("/", os.sep)):
        raise OptionError(f"{output}: is a folder; name a file in it, or migrate to it")
    if format:
        return format_named(format)
    if not isinstance(output, str | os.PathLike):
        return "pgn"
    if not as_path(output).suffix:
        raise OptionError(
            f"{os.fspath(output)}: no extension tells the format; add one, or name it"
        )
    return format_named(Path(output).suffix)


def _options(given: Mapping[str, object], function: Callable[..., object]) -> Options:
    for name in sorted(given.keys() - {field.name for field in fields(Options)}):
        if name in Filters.__annotations__:
            ways = f"book.select({name}=...), or convert(..., select={{{name!r}: ...}})"
            raise OptionError(f"unknown option: {name}; it is a filter, as in {ways}")
        known = {*signature(function).parameters, *Filters.__annotations__} - {"options", "played"}
        raise OptionError(f"unknown option: {name}{did_you_mean(name, sorted(known))}")
    return replace(Options(), **given)  # type: ignore[arg-type]
