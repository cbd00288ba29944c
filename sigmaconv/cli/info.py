"""`sigmaconv info`."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import MISSING, asdict, fields
from datetime import datetime

import click

from sigmaconv.api import reading
from sigmaconv.cli import arguments, terminal
from sigmaconv.model.errors import SigmaError
from sigmaconv.model.formats import JSON
from sigmaconv.model.problems import losses, seen_from, with_code
from sigmaconv.model.text import counted
from sigmaconv.pipeline.finding.exclusions import Exclusions
from sigmaconv.pipeline.finding.find import Input
from sigmaconv.pipeline.finding.inputs import without_sidecars
from sigmaconv.pipeline.finding.read import read_inputs
from sigmaconv.pipeline.finding.samples import most_foreign
from sigmaconv.pipeline.finding.scripts import SourceEncoding
from sigmaconv.pipeline.finding.summary import FileInfo, GameInfo
from sigmaconv.pipeline.picking.players import count_players


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option("--json", "as_json", is_flag=True, help="Print a JSON list, an object for each file.")
@click.option("--all", "every_game", is_flag=True, help="List and check every game, however many.")
@click.option("--players", is_flag=True, help="List each spelling of a name, with its games.")
@arguments.source_encodings
@arguments.verbose
def info(
    files: Sequence[str],
    source_encoding: SourceEncoding,
    verbose: bool,
    as_json: bool = False,
    every_game: bool = False,
    players: bool = False,
) -> int:
    """Show what each FILE is: its title, its numbered contents and its problems."""
    summaries, failed = [], False
    sources = without_sidecars(arguments.inputs(files))
    arguments.check_standard_output(sources)
    if players:
        return _show_players(sources, source_encoding, verbose, as_json)
    for source in sources:
        try:
            with terminal.StatusLine() as status:
                summaries += reading.info(
                    source,
                    every_game=every_game,
                    source_encoding=source_encoding,
                    search_progress=status.searching,
                )
        except (SigmaError, OSError) as error:
            terminal.show(f"error: {terminal.error_text(error)}", err=True)
            failed = True
    if not summaries:
        return terminal.FAILED
    if as_json:
        click.echo(json.dumps(list(map(_as_json, summaries)), indent=1, default=datetime.isoformat))
    else:
        for index, summary in enumerate(summaries):
            if index:
                terminal.show()
            for line in _lines(summary, verbose):
                terminal.show(line)
        samples = most_foreign(text for each in summaries for text in each.samples or ())
        if samples and not source_encoding:
            terminal.show()
            terminal.show(terminal.script_hint(samples))
    lost = any(losses(summary.problems) for summary in summaries)
    return terminal.LOSS if lost or failed else terminal.OK


def _show_players(
    sources: Sequence[Input], source_encoding: SourceEncoding, verbose: bool, as_json: bool
) -> int:
    """Print the players of all inputs together."""
    with terminal.StatusLine() as status:
        found, problems = read_inputs(
            [reading.by_catalogue(source, include_deleted=False) for source in sources],
            include_deleted=False,
            source_encoding=source_encoding,
            exclusions=Exclusions(()),
            progress=status.searching,
        )
    counts = count_players(game for each in found for game in each.tags())
    if as_json:
        click.echo(json.dumps(counts, indent=1))
    else:
        width = len(f"{max(counts.values(), default=0):,}")
        for name, games in counts.items():
            terminal.show(f"{games:>{width},}  {name}")
    if not counts:
        terminal.show("No game names its players.", err=True)
    lost = losses([*problems, *(problem for each in found for problem in each.problems)])
    for line in terminal.problem_lines(lost, verbose=verbose):
        terminal.show(line, err=True)
    return terminal.LOSS if lost else terminal.OK


def _as_json(summary: FileInfo) -> dict[str, object]:
    """Return its fields, without those that do not apply to its kind of file."""
    values = asdict(summary)
    always = {field.name for field in fields(FileInfo) if field.default is MISSING}
    return {name: value for name, value in values.items() if name in always or value is not None}


def _lines(summary: FileInfo, verbose: bool) -> Iterator[str]:
    is_copy = summary.format == JSON.name  # Its problems are those of its original.
    cut = not is_copy and with_code(summary.problems, "cut_off")
    wrappers = "".join(f" in {wrapper}" for wrapper in reversed(summary.wrappers))
    yield f"{summary.path}: {summary.kind}{wrappers}{', cut off' if cut else ''}"
    for name, value in _facts(summary).items():
        for number, text in enumerate(value.split("\n") if value else ()):
            yield f"  {'' if number else name:<12}{text}".rstrip()
    if contents := summary.contents:
        yield ""
        yield from (_entry(entry, len(str(contents[-1].number))) for entry in contents)
        if more := (summary.games or 0) - len(contents):
            yield f"  and {more:,} more, which were not read; --all lists and checks them"
    if summary.main_lines:
        yield ""
        for line in summary.main_lines:
            yield f"  {line.moves}  ({line.note})" if line.note else f"  {line.moves}"
    if summary.problems:
        yield ""
        problems = (seen_from(summary.path, each) for each in summary.problems)
        yield from terminal.problem_lines(problems, verbose=verbose)


def _facts(summary: FileInfo) -> dict[str, str | None]:
    facts = {
        "Title": summary.title,
        "Author": summary.author,
        "Description": summary.description,
        "Volume": summary.volume,
    }
    if summary.type:
        facts["Mac file"] = f"{summary.mac_name} ({summary.type}, {summary.creator})"
    if summary.modified:
        facts["Modified"] = summary.modified.isoformat(" ")
    if summary.games is not None:
        facts["Games"] = f"{summary.games:,}"
    if summary.deleted:
        facts["Deleted"] = f"{summary.deleted:,} more, which --include-deleted adds"
    if summary.positions is not None:
        facts["Positions"] = f"{summary.positions:,}"
        facts["Unreached"] = counted(summary.unreached or 0, "entry", "entries")
    return facts


def _entry(entry: GameInfo, width: int) -> str:
    indent = "  " if entry.heading_type == "section" else ""
    details = [
        entry.date,
        counted(entry.plies, "ply", "plies") if entry.plies else "",
        entry.result.strip("*"),
        entry.status.upper() if entry.status != "ok" else "",
        "DELETED" if entry.deleted else "",
    ]
    said = ", ".join(filter(None, details))
    line = f"  {entry.number:>{width}}  {indent}{entry.name or '?'}"
    return f"{line} ({said})" if said else line
