"""One export, from its sources to its destination, with the record of its problems."""

import codecs
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, fields
from functools import cached_property, partial
from itertools import chain
from pathlib import PurePath
from typing import Any, BinaryIO

from sigmaconv.exporters import exporter_for
from sigmaconv.exporters.base import Exporter, Options, Part
from sigmaconv.exporters.pgn.games import PgnExporter
from sigmaconv.model.errors import FormatError, OptionError
from sigmaconv.model.game import HEADER_TEXTS, Header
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
from sigmaconv.model.text import counted
from sigmaconv.pipeline.destination import Destination
from sigmaconv.pipeline.parts import Parts
from sigmaconv.pipeline.rendering import Rendered, Source, render_all

LIBRARY_FORMATS = ("pgn", "json")


@dataclass
class Export:
    """After `run`, it holds how much was written, and each problem with its file's name."""

    format: str
    options: Options
    sources: Sequence[Source] = ()
    libraries: Sequence[tuple[str, Library]] = ()
    elsewhere: Sequence[Problem] = ()
    """Problems of the inputs that belong to no source."""
    file_name: str | None = None
    strict: bool = False
    jobs: int = 1
    progress: Progress | None = None
    games: int = field(default=0, init=False)
    positions: int = field(default=0, init=False)
    problems: list[Problem] = field(default_factory=list, init=False)
    next_part: str | None = field(default=None, init=False)
    """If the output was split, what one more part would have been named."""
    _exporter: Exporter[Any] = field(init=False)
    _for_output: list[Problem] = field(default_factory=list, init=False)

    def run(self, destination: Destination) -> None:
        folder = f"{PurePath(self.file_name).stem}-diagrams" if self.file_name else None
        self._exporter = exporter_for(self.format)(self.options, folder)
        self._check_options()
        self._note("", *self.elsewhere)
        for source in self.sources:
            self._note(source.name, *source.problems)
        if self.libraries and not self.sources and self.format != "pgn":
            self._write_library(destination)
            return
        for source in self.sources:
            self._warn_of_dropped_header(source)
        with closing(render_all(self._exporter, self.sources, self.jobs, self.progress)) as games:
            self._write_parts(chain(games, self._libraries_as_games()), destination)
        if not self.games and not self.positions and (lost := losses(self.problems)):
            raise FormatError(f"{lost[0].message}; no game could be read")

    def _note(self, name: str, *problems: Problem) -> None:
        named = [in_file(name, problem) for problem in problems]
        if self.strict:
            warn_or_raise(named, strict=True)
        self.problems += named
        self._for_output += named if len(self.sources) > 1 else problems

    def _count(self, game: Rendered) -> None:
        _, source_name, counts, problems = game
        self.games += counts
        if problems:
            self._note(source_name, *problems)

    def _check_options(self) -> None:
        if not isinstance(self.jobs, int) or self.jobs < 1:
            raise OptionError(f"jobs must be 1 or more, not {self.jobs!r}")
        if self.options.split and not self.file_name:
            raise OptionError("split writes several files, so it needs a file's name")
        if self.options.split == "lichess" and self.format != "pgn":
            raise OptionError("lichess takes only PGN")
        for option in fields(Options):
            is_set = getattr(self.options, option.name) != option.default
            if is_set and option.name not in {"split", *self._exporter.understands}:
                message = f"--{option.name.replace('_', '-')} has no effect on {self.format}"
                self.problems.append(warning("unused_option", message))

    @cached_property
    def _header(self) -> Header:
        """The first that says anything: a single game has none."""
        return next((s.header for s in self.sources if s.header != Header()), Header())

    def _warn_of_dropped_header(self, source: Source) -> None:
        header, first = source.header, self._header
        kept, why = self._exporter.header_in_games, f"{self.format} has no place for it"
        if not kept:
            kept = tuple(n for n in HEADER_TEXTS if getattr(header, n) == getattr(first, n))
            why = f"{self.format} holds only the first collection's"
        elif any(problem.code == "empty" for problem in source.problems):
            kept, why = (), "there is no game to carry it"
        if dropped := [n for n in HEADER_TEXTS if getattr(header, n) and n not in kept]:
            said = [f"title {header.title!r}" if name == "title" else name for name in dropped]
            message = f"part of its header is left out ({', '.join(said)}): {why}"
            self._note(source.name, warning("header_dropped", message))

    def _write_parts(self, games: Iterator[Rendered], destination: Destination) -> None:
        parts = Parts(games, self._exporter, self.file_name, sum(s.size for s in self.sources))
        first, of_files = (self.sources or [Source()])[0], len(self._for_output)
        while parts.has_next() or not parts.number:
            del self._for_output[of_files:]
            pieces = parts.next_pieces(self._count)
            part = Part(
                header=self._header,
                source_format=first.format,
                number=parts.number,
                name_of=parts.name_of,
                has_next=parts.has_next,
                problems=self._for_output,
                report=partial(self._note, first.name if len(self.sources) == 1 else ""),
                add_picture=lambda name, text: destination.add(
                    f"{self._exporter.picture_folder}/{name}", text
                ),
            )
            with destination.open(partial(parts.name_of, parts.number)) as stream:
                self._write(stream, self._exporter.assemble(pieces, part))
        if self.options.split or parts.number > 1:
            self.next_part = parts.name_of(parts.number + 1)

    def _write(self, stream: BinaryIO, chunks: Iterable[str | bytes]) -> None:
        encoding = self.options.encoding if "encoding" in self._exporter.understands else "utf-8"
        encode = codecs.getincrementalencoder(encoding)().encode
        for chunk in chunks:
            stream.write(encode(chunk) if isinstance(chunk, str) else chunk)

    def _libraries_as_games(self) -> Iterator[Rendered]:
        for name, library in self.libraries:
            piece, problems = None, list(library.problems)
            if isinstance(self._exporter, PgnExporter):
                from sigmaconv.exporters.pgn.library import (
                    library_pgn,  # Games alone do not wait for it.
                )

                tags, moves = library_pgn(library, PurePath(name).name, self.options, problems)
                piece = self._exporter.entry(Header(), tags, moves, problems)
                self.positions += len(library.positions)
            else:
                message = f"an opening library cannot join games in {self.format}, and is left out"
                problems.append(loss("library_left_out", f"{message}; use PGN, or `migrate`"))
            yield piece, name, False, problems

    def _write_library(self, destination: Destination) -> None:
        from sigmaconv.formats.json.library import library_json

        (name, library), *others = self.libraries
        if self.format not in LIBRARY_FORMATS:
            raise FormatError(
                f"{name or 'this'} is an opening library, with lines and no games, so "
                f"{self.format} makes no sense for it; choose {' or '.join(LIBRARY_FORMATS)}"
            )
        if others:
            raise FormatError("JSON holds one opening library; use PGN, or `migrate`")
        self._note(name, *library.problems)
        if library.unreached:
            entries = counted(len(library.unreached), "entry", "entries")
            message = f"{entries} could not be reached from the start position; kept as they are"
            self.problems.append(in_file(name, warning("unreached", message)))
        self.positions = len(library.positions)
        with destination.open(lambda: self.file_name or "") as stream:
            self._write(stream, library_json(library, self._for_output))
