"""Putting the run of rendered games in order, cutting it into files, and naming those."""

from array import array
from collections.abc import Callable, Iterator, Sequence
from pathlib import PurePath
from typing import Any

from sigmaconv.exporters.base import Exporter
from sigmaconv.pipeline.writing.rendering import Rendered


def part_names(file_name: str, games: int, max_games: int | None) -> list[str]:
    """The files that so many games will fill, where no split is asked for."""
    parts = -(-games // max_games) if max_games else 1
    if parts <= 1:
        return [file_name]
    return [_numbered(PurePath(file_name), number, parts) for number in range(1, parts + 1)]


def _numbered(path: PurePath, number: int, parts: int) -> str:
    return f"{path.stem}-{number:0{max(2, len(str(parts)))}}{path.suffix}"


class Parts:
    """Splits rendered games into output files, looking one game ahead.

    `number` is the current part's, from 1. `count` is exact only if the exporter `counts_parts`;
    `_expected` is an estimate, which sets the digits in the names.
    """

    def __init__(
        self, games: Iterator[Rendered], exporter: Exporter[Any], file_name: str | None, total: int
    ) -> None:
        self._exporter, self._path = exporter, PurePath(file_name or "")
        split = exporter.options.split
        format_limit = exporter.max_games if file_name else None
        self._max_games = split if isinstance(split, int) else format_limit
        self._expected = -(-total // self._max_games) if self._max_games else 1
        self.number, self.count = 0, self._expected
        if exporter.counts_parts:
            games = self._counted(games)
            if self._expected != 1:  # 0 if uncounted.
                games = reordered(games)
        self._games, self._upcoming = games, next(games, None)

    def _counted(self, games: Iterator[Rendered]) -> Iterator[Rendered]:
        """Yield the same games, and count the parts that they fill: a lost game fills none."""
        saved, self.count = 0, 1
        for game in games:
            if game.piece is not None:
                self.count = 1 + saved // self._max_games if self._max_games else 1
                self._exporter.foresee(game.piece, self.count)
                saved += 1
            yield game

    def has_next(self) -> bool:
        return self._upcoming is not None

    def next_pieces(self, on_game: Callable[[Rendered], None]) -> Iterator[Any]:
        """The pieces of the next part. Each has at least one that counts, if any is left."""
        self.number += 1
        return self._pieces(on_game)

    def _pieces(self, on_game: Callable[[Rendered], None]) -> Iterator[Any]:
        fits, taken = self._exporter.room(), 0
        while game := self._upcoming:
            piece = game.piece
            counts = piece is not None and self._exporter.counts(piece)
            if counts and (not fits(piece) or taken == self._max_games) and taken:
                return
            on_game(game)
            taken += counts
            if piece is not None:
                yield piece
            self._upcoming = next(self._games, None)

    def name_of(self, number: int) -> str:
        """The file name of a part. Whether it needs a number is known only at the first's end."""
        if self._exporter.options.split or self.number > 1 or self.has_next():
            return _numbered(self._path, number, self._expected)
        return self._path.name

    def names_of_other_runs(self) -> list[str]:
        """Return the names at which the parts of an earlier run would start, after the last."""
        is_numbered = self.name_of(1) != self._path.name
        after_ours = [self.name_of(self.number + 1)] if is_numbered else []
        of_any_width = (_numbered(self._path, 1, 10**digits) for digits in range(1, 7))
        return [*after_ours, *(name for name in of_any_width if name != self.name_of(1))]


def reordered(games: Iterator[Rendered], order: Sequence[int] = ()) -> Iterator[Rendered]:
    """Put all `games` on disk, and yield them by their places in `order`, or else as they came."""
    import pickle  # Slow to import, and seldom needed.
    from tempfile import TemporaryFile

    with TemporaryFile() as file:
        starts = array("Q")
        for game in games:
            starts.append(file.tell())
            pickle.dump(game, file)
        for place in order or range(len(starts)):
            file.seek(starts[place])
            yield pickle.load(file)
