"""A disk's bytes, read a piece at a time, so that its size costs no memory."""

import mmap
from collections.abc import Iterable, Iterator, Sequence

from sigmaconv.containers.spans import Span
from sigmaconv.model.macfile import Data
from sigmaconv.model.problems import Problem

PIECE = 1 << 20
MAX_RESIDENT = 32 << 20
READ_AHEAD = 64 << 10  # What the system maps for even the smallest read.


class Sectors:
    """A disk that lies in `data` as it is. An image with checksums or packing is a subclass."""

    blank: Sequence[Span] = ()
    """Long stretches that the image does not store, in which there is nothing to look for."""

    def __init__(self, data: Data, start: int = 0, size: int | None = None) -> None:
        self._data, self._start = data, start
        self.size = len(data) - start if size is None else size
        self._resident = 0

    def read(self, at: int, size: int) -> bytes:
        """Fewer than `size` bytes where the disk ends, and none before its start."""
        size = min(size, self.size - at)
        return self._read(at, size) if at >= 0 and size > 0 else b""

    def padded(self, at: int, size: int) -> bytes:
        """Always `size` bytes, so that a header can be parsed wherever the disk ends."""
        return self.read(at, size).ljust(size, b"\0")

    def pieces(self, spans: Iterable[Span]) -> Iterator[bytes]:
        for start, end in spans:
            for at in range(start, min(end, self.size), PIECE):
                yield self.read(at, min(PIECE, end - at))

    def damage(self, spans: Sequence[Span]) -> list[Problem]:
        """What the image's own checksums say about these bytes, once they have been read."""
        return []

    def _read(self, at: int, size: int) -> bytes:
        """Pages of a mapped file count as our memory until they are handed back."""
        self._resident += size + READ_AHEAD
        if self._resident > MAX_RESIDENT:
            self._resident = 0
            if isinstance(self._data, mmap.mmap) and hasattr(mmap, "MADV_DONTNEED"):
                self._data.madvise(mmap.MADV_DONTNEED)
        return self._data[self._start + at : self._start + at + size]
