"""gzip: one file, in one or more packed streams."""

from collections.abc import Iterator

from construct import (  # isort: skip
    Byte, Const, ConstructError, GreedyBytes, If, Int16ul, Int32ul, NullTerminated, Padding,
    Prefixed, Struct, Tell, this,
)  # fmt: skip

from sigmaconv.containers.fields import decode_name, inner_name, local_date, split_path
from sigmaconv.containers.limits import Budget, gather
from sigmaconv.containers.members import Listing, bad_copy, ready
from sigmaconv.containers.streams import Inflater
from sigmaconv.model.macfile import MacFile
from sigmaconv.model.problems import Problem

MAGIC = b"\x1f\x8b\x08"
HEADER = Struct(
    Const(MAGIC),
    "flags" / Byte,
    "modified" / Int32ul,
    Padding(2),
    "extra" / If(this.flags & 4, Prefixed(Int16ul, GreedyBytes)),
    "name" / If(this.flags & 8, NullTerminated(GreedyBytes)),
    "comment" / If(this.flags & 16, NullTerminated(GreedyBytes)),
    "crc" / If(this.flags & 2, Int16ul),
    "size" / Tell,
)
TRAILER = Struct("crc" / Int32ul, "size" / Int32ul)
MAX_HEADER = 70_000


def unpack(file: MacFile, budget: Budget) -> Listing:
    header = HEADER.parse(file.data[:MAX_HEADER])
    name = inner_name(file.name)  # As gunzip does, unless that leaves nothing to go by.
    if header.name and not file.name.endswith(".gz"):
        name = split_path(decode_name(header.name))[-1]
    streams = _Streams(memoryview(file.data), budget)
    inner = MacFile(name, gather(streams), modified=local_date(header.modified))
    used = None if streams.problems else [(0, streams.end)]
    return Listing([ready(inner, streams.problems)], used=used)


class _Streams:
    """Yields the unpacked pieces of each stream in turn, up to any damage."""

    def __init__(self, view: memoryview, budget: Budget) -> None:
        self._view = view
        self._budget = budget
        self.end = 0
        self.problems: list[Problem] = []

    def __iter__(self) -> Iterator[bytes]:
        while not self.problems and (rest := self._view[self.end :])[: len(MAGIC)] == MAGIC:
            try:
                stream = Inflater(rest, HEADER.parse(rest[:MAX_HEADER]).size)
            except ConstructError:
                cause = f"the last {len(rest):,} bytes of the gzip file cannot be unpacked"
                self.problems = [bad_copy("damaged_container", cause)]
                return
            self._budget.spend_bytes(MAX_HEADER)  # So that millions of empty ones reach the limit.
            for piece in stream:
                self._budget.spend_bytes(len(piece))
                yield piece
            trailer = rest[stream.end :][: TRAILER.sizeof()]
            is_whole = len(trailer) == TRAILER.sizeof()
            self.problems = stream.check(TRAILER.parse(trailer).crc if is_whole else None)
            self.end += stream.end + len(trailer)
