"""The record of a migration, as values. Fields are named as in `manifest.json`."""

import json
from dataclasses import MISSING, dataclass, fields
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
    source_encoding: str = "mac-roman"
    variations: bool = False
    comment_letters: str = "KQRBN"

    def changed_extras(self) -> dict[str, object]:
        """The settings that a manifest may lack, and so have a default, if they differ from it."""
        return {
            field.name: value
            for field in fields(self)
            if field.default not in (MISSING, value := getattr(self, field.name))
        }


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


def read_manifest(text: bytes) -> Manifest:
    """The manifest that a `manifest.json` of this or an earlier release holds."""
    values = json.loads(text)
    options = values["options"]
    return Manifest(
        time=datetime.fromisoformat(values["time"]),
        version=values["version"],
        unar=values["unar"],
        sources=tuple(values["sources"]),
        options=Settings(**options | {"formats": tuple(options["formats"] or ()) or None}),
        problems=tuple(Problem(**problem) for problem in values["problems"]),
        files=tuple(map(file_record, values["files"])),
    )


def file_record(values: dict[str, Any]) -> FileRecord:
    """The reverse of `plain`."""
    revived: dict[str, Any] = {
        **{k: values[k] and datetime.fromisoformat(values[k]) for k in ("created", "modified")},
        "wrappers": tuple(values["wrappers"]),
        "outputs": tuple(OutputFile(**output) for output in values["outputs"]),
        "problems": tuple(Problem(**problem) for problem in values["problems"]),
    }
    return FileRecord(**values | revived)
