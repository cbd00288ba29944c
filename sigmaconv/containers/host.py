"""Reading one file of this computer, with whatever its system knows of forks."""

import mmap
import os
import stat
import sys
from contextlib import suppress
from pathlib import Path

from sigmaconv.containers.fields import local_date
from sigmaconv.model.macfile import Data, MacFile

MAP_FROM = 4 << 20
OWN_FORK = "{}/..namedfork/rsrc" if sys.platform == "darwin" else None


def read_file(path: Path, name: str) -> MacFile:
    with path.open("rb") as stream:
        status = os.fstat(stream.fileno())
        data: Data | None = None
        if status.st_size >= MAP_FROM:
            with suppress(OSError):  # Not every file system can map.
                data = mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ)
        data = data or stream.read()
    modified = local_date(status.st_mtime) if stat.S_ISREG(status.st_mode) else None
    return MacFile(name, data, _own_fork(path), modified=modified)


def _own_fork(path: Path) -> bytes:
    if OWN_FORK:
        with suppress(OSError):
            return Path(OWN_FORK.format(path)).read_bytes()
    return b""
