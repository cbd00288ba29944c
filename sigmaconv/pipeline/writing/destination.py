"""Where output goes: files that appear whole or not at all, or a stream."""

import errno
import io
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, cast

from sigmaconv.model.errors import OptionError, PartlyWrittenError, SigmaError
from sigmaconv.model.problems import in_file, loss
from sigmaconv.pipeline.finding.inputs import as_path
from sigmaconv.pipeline.processes import signals

Output = str | os.PathLike[str] | BinaryIO
Guard = Callable[[Path | int], str | None]
"""Tells why a path or a descriptor may not be written to."""


class OpenFile:
    """A stream as a destination. It offers the same as `Staging`."""

    file_name = None

    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream

    @contextmanager
    def open(self, name: Callable[[], str]) -> Iterator[BinaryIO]:
        yield self._stream
        self._stream.flush()

    def add(self, name: str, text: str) -> None:
        raise AssertionError("an exporter without a picture folder adds no pictures")

    def outputs(self) -> tuple[Path, ...]:
        return ()


class Staging:
    """Files wait in a hidden folder beside their target, until all of them are whole."""

    def __init__(self, folder: Path, target: Path) -> None:
        self.folder, self._target = folder, target
        self.file_name = target.name
        """That of the output, or of the whole whose parts are written."""
        self.names: dict[str, None] = {}
        """Of the files and of any folder of pictures, which comes before its page."""

    @contextmanager
    def open(self, name: Callable[[], str]) -> Iterator[BinaryIO]:
        """Open the next file. Its `name` is asked for once it is written."""
        unnamed = self.folder / ".part"
        with unnamed.open("wb") as stream:
            yield stream
        self.names[name()] = None
        unnamed.replace(self.folder / name())

    def add(self, name: str, text: str) -> None:
        """Add a picture, given as `folder/name`."""
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(text.encode())
        self.names[path.parent.name] = None

    def outputs(self) -> tuple[Path, ...]:
        """Return where the files that were written will lie."""
        return tuple(self._target.parent / name for name in self.names)

    def files(self) -> Iterator[str]:
        """Yield the name of every file. Pictures are in no list, for they may be very many."""
        for name in self.names:
            if (self.folder / name).is_dir():
                with os.scandir(self.folder / name) as pictures:
                    yield from (f"{name}/{picture.name}" for picture in pictures)
            else:
                yield name


Destination = OpenFile | Staging


@contextmanager
def opened(output: Output, why_protected: Guard, *, strict: bool) -> Iterator[Destination]:
    """The destination for a path or an open file. If `strict`, a stream too gets all or nothing."""
    with ExitStack() as stack:
        if hasattr(output, "write"):
            stream = cast(BinaryIO, output)
        elif _is_device(path := as_path(output)):
            stream = stack.enter_context(path.open("ab"))
        else:
            path = Path(os.path.realpath(path)) if path.is_symlink() else path
            yield stack.enter_context(_staged(path, why_protected))
            return
        if isinstance(stream, io.TextIOBase):
            raise OptionError("give a path, or a file opened with 'wb'; `dumps` returns text")
        check_stream(stream, why_protected)
        yield OpenFile(stack.enter_context(_held_back(stream)) if strict else stream)


def check_stream(stream: BinaryIO, why_protected: Guard) -> None:
    """Refuse a stream that leads into an original, as in `sigmaconv x >> x`."""
    file = getattr(stream, "raw", stream)
    if isinstance(file, io.FileIO) and (reason := why_protected(file.fileno())):
        raise SigmaError(f"the file that the output goes to {reason}; choose another")


def _is_device(path: Path) -> bool:
    """Return whether a rename would destroy it, or the file behind it, as with /dev/stdout."""
    is_open_stream = path.as_posix().startswith(("/dev/std", "/dev/fd/"))
    return is_open_stream or path.is_char_device() or path.is_fifo()


@contextmanager
def _staged(target: Path, why_protected: Guard) -> Iterator[Staging]:
    """Yield a staging whose files are renamed into the folder of `target`, but only on success."""
    _check(target, why_protected)
    waiting = target.parent / f".sigmaconv-{os.urandom(6).hex()}"
    try:
        waiting.mkdir()
        staging = Staging(waiting, target)
        yield staging
        for name in staging.names:
            if (waiting / name).is_dir() and (target.parent / name).is_file():
                raise SigmaError(f"{target.parent / name}: is a file, where the pictures must go")
        for name in staging.files():
            _check(target.parent / name, why_protected)
        with signals.held():
            _move_all(list(staging.names), waiting, target.parent)
    except OSError as error:
        if not str(error.filename).startswith(str(waiting)):
            raise
        # The hidden folder means nothing to the user, and will be gone.
        raise OSError(error.errno, error.strerror, str(target)) from None
    finally:
        with signals.held():
            _remove(waiting)


@contextmanager
def _held_back(stream: BinaryIO) -> Iterator[BinaryIO]:
    """What is written reaches `stream` only on success."""
    from shutil import copyfileobj  # Slow to import, and seldom needed.
    from tempfile import TemporaryFile

    with TemporaryFile() as waiting:
        yield waiting
        waiting.seek(0)
        copyfileobj(waiting, stream)
    stream.flush()


def _remove(folder: Path) -> None:
    try:
        folder.rmdir()
    except OSError:
        from shutil import rmtree  # Slow to import, and the folder is mostly empty by now.

        rmtree(folder, ignore_errors=True)


def _move_all(names: list[str], waiting: Path, folder: Path) -> None:
    for done, name in enumerate(names):
        try:
            _move(waiting / name, folder / name)
        except OSError as error:
            if not done and not (folder / name).is_dir():
                raise
            new = " through ".join(dict.fromkeys(names[:done][:1] + names[:done][-1:]))
            old = " through ".join(dict.fromkeys([name, names[-1]]))
            reason = (
                f"could not be written ({error.strerror}). New: {new or 'some pictures'}. "
                f"Missing, or left from an earlier run: {old}. Convert again"
            )
            problem = in_file(str(folder / name), loss("not_replaced", reason))
            raise PartlyWrittenError(problem) from None


def _move(new: Path, final: Path) -> None:
    if new.is_dir() and final.is_dir():
        for picture in new.iterdir():
            _move(picture, final / picture.name)
    else:
        with suppress(OSError):
            new.chmod(final.stat().st_mode & 0o7777)
        new.replace(final)


def _check(path: Path, why_protected: Guard) -> None:
    if path.is_dir():
        raise SigmaError(f"{path}: is a folder; name a file in it")
    if path.is_block_device():
        raise SigmaError(f"{path}: is a disk, and is never written to; name a file")
    if path.exists() and (reason := why_protected(path)):
        raise SigmaError(f"{path}: {reason}; choose another name")
    if path.exists() and not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK)):
        raise PermissionError(errno.EACCES, "is read-only; choose another name", str(path))
    if path.exists() and _is_locked(path):
        reason = "is open in another program; close it there, or choose another name"
        raise PermissionError(errno.EACCES, reason, str(path))


def _is_locked(path: Path) -> bool:
    """Whether Windows would refuse to replace it, as it then refuses to rename it to itself."""
    if sys.platform == "win32":
        try:
            path.rename(path)
        except PermissionError:
            return True
    return False
