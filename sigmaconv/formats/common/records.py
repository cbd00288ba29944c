"""Games as the records of a file, which are cut out and decoded on demand."""

from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from sigmaconv.model.contents import Batch
from sigmaconv.model.game import Game
from sigmaconv.model.macfile import Data

NOWHERE = 0xFFFF_FFFF
"""With a size of 0, the position of a map entry that is destroyed."""

BATCH_GAMES = 8192
BATCH_BYTES = 1 << 21


class Extent(NamedTuple):
    """Where a record lies."""

    position: int
    size: int

    @property
    def end(self) -> int:
        return self.position + self.size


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
    """What the shared code needs to know about the records of one version."""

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
