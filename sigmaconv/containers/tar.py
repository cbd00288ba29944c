"""tar. `tarfile` stops silently at a damaged header, so the listing picks up after one."""

import io
import tarfile
from base64 import b64decode
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from sigmaconv.containers import kinds
from sigmaconv.containers.fields import decode_name, local_date, split_path, type_codes
from sigmaconv.containers.limits import Budget, gather
from sigmaconv.containers.members import (
    Listing,
    Member,
    UnopenedError,
    Unpacked,
    check_size,
    files_missing,
    link,
)
from sigmaconv.containers.spans import content_starts
from sigmaconv.model.macfile import Data, MacFile

BLOCK = 512
RECORD = 20 * BLOCK
MAGIC, MAGIC_OFFSET = b"ustar", 257


def unpack(file: MacFile, budget: Budget) -> Listing:
    data, view = file.data, memoryview(file.data)
    members, used = [], []
    position, is_whole = 0, False
    while position < len(data):
        start = position
        for info, end in _listing(data, position):
            position = end
            if not info.isdir():
                members.append(_member(view, info))
            budget.check_members(len(members))
        if end_of_archive := _closing(data, position):
            used.append((start, end_of_archive))
            is_whole = len(used) == 1
            break
        # Past a damaged header lies its member, which the walk will look at as it is.
        used.append((start, position + BLOCK))
        position = _next_header(data, position + BLOCK)
        budget.spend_members(1)
    return Listing(members, [] if is_whole else [files_missing("the tar archive")], used=used)


def _closing(data: Data, start: int) -> int | None:
    """Return where the archive ends, if the zeros here close it and are no wiped header."""
    end = start + 2 * BLOCK
    if len(data) < start + BLOCK or any(data[start:end]):
        return None
    # Old tars fill their last record from a buffer that still holds the one before.
    record_end = end + -end % RECORD
    stale = data[end - RECORD : record_end - RECORD] if end > RECORD else b""
    end = record_end if data[end:record_end] in (stale, bytes(record_end - end)) else end
    return None if _goes_on(data, start, end) else end


def _goes_on(data: Data, start: int, end: int) -> bool:
    """Return whether the zeros from `start` are a hole: what follows is the rest of a tar.

    Another archive or a disk that was joined to it may end with zeros too, but starts at `end`.
    """
    ends_as_tar = not (len(data) % BLOCK or any(data[-2 * BLOCK :]))
    if not content_starts(data, (end, len(data))):
        return False
    if not ends_as_tar and _next_header(data, end) == len(data):
        return False
    following = MacFile("", data[end : end + 4 * RECORD])
    took_a_members_end = not any(data[start - BLOCK : start])
    return not (kinds.is_disk(following) or (kinds.is_tar(following) and not took_a_members_end))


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
    rsrc, codes = _attribute(info, "ResourceFork"), type_codes(_attribute(info, "FinderInfo"))
    file = MacFile(name, gather([stored]), rsrc, *codes, modified=local_date(info.mtime))
    return file, check_size("data", len(stored), info.size)


def _attribute(info: tarfile.TarInfo, name: str) -> bytes:
    """Return one of Apple's attributes from a pax header. macOS's own tar uses Base64."""
    if plain := info.pax_headers.get(f"SCHILY.xattr.com.apple.{name}"):
        return plain.encode(errors="surrogateescape")
    with suppress(ValueError):
        return b64decode(info.pax_headers.get(f"LIBARCHIVE.xattr.com.apple.{name}", "") + "==")
    return b""
