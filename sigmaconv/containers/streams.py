"""bzip2 and xz files, and those packed streams wherever else they lie."""

import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from sigmaconv.containers.fields import inner_name
from sigmaconv.containers.limits import Budget, gather
from sigmaconv.containers.members import ANOTHER_COPY, Listing, UnopenedError, ready
from sigmaconv.model.macfile import Data, MacFile
from sigmaconv.model.problems import loss

STEP = 1024  # The output of a step that fails is lost.
PIECE = 1 << 20
MAGIC: dict[str, tuple[bytes, ...]] = {
    "bzip2": (b"BZh",),
    "xz": (b"\xfd7zXZ\0",),
    "zlib": (b"x\x01", b"x\x5e", b"x\x9c", b"x\xda"),
}
XZ_PADDING = re.compile(rb"\0++(?=\xfd7zXZ)")  # Between two streams.
MAX_XZ_MEMORY = 256 << 20  # The strongest preset needs 65 MB.


class Codec(NamedTuple):
    decompressor: Callable[[], Any]
    error: type[Exception]


def codec(name: str) -> Codec:
    """A Python may be built without these modules, as the browser's is."""
    try:
        if name == "bzip2":
            import bz2

            return Codec(bz2.BZ2Decompressor, OSError)
        if name == "xz":
            import lzma

            return Codec(lambda: lzma.LZMADecompressor(memlimit=MAX_XZ_MEMORY), lzma.LZMAError)
    except ImportError:
        cause = f"is packed with {name}, which this Python lacks; unpack it with 7-Zip first"
        raise UnopenedError("unsupported_container", cause) from None
    import zlib

    return Codec(zlib.decompressobj, zlib.error)


class Unpacker:
    """Yields the unpacked pieces of the stream that starts at `start`, up to any damage."""

    def __init__(self, name: str, data: Data, start: int = 0) -> None:
        self._codec, self._data = codec(name), data
        self.end = start
        self.whole = False

    def __iter__(self) -> Iterator[bytes]:
        unpacker = self._codec.decompressor()
        while not unpacker.eof:
            step = b""
            if getattr(unpacker, "needs_input", True):  # zlib always does: a step fits a piece.
                if not (step := self._data[self.end : self.end + STEP]):
                    return
                self.end += len(step)
            try:
                yield unpacker.decompress(step, 2 * PIECE)
            except self._codec.error:
                return
        self.end -= len(unpacker.unused_data)
        self.whole = True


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
    """The kind of stream that `data` seems to start with."""
    return next((name for name, magic in MAGIC.items() if data[:6].startswith(magic)), None)


def unpack(file: MacFile, budget: Budget) -> Listing:
    streams = JoinedUnpacker(name_of(file.data) or "", file.data, budget)
    inner = MacFile(inner_name(file.name), gather(streams), modified=file.modified)
    if streams.whole:
        return Listing([ready(inner)], used=[(0, streams.end)])
    cause = f"the packed data is cut off or damaged after {len(inner.data):,} bytes"
    problem = loss("short_fork", f"{cause}; {ANOTHER_COPY}")
    return Listing([ready(inner, [problem])]) if inner.data else Listing(problems=[problem])
