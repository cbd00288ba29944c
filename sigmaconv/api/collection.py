"""`Collection`: the lazy sequence of games that users hold."""

from __future__ import annotations

import copy
import operator
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from numbers import Integral
from typing import TYPE_CHECKING, Literal, Unpack, overload

from sigmaconv.api.checking import checked, checked_header
from sigmaconv.formats.common.records import Contents, Decoded
from sigmaconv.model.errors import NoSuchIndexError, OptionError, SigmaError
from sigmaconv.model.game import Game, Header, uniquely_numbered
from sigmaconv.model.problems import Problem, in_file, loss, warn_or_raise
from sigmaconv.model.text import counted
from sigmaconv.pipeline.inputs import Origin, mark, track_origins
from sigmaconv.pipeline.rendering import Source
from sigmaconv.pipeline.select import Filters, Selection, Test, selection

if TYPE_CHECKING:
    import pandas

_SHOWN_IN_NOTEBOOKS = 30


class Collection(Sequence[Game]):
    """Games in the book's order. One that comes from a file is decoded when it is asked for."""

    def __init__(
        self,
        games: Iterable[Game] = (),
        *,
        title: str = "",
        author: str = "",
        description: str = "",
        publishing: bool = False,
    ) -> None:
        header = checked_header(Header(title, author, description, publishing))
        self._origins: set[Origin] = set()
        decoded = Decoded(uniquely_numbered(track_origins(checked(games), self._origins)))
        self._contents = Contents("json", decoded, header)
        self._indices: Sequence[int] = range(len(self._contents.games))
        self._name = ""
        self._strict = False

    @property
    def title(self) -> str:
        return self._contents.header.title

    @property
    def author(self) -> str:
        return self._contents.header.author

    @property
    def description(self) -> str:
        return self._contents.header.description

    @property
    def publishing(self) -> bool:
        """Whether Sigma laid the collection out as a book."""
        return self._contents.header.publishing

    @property
    def format(self) -> str:
        """What it was read from, such as `gc5`."""
        return self._contents.format

    @property
    def problems(self) -> tuple[Problem, ...]:
        """Those of the file. Each game has its own."""
        return tuple(self._contents.problems)

    def __len__(self) -> int:
        return len(self._indices)

    @overload
    def __getitem__(self, index: int) -> Game: ...

    @overload
    def __getitem__(self, index: slice) -> Collection: ...

    def __getitem__(self, index: int | slice) -> Game | Collection:
        if isinstance(index, slice):
            return self._of(self._indices[index])
        if not -len(self) <= operator.index(index) < len(self):
            raise NoSuchIndexError(f"no index {index} among {counted(len(self), 'game')}")
        return next(iter(self._of([self._indices[index]])))

    def __iter__(self) -> Iterator[Game]:
        for game in self._games():
            if game.problems:
                warn_or_raise((in_file(self._name, p) for p in game.problems), strict=self._strict)
            yield mark(game, self._origins)

    def __reversed__(self) -> Iterator[Game]:
        return iter(self[::-1])

    def __eq__(self, other: object) -> bool:
        """The same header and games, whatever the format and the problems."""
        if not isinstance(other, Collection):
            return NotImplemented
        alike = self._contents.header == other._contents.header and len(self) == len(other)
        return alike and all(map(operator.eq, self._games(), other._games()))

    def select(self, **filters: Unpack[Filters]) -> Collection:
        """The games that pass every filter given. They keep their numbers.

        The filters are `games="1-5,9"`, `player`, `event` (or site), `result`, `eco="B20-B99"`,
        `years="1990-1999"`, `text` (headings and comments) and `position` (a FEN).
        """
        book = self._picked(selection(**filters))
        warn_or_raise(book.problems[len(self.problems) :], strict=self._strict)
        return book

    def to_dataframe(
        self,
        rows: Literal["games", "moves"] = "games",
        *,
        max_ply: int | None = None,
        fen: bool = False,
    ) -> pandas.DataFrame:
        """A row for each game or for each ply. `max_ply` and `fen` go with `"moves"`."""
        if rows not in ("games", "moves"):
            raise OptionError(f"rows must be 'games' or 'moves', not {rows!r}")
        is_count = max_ply is None or (isinstance(max_ply, Integral) and max_ply >= 0)
        if (rows == "games" and (fen or max_ply is not None)) or not is_count:
            raise OptionError("max_ply (a whole number) and fen go with to_dataframe('moves')")
        try:
            from sigmaconv.api import tables
        except ModuleNotFoundError as error:
            raise SigmaError("to_dataframe needs pandas: run `pip install pandas`") from error
        if rows == "games":
            return tables.games_table(self)
        return tables.moves_table(self, max_ply, fen)

    def __repr__(self) -> str:
        title = f" {self.title!r}" if self.title else ""
        problems = f", {counted(len(self.problems), 'problem')}" if self.problems else ""
        return f"<Collection{title}: {counted(len(self), 'game')}{problems}>"

    def _repr_html_(self) -> str:
        from sigmaconv.exporters.book.notebook import contents_page

        first = list(self[:_SHOWN_IN_NOTEBOOKS]._games())
        return contents_page(self._contents.header, first, len(self))

    # The rest is for the layers above, which report problems in their own way.

    @classmethod
    def _opened(
        cls, contents: Contents, name: str, origins: Iterable[Origin], strict: bool
    ) -> Collection:
        book = cls()
        book._origins = set(origins)
        book._contents, book._name, book._strict = contents, name, strict
        book._indices = range(len(contents.games))
        return book

    def _source(self) -> Source:
        header, batches = self._contents.header, self._contents.games.batches(self._indices)
        return Source(self._name, header, self.format, self.problems, len(self), batches)

    def _decoded(self) -> Collection:
        """The same, in memory, for going through more than once."""
        contents = replace(self._contents, games=Decoded(self._games()))
        return self._opened(contents, self._name, self._origins, self._strict)

    def _games(self) -> Iterator[Game]:
        return (game for batch in self._source().batches for game in batch.decode())

    def _of(self, indices: Sequence[int]) -> Collection:
        part = copy.copy(self)
        part._indices = indices
        return part

    def _picked(self, wanted: Selection) -> Collection:
        book, source = self, self._contents.games
        if wanted.on_number:
            book = book._of([i for i in book._indices if wanted.on_number(source.number(i))])
        if wanted.on_tags:
            book = book._passing(wanted.on_tags, map(source.tags, book._indices))
        if wanted.on_content:
            book = book._passing(wanted.on_content, book._games())
        return book

    def _passing(self, tests: Sequence[Test], games: Iterable[Game]) -> Collection:
        passed, in_doubt = [], []
        for index, game in zip(self._indices, games, strict=True):
            if all(test(game) for test in tests):
                passed.append(index)
            elif game.status in ("partial", "lost"):
                in_doubt.append(game.number)
        book = self._of(passed)
        if in_doubt:
            damaged = f"{counted(len(in_doubt), 'damaged game')}, first game {in_doubt[0]},"
            problem = loss("not_picked", f"{damaged} might have matched, if whole")
            book._contents = replace(self._contents, problems=(*self.problems, problem))
        return book


def _game_page(game: Game) -> str:
    from sigmaconv.exporters.book.notebook import game_page  # Jinja2 is slow to import.

    return game_page(game)


Game._draw_page = _game_page
