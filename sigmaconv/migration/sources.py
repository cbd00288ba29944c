"""The files on disk that a migration looks at."""

import os
from collections.abc import Sequence
from pathlib import Path

from sigmaconv.containers import DiskEntry, list_files
from sigmaconv.model.errors import OptionError


def list_sources(sources: Sequence[Path], folder: Path) -> list[tuple[int, DiskEntry]]:
    """Each file, with the number of the source that it lies in."""
    if not sources:
        raise OptionError("there is no source to migrate")
    if os.path.lexists(folder) and not folder.is_dir():
        raise OptionError(f"{folder} is not a folder")
    for source in sources:
        source.lstat()  # A name that is mistyped stops the run.
        if Path(os.path.realpath(source)).is_relative_to(os.path.realpath(folder)):
            raise OptionError(f"{source} lies in the output folder; choose a folder of its own")
    return [(n, listed) for n, source in enumerate(sources) for listed in _files(source, folder)]


def _files(source: Path, folder: Path) -> list[DiskEntry]:
    """A shell's `*` names pipes and dead links too: they count as they would inside a folder."""
    if source.is_file() or source.is_dir() or source.is_block_device():
        return list_files(source, skip=folder)
    return [DiskEntry(source, (source.name,))]
