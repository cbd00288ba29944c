"""Doing a run's jobs, and putting what comes of each in place."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import replace

from sigmaconv.migration import copies
from sigmaconv.migration.catalogue import Catalogue, with_status
from sigmaconv.migration.manifest import ORIGINALS, FileRecord, OutputFile
from sigmaconv.migration.plan import Job, Planner, planned_paths
from sigmaconv.migration.work import Made, WorkTask
from sigmaconv.model.problems import Problem, Progress
from sigmaconv.pipeline.processes.tasks import results_of

_MAX_BYTES_A_TASK = 100_000  # Small, so that outputs are put in place while others are made.
_MAX_TASKS_A_FILE = 16  # Each task lists its container anew.


def predict(jobs: Iterable[Job], catalogue: Catalogue) -> None:
    """Enter the outputs that the jobs would make, without their hashes."""
    for record, formats, *_ in jobs:
        planned = [OutputFile(path, None, f) for f in formats for path in planned_paths(record, f)]
        refusals = _refusals(Made(record, planned), catalogue)
        outputs = [output for output in record.outputs if output.format not in formats]
        outputs += (output for output in planned if output.path not in refusals)
        record = replace(record, outputs=tuple(outputs))
        catalogue.put(with_status(record, refusals.values(), {each.format for each in outputs}))


def make(
    jobs: list[Job], touched: Set[str], planner: Planner, processes: int, progress: Progress | None
) -> None:
    """Do the jobs. A damaged file is held back until it is known not to be a copy."""
    catalogue, held = planner.catalogue, {}
    catalogue.commit()
    batches = enumerate(_batches(jobs, processes))
    tasks = [WorkTask(batch, catalogue.folder.waiting / str(number)) for number, batch in batches]
    for made in results_of(tasks, processes, progress):
        if copies.may_be_a_damaged_copy(made.record):
            held[made.record.source] = made
        else:
            _install(made, catalogue)
    records = catalogue.entries | {source: made.record for source, made in held.items()}
    for record in copies.compared(records.values(), touched, planner):
        made = held.get(record.source, Made(record))
        if record.duplicate_of:  # It keeps what it has, and gains only its original.
            kept = {ORIGINALS, *(each.format for each in catalogue.entries[record.source].outputs)}
            made = made._replace(outputs=[each for each in made.outputs if each.format in kept])
            record = replace(record, outputs=tuple(o for o in record.outputs if o.format in kept))
        held[record.source] = made._replace(record=record)
    for made in held.values():
        _install(made, catalogue)


def _batches(jobs: Sequence[Job], processes: int) -> Iterator[list[Job]]:
    """Yield many small files at a time, since their games are decoded together."""
    in_file = Counter(job.supply.file.path for job in jobs)
    most = min(sum(job.record.size or 0 for job in jobs) // processes, _MAX_BYTES_A_TASK)
    batch, size = [], 0
    for job in jobs:
        batch.append(job)
        size += job.record.size or 0
        fewest = in_file[job.supply.file.path] // _MAX_TASKS_A_FILE
        if job is jobs[-1] or (size >= most and len(batch) >= fewest):
            yield batch
            batch, size = [], 0


def _refusals(made: Made, catalogue: Catalogue) -> dict[str, Problem]:
    own, folder = catalogue.paths_of(made.record.source), catalogue.folder
    said = {o.path: folder.refusal(o.path, o.sha256, o.path in own) for o in made.outputs}
    return {path: problem for path, problem in said.items() if problem}


def _install(made: Made, catalogue: Catalogue) -> None:
    """Put an entry's new outputs in place, but for those that may not or cannot be."""
    own, checksums = catalogue.paths_of(made.record.source), catalogue.folder.checksums

    def without(failures: dict[str, Problem]) -> FileRecord:
        """Return the entry with each output that failed as still to be made, if it is free."""
        failed = {o for o in made.outputs if o.path in failures}
        failed = {o for o in failed if checksums.get(o.path) != o.sha256}
        taken = {o for o in failed if o.path in checksums and o.path not in own}
        outputs = (o for o in made.record.outputs if o not in taken)
        marked = tuple(replace(o, sha256=None) if o in failed else o for o in outputs)
        troubles = [*failures.values(), *made.troubles]
        return with_status(replace(made.record, outputs=marked), troubles)

    refusals = _refusals(made, catalogue)
    catalogue.put(without(refusals))
    files = {o.path: o.sha256 for o in made.outputs if o.sha256 and o.path not in refusals}
    if locked := catalogue.commit(files, made.waiting):  # Only moving a file shows that.
        catalogue.put(without(refusals | locked))
        catalogue.commit()
