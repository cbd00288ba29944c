"""What a run has to make: each entry's options, the outputs that it lacks, and their names."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from sigmaconv.exporters import FORMATS, exporter_for, extension_of
from sigmaconv.migration.catalogue import Catalogue, possible_formats, with_status
from sigmaconv.migration.choices import Choices
from sigmaconv.migration.manifest import ORIGINALS, FileRecord, Settings
from sigmaconv.migration.names import REPORTS, Tree
from sigmaconv.migration.supply import Supply, kept_supply
from sigmaconv.model.errors import SigmaError
from sigmaconv.model.formats import without_extension
from sigmaconv.model.problems import Problem, in_file, loss, warning, with_code
from sigmaconv.pipeline.writing.parts import part_names

_ENDINGS = (*(f".{extension_of(format)}" for format in FORMATS), "-diagrams")


class Job(NamedTuple):
    """The work on one entry, whose `record` has the new options in place of the `earlier` ones."""

    record: FileRecord
    formats: tuple[str, ...]
    """Those to make, and perhaps `ORIGINALS`."""
    supply: Supply
    earlier: Settings

    @property
    def is_afresh(self) -> bool:
        """Whether all is made anew, so that what earlier runs noted no longer holds."""
        return self.record.version is None or not self.record.settings.writes_like(self.earlier)


class Planner:
    """Turns a run's choices into jobs. It has `found` some entries, by their `source`."""

    def __init__(
        self, catalogue: Catalogue, choices: Choices, found: Mapping[str, Supply | None]
    ) -> None:
        self.catalogue, self._choices, self._found = catalogue, choices, found
        in_sources = (source for source, at in found.items() if at and at.kind != "json")
        self._by_content = {catalogue.entries[each].content: found[each] for each in in_sources}
        self._refused: set[str] = set()
        self.problems: list[Problem] = []

    def jobs(self, sources: Collection[str]) -> list[Job]:
        """Return the jobs for the entries of `sources`, and for those that they are copies of."""
        catalogue, applied_to = self.catalogue, self._choices.applied_to
        records = [record for name in sources for record in catalogue.entries_of(name)]
        codecs = self._codecs([record for record in records if record.is_sigma])
        records = [record for record in records if record.is_sigma or record.format == "pgn"]
        wanted = {r.source: applied_to(r.settings, codecs.get(r.source)) for r in records}
        for copy in filter(catalogue.is_identical_copy, records):
            used = catalogue.entries[copy.duplicate_of or ""]
            options = wanted.get(used.source, used.settings)
            if copy.source in self._found:
                wanted[used.source] = options.with_outputs_of(wanted[copy.source])
            if not applied_to(options, codecs[copy.source]).writes_like(options):
                first = catalogue.source_of(used).name
                reason = f"is a copy of {used.source}; to change its options, name {first} instead"
                self.problems.append(in_file(copy.source, warning("options_kept", reason)))
        jobs = [self._job(catalogue.entries[source], each) for source, each in wanted.items()]
        for record in (each for each in jobs if isinstance(each, FileRecord)):
            if self._found or catalogue.source_of(record).name not in self._refused:
                catalogue.put(record)
        for source in (catalogue.sources[name] for name in sources if name not in self._refused):
            catalogue.put_source(replace(source, options=applied_to(source.options)))
        work = [job for job in jobs if isinstance(job, Job)]
        return work if all(job.record.stem for job in work) else list(_with_stems(work, catalogue))

    def supply_of(self, record: FileRecord) -> Supply | None:
        """Return the best at hand: the file or a copy of it, or else what the archive keeps."""
        found = self._found.get(record.source) or self._by_content.get(record.content)
        return found or kept_supply(record, self.catalogue.folder)

    def _codecs(self, records: Iterable[FileRecord]) -> dict[str, str | None]:
        """Return each entry's codec, if one was given by name. Its `source` names no other."""
        scripts, entries = self._choices.scripts, self.catalogue.entries
        places = {}
        for record in records:
            typed = "/".join([self.catalogue.source_of(record).path, *record.names[1:]])
            # Where two disks lay at one place, that path is the first one's.
            paths = [record.source] if typed in entries else [record.source, typed]
            places[record.source] = [(path, record.mac_name or "") for path in paths]
        scripts.check_names([place for both in places.values() for place in both], entries)
        return {source: scripts.named_for(both, entries) for source, both in places.items()}

    def _job(self, record: FileRecord, options: Settings) -> Job | FileRecord | None:
        """Return the work that `record` needs, or else the record itself if only that changes."""
        formats = self._lacking(record, options)
        supply = self.supply_of(record) if formats else None
        if formats and (not supply or supply.kind == "json"):
            options = self._without_the_file(record, options, has_json=bool(supply))
            # The JSON stands in for neither of these.
            spared = {ORIGINALS, "json"} if record.outputs_in("json") else {ORIGINALS}
            formats = tuple(each for each in self._lacking(record, options) if each not in spared)
        if formats and supply:
            return Job(replace(record, options=options), formats, supply, record.settings)
        is_stale = not formats and (options != record.settings or record.needs_attention)
        return with_status(replace(record, options=options)) if is_stale else None

    def _lacking(self, record: FileRecord, options: Settings) -> tuple[str, ...]:
        """Return the formats in which `record` has no whole output with these `options`."""
        formats = [format for format in options.formats if format in possible_formats(record)]
        if record.duplicate_of:  # It only keeps what it has.
            formats = [format for format in formats if record.outputs_in(format)]
        if record.version and options.writes_like(record.settings):
            is_ruined = record.status == "failed" and with_code(record.problems, "unreadable")
            formats = [each for each in formats if not (is_ruined or self._is_whole(record, each))]
        is_copy = self.catalogue.is_identical_copy(record)
        if record.outputs_in(ORIGINALS) if is_copy else options.originals:
            formats += [] if self._is_whole(record, ORIGINALS) else [ORIGINALS]
        return tuple(formats)

    def _is_whole(self, record: FileRecord, format: str) -> bool:
        outputs, folder = record.outputs_in(format), self.catalogue.folder
        return bool(outputs) and all(each.sha256 and folder.is_whole(each.path) for each in outputs)

    def _without_the_file(self, record: FileRecord, wanted: Settings, has_json: bool) -> Settings:
        """Return the options that can be had from the JSON, if any, and tell of what cannot."""
        possible = old = record.settings
        if has_json:  # It lacks no deleted games if the file had none.
            deleted = wanted.include_deleted if record.deleted == 0 else old.include_deleted
            possible = replace(wanted, source_encoding=old.source_encoding, originals=old.originals)
            possible = replace(possible, include_deleted=deleted)
        source, what = self.catalogue.source_of(record), "a missing output cannot be remade"
        if possible != wanted:
            self._refused.add(source.name)
            what = "the options cannot be applied"
        if possible != wanted or not has_json or ORIGINALS in self._lacking(record, possible):
            place = f" (last at {source.path})" if source.path != source.name else ""
            reason = f"{what} from what is here; bring the source {source.name}{place}"
            self.problems.append(in_file(record.source, loss("needs_source", reason)))
        return possible


def _with_stems(jobs: list[Job], catalogue: Catalogue) -> Iterator[Job]:
    """Yield the jobs, with a free name for each entry that has none yet."""
    tree = Tree([*REPORTS, ORIGINALS, "earlier", *catalogue.folder.checksums])
    for record in catalogue.entries.values():
        if record.stem:
            tree.keep(record.names[:-1], record.stem, _reserved(record, (), record.stem))
    for job in jobs:
        record, reserved = job.record, partial(_reserved, job.record, job.formats)
        name = record.names[-1].removesuffix(_extension(record))
        stem = record.stem or tree.stem(record.names[:-1], name, reserved)
        yield job._replace(record=replace(record, stem=stem))


def target_of(record: FileRecord, format: str, stem: str | None = None) -> str:
    """Return the path of an entry's output, or of the whole of which it has parts."""
    if format == ORIGINALS:
        return f"{ORIGINALS}/{stem or record.stem}{_extension(record)}"
    return f"{stem or record.stem}.{extension_of(format)}"


def planned_paths(record: FileRecord, format: str, stem: str | None = None) -> list[str]:
    """Return the files that a format will fill, pictures aside."""
    folder, slash, name = target_of(record, format, stem).rpartition("/")
    names = [name, f"._{name}"] if format == ORIGINALS else [name]
    if format != ORIGINALS and (record.games or 0) > 1:
        with suppress(SigmaError):  # The work will say which package is missing.
            names = part_names(name, record.games or 0, exporter_for(format).max_games)
    return [folder + slash + name for name in names]


def _reserved(record: FileRecord, formats: Iterable[str], stem: str) -> Iterator[str]:
    """Yield the paths that are an entry's alone, in whatever format it may get later."""
    yield target_of(record, ORIGINALS, stem)
    yield from (stem + ending for ending in _ENDINGS if record.is_sigma)
    yield from (path for format in formats for path in planned_paths(record, format, stem))


def _extension(record: FileRecord) -> str:
    """Return the extension that its original keeps, and that its other outputs leave out."""
    name = record.names[-1]
    if record.format == "pgn":
        return name[-4:] if name.lower().endswith(".pgn") else ""
    return name.removeprefix(without_extension(name))
