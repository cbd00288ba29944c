"""`migrate`, as users call it."""

import os
from collections.abc import Iterable, Mapping

from sigmaconv.exporters import exporter_for, format_named
from sigmaconv.exporters.options import Options
from sigmaconv.migration.manifest import Manifest
from sigmaconv.model.errors import OptionError
from sigmaconv.model.problems import Progress, SearchProgress, loss
from sigmaconv.model.telling import warn_or_raise
from sigmaconv.model.text import counted
from sigmaconv.pipeline.finding.inputs import as_path, without_sidecars
from sigmaconv.pipeline.finding.scripts import ALL_OTHERS, Scripts, SourceEncoding

StrPath = str | os.PathLike[str]


def migrate(
    sources: StrPath | Iterable[StrPath],
    folder: StrPath,
    *,
    formats: str | Iterable[str] | None = None,
    name: str | None = None,
    originals: bool | None = None,
    include_deleted: bool | None = None,
    source_encoding: SourceEncoding | None = None,
    encoding: str | None = None,
    variations: bool | None = None,
    comment_letters: str | None = None,
    jobs: int = 1,
    dry_run: bool = False,
    progress: Progress | None = None,
    search_progress: SearchProgress | None = None,
) -> Manifest:
    """Add each Sigma file in `sources` to the archive in `folder`, and make what that lacks.

    An option that is None stays as each file had it. One that is given applies to the files of
    `sources`. Formats, originals and deleted games can be added, but never removed.

    Args:
        sources: The paths of files, archives, disk images and folders. With `[]`, the run
            works on all that `folder` holds, from its originals or its JSON.
        folder: Where the outputs, the manifest and `index.html` go.
        formats: Such as `"pgn,md"` or a list; in a new folder, PGN, JSON and HTML by default.
        name: What to call a single source, such as a disk at a mount point.
        originals: Also keep each Sigma file, unwrapped, with its forks, and each PGN file.
        include_deleted: Add deleted games, and search the free space of disks.
        source_encoding: That of the text in Sigma's files; as for `convert`.
        encoding: That of PGN.
        variations: Add the side lines in comments to PGN, as variations.
        comment_letters: The piece letters that the author used in comments, such as `"KDTLS"`.
            By default, each collection is read with those that fit its moves.
        jobs: How many processes share the work.
        dry_run: Say what would be written, and write nothing.
        progress: Is called now and then with the tasks done, and how many there are.
        search_progress: Is called while a folder is listed, with the files seen and the last path.

    Returns:
        The `Manifest`, with a `FileRecord` for every file. A file that fails raises nothing.

    Raises:
        OptionError: An argument makes no sense, or a source lies in `folder`.
        SigmaError: Another run is writing to `folder`, or a format needs a missing package.

    >>> manifest = sigmaconv.migrate("samples/tutorial.gc5", "rescued", formats="pgn")
    >>> [(file.status, file.games) for file in manifest.files]
    [('converted', 24)]
    """
    from sigmaconv.migration import choices, run  # Slow to import, and most programs never migrate.

    given = map(as_path, [sources] if isinstance(sources, str | os.PathLike) else sources)
    paths = without_sidecars(dict.fromkeys(given))
    if name is not None and not (len(paths) == 1 and name.strip() and "/" not in name):
        raise OptionError("a name is for a single source, and may not be empty or hold a /")
    names = formats.split(",") if isinstance(formats, str) else formats or ()
    checked = Options(
        encoding="utf-8" if encoding is None else encoding, comment_letters=comment_letters
    )
    if not isinstance(source_encoding, Mapping):
        source_encoding = {} if source_encoding is None else {ALL_OTHERS: source_encoding}
    chosen = choices.Choices(
        formats=tuple(dict.fromkeys(format_named(each.strip()) for each in names)),
        originals=bool(originals),
        include_deleted=bool(include_deleted),
        scripts=Scripts(source_encoding),
        encoding=encoding and checked.encoding,
        variations=None if variations is None else bool(variations),
        comment_letters=checked.comment_letters,
    )
    for format in chosen.formats:
        exporter_for(format)  # One that lacks a package says so now, before any work.
    manifest = run.migrate(
        run.Request(paths, as_path(folder), name, chosen, jobs, dry_run, progress, search_progress)
    )
    if troubled := sum(r.needs_attention for r in manifest.files if r.source in manifest.touched):
        reason = f"{counted(troubled, 'file')} could not be read or written whole: see the manifest"
        warn_or_raise([loss("unreadable", reason)], strict=False)
    warn_or_raise(manifest.problems, strict=False)
    return manifest
