"""The second pass: converting into a waiting folder. Only the parent touches the real one."""

import errno
import os
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from sigmaconv.containers import DiskEntry
from sigmaconv.containers.applesingle import apple_double
from sigmaconv.exporters import exporter_for
from sigmaconv.exporters.options import Options
from sigmaconv.migration.disk import file_sha256
from sigmaconv.migration.holdings import Holdings, holdings_of
from sigmaconv.migration.manifest import OutputFile, Settings
from sigmaconv.migration.names import ORIGINALS, from_disk, on_disk
from sigmaconv.migration.plan import Job
from sigmaconv.migration.survey import WORKER_DIED, forks_of, nameless, unexpected
from sigmaconv.model.contents import Contents
from sigmaconv.model.errors import SigmaError
from sigmaconv.model.problems import Problem, loss, warning, without_code
from sigmaconv.pipeline.finding.find import SigmaFile, identify_all, sigma_file
from sigmaconv.pipeline.finding.read import read
from sigmaconv.pipeline.processes.workers import in_order
from sigmaconv.pipeline.writing.destination import Staging
from sigmaconv.pipeline.writing.export import export

DISK_FULL = (errno.ENOSPC, errno.EDQUOT)
_MAX_GAMES_HELD = 1000
_COARSEST_CLOCK = 2  # In seconds, that of FAT.


class StepResult(NamedTuple):
    """The result of a step. Without outputs, it failed."""

    outputs: tuple[OutputFile, ...]
    problems: tuple[Problem, ...]
    holdings: Holdings | None = None


@dataclass(frozen=True)
class WorkTask:
    """Some jobs in one file on disk. Calling it does them, in whichever process."""

    disk_entry: DiskEntry
    jobs: Sequence[Job]
    settings: Settings
    waiting: Path
    """The folder in which the outputs then lie, under their paths."""

    def __call__(self) -> list[list[StepResult]]:
        """Return, for each job, the result of each step."""
        todo = {(job.names, job.forks): job for job in self.jobs}
        wanted = {job.names for job in self.jobs}
        results: dict[Job, list[StepResult]] = {}
        problem = loss("changed", "it changed during the run; run again")
        try:
            deleted = self.settings.include_deleted
            for entry, match in identify_all(
                self.disk_entry, include_deleted=deleted, toward=wanted
            ):
                if match and (job := todo.pop((entry.path, forks_of(entry.file)), None)):
                    results[job] = _do(
                        nameless(sigma_file(entry, match, "")), job, self.settings, self.waiting
                    )
        except OSError as error:
            if error.errno in DISK_FULL:
                raise
            problem = unexpected(error)
        return [results.get(job) or _failed(job, problem) for job in self.jobs]

    def after_death(self) -> list[list[StepResult]]:
        """Halve a task that ended its process, until the one Sigma file at fault is left."""
        if len(self.jobs) == 1:
            return [_failed(self.jobs[0], WORKER_DIED)]
        half = len(self.jobs) // 2
        halves = [replace(self, jobs=some) for some in (self.jobs[:half], self.jobs[half:])]
        done = in_order(halves, 1, if_fatal=WorkTask.after_death)
        return [results for each in done for results in each]


def _failed(job: Job, problem: Problem) -> list[StepResult]:
    return [StepResult((), (problem,))] * len(job.steps)


def _do(file: SigmaFile, job: Job, settings: Settings, waiting: Path) -> list[StepResult]:
    contents: Contents | None = None
    holdings: Holdings | None = None
    results = []
    for step in job.steps:
        target = PurePosixPath(on_disk(step.target))
        staging = Staging(waiting / target.parent, waiting / target)
        try:
            staging.folder.mkdir(parents=True, exist_ok=True)
            if step.kind == ORIGINALS:
                problems = _keep_original(file, target.name, staging)
            else:
                contents = contents or _read(file, settings)
                problems = _convert(contents, step.kind, settings, staging)
                holdings = holdings or holdings_of(contents, problems)
            paths = [target.parent / name for name in sorted(staging.files())]
            if job.modified:
                problems += _set_dates([waiting / path for path in paths], job.modified)
            outputs = (OutputFile(from_disk(str(p)), file_sha256(waiting / p)) for p in paths)
            results.append(StepResult(tuple(outputs), tuple(problems), holdings))
        except SigmaError as error:
            results.append(StepResult((), (loss("unreadable", str(error)), *_causes(contents))))
        except Exception as error:  # Whatever one file does, the run goes on.
            if isinstance(error, OSError) and error.errno in DISK_FULL:
                raise
            results.append(StepResult((), (unexpected(error),)))
    return results


def _causes(contents: Contents | None) -> list[Problem]:
    """What in a file is to blame if nothing came of it."""
    if contents and (contents.size or contents.library):
        return [problem for game in contents.games() for problem in game.problems]
    return [loss("damaged_start", "it is cut off or damaged before its first game or move")]


def _read(file: SigmaFile, settings: Settings) -> Contents:
    contents = read(
        replace(file, name=from_disk(file.name)),
        include_deleted=settings.include_deleted,
        source_encoding=settings.source_encoding,
    )
    return contents.in_memory() if contents.size <= _MAX_GAMES_HELD else contents


def _convert(
    contents: Contents, format: str, settings: Settings, staging: Staging
) -> list[Problem]:
    exporter = exporter_for(format)(_options(format, settings), staging.file_name)
    report = export([contents], exporter, staging)
    # A name like that of a next part is another source's here, and the manifest tells of the rest.
    return without_code(report.problems, "stale_parts")


def _options(format: str, settings: Settings) -> Options:
    """Only those that have an effect on `format`, since any other would draw a warning."""
    letters = settings.comment_letters if settings.comment_letters_given else None
    if format == "pgn" and settings.variations:
        return Options(encoding=settings.encoding, variations=True, comment_letters=letters)
    if format == "pgn":
        return Options(encoding=settings.encoding)
    uses_letters = "comment_letters" in exporter_for(format).understands
    return Options(comment_letters=letters if uses_letters else None)


def _keep_original(file: SigmaFile, name: str, staging: Staging) -> list[Problem]:
    with staging.open(lambda: name) as stream:
        stream.write(file.data)
    with staging.open(lambda: f"._{name}") as stream:
        stream.write(apple_double(file))
    return []


def _set_dates(paths: Sequence[Path], date: datetime) -> list[Problem]:
    """A Mac with a flat battery said 1904, which not every disk can hold."""
    try:
        seconds = date.timestamp()
    except OSError:  # Windows knows no local time before 1970.
        seconds = (date - datetime(1970, 1, 1)).total_seconds() + time.timezone
    for path in paths:
        with suppress(OSError, OverflowError):
            os.utime(path, (seconds, seconds))
    if all(abs(path.stat().st_mtime - seconds) <= _COARSEST_CLOCK for path in paths):
        return []
    message = f"its outputs could not be given its date, {date:%Y-%m-%d}; the manifest has it"
    return [warning("date_not_set", message)]
