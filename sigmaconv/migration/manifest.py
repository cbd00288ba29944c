"""The record of a migration, as values. Fields are named as in `manifest.json`."""

import json
from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import MISSING, dataclass, fields, replace
from datetime import datetime
from itertools import groupby, islice
from pathlib import PureWindowsPath
from typing import Any, Literal

from sigmaconv.migration.names import safe, unnumbered
from sigmaconv.model.problems import Problem, losses

SCHEMA_VERSION = 1
ENGLISH = "KQRBN"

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
    pages: int | None = None
    years: tuple[int, ...] = ()
    players: tuple[tuple[str, int], ...] = ()
    positions: int | None = None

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
    comment_letters: str = ENGLISH
    comment_letters_given: bool = False
    """If not, each collection was read with the letters that fit its moves."""

    def changed_extras(self) -> dict[str, object]:
        """The settings that a manifest may lack, and so have a default, if they were given."""
        extras: dict[str, object] = {
            field.name: value
            for field in fields(self)
            if field.default not in (MISSING, value := getattr(self, field.name))
        }
        if extras.pop("comment_letters_given", False):
            extras["comment_letters"] = self.comment_letters
        return extras


@dataclass(frozen=True, kw_only=True)
class SourceRecord:
    """One of a migration's sources, and how it was last read.

    Attributes:
        path: As it was given.
        name: What the `source` of its files starts with.
        files: How many of the manifest's `files` are its own. They follow those of the one before.
        time, version, options: Those of the last run that read it.
        added: How many games the latest run added from it; None if that did not read it.
    """

    path: str
    name: str
    files: int
    time: datetime
    version: str
    options: Settings
    added: int | None = None


@dataclass(frozen=True, kw_only=True)
class Manifest:
    """The record of a migration, as `migrate` returns it and as `manifest.json` holds it.

    Attributes:
        time, version, unar: When it ran, and with which sigmaconv and which `unar`, if any.
        sources, options: What it was asked to do.
        problems: Those of the run, which belong to no one file.
        files: A `FileRecord` for every file seen.
        add: Whether the folder keeps the sources of earlier runs.
        by_source: A `SourceRecord` for each of the `sources`.
    """

    time: datetime
    version: str
    unar: str | None
    sources: tuple[str, ...]
    options: Settings
    problems: tuple[Problem, ...]
    files: tuple[FileRecord, ...]
    add: bool = False
    by_source: tuple[SourceRecord, ...] = ()

    def __repr__(self) -> str:
        return f"<Manifest of {len(self.files):,} files>"


def plain(value: Any) -> Any:
    """For `json.dumps(default=...)`. Mac dates have no time zone, and get none."""
    if isinstance(value, datetime):
        return value.isoformat(timespec="seconds")
    return {name: getattr(value, name) for name in value.__dataclass_fields__}


def forks_in(record: FileRecord) -> str:
    """Return what is equal for identical files."""
    return f"{record.sha256}{record.rsrc_sha256 or ''}"


def files_by_source(manifest: Manifest) -> Iterator[tuple[SourceRecord, tuple[FileRecord, ...]]]:
    files = iter(manifest.files)
    return ((source, tuple(islice(files, source.files))) for source in manifest.by_source)


def read_manifest(text: bytes) -> Manifest:
    """The manifest that a `manifest.json` of this or an earlier release holds."""
    values = json.loads(text)
    manifest = Manifest(
        time=datetime.fromisoformat(values["time"]),
        version=values["version"],
        unar=values["unar"],
        sources=tuple(values["sources"]),
        options=_settings(values["options"]),
        problems=tuple(Problem(**problem) for problem in values["problems"]),
        files=tuple(map(file_record, values["files"])),
        add=values.get("add", False),
        by_source=tuple(map(_source_record, values.get("by_source", ()))),
    )
    return replace(manifest, by_source=manifest.by_source or tuple(_old_sources(manifest)))


def file_record(values: dict[str, Any]) -> FileRecord:
    """The reverse of `plain`."""
    revived: dict[str, Any] = {
        **{k: values[k] and datetime.fromisoformat(values[k]) for k in ("created", "modified")},
        "wrappers": tuple(values["wrappers"]),
        "outputs": tuple(OutputFile(**output) for output in values["outputs"]),
        "problems": tuple(Problem(**problem) for problem in values["problems"]),
        "years": tuple(values.get("years", ())),
        "players": tuple(map(tuple, values.get("players", ()))),
    }
    return FileRecord(**values | revived)


def _settings(values: dict[str, Any]) -> Settings:
    given = values.get("comment_letters", ENGLISH) != ENGLISH  # All that 1.1.0 can tell.
    settings = Settings(**{"comment_letters_given": given, **values})
    return replace(settings, formats=tuple(values["formats"] or ()) or None)


def _source_record(values: dict[str, Any]) -> SourceRecord:
    time, options = datetime.fromisoformat(values["time"]), _settings(values["options"])
    return replace(SourceRecord(**values), time=time, options=options)


def _old_sources(manifest: Manifest) -> Iterator[SourceRecord]:
    """Tell by their names which files came from which source: 1.1.0 did not record that."""
    tops = groupby(record.source.partition("/")[0] for record in manifest.files)
    groups = deque((top, len(list(group))) for top, group in tops)
    # The paths may be another system's. One such as `.` gives no name.
    names = [PureWindowsPath(path).name.removesuffix("..") for path in manifest.sources]
    to_come = Counter(map(_plain_name, names))
    for path, name in zip(manifest.sources, names, strict=True):
        files = 0
        to_come[_plain_name(name)] -= 1
        # The next group is its own unless it is a later source's: then this one was empty.
        if groups and ((top := _plain_name(groups[0][0])) == _plain_name(name) or not to_come[top]):
            name, files = groups.popleft()
        while groups and not (to_come[""] or to_come[_plain_name(groups[0][0])]):
            files += groups.popleft()[1]  # A sidecar, which has a name of its own.
        time, version, options = manifest.time, manifest.version, manifest.options
        yield SourceRecord(
            path=path, name=name, files=files, time=time, version=version, options=options
        )


def _plain_name(name: str) -> str:
    return name and unnumbered([safe(name)])[0]
