"""Writing contents to a destination, and the report of what was written and lost."""

import codecs
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, fields, replace
from functools import partial
from itertools import chain
from pathlib import Path, PurePath
from typing import Any, BinaryIO

from sigmaconv.exporters import LIBRARY_FORMATS
from sigmaconv.exporters.base import CollectionFacts, Exporter, Part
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
    run = _Export(inputs, exporter, destination, elsewhere, strict)
    collections = [each for each in inputs if not each.library]
    remarks = list(_check_options(exporter, destination, jobs, bool(collections)))
    if strict:
        warn_or_raise(elsewhere, strict=True)
    observed = Observations(Repeats() if tell_repeats and len(collections) > 1 else None)
    for each in collections:
        run.log(each.problems)
        observed.foreign_names += [each.header.title] if each.is_script_assumed else []
    if inputs and not collections and not exporter.joins_libraries:
        run.write_library()
    else:
        joining = Joining(collections, exporter, destination.file_name or "", bool(order))
        sources = run.sources(collections, joining)
        with closing(render_all(exporter, collections, sources, observed, jobs, progress)) as games:
            pieces = chain(reordered(games, order) if order else games, run.render_libraries())
            parts = Parts(pieces, exporter, destination.file_name, sum(c.size for c in collections))
            run.write_parts(parts, joining)
        remarks += _stale_parts(parts, destination)
    remarks += observed.repeats.problems() if observed.repeats else []
    # A damaged disk's problems are those of each file on it, and are told once.
    problems = tuple(dict.fromkeys([*remarks, *elsewhere, *run.problems]))
    if not run.games and not run.positions and (lost := losses(problems)):
        raise FormatError(f"{sentence(lost[0])}; no game could be read")
    samples = tuple(most_foreign(observed.foreign_names))
    return Report(run.games, run.positions, destination.outputs(), problems, samples=samples)


@dataclass
class _Export:
    """One export under way: its steps, and its counts and the problems of its inputs so far."""

    inputs: Sequence[Contents]
    exporter: Exporter[Any]
    destination: Destination
    elsewhere: Sequence[Problem]
    strict: bool
    games: int = 0
    positions: int = 0
    problems: list[Problem] = field(default_factory=list)

    def log(self, problems: Sequence[Problem]) -> None:
        """Add problems. If `strict`, the first loss raises."""
        if self.strict:
            warn_or_raise(problems, strict=True)
        self.problems += problems

    def log_in(self, path: str, *problems: Problem) -> None:
        """Add problems that do not name their file yet."""
        self.log([in_file(path, problem) for problem in problems])

    def count(self, game: Rendered) -> None:
        self.games += game.is_counted
        if game.problems:
            self.log(game.problems)

    def sources(self, collections: Sequence[Contents], joining: Joining) -> list[CollectionFacts]:
        """Return what the exporter must know of each collection, and log what there is to say."""
        sources, place = [], 0
        for each in collections:
            source = joining.source(each, place)
            self.log_in(each.name, *joining.dropped_header(each))
            if "comment_letters" in self.exporter.understands:
                source, remarks = with_letters(source, each, self.exporter.options.comment_letters)
                self.log_in(each.name, *remarks)
            sources.append(source)
            place += bool(each.size)
        return sources

    def render_libraries(self) -> Iterator[Rendered]:
        first_with: dict[Library, Contents] = {}
        for each in self.inputs:
            if library := each.library:
                self.log(each.problems)
                problems = list(each.problems)
                pieces = self.exporter.render_library(library, PurePath(each.name).name, problems)
                self.positions += len(library.positions) if pieces else 0
                self.log_in(each.name, *problems[len(each.problems) :])
                if pieces and (first := first_with.setdefault(library, each)) is not each:
                    reason = f"is the same opening library as {first.name}, so its lines come twice"
                    self.log_in(each.name, warning("repeated", reason))
                yield from (Rendered(piece, False, ()) for piece in pieces)

    def write_parts(self, parts: Parts, joining: Joining) -> None:
        of_files, pictures = self.problems[:], self.exporter.picture_folder
        first = next((each for each in self.inputs if not each.library), Contents())

        def problems_from(start: int) -> list[Problem]:
            """Return those of a part: the files' problems, but only its own games'."""
            return _for_output([*of_files, *self.problems[start:]], self.inputs)

        while parts.has_next() or not parts.number:
            pieces = parts.next_pieces(self.count)
            part = Part(
                header=joining.header,
                arrangement=joining.arrangement,
                source_format=first.format.name,
                is_joined=len(self.inputs) > 1,
                number=parts.number,
                count=parts.count,
                name_of=parts.name_of,
                has_next=parts.has_next,
                problems=partial(problems_from, len(self.problems)),
                elsewhere=self.elsewhere,
                report=partial(self.log_in, first.name if len(self.inputs) == 1 else ""),
                add_picture=lambda name, text: self.destination.add(f"{pictures}/{name}", text),
            )
            with self.destination.open(partial(parts.name_of, parts.number)) as stream:
                _write(stream, self.exporter.assemble(pieces, part), self.exporter)

    def write_library(self) -> None:
        (only, *others), format = self.inputs, self.exporter.format
        assert only.library
        if format not in LIBRARY_FORMATS:
            raise FormatError(
                f"{only.name or 'this'} is an opening library, with lines and no games, so "
                f"{format} makes no sense for it; choose {' or '.join(LIBRARY_FORMATS)}"
            )
        if others:
            raise FormatError(f"{format} holds one opening library; use PGN, or a migration")
        self.log(only.problems)
        self.positions = len(only.library.positions)
        problems = [*self.elsewhere, *_for_output(self.problems, self.inputs)]
        report = partial(self.log_in, only.name)
        chunks = self.exporter.assemble_library(only.library, problems, report)
        with self.destination.open(lambda: self.destination.file_name or "") as stream:
            _write(stream, chunks, self.exporter)


def _for_output(problems: Iterable[Problem], inputs: Sequence[Contents]) -> list[Problem]:
    """Return `problems` as an output holds them: without the path of the input, if it is alone."""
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


def _stale_parts(parts: Parts, destination: Destination) -> Iterator[Problem]:
    for ours in destination.outputs()[-1:]:
        for stale in filter(os.path.lexists, map(ours.with_name, parts.names_of_other_runs())):
            message = f"{stale}, and any part after it, is left from an earlier run"
            yield warning("stale_parts", message)


def _write(stream: BinaryIO, chunks: Iterable[str | bytes], exporter: Exporter[Any]) -> None:
    encoding = exporter.options.encoding if "encoding" in exporter.understands else "utf-8"
    encode = codecs.getincrementalencoder(encoding)().encode
    for chunk in chunks:
        stream.write(encode(chunk) if isinstance(chunk, str) else chunk)
