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
from sigmaconv.migration.manifest import FileRecord, FileStatus, Manifest, Settings
from sigmaconv.model.codes import Code
from sigmaconv.model.problems import Problem, in_file, losses, with_code
from sigmaconv.model.text import counted
from sigmaconv.pipeline.finding.samples import most_foreign
from sigmaconv.pipeline.finding.wording import UNIDENTIFIED_CODES

_FILES_NAMED = 3
_KINDS: dict[FileStatus, tuple[str, str]] = {
    "converted": ("saved whole", "saved whole"),
    "partial": ("saved in part", "saved in part"),
    "failed": ("not saved", "not saved"),
    "duplicate": ("copy of another", "copies of others"),
    "container": ("disk or archive", "disks or archives"),
    "other": ("not from Sigma Chess", "not from Sigma Chess"),
}
# A dry run reads no game, so it cannot tell what will be whole.
_FORESEEN: dict[FileStatus, tuple[str, str]] = {
    "converted": ("from Sigma Chess", "from Sigma Chess"),
    "failed": ("that cannot be saved", "that cannot be saved"),
}
# The warnings on a file that are shown. Others are left to the manifest.
_NOTES: tuple[Code, ...] = (
    "no_html",
    "date_not_set",
    "unread_bytes",
    "nearby_fork",
    "damaged_copy",
    "archive",
    *UNIDENTIFIED_CODES,
)


@click.command()
@click.argument("sources", metavar="[SOURCE]...", nargs=-1)
@click.option(
    "-o", "--output", "folder", metavar="FOLDER", required=True, help="The archive's folder."
)
@click.option(
    "--name", metavar="NAME", help="What to call a single SOURCE, such as a mounted disk."
)
@once(
    "--to",
    "formats",
    group="Output",
    metavar="FORMATS",
    help="The formats to add, with commas; at first pgn,json,html unless told.",
)
@click.option(
    "--originals", is_flag=True, help="Also keep each Sigma file, unwrapped, and each PGN file."
)
@arguments.include_deleted
@arguments.source_encodings
@click.option("--encoding", metavar="CODEC", help="PGN's encoding: at first utf-8 unless told.")
@click.option(
    "--variations/--no-variations",
    default=None,
    help="Add the side lines in comments to PGN, as variations.",
)
@declared_in(Options, "comment_letters")
@click.option("--dry-run", is_flag=True, help="Say what would be written, and write nothing.")
@arguments.jobs
@arguments.quiet
@arguments.verbose
def migrate(sources: Sequence[str], folder: str, quiet: bool, verbose: bool, **options: Any) -> int:
    """Add every Sigma file in folders, archives and disk images to an archive, which only grows.

    An option that is not given stays as each file had it. With no SOURCE, it remakes what is
    missing from what the archive keeps, and applies any options to all of it.
    """
    with terminal.StatusLine("Migrating", quiet=quiet) as status:
        manifest = sigmaconv.migrate(
            sources, folder, progress=status.progress, search_progress=status.searching, **options
        )
    if options["dry_run"]:
        for record in manifest.files:
            for output in (each for each in record.outputs if not each.sha256):
                terminal.show(f"{record.source} -> {output.path}")
    problems = list(_problems(manifest, verbose))
    lost = losses(problems)
    for line in terminal.problem_lines(lost if quiet else problems, verbose=verbose):
        terminal.show(line, err=True)
    if not quiet:
        for line in _summary(manifest, folder, options["dry_run"]):
            terminal.show(line, err=True)
    return terminal.LOSS if lost else terminal.OK


def _problems(manifest: Manifest, verbose: bool) -> Iterator[Problem]:
    """Those of the run, and each file's notes and chief loss or, if `verbose`, all of its."""
    yield from manifest.problems
    for record in _touched(manifest):
        lost = losses(record.problems)
        gravest = with_code(lost, "lost_game") or lost
        chief = with_code(record.problems, *_NOTES)
        chief += (problem for problem in gravest if problem.reason == gravest[0].reason)
        told = record.problems if verbose else dict.fromkeys(chief)
        yield from (in_file(record.source, problem) for problem in told)


def _touched(manifest: Manifest) -> list[FileRecord]:
    return [record for record in manifest.files if record.source in manifest.touched]


def _summary(manifest: Manifest, folder: str, dry_run: bool) -> Iterator[str]:
    files = manifest.files
    games, added = summary.total_games(files), sum(each.added or 0 for each in manifest.by_source)
    if not dry_run and added != games.saved:
        yield f"Added {counted(added, 'game')}. In all:" if added else "The archive as a whole:"
    yield _totals(files, _KINDS | _FORESEEN if dry_run else _KINDS)
    if not dry_run and (games.saved or games.lost):
        pages = sum(record.pages or 0 for record in files if summary.is_saved(record))
        text = f" Of those saved, {pages:,} {'is' if pages == 1 else 'are'} only text."
        yield outcome(games) + (text if pages else "")
    if libraries := summary.libraries(files):
        yield f"Also saved: {libraries}."
    leaving_out = (r for r in files if summary.is_saved(r) and not r.settings.include_deleted)
    if deleted := sum(record.deleted or 0 for record in leaving_out):
        yield f"Left out {counted(deleted, 'deleted game')}, which --include-deleted adds."
    yield from _on_other_files(manifest)
    if dry_run:
        yield "Nothing was written."
        return
    if games.saved and (command := summary.merge_command(folder, files)):
        yield "To get all the games in one PGN file, once each and by date, run:"
        yield f"  {command}"
    if not with_code(manifest.problems, "not_replaced"):
        yield f"See {Path(folder, 'index.html')}"  # Else a loss names it.


def _on_other_files(manifest: Manifest) -> Iterator[str]:
    files = manifest.files
    if troubled := sum(map(summary.deserves_a_look, files)):
        yield f"Needing attention: {counted(troubled, 'file')}."
    if unknown := list(filter(summary.is_unidentified, files)):
        yield f"Not identified: {_some(unknown)}."
    pgn_files = [record for record in files if record.format == "pgn"]
    if kept := [record for record in pgn_files if record.outputs]:
        yield f"In PGN already, and kept among the originals: {_some(kept)}."
    if left := [record for record in pgn_files if not record.outputs]:
        yield f"In PGN already, and not copied without --originals: {_some(left)}."
    roman = Settings.source_encoding
    usual = (record for record in _touched(manifest) if record.settings.source_encoding == roman)
    if samples := most_foreign(text for record in usual for text in record.samples):
        yield terminal.script_hint(samples)


def _some(files: Sequence[FileRecord]) -> str:
    named = ", ".join(record.source for record in files[:_FILES_NAMED])
    return f"{named} and {len(files) - _FILES_NAMED:,} more" if files[_FILES_NAMED:] else named


def _totals(files: Sequence[FileRecord], kinds: dict[FileStatus, tuple[str, str]]) -> str:
    counts = Counter(record.status for record in files)
    each = ", ".join(
        counted(counts[status], *words) for status, words in kinds.items() if counts[status]
    )
    return f"Saw {counted(len(files), 'file')}{': ' if each else ''}{each}."
