"""`sigmaconv migrate`."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, get_args

import click

import sigmaconv
from sigmaconv.advice import outcome
from sigmaconv.cli import arguments, terminal
from sigmaconv.cli.options import declared_in, once
from sigmaconv.exporters.options import Options
from sigmaconv.migration import summary
from sigmaconv.migration.manifest import FileRecord, FileStatus, Manifest
from sigmaconv.model.codes import Code
from sigmaconv.model.problems import Problem, losses, prefixed, with_code
from sigmaconv.model.text import counted
from sigmaconv.pipeline.finding.wording import UNIDENTIFIED_CODES

_MAX_FILES_SHOWN = 20
_LONGEST_COMMAND = 1000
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
    problems = list(_problems(manifest))
    for problem in losses(problems) if quiet else problems:
        terminal.show(f"{problem.severity}: {problem.message}", err=True)
    if not quiet:
        for line in _summary(manifest, Path(folder), options["dry_run"]):
            terminal.show(line, err=True)
    return terminal.LOSS if losses(problems) else terminal.OK


def _problems(manifest: Manifest) -> Iterator[Problem]:
    """The first loss of each file, the problems of the run, and notes; of each kind, a few."""
    files = manifest.files
    yield from _few([prefixed(r.source, losses(r.problems)[0]) for r in files if r.needs_attention])
    for code in dict.fromkeys(problem.code for problem in manifest.problems):
        yield from _few([problem for problem in manifest.problems if problem.code == code])
    yield from _few([prefixed(r.source, p) for r in files for p in with_code(r.problems, *_NOTES)])


def _few(problems: Sequence[Problem]) -> Iterator[Problem]:
    yield from problems[:_MAX_FILES_SHOWN]
    if rest := problems[_MAX_FILES_SHOWN:]:
        yield replace(rest[0], message=f"and {len(rest):,} more, which index.html lists")


def _summary(manifest: Manifest, folder: Path, dry_run: bool) -> Iterator[str]:
    files = manifest.files
    games = summary.total_games(files)
    yield _totals(files)
    if not dry_run and (games.saved or games.lost):
        yield outcome(games)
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
    if games.saved and len(command) <= _LONGEST_COMMAND:
        yield "To get all the games in one PGN file, once each and by date, run:"
        yield f"  {command}"
    if not with_code(manifest.problems, "not_replaced"):
        yield f"See {folder / 'index.html'}"  # Else a loss names it.


def _some(files: Sequence[FileRecord]) -> str:
    first = files[0].source
    return f"1 file, {first}" if len(files) == 1 else f"{len(files):,} files, such as {first}"


def _totals(files: Sequence[FileRecord]) -> str:
    counts = Counter(record.status for record in files)
    each = ", ".join(
        f"{counts[status]:,} {status}" for status in get_args(FileStatus) if counts[status]
    )
    return f"Saw {counted(len(files), 'file')}{': ' if each else ''}{each}."
