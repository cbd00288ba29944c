"""From contents to rendered games, in order: in this process or in workers."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain
from operator import attrgetter
from typing import Any, NamedTuple

from sigmaconv.exporters.base import CollectionFacts, Exporter
from sigmaconv.formats.common.records import BATCH_BYTES, BATCH_GAMES, decoded_together
from sigmaconv.model.contents import Batch, Contents
from sigmaconv.model.game import TEXT_TAGS, Game, in_game, renumbered
from sigmaconv.model.problems import Problem, Progress, in_file
from sigmaconv.pipeline.finding.samples import most_foreign
from sigmaconv.pipeline.picking.repeats import Repeats, fingerprints
from sigmaconv.pipeline.processes.workers import in_order

POOL_FROM_GAMES = 10_000
"""The fewest games for which starting workers pays."""

_names = attrgetter(*TEXT_TAGS)


class Rendered(NamedTuple):
    """One game, as its exporter has rendered it."""

    piece: Any
    """What `Exporter.render` returned; None if the game is left out."""
    is_counted: bool
    problems: Sequence[Problem]


_Row = tuple[Any, bool, Sequence[Problem]]
"""A `Rendered` as a plain tuple, which comes from a worker far faster."""


@dataclass
class Observations:
    """What is noticed in the games while they are rendered, to be told at the end."""

    repeats: Repeats | None = None
    """None if nobody asks."""
    foreign_names: list[str] = field(default_factory=list)
    """From the files whose script is assumed."""


class _Task(NamedTuple):
    """A batch, with what rendering needs to know of its file."""

    batch: Batch
    source: CollectionFacts
    recode: Callable[[Game], Game] | None
    first_number: int | None
    """Where the games of several sources are numbered as one."""
    is_script_assumed: bool


class _Result(NamedTuple):
    """What comes of a task."""

    games: list[_Row]
    source_place: int
    fingerprints: list[bytes]
    foreign_names: list[str]


def render_all(
    exporter: Exporter[Any],
    collections: Sequence[Contents],
    sources: Sequence[CollectionFacts],
    observed: Observations,
    jobs: int,
    progress: Progress | None,
) -> Generator[Rendered, None, None]:
    """Yield the games of `collections` rendered, each with what `sources` has in its place."""
    total, done = sum(each.size for each in collections), 0
    groups = _grouped(_tasks(exporter, collections, sources))
    calls = (partial(_render_group, exporter, each, bool(observed.repeats)) for each in groups)
    results = (call() for call in calls)
    if jobs > 1 and total >= POOL_FROM_GAMES:
        results = in_order(calls, jobs)
    with closing(results):
        for result in chain.from_iterable(results):
            yield from map(Rendered._make, result.games)
            if observed.repeats:
                observed.repeats.add(result.source_place, result.fingerprints)
            observed.foreign_names += result.foreign_names
            done += len(result.games)
            if progress:
                progress(done, total)


def _tasks(
    exporter: Exporter[Any], collections: Sequence[Contents], sources: Sequence[CollectionFacts]
) -> Iterator[_Task]:
    become_one = len(collections) > 1 and not exporter.header_in_games
    number = 1
    for each, source in zip(collections, sources, strict=True):
        for batch in each.batches():
            first_number = number if become_one else None
            yield _Task(batch, source, each.recode, first_number, each.is_script_assumed)
            number += len(batch)


def _grouped(tasks: Iterable[_Task]) -> Iterator[list[_Task]]:
    """Yield small batches together, until they are as large as a full one."""
    group: list[_Task] = []
    games = size = 0
    for task in tasks:
        group.append(task)
        games, size = games + len(task.batch), size + task.batch.byte_size()
        if games >= BATCH_GAMES or size >= BATCH_BYTES:
            yield group
            group, games, size = [], 0, 0
    if group:
        yield group


def _render_group(
    exporter: Exporter[Any], group: Sequence[_Task], with_fingerprints: bool
) -> list[_Result]:
    results = []
    for task, games in zip(group, decoded_together([each.batch for each in group]), strict=True):
        result = _Result([], task.source.place, [], [])
        for index, game in enumerate(map(task.recode, games) if task.recode else games):
            result.games.append(_render(exporter, task, game, index))
            if with_fingerprints:
                result.fingerprints.extend(fingerprints([game]))
            if task.is_script_assumed and not "".join(names := _names(game)).isascii():
                result.foreign_names[:] = most_foreign([*result.foreign_names, *names])
        results.append(result)
    return results


def _render(exporter: Exporter[Any], task: _Task, game: Game, index: int) -> _Row:
    """Render the game that has this `index` in its task."""
    in_its_file = game
    if task.first_number:
        game = renumbered(game, task.first_number + index)
    is_lost = game.status == "lost"
    new: list[Problem] = []
    left_out = is_lost and not exporter.keeps_lost_games
    source = task.source
    if source.letters_by_file:
        source = source._replace(letters=source.letters_by_file[game.file])
    piece = None if left_out else exporter.render(game, source, new)
    problems = game.problems
    if new:
        placed = (in_file(task.source.file, in_game(in_its_file, each)) for each in new)
        problems += tuple(replace(each, game=game.number) for each in placed)
    return piece, not is_lost and exporter.counts(piece), problems
