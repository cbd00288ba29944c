"""`migrate`, as users call it."""

import os
from collections.abc import Iterable

from sigmaconv.exporters import exporter_for, format_named
from sigmaconv.exporters.options import Options
from sigmaconv.migration.manifest import ENGLISH, Manifest, Settings
from sigmaconv.model.problems import Progress, SearchProgress
from sigmaconv.pipeline.finding.inputs import as_path, without_sidecars
from sigmaconv.pipeline.finding.read import MAC_ROMAN
from sigmaconv.pipeline.finding.recode import checked_codec

StrPath = str | os.PathLike[str]


def migrate(
    sources: StrPath | Iterable[StrPath],
    folder: StrPath,
    *,
    formats: str | Iterable[str] | None = None,
    add: bool = False,
    originals: bool = False,
    include_deleted: bool = False,
    source_encoding: str = MAC_ROMAN,
    encoding: str = "utf-8",
    variations: bool = False,
    comment_letters: str | None = None,
    jobs: int = 1,
    dry_run: bool = False,
    progress: Progress | None = None,
    search_progress: SearchProgress | None = None,
) -> Manifest:
    """Convert each Sigma file in `sources` to files of its own, and record what happened.

    Call it again to go on after an interruption: it does only what is missing or has changed.

    Args:
        sources: The paths of files, archives, disk images and folders.
        folder: Where the outputs, the manifest and `index.html` go.
        formats: Such as `"pgn,md"` or a list; by default PGN, JSON and HTML.
        add: Keep the sources of earlier runs, without reading them. Later runs then do so too.
        originals: Also keep each Sigma file, unwrapped, with its forks.
        include_deleted: Add deleted games, and search the free space of disks.
        source_encoding: That of the text in Sigma's files, such as `"mac_cyrillic"`.
        encoding: That of PGN.
        variations: Add the side lines in comments to PGN, as variations.
        comment_letters: The piece letters that the author used in comments, such as `"KDTLS"`.
            By default, each collection is read with those that fit its moves.
        jobs: How many processes share the work.
        dry_run: Say what would be written, and write nothing.
        progress: Is called now and then with the tasks done, and how many there are.
        search_progress: Is called while a folder is listed, with the files seen and the last path.

    Returns:
        The `Manifest`, with a `FileRecord` for every file seen. A file that fails raises nothing.

    Raises:
        OptionError: An argument makes no sense, or a source lies in `folder`.
        SigmaError: Another run is writing to `folder`, or a format needs a missing package.

    >>> manifest = sigmaconv.migrate("samples/tutorial.gc5", "rescued", formats="pgn")
    >>> [(file.status, file.games) for file in manifest.files]
    [('converted', 24)]
    """
    from sigmaconv.migration import run  # Slow to import, and most programs never migrate.

    names = formats.split(",") if isinstance(formats, str) else formats or ()
    options = Options(encoding=encoding, comment_letters=comment_letters)
    settings = Settings(
        formats=tuple(dict.fromkeys(format_named(name.strip()) for name in names)) or None,
        originals=originals,
        include_deleted=include_deleted,
        encoding=options.encoding,
        source_encoding=checked_codec(source_encoding),
        variations=bool(variations),
        comment_letters=options.comment_letters or ENGLISH,
        comment_letters_given=options.comment_letters is not None,
    )
    for format in settings.formats or ():
        exporter_for(format)  # One that lacks a package says so now, before any work.
    paths = map(as_path, [sources] if isinstance(sources, str | os.PathLike) else sources)
    return run.migrate(
        without_sidecars(dict.fromkeys(paths)),
        as_path(folder),
        settings,
        add=bool(add),
        jobs=jobs,
        dry_run=dry_run,
        progress=progress,
        search_progress=search_progress,
    )
