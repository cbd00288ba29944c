"""The first pass: what each file on disk is, and what it holds. Nothing is written."""

import errno
import hashlib
import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from sigmaconv.containers import DiskEntry, Entry, list_files
from sigmaconv.formats import foreign
from sigmaconv.migration.manifest import FileRecord, FileStatus, Settings, forks_in
from sigmaconv.migration.names import from_disk
from sigmaconv.model.errors import OptionError
from sigmaconv.model.macfile import Data, MacFile
from sigmaconv.model.problems import Problem, SearchProgress, loss
from sigmaconv.model.text import encodable
from sigmaconv.pipeline.finding.find import SigmaFile, identify_all, sigma_file
from sigmaconv.pipeline.finding.match import Match
from sigmaconv.pipeline.finding.summary import summarise

LARGEST_HASHED = 256 << 20
"""A file that is neither Sigma's nor a container is not read through beyond this size."""

WORKER_DIED = loss(
    "worker_died", "the process that read it ended unexpectedly, perhaps out of memory"
)

_STATUS_OF: dict[str, FileStatus] = {"file": "other", "unopened": "failed"}


class SurveyedFile(NamedTuple):
    """The status of a Sigma file is `converted` until the work says otherwise."""

    names: tuple[str, ...]
    record: FileRecord
    is_library: bool = False
    deleted: bool = False

    @property
    def forks(self) -> str:
        return forks_in(self.record)


def forks_of(file: MacFile) -> str:
    """The same as `SurveyedFile.forks`."""
    return sha256(file.data) + (sha256(file.rsrc) if file.rsrc else "")


@dataclass(frozen=True)
class SurveyTask:
    """The survey of one file on disk. Calling it does that, in whichever process."""

    disk_entry: DiskEntry
    settings: Settings

    def __call__(self) -> list[SurveyedFile]:
        surveyed: list[SurveyedFile] = []
        try:
            seen = identify_all(self.disk_entry, include_deleted=self.settings.include_deleted)
            for entry, match in seen:
                surveyed.append(_surveyed(entry, match, self.settings))
        except Exception as error:  # Whatever one file does, the run goes on.
            surveyed += _failure(self.disk_entry, unexpected(error))
        return surveyed

    def after_death(self) -> list[SurveyedFile]:
        """Return the result if the process that did it ended unexpectedly."""
        return _failure(self.disk_entry, WORKER_DIED)


def _failure(disk_entry: DiskEntry, problem: Problem) -> list[SurveyedFile]:
    record = FileRecord(
        source=as_text("/".join(disk_entry.names)), status="failed", problems=(problem,)
    )
    return [SurveyedFile(disk_entry.names, record)]


def unexpected(error: Exception) -> Problem:
    if isinstance(error, OSError) and error.errno == errno.ENAMETOOLONG:
        return loss("path_too_long", "its path is too long; choose a shorter output folder")
    if isinstance(error, OSError):
        return loss("unreadable", f"cannot be read or written: {error.strerror or error}")
    return loss("internal_error", f"sigmaconv failed on it, which is a bug: {error!r}")


def nameless(file: SigmaFile) -> SigmaFile:
    """Return `file` without its path, which its record has, and so its problems need not."""
    return replace(file, path="", problems=tuple(replace(p, file="") for p in file.problems))


def as_text(name: str) -> str:
    """A name from this computer or from a container, as the manifest holds it."""
    return encodable(from_disk(name))


def sha256(data: Data) -> str:
    return hashlib.sha256(data).hexdigest()


def _surveyed(entry: Entry, match: Match | None, settings: Settings) -> SurveyedFile:
    file = entry.file
    is_read = entry.role != "unopened" or bool(file.data)
    is_huge = not match and entry.role == "file" and len(file.data) > LARGEST_HASHED
    kind = entry.kind or (entry.role if entry.role not in _STATUS_OF else None)
    if entry.role == "file" and not match and foreign.is_pgn(file):
        kind = "pgn"
    record = FileRecord(
        source=as_text("/".join(entry.path)),
        sha256=sha256(file.data) if is_read and not is_huge else None,
        size=len(file.data) if is_read else None,
        rsrc_sha256=sha256(file.rsrc) if file.rsrc else None,
        mac_name=as_text(file.name),
        type=file.type,
        creator=file.creator,
        created=file.created,
        modified=file.modified,
        volume=entry.volume,
        wrappers=entry.wrappers,
        format=match.format.name if match else kind,
        status="converted" if match else _STATUS_OF.get(entry.role, "container"),
        problems=tuple(replace(problem, file="") for problem in entry.problems),
    )
    is_library = match is not None and match.format.holds == "library"
    if match and not is_library:
        info = summarise(
            nameless(sigma_file(entry, match, "")),
            include_deleted=settings.include_deleted,
            source_encoding=settings.source_encoding,
            header_only=True,
        )
        if info.games is not None:  # Else the work will say why it cannot be read.
            record = replace(record, title=info.title, games=info.games, problems=info.problems)
    return SurveyedFile(entry.path, record, is_library, entry.role == "free")


def check_sources(sources: Sequence[Path], folder: Path) -> None:
    if not sources:
        raise OptionError("there is no source to migrate")
    if os.path.lexists(folder) and not folder.is_dir():
        raise OptionError(f"{folder} is not a folder")
    for source in sources:
        source.lstat()  # A name that is mistyped stops the run.
        if Path(os.path.realpath(source)).is_relative_to(os.path.realpath(folder)):
            raise OptionError(f"{source} lies in the output folder; choose a folder of its own")


def list_sources(
    sources: Sequence[Path], folder: Path, progress: SearchProgress | None
) -> list[tuple[int, DiskEntry]]:
    """Each file, with the number of the source that it lies in."""
    return [
        (number, disk_entry)
        for number, source in enumerate(sources)
        for disk_entry in _files(source, folder, progress)
    ]


def _files(source: Path, folder: Path, progress: SearchProgress | None) -> list[DiskEntry]:
    """A shell's `*` names pipes and dead links too: they count as they would inside a folder."""
    if source.is_file() or source.is_dir() or source.is_block_device():
        return list_files(source, skip=folder, progress=progress)
    return [DiskEntry(source, (source.name,))]
