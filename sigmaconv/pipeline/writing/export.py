"""Writing contents to a destination, and the report of what was written and lost."""

import codecs
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, fields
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
from sigmaconv.model.problems import FileProblem, Problem, Progress, losses, warn_or_raise, warning
from sigmaconv.pipeline.writing.destination import Destination
from sigmaconv.pipeline.writing.joining import Joining
from sigmaconv.pipeline.writing.letters import with_letters
from sigmaconv.pipeline.writing.parts import Parts, reordered
from sigmaconv.pipeline.writing.rendering import Rendered, render_all


@dataclass(frozen=True)
class Report:
    """What `write` or `convert` wrote.

    Attributes:
        games: How many games were written.
        positions: How many positions of opening libraries were written.
        outputs: The files, and any folder of pictures; empty for a stream.
        problems: Every warning and loss. Each message starts with the name of its input file.
        dropped: How many games `unique=True` left out as spare copies.
        by_file: The same problems as pairs: the name of the input file, and the problem without it.
    """

    games: int
    positions: int
    outputs: tuple[Path, ...]
    problems: tuple[Problem, ...]
    dropped: int = 0
    by_file: tuple[FileProblem, ...] = field(default=(), repr=False, compare=False)


def export(
    inputs: Sequence[Contents],
    exporter: Exporter[Any],
    destination: Destination,
    *,
    elsewhere: Sequence[FileProblem] = (),
    remarks: Sequence[Problem] = (),
    order: Sequence[int] | None = None,
    strict: bool = False,
    jobs: int = 1,
    progress: Progress | None = None,
) -> Report:
    """Write `inputs` as one output.

    `elsewhere` has the problems that belong to none of them, and `remarks` those that are only for
    the user. `order` has the places of the games, counted through all inputs, if they are to be
    written in another order than they come.
    """
    collections = [each for each in inputs if not each.library]
    log = _Log(strict, names_files=len(collections) > 1)
    log.add_for_user(*_check_options(exporter, destination, jobs, bool(collections)), *remarks)
    log.add_named(elsewhere)
    for each in collections:
        log.add(each.name, *each.problems)
    if inputs and not collections and not exporter.joins_libraries:
        _write_library(inputs, exporter, destination, log)
    else:
        joining = Joining(collections, exporter, destination.file_name or "", bool(order))
        sources = _sources(collections, joining, exporter, log)
        with closing(render_all(exporter, collections, sources, jobs, progress)) as games:
            ordered = reordered(games, order) if order else games
            pieces = chain(ordered, _render_libraries(inputs, exporter, log))
            _write_parts(pieces, collections, joining, exporter, destination, log)
    problems = tuple(each.named for each in log.problems)
    if not log.games and not log.positions and (lost := losses(problems)):
        raise FormatError(f"{lost[0].message}; no game could be read")
    return Report(
        log.games, log.positions, destination.outputs(), problems, by_file=tuple(log.problems)
    )


class _Log:
    """The counts and the problems so far. If `strict`, the first loss raises."""

    def __init__(self, strict: bool, names_files: bool) -> None:
        self._strict, self._names_files = strict, names_files
        self.games = self.positions = 0
        self.problems: list[FileProblem] = []
        self.for_output: list[FileProblem] = []
        """The problems as an output holds them: with their file's name only if it joins several."""

    def add(self, name: str, *problems: Problem) -> None:
        self._tell([FileProblem(name, problem) for problem in problems])
        self.for_output += [FileProblem(name if self._names_files else "", p) for p in problems]

    def add_named(self, problems: Sequence[FileProblem]) -> None:
        """Add problems of files that are not in the output, which therefore names them."""
        self._tell(problems)
        self.for_output += problems

    def add_for_user(self, *problems: Problem) -> None:
        """Add problems of this run, which no output holds."""
        self._tell([FileProblem("", problem) for problem in problems])

    def _tell(self, problems: Sequence[FileProblem]) -> None:
        if self._strict:
            warn_or_raise((each.named for each in problems), strict=True)
        self.problems += problems

    def count(self, game: Rendered) -> None:
        _, name, is_counted, problems = game
        self.games += is_counted
        if problems:
            self.add(name, *problems)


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
            flag = option.name.replace("_", "-")
            yield warning("unused_option", f"--{flag} has no effect on {what}")


def _sources(
    collections: Sequence[Contents], joining: Joining, exporter: Exporter[Any], log: _Log
) -> list[Source]:
    """Return what the exporter must know of each collection, and log what there is to say."""
    sources, place = [], 0
    for each in collections:
        source = joining.source(each, place)
        log.add(each.name, *joining.dropped_header(each))
        if "comment_letters" in exporter.understands:
            source, remarks = with_letters(source, each, exporter.options.comment_letters)
            log.add(each.name, *remarks)
        sources.append(source)
        place += bool(each.size)
    return sources


def _render_libraries(
    inputs: Sequence[Contents], exporter: Exporter[Any], log: _Log
) -> Iterator[Rendered]:
    for each in inputs:
        if each.library:
            problems = list(each.problems)
            pieces = exporter.render_library(each.library, PurePath(each.name).name, problems)
            log.positions += len(each.library.positions) if pieces else 0
            log.add(each.name, *problems)
            yield from ((piece, each.name, False, ()) for piece in pieces)


def _write_parts(
    games: Iterator[Rendered],
    collections: Sequence[Contents],
    joining: Joining,
    exporter: Exporter[Any],
    destination: Destination,
    log: _Log,
) -> None:
    file_problem_count = len(log.for_output)
    parts = Parts(games, exporter, destination.file_name, sum(each.size for each in collections))
    first = collections[0] if collections else Contents()
    while parts.has_next() or not parts.number:
        # A part holds the files' problems, but only its own games', which come as it is written.
        del log.for_output[file_problem_count:]
        pieces = parts.next_pieces(log.count)
        part = Part(
            header=joining.header,
            arrangement=joining.arrangement,
            source_format=first.format.name,
            number=parts.number,
            count=parts.count,
            name_of=parts.name_of,
            has_next=parts.has_next,
            problems=log.for_output,
            report=partial(log.add, first.name if len(collections) == 1 else ""),
            add_picture=lambda name, text: destination.add(
                f"{exporter.picture_folder}/{name}", text
            ),
        )
        with destination.open(partial(parts.name_of, parts.number)) as stream:
            _write(stream, exporter.assemble(pieces, part), exporter)
    if exporter.options.split or parts.number > 1:
        stale = destination.outputs()[-1].with_name(parts.name_of(parts.number + 1))
        if stale.exists():
            message = f"{stale}, and any part after it, is left from an earlier run"
            log.add_for_user(warning("stale_parts", message))


def _write_library(
    inputs: Sequence[Contents], exporter: Exporter[Any], destination: Destination, log: _Log
) -> None:
    only, *others = inputs
    assert only.library
    if exporter.format not in LIBRARY_FORMATS:
        raise FormatError(
            f"{only.name or 'this'} is an opening library, with lines and no games, so "
            f"{exporter.format} makes no sense for it; choose {' or '.join(LIBRARY_FORMATS)}"
        )
    if others:
        raise FormatError(f"{exporter.format} holds one opening library; use PGN, or `migrate`")
    log.add(only.name, *only.problems)
    log.positions = len(only.library.positions)
    problems = [each.named for each in log.for_output]
    chunks = exporter.assemble_library(only.library, problems, partial(log.add, only.name))
    with destination.open(lambda: destination.file_name or "") as stream:
        _write(stream, chunks, exporter)


def _write(stream: BinaryIO, chunks: Iterable[str | bytes], exporter: Exporter[Any]) -> None:
    encoding = exporter.options.encoding if "encoding" in exporter.understands else "utf-8"
    encode = codecs.getincrementalencoder(encoding)().encode
    for chunk in chunks:
        stream.write(encode(chunk) if isinstance(chunk, str) else chunk)
