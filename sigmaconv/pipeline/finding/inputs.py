"""Where inputs lie on disk, so that each can be known again under any name."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from sigmaconv import containers
from sigmaconv.model.checked import Origin, origins_in
from sigmaconv.model.errors import OptionError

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
