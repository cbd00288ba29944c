"""What a migration asks of the system: hashes, a list of files, long paths and a lock."""

import errno
import hashlib
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from sigmaconv.migration.names import HIDDEN, from_disk
from sigmaconv.model.errors import SigmaError

_CHUNK = 1 << 18
_LONG = "\\\\?\\"


def file_sha256(file: Path | str) -> str:
    # `hashlib.file_digest` clears a buffer for each file, which takes longer than a small one.
    digest = hashlib.sha256()
    with open(file, "rb", buffering=0) as stream:  # noqa: PTH123
        while chunk := stream.read(_CHUNK):
            digest.update(chunk)
    return digest.hexdigest()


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
