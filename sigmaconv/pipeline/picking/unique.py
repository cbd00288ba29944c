"""Each game once: one is dropped only if a game that is kept holds everything that it holds."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import repeat, takewhile
from typing import NamedTuple

from sigmaconv.model.contents import Contents, Decoded, with_progress
from sigmaconv.model.game import Game, uniquely_numbered
from sigmaconv.model.problems import Problem, Progress, in_file, losses, prefixed
from sigmaconv.pipeline.picking.holdings import Holdings, holdings_of

_BEST_FIRST = ("ok", "recovered", "partial")


class _Home(NamedTuple):
    """The file that a game lies in. Two may have the same name, so each has an `identity`."""

    identity: object
    title: str


class _Candidate(NamedTuple):
    place: int
    """Counted from 0 through all inputs."""
    holdings: Holdings
    home: _Home
    file: str
    """In JSON that was joined, this still tells the first files apart."""
    status: str
    deleted: bool


class _Joined(Decoded):
    """The games of several files, each of which remembers its own."""

    def __init__(self, games: Iterable[Game], homes: list[_Home]) -> None:
        super().__init__(games)
        self.homes = homes


def join(inputs: Sequence[Contents]) -> Contents:
    """One collection in memory, with the header of the first. A number that is taken gives way."""
    games = uniquely_numbered(game for each in inputs for game in each.games())
    return Contents(
        inputs[0].format,
        _Joined(games, [home for each in inputs for home in _homes(each)]),
        inputs[0].header,
        tuple(in_file(each.name, problem) for each in inputs for problem in each.problems),
        origins={origin for each in inputs for origin in each.origins},
    )


def unique(inputs: Sequence[Contents], progress: Progress | None = None) -> list[Contents]:
    """`inputs` without their spare copies. The losses of a dropped game become its file's."""
    candidates, lost = _survey(inputs, progress)
    dropped = _spare(candidates)
    result, start = [], 0
    for each in inputs:
        places = range(start, start + each.size)
        kept = [i for i, place in zip(each.indices, places, strict=True) if place not in dropped]
        told = (p for place in places if place in dropped for p in lost.get(place, ()))
        result.append(replace(each.only(kept), problems=(*each.problems, *told)))
        start += each.size
    return result


def _homes(contents: Contents) -> Iterable[_Home]:
    if isinstance(contents.source, _Joined):
        return [contents.source.homes[index] for index in contents.indices]
    return repeat(_Home(object(), contents.header.title), contents.size)


def _survey(
    inputs: Sequence[Contents], progress: Progress | None
) -> tuple[list[_Candidate], dict[int, list[Problem]]]:
    """Every game but those of which nothing is left, and the losses of each by its place."""
    candidates, lost = [], {}
    total = sum(each.size for each in inputs)
    games = (pair for each in inputs for pair in zip(each.games(), _homes(each), strict=True))
    for place, (game, home) in enumerate(with_progress(games, total, progress)):
        if game.status != "lost":
            holdings = holdings_of(game)
            candidates.append(
                _Candidate(place, holdings, home, game.file, game.status, game.deleted)
            )
        if game.problems:
            lost[place] = [prefixed("in a spare copy", p, None) for p in losses(game.problems)]
    return candidates, lost


def _spare(candidates: list[_Candidate]) -> set[int]:
    """The places of the games that go."""
    lines = sorted({each.holdings.line for each in candidates})
    kept: dict[str, list[_Candidate]] = {}
    spare = set()
    # In this order, whatever can stand for a game is settled before it.
    for game in sorted(candidates, key=_rank, reverse=True):
        rivals = (
            rival for line in _lines_for(game.holdings, lines) for rival in kept.get(line, ())
        )
        if any(_stands_for(rival, game) for rival in rivals):
            spare.add(game.place)
        else:
            kept.setdefault(game.holdings.line, []).append(game)
    return spare


def _rank(game: _Candidate) -> tuple[int, ...]:
    return not game.deleted, *game.holdings.amount, -_BEST_FIRST.index(game.status), -game.place


def _lines_for(holdings: Holdings, lines: list[str]) -> Iterable[str]:
    """Those of the sorted `lines` that a game must have, to include `holdings`."""
    if not holdings.is_partial:
        return [holdings.line]
    if not holdings.has_moves:
        return lines
    following: Iterator[str] = map(
        lines.__getitem__, range(bisect_left(lines, holdings.line), len(lines))
    )
    return takewhile(lambda line: line.startswith(holdings.line), following)


def _stands_for(kept: _Candidate, game: _Candidate) -> bool:
    # A book may repeat a heading or a diagram on purpose, and two books may share one by chance.
    if not game.holdings.has_moves:
        is_same_file = (kept.home, kept.file) == (game.home, game.file)
        if is_same_file or kept.home.title != game.home.title:
            return False
    return kept.holdings.includes(game.holdings)
