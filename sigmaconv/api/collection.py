"""`Collection`: the lazy sequence of games that users hold."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from numbers import Integral
from typing import TYPE_CHECKING, Literal, SupportsIndex, Unpack, overload

from sigmaconv.api.checking import checked, checked_header
from sigmaconv.api.indexing import position, positions, positions_in_table
from sigmaconv.api.keywords import showing_keywords_of
from sigmaconv.model.checked import Origin
from sigmaconv.model.contents import Contents, Decoded, with_progress
from sigmaconv.model.errors import OptionError, SigmaError
from sigmaconv.model.formats import JSON
from sigmaconv.model.game import Game, Header, uniquely_numbered
from sigmaconv.model.problems import Problem, Progress, losses
from sigmaconv.model.telling import warn_or_raise
from sigmaconv.model.text import counted
from sigmaconv.pipeline.finding.inputs import track_origins
from sigmaconv.pipeline.picking.filters import Filters, selection
from sigmaconv.pipeline.picking.players import count_players
from sigmaconv.pipeline.picking.select import pick
from sigmaconv.pipeline.picking.sort import sort_fields, sort_order
from sigmaconv.pipeline.picking.unique import join, unique

if TYPE_CHECKING:
    import pandas

_SHOWN_IN_NOTEBOOKS = 30


class Collection(Sequence[Game]):
    """A sequence of games in the book's order, with a title, an author and a description.

    `read` returns one, whose games are decoded when they are asked for; a loop is far faster than
    indexing each. There is nothing to close. `book[2:5]`, `book[[5, 3, 1]]`, `book[mask]` and
    `a + b` are collections too, and keep the title.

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
        self._contents = Contents(JSON, decoded, header, origins=origins)
        self._strict = False
        self._told: set[str] = set()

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
        return self._contents.format.name

    @property
    def problems(self) -> tuple[Problem, ...]:
        """The problems of the file as a whole. Each game has its own."""
        return tuple(self._contents.problems)

    def __len__(self) -> int:
        return self._contents.size

    @overload
    def __getitem__(self, index: int) -> Game: ...

    @overload
    def __getitem__(
        self, index: slice | Iterable[SupportsIndex] | pandas.DataFrame
    ) -> Collection: ...

    def __getitem__(
        self, index: int | slice | Iterable[SupportsIndex] | pandas.DataFrame
    ) -> Game | Collection:
        """A game; or a collection, for a slice, positions in any order, a mask or a table."""
        contents = self._contents
        if hasattr(index, "columns"):
            numbers = [contents.source.number(each) for each in contents.indices]
            return self[positions_in_table(index, numbers)]
        if isinstance(index, slice):
            return self._with(contents.only(contents.indices[index]))
        if not isinstance(index, Iterable) or getattr(index, "ndim", None) == 0:
            [game] = self[[position(index, len(self))]]
            return game
        picked = contents.only([contents.indices[at] for at in positions(index, len(self))])
        has_repeats = len(set(picked.indices)) < picked.size  # Each needs a number of its own.
        return self._with(join([picked]) if has_repeats else picked)

    def __add__(self, other: Collection) -> Collection:
        """The games of both, in memory, under this one's title. A taken number gives way."""
        if not isinstance(other, Collection):
            return NotImplemented
        joined = join([self._contents, other._contents])
        strict, told = self._strict or other._strict, self._told | other._told
        return collection_of(joined, strict=strict, told=told)

    def __iter__(self) -> Iterator[Game]:
        # Games in a row that are lost for one reason share a warning.
        for has_problems, run in groupby(self._contents.games(), lambda game: bool(game.problems)):
            if has_problems:
                games = list(run)
                self._tell(problem for game in games for problem in game.problems)
                yield from games
            else:
                yield from run

    def __reversed__(self) -> Iterator[Game]:
        return iter(self[::-1])

    def __eq__(self, other: object) -> bool:
        """The same header and games, whatever the format and the problems."""
        if not isinstance(other, Collection):
            return NotImplemented
        alike = self._contents.header == other._contents.header and len(self) == len(other)
        return alike and all(map(operator.eq, self._contents.games(), other._contents.games()))

    @showing_keywords_of(Filters)
    def select(self, *, progress: Progress | None = None, **filters: Unpack[Filters]) -> Collection:
        """Return the games that pass every filter given, as a collection. They keep their numbers.

        Text is compared without regard to case or accents.

        Args:
            games: Their numbers, as in `"1-5,9"`, or a number, a range or a list.
            player: White's or Black's name, in any order: `"Robert Hübner"` finds `Huebner R` too.
                A single word may be the start of one. Or a list of alternatives.
            white, black: The same for that side's name.
            elo: The ratings that both players must have, as in `"2400-"`.
            event: Part of the event or the site.
            result: `"1-0"`, `"0-1"`, `"1/2-1/2"` or `"*"`.
            eco: Opening codes, as in `"B20-B99,C4"`.
            years: As in `"1990-1999"` or `range(1990, 2000)`, or a number, or a list of single
                years. The games left out for a date such as `12/3/98` are counted in `problems`.
            text: Part of a heading or a comment.
            position: One that the game reaches: a FEN, a `chess.Board`, or moves as in `"1. e4"`.
            played: Leave out the entries without moves, such as pages of text.
            whole_words: Match only whole words: `"tal"` finds no Talbot, nor a name its initial.
            progress: Is called now and then with the games done, and how many there are.

        Raises:
            OptionError: A filter is unknown, or its value makes no sense.

        >>> len(sigmaconv.read("samples/tutorial.gc5").select(player="morphy", years=1858))
        1
        """
        return self._with(pick(self._contents, selection(**filters), progress))

    def players(self) -> dict[str, int]:
        """Return each spelling of a player's name with its number of games, the most first.

        >>> sigmaconv.read("samples/tutorial.gc5").select(player="morphy").players()["Paul Morphy"]
        1
        """
        return count_players(self._contents.tags())

    def unique(self, *, progress: Progress | None = None) -> Collection:
        """Return each game once, as a collection. `progress` is as for `select`.

        A game is dropped only if one that is kept holds everything that it holds. So an annotated
        copy beats a bare one, and two copies with different comments both stay. The
        place of a game that is lost goes too, and its loss moves to `problems`.

        >>> book = sigmaconv.read("samples/tutorial.gc5")
        >>> len(book + book), len((book + book).unique())
        (48, 24)
        """
        [kept], _ = unique([self._contents], progress)
        return self._with(kept)

    def sorted(self, *keys: str, reverse: bool = False) -> Collection:
        """Return the games in another order, as a collection. They keep their numbers.

        Args:
            keys: Any of `"date"`, `"white"`, `"black"`, `"event"`, `"site"`, `"round"`, `"result"`
                and `"eco"`. Unknown values come last, and equal ones keep their order.
            reverse: The greatest first. Unknown values still come last.

        >>> sigmaconv.read("samples/tutorial.gc5").sorted("date", "white")[0].year <= 1858
        True
        """
        return self[sort_order([self._contents], sort_fields(keys), reverse)]

    def to_dataframe(
        self,
        rows: Literal["games", "moves"] = "games",
        *,
        max_ply: int | None = None,
        fen: bool = False,
        progress: Progress | None = None,
    ) -> pandas.DataFrame:
        """Return a pandas table. docs/library.md lists its columns.

        Args:
            rows: `"games"` for a row a game, `"moves"` for a row a half-move.
            max_ply: With `"moves"`, take only so many of each game.
            fen: With `"moves"`, add the position after each.
            progress: Is called now and then with the games done, and how many there are.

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
        games = with_progress(self, len(self), progress)
        if rows == "games":
            return tables.games_table(games)
        return tables.moves_table(games, max_ply, fen)

    def __repr__(self) -> str:
        title = f" {self.title!r}" if self.title else ""
        problems = f", {counted(len(self.problems), 'problem')}" if self.problems else ""
        return f"<Collection{title}: {counted(len(self), 'game')}{problems}>"

    def _repr_html_(self) -> str:
        from sigmaconv.exporters.book.notebook import contents_page

        first = list(self._contents.first(_SHOWN_IN_NOTEBOOKS).games())
        return contents_page(self._contents.header, first, len(self))

    def _with(self, contents: Contents) -> Collection:
        """A collection made from this one. The user is told of any loss that is new in it."""
        self._tell(contents.problems[len(self.problems) :])
        return collection_of(contents, strict=self._strict, told=self._told)

    def _tell(self, problems: Iterable[Problem]) -> None:
        """Warn of each loss once, however many tables and collections are made from this one."""
        new = [problem for problem in losses(problems) if problem.message not in self._told]
        warn_or_raise(new, strict=self._strict)
        self._told.update(problem.message for problem in new)


def collection_of(contents: Contents, *, strict: bool, told: set[str] | None = None) -> Collection:
    """Return the public face of `contents`. If `strict`, reading a game with a loss raises.

    `told` has the messages of the losses that the user was warned of.
    """
    book = Collection.__new__(Collection)
    book._contents, book._strict = contents, strict
    book._told = set() if told is None or strict else told
    return book
