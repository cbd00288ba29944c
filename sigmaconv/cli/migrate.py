"""`sigmaconv migrate`."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any, get_args

import click

import sigmaconv
from sigmaconv.cli import arguments, terminal
from sigmaconv.migration.manifest import FileRecord, FileStatus
from sigmaconv.model.problems import in_file, losses
from sigmaconv.model.text import counted
from sigmaconv.pipeline.find import LOOKED_PAST

_MAX_FILES_SHOWN = 20
_NOTES = ("no_html", "set_aside", LOOKED_PAST)  # Other warnings are left to the manifest.


@click.command()
@click.argument("sources", metavar="SOURCE...", nargs=-1, required=True)
@click.option(
    "-o", "--output", "folder", metavar="FOLDER", required=True, help="Where the outputs go."
)
@arguments.once(
    "--to", "formats", metavar="FORMATS", help="With commas; pgn,json,html unless told."
)
@click.option(
    "--originals", is_flag=True, help="Also keep each Sigma file, unwrapped, with its forks."
)
@arguments.include_deleted
@arguments.encoding
@click.option("--dry-run", is_flag=True, help="Say what would be written, and write nothing.")
@arguments.jobs
@arguments.quiet
def migrate(sources: Sequence[str], folder: str, quiet: bool, **options: Any) -> int:
    """Convert every Sigma file in folders, archives and disk images, and record what happened.

    Run it again to go on after an interruption: it does only what is missing or has changed.
    """
    with terminal.progress_bar("Migrating", quiet=quiet) as progress:
        manifest = sigmaconv.migrate(sources, folder, progress=progress, **options)
    if options["dry_run"]:
        for record in manifest.files:
            for output in record.outputs:
                terminal.show(f"{record.source} -> {output.path}")
    troubled = [record for record in manifest.files if record.needs_attention]
    problems = [in_file(r.source, losses(r.problems)[0]) for r in troubled[:_MAX_FILES_SHOWN]]
    problems += manifest.problems
    notes = [in_file(r.source, p) for r in manifest.files for p in r.problems if p.code in _NOTES]
    problems += notes[:_MAX_FILES_SHOWN]
    for problem in losses(problems) if quiet else problems:
        terminal.show(f"{problem.severity}: {problem.message}", err=True)
    if not quiet:
        terminal.show(_totals(manifest.files), err=True)
        if troubled:
            terminal.show(f"Needing attention: {counted(len(troubled), 'file')}.", err=True)
        if options["dry_run"]:
            terminal.show("Nothing was written.", err=True)
        elif all(problem.code != "not_replaced" for problem in manifest.problems):
            terminal.show(f"See {Path(folder, 'index.html')}", err=True)  # Else a loss names it.
    return terminal.LOSS if troubled or losses(manifest.problems) else terminal.OK


def _totals(files: Sequence[FileRecord]) -> str:
    counts = Counter(record.status for record in files)
    each = ", ".join(
        f"{counts[status]:,} {status}" for status in get_args(FileStatus) if counts[status]
    )
    return f"Saw {counted(len(files), 'file')}{': ' if each else ''}{each}."
