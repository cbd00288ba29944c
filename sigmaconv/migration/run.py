"""A run: it enters what is new, makes what is missing, and brings the reports up to date."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from sigmaconv.containers.folders import is_archive, name_of
from sigmaconv.migration import making, reports, summary, survey
from sigmaconv.migration.catalogue import Catalogue
from sigmaconv.migration.choices import Choices
from sigmaconv.migration.disk import locked
from sigmaconv.migration.entering import Entering
from sigmaconv.migration.folder import Folder
from sigmaconv.migration.manifest import Manifest
from sigmaconv.migration.names import as_text
from sigmaconv.migration.plan import Planner
from sigmaconv.model.errors import OptionError
from sigmaconv.model.problems import Progress, SearchProgress, warning


class Request(NamedTuple):
    """The arguments of `sigmaconv.migrate`."""

    sources: Sequence[Path]
    folder: Path
    name: str | None
    choices: Choices
    jobs: int
    dry_run: bool
    progress: Progress | None
    search_progress: SearchProgress | None


def migrate(request: Request) -> Manifest:
    _check(request.sources, request.folder)
    if request.dry_run:
        return _run(request, Folder(request.folder))
    with locked(request.folder), Folder(request.folder).open_for_writing() as folder:
        return _run(request, folder)


def _check(sources: Sequence[Path], folder: Path) -> None:
    if os.path.lexists(folder) and not folder.is_dir():
        raise OptionError(f"{folder} is not a folder")
    if not (sources or is_archive(folder) or Folder(folder).checksums):
        raise OptionError(f"there is no source to migrate, and no archive in {folder}")
    for source in sources:
        source.lstat()  # A name that is mistyped stops the run.
        if Path(os.path.realpath(source)).is_relative_to(os.path.realpath(folder)):
            raise OptionError(f"{source} lies in the output folder; choose a folder of its own")


def _run(request: Request, folder: Folder) -> Manifest:
    catalogue = Catalogue(folder)
    before = catalogue.manifest()
    surveyor = survey.Surveyor(catalogue, request.jobs, request.progress)
    entering = _enter(request, catalogue, surveyor)
    planner = Planner(catalogue, request.choices, entering.supplies)
    jobs = planner.jobs(entering.sources or list(catalogue.sources))
    touched = frozenset([*entering.supplies, *(job.record.source for job in jobs)])
    if request.dry_run:
        making.predict(jobs, catalogue)
    else:
        reports.begin(folder, before)
        making.make(jobs, touched, planner, request.jobs, request.progress)
        catalogue.close(entering.sources)
    problems = [*entering.problems, *planner.problems]
    if request.sources and not any(catalogue.entries[source].is_sigma for source in touched):
        reason = "no Sigma Chess file was found that could be converted"
        problems.append(warning("nothing_found", reason))
    manifest = summary.with_gains(before, catalogue.manifest(), entering.sources)
    manifest = replace(manifest, problems=tuple(problems), touched=touched)
    if not request.dry_run:
        seen = surveyor.seen(entering.entries_by_file)
        problems += reports.finish(folder, manifest, str(request.folder), seen)
    return replace(manifest, problems=tuple(problems))


def _enter(request: Request, catalogue: Catalogue, surveyor: survey.Surveyor) -> Entering:
    names = {path: as_text(request.name or name_of(path)) for path in request.sources}
    # Which source of its name it is shows only later, so scan free space if any of them wants it.
    alike = (source for name in names.values() for source in catalogue.sources_named(name))
    deleted = request.choices.include_deleted or any(s.options.include_deleted for s in alike)
    entering = Entering(catalogue, request.choices)
    for path, found in surveyor.survey(request.sources, deleted, request.search_progress):
        entering.enter(path, names[path], found)
    entering.mark_duplicates()
    return entering
