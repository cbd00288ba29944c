"""How much one input may unpack to, and where large members are kept."""

import mmap
import os
from collections.abc import Iterable
from itertools import chain

from sigmaconv.containers.members import UnopenedError
from sigmaconv.model.macfile import Data

MAX_DEPTH = 16
MAX_MEMBERS = 100_000
MAX_UNPACKED = 2 << 30  # For one member, and for one input.
UNPACKED_PER_INPUT_BYTE = 4  # More for the input, so that a large disk image is no bomb.
DISK_BYTES_PER_INPUT_BYTE = 32
INPUT_BYTES_PER_DISK_FILE = 256  # What its record takes in the catalogue.
MAX_IN_MEMORY = 32 << 20
UNAR_SECONDS = 120

_ADVICE = "unpack it with another program, and convert the files that come out"


class Budget:
    """What is left for one input file, with all that is nested in it."""

    def __init__(self, input_size: int) -> None:
        self._input_size = input_size
        self._max_bytes = MAX_UNPACKED + UNPACKED_PER_INPUT_BYTE * input_size
        self._max_member, self._max_members = MAX_UNPACKED, MAX_MEMBERS
        self._bytes = self._members = 0

    def allow_for_disk(self) -> None:
        """Raise the limits to what a real disk of the input's size can hold, packed or not."""
        self._max_bytes = MAX_UNPACKED + DISK_BYTES_PER_INPUT_BYTE * self._input_size
        self._max_member = self._max_bytes
        self._max_members = MAX_MEMBERS + self._input_size // INPUT_BYTES_PER_DISK_FILE

    @property
    def members(self) -> int:
        """How many more are allowed."""
        return self._max_members - self._members

    def spend_bytes(self, size: int) -> None:
        if size > self._max_member or self._bytes + size > self._max_bytes:
            limit = self._max_member if size > self._max_member else self._max_bytes
            cause = f"would unpack past the limit of {limit >> 20:,} MB"
            raise UnopenedError("too_large", f"{cause}; {_ADVICE}")
        self._bytes += size

    def check_members(self, count: int) -> None:
        if count > self.members:
            cause = f"goes past the limit of {self._max_members:,} members for one input"
            raise UnopenedError("too_many_members", f"{cause}; {_ADVICE}")

    def spend_members(self, count: int) -> None:
        self.check_members(count)
        self._members += count


def check_depth(depth: int) -> None:
    if depth >= MAX_DEPTH:
        cause = f"is nested past the limit of {MAX_DEPTH} containers"
        raise UnopenedError("too_deep", f"{cause}; {_ADVICE}")


def gather(pieces: Iterable[bytes | memoryview]) -> Data:
    """The pieces joined: in memory or, if they are large, in a nameless temporary file."""
    pieces = iter(pieces)
    held, size = [], 0
    for piece in pieces:
        held.append(piece)
        size += len(piece)
        if size > MAX_IN_MEMORY:
            return _spill(chain(held, pieces))
    return b"".join(held)


def _spill(pieces: Iterable[bytes | memoryview]) -> Data:
    import tempfile

    with tempfile.TemporaryFile() as spill:
        for piece in pieces:
            # Disk images, and bombs, are mostly zeros: a hole costs neither time nor space.
            if isinstance(piece, bytes) and piece == bytes(len(piece)):
                spill.seek(len(piece), os.SEEK_CUR)
            else:
                spill.write(piece)
        spill.truncate()
        spill.flush()
        return mmap.mmap(spill.fileno(), 0, access=mmap.ACCESS_READ)
