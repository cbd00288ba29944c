"""`index.html`: the report for someone who wants the games, and has never heard of a fork."""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import accumulate

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from sigmaconv.advice import Advice, advise, option_name
from sigmaconv.migration import summary
from sigmaconv.migration.manifest import ORIGINALS, FileRecord, Manifest
from sigmaconv.model.problems import without_code
from sigmaconv.model.telling import lines_on
from sigmaconv.model.text import counted
from sigmaconv.pipeline.finding.samples import most_foreign

_PLAYERS_SHOWN = 8
_LINK_TEXTS = {"html": "Read", "md": "Markdown", "gc5": "Sigma", "polyglot": "Polyglot"}


def index_html(manifest: Manifest, folder: str) -> Iterable[str]:
    """Return the page. Its commands name the archive as `folder`."""
    loader = ChoiceLoader([PackageLoader(__package__), PackageLoader("sigmaconv.exporters.book")])
    templates = Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    templates.filters["thousands"] = "{:,}".format
    files = manifest.files
    entries = {record.source: record for record in files}
    templates.globals |= {"counted": counted, "lines_on": lines_on, "summary": summary}
    templates.globals |= {"links": partial(_links, entries), "option_name": option_name}
    templates.tests["saved"] = summary.is_saved
    sources = list(summary.files_by_source(manifest))
    saved = ((source, r) for source, own in sources for r in own if summary.is_saved(r))
    return templates.get_template("index.html").generate(
        manifest=manifest,
        folder=folder,
        entries=entries,
        totals=Counter(record.status for record in files),
        games=summary.total_games(files),
        years=[year for record in files for year in record.years if summary.is_saved(record)],
        players=_main_players(files),
        uncounted=sum(r.pages is None for r in files if summary.is_saved(r) and r.games),
        sources=sources,
        foreign=[(source, r, words) for source, r in saved if (words := most_foreign(r.samples))],
        remarks=without_code(manifest.problems, "source_changed"),
        successors={record.predecessor: record for record in files if record.predecessor},
        attention=_attention(files),
        unidentified=list(filter(summary.is_unidentified, files)),
        pgn_files=[record for record in files if record.format == "pgn"],
        command=summary.merge_command(folder, files),
        shell="PowerShell" if sys.platform == "win32" else "a terminal",
    )


def _main_players(files: Sequence[FileRecord]) -> list[str]:
    games = Counter[str]()
    for record in filter(summary.is_saved, files):
        games.update(dict(record.players))
    return [name for name, _ in games.most_common(_PLAYERS_SHOWN)]


def _attention(files: Sequence[FileRecord]) -> dict[str, tuple[FileRecord, Advice]]:
    """By source: first the files that hold games, and last those that only might."""
    troubled = list(filter(summary.deserves_a_look, files))
    ways = (record.names[:-1] for record in files if troubled and record.outputs)
    fruitful = {path for names in ways for path in accumulate(names, "{}/{}".format)}
    order = ["partial", "failed", "container", "duplicate", "other"]
    troubled.sort(key=lambda record: order.index(record.status) if record.status in order else 0)
    return {record.source: (record, _explanation(record, fruitful)) for record in troubled}


def _explanation(record: FileRecord, fruitful: set[str]) -> Advice:
    """Say what became of a file. From within `fruitful` containers, something was saved."""
    if record.duplicate_of:
        outcome = f"It is a copy of {record.duplicate_of}, which was converted instead."
    elif record.games is not None:
        return advise(record.problems, summary.games_of(record))
    elif record.status == "partial":
        outcome = "This opening library was saved, but not whole."
    elif record.path in fruitful:
        outcome = "What could be saved from it is listed separately."
    else:
        outcome = "Nothing was saved from it." if record.status == "failed" else ""
    return advise(record.problems)._replace(outcome=outcome)


def _links(entries: dict[str, FileRecord], record: FileRecord) -> Iterator[tuple[str, str]]:
    """Yield each link's text and path, the book first. A copy leads to the games that count."""
    originals = record.outputs_in(ORIGINALS)
    while record.duplicate_of:
        record = entries[record.duplicate_of]
    formats = [each.format for each in record.outputs if record.status != "failed"]
    for format in sorted(set(formats) - {ORIGINALS}, key=["html", *formats].index):
        paths = [o.path for o in record.outputs_in(format) if o.sha256 and o.path[-4:] != ".svg"]
        text = _LINK_TEXTS.get(format, format.upper())
        for number, path in enumerate(paths, start=1):
            yield f"{text} {number}" if len(paths) > 1 else text, path
    for output in originals or record.outputs_in(ORIGINALS):
        if output.sha256 and "/._" not in output.path:
            yield "Original", output.path
