"""Where inputs lie on disk, so that each can be known again under any name."""

import os
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path, PurePath
from typing import TypeVar, cast

from sigmaconv import containers
from sigmaconv.model.checked import Origin, origins_in
from sigmaconv.model.errors import OptionError
from sigmaconv.model.macfile import MacFile

T = TypeVar("T")


def origins_of(source: object) -> tuple[Origin, ...]:
    """Where an input lies on disk, or the input that a game or library was read from."""
    if known := origins_in(source) or getattr(source, "_origins", ()):  # A `SigmaFile` has a field.
        return tuple(known)
    if isinstance(source, str | os.PathLike):
        return (Path(source).absolute(),)
    with suppress(AttributeError, OSError, ValueError):
        return (os.fstat(source.fileno()),)  # type: ignore[attr-defined]
    return ()


def track_origins(values: Iterable[T], origins: set[Origin]) -> Iterator[T]:
    """`values`, whose origins are added to `origins` as they pass."""
    for value in values:
        origins.update(origins_of(value))
        yield value


def without_sidecars(sources: Iterable[T]) -> list[T]:
    """`sources` without any sidecar, such as `x.rsrc`, whose main file is also given."""
    given = list(sources)
    files = [_file_on_disk(each) for each in given]
    named = set(files)
    owners = [containers.list_files(file)[0] for file in named if file]
    sidecars = {each.path for owner in owners if owner.path in named for each in owner.sidecars}
    return [each for each, file in zip(given, files, strict=True) if file not in sidecars]


def _file_on_disk(source: object) -> Path | None:
    path = Path(source) if isinstance(source, str | os.PathLike) else None
    return path.parent.resolve() / path.name if path and path.is_file() else None


def as_path(name: object) -> Path:
    """`name` as a path. An empty one is refused, as it would mean the current folder."""
    text = os.fspath(name) if isinstance(name, str | os.PathLike) else None
    if not text or "\0" in text:
        raise OptionError(f"{name!r} is not a path")
    return Path(text)


def comparable_parts(*path: str) -> list[str]:
    """Return a path's names as a Mac compares them: a disk may store an accent by itself."""
    parts = (part for each in path for part in PurePath(each).parts)
    return [unicodedata.normalize("NFC", part).casefold() for part in parts]


def as_inputs(sources: T | Iterable[T]) -> list[T]:
    """Return what a user gave, one input or several, as a list."""
    is_one = isinstance(sources, str | os.PathLike | bytes | bytearray | memoryview | MacFile)
    if is_one or hasattr(sources, "read") or not isinstance(sources, Iterable):
        return [cast(T, sources)]
    return list(sources)
