"""`sigmaconv FILE...`: the conversion, which is the command itself."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from sigmaconv.advice import command
from sigmaconv.api.writing import convert
from sigmaconv.cli import arguments, terminal
from sigmaconv.cli.mistakes import with_option_renamed
from sigmaconv.cli.options import declared_in, once, option
from sigmaconv.cli.program import TYPED, Program, subcommand
from sigmaconv.exporters import FORMATS
from sigmaconv.exporters.options import Options
from sigmaconv.model.errors import PartlyWrittenError, SigmaError
from sigmaconv.model.problems import Problem, losses
from sigmaconv.model.text import counted
from sigmaconv.pipeline.picking.filters import Filters
from sigmaconv.pipeline.picking.players import listed_spellings
from sigmaconv.pipeline.writing.export import Report
from sigmaconv.version import VERSION

_SPELLINGS = 20


@click.command("sigmaconv", cls=Program, no_args_is_help=True)
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@once(
    "-o",
    "--output",
    group="Output",
    metavar="OUT",
    help="The file to write, or - for standard output.",
)
@once(
    "--to",
    "format",
    group="Output",
    metavar="FORMAT",
    help=f"One of {', '.join(FORMATS)}; overrides OUT's extension.",
)
@option("--strict", group="Output", is_flag=True, help="At the first loss, stop and write nothing.")
@arguments.include_deleted
@arguments.source_encodings
@option(
    "--exclude",
    group="Reading",
    multiple=True,
    metavar="NAME",
    help="Pass over files and folders of this name or path; * stands for any letters.",
)
@declared_in(Filters)
@option(
    "--unique", group="Joining", is_flag=True, help="Each game once: drop copies that add nothing."
)
@once(
    "--sort",
    group="Joining",
    metavar="date,white",
    help="Or by black, event, site, round, result, eco.",
)
@declared_in(Options)
@arguments.jobs
@arguments.quiet
@arguments.verbose
@click.version_option(VERSION, prog_name="sigmaconv", message="%(prog)s %(version)s")
def main(
    files: Sequence[str], output: str | None, quiet: bool, verbose: bool, **options: Any
) -> int:
    """Convert Sigma Chess files, bare or in Mac wrappers, archives, disk images and folders.

    \b
      sigmaconv FILE -o games.pgn        convert; OUT's extension picks the format
      sigmaconv FILE -o book.html        a book to read in a browser
      sigmaconv info FILE                what it is, its contents, its problems
      sigmaconv explain FILE             its bytes, field by field
      sigmaconv migrate DISKS -o FOLDER  an archive of all, with a report
      sigmaconv verify FOLDER            check that it is still whole

    FILE may be - for standard input. Exit codes: 0 everything was converted, 1 nothing was,
    2 wrong arguments, 3 something was lost.
    """
    if output is None and len(files) > 1 and not Path(last := files[-1]).exists() and last != "-":
        raise SigmaError(f"{last}: no such file or directory; to write it, use -o {last}")
    if output is None and arguments.binary(sys.stdout).isatty():
        code: int = click.get_current_context().invoke(
            subcommand("info"),
            files=files,
            verbose=verbose,
            source_encoding=options["source_encoding"],
        )
        if code != terminal.FAILED:
            terminal.show(err=True)
            terminal.show(
                "To convert, add -o out.pgn or -o book.html (-o - prints here).", err=True
            )
        return code
    select: Any = {name: options.pop(name) for name in Filters.__annotations__}
    target = arguments.binary(sys.stdout) if output is None or output == "-" else output
    try:
        with terminal.StatusLine("Converting", quiet=quiet) as status:
            report = convert(
                arguments.inputs(files),
                target,
                select=select,
                progress=status.progress,
                search_progress=status.searching,
                **options,
            )
    except PartlyWrittenError as error:  # Exit code 1 would promise that nothing has changed.
        terminal.show(f"loss: {error}", err=True)
        return terminal.LOSS
    problems = losses(report.problems) if quiet else map(_with_command_meant, report.problems)
    for line in terminal.problem_lines(problems, verbose=verbose):
        terminal.show(line, err=True)
    for line in () if quiet else _closing_lines(report, verbose):
        terminal.show(line, err=True)
    return terminal.LOSS if losses(report.problems) else terminal.OK


def _with_command_meant(problem: Problem) -> Problem:
    """Add the right command to the warning of an ignored `--encoding`, which is that of PGN."""
    if (problem.code, problem.option) != ("unused_option", "encoding"):
        return problem
    typed = click.get_current_context().meta[TYPED]
    meant = command(*with_option_renamed(typed, "--encoding", "--source-encoding"))
    return replace(problem, effect=f"{problem.effect}; to name your file's script, run: {meant}")


def _closing_lines(report: Report, verbose: bool) -> Iterator[str]:
    if report.samples:
        yield terminal.script_hint(report.samples)
    if spellings := report.spellings:
        yield f"Picked {listed_spellings(spellings, len(spellings) if verbose else _SPELLINGS)}."
    yield _summary(report)


def _summary(report: Report) -> str:
    written = [counted(report.games, "game")] if report.games or not report.positions else []
    written += [counted(report.positions, "library position")] if report.positions else []
    folders = [path for path in report.outputs if path.is_dir()]
    files = [path for path in report.outputs if path not in folders]
    where = str(files[0]) if files else "standard output"
    where += f" through {files[-1].name} ({len(files)} parts)" if len(files) > 1 else ""
    where += f", with pictures in {folders[0]}" if folders else ""
    said = [f"Wrote {' and '.join(written)} to {where}"]
    if report.dropped:
        said.append(f"dropped {counted(report.dropped, 'spare copy', 'spare copies')}")
    if report.deleted:
        deleted = counted(report.deleted, "deleted game")
        said.append(f"left out {deleted}, which --include-deleted adds")
    lost = len(losses(report.problems))
    tally = [(lost, "loss", "losses"), (len(report.problems) - lost, "warning", "")]
    said.append(" and ".join(counted(*count) for count in tally if count[0]))
    return f"{'; '.join(filter(None, said))}."
