"""tar. `tarfile` stops silently at a damaged header, so the listing picks up after one."""

import io
import tarfile
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from sigmaconv.containers.disks.volume import leftovers
from sigmaconv.containers.fields import decode_name, local_date, split_path
from sigmaconv.containers.limits import Budget, gather
from sigmaconv.containers.members import (
    ANOTHER_COPY,
    Listing,
    Member,
    UnopenedError,
    Unpacked,
    check_size,
    link,
)
from sigmaconv.model.macfile import Data, MacFile
from sigmaconv.model.problems import loss

BLOCK = 512
MAGIC, MAGIC_OFFSET = b"ustar", 257


def unpack(file: MacFile, budget: Budget) -> Listing:
    data, view = file.data, memoryview(file.data)
    members, skipped = [], []
    position, closed = 0, False
    while position < len(data):
        for info, end in _listing(data, position):
            position = end
            if not info.isdir():
                members.append(_member(view, info))
            budget.check_members(len(members))
        following = _next_header(data, position + BLOCK)
        closed = data[position : position + BLOCK] == bytes(BLOCK)
        # Old tars fill their last record with leftovers, after the zeros that close the archive.
        unread = view[position:following]
        if (following < len(data) or not closed) and any(unread):
            skipped.append(unread)
        position = following
        budget.spend_members(1)
    if closed and not skipped:
        return Listing(members)
    if skipped:
        members.append(leftovers("remains", skipped))
    cause = "the tar archive is cut off or damaged, so files may be missing"
    return Listing(members, [loss("damaged_container", f"{cause}; {ANOTHER_COPY}")])


def _listing(data: Data, start: int) -> Iterator[tuple[tarfile.TarInfo, int]]:
    """Each member from `start` up to any damage, and where it ends."""
    stream = io.BytesIO(data) if isinstance(data, bytes) else data
    stream.seek(start)
    with suppress(Exception):  # tarfile raises errors of many unrelated types on damage.
        archive = tarfile.TarFile(fileobj=stream, encoding="utf-8")
        while (info := archive.next()) and info.size >= 0 and archive.offset > start:
            start = archive.offset
            yield info, start


def _next_header(data: Data, start: int) -> int:
    found = data.find(MAGIC, min(start, len(data)))
    while found >= 0 and found % BLOCK != MAGIC_OFFSET:
        found = data.find(MAGIC, found + 1)
    return found - MAGIC_OFFSET if found >= 0 else len(data)


def _member(view: memoryview, info: tarfile.TarInfo) -> Member:
    path = split_path(decode_name(info.name.encode(errors="surrogateescape")))
    if info.issym() or info.islnk() or info.isdev():
        return link(path)
    stored = view[info.offset_data :][: info.size]
    return Member(path, partial(_read, stored, info, path[-1]), len(stored))


def _read(stored: memoryview, info: tarfile.TarInfo, name: str) -> Unpacked:
    if info.issparse():
        raise UnopenedError("unsupported_container", "is a sparse file; unpack it with tar first")
    file = MacFile(name, gather([stored]), modified=local_date(info.mtime))
    return file, check_size("data", len(stored), info.size)
