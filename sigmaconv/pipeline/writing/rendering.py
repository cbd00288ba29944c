"""From contents to rendered games, in order: in this process or in workers."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from sigmaconv.exporters.base import Exporter, Source
from sigmaconv.formats.common.records import BATCH_BYTES, BATCH_GAMES, decoded_together
from sigmaconv.model.contents import Batch, Contents
from sigmaconv.model.game import Game, in_game, renumbered
from sigmaconv.model.problems import Problem, Progress
from sigmaconv.pipeline.processes.workers import in_order

POOL_FROM_GAMES = 10_000
"""The fewest games for which starting workers pays."""


Rendered = tuple[Any, str, bool, Sequence[Problem]]
"""`(piece, source_name, is_counted, problems)`. A piece is what `Exporter.render` returns for one
game; None if it is left out. It comes from a worker, and a plain tuple pickles far faster."""


class _Share(NamedTuple):
    """A batch, with what rendering needs to know of its source."""

    batch: Batch
    name: str
    source: Source
    recode: Callable[[Game], Game] | None
    first_number: int | None
    """Where the games of several sources are numbered as one."""


def render_all(
    exporter: Exporter[Any],
    collections: Sequence[Contents],
    sources: Sequence[Source],
    jobs: int,
    progress: Progress | None,
) -> Generator[Rendered, None, None]:
    """Yield the games of `collections` rendered, each with what `sources` has in its place."""
    total, done = sum(each.size for each in collections), 0
    groups = _grouped(_shares(exporter, collections, sources))
    tasks = (partial(_render_group, exporter, group) for group in groups)
    batches = (task() for task in tasks)
    if jobs > 1 and total >= POOL_FROM_GAMES:
        batches = in_order(tasks, jobs)
    with closing(batches):
        for batch in batches:
            yield from batch
            done += len(batch)
            if progress:
                progress(done, total)


def _shares(
    exporter: Exporter[Any], collections: Sequence[Contents], sources: Sequence[Source]
) -> Iterator[_Share]:
    become_one = len(collections) > 1 and not exporter.header_in_games
    number = 1
    for each, source in zip(collections, sources, strict=True):
        for batch in each.batches():
            yield _Share(batch, each.name, source, each.recode, number if become_one else None)
            number += len(batch)


def _grouped(shares: Iterable[_Share]) -> Iterator[list[_Share]]:
    """Small batches joined until they are as large as a full one."""
    group: list[_Share] = []
    games = size = 0
    for share in shares:
        group.append(share)
        games, size = games + len(share.batch), size + share.batch.byte_size()
        if games >= BATCH_GAMES or size >= BATCH_BYTES:
            yield group
            group, games, size = [], 0, 0
    if group:
        yield group


def _render_group(exporter: Exporter[Any], group: Sequence[_Share]) -> list[Rendered]:
    rendered: list[Rendered] = []
    for share, games in zip(group, decoded_together([each.batch for each in group]), strict=True):
        rendered += _render(exporter, share, map(share.recode, games) if share.recode else games)
    return rendered


def _render(exporter: Exporter[Any], share: _Share, games: Iterable[Game]) -> list[Rendered]:
    rendered: list[Rendered] = []
    for index, game in enumerate(games):
        in_its_file = game  # A message names the file, and so the game by its number there.
        if share.first_number:
            game = renumbered(game, share.first_number + index)
        is_lost = game.status == "lost"
        new: list[Problem] = []
        left_out = is_lost and not exporter.keeps_lost_games
        source = share.source
        if source.letters_by_file:
            source = source._replace(letters=source.letters_by_file[game.file])
        piece = None if left_out else exporter.render(game, source, new)
        problems = game.problems
        if new:
            problems += tuple(replace(in_game(in_its_file, p), game=game.number) for p in new)
        rendered.append((piece, share.name, not is_lost and exporter.counts(piece), problems))
    return rendered
