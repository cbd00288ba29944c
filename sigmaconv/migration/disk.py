"""What a migration asks of the system: hashes, names, dates, long paths and a lock."""

import errno
import hashlib
import os
import time
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from datetime import datetime
from pathlib import Path

from sigmaconv.advice import unexpected
from sigmaconv.migration.names import HIDDEN, from_disk, on_disk
from sigmaconv.model.errors import SigmaError
from sigmaconv.model.macfile import Data
from sigmaconv.model.problems import Problem, loss, warning

_COARSEST_CLOCK = 2  # In seconds, that of FAT.
_LONG = "\\\\?\\"


def sha256_of(data: Data) -> str:
    return hashlib.sha256(data).hexdigest()


def file_sha256(file: Path | str) -> str:
    with open(file, "rb", buffering=0) as stream:  # noqa: PTH123
        return hashlib.file_digest(stream, "sha256").hexdigest()


def sha256_at(file: Path | str) -> str | None:
    """Return its hash, or None if it is no file or cannot be read."""
    with suppress(OSError):
        return file_sha256(file) if os.path.isfile(file) else None  # noqa: PTH113
    return None


def files_in(folder: Path) -> dict[str, str]:
    """Return the system's name for each file at any depth, by its path as a manifest has it."""
    files: dict[str, str] = {}
    for place, _, names in os.walk(folder):
        parts = Path(place).relative_to(folder).parts
        files |= {from_disk("/".join([*parts, name])): place + os.sep + name for name in names}
    return files


def located(folder: Path, path: str) -> Path:
    """Return where `path` lies, or would lie, in `folder`. A Mac may have decomposed its names."""
    if path.isascii():
        return folder / path
    parent, _, name = path.rpartition("/")
    for place, rest in (folder, path), (located(folder, parent), name):
        for spelling in rest, unicodedata.normalize("NFD", rest):
            if os.path.lexists(file := place / on_disk(spelling)):
                return file
    return place / on_disk(name)


def make_folder(folder: Path) -> None:
    if not folder.is_dir():  # Asking is several times as quick as trying.
        folder.mkdir(parents=True, exist_ok=True)


def set_dates(paths: Sequence[Path], date: datetime) -> list[Problem]:
    """Give files a date. A Mac with a flat battery said 1904, which not every disk can hold."""
    try:
        seconds = date.timestamp()
    except OSError:  # Windows knows no local time before 1970.
        seconds = (date - datetime(1970, 1, 1)).total_seconds() + time.timezone
    for path in paths:
        with suppress(OSError, OverflowError):
            os.utime(path, (seconds, seconds))
    if all(abs(path.stat().st_mtime - seconds) <= _COARSEST_CLOCK for path in paths):
        return []
    message = f"its outputs could not be given its date, {date:%Y-%m-%d}; the manifest has it"
    return [warning("date_not_set", message)]


def as_problem(error: Exception) -> Problem:
    """Return an error as the loss of one file. A full disk is raised again: it stops the run."""
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        raise error
    return loss("system_error", str(error)) if isinstance(error, SigmaError) else unexpected(error)


def unlimited(folder: Path) -> Path:
    """Return `folder` in the form in which Windows takes paths of 260 characters and more."""
    if os.name != "nt":
        return folder
    if (whole := os.path.abspath(folder)).startswith(_LONG):  # noqa: PTH100
        return Path(whole)
    return Path(_LONG + (f"UNC{whole[1:]}" if whole.startswith("\\\\") else whole))


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Keep other runs out of `folder`. The system lifts the lock when its process ends."""
    from filelock import FileLock, Timeout  # Slow to import, and only a run that writes needs it.

    file = unlimited(folder) / HIDDEN / "lock"
    file.parent.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        try:
            stack.enter_context(FileLock(file, timeout=0))
        except Timeout:
            message = f"another run is writing to {folder}; wait until it has ended"
            raise SigmaError(message) from None
        except OSError as error:
            if error.errno not in (errno.ENOLCK, errno.ENOTSUP):  # Some shares have no locks.
                raise
        if os.name != "nt":  # There, filelock removes it.
            stack.callback(file.unlink, missing_ok=True)
        yield
