"""gzip: one file, in one or more packed streams."""

from collections.abc import Iterator

from construct import (  # isort: skip
    Byte, Const, ConstructError, GreedyBytes, If, Int16ul, Int32ul, NullTerminated, Padding,
    Prefixed, Struct, Tell, this,
)  # fmt: skip

from sigmaconv.containers import deflate
from sigmaconv.containers.fields import decode_name, inner_name, local_date, split_path
from sigmaconv.containers.limits import Budget, gather
from sigmaconv.containers.members import ANOTHER_COPY, Listing, ready
from sigmaconv.model.macfile import MacFile
from sigmaconv.model.problems import Problem, loss

HEADER = Struct(
    Const(b"\x1f\x8b\x08"),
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
    problems: list[Problem] = []
    data = gather(_pieces(memoryview(file.data), budget, problems))
    modified = local_date(header.modified)
    return Listing([ready(MacFile(name, data, modified=modified), problems)])


def _pieces(rest: memoryview, budget: Budget, problems: list[Problem]) -> Iterator[bytes]:
    # Zeros after the last stream are the padding of a tape or a transfer.
    while not problems and any(rest[:MAX_HEADER]):
        try:
            stream = deflate.Stream(rest, HEADER.parse(rest[:MAX_HEADER]).size)
        except ConstructError:
            cause = f"the last {len(rest):,} bytes of the gzip file cannot be unpacked"
            problems.append(loss("damaged_container", f"{cause}; {ANOTHER_COPY}"))
            return
        budget.spend_bytes(MAX_HEADER)  # So that millions of empty streams reach the limit too.
        for piece in stream:
            budget.spend_bytes(len(piece))
            yield piece
        trailer, rest = rest[stream.end : stream.end + 8], rest[stream.end + 8 :]
        problems += stream.check(TRAILER.parse(trailer).crc if len(trailer) == 8 else None)
