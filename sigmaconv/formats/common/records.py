"""What a reader returns: a file's header and problems, and games that are decoded on demand."""

from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from typing import NamedTuple, Protocol

from sigmaconv.model.game import Game, Header
from sigmaconv.model.macfile import Data
from sigmaconv.model.problems import Problem

NOWHERE = 0xFFFF_FFFF
"""With a size of 0, the position of a map entry that is destroyed."""

BATCH_GAMES = 8192
BATCH_BYTES = 1 << 21


class Batch(NamedTuple):
    """Some games, not yet decoded. It carries their bytes, so it can go to another process."""

    size: int
    decode: Callable[[], Iterable[Game]]


class GameSource(Protocol):
    def __len__(self) -> int: ...

    def batches(self, indices: Sequence[int]) -> Iterator[Batch]: ...

    def number(self, index: int) -> int: ...

    def tags(self, index: int) -> Game:
        """The game, perhaps without its moves and text, at next to no cost."""


@dataclass(frozen=True)
class Contents:
    format: str
    games: GameSource
    header: Header = field(default_factory=Header)
    problems: Sequence[Problem] = ()


class Extent(NamedTuple):
    """Where a record lies."""

    position: int
    size: int


class RawRecord(NamedTuple):
    """A record as it was found. `data` is shorter than `size` if the file is cut off."""

    number: int
    position: int
    size: int
    data: bytes
    recovered: bool = False
    deleted: bool = False


_Row = tuple[int, int, int, bytes, bool, bool]
"""A `RawRecord` as a plain tuple, which pickles several times faster."""


class RecordFormat(NamedTuple):
    decode: Callable[[Sequence[RawRecord]], Iterable[Game]]
    tags: Callable[[RawRecord], Game]
    scan: Callable[[Data, int, int], Iterable[Extent]]
    """The records between two offsets, in file order."""
    adds_up: Callable[[bytes], bool]
    """A quick look: whether the sizes in a record agree with its length."""


class Records:
    """Games as the records of a file, in the book's order."""

    def __init__(self, format: RecordFormat, data: Data) -> None:
        self.format = format
        self.data = data
        self.positions = array("Q")
        self.sizes = array("L")
        self.recovered: set[int] = set()
        self.deleted: set[int] = set()

    def add(self, extents: Iterable[Extent], mark: set[int] | None = None) -> None:
        """Append records, and note their indices in `mark`."""
        for position, size in extents:
            if mark is not None:
                mark.add(len(self))
            self.positions.append(position)
            self.sizes.append(size)

    def __len__(self) -> int:
        return len(self.positions)

    def raw(self, index: int) -> RawRecord:
        return RawRecord._make(self._row(index))

    def number(self, index: int) -> int:
        return index + 1

    def tags(self, index: int) -> Game:
        return self.format.tags(self.raw(index))

    def batches(self, indices: Sequence[int]) -> Iterator[Batch]:
        rows, size = [], 0
        for index in indices:
            rows.append(self._row(index))
            size += self.sizes[index]
            if len(rows) == BATCH_GAMES or size >= BATCH_BYTES:
                yield Batch(len(rows), partial(_decode_rows, self.format, rows))
                rows, size = [], 0
        if rows:
            yield Batch(len(rows), partial(_decode_rows, self.format, rows))

    def _row(self, index: int) -> _Row:
        position, size = self.positions[index], self.sizes[index]
        data = self.data[position : position + size]
        return index + 1, position, size, data, index in self.recovered, index in self.deleted


def _decode_rows(format: RecordFormat, rows: list[_Row]) -> Iterable[Game]:
    return format.decode(list(map(RawRecord._make, rows)))


class Decoded:
    """Games that are in memory already."""

    def __init__(self, games: Iterable[Game]) -> None:
        self._games = tuple(games)

    def __len__(self) -> int:
        return len(self._games)

    def number(self, index: int) -> int:
        return self._games[index].number

    def tags(self, index: int) -> Game:
        return self._games[index]

    def batches(self, indices: Sequence[int]) -> Iterator[Batch]:
        return batches_of(self._games[index] for index in indices)


def batches_of(games: Iterable[Game]) -> Iterator[Batch]:
    remaining = iter(games)
    while batch := tuple(islice(remaining, 256)):
        yield Batch(len(batch), partial(tuple, batch))
