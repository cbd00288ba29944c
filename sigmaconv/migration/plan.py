"""From what was seen to what is to be written: duplicates, formats and names."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

from sigmaconv.containers import DiskEntry
from sigmaconv.exporters import GAME_FORMATS, LIBRARY_FORMATS, exporter_for, extension_of
from sigmaconv.migration.changes import parents
from sigmaconv.migration.journal import Provenance
from sigmaconv.migration.manifest import FileRecord, Settings, forks_in
from sigmaconv.migration.names import EARLIER, ORIGINALS, REPORTS, Names, Tree, safe, unnumbered
from sigmaconv.migration.summary import has_lost_content, is_saved
from sigmaconv.migration.survey import SurveyedFile
from sigmaconv.model.formats import without_extension
from sigmaconv.model.problems import loss, warning, with_code
from sigmaconv.pipeline.writing.parts import part_names

DEFAULT_FORMATS = ("pgn", "json", "html")
MAX_GAMES_FOR_HTML = 10_000

_PICTURES = "-diagrams"
_FIRST_PART = re.compile(r"-0+1$")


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


@dataclass(eq=False)
class Item:
    """One line of the manifest, while it is being worked out."""

    source: int
    entry: DiskEntry
    surveyed: SurveyedFile
    record: FileRecord
    steps: list[Step] = field(default_factory=list)

    @cached_property
    def provenance(self) -> Provenance:
        return Provenance(str(self.entry.path.absolute()), self.surveyed.forks)

    @cached_property
    def stem(self) -> str:
        """Its name, without an extension of Sigma's."""
        return without_extension(self.surveyed.names[-1])


def plan(
    items: Sequence[Item],
    settings: Settings,
    written: Iterable[tuple[str, Provenance]],
    kept: Sequence[FileRecord] | None,
) -> None:
    """Mark the duplicates, and give every other Sigma file its steps.

    A file whose outputs an earlier run has `written` keeps their name. A run that adds has the
    `kept` files of other sources: it repeats none of them, and takes no name of an earlier output.
    """
    sigmas = [item for item in items if item.record.status == "converted"]
    kept_paths = [output.path for record in kept or () for output in record.outputs]
    kept_stems = set(map(_stem, kept_paths))
    others = [(path, made_from) for path, made_from in written if _stem(path) not in kept_stems]
    places = _earlier_places(sigmas, others)
    _mark_duplicates(sigmas, places, kept or ())
    tree = Tree([*REPORTS, ORIGINALS, EARLIER])
    tree.take_paths({folder for path in kept_paths for folder in parents(path)})
    tree.take_paths(_reserved(kept_paths))
    for item, place in places.items():
        tree.keep_folder(item.source, item.surveyed.names[:-1], place[:-1])
    for item, place in places.items():
        _name_outputs(item, settings, tree, place)
    if kept is not None:
        tree.take_paths(_reserved(path for path, _ in others))
    for item in sigmas:
        if item not in places:
            _name_outputs(item, settings, tree, None)


def _stem(path: str) -> str:
    return path.rpartition(".")[0]


def _reserved(paths: Iterable[str]) -> set[str]:
    """The paths to take so that no other file gets the name of these outputs, in any format."""
    converted = [path for path in paths if not path.startswith(f"{ORIGINALS}/")]
    return {*converted, *(_stem(path) + _PICTURES for path in converted)}


def _earlier_places(
    items: Sequence[Item], written: Iterable[tuple[str, Provenance]]
) -> dict[Item, Names]:
    """The folders and stem of the outputs that each file has already, the surest first."""
    places: dict[tuple[Names, Provenance | str], list[Names]] = defaultdict(list)
    stems = dict.fromkeys((_stem(path), provenance) for path, provenance in written)
    for stem, provenance in stems:
        for each in dict.fromkeys([stem, _FIRST_PART.sub("", stem)]):
            place = tuple(each.split("/"))
            key = unnumbered(place)
            for clue in provenance, *provenance:
                places[key, clue].append(place)
    if not places:
        return {}
    wanted = {item: tuple(map(safe, [*item.surveyed.names[:-1], item.stem])) for item in items}
    found: dict[Item, Names] = {}
    claimed: set[Names] = set()
    # First the files that are as they were, then those that have moved, then those that changed.
    for clue_of in map(attrgetter, ["provenance", "provenance.forks", "provenance.path"]):
        for item in (item for item in items if item not in found):
            for place in places.get((unnumbered(wanted[item]), clue_of(item)), ()):
                if place not in claimed and all(map(str.startswith, place, wanted[item])):
                    found[item] = place
                    claimed.add(place)
                    break
    return found


def _mark_duplicates(
    items: Sequence[Item], converted_before: Iterable[Item], kept: Iterable[FileRecord]
) -> None:
    order = {item: number for number, item in enumerate(converted_before)}

    def rank(item: Item) -> tuple[bool, bool, int]:
        """Least for a live copy that arrived unharmed and was converted before."""
        return item.surveyed.deleted, item.record.needs_attention, order.get(item, len(order))

    def is_better(item: Item, other: Item) -> bool:
        if rank(item) != rank(other):
            return rank(item) < rank(other)
        return item.stem != other.stem and item.stem in other.stem  # "Masters" in "Masters copy"

    chosen: dict[str, Item] = {}
    for item in items:
        if is_better(item, chosen.setdefault(item.surveyed.forks, item)):
            chosen[item.surveyed.forks] = item
    used = {forks: item.record.source for forks, item in chosen.items()}
    used |= {forks_in(record): record.source for record in kept if _is_done(record)}
    for item in items:
        if (source := used[item.surveyed.forks]) != item.record.source:
            item.record = replace(item.record, status="duplicate", duplicate_of=source)


def _is_done(record: FileRecord) -> bool:
    """Whether converting a copy of it would give no more."""
    is_ruined = record.status == "failed" and has_lost_content(record)
    return is_saved(record) or (is_ruined and not with_code(record.problems, "not_replaced"))


def _formats(item: Item, settings: Settings) -> Sequence[str]:
    possible = LIBRARY_FORMATS if item.surveyed.is_library else GAME_FORMATS
    formats = tuple(format for format in settings.formats or DEFAULT_FORMATS if format in possible)
    problem = None
    if not formats:
        what = "an opening library" if item.surveyed.is_library else "games"
        problem = loss("no_format", f"for {what}, --to needs one of {', '.join(possible)}")
    elif settings.formats is None and (item.record.games or 0) > MAX_GAMES_FOR_HTML:
        formats = tuple(format for format in formats if format != "html")
        message = f"no HTML, as it has more than {MAX_GAMES_FOR_HTML:,} games; --to html makes it"
        problem = warning("no_html", message)
    if problem:
        item.record = replace(item.record, problems=(*item.record.problems, problem))
    return formats


def _name_outputs(item: Item, settings: Settings, tree: Tree, earlier: Names | None) -> None:
    if item.record.status == "duplicate":
        return
    *folders, name = item.surveyed.names
    formats, extension = _formats(item, settings), name.removeprefix(item.stem)
    games = item.record.games or 0

    def whole(stem: str, format: str) -> str:
        return f"{stem}.{extension_of(format)}"

    def files(stem: str, format: str) -> list[str]:
        return part_names(whole(stem, format), games, exporter_for(format).max_games)

    def derived(stem: str) -> Iterator[str]:
        yield from (stem + extension, stem + _PICTURES)
        for format in formats:
            yield from (whole(stem, format), *files(stem, format))

    if earlier and tree.take(earlier[:-1], derived(earlier[-1])):
        folder, stem = earlier[:-1], earlier[-1]
    else:
        folder = tree.folder(item.source, folders)
        stem = tree.stem(folder, item.stem, derived)
    prefix = "".join(f"{part}/" for part in folder)
    for format in formats:
        paths = tuple(prefix + file for file in files(stem, format))
        item.steps.append(Step(format, paths, prefix + whole(stem, format)))
    if settings.originals:
        paths = tuple(f"{ORIGINALS}/{prefix}{mark}{stem}{extension}" for mark in ("", "._"))
        item.steps.append(Step(ORIGINALS, paths, paths[0]))
