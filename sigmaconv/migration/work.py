"""Making outputs in a waiting folder, in any process. Only the parent touches the archive."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from sigmaconv.containers.applesingle import apple_double
from sigmaconv.exporters import exporter_for
from sigmaconv.exporters.options import Options
from sigmaconv.migration import disk, supply
from sigmaconv.migration.holdings import with_holdings
from sigmaconv.migration.manifest import ORIGINALS, FileRecord, OutputFile, Settings
from sigmaconv.migration.names import from_disk, on_disk
from sigmaconv.migration.plan import Job, target_of
from sigmaconv.model.contents import Contents
from sigmaconv.model.errors import FormatError
from sigmaconv.model.formats import SIGMA_FORMATS
from sigmaconv.model.problems import Problem, loss, with_code
from sigmaconv.pipeline.finding.identify import doubted
from sigmaconv.pipeline.finding.match import Identified
from sigmaconv.pipeline.finding.read import deleted_games, read, small_ones_decoded
from sigmaconv.pipeline.processes.tasks import Task
from sigmaconv.pipeline.writing.destination import Staging
from sigmaconv.pipeline.writing.export import export
from sigmaconv.version import VERSION

_CHANGED = loss("changed", "it changed during the run; run again")


class Made(NamedTuple):
    """The result of a job: the entry as it will be, once the new `outputs` are in place."""

    record: FileRecord
    outputs: Sequence[OutputFile] = ()
    troubles: Sequence[Problem] = ()
    """What went wrong that is not the file's fault."""
    waiting: str = ""
    """The name of the folder in which the outputs wait, under their paths."""


class _Waiting(Staging):
    def outputs(self) -> tuple[Path, ...]:
        return ()  # So nobody looks beside them for stale parts: those would be other entries'.


@dataclass(frozen=True)
class WorkTask(Task[Job, Made]):
    """Makes the outputs of some entries."""

    waiting: Path

    def __call__(self) -> list[Made]:
        files = list(self._fetched())
        ahead = list(map(_read_ahead, self.items, files))
        return list(map(self._make, self.items, files, ahead, small_ones_decoded(ahead)))

    def failed(self, item: Job, problem: Problem) -> Made:
        return Made(replace(item.record, options=item.earlier), troubles=[problem])

    def _fetched(self) -> Iterator[Identified | Problem]:
        for _, of_one_file in groupby(self.items, key=lambda job: job.supply.file.path):
            wanted = [(job.record, job.supply) for job in of_one_file]
            try:
                yield from (fetched or _CHANGED for fetched in supply.fetch(wanted, hasty=True))
            except Exception as error:  # Whatever one file does, the run goes on.
                yield from [disk.as_problem(error)] * len(wanted)

    def _make(
        self, job: Job, file: Identified | Problem, raw: Contents | None, contents: Contents | None
    ) -> Made:
        """Do a job. `contents` are the `raw` ones, perhaps decoded; None if they were not read."""
        if isinstance(file, Problem):
            return self.failed(job, file)
        # It was identified in haste: only if games are damaged may it be mangled as text.
        is_whole = contents is not raw and contents and not any(g.problems for g in contents.tags())
        if not is_whole and file.match and (mangled := doubted(file)) is not file:
            file = mangled
            raw = contents = _read_ahead(job, file)
        record, made, problems, troubles = job.record, [], [], []
        for format in job.formats:
            try:
                if format != ORIGINALS:
                    contents = contents or _read(job, file)
                outputs, said = self._write(record, format, file, contents)
                made += outputs
                problems += said
            except FormatError as error:
                problems += [loss("unreadable", str(error)), *_causes(contents)]
            except Exception as error:
                troubles.append(disk.as_problem(error))
        lasting = with_code(record.problems, "no_html", "damaged_copy")
        earlier = lasting if job.is_afresh and contents else record.problems
        if raw and contents and (job.is_afresh or record.pages is None):
            deleted = record.deleted if job.supply.kind == "json" else len(deleted_games(raw))
            record = with_holdings(replace(record, deleted=deleted), contents, problems)
        told = {(problem.code, problem.game) for problem in earlier}
        problems = [*earlier, *(p for p in problems if (p.code, p.game) not in told)]
        record = replace(record, version=record.version or VERSION, problems=tuple(problems))
        return Made(replace(record, outputs=_merged(job, made)), made, troubles, self.waiting.name)

    def _write(
        self, record: FileRecord, format: str, file: Identified, contents: Contents | None
    ) -> tuple[list[OutputFile], list[Problem]]:
        target, problems = PurePosixPath(on_disk(target_of(record, format))), []
        folder = self.waiting / target.parent
        disk.make_folder(folder)
        if format == ORIGINALS:
            # In this order: on FAT, macOS deletes `._name` when a file is renamed to `name`.
            names, original = [target.name, f"._{target.name}"], supply.as_file(record, file)
            (folder / names[0]).write_bytes(original.data)
            (folder / names[1]).write_bytes(apple_double(original))
        elif contents:
            staging = _Waiting(folder, folder / target.name)
            exporter = exporter_for(format)(_options(format, record.settings), target.name)
            problems = list(export([contents], exporter, staging).problems)
            names = sorted(staging.files())
        if record.modified:
            problems += disk.set_dates([folder / name for name in names], record.modified)
        paths = ((from_disk(str(target.parent / name)), folder / name) for name in names)
        return [OutputFile(path, disk.file_sha256(at), format) for path, at in paths], problems


def _read_ahead(job: Job, file: Identified | Problem) -> Contents | None:
    with suppress(Exception):  # It will fail again, when its turn comes.
        if isinstance(file, Identified) and job.formats != (ORIGINALS,):
            return _read(job, file)
    return None


def _read(job: Job, file: Identified) -> Contents:
    record, deleted = job.record, job.record.settings.include_deleted
    codec = record.settings.source_encoding
    found = read(supply.as_sigma_file(record, file), include_deleted=deleted, source_encoding=codec)
    if job.supply.kind != "json":
        return found
    # No output should say that it was made from a copy.
    held = {(problem.code, problem.severity) for problem in found.problems}
    own = [p for p in record.problems if p.game is None and (p.code, p.severity) in held]
    return replace(found, format=SIGMA_FORMATS[record.format or ""], problems=own)


def _merged(job: Job, made: Sequence[OutputFile]) -> tuple[OutputFile, ...]:
    """Return all of an entry's outputs. One that could not take new options is still to be made."""
    by_format = {each.format: job.record.outputs_in(each.format) for each in job.record.outputs}
    for format in job.formats:
        if new := [output for output in made if output.format == format]:
            by_format[format] = new
        elif format in by_format and not job.record.settings.writes_like(job.earlier):
            by_format[format] = [replace(output, sha256=None) for output in by_format[format]]
    return tuple(output for outputs in by_format.values() for output in outputs)


def _causes(contents: Contents | None) -> list[Problem]:
    """Return what in a file is to blame if nothing came of it."""
    if contents and (contents.size or contents.library):
        return [*contents.problems, *(p for game in contents.games() for p in game.problems)]
    return [loss("damaged_start", "it is cut off or damaged before its first game or move")]


def _options(format: str, settings: Settings) -> Options:
    """Return only those that have an effect on `format`, since any other would draw a warning."""
    options = Options()
    if format == "pgn":
        options = Options(encoding=settings.encoding, variations=settings.variations)
    uses_letters = options.variations or "comment_letters" in exporter_for(format).understands
    has_letters = uses_letters and settings.comment_letters_given
    return replace(options, comment_letters=settings.comment_letters) if has_letters else options
