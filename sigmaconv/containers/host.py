"""Reading one file of this computer, with whatever its system knows of forks."""

import errno
import mmap
import os
import stat
import sys
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any, BinaryIO

from sigmaconv.containers.fields import local_date, type_codes
from sigmaconv.containers.limits import gather
from sigmaconv.containers.members import Unpacked, bad_copy
from sigmaconv.model.macfile import Data, MacFile

MAP_FROM = 256 << 20
"""A smaller file is copied. If a mapped one shrinks, or its disk fails, the process is ended."""

OWN_FORK = "{}/..namedfork/rsrc" if sys.platform == "darwin" else None

_NO_FORK = (errno.ENOENT, errno.ENOTDIR, errno.ENOTSUP, getattr(errno, "ENOATTR", errno.ENOENT))
_CHUNK = 1 << 20


def read(path: Path, name: str) -> Unpacked:
    """The file at `path`, under `name`. If its data cannot be read, an `OSError` names it."""
    with path.open("rb") as stream:
        status = os.fstat(stream.fileno())
        try:
            data = _data(stream, status)
        except OSError as error:
            raise OSError(error.errno, error.strerror, str(path)) from None
    if not stat.S_ISREG(status.st_mode):
        return MacFile(name, data), []
    file = MacFile(name, data, modified=local_date(status.st_mtime))
    return _with_mac_parts(file, path, status) if OWN_FORK else (file, [])


def _data(stream: BinaryIO, status: os.stat_result) -> Data:
    if status.st_size >= MAP_FROM:
        with suppress(OSError):  # Not every file system can map.
            return mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ)
    data = gather(iter(partial(stream.read, _CHUNK), b""))
    if stat.S_ISREG(status.st_mode) and os.fstat(stream.fileno()).st_size < status.st_size:
        raise OSError(errno.EIO, "It shrank while it was being read; try again")
    return data


def _with_mac_parts(file: MacFile, path: Path, status: os.stat_result) -> Unpacked:
    """`file` with what macOS keeps beside its data: the codes, the creation date and the fork."""
    assert OWN_FORK
    type, creator = type_codes(_finder_info(path))
    created = local_date(getattr(status, "st_birthtime", 0))
    file = replace(file, type=type, creator=creator, created=created)
    try:
        return replace(file, rsrc=Path(OWN_FORK.format(path)).read_bytes()), []
    except OSError as error:
        if error.errno in _NO_FORK:
            return file, []
        cause = f"its resource fork cannot be read ({os.strerror(error.errno or 0).lower()})"
        return file, [bad_copy("unreadable", cause)]


def _finder_info(path: Path) -> bytes:
    """The Finder's 32 bytes, which start with the type and the creator; zeros if it has none."""
    import ctypes  # Python has `os.getxattr` only on Linux.

    found = ctypes.create_string_buffer(32)
    size = ctypes.c_size_t(len(found))
    _c_library().getxattr(os.fsencode(path), b"com.apple.FinderInfo", found, size, 0, 0)
    return found.raw


@cache
def _c_library() -> Any:
    import ctypes

    return ctypes.CDLL(None)
