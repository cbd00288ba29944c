"""`sigmaconv info`."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

import click

from sigmaconv.cli import arguments, terminal
from sigmaconv.cli.summary import summarise
from sigmaconv.model.errors import SigmaError
from sigmaconv.model.problems import Problem
from sigmaconv.model.text import counted
from sigmaconv.pipeline.finding.inputs import without_sidecars


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option("--json", "as_json", is_flag=True, help="Print a JSON list, an object for each file.")
@click.option("--all", "every_game", is_flag=True, help="List and check every game, however many.")
@arguments.source_encoding
def info(
    files: Sequence[str], source_encoding: str, as_json: bool = False, every_game: bool = False
) -> int:
    """Show what each FILE is: its title, its numbered contents and its problems."""
    summaries, failed = [], False
    sources = without_sidecars(arguments.inputs(files))
    arguments.check_standard_output(sources)
    for source in sources:
        try:
            summaries += summarise(source, every_game=every_game, source_encoding=source_encoding)
        except (SigmaError, OSError) as error:
            terminal.show(f"error: {terminal.explain(error)}", err=True)
            failed = True
    if not summaries:
        return terminal.FAILED
    if as_json:
        click.echo(json.dumps(summaries, indent=1))
    else:
        for index, summary in enumerate(summaries):
            if index:
                terminal.show()
            for line in _lines(summary):
                terminal.show(line)
    lost = any(p["severity"] == "loss" for summary in summaries for p in summary["problems"])
    return terminal.LOSS if lost or failed else terminal.OK


def _lines(summary: dict[str, Any]) -> Iterator[str]:
    is_copy = summary["format"] == "json"  # Its problems are those of its original.
    cut = not is_copy and any(p["code"] == "cut_off" for p in summary["problems"])
    wrappers = "".join(f" in {wrapper}" for wrapper in reversed(summary["wrappers"]))
    yield f"{summary['path']}: {summary['kind']}{wrappers}{', cut off' if cut else ''}"
    for name, value in _facts(summary).items():
        for number, text in enumerate(value.split("\n") if value else ()):
            yield f"  {'' if number else name:<12}{text}".rstrip()
    if contents := summary.get("contents"):
        yield ""
        yield from (_entry(entry, len(str(contents[-1]["number"]))) for entry in contents)
        if more := summary["games"] - len(contents):
            yield f"  and {more:,} more, which were not read; --all lists and checks them"
    if main_lines := summary.get("main_lines"):
        yield ""
        for line in main_lines:
            yield f"  {line['moves']}  ({line['note']})" if line["note"] else f"  {line['moves']}"
    if summary["problems"]:
        yield ""
        yield from terminal.problem_lines(Problem(**problem) for problem in summary["problems"])


def _facts(summary: dict[str, Any]) -> dict[str, str | None]:
    facts = {
        name.title(): summary.get(name) for name in ("title", "author", "description", "volume")
    }
    if summary["type"]:
        facts["Mac file"] = f"{summary['mac_name']} ({summary['type']}, {summary['creator']})"
    facts["Modified"] = (summary["modified"] or "").replace("T", " ")
    if "games" in summary:
        facts["Games"] = f"{summary['games']:,}"
        if summary["deleted"]:
            facts["Deleted"] = f"{summary['deleted']:,} more, which --include-deleted adds"
    if "positions" in summary:
        facts["Positions"] = f"{summary['positions']:,}"
        facts["Unreached"] = counted(summary["unreached"], "entry", "entries")
    return facts


def _entry(entry: dict[str, Any], width: int) -> str:
    indent = "  " if entry["heading_type"] == "section" else ""
    details = [
        entry["date"],
        counted(entry["plies"], "ply", "plies") if entry["plies"] else "",
        entry["result"].strip("*"),
        entry["status"].upper() if entry["status"] != "ok" else "",
        "DELETED" if entry["deleted"] else "",
    ]
    said = ", ".join(filter(None, details))
    line = f"  {entry['number']:>{width}}  {indent}{entry['name'] or '?'}"
    return f"{line} ({said})" if said else line
