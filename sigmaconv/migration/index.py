"""`index.html`: the report for someone who wants the games, and has never heard of a fork."""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from sigmaconv.advice import Advice, advise
from sigmaconv.migration import summary
from sigmaconv.migration.changes import NEWS, parents
from sigmaconv.migration.manifest import (
    FileRecord,
    FileStatus,
    Manifest,
    OutputFile,
    files_by_source,
)
from sigmaconv.migration.names import ORIGINALS, without_earlier
from sigmaconv.model.problems import Problem
from sigmaconv.model.telling import lines_on
from sigmaconv.model.text import counted

_PLAYERS_SHOWN = 8

STATUSES: dict[FileStatus, str] = {
    "converted": "A Sigma Chess file, saved whole.",
    "partial": "A Sigma Chess file that was saved, but with something missing or in doubt.",
    "failed": "Nothing was saved from it, or it could not be opened.",
    "duplicate": "An exact copy of another file, which was converted instead.",
    "container": "A disk, an archive or other packaging. What it holds is listed separately.",
    "other": "Not a Sigma Chess file. It was left alone.",
}
_LINK_TEXTS = {"html": "Read", "md": "Markdown", "gc5": "Sigma", "bin": "Polyglot"}


class Link(NamedTuple):
    text: str
    path: str


def index_html(manifest: Manifest, report_names: Mapping[str, str]) -> Iterable[str]:
    templates = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["thousands"] = "{:,}".format
    templates.globals |= {"counted": counted, "details": _details, "links": _links}
    files = manifest.files
    namesakes = _whole_namesakes(files)
    return templates.get_template("index.html").generate(
        manifest=manifest,
        report_names=report_names,
        statuses=STATUSES,
        totals=Counter(record.status for record in files),
        games=summary.total_games(files),
        summary=summary,
        years=[year for record in files for year in record.years],
        players=_main_players(files),
        uncounted=sum(r.pages is None for r in files if summary.is_saved(r) and r.games),
        sources=list(files_by_source(manifest)),
        namesakes=namesakes,
        news=[problem for problem in manifest.problems if problem.code in NEWS],
        remarks=[problem for problem in manifest.problems if problem.code not in NEWS],
        attention=_attention(files),
        unidentified=list(filter(summary.is_unidentified, files)),
        pgn_files=list(filter(summary.is_pgn, files)),
        outputs_of={record.source: record.outputs for record in files if record.outputs},
        command=summary.merge_command(manifest),
        shell="PowerShell" if sys.platform == "win32" else "a terminal",
    )


def _main_players(files: Sequence[FileRecord]) -> list[str]:
    games = Counter[str]()
    for record in files:
        games.update(dict(record.players))
    return [name for name, _ in games.most_common(_PLAYERS_SHOWN)]


def _whole_namesakes(files: Sequence[FileRecord]) -> dict[str, FileRecord]:
    """By the source of each damaged collection, the largest whole one of the same title."""
    whole = sorted((r for r in files if r.status == "converted"), key=lambda r: r.games or 0)
    by_title = {record.title: record for record in whole if record.title and record.games}
    damaged = filter(summary.has_lost_content, files)
    return {r.source: by_title[r.title] for r in damaged if r.title in by_title}


def _attention(files: Sequence[FileRecord]) -> dict[str, tuple[FileRecord, Advice]]:
    """By source: first the files that hold games, and last those that only might."""
    troubled = list(filter(summary.deserves_a_look, files))
    givers = {parent for record in files if record.outputs for parent in parents(record.source)}
    order = ["partial", "failed", "container", "duplicate", "other"]
    troubled.sort(key=lambda record: order.index(record.status) if record.status in order else 0)
    return {record.source: (record, _explanation(record, givers)) for record in troubled}


def _explanation(record: FileRecord, givers: set[str]) -> Advice:
    """`givers` are the sources from within which something was saved."""
    if record.duplicate_of:
        outcome = f"It is an exact copy of {record.duplicate_of}, which was converted instead."
    elif record.games is not None:
        return advise(record.problems, summary.games_of(record))
    elif record.status == "partial":
        outcome = "This opening library was saved, but not whole."
    elif record.source in givers:
        outcome = "What could be saved from it is listed separately."
    elif record.status == "failed":
        outcome = "Nothing was saved from it."
    else:
        outcome = ""
    return advise(record.problems)._replace(outcome=outcome)


def _details(problems: Sequence[Problem]) -> Iterator[str]:
    return (line.text for line in lines_on(problems, lambda name: f"--{name.replace('_', '-')}"))


def _links(outputs: Sequence[OutputFile]) -> Iterator[Link]:
    """The book first, with its parts numbered."""
    by_text: dict[str, list[str]] = {"Read": []}
    for output in outputs:
        extension = output.path.rpartition(".")[2]
        if without_earlier(output.path).startswith(f"{ORIGINALS}/"):
            if "/._" not in output.path:
                by_text["Original"] = [output.path]
        elif extension != "svg":
            text = _LINK_TEXTS.get(extension, extension.upper())
            by_text.setdefault(text, []).append(output.path)
    for text, paths in by_text.items():
        for number, path in enumerate(paths, start=1):
            yield Link(f"{text} {number}" if len(paths) > 1 else text, path)
