"""The compression of zip and gzip, unpacked so that what comes before any damage is kept."""

import zlib
from collections.abc import Iterator

from sigmaconv.containers.members import ANOTHER_COPY, bad_checksum
from sigmaconv.model.problems import Problem, loss

# zlib drops the output of a step that fails; a step also unpacks to at most 1,032 times its size.
STEP = 1024


class Inflater:
    """Yields the unpacked pieces of the deflate stream that starts at `start`."""

    def __init__(self, view: memoryview, start: int) -> None:
        self._view = view
        self.end = start
        self.size = 0
        self.crc = 0
        self.whole = False

    def __iter__(self) -> Iterator[bytes]:
        inflater = zlib.decompressobj(-zlib.MAX_WBITS)
        while not self.whole and (step := self._view[self.end : self.end + STEP]):
            try:
                piece = inflater.decompress(step)
            except zlib.error:
                return
            self.end += len(step) - len(inflater.unused_data)
            self.size += len(piece)
            self.crc = zlib.crc32(piece, self.crc)
            self.whole = inflater.eof
            yield piece

    def check(self, crc: int | None) -> list[Problem]:
        """The damage to what has been yielded; `crc` is None if it was cut off."""
        if not self.whole or crc is None:
            cause = f"the packed data is cut off or damaged after {self.size:,} bytes"
            return [loss("short_fork", f"{cause}; {ANOTHER_COPY}")]
        return [] if crc == self.crc else [bad_checksum("the packed data")]
