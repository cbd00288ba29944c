"""The two passes, and what a run can take over from an earlier one."""

import json
import shutil
from collections.abc import Iterator, Sequence
from contextlib import closing, nullcontext, suppress
from dataclasses import replace
from datetime import UTC, datetime
from itertools import groupby
from pathlib import Path
from typing import Any, Protocol, TypeVar

from sigmaconv.containers import DiskEntry, unar
from sigmaconv.migration import reports, summary, survey
from sigmaconv.migration.changes import changes
from sigmaconv.migration.disk import locked
from sigmaconv.migration.folder import Folder
from sigmaconv.migration.holdings import Holdings
from sigmaconv.migration.journal import NOT_RECALLED
from sigmaconv.migration.manifest import (
    FileRecord,
    Manifest,
    OutputFile,
    Settings,
    file_record,
    plain,
)
from sigmaconv.migration.names import MANIFEST, ORIGINALS
from sigmaconv.migration.plan import Item, Job, Step, plan
from sigmaconv.migration.sources import Sources
from sigmaconv.migration.survey import SurveyedFile, SurveyTask
from sigmaconv.migration.work import StepResult, WorkTask
from sigmaconv.model.errors import SigmaError
from sigmaconv.model.problems import (
    Problem,
    Progress,
    SearchProgress,
    loss,
    losses,
    warning,
    with_code,
)
from sigmaconv.model.telling import warn_or_raise
from sigmaconv.model.text import counted
from sigmaconv.pipeline.processes.workers import in_order
from sigmaconv.version import VERSION

_JOBS_A_TASK = 50
_MAX_TASKS_A_FILE = 16  # Each task lists its container anew.
_NONE_FOUND = warning("nothing_found", "no Sigma Chess file was found that could be converted")

T = TypeVar("T", covariant=True)


class _Task(Protocol[T]):
    def __call__(self) -> T: ...

    def after_death(self) -> T: ...


def migrate(
    sources: Sequence[Path],
    path: Path,
    settings: Settings,
    *,
    add: bool,
    jobs: int,
    dry_run: bool,
    progress: Progress | None,
    search_progress: SearchProgress | None,
) -> Manifest:
    survey.check_sources(sources, path)
    with nullcontext() if dry_run else locked(path):
        folder = Folder(path)
        last = folder.last_manifest()
        with nullcontext() if dry_run else folder.open_for_writing():
            add = _start_adding(folder, last, add)
            sources = _known_first(sources, last.sources if last else ())
            run = _Run(folder, settings, jobs, progress or (lambda done, total: None))
            items = run.survey(survey.list_sources(sources, path, search_progress))
            given = Sources(sources, items, last, add, folder.journal)
            plan(items, settings, folder.journal.provenances(), given.kept if add else None)
            manifest = given.completed(run.manifest(sources, items, dry_run))
            if not dry_run:
                manifest = reports.write(manifest, last, folder)
                given.remember_locations()
            elif last:
                news = changes(last, manifest)
                manifest = replace(manifest, problems=(*news, *manifest.problems))
    if troubled := sum(record.needs_attention for record in summary.files_read(manifest)):
        message = (
            f"{counted(troubled, 'file')} could not be read or written whole: see the manifest"
        )
        warn_or_raise([loss("unreadable", message)], strict=False)
    warn_or_raise(manifest.problems, strict=False)
    return manifest


def _start_adding(folder: Folder, last: Manifest | None, is_asked: bool) -> bool:
    """Return whether this run adds. Every run does after one that was asked to, even if killed."""
    if not (is_asked or folder.journal.recall("add") or (last and last.add)):
        return False
    if not last and (name := folder.last_reports[MANIFEST].path) in folder.journal.written:
        raise SigmaError(
            f"nothing was added, because {name} is missing, edited or corrupt; put it back from "
            "a backup, or run once without --add, with all the sources"
        )
    folder.journal.remember("add", True)
    folder.journal.keep_all()
    return True


def _known_first(sources: Sequence[Path], known: Sequence[str]) -> Sequence[Path]:
    """Of two sources with one name the later gets a number, so a new one must come later."""
    if len({source.name for source in sources}) == len(sources):
        return sources
    order = {source: number for number, source in enumerate(known)}
    return sorted(sources, key=lambda source: order.get(survey.as_text(str(source)), len(known)))


class _Run:
    def __init__(self, folder: Folder, settings: Settings, jobs: int, progress: Progress) -> None:
        self.folder, self.settings, self.jobs, self.progress = folder, settings, jobs, progress
        self.journal = folder.journal
        self.unar = unar.version()
        self._done: dict[Step, StepResult] = {}

    def survey(self, listing: Sequence[tuple[int, DiskEntry]]) -> list[Item]:
        how = self.unar, self.settings.include_deleted, self.settings.source_encoding
        keys = [_key(*how, entry.names, _stamp(entry)) for _, entry in listing]
        found = [self._recall_survey(key) for key in keys]
        todo = [index for index, surveyed in enumerate(found) if not surveyed]
        tasks = [SurveyTask(listing[index][1], self.settings) for index in todo]
        for index, surveyed in zip(todo, self._run(tasks), strict=True):
            found[index] = surveyed
            # A failure may be gone next time: a permission, a full disk, too little memory.
            if all(each.record.status != "failed" for each in surveyed):
                self.journal.remember(keys[index], surveyed)
        return [
            Item(source, entry, each, each.record)
            for (source, entry), surveyed in zip(listing, found, strict=True)
            for each in surveyed
        ]

    def manifest(self, sources: Sequence[Path], items: Sequence[Item], dry_run: bool) -> Manifest:
        """Do the work, or predict it, and return the record of this run's sources."""
        is_found = any(item.steps or item.record.duplicate_of for item in items)
        return Manifest(
            time=datetime.now(UTC).replace(microsecond=0),
            version=VERSION,
            unar=self.unar,
            sources=tuple(survey.as_text(str(source)) for source in sources),
            options=self.settings,
            problems=() if is_found else (_NONE_FOUND,),
            files=tuple(self._predict(items) if dry_run else self._convert(items)),
        )

    def _predict(self, items: Sequence[Item]) -> Iterator[FileRecord]:
        for item in items:
            results = []
            for step in item.steps:
                refusals = {path: self.folder.refusal(path, item.provenance) for path in step.paths}
                outputs = (OutputFile(path, None) for path in step.paths if not refusals[path])
                results.append(StepResult(tuple(outputs), tuple(filter(None, refusals.values()))))
            yield _settled(item, results)

    def _convert(self, items: Sequence[Item]) -> Iterator[FileRecord]:
        todo = [(item, job) for item in items if (job := self._job(item)).steps]
        batches: list[list[tuple[Item, Job]]] = []
        for _, of_one_file in groupby(todo, key=lambda pair: (pair[0].source, pair[0].entry.path)):
            pairs = list(of_one_file)
            size = max(_JOBS_A_TASK, len(pairs) // _MAX_TASKS_A_FILE)
            batches += [pairs[at : at + size] for at in range(0, len(pairs), size)]
        tasks = [self._task(batch, number) for number, batch in enumerate(batches)]
        for batch, task, results in zip(batches, tasks, self._run(tasks), strict=True):
            for (item, job), of_job in zip(batch, results, strict=True):
                for step, done in zip(job.steps, of_job, strict=True):
                    self._install(item, step, done, task.waiting)
            shutil.rmtree(task.waiting, ignore_errors=True)
        return (_settled(item, [self._done[step] for step in item.steps]) for item in items)

    def _task(self, batch: list[tuple[Item, Job]], number: int) -> WorkTask:
        entry, jobs = batch[0][0].entry, [job for _, job in batch]
        return WorkTask(entry, jobs, self.settings, self.folder.waiting / str(number))

    def _run(self, tasks: Sequence[_Task[T]]) -> Iterator[T]:
        results = (task() for task in tasks)
        if self.jobs > 1 and tasks:
            results = in_order(tasks, self.jobs, ahead=8, if_fatal=lambda task: task.after_death())
        with closing(results):
            for done, result in enumerate(results, start=1):
                yield result
                self.progress(done, len(tasks))

    def _recall_survey(self, key: str) -> list[SurveyedFile]:
        with suppress(*NOT_RECALLED):
            rows = self.journal.recall(key)
            return [
                SurveyedFile(tuple(names), file_record(record), *flags)
                for names, record, *flags in rows
            ]
        return []

    def _job(self, item: Item) -> Job:
        """The steps that no earlier run has left whole."""
        for step in item.steps:
            with suppress(*NOT_RECALLED):
                done = _step_result(*self.journal.recall(self._step_key(item, step)))
                if all(map(self.folder.has, done.outputs)):
                    self._done[step] = done
                    for output in done.outputs:  # Its source may have moved.
                        self.journal.confirm(output, item.provenance)
        steps = tuple(step for step in item.steps if step not in self._done)
        return Job(item.surveyed.names, item.surveyed.forks, item.record.modified, steps)

    def _install(self, item: Item, step: Step, result: StepResult, waiting: Path) -> None:
        if result.outputs:
            self.journal.remember(self._step_key(item, step), result)
        outputs, problems = [], list(result.problems)
        for output in result.outputs:
            if problem := self.folder.install(output, waiting, item.provenance):
                problems.append(problem)
            if not problem or problem.severity == "warning":
                outputs.append(output)
        self._done[step] = StepResult(tuple(outputs), tuple(problems), result.holdings)

    def _step_key(self, item: Item, step: Step) -> str:
        encoding = self.settings.encoding if step.kind == "pgn" else None
        extras = self.settings.changed_extras().items()
        return _key(item.surveyed.record, step, self.settings.include_deleted, encoding, *extras)


def _step_result(outputs: Any, problems: Any, holdings: Any) -> StepResult:
    """The result that the journal holds as these values."""
    if holdings:
        pages, years, players, positions = holdings
        holdings = Holdings(pages, tuple(years), tuple(map(tuple, players)), positions)
    return StepResult(
        tuple(OutputFile(**o) for o in outputs), tuple(Problem(**p) for p in problems), holdings
    )


def _settled(item: Item, results: Sequence[StepResult]) -> FileRecord:
    if item.record.status != "converted":
        return item.record
    made = {step.kind for step, done in zip(item.steps, results, strict=True) if done.outputs}
    problems = dict.fromkeys(
        [*item.record.problems, *(p for done in results for p in done.problems)]
    )
    if "json" in made:  # What a library's PGN cannot reach, its JSON has.
        problems = {p: None for p in problems if not losses(with_code([p], "unreached"))}
    holdings = next((done.holdings for done in results if done.holdings), Holdings())
    return replace(
        item.record,
        **holdings._asdict(),
        status="failed" if made <= {ORIGINALS} else "partial" if losses(problems) else "converted",
        outputs=tuple(output for done in results for output in done.outputs),
        problems=tuple(problems),
    )


def _key(*facts: object) -> str:
    return survey.sha256(json.dumps([VERSION, *facts], default=plain).encode())


def _stamp(entry: DiskEntry) -> list[object]:
    """What changes when the file, or a fork beside it, does."""
    stamp: list[object] = []
    for each in (entry, *entry.sidecars, *entry.namesakes):
        with suppress(OSError):
            status = each.path.stat()
            path = str(each.path.absolute())
            stamp += [path, status.st_size, status.st_mtime_ns, status.st_ctime_ns]
    return stamp
