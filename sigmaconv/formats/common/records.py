"""Games as the records of a file, which are cut out and decoded on demand."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from sigmaconv.model.contents import Batch, FileFacts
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
    file: FileFacts = FileFacts()
    letters: bytes = b""
    """The fill bytes that are letters in the script that the user named."""


_Row = tuple[int, int, int, bytes, bool, bool, FileFacts, bytes]
"""A `RawRecord` as a plain tuple, which pickles several times faster."""


class RecordFormat(NamedTuple):
    """What the shared code needs to know about the records of one version."""

    decode: Callable[[Sequence[RawRecord]], Iterable[Game]]
    tags: Callable[[RawRecord], Game]
    scan: Callable[[Data, int, int], Iterable[Extent]]
    """The records between two offsets, in file order."""
    adds_up: Callable[[bytes], bool]
    """A quick look: whether the sizes in a record agree with its length."""
    is_annotated: Callable[[bytes], bool]
    """A quick look: whether a record has a place for comments on its moves."""


class Records:
    """Games as the records of a file, in the book's order."""

    def __init__(self, format: RecordFormat, data: Data, letters: bytes = b"") -> None:
        self.format = format
        self.data = data
        self.positions = array("Q")
        self.sizes = array("L")
        self.recovered: set[int] = set()
        self.deleted: set[int] = set()
        self.dead_from: int | None = None
        """Where the records of deleted games may start, if the file has a map that can be read."""
        self.letters = letters
        self._file = FileFacts()

    def set_file(self, facts: FileFacts) -> None:
        self._file = facts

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

    def is_annotated(self, index: int) -> bool:
        position = self.positions[index]
        return self.format.is_annotated(self.data[position : position + self.sizes[index]])

    def batches(self, indices: Sequence[int]) -> Iterator[Batch]:
        rows, size = [], 0
        for index in indices:
            rows.append(self._row(index))
            size += self.sizes[index]
            if len(rows) == BATCH_GAMES or size >= BATCH_BYTES:
                yield RecordBatch(self.format, rows)
                rows, size = [], 0
        if rows:
            yield RecordBatch(self.format, rows)

    def _row(self, index: int) -> _Row:
        position, size = self.positions[index], self.sizes[index]
        data = self.data[position : position + size]
        recovered, deleted = index in self.recovered, index in self.deleted
        return index + 1, position, size, data, recovered, deleted, self._file, self.letters


@dataclass(frozen=True)
class RecordBatch:
    """A batch of records, with their bytes."""

    format: RecordFormat
    rows: list[_Row]

    def __len__(self) -> int:
        return len(self.rows)

    def byte_size(self) -> int:
        return sum(size for _, _, size, *_ in self.rows)

    def games(self) -> Iterable[Game]:
        return self.format.decode(list(map(RawRecord._make, self.rows)))


def decoded_together(batches: Sequence[Batch]) -> Iterator[Iterable[Game]]:
    """Yield the games of each batch, to be used in order, with one decoding for all of a version.

    The games of many small files are then enough for the bulk replay.
    """
    rows: dict[RecordFormat, list[_Row]] = defaultdict(list)
    for batch in batches:
        if isinstance(batch, RecordBatch):
            rows[batch.format] += batch.rows
    games = {format: iter(RecordBatch(format, each).games()) for format, each in rows.items()}
    for batch in batches:
        if isinstance(batch, RecordBatch):
            yield islice(games[batch.format], len(batch))
        else:
            yield batch.games()
