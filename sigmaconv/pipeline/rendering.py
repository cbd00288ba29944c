"""From contents to rendered games, in order: in this process or in workers."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from functools import partial
from typing import Any

from sigmaconv.exporters.base import Exporter
from sigmaconv.model.contents import Batch, Contents
from sigmaconv.model.game import Header, in_game, renumbered
from sigmaconv.model.problems import Problem, Progress
from sigmaconv.pipeline.workers import in_order

POOL_FROM_GAMES = 10_000
"""Fewer are converted before a worker has started."""


Rendered = tuple[Any, str, bool, Sequence[Problem]]
"""A game's piece (None if the format leaves it out), its source's name, whether it counts as a
game written, and its problems. It comes from a worker, and a plain tuple pickles far faster."""


def render_all(
    exporter: Exporter[Any], sources: Sequence[Contents], jobs: int, progress: Progress | None
) -> Generator[Rendered, None, None]:
    total, done = sum(source.size for source in sources), 0
    tasks = _tasks(exporter, sources)
    batches = (task() for task in tasks)
    if jobs > 1 and total >= POOL_FROM_GAMES:
        batches = in_order(tasks, jobs)
    with closing(batches):
        for batch in batches:
            yield from batch
            done += len(batch)
            if progress:
                progress(done, total)


def _tasks(
    exporter: Exporter[Any], sources: Sequence[Contents]
) -> Iterator[Callable[[], list[Rendered]]]:
    become_one = len(sources) > 1 and not exporter.header_in_games
    number = 1
    for source in sources:
        for batch in source.batches():
            first_number = number if become_one else None
            yield partial(_render, exporter, source.name, source.header, batch, first_number)
            number += batch.size


def _render(
    exporter: Exporter[Any], name: str, header: Header, batch: Batch, first_number: int | None
) -> list[Rendered]:
    rendered: list[Rendered] = []
    for index, game in enumerate(batch.games()):
        if first_number:
            game = renumbered(game, first_number + index)
        is_lost = game.status == "lost"
        new: list[Problem] = []
        left_out = is_lost and not exporter.keeps_lost_games
        piece = None if left_out else exporter.render(game, header, new)
        problems = (*game.problems, *(in_game(game, p) for p in new)) if new else game.problems
        rendered.append((piece, name, not is_lost, problems))
    return rendered
