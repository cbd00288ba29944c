"""What a file system reports: its files, and the rest of its space, as spans of the image."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from sigmaconv.containers.members import Member, ready
from sigmaconv.containers.spans import Span
from sigmaconv.model.macfile import MacFile
from sigmaconv.model.problems import Problem

SECTOR = 512


class Fork(NamedTuple):
    size: int = 0
    spans: Sequence[Span] = ()
    """Its blocks in order: usually a little more than its size and, after damage, less."""

    def stored(self, disk_size: int) -> list[Span]:
        """Where its bytes lie, up to the first that is missing."""
        stored, wanted = [], self.size
        for start, end in self.spans:
            if (size := min(end - start, wanted, disk_size - start)) > 0:
                stored.append((start, start + size))
                wanted -= size
            if end > disk_size:
                break
        return stored

    def is_whole(self, disk_size: int) -> bool:
        return total(self.stored(disk_size)) == self.size


class DiskFile(NamedTuple):
    folders: tuple[str, ...]
    info: MacFile
    """Its name, type and dates; the forks are left empty."""
    data: Fork
    rsrc: Fork
    problems: Sequence[Problem] = ()
    link: str | None = None
    """If it only points to another file, that one's name."""
    is_compressed: bool = False

    @property
    def path(self) -> tuple[str, ...]:
        return *self.folders, self.info.name

    @property
    def place(self) -> int | None:
        """Where it starts, which is the same in every directory that lists it."""
        spans = self.data.spans or self.rsrc.spans
        return spans[0][0] if spans else None

    def named_as(self, other: "DiskFile") -> "DiskFile":
        return self._replace(folders=other.folders, info=replace(self.info, name=other.info.name))


class Volume(NamedTuple):
    file_system: str | None
    name: str | None = None
    files: Sequence[DiskFile] = ()
    problems: Sequence[Problem] = ()
    unlisted: Sequence[Span] = ()
    """Where files that could not be listed may lie. Listed files are taken out of it later."""
    free: Sequence[Span] = ()
    """Where only deleted files lie, with the same proviso."""
    used: Sequence[Span] = ()
    """All that it accounts for, free space included."""


def total(spans: Iterable[Span]) -> int:
    return sum(end - start for start, end in spans)


def bits(bitmap: bytes | memoryview) -> str:
    return f"{int.from_bytes(bitmap):0{8 * len(bitmap)}b}" if bitmap else ""


def runs(blocks: str, mark: str, start: int, block_size: int) -> list[Span]:
    """The spans of the blocks that are marked so in a string of "0" and "1"."""
    return [
        (start + run.start() * block_size, start + run.end() * block_size)
        for run in re.finditer(f"{mark}+", blocks)
    ]


NAMES = {"remains": "(remains)", "free": "(free space)"}


def all_of(file: MacFile) -> Member:
    """A whole image as remains, without copying it."""
    return ready(MacFile(NAMES["remains"], file.data), role="remains")
