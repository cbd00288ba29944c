"""From what was seen to what is to be written: duplicates, formats and names."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import NamedTuple

from sigmaconv.containers import DiskEntry
from sigmaconv.exporters import LIBRARY_FORMATS, exporter_for
from sigmaconv.migration.manifest import FileRecord, Settings
from sigmaconv.migration.names import Tree
from sigmaconv.migration.survey import SurveyedFile
from sigmaconv.model.problems import loss, warning
from sigmaconv.pipeline.parts import part_names

DEFAULT_FORMATS = ("pgn", "json", "html")
MAX_GAMES_FOR_HTML = 10_000
ORIGINALS = "originals"
"""The folder of the originals, and the name of the step that writes them."""
EARLIER = "earlier"
"""The folder of outputs that were too valuable to be replaced."""
REPORTS = ("manifest.json", "manifest.csv", "SHA256SUMS", "index.html")

_SIGMAS_EXTENSION = re.compile(r"(?<=.)\.(gc5|gm5|gcx|gmx|gam|lb6|lb5|lbx)$", re.IGNORECASE)


class Step(NamedTuple):
    """One format of one file, or its original."""

    kind: str
    paths: tuple[str, ...]
    """What it will write, pictures aside."""
    target: str


class Job(NamedTuple):
    """What a worker needs to know about one Sigma file."""

    names: tuple[str, ...]
    forks: str
    modified: datetime | None
    steps: tuple[Step, ...]


@dataclass
class Item:
    """One line of the manifest, while it is being worked out."""

    source: int
    listed: DiskEntry
    seen: SurveyedFile
    record: FileRecord
    steps: list[Step] = field(default_factory=list)


def plan(items: Sequence[Item], settings: Settings) -> None:
    """Tell the sources apart, mark the duplicates, and give every other Sigma file its steps."""
    _tell_apart(items)
    sigmas = [item for item in items if item.record.status == "converted"]
    chosen: dict[str, Item] = {}
    # A live copy stands for a deleted one, and one that arrived unharmed for those that did not.
    for item in sorted(sigmas, key=lambda item: (item.seen.deleted, item.record.needs_attention)):
        first = chosen.setdefault(item.seen.forks, item)
        if first is not item:
            item.record = replace(item.record, status="duplicate", duplicate_of=first.record.source)
    tree = Tree([*REPORTS, ORIGINALS, EARLIER])
    for item in sigmas:
        if item.record.status != "duplicate":
            _name_outputs(item, _formats(item, settings), settings.originals, tree)


def _tell_apart(items: Sequence[Item]) -> None:
    """Two inputs, or two members of an archive, may have one name; a later one gets a number."""
    tops, wholes = Counter[str](), Counter[str]()
    labels: dict[int, str] = {}
    for item in items:
        top, slash, rest = item.record.source.partition("/")
        if item.source not in labels:
            labels[item.source] = _unique(top, tops)
        # A sidecar of a file that was named lies beside it, and so has a name of its own.
        is_inside = item.seen.names[0] == item.listed.names[0]
        source = _unique((labels[item.source] if is_inside else top) + slash + rest, wholes)
        if source != item.record.source:
            item.record = replace(item.record, source=source)


def _unique(name: str, uses: Counter[str]) -> str:
    uses[name] += 1
    return name if uses[name] == 1 else _unique(f"{name} ({uses[name]})", uses)


def _formats(item: Item, settings: Settings) -> Sequence[str]:
    formats, problem = settings.formats or DEFAULT_FORMATS, None
    if item.seen.is_library:
        formats = tuple(format for format in formats if format in LIBRARY_FORMATS)
        if not formats:
            problem = loss("no_format", "an opening library can become only pgn or json")
    elif settings.formats is None and (item.record.games or 0) > MAX_GAMES_FOR_HTML:
        formats = tuple(format for format in formats if format != "html")
        message = f"no HTML, as it has more than {MAX_GAMES_FOR_HTML:,} games; --to html makes it"
        problem = warning("no_html", message)
    if problem:
        item.record = replace(item.record, problems=(*item.record.problems, problem))
    return formats


def _name_outputs(item: Item, formats: Sequence[str], originals: bool, tree: Tree) -> None:
    *folders, name = item.seen.names
    extension = found[0] if (found := _SIGMAS_EXTENSION.search(name)) else ""

    def files(stem: str, format: str) -> list[str]:
        return part_names(
            f"{stem}.{format}", item.record.games or 0, exporter_for(format).max_games
        )

    def derived(stem: str) -> Iterator[str]:
        yield from (stem + extension, f"{stem}-diagrams")
        for format in formats:
            yield from (f"{stem}.{format}", *files(stem, format))

    folder = tree.folder(item.source, folders)
    stem = tree.stem(folder, name.removesuffix(extension), derived)
    prefix = "".join(f"{part}/" for part in folder)
    for format in formats:
        paths = tuple(prefix + file for file in files(stem, format))
        item.steps.append(Step(format, paths, f"{prefix}{stem}.{format}"))
    if originals:
        paths = tuple(f"{ORIGINALS}/{prefix}{mark}{stem}{extension}" for mark in ("", "._"))
        item.steps.append(Step(ORIGINALS, paths, paths[0]))
