"""What a file system reports: its files, and the rest of its space, as spans of the image."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from sigmaconv.containers.limits import gather
from sigmaconv.containers.members import Member, ready
from sigmaconv.model.macfile import MacFile
from sigmaconv.model.problems import Problem

SECTOR = 512

Span = tuple[int, int]
"""A start and an end, in bytes from the start of the image."""


class Fork(NamedTuple):
    size: int = 0
    spans: Sequence[Span] = ()
    """Its blocks in order: usually a little more than its size and, after damage, less."""

    def pieces(self, image: memoryview) -> list[memoryview]:
        """Its bytes, up to the first that is missing."""
        pieces, wanted = [], self.size
        for start, end in self.spans:
            pieces.append(image[start : min(end, start + wanted)])
            wanted -= len(pieces[-1])
            if end > len(image):
                break
        return pieces

    def is_whole(self, image: memoryview) -> bool:
        return sum(map(len, self.pieces(image))) == self.size


class DiskFile(NamedTuple):
    folders: tuple[str, ...]
    info: MacFile
    """Its name, type and dates; the forks are left empty."""
    data: Fork
    rsrc: Fork

    @property
    def place(self) -> int | None:
        """Where it starts, which is the same in every directory that lists it."""
        spans = self.data.spans or self.rsrc.spans
        return spans[0][0] if spans else None


class Volume(NamedTuple):
    file_system: str | None
    name: str | None = None
    files: Sequence[DiskFile] = ()
    problems: Sequence[Problem] = ()
    unlisted: Sequence[Span] = ()
    """Where files that could not be listed may lie. Listed files are taken out of it later."""
    free: Sequence[Span] = ()
    """Where only deleted files lie, with the same proviso."""


def bits(bitmap: bytes | memoryview) -> str:
    return f"{int.from_bytes(bitmap):0{8 * len(bitmap)}b}" if bitmap else ""


def runs(blocks: str, mark: str, start: int, block_size: int) -> list[Span]:
    """The spans of the blocks that are marked so in a string of "0" and "1"."""
    return [
        (start + run.start() * block_size, start + run.end() * block_size)
        for run in re.finditer(f"{mark}+", blocks)
    ]


def subtract(spans: Iterable[Span], holes: Iterable[Span]) -> Iterator[Span]:
    """What `spans` cover and `holes` do not, in order."""
    edges = [(at, step, 0) for span in spans for at, step in zip(span, (1, -1), strict=True)]
    edges += [(at, 0, step) for hole in holes for at, step in zip(hole, (1, -1), strict=True)]
    in_spans = in_holes = previous = 0
    for at, span_step, hole_step in sorted(edges):
        if in_spans > 0 and not in_holes and at > previous:
            yield previous, at
        in_spans, in_holes, previous = in_spans + span_step, in_holes + hole_step, at


NAMES = {"remains": "(remains)", "free": "(free space)"}


def leftovers(role: Literal["remains", "free"], pieces: Sequence[memoryview]) -> Member:
    name = NAMES[role]
    return Member((name,), lambda: (MacFile(name, gather(pieces)), ()), sum(map(len, pieces)), role)


def all_of(file: MacFile) -> Member:
    """A whole image as remains, without copying it."""
    return ready(MacFile(NAMES["remains"], file.data), role="remains")
