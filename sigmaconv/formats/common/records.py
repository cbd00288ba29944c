"""Games as the records of a file, which are cut out and decoded on demand."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import NamedTuple

from sigmaconv.model.contents import Batch
from sigmaconv.model.game import Game
from sigmaconv.model.macfile import Data

NOWHERE = 0xFFFF_FFFF
"""With a size of 0, the position of a map entry that is destroyed."""

BATCH_GAMES = 8192
BATCH_BYTES = 1 << 21
_DECODED_GAME_BYTES = 8192  # A high guess: such games gain nothing from larger batches.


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
                yield Batch(len(rows), Undecoded(self.format, rows))
                rows, size = [], 0
        if rows:
            yield Batch(len(rows), Undecoded(self.format, rows))

    def _row(self, index: int) -> _Row:
        position, size = self.positions[index], self.sizes[index]
        data = self.data[position : position + size]
        return index + 1, position, size, data, index in self.recovered, index in self.deleted


@dataclass(frozen=True)
class Undecoded:
    """The `decode` of a batch of records."""

    format: RecordFormat
    rows: list[_Row]

    def __call__(self) -> Iterable[Game]:
        return self.format.decode(list(map(RawRecord._make, self.rows)))


def batch_bytes(batch: Batch) -> int:
    """The size of a batch's records; for games that are decoded already, a guess."""
    if isinstance(batch.decode, Undecoded):
        return sum(size for _, _, size, _, _, _ in batch.decode.rows)
    return batch.size * _DECODED_GAME_BYTES


def decoded_together(batches: Sequence[Batch]) -> Iterator[Batch]:
    """The same batches, to be gone through in order, with one decoding for all of a version.

    The games of many small files are then enough for the bulk replay.
    """
    rows: dict[RecordFormat, list[_Row]] = defaultdict(list)
    for batch in batches:
        if isinstance(batch.decode, Undecoded):
            rows[batch.decode.format] += batch.decode.rows
    games = {format: iter(Undecoded(format, each)()) for format, each in rows.items()}
    for batch in batches:
        if isinstance(batch.decode, Undecoded):
            batch = batch._replace(decode=partial(islice, games[batch.decode.format], batch.size))
        yield batch
