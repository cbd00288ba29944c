"""Packed streams, unpacked so that what comes before any damage is kept; bzip2 and xz files."""

import re
import zlib
from collections.abc import Iterator
from typing import Any

from sigmaconv.containers.fields import inner_name
from sigmaconv.containers.limits import Budget, gather
from sigmaconv.containers.members import Listing, UnopenedError, bad_checksum, bad_copy, ready
from sigmaconv.model.macfile import Data, MacFile
from sigmaconv.model.problems import Problem

STEP = 1024  # The output of a step that fails is lost.
MAX_PIECE = 2 << 20  # With zlib, a step unpacks to at most 1,032 times its size, and so fits.
MAGIC: dict[str, tuple[bytes, ...]] = {
    "bzip2": (b"BZh",),
    "xz": (b"\xfd7zXZ\0",),
    "zlib": (b"x\x01", b"x\x5e", b"x\x9c", b"x\xda"),
}
XZ_PADDING = re.compile(rb"\0++(?=\xfd7zXZ)")  # Between two streams.
MAX_XZ_MEMORY = 256 << 20  # The strongest preset needs 65 MB.


def _decompressor(name: str) -> tuple[Any, type[Exception]]:
    """Return a new one, and its error. A Python may lack these modules, as the browser's does."""
    try:
        if name == "bzip2":
            import bz2

            return bz2.BZ2Decompressor(), OSError
        if name == "xz":
            import lzma

            return lzma.LZMADecompressor(memlimit=MAX_XZ_MEMORY), lzma.LZMAError
    except ImportError:
        cause = f"is packed with {name}, which this Python lacks; unpack it with 7-Zip first"
        raise UnopenedError("unsupported_container", cause) from None
    return zlib.decompressobj(-zlib.MAX_WBITS if name == "deflate" else zlib.MAX_WBITS), zlib.error


class Unpacker:
    """Yields the unpacked pieces of the stream that starts at `start`, up to any damage."""

    def __init__(self, name: str, data: Data | memoryview, start: int = 0) -> None:
        self._decompressor, self._error = _decompressor(name)
        self._data = data
        self.end = start
        self.whole = False

    def __iter__(self) -> Iterator[bytes]:
        decompressor = self._decompressor
        while not decompressor.eof:
            step: bytes | memoryview = b""
            if getattr(decompressor, "needs_input", True):  # zlib always does.
                if not (step := self._data[self.end : self.end + STEP]):
                    return
                self.end += len(step)
            try:
                yield decompressor.decompress(step, MAX_PIECE)
            except self._error:
                return
        self.end -= len(decompressor.unused_data)
        self.whole = True


class Inflater(Unpacker):
    """An `Unpacker` for zip and gzip, whose streams have their checksum outside them."""

    def __init__(self, view: memoryview, start: int) -> None:
        super().__init__("deflate", view, start)
        self.size = self.crc = 0

    def __iter__(self) -> Iterator[bytes]:
        for piece in super().__iter__():
            self.size += len(piece)
            self.crc = zlib.crc32(piece, self.crc)
            yield piece

    def check(self, crc: int | None) -> list[Problem]:
        """Return the damage to what has been yielded; `crc` is None if it was cut off."""
        if not self.whole or crc is None:
            return [_cut_off(self.size)]
        return [] if crc == self.crc else [bad_checksum("the packed data")]


class JoinedUnpacker:
    """Yields the pieces of streams that follow one another, as parallel packers write them."""

    def __init__(self, name: str, data: Data, budget: Budget) -> None:
        self._name, self._data, self._budget = name, data, budget
        self.end = 0
        self.whole = True

    def __iter__(self) -> Iterator[bytes]:
        while self.whole and self._data[self.end : self.end + 6].startswith(MAGIC[self._name]):
            self._budget.spend_bytes(64 * STEP)  # So that millions of empty ones reach the limit.
            stream = Unpacker(self._name, self._data, self.end)
            for piece in stream:
                self._budget.spend_bytes(len(piece))
                yield piece
            self.end, self.whole = stream.end, stream.whole
            if self._name == "xz" and (padding := XZ_PADDING.match(self._data, self.end)):
                self.end = padding.end()


def name_of(data: Data) -> str | None:
    """Return the kind of stream that `data` seems to start with."""
    return next((name for name, magic in MAGIC.items() if data[:6].startswith(magic)), None)


def unpack(file: MacFile, budget: Budget) -> Listing:
    streams = JoinedUnpacker(name_of(file.data) or "", file.data, budget)
    inner = MacFile(inner_name(file.name), gather(streams), modified=file.modified)
    if streams.whole:
        return Listing([ready(inner)], used=[(0, streams.end)])
    problem = _cut_off(len(inner.data))
    return Listing([ready(inner, [problem])]) if inner.data else Listing(problems=[problem])


def _cut_off(size: int) -> Problem:
    return bad_copy("short_fork", f"the packed data is cut off or damaged after {size:,} bytes")
