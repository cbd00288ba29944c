"""`Contents`: what a reader returns, and what `pipeline.writing.export` takes."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple, Protocol, Self, TypeVar

from sigmaconv.model.game import Game, Header
from sigmaconv.model.library import Library
from sigmaconv.model.problems import Problem, Progress

T = TypeVar("T")

Origin = Path | os.stat_result
"""A file or folder that was read; for an open file, whose name may be unknown, its status."""

Finish = Callable[[Game], Game]
"""Gives a decoded game what its record does not know: its file's name, and its text's script."""


class Batch(NamedTuple):
    """Some games, not yet decoded. It carries their bytes, so it can go to another process."""

    size: int
    decode: Callable[[], Iterable[Game]]
    finish: Finish | None = None

    def games(self) -> Iterable[Game]:
        return map(self.finish, self.decode()) if self.finish else self.decode()


class GameSource(Protocol):
    """Games by index, which are decoded only when they are asked for."""

    def __len__(self) -> int: ...

    def batches(self, indices: Sequence[int]) -> Iterator[Batch]: ...

    def number(self, index: int) -> int: ...

    def tags(self, index: int) -> Game:
        """The game, perhaps without its moves and text, at next to no cost."""


class Decoded:
    """Games that are in memory already."""

    def __init__(self, games: Iterable[Game] = ()) -> None:
        self._games = tuple(games)

    def __len__(self) -> int:
        return len(self._games)

    def batches(self, indices: Sequence[int]) -> Iterator[Batch]:
        return _batches_of(self._games[index] for index in indices)

    def number(self, index: int) -> int:
        return self._games[index].number

    def tags(self, index: int) -> Game:
        return self._games[index]


class Streamed(Decoded):
    """Games that can be gone through once, for `write`. Only `batches` works, and gives all."""

    def __init__(self, games: Iterable[Game]) -> None:
        super().__init__()
        self._stream = games

    def batches(self, indices: Sequence[int]) -> Iterator[Batch]:
        return _batches_of(self._stream)


def _batches_of(games: Iterable[Game]) -> Iterator[Batch]:
    remaining = iter(games)
    while batch := tuple(islice(remaining, 256)):
        yield Batch(len(batch), partial(tuple, batch))


def with_progress(items: Iterable[T], total: int, progress: Progress | None) -> Iterator[T]:
    """`items`, of which `progress` is told now and then, and at the last."""
    for done, item in enumerate(items, start=1):
        if progress and (done == total or not done % 1000):
            progress(done, total)
        yield item


@dataclass(frozen=True)
class Contents:
    """One file's header, problems and games, or else its opening library."""

    format: str = "json"
    source: GameSource = field(default_factory=Decoded)
    header: Header = field(default_factory=Header)
    problems: Sequence[Problem] = ()
    library: Library | None = None
    name: str = ""
    """What to call the file in a message."""
    origins: Iterable[Origin] = ()
    picked: Sequence[int] | None = None
    """The indices of the source's games that count; None for all."""
    finish: Finish | None = None

    @classmethod
    def of_library(cls, library: Library) -> Self:
        return cls(library.format, problems=library.problems, library=library)

    @property
    def indices(self) -> Sequence[int]:
        return range(len(self.source)) if self.picked is None else self.picked

    @property
    def size(self) -> int:
        """The number of games."""
        return len(self.indices)

    def batches(self) -> Iterator[Batch]:
        return (batch._replace(finish=self.finish) for batch in self.source.batches(self.indices))

    def games(self, progress: Progress | None = None) -> Iterator[Game]:
        games = chain.from_iterable(batch.games() for batch in self.batches())
        return with_progress(games, self.size, progress)

    def tags(self, progress: Progress | None = None) -> Iterator[Game]:
        """The games, perhaps without their moves and text, at next to no cost."""
        games = map(self.source.tags, self.indices)
        return with_progress(map(self.finish, games) if self.finish else games, self.size, progress)

    def only(self, indices: Sequence[int]) -> Self:
        return replace(self, picked=indices)

    def first(self, count: int) -> Self:
        return self.only(self.indices[:count])

    def in_memory(self) -> Self:
        """The same with its games decoded, for going through them more than once."""
        return replace(self, source=Decoded(self.games()), picked=None, finish=None)
