"""`migrate`, as users call it."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING

from sigmaconv.exporters import format_named
from sigmaconv.exporters.base import Options
from sigmaconv.model.problems import Progress
from sigmaconv.pipeline.inputs import as_path, without_sidecars

if TYPE_CHECKING:
    from sigmaconv.migration.manifest import Manifest

StrPath = str | os.PathLike[str]


def migrate(
    sources: StrPath | Iterable[StrPath],
    folder: StrPath,
    *,
    formats: str | Iterable[str] | None = None,
    originals: bool = False,
    include_deleted: bool = False,
    encoding: str = "utf-8",
    jobs: int = 1,
    dry_run: bool = False,
    progress: Progress | None = None,
) -> Manifest:
    """Convert every Sigma file in `sources` into `folder`, and say what happened to each file."""
    # Slow to import, and most programs never migrate.
    from sigmaconv.migration import manifest, run

    names = formats.split(",") if isinstance(formats, str) else formats or ()
    settings = manifest.Settings(
        formats=tuple(dict.fromkeys(format_named(name.strip()) for name in names)) or None,
        originals=originals,
        include_deleted=include_deleted,
        encoding=Options(encoding=encoding).encoding,
    )
    paths = map(as_path, [sources] if isinstance(sources, str | os.PathLike) else sources)
    return run.migrate(
        without_sidecars(dict.fromkeys(paths)), as_path(folder), settings, jobs, dry_run, progress
    )
