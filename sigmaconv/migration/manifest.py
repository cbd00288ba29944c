"""The record of a migration, as values. Fields are named as in `manifest.json`."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from sigmaconv.model.problems import Problem, losses

SCHEMA_VERSION = 1

FileStatus = Literal["converted", "partial", "failed", "duplicate", "other", "container"]


@dataclass(frozen=True, slots=True)
class OutputFile:
    """A file that a migration wrote: its `path` and its `sha256`."""

    path: str
    """Relative to the migration's folder, with `/` between its parts."""
    sha256: str | None
    """None in a dry run."""


@dataclass(frozen=True, slots=True, kw_only=True)
class FileRecord:
    """What happened to one file, on disk or in a container. docs/migration.md has each field."""

    source: str
    sha256: str | None = None
    size: int | None = None
    rsrc_sha256: str | None = None
    mac_name: str | None = None
    type: str | None = None
    creator: str | None = None
    created: datetime | None = None
    modified: datetime | None = None
    volume: str | None = None
    wrappers: tuple[str, ...] = ()
    format: str | None = None
    title: str | None = None
    games: int | None = None
    status: FileStatus
    duplicate_of: str | None = None
    outputs: tuple[OutputFile, ...] = ()
    problems: tuple[Problem, ...] = ()

    @property
    def needs_attention(self) -> bool:
        return bool(losses(self.problems))


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The options that a migration ran with, named as the arguments of `migrate`."""

    formats: tuple[str, ...] | None
    """None for the default, which depends on the size of each collection."""
    originals: bool
    include_deleted: bool
    encoding: str


@dataclass(frozen=True, kw_only=True)
class Manifest:
    """The record of a migration, as `migrate` returns it and as `manifest.json` holds it.

    Attributes:
        time, version, unar: When it ran, and with which sigmaconv and which `unar`, if any.
        sources, options: What it was asked to do.
        problems: Those of the run, which belong to no one file.
        files: A `FileRecord` for every file seen.
    """

    time: datetime
    version: str
    unar: str | None
    sources: tuple[str, ...]
    options: Settings
    problems: tuple[Problem, ...]
    files: tuple[FileRecord, ...]

    def __repr__(self) -> str:
        return f"<Manifest of {len(self.files):,} files>"


def plain(value: Any) -> Any:
    """For `json.dumps(default=...)`. Mac dates have no time zone, and get none."""
    if isinstance(value, datetime):
        return value.isoformat(timespec="seconds")
    return {name: getattr(value, name) for name in value.__dataclass_fields__}


def file_record(values: dict[str, Any]) -> FileRecord:
    """The reverse of `plain`, for a record that has no outputs yet."""
    revived: dict[str, Any] = {
        **{k: values[k] and datetime.fromisoformat(values[k]) for k in ("created", "modified")},
        "wrappers": tuple(values["wrappers"]),
        "outputs": (),
        "problems": tuple(Problem(**problem) for problem in values["problems"]),
    }
    return FileRecord(**values | revived)
