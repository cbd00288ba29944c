"""`sigmaconv FILE...`: the conversion, which is the command itself."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, get_args

import click

from sigmaconv.api.writing import convert
from sigmaconv.cli import arguments, terminal
from sigmaconv.cli.program import Program, subcommand
from sigmaconv.exporters import FORMATS
from sigmaconv.exporters.base import Diagrams, Notation
from sigmaconv.model.errors import SigmaError
from sigmaconv.model.problems import losses
from sigmaconv.model.text import counted
from sigmaconv.pipeline.picking.filters import Filters
from sigmaconv.pipeline.writing.export import Report
from sigmaconv.version import VERSION


def _split(context: click.Context, option: click.Parameter, value: str | None) -> object:
    return int(value) if value and value.isdecimal() else value


@click.command("sigmaconv", cls=Program, no_args_is_help=True)
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@arguments.once(
    "-o", "--output", metavar="OUT", help="The file to write, or - for standard output."
)
@arguments.once(
    "--to",
    "format",
    metavar="FORMAT",
    help=f"One of {', '.join(FORMATS)}; overrides OUT's extension.",
)
@arguments.include_deleted
@arguments.source_encoding
@click.option("--strict", is_flag=True, help="At the first loss, stop and write nothing.")
@click.option(
    "--split",
    metavar="N|lichess",
    callback=_split,
    help="Write parts of N games, or that fit a study.",
)
@arguments.encoding
@arguments.variations
@arguments.comment_letters
@click.option("--wrap", is_flag=True, help="Wrap PGN's comments too, at 79 columns.")
@click.option(
    "--diagrams",
    type=click.Choice(get_args(Diagrams)),
    default="pictures",
    help="Markdown's boards.",
)
@click.option(
    "--notation",
    type=click.Choice(get_args(Notation)),
    default="short",
    help="Moves in Markdown and HTML.",
)
@click.option(
    "--piece-letters", default="KQRBN", metavar="KQRBN", help="For another language, such as KDTLS."
)
@click.option("--flip", is_flag=True, help="Draw the boards from Black's side.")
@arguments.once("--games", metavar="1-5,9", help="Pick games by number.")
@arguments.once("--player", metavar="NAME", help="Pick by White or Black.")
@arguments.once("--white", metavar="NAME", help="Pick by White.")
@arguments.once("--black", metavar="NAME", help="Pick by Black.")
@arguments.once("--elo", metavar="2400-", help="Pick by the ratings of both players.")
@arguments.once("--event", metavar="NAME", help="Pick by event or site.")
@arguments.once("--result", metavar="RESULT", help="Pick by result: 1-0, 0-1, 1/2-1/2 or *.")
@arguments.once("--eco", metavar="B20-B99", help="Pick by opening code.")
@arguments.once("--years", metavar="1990-1999", help="Pick by year.")
@arguments.once("--text", metavar="WORDS", help="Pick by headings and comments.")
@arguments.once("--position", metavar="FEN|MOVES", help='Pick by a position, such as "1. e4 c5".')
@click.option("--whole-words", is_flag=True, help="Match whole words: tal, but not Vitaly.")
@click.option("--unique", is_flag=True, help="Each game once: drop copies that add nothing.")
@arguments.once(
    "--sort", metavar="date,white", help="Or by black, event, site, round, result, eco."
)
@arguments.jobs
@arguments.quiet
@click.version_option(VERSION, prog_name="sigmaconv", message="%(prog)s %(version)s")
def main(files: Sequence[str], output: str | None, quiet: bool, **options: Any) -> int:
    """Convert Sigma Chess files, bare or in Mac wrappers, archives, disk images and folders.

    \b
      sigmaconv FILE -o games.pgn        convert; OUT's extension picks the format
      sigmaconv FILE -o book.html        a book to read in a browser
      sigmaconv info FILE                what it is, its contents, its problems
      sigmaconv migrate DISKS -o FOLDER  a whole archive, with a manifest

    FILE may be - for standard input. Exit codes: 0 everything was converted, 1 nothing was,
    2 wrong arguments, 3 something was lost.
    """
    if output is None and len(files) > 1 and not Path(last := files[-1]).exists() and last != "-":
        raise SigmaError(f"{last}: no such file or directory; to write it, use -o {last}")
    if output is None and arguments.binary(sys.stdout).isatty():
        status: int = click.get_current_context().invoke(
            subcommand("info"), files=files, source_encoding=options["source_encoding"]
        )
        if status != terminal.FAILED:
            terminal.show(err=True)
            terminal.show(
                "To convert, add -o out.pgn or -o book.html (-o - prints here).", err=True
            )
        return status
    select: Any = {name: options.pop(name) for name in Filters.__annotations__}
    target = arguments.binary(sys.stdout) if output is None or output == "-" else output
    with terminal.progress_bar("Converting", quiet=quiet) as progress:
        report = convert(
            arguments.inputs(files), target, select=select, progress=progress, **options
        )
    lost = losses(report.problems)
    for line in terminal.problem_lines(lost if quiet else report.problems):
        terminal.show(line, err=True)
    if not quiet:
        terminal.show(_summary(report), err=True)
    return terminal.LOSS if lost else terminal.OK


def _summary(report: Report) -> str:
    written = [counted(report.games, "game")] if report.games or not report.positions else []
    written += [counted(report.positions, "library position")] if report.positions else []
    folders = [path for path in report.outputs if path.is_dir()]
    files = [path for path in report.outputs if path not in folders]
    where = str(files[0]) if files else "standard output"
    where += f" through {files[-1].name} ({len(files)} parts)" if len(files) > 1 else ""
    where += f", with pictures in {folders[0]}" if folders else ""
    lost = len(losses(report.problems))
    tally = [(lost, "loss", "losses"), (len(report.problems) - lost, "warning", "")]
    problems = " and ".join(counted(*count) for count in tally if count[0])
    dropped = counted(report.dropped, "spare copy", "spare copies") if report.dropped else ""
    said = [f"Wrote {' and '.join(written)} to {where}", dropped and f"dropped {dropped}", problems]
    return f"{'; '.join(filter(None, said))}."
