"""`sigmaconv migrate`."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import click

import sigmaconv
from sigmaconv.advice import outcome
from sigmaconv.cli import arguments, terminal
from sigmaconv.cli.options import declared_in, once
from sigmaconv.exporters.options import Options
from sigmaconv.migration import summary
from sigmaconv.migration.manifest import FileRecord, FileStatus, Manifest
from sigmaconv.model.codes import Code
from sigmaconv.model.problems import Problem, in_file, losses, with_code
from sigmaconv.model.text import counted
from sigmaconv.pipeline.finding.wording import UNIDENTIFIED_CODES

_LONGEST_COMMAND = 1000
_KINDS: dict[FileStatus, tuple[str, str]] = {
    "converted": ("saved whole", "saved whole"),
    "partial": ("saved in part", "saved in part"),
    "failed": ("not saved", "not saved"),
    "duplicate": ("copy of another", "copies of others"),
    "container": ("disk or archive", "disks or archives"),
    "other": ("not from Sigma Chess", "not from Sigma Chess"),
}
# The warnings on a file that are shown. Others are left to the manifest.
_NOTES: tuple[Code, ...] = (
    "no_html",
    "date_not_set",
    "unread_bytes",
    "nearby_fork",
    *UNIDENTIFIED_CODES,
)


@click.command()
@click.argument("sources", metavar="SOURCE...", nargs=-1, required=True)
@click.option(
    "-o", "--output", "folder", metavar="FOLDER", required=True, help="Where the outputs go."
)
@click.option(
    "--add", is_flag=True, help="Keep the sources of earlier runs; they need not be at hand."
)
@once(
    "--to",
    "formats",
    group="Output",
    metavar="FORMATS",
    help="With commas; pgn,json,html unless told.",
)
@click.option(
    "--originals", is_flag=True, help="Also keep each Sigma file, unwrapped, with its forks."
)
@arguments.include_deleted
@arguments.source_encoding
@declared_in(Options, "encoding", "variations", "comment_letters")
@click.option("--dry-run", is_flag=True, help="Say what would be written, and write nothing.")
@arguments.jobs
@arguments.quiet
@arguments.verbose
def migrate(sources: Sequence[str], folder: str, quiet: bool, verbose: bool, **options: Any) -> int:
    """Convert every Sigma file in folders, archives and disk images, and record what happened.

    Run it again to go on after an interruption: it does only what is missing or has changed.
    """
    with (
        terminal.search_line(quiet=quiet) as searching,
        terminal.progress_bar("Migrating", quiet=quiet) as progress,
    ):
        manifest = sigmaconv.migrate(
            sources, folder, progress=progress, search_progress=searching, **options
        )
    if options["dry_run"]:
        for record in manifest.files:
            for output in record.outputs:
                terminal.show(f"{record.source} -> {output.path}")
    problems = list(_problems(manifest, verbose))
    lost = losses(problems)
    for line in terminal.problem_lines(lost if quiet else problems, verbose=verbose):
        terminal.show(line, err=True)
    if not quiet:
        for line in _summary(manifest, Path(folder), options["dry_run"]):
            terminal.show(line, err=True)
    return terminal.LOSS if lost else terminal.OK


def _problems(manifest: Manifest, verbose: bool) -> Iterator[Problem]:
    """Those of the run, and each file's notes and first loss or, if `verbose`, all of its."""
    yield from manifest.problems
    for record in summary.files_read(manifest):
        chief = [*with_code(record.problems, *_NOTES), *losses(record.problems)[:1]]
        told = record.problems if verbose else dict.fromkeys(chief)
        yield from (in_file(record.source, problem) for problem in told)


def _summary(manifest: Manifest, folder: Path, dry_run: bool) -> Iterator[str]:
    files = manifest.files
    games = summary.total_games(files)
    if manifest.add:
        added = sum(source.added or 0 for source in manifest.by_source)
        yield "With the earlier runs:" if dry_run else f"Added {counted(added, 'game')}. In all:"
    yield _totals(files)
    if not dry_run and (games.saved or games.lost):
        pages = sum(record.pages or 0 for record in files)
        text = f" Of those saved, {pages:,} {'is' if pages == 1 else 'are'} only text."
        yield outcome(games) + (text if pages else "")
    if besides := summary.besides_games(files):
        yield f"Also saved: {' and '.join(besides)}."
    if troubled := sum(map(summary.deserves_a_look, files)):
        yield f"Needing attention: {counted(troubled, 'file')}."
    if unknown := list(filter(summary.is_unidentified, files)):
        yield f"Not identified: {_some(unknown)}."
    if pgn_files := list(filter(summary.is_pgn, files)):
        yield f"In PGN already, and not copied: {_some(pgn_files)}."
    if dry_run:
        yield "Nothing was written."
        return
    command = summary.merge_command(manifest)
    if games.saved and 0 < len(command) <= _LONGEST_COMMAND:
        needs = ", with all the sources at hand" if manifest.add else ""
        yield f"To get all the games in one PGN file, once each and by date, run{needs}:"
        yield f"  {command}"
    if not with_code(manifest.problems, "not_replaced"):
        yield f"See {folder / 'index.html'}"  # Else a loss names it.


def _some(files: Sequence[FileRecord]) -> str:
    first = files[0].source
    return f"1 file, {first}" if len(files) == 1 else f"{len(files):,} files, such as {first}"


def _totals(files: Sequence[FileRecord]) -> str:
    counts = Counter(record.status for record in files)
    each = ", ".join(
        counted(counts[status], *words) for status, words in _KINDS.items() if counts[status]
    )
    return f"Saw {counted(len(files), 'file')}{': ' if each else ''}{each}."
