"""Writing contents to a destination, and the report of what was written and lost."""

import codecs
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, fields, replace
from functools import partial
from itertools import chain
from pathlib import Path, PurePath
from typing import Any, BinaryIO

from sigmaconv.exporters import LIBRARY_FORMATS
from sigmaconv.exporters.base import Exporter, Part, Source
from sigmaconv.exporters.options import Options
from sigmaconv.model.contents import Contents
from sigmaconv.model.errors import FormatError, OptionError
from sigmaconv.model.game import HEADER_TEXTS
from sigmaconv.model.library import Library
from sigmaconv.model.problems import (
    Problem,
    Progress,
    in_file,
    losses,
    seen_from,
    sentence,
    warning,
    with_option,
)
from sigmaconv.model.telling import warn_or_raise
from sigmaconv.pipeline.finding.samples import most_foreign
from sigmaconv.pipeline.picking.repeats import Repeats
from sigmaconv.pipeline.writing.destination import Destination
from sigmaconv.pipeline.writing.joining import Joining
from sigmaconv.pipeline.writing.letters import with_letters
from sigmaconv.pipeline.writing.parts import Parts, reordered
from sigmaconv.pipeline.writing.rendering import Observations, Rendered, render_all


@dataclass(frozen=True)
class Report:
    """What `write` or `convert` wrote.

    Attributes:
        games: How many games were written.
        positions: How many positions of opening libraries were written.
        outputs: The files, and any folder of pictures; empty for a stream.
        problems: Every warning and loss.
        dropped: How many games `unique=True` left out as spare copies.
        deleted: How many deleted games `convert` left out, which `include_deleted=True` adds.
        samples: A few names or titles with letters beyond ASCII, from the files for which
            `convert` was given no `source_encoding`. If they are garbled, give one.
        spellings: Those by which `convert` picked players, each with its games, the most first.
    """

    games: int
    positions: int
    outputs: tuple[Path, ...]
    problems: tuple[Problem, ...]
    dropped: int = 0
    deleted: int = 0
    samples: tuple[str, ...] = ()
    spellings: tuple[tuple[str, int], ...] = ()


def export(
    inputs: Sequence[Contents],
    exporter: Exporter[Any],
    destination: Destination,
    *,
    elsewhere: Sequence[Problem] = (),
    order: Sequence[int] | None = None,
    tell_repeats: bool = False,
    strict: bool = False,
    jobs: int = 1,
    progress: Progress | None = None,
) -> Report:
    """Write `inputs` as one output.

    `elsewhere` has the problems of files that are not among them. `order` has the places of the
    games, counted through all inputs, if they are to be written in another order than they come.
    """
    collections = [each for each in inputs if not each.library]
    remarks = list(_check_options(exporter, destination, jobs, bool(collections)))
    if strict:
        warn_or_raise(elsewhere, strict=True)
    log = _Log(strict)
    observed = Observations(Repeats() if tell_repeats and len(collections) > 1 else None)
    for each in collections:
        log.add(each.problems)
        observed.foreign_names += [each.header.title] if each.is_script_assumed else []
    if inputs and not collections and not exporter.joins_libraries:
        _write_library(inputs, exporter, destination, log, elsewhere)
    else:
        joining = Joining(collections, exporter, destination.file_name or "", bool(order))
        sources = _sources(collections, joining, exporter, log)
        with closing(render_all(exporter, collections, sources, observed, jobs, progress)) as games:
            ordered = reordered(games, order) if order else games
            pieces = chain(ordered, _render_libraries(inputs, exporter, log))
            parts = Parts(pieces, exporter, destination.file_name, sum(c.size for c in collections))
            _write_parts(parts, inputs, joining, exporter, destination, log, elsewhere)
        remarks += _stale_parts(parts, destination)
    remarks += observed.repeats.problems() if observed.repeats else []
    # A damaged disk's problems are those of each file on it, and are told once.
    problems = tuple(dict.fromkeys([*remarks, *elsewhere, *log.problems]))
    if not log.games and not log.positions and (lost := losses(problems)):
        raise FormatError(f"{sentence(lost[0])}; no game could be read")
    samples = tuple(most_foreign(observed.foreign_names))
    return Report(log.games, log.positions, destination.outputs(), problems, samples=samples)


class _Log:
    """The counts, and the problems of the inputs, so far. If `strict`, the first loss raises."""

    def __init__(self, strict: bool) -> None:
        self._strict = strict
        self.games = self.positions = 0
        self.problems: list[Problem] = []

    def add(self, problems: Sequence[Problem]) -> None:
        if self._strict:
            warn_or_raise(problems, strict=True)
        self.problems += problems

    def add_in(self, path: str, *problems: Problem) -> None:
        """Add problems that do not name their file yet."""
        self.add([in_file(path, problem) for problem in problems])

    def count(self, game: Rendered) -> None:
        self.games += game.is_counted
        if game.problems:
            self.add(game.problems)


def _for_output(problems: Iterable[Problem], inputs: Sequence[Contents]) -> list[Problem]:
    """Return `problems` as an output holds them. That of one input does not say where that lay."""
    if len(inputs) == 1 and inputs[0].name:
        problems = (seen_from(inputs[0].name, problem) for problem in problems)
    elif len(inputs) == 1:
        problems = (replace(problem, file=PurePath(problem.file).name) for problem in problems)
    return list(dict.fromkeys(problems))


def _check_options(
    exporter: Exporter[Any], destination: Destination, jobs: int, has_games: bool
) -> Iterator[Problem]:
    """Raise for options that contradict each other, and warn of each that has no effect."""
    options = exporter.options
    if not isinstance(jobs, int) or jobs < 1:
        raise OptionError(f"jobs must be 1 or more, not {jobs!r}")
    if options.split and not destination.file_name:
        raise OptionError("split writes several files, so it needs a file's name")
    if options.split == "lichess" and exporter.format != "pgn":
        raise OptionError("lichess takes only PGN")
    header_texts = (exporter.header_in_games or HEADER_TEXTS) if has_games else ()
    understood = {"split", *header_texts, *exporter.understands}
    for option in fields(Options):
        is_set = getattr(options, option.name) != option.default
        if is_set and option.name not in understood:
            is_header = option.name in HEADER_TEXTS
            what = "an opening library" if is_header and not has_games else exporter.format
            ignored = warning("unused_option", "an option was ignored")
            yield with_option(ignored, option.name, f"has no effect on {what}")


def _sources(
    collections: Sequence[Contents], joining: Joining, exporter: Exporter[Any], log: _Log
) -> list[Source]:
    """Return what the exporter must know of each collection, and log what there is to say."""
    sources, place = [], 0
    for each in collections:
        source = joining.source(each, place)
        log.add_in(each.name, *joining.dropped_header(each))
        if "comment_letters" in exporter.understands:
            source, remarks = with_letters(source, each, exporter.options.comment_letters)
            log.add_in(each.name, *remarks)
        sources.append(source)
        place += bool(each.size)
    return sources


def _render_libraries(
    inputs: Sequence[Contents], exporter: Exporter[Any], log: _Log
) -> Iterator[Rendered]:
    first_with: dict[Library, Contents] = {}
    for each in inputs:
        if each.library:
            log.add(each.problems)
            problems = list(each.problems)
            pieces = exporter.render_library(each.library, PurePath(each.name).name, problems)
            log.positions += len(each.library.positions) if pieces else 0
            log.add_in(each.name, *problems[len(each.problems) :])
            if pieces and (first := first_with.setdefault(each.library, each)) is not each:
                reason = f"is the same opening library as {first.name}, so its lines come twice"
                log.add_in(each.name, warning("repeated", reason))
            yield from (Rendered(piece, False, ()) for piece in pieces)


def _write_parts(
    parts: Parts,
    inputs: Sequence[Contents],
    joining: Joining,
    exporter: Exporter[Any],
    destination: Destination,
    log: _Log,
    elsewhere: Sequence[Problem],
) -> None:
    of_files = log.problems[:]
    first = next((each for each in inputs if not each.library), Contents())

    def problems_from(start: int) -> list[Problem]:
        """A part holds the files' problems, but only its own games'."""
        return _for_output([*of_files, *log.problems[start:]], inputs)

    while parts.has_next() or not parts.number:
        pieces = parts.next_pieces(log.count)
        part = Part(
            header=joining.header,
            arrangement=joining.arrangement,
            source_format=first.format.name,
            is_joined=len(inputs) > 1,
            number=parts.number,
            count=parts.count,
            name_of=parts.name_of,
            has_next=parts.has_next,
            problems=partial(problems_from, len(log.problems)),
            elsewhere=elsewhere,
            report=partial(log.add_in, first.name if len(inputs) == 1 else ""),
            add_picture=lambda name, text: destination.add(
                f"{exporter.picture_folder}/{name}", text
            ),
        )
        with destination.open(partial(parts.name_of, parts.number)) as stream:
            _write(stream, exporter.assemble(pieces, part), exporter)


def _stale_parts(parts: Parts, destination: Destination) -> Iterator[Problem]:
    for ours in destination.outputs()[-1:]:
        for stale in filter(os.path.lexists, map(ours.with_name, parts.names_of_other_runs())):
            message = f"{stale}, and any part after it, is left from an earlier run"
            yield warning("stale_parts", message)


def _write_library(
    inputs: Sequence[Contents],
    exporter: Exporter[Any],
    destination: Destination,
    log: _Log,
    elsewhere: Sequence[Problem],
) -> None:
    only, *others = inputs
    assert only.library
    if exporter.format not in LIBRARY_FORMATS:
        raise FormatError(
            f"{only.name or 'this'} is an opening library, with lines and no games, so "
            f"{exporter.format} makes no sense for it; choose {' or '.join(LIBRARY_FORMATS)}"
        )
    if others:
        raise FormatError(f"{exporter.format} holds one opening library; use PGN, or a migration")
    log.add(only.problems)
    log.positions = len(only.library.positions)
    problems = [*elsewhere, *_for_output(log.problems, inputs)]
    chunks = exporter.assemble_library(only.library, problems, partial(log.add_in, only.name))
    with destination.open(lambda: destination.file_name or "") as stream:
        _write(stream, chunks, exporter)


def _write(stream: BinaryIO, chunks: Iterable[str | bytes], exporter: Exporter[Any]) -> None:
    encoding = exporter.options.encoding if "encoding" in exporter.understands else "utf-8"
    encode = codecs.getincrementalencoder(encoding)().encode
    for chunk in chunks:
        stream.write(encode(chunk) if isinstance(chunk, str) else chunk)
