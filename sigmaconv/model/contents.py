"""`Contents`: what a reader returns, and what an exporter takes."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple, Protocol, Self

from sigmaconv.model.game import Game, Header
from sigmaconv.model.library import Library
from sigmaconv.model.problems import Problem

Origin = Path | os.stat_result
"""A file or folder that was read; for an open file, whose name may be unknown, its status."""


class Batch(NamedTuple):
    """Some games, not yet decoded. It carries their bytes, so it can go to another process."""

    size: int
    decode: Callable[[], Iterable[Game]]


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
    """Games that pass once, on their way to an output. Their count is unknown, and given as 0."""

    def __init__(self, games: Iterable[Game]) -> None:
        super().__init__()
        self._stream = games

    def batches(self, indices: Sequence[int]) -> Iterator[Batch]:
        return _batches_of(self._stream)


def _batches_of(games: Iterable[Game]) -> Iterator[Batch]:
    remaining = iter(games)
    while batch := tuple(islice(remaining, 256)):
        yield Batch(len(batch), partial(tuple, batch))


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

    @classmethod
    def of_library(cls, library: Library) -> Self:
        return cls(library.format, problems=library.problems, library=library)

    @property
    def indices(self) -> Sequence[int]:
        return range(len(self.source)) if self.picked is None else self.picked

    @property
    def size(self) -> int:
        return len(self.indices)

    def batches(self) -> Iterator[Batch]:
        return self.source.batches(self.indices)

    def games(self) -> Iterator[Game]:
        return (game for batch in self.batches() for game in batch.decode())

    def only(self, indices: Sequence[int]) -> Self:
        return replace(self, picked=indices)

    def first(self, count: int) -> Self:
        return self.only(self.indices[:count])

    def in_memory(self) -> Self:
        """The same with its games decoded, for going through them more than once."""
        return replace(self, source=Decoded(self.games()), picked=None)
