"""`sigmaconv explain`."""

import json
from dataclasses import asdict
from itertools import chain
from typing import Any

import click

from sigmaconv.api.reading import findings_or_error
from sigmaconv.cli import arguments, terminal
from sigmaconv.exporters.rows import lines
from sigmaconv.model.problems import losses
from sigmaconv.model.rows import Scope
from sigmaconv.pipeline.finding.explain import Explained, explained
from sigmaconv.pipeline.finding.inputs import without_sidecars

_KEY = "A size in brackets stands for bytes that are hidden; --help says how to show them."


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option("--game", type=click.IntRange(1), metavar="N", help="Show only this game's record.")
@click.option("--all", "show_all", is_flag=True, help="Show all of a large file, not its start.")
@click.option("--include-deleted", is_flag=True, help="Show deleted games and leftover memory.")
@click.option("--no-text", is_flag=True, help="Hide every name, title and comment.")
@click.option("--json", "as_json", is_flag=True, help="Print a JSON list, an object for each row.")
@arguments.verbose
def explain(files: tuple[str, ...], as_json: bool, verbose: bool, **options: Any) -> int:
    """Show FILE byte by byte: each field, what it means, and where any damage lies."""
    sources, scope = without_sidecars(arguments.inputs(files)), Scope(**options)
    arguments.check_standard_output(sources)
    inputs = [findings_or_error(each, include_deleted=scope.include_deleted) for each in sources]
    found = [file for each in inputs for file in explained(each, scope)]
    if as_json:
        _print_json(found)
    for heading, rows, resource, problems in found:
        in_fork = ["Resource fork:", *lines(resource), "", "Data fork:"] if resource else []
        for line in () if as_json else chain([heading], in_fork, lines(rows), ["", _KEY, ""]):
            terminal.show(line)
        for line in terminal.problem_lines(problems, verbose=verbose):
            terminal.show(line, err=as_json)
    return terminal.LOSS if any(losses(each.problems) for each in found) else terminal.OK


def _print_json(files: list[Explained]) -> None:
    """Print each row as it is made. Its `file` counts the Sigma files, from 1."""
    rows = ({**asdict(row), "file": n} for n, file in enumerate(files, 1) for row in file.rows)
    click.echo("[", nl=False)
    for index, row in enumerate(rows):
        click.echo(("," if index else "") + "\n" + json.dumps(row, default=bytes.hex), nl=False)
    click.echo("\n]")
