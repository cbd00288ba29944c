"""HFS+, the file system of Mac OS 8.1 to macOS 10.12: what it adds to HFS."""

import re
import struct
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache, cached_property
from typing import Any

from construct import ConstructError, Container, Tell

from sigmaconv.containers.disks import catalogue
from sigmaconv.containers.disks import hfsplus_schemas as schemas
from sigmaconv.containers.disks.hfs_schemas import FILE_THREAD
from sigmaconv.containers.disks.volume import DiskFile, Volume
from sigmaconv.containers.limits import Budget
from sigmaconv.containers.spans import Span
from sigmaconv.model.problems import Problem, loss, warning
from sigmaconv.model.text import counted

HARD_LINK = "hlnk", "hfs+"
LINKS = HARD_LINK, ("slnk", "rhap"), ("fdrp", "MACS")  # Also symbolic, and to a folder.
INODE_FOLDER = "␀␀␀␀HFS+ Private Data"
JOURNAL = (".journal",), (".journal_info_block",)

# Half of all records, which say nothing new and are only counted: a key without a name, and a kind.
_FILE_THREAD_START = re.compile(rb"\0\x06....\0\0\0\x04", re.DOTALL)
_FILE_THREAD = Container(kind=FILE_THREAD, key=None, body=None)

_ADVICE = "open the disk on a Mac, and copy out any chess files"
_COMPRESSED = loss("compressed", f"Mac OS X compressed it, so it was not read; {_ADVICE}")
_UNFINISHED = warning(
    "not_ejected", f"the disk was still in use, so its last changes may be missing; {_ADVICE}"
)


class HfsPlusReader(catalogue.VolumeReader):
    FILE_SYSTEM = "HFS+"
    CATALOGUE_RECORD = schemas.CATALOGUE_RECORD
    OVERFLOW_RECORD = schemas.OVERFLOW_RECORD

    def first_block(self) -> int:
        return self.start

    def own_spans(self) -> tuple[list[Span], list[Span]]:
        header = self.header
        bitmap = self.spans(schemas.BITMAP_ID, header.bitmap_extents)
        first, last = (-(-size // self.block_size) for size in (1536, 1024))  # For the headers.
        return bitmap, [
            *bitmap,
            *self._attributes,
            *self.spans(schemas.STARTUP_ID, header.startup_extents),
            self.span(0, first),
            self.span(header.block_count - last, last),
        ]

    def catalogue_records(self, records: Iterable[bytes]) -> Iterator[Any]:
        """Parse them three times as fast, since a disk may have a million.

        Compiled code takes short data for whole. Given one byte more, it shows that it overran.
        """
        schema = _compiled_record()
        for record in records:
            if _FILE_THREAD_START.match(record):
                yield _FILE_THREAD
                continue
            with suppress(ConstructError, struct.error):
                if (found := schema.parse(record + b"\0")).end <= len(record):
                    yield found

    @cached_property
    def _attributes(self) -> list[Span]:
        return self.spans(schemas.ATTRIBUTES_ID, self.header.attributes_extents)

    def attribute_spans(self, budget: Budget) -> list[Span]:
        records = self.tree(self._attributes, budget).records()
        found = catalogue.parsed(schemas.ATTRIBUTE_RECORD, records)
        return [self.span(*extent) for record in found for extent in record.extents or ()]

    def file(self, record: Any) -> DiskFile:
        file = super().file(record)
        if (file.info.type, file.info.creator) in LINKS:
            return file._replace(link=f"iNode{record.body.inode}")
        if record.body.owner_flags & schemas.COMPRESSED:
            return file._replace(problems=(_COMPRESSED,), is_compressed=True)
        return file

    def volume(self, budget: Budget) -> Volume:
        volume = super().volume(budget)
        # The journal holds old copies of the catalogue, which is as good as deleted.
        journal = [span for f in volume.files if f.path in JOURNAL for span in f.data.spans]
        files = [file for file in _with_hard_links(volume.files) if _may_be_wanted(file)]
        problems = [*volume.problems, *self._warnings(volume.files)]
        return volume._replace(files=files, problems=problems, free=[*volume.free, *journal])

    def _warnings(self, files: Sequence[DiskFile]) -> Iterator[Problem]:
        state = self.header.attributes & (schemas.JOURNALED | schemas.UNMOUNTED)
        if state == schemas.JOURNALED and not self.is_spare:
            yield _UNFINISHED
        if count := sum(file.is_compressed for file in files):
            cause = f"left out {counted(count, 'file')} that Mac OS X compressed"
            yield warning("compressed", f"{cause}, as it does its own; {_ADVICE}")


@cache
def _compiled_record() -> Any:
    return (schemas.CATALOGUE_RECORD + ("end" / Tell)).compile()


def _may_be_wanted(file: DiskFile) -> bool:
    """Leave out the journal, and a system's thousands of compressed files, which have no type."""
    if file.is_compressed:
        return bool(file.info.type)
    return file.path not in JOURNAL


def _with_hard_links(files: Sequence[DiskFile]) -> Iterator[DiskFile]:
    """Yield each file once. One with several names lies in a hidden folder, and gets the first."""
    inodes = {file.info.name: file for file in files if file.folders == (INODE_FOLDER,)}
    for file in files:
        if (file.info.type, file.info.creator) == HARD_LINK and file.link in inodes:
            yield inodes.pop(file.link).named_as(file)
        elif file.folders != (INODE_FOLDER,):
            yield file
    yield from inodes.values()
