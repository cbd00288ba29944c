"""The first pass: what each file on disk is, and what it holds. Nothing is written."""

import hashlib
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from sigmaconv.api.collection import Collection
from sigmaconv.containers import DiskEntry, Entry
from sigmaconv.formats.table import Format
from sigmaconv.migration.manifest import FileRecord, FileStatus
from sigmaconv.model.errors import FormatError
from sigmaconv.model.macfile import Data, MacFile
from sigmaconv.model.problems import Problem, loss
from sigmaconv.model.text import encodable
from sigmaconv.pipeline import find as finding
from sigmaconv.pipeline.read import load

LARGEST_HASHED = 256 << 20
"""A file that is neither Sigma's nor a container is not read through beyond this size."""

_STATUS_OF: dict[str, FileStatus] = {"file": "other", "unopened": "failed"}


class SurveyedFile(NamedTuple):
    """The status of a Sigma file is `converted` until the work says otherwise."""

    names: tuple[str, ...]
    record: FileRecord
    is_library: bool = False
    deleted: bool = False

    @property
    def forks(self) -> str:
        return f"{self.record.sha256}{self.record.rsrc_sha256 or ''}"


def forks_of(file: MacFile) -> str:
    """The same as `SurveyedFile.forks`."""
    return sha256(file.data) + (sha256(file.rsrc) if file.rsrc else "")


def survey(listed: DiskEntry, include_deleted: bool) -> list[SurveyedFile]:
    seen: list[SurveyedFile] = []
    try:
        for entry, format in finding.scan(listed, include_deleted=include_deleted):
            seen.append(_seen(entry, format, include_deleted))
    except Exception as error:  # Whatever one file does, the run goes on.
        seen += failure(listed, unexpected(error))
    return seen


def failure(listed: DiskEntry, problem: Problem) -> list[SurveyedFile]:
    record = FileRecord(
        source=encodable("/".join(listed.names)), status="failed", problems=(problem,)
    )
    return [SurveyedFile(listed.names, record)]


def unexpected(error: Exception) -> Problem:
    if isinstance(error, OSError):
        return loss("unreadable", f"cannot be read or written: {error.strerror or error}")
    return loss("internal_error", f"sigmaconv failed on it, which is a bug: {error!r}")


def sha256(data: Data) -> str:
    return hashlib.sha256(data).hexdigest()


def _seen(entry: Entry, format: Format | None, include_deleted: bool) -> SurveyedFile:
    file = entry.file
    is_read = entry.role != "unopened" or bool(file.data)
    is_huge = not format and entry.role == "file" and len(file.data) > LARGEST_HASHED
    record = FileRecord(
        source=encodable("/".join(entry.path)),
        sha256=sha256(file.data) if is_read and not is_huge else None,
        size=len(file.data) if is_read else None,
        rsrc_sha256=sha256(file.rsrc) if file.rsrc else None,
        mac_name=encodable(file.name),
        type=file.type,
        creator=file.creator,
        created=file.created,
        modified=file.modified,
        volume=entry.volume,
        wrappers=entry.wrappers,
        format=format.name
        if format
        else entry.kind or (entry.role if entry.role not in _STATUS_OF else None),
        status="converted" if format else _STATUS_OF.get(entry.role, "container"),
        problems=entry.problems,
    )
    if format and not format.is_library:
        with suppress(FormatError):  # The work will say why.
            book = load(finding.sigma_file(entry, format, ""), include_deleted=include_deleted)
            assert isinstance(book, Collection)
            record = replace(record, title=book.title, games=len(book), problems=book.problems)
    return SurveyedFile(
        entry.path, record, bool(format and format.is_library), entry.role == "free"
    )
