"""The first pass: what each file of a source is. No game is read, and nothing is written."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Any

from sigmaconv.advice import unexpected
from sigmaconv.containers import DiskEntry, Entry, unar
from sigmaconv.containers.folders import is_archive, list_files
from sigmaconv.formats import foreign, table
from sigmaconv.formats.v5.files import MAP_START
from sigmaconv.migration.catalogue import Catalogue
from sigmaconv.migration.disk import sha256_of
from sigmaconv.migration.folder import Folder
from sigmaconv.migration.manifest import FileRecord, FileStatus
from sigmaconv.migration.names import as_text
from sigmaconv.migration.supply import Found, Supply, kept_supply
from sigmaconv.model.errors import FormatError
from sigmaconv.model.problems import Problem, Progress, SearchProgress
from sigmaconv.pipeline.finding.find import identify_all
from sigmaconv.pipeline.finding.match import Match
from sigmaconv.pipeline.processes.tasks import Task, results_of
from sigmaconv.version import VERSION

LARGEST_HASHED = 256 << 20
"""A file that is neither Sigma's nor a container is not read through beyond this size."""

_MAX_FILES_A_TASK = 50
_STATUS_OF: dict[str, FileStatus] = {"file": "other", "unopened": "failed"}


class Surveyor:
    """Finds what sources hold, but does not reread a file on disk that is as a run has seen it.

    The journal has, by each file's path, its stamp, and the `source` and path of each entry in it.
    """

    def __init__(self, catalogue: Catalogue, jobs: int, progress: Progress | None) -> None:
        self._folder, self._entries = catalogue.folder, catalogue.entries
        self._jobs, self._progress = jobs, progress
        self._seen = last.seen if (last := catalogue.folder.journal.snapshot) else {}
        self._stamps: dict[DiskEntry, str] = {}

    def survey(
        self, sources: Sequence[Path], deleted: bool, on_listed: SearchProgress | None
    ) -> Iterator[tuple[Path, list[Found]]]:
        """Yield each source with all that is in it; with `deleted`, in a disk's free space too."""
        listed = {s: _listed(s, self._folder.path, on_listed) for s in sources if not is_archive(s)}
        how = VERSION, unar.version(), deleted
        known = {s: [(file, self._recall(file, how)) for file in listed[s]] for s in listed}
        new = [file for files in known.values() for file, found in files if not found]
        size = min(len(new) // (8 * self._jobs) + 1, _MAX_FILES_A_TASK)
        tasks = [SurveyTask(new[at : at + size], deleted) for at in range(0, len(new), size)]
        results = iter(list(results_of(tasks, self._jobs, self._progress)))
        for source in sources:
            of_files = (found or next(results) for _, found in known.get(source, ()))
            yield source, list(chain(*of_files) if source in listed else _in_archive(source))

    def seen(self, entries: dict[DiskEntry, list[object]]) -> dict[str, Any]:
        """Return what to remember of the files on disk, given their `entries`."""
        settled = (file for file in entries if None not in entries[file])
        return self._seen | {str(f.path.absolute()): [self._stamps[f], entries[f]] for f in settled}

    def _recall(self, file: DiskEntry, how: object) -> list[Found]:
        facts = [how, file.names]
        for each in (file, *file.sidecars, *file.namesakes):
            with suppress(OSError):
                status = each.path.stat()
                facts += [status.st_size, status.st_mtime_ns, status.st_ctime_ns]
        self._stamps[file] = stamp = sha256_of(ascii(facts).encode())[:24]
        last, ways = self._seen.get(str(file.path.absolute()), ("", ()))
        entries = ((self._entries[source], tuple(way)) for source, way in ways if stamp == last)
        return [Found(r, Supply("source", file, way, r.in_free_space)) for r, way in entries]


def _listed(source: Path, folder: Path, progress: SearchProgress | None) -> list[DiskEntry]:
    """List a source. A shell's `*` names pipes and dead links too: they count as in a folder."""
    if source.is_file() or source.is_dir() or source.is_block_device():
        return list_files(source, skip=folder, progress=progress)
    return [DiskEntry(source, (source.name,))]


def _in_archive(path: Path) -> Iterator[Found]:
    """Yield the entries of another archive, each once."""
    catalogue = Catalogue(Folder(path))
    for record in (each for each in catalogue.entries.values() if not each.duplicate_of):
        supply = kept_supply(record, catalogue.folder)
        yield Found(replace(record, names=("", *record.names)), supply)


@dataclass(frozen=True)
class SurveyTask(Task[DiskEntry, list[Found]]):
    """Finds all that is in some files on disk."""

    deleted: bool

    def __call__(self) -> list[list[Found]]:
        return list(map(self._survey, self.items))

    def failed(self, item: DiskEntry, problem: Problem) -> list[Found]:
        names = tuple(map(as_text, item.names))
        record = FileRecord(source="", names=names, status="failed", problems=(problem,))
        return [Found(record, Supply("source", item, item.names))]

    def _survey(self, file: DiskEntry) -> list[Found]:
        found = []
        try:
            for entry, match in identify_all(file, include_deleted=self.deleted, hasty=True):
                supply = Supply("source", file, entry.path, entry.role == "free")
                found.append(Found(_record(entry, match), supply))
        except Exception as error:  # Whatever one file does, the run goes on.
            found += self.failed(file, unexpected(error))
        return found


def _record(entry: Entry, match: Match | None) -> FileRecord:
    """Return what is known of a file before it is entered. Its problems do not repeat its path."""
    file = entry.file
    is_read = entry.role != "unopened" or bool(file.data)
    is_huge = not match and entry.role == "file" and len(file.data) > LARGEST_HASHED
    kind = entry.kind or (entry.role if entry.role not in _STATUS_OF else None)
    if entry.role == "file" and not match and foreign.is_pgn(file):
        kind, is_huge = "pgn", False
    problems = tuple(replace(problem, file="") for problem in entry.problems)
    has_header = match is not None and match.reader is table.GC5
    return FileRecord(
        source="",
        sha256=sha256_of(file.data) if is_read and not is_huge else None,
        size=len(file.data) if is_read else None,
        rsrc_sha256=sha256_of(file.rsrc) if file.rsrc else None,
        mac_name=as_text(file.name),
        type=file.type,
        creator=file.creator,
        created=file.created,
        modified=file.modified,
        volume=entry.volume,
        wrappers=entry.wrappers,
        format=match.format.name if match else kind,
        games=_games(entry, match) if match else None,
        status="failed" if match else _STATUS_OF.get(entry.role, "container"),
        problems=problems,
        version=None if match else VERSION,
        names=tuple(map(as_text, entry.path)),
        in_free_space=entry.role == "free",
        nameless=entry.is_nameless,
        header_sha256=sha256_of(file.data[:MAP_START]) if has_header else None,
        wrapper_problems=problems if match else (),
    )


def _games(entry: Entry, match: Match) -> int | None:
    """Count its games, which decide the names of a book's parts."""
    with suppress(FormatError):  # The work will say why it cannot be read.
        return None if match.format.holds == "library" else match.read(entry.file, b"").size
    return None
