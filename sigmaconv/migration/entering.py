"""Entering what a run has found: which source it is, which files are new, and which are copies."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import accumulate
from pathlib import Path

from sigmaconv.containers import DiskEntry
from sigmaconv.migration.catalogue import Catalogue, as_duplicate, now
from sigmaconv.migration.choices import DEFAULT_FORMATS, Choices
from sigmaconv.migration.manifest import FileRecord, Settings, SourceRecord
from sigmaconv.migration.names import as_text, numbered
from sigmaconv.migration.supply import Found, Supply
from sigmaconv.model.formats import without_extension
from sigmaconv.model.problems import Problem, in_file, loss, losses, warning, with_code, with_option
from sigmaconv.model.text import counted
from sigmaconv.version import VERSION

MAX_GAMES_FOR_HTML = 10_000

_UNFINISHED = loss("unfinished", "the run ended before it was converted; name its source again")
_NO_HTML = with_option(warning("no_html", "too many games for HTML"), "formats", "html makes it")
# What the Finder, or another system, leaves on any disk.
_SYSTEMS_OWN = re.compile(
    r"/(\._[^/]*|\.DS_Store|Desktop( D[BF])?\Z|Icon\r|\.localized|\.VolumeIcon\.icns|\.Trashes"
    r"|\.fseventsd|\.Spotlight-V100|\.TemporaryItems|FINDER\.DAT|FILEID\.DAT|RESOURCE\.FRK"
    r"|TheVolumeSettingsFolder|OpenFolderListDF\r|AppleShare PDS|Thumbs\.db|desktop\.ini"
    r"|System Volume Information|\.[^/]+\.icloud)(/|\Z)",
    re.IGNORECASE,
)
_STUB = re.compile(r"\.([^/]+)\.icloud\Z")  # iCloud's placeholder, around its file's name.


class Entering:
    """One run's additions to a catalogue."""

    def __init__(self, catalogue: Catalogue, choices: Choices) -> None:
        self._catalogue, self._choices = catalogue, choices
        self._new: set[str] = set()
        self.sources: dict[str, None] = {}
        """The names of those that were entered."""
        self.supplies: dict[str, Supply | None] = {}
        """Where each entry was found, by its `source`."""
        self.entries_by_file: dict[DiskEntry, list[object]] = defaultdict(list)
        """By file on disk, each entry's `source` and path in it; None where more may be found."""
        self.problems: list[Problem] = []

    def enter(self, path: Path, name: str, found: Sequence[Found]) -> None:
        """Enter a source, and what was `found` in it."""
        source = self._source(name, not path.is_dir(), [record for record, _ in found])
        if source.name not in self.sources:
            self.sources[source.name] = None
            options = self._choices.applied_to(source.options)
            source = replace(source, path=as_text(str(path)), options=options)
            self._catalogue.put_source(source)
        records = [_renamed(record, found[0].record.names[0], source.name) for record, _ in found]
        known = {(old.path, old.content): old for old in self._catalogue.entries_of(source.name)}
        present = {(record.path, record.content) for record in records}
        gone = {old.path: old for key, old in known.items() if key not in present}
        for record, (_, supply) in zip(records, found, strict=True):
            key = record.path, record.content
            if entry := self._entry(record, known.get(key), gone.get(record.path), source):
                known[key], self.supplies[entry.source] = entry, supply
                if record.path in gone and gone[record.path].source == entry.source:
                    del gone[record.path]
            if supply and supply.kind == "source":
                is_settled = entry and (record.is_sigma or not _may_read_better(record))
                way = [entry.source, list(supply.path)] if entry and is_settled else None
                self.entries_by_file[supply.file].append(way)
        paths = {each for record in records for each in accumulate(record.names, "{}/{}".format)}
        for old in gone.values():
            if not old.content and old.path in paths:  # Now it can be listed.
                self._catalogue.put(replace(old, status="container", problems=()))
            elif with_code(old.problems, "not_downloaded") and _STUB.sub(r"\1", old.path) in paths:
                self._catalogue.put(replace(old, status="other", problems=()))

    def mark_duplicates(self) -> None:
        """Choose, for each new content, the one entry that is converted."""
        catalogue, new = self._catalogue, self._new
        contents = {catalogue.entries[source].content for source in new}
        copies = [r for r in catalogue.entries.values() if r.content in contents and r.is_sigma]
        chosen: dict[str, FileRecord] = {}
        for record in sorted(copies, key=lambda record: record.source in new):
            if not catalogue.is_identical_copy(record):
                rival = chosen.setdefault(record.content, record)
                if record.source in new and _is_better(record, rival, rival.source in new):
                    options = record.options if rival.source in new else rival.options
                    chosen[record.content] = replace(record, options=options)
        for record in copies:
            best = chosen[record.content]
            catalogue.put(best if best.source == record.source else as_duplicate(record, best))

    def _source(self, name: str, is_file: bool, found: Sequence[FileRecord]) -> SourceRecord:
        """Return the source of that name which shares the most files, or else a new one."""
        catalogue, files, shared = self._catalogue, _identifying_files(found), Counter[str]()
        for source in catalogue.sources_named(name):
            entries = catalogue.entries_of(source.name)
            earlier = _identifying_files(entries)
            was_file = any(len(record.names) == 1 for record in entries)
            is_known_by_name = not earlier or (is_file == was_file and (is_file or not files))
            # Two inputs of one run are not each other's earlier version.
            if (is_known_by_name and source.name not in self.sources) or files & earlier:
                shared[source.name] = len(files & earlier)
        if shared:
            return catalogue.sources[shared.most_common(1)[0][0]]
        options = catalogue.folder_options()
        if not (options.formats or self._choices.formats):
            options = replace(options, formats=DEFAULT_FORMATS)
        free = next(each for each in numbered(name) if each not in catalogue.sources)
        return SourceRecord("", free, name, 0, now(), VERSION, options)

    def _entry(
        self, found: FileRecord, old: FileRecord | None, gone: FileRecord | None, of: SourceRecord
    ) -> FileRecord | None:
        """Return the entry of a file: the `old` one, or a new one after that which is `gone`."""
        if found.in_free_space and not of.options.include_deleted:
            return None
        if old := old or (gone if gone and not gone.content else None):
            return self._read_again(old, found, of)
        if gone and not found.content and found.needs_attention:  # It may well be unchanged.
            self.problems += (in_file(found.path, problem) for problem in found.problems)
            return None
        free = next(each for each in numbered(found.path) if each not in self._catalogue.entries)
        record = replace(found, source=free, predecessor=gone.source if gone else None)
        if gone and (gone.is_sigma or record.is_sigma):
            self.problems.append(_on_change(gone, record))
        return self._put_new(record, (gone and gone.options) or of.options, of)

    def _read_again(self, old: FileRecord, found: FileRecord, of: SourceRecord) -> FileRecord:
        """Bring an entry up to date, if a failure or an earlier release has kept it short."""
        is_worse = found.status == "failed" and old.status != "failed" and not found.is_sigma
        if old.is_sigma and found.is_sigma:
            is_sounder = len(losses(found.wrapper_problems)) < len(losses(old.wrapper_problems))
            if is_sounder or old.version != VERSION:
                facts = "names", "in_free_space", "nameless", "header_sha256", "wrapper_problems"
                old = replace(old, version=None, **{name: getattr(found, name) for name in facts})
                self._catalogue.put(old)
        elif _may_read_better(old) and not (old.outputs or old.is_sigma or is_worse):
            found = replace(found, source=old.source, predecessor=old.predecessor)
            return self._put_new(found, old.options or of.options, of)
        return old

    def _put_new(self, record: FileRecord, options: Settings, of: SourceRecord) -> FileRecord:
        if record.options:  # It comes from another archive, with its own.
            options = replace(record.options, formats=options.formats, originals=options.originals)
        options = self._choices.applied_to(options)
        record = replace(record, outputs=(), stem=None, duplicate_of=None, mends_with=())
        if record.is_sigma:
            self._new.add(record.source)
            problems = (*record.wrapper_problems, _UNFINISHED)
            unasked = "html" in options.formats and "html" not in self._choices.formats
            if unasked and (record.games or 0) > MAX_GAMES_FOR_HTML:
                options = replace(options, formats=tuple(f for f in options.formats if f != "html"))
                problems += (_NO_HTML,)
            record = replace(record, status="failed", problems=problems, version=None)
        if record.is_sigma or record.format == "pgn":
            record = replace(record, options=options)
        self._catalogue.put(record, of.name)
        return record


def _renamed(record: FileRecord, top: str, name: str) -> FileRecord:
    """Return `record` under its source's `name`. The sidecar of a single file lies beside that."""
    is_inside = record.names[0] == top
    return replace(record, names=(name, *record.names[1:])) if is_inside else record


def _may_read_better(record: FileRecord) -> bool:
    """Return whether another try at something that is not Sigma's could find more."""
    failures = with_code(record.problems, "unreadable", "needs_unar", "too_slow")
    return record.status == "failed" or record.version != VERSION or bool(failures)


def _identifying_files(records: Iterable[FileRecord]) -> set[tuple[str, str]]:
    """Return the path and content of each file that tells one source from another."""
    return {
        ("/".join(record.names[1:]), record.content)
        for record in records
        if (record.size or record.rsrc_sha256)
        and record.format != "sidecar"
        and not _SYSTEMS_OWN.search(record.path)
    }


def _is_better(record: FileRecord, rival: FileRecord, are_both_new: bool) -> bool:
    """Prefer a live copy, then one that arrived unharmed, then the earlier, or the plainer name."""
    rank, rivals = ((r.in_free_space, bool(losses(r.wrapper_problems))) for r in (record, rival))
    if rank != rivals:
        return rank < rivals
    name, rivals_name = (without_extension(each.names[-1]) for each in (record, rival))
    return are_both_new and name != rivals_name and name in rivals_name  # As in "Masters copy".


def _on_change(earlier: FileRecord, record: FileRecord) -> Problem:
    reason = f"it has changed, and is now {record.source}; what was made of it before is kept"
    if earlier.games is not None and earlier.games != record.games:
        reason += f" (it had {counted(earlier.games, 'game')}, and now has {record.games or 0:,})"
    return in_file(earlier.source, warning("source_changed", reason))
