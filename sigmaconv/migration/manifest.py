"""An archive's values. Fields are named as in `manifest.json`; docs/migration.md has each."""

from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, Literal, Self

from sigmaconv.model.formats import SIGMA_FORMATS
from sigmaconv.model.problems import Problem, losses

SCHEMA_VERSION = 1
ORIGINALS = "originals"
"""The folder of the originals, and their `format` among an entry's outputs."""

FileStatus = Literal["converted", "partial", "failed", "duplicate", "other", "container"]


@dataclass(frozen=True, slots=True)
class OutputFile:
    """A file that a migration wrote, in a `format` such as `"pgn"` or `"originals"`."""

    path: str
    """Relative to the migration's folder, with `/` between its parts."""
    sha256: str | None
    """None if it is still to be written, as in a dry run."""
    format: str = ""


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The options of an entry or a source, named as the arguments of `migrate`."""

    formats: tuple[str, ...] = ()
    originals: bool = False
    include_deleted: bool = False
    encoding: str = "utf-8"
    source_encoding: str = "mac-roman"
    variations: bool = False
    comment_letters: str = "KQRBN"
    comment_letters_given: bool = False
    """If not, each collection is read with the letters that fit its moves."""

    def with_outputs_of(self, other: Self) -> Self:
        """Return these with the formats and the originals of `other` added."""
        formats = tuple(dict.fromkeys([*self.formats, *other.formats]))
        return replace(self, formats=formats, originals=self.originals or other.originals)

    def writes_like(self, other: Self) -> bool:
        """Return whether an output that is made with these is also right for `other`."""
        return replace(self, formats=other.formats, originals=other.originals) == other


@dataclass(frozen=True, slots=True, kw_only=True)
class FileRecord:
    """An entry of the catalogue: one path and one content, and what was made of them."""

    source: str
    """Its key in the catalogue: the name of its source, and its path in that."""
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
    deleted: int | None = None
    samples: tuple[str, ...] = ()
    predecessor: str | None = None
    mends_with: tuple[str, ...] = ()
    # From here on: what it takes to make the outputs again. The spreadsheet leaves these out.
    options: Settings | None = None
    version: str | None = None
    stem: str | None = None
    names: tuple[str, ...] = ()
    in_free_space: bool = False
    nameless: bool = False
    header_sha256: str | None = None
    wrapper_problems: tuple[Problem, ...] = ()

    @property
    def needs_attention(self) -> bool:
        return bool(losses(self.problems))

    @property
    def settings(self) -> Settings:
        return self.options or Settings()

    @property
    def path(self) -> str:
        """Its `source`, without the number that tells it from other entries of that path."""
        return "/".join(self.names)

    @property
    def content(self) -> str:
        """What is equal for identical files; empty if it could not be read."""
        if self.sha256:
            return self.sha256 + (self.rsrc_sha256 or "")
        return "" if self.size is None else f"{self.size} {self.modified}"

    @property
    def is_sigma(self) -> bool:
        return self.format in SIGMA_FORMATS

    @property
    def is_library(self) -> bool:
        return self.is_sigma and SIGMA_FORMATS[self.format or ""].holds == "library"

    def outputs_in(self, format: str) -> list[OutputFile]:
        return [output for output in self.outputs if output.format == format]


@dataclass(frozen=True)
class SourceRecord:
    """One of an archive's sources. Its `files` follow those of the one before."""

    path: str
    name: str
    given_name: str
    files: int
    time: datetime
    version: str
    options: Settings
    added: int | None = None


@dataclass(frozen=True, kw_only=True)
class Manifest:
    """The catalogue of an archive, as `migrate` returns it and as `manifest.json` holds it."""

    time: datetime
    version: str
    unar: str | None
    sources: tuple[str, ...]
    options: Settings
    problems: tuple[Problem, ...] = ()
    files: tuple[FileRecord, ...]
    by_source: tuple[SourceRecord, ...] = ()
    touched: frozenset[str] = frozenset()
    """The `source` of each file that the run found or worked on. It is not stored."""

    def __repr__(self) -> str:
        return f"<Manifest of {len(self.files):,} files>"


@dataclass(frozen=True)
class Verification:
    """What `verify` found. Paths are relative to the folder, with `/` between their parts.

    Attributes:
        whole: How many files are as they were written.
        changed: The files that were edited, are corrupt, or cannot be read.
        missing: The files that are gone.
        foreign: The files that no migration wrote. They are no fault.
    """

    whole: int
    changed: tuple[str, ...]
    missing: tuple[str, ...]
    foreign: tuple[str, ...]

    @property
    def ok(self) -> bool:
        """Whether nothing is changed or missing."""
        return not (self.changed or self.missing)

    def __bool__(self) -> bool:
        return self.ok


def plain(value: Any) -> Any:
    """Turn a value into JSON's types, for `json.dumps(default=...)`. Mac dates have no zone."""
    if isinstance(value, datetime):
        return value.isoformat(timespec="seconds")
    return {name: getattr(value, name) for name in value.__dataclass_fields__}


def file_record(values: dict[str, Any]) -> FileRecord:
    """Return the record that `plain` made these values of."""
    revived: dict[str, Any] = {
        **{k: values[k] and datetime.fromisoformat(values[k]) for k in ("created", "modified")},
        **{k: tuple(Problem(**p) for p in values[k]) for k in ("problems", "wrapper_problems")},
        **{k: tuple(values[k]) for k in ("wrappers", "years", "samples", "mends_with", "names")},
        "outputs": tuple(OutputFile(**output) for output in values["outputs"]),
        "players": tuple(map(tuple, values["players"])),
        "options": values["options"] and _settings(values["options"]),
    }
    return FileRecord(**values | revived)


def source_record(values: dict[str, Any]) -> SourceRecord:
    time, options = datetime.fromisoformat(values["time"]), _settings(values["options"])
    return replace(SourceRecord(**values), time=time, options=options, added=None)


def _settings(values: dict[str, Any]) -> Settings:
    return replace(Settings(**values), formats=tuple(values["formats"]))
