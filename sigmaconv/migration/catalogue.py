"""The catalogue in memory, where nothing is ever dropped, and the status of an entry."""

import os
from collections.abc import Iterable
from dataclasses import replace
from datetime import UTC, datetime
from functools import reduce
from itertools import islice

from sigmaconv.containers import unar
from sigmaconv.exporters import GAME_FORMATS, LIBRARY_FORMATS
from sigmaconv.migration import legacy, manifest
from sigmaconv.migration.checksums import Checksums, manifest_in
from sigmaconv.migration.folder import Folder
from sigmaconv.migration.journal import Step
from sigmaconv.migration.manifest import ORIGINALS, FileRecord, Manifest, Settings, SourceRecord
from sigmaconv.migration.names import MANIFEST
from sigmaconv.model.codes import Code
from sigmaconv.model.errors import SigmaError
from sigmaconv.model.problems import Problem, loss, losses, with_code, with_option, without_code
from sigmaconv.version import VERSION

_TRANSIENT_CODES: tuple[Code, ...] = ("unfinished", "not_replaced", "changed", "worker_died")
_TRANSIENT_CODES += ("internal_error", "system_error", "path_too_long", "outputs_gone")
"""The problems that are not a file's own, and which the next run may not have."""
_GONE = loss("outputs_gone", "what was made of it is no longer in the archive")


class Catalogue:
    """What the last finished run left in a folder, with the steps of any that was cut short."""

    def __init__(self, folder: Folder) -> None:
        self.folder, self._time = folder, now()
        self.sources: dict[str, SourceRecord] = {}
        """By `name`."""
        self.entries: dict[str, FileRecord] = {}
        """By `source`."""
        self._members: dict[str, list[str]] = {}
        self._owners: dict[str, str] = {}
        self._changes: list[object] = []
        if values := manifest_in(folder.manifest_text()):
            values = legacy.upgraded(values, folder.path)
            self._time, records = datetime.fromisoformat(values["time"]), iter(values["files"])
            for source in map(manifest.source_record, values["by_source"]):
                self.put_source(source)
                for record in islice(records, source.files):
                    self.put(manifest.file_record(record), source.name)
        elif MANIFEST in folder.checksums:
            raise SigmaError(
                f"the archive's catalogue, {MANIFEST}, is missing, edited or corrupt; put it back "
                "from a backup, or migrate all the sources into a new folder"
            )
        for owner, change in (each for step in folder.journal.steps for each in step.changes):
            if owner:
                self.put(manifest.file_record(change), owner)
            else:
                self.put_source(manifest.source_record(change))
        self._changes = []

    def put_source(self, source: SourceRecord) -> None:
        if self.sources.get(source.name) != source:
            self.sources[source.name] = source
            self._members.setdefault(source.name, [])
            self._changes.append((None, source))

    def put(self, record: FileRecord, owner: str = "") -> None:
        """Bring an entry up to date, or add one to the source that is named `owner`."""
        if record.source not in self.entries:
            self._members[owner].append(record.source)
            self._owners[record.source] = owner
        if self.entries.get(record.source) != record:
            self.entries[record.source] = record
            self._changes.append((self._owners[record.source], record))

    def commit(self, files: Checksums | None = None, waiting: str = "") -> dict[str, Problem]:
        """Record what was put, and move `files` in with it. Return why any could not be."""
        changes, self._changes = self._changes, []
        return self.folder.commit(Step(changes, files or {}, waiting))

    def close(self, named: Iterable[str]) -> None:
        """Note which outputs are gone. If anything is new, date the run and what it `named`."""
        for record in list(self.entries.values()):
            self.put(_as_it_stands(record, self.folder))
        self.commit()
        if self.folder.journal.steps:
            self._time = now()
            for name in named:
                self.put_source(replace(self.sources[name], time=self._time, version=VERSION))

    def sources_named(self, name: str) -> list[SourceRecord]:
        return [each for each in self.sources.values() if name in (each.name, each.given_name)]

    def paths_of(self, source: str) -> set[str]:
        return {output.path for output in self.entries[source].outputs}

    def entries_of(self, name: str) -> list[FileRecord]:
        return [self.entries[source] for source in self._members[name]]

    def source_of(self, record: FileRecord) -> SourceRecord:
        return self.sources[self._owners[record.source]]

    def is_identical_copy(self, record: FileRecord) -> bool:
        """Return whether it is a duplicate, and not just a damaged copy."""
        other = self.entries.get(record.duplicate_of or "")
        return other is not None and other.content == record.content

    def folder_options(self) -> Settings:
        """Return the formats and `originals` that any source has."""
        options = (source.options for source in self.sources.values())
        return reduce(Settings.with_outputs_of, options, Settings())

    def manifest(self) -> Manifest:
        sources = [replace(s, files=len(self._members[s.name])) for s in self.sources.values()]
        return Manifest(
            time=self._time,
            version=VERSION,
            unar=unar.version(),
            sources=tuple(source.path for source in sources),
            options=self.folder_options(),
            files=tuple(record for source in sources for record in self.entries_of(source.name)),
            by_source=tuple(sources),
        )


def now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)


def possible_formats(record: FileRecord) -> tuple[str, ...]:
    return LIBRARY_FORMATS if record.is_library else GAME_FORMATS if record.is_sigma else ()


def as_duplicate(record: FileRecord, other: FileRecord, *remarks: Problem) -> FileRecord:
    """Return `record` as a copy of `other`. Whatever it has lost, `other` has."""
    record = replace(record, problems=remarks, mends_with=())
    return replace(record, status="duplicate", duplicate_of=other.source)


def with_status(
    record: FileRecord, troubles: Iterable[Problem] = (), made: set[str] | None = None
) -> FileRecord:
    """Return `record` with its status, and with these `troubles` in place of an earlier run's.

    In a dry run, `made` has the formats that it would have.
    """
    problems = without_code(record.problems, "no_format", *_TRANSIENT_CODES)
    if record.duplicate_of or not record.is_sigma:
        own = with_code(problems, "damaged_copy") if record.duplicate_of else problems
        return replace(record, problems=tuple(dict.fromkeys([*troubles, *own])))
    made = made or {output.format for output in record.outputs if output.sha256}
    if "html" in made:
        problems = without_code(problems, "no_html")
    if "json" in made:  # What a library's PGN cannot reach, its JSON has.
        problems = [p for p in problems if (p.code, p.severity) != ("unreached", "loss")]
    if set(possible := possible_formats(record)).isdisjoint(record.settings.formats):
        unfit = loss("no_format", "none of the chosen formats can hold it")
        problems.append(with_option(unfit, "formats", f"takes {', '.join(possible)} for it"))
    record = replace(record, problems=tuple(dict.fromkeys([*troubles, *problems])))
    if made <= {ORIGINALS}:
        return replace(record, status="failed")
    return replace(record, status="partial" if losses(record.problems) else "converted")


def _as_it_stands(record: FileRecord, folder: Folder) -> FileRecord:
    """Return `record` as failed if all that was made of it is gone, and as saved if it is back."""
    written = (each.path for each in record.outputs if each.sha256 and each.format != ORIGINALS)
    made = [path for path in written if not path.endswith(".svg")]  # A diagram holds no game.
    is_gone = bool(made) and not any(os.path.lexists(folder.file(path)) for path in made)
    if record.duplicate_of or is_gone == (_GONE in record.problems):
        return record
    return with_status(record, [_GONE], {ORIGINALS}) if is_gone else with_status(record)
