"""`Collection`: the lazy sequence of games that users hold."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Iterator, Sequence
from numbers import Integral
from typing import TYPE_CHECKING, Literal, Unpack, overload

from sigmaconv.api.checking import checked, checked_header
from sigmaconv.model.contents import Contents, Decoded, Origin
from sigmaconv.model.errors import NoSuchIndexError, OptionError, SigmaError
from sigmaconv.model.game import Game, Header, uniquely_numbered
from sigmaconv.model.problems import Problem, in_file, warn_or_raise
from sigmaconv.model.text import counted
from sigmaconv.pipeline.filters import Filters, selection
from sigmaconv.pipeline.inputs import mark_origins, track_origins
from sigmaconv.pipeline.select import pick

if TYPE_CHECKING:
    import pandas

_SHOWN_IN_NOTEBOOKS = 30


class Collection(Sequence[Game]):
    """A sequence of games in the book's order, with a title, an author and a description.

    `read` returns one, whose games are decoded when they are asked for; a loop is far faster than
    indexing each. A slice is a collection too. There is nothing to close.

    Args:
        games: Any games. Those that you made or changed are checked, and raise `FormatError`.
        title, author, description: Its own text.
        publishing: Whether Sigma lays it out as a book.

    >>> book = sigmaconv.read("samples/tutorial.gc5")
    >>> sigmaconv.Collection(book[:2], title="Mine")
    <Collection 'Mine': 2 games>
    """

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
        origins: set[Origin] = set()
        decoded = Decoded(uniquely_numbered(track_origins(checked(games), origins)))
        self._contents = Contents("json", decoded, header, origins=origins)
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
        """The problems of the file as a whole. Each game has its own."""
        return tuple(self._contents.problems)

    def __len__(self) -> int:
        return self._contents.size

    @overload
    def __getitem__(self, index: int) -> Game: ...

    @overload
    def __getitem__(self, index: slice) -> Collection: ...

    def __getitem__(self, index: int | slice) -> Game | Collection:
        if isinstance(index, slice):
            part = self._contents.only(self._contents.indices[index])
            return collection_of(part, strict=self._strict)
        if not -len(self) <= operator.index(index) < len(self):
            raise NoSuchIndexError(f"no index {index} among {counted(len(self), 'game')}")
        return next(iter(self[index : index + 1 or None]))

    def __iter__(self) -> Iterator[Game]:
        name, origins = self._contents.name, self._contents.origins
        for game in self._contents.games():
            if game.problems:
                warn_or_raise((in_file(name, p) for p in game.problems), strict=self._strict)
            yield mark_origins(game, origins)

    def __reversed__(self) -> Iterator[Game]:
        return iter(self[::-1])

    def __eq__(self, other: object) -> bool:
        """The same header and games, whatever the format and the problems."""
        if not isinstance(other, Collection):
            return NotImplemented
        alike = self._contents.header == other._contents.header and len(self) == len(other)
        return alike and all(map(operator.eq, self._contents.games(), other._contents.games()))

    def select(self, **filters: Unpack[Filters]) -> Collection:
        """Return the games that pass every filter given, as a collection. They keep their numbers.

        Text is compared without regard to case or accents.

        Args:
            games: Their numbers, as in `"1-5,9"`, or a number, a range or a list.
            player: Part of White's or Black's name.
            event: Part of the event or the site.
            result: `"1-0"`, `"0-1"`, `"1/2-1/2"` or `"*"`.
            eco: Opening codes, as in `"B20-B99,C4"`.
            years: As in `"1990-1999"`, or a number, a range or a list.
            text: Part of a heading or a comment.
            position: A FEN or a `chess.Board` that the game reaches.

        Raises:
            OptionError: A filter is unknown, or its value makes no sense.

        >>> len(sigmaconv.read("samples/tutorial.gc5").select(player="morphy", years=1858))
        1
        """
        book = collection_of(pick(self._contents, selection(**filters)), strict=self._strict)
        warn_or_raise(book.problems[len(self.problems) :], strict=self._strict)
        return book

    def to_dataframe(
        self,
        rows: Literal["games", "moves"] = "games",
        *,
        max_ply: int | None = None,
        fen: bool = False,
    ) -> pandas.DataFrame:
        """Return a pandas table. docs/library.md lists its columns.

        Args:
            rows: `"games"` for a row a game, `"moves"` for a row a half-move.
            max_ply: With `"moves"`, take only so many of each game.
            fen: With `"moves"`, add the position after each; this is slow.

        Raises:
            SigmaError: pandas is not installed.
        """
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

        first = list(self._contents.first(_SHOWN_IN_NOTEBOOKS).games())
        return contents_page(self._contents.header, first, len(self))


def collection_of(contents: Contents, *, strict: bool) -> Collection:
    """The public face of `contents`. If `strict`, reading a game with a loss raises."""
    book = Collection.__new__(Collection)
    book._contents, book._strict = contents, strict
    return book
