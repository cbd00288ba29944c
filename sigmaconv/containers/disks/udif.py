"""The disk inside a .dmg: chunks, each of which is unpacked when it is first read."""

import weakref
import zlib
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from tempfile import SpooledTemporaryFile
from typing import NamedTuple

from sigmaconv.containers import limits
from sigmaconv.containers.disks.sectors import Sectors
from sigmaconv.containers.limits import Budget
from sigmaconv.containers.members import bad_copy
from sigmaconv.containers.spans import Span
from sigmaconv.containers.streams import Unpacker
from sigmaconv.model.macfile import Data
from sigmaconv.model.problems import Problem

ZEROS, STORED, UNUSED = 0, 1, 2
ADC, ZLIB, BZIP2, LZFSE, LZMA = range(0x80000004, 0x80000009)
STREAMS = {ZLIB: "zlib", BZIP2: "bzip2", LZMA: "xz"}
UNCHECKED = STORED, ADC, LZMA  # Apple writes LZMA without its checksum.
MAX_CHUNK = 64 << 20  # Apple's are 1 MB at most.
LONG_BLANK = 4 << 20  # Shorter runs of zeros may be part of a file that is to be carved.


class Chunk(NamedTuple):
    start: int
    end: int
    """Its place on the disk."""
    kind: int
    packed: Span
    """Its place in the image."""


class ChunkedDisk(Sectors):
    """`chunks` are in order. `checksum` is the span of all packed data, and its CRC."""

    def __init__(
        self, data: Data, chunks: list[Chunk], checksum: tuple[Span, int] | None, budget: Budget
    ) -> None:
        super().__init__(data, size=chunks[-1].end)
        self._image, self._chunks, self._checksum = Sectors(data), chunks, checksum
        self._budget = budget
        self._starts = [chunk.start for chunk in chunks]
        blank = ((each.start, each.end) for each in chunks if each.kind in (ZEROS, UNUSED))
        self.blank = [(start, end) for start, end in blank if end - start >= LONG_BLANK]
        self._bad: set[Chunk] = set()
        # Files are read in the order of their names, so any chunk may be wanted again.
        self._places: dict[Chunk, int] = {}
        self._unpacked = SpooledTemporaryFile(limits.MAX_IN_MEMORY)  # noqa: SIM115
        weakref.finalize(self, self._unpacked.close)

    def damage(self, spans: Sequence[Span]) -> list[Problem]:
        for chunk in (chunk for span in spans for chunk in self._within(*span)):
            unchecked = chunk.kind in UNCHECKED
            if chunk in self._bad or (unchecked and self._has_unexplained_damage):
                cause = "a part of the .dmg image is damaged, so bytes may be wrong or missing"
                return [bad_copy("bad_checksum", cause)]
        return []

    def _read(self, at: int, size: int) -> bytes:
        parts: list[bytes] = []
        done, stored = at, 0
        for chunk in self._within(at, at + size):
            start, end = max(chunk.start, done), min(chunk.end, at + size)
            part = self._part(chunk, start - chunk.start, end - start)
            parts += bytes(start - done), part.ljust(end - start, b"\0")
            done, stored = end, stored + len(part)
        # A few bytes of a table can claim terabytes of zeros, so those count as unpacked too.
        self._budget.spend_bytes(size - stored)
        return b"".join(parts).ljust(size, b"\0")

    def _within(self, start: int, end: int) -> Iterator[Chunk]:
        first = max(bisect_right(self._starts, start) - 1, 0)
        chunks = self._chunks[first : bisect_right(self._starts, end - 1)]
        return (chunk for chunk in chunks if chunk.end > start)

    def _part(self, chunk: Chunk, at: int, size: int) -> bytes:
        if chunk.kind in (ZEROS, UNUSED):
            return b""
        if chunk.kind == STORED:
            return self._image.read(chunk.packed[0] + at, size)
        if chunk not in self._places:
            content = self._unpack(chunk)
            self._places[chunk] = self._unpacked.seek(0, 2)
            self._unpacked.write(content)
        self._unpacked.seek(self._places[chunk] + at)
        return self._unpacked.read(size)

    def _unpack(self, chunk: Chunk) -> bytes:
        """Return a chunk's content up to any damage, and then zeros."""
        size = chunk.end - chunk.start
        self._budget.spend_bytes(size)
        packed = b"".join(self._image.pieces([chunk.packed]))
        stream = Unpacker(STREAMS[chunk.kind], packed) if chunk.kind != ADC else None
        content = up_to(size + 1, stream) if stream else _adc(packed, size + 1)
        if len(content) != size or (stream and not stream.whole):
            self._bad.add(chunk)
        return content[:size].ljust(size, b"\0")

    @cached_property
    def _has_unexplained_damage(self) -> bool:
        """Whether the image's one checksum fails, with no chunk to take the blame."""
        if not self._checksum:
            return False
        span, stated = self._checksum
        crc = 0
        for piece in self._image.pieces([span]):
            crc = zlib.crc32(piece, crc)
        if crc == stated:
            return False
        for chunk in self._chunks:
            self._part(chunk, 0, 0)
        return not self._bad


def up_to(size: int, pieces: Iterable[bytes]) -> bytes:
    content = bytearray()
    for piece in pieces:
        content += piece
        if len(content) >= size:
            break
    return bytes(content)


def _adc(packed: bytes, max_size: int) -> bytes:
    """Apple Data Compression: literal runs, and short and long copies of what came before."""
    content, at = bytearray(), 0
    while at < len(packed) and len(content) < max_size:
        code = packed[at]
        if code & 0x80:
            size = (code & 0x7F) + 1
            content += packed[at + 1 : at + 1 + size]
            at += 1 + size
            continue
        if code & 0x40:
            size, back = (code & 0x3F) + 4, int.from_bytes(packed[at + 1 : at + 3]) + 1
            at += 3
        else:
            size, back = (code >> 2) + 3, (int.from_bytes(packed[at : at + 2]) & 0x3FF) + 1
            at += 2
        if back > len(content):
            break
        start = len(content) - back
        content += (content[start : start + size] * -(-size // back))[:size]
    return bytes(content)
