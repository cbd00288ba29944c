"""Each game once: one is dropped only if a game that is kept holds everything that it holds."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import repeat, takewhile
from typing import NamedTuple

from sigmaconv.model.contents import Contents, Decoded, with_progress
from sigmaconv.model.game import Game, uniquely_numbered
from sigmaconv.model.problems import Problem, Progress, losses, prefixed
from sigmaconv.pipeline.picking.content import GameContent, content_of

_BEST_FIRST = ("ok", "recovered", "partial")


@dataclass(frozen=True, eq=False)
class _File:
    """The file that a game lies in. Each is equal only to itself: two may have one name."""

    title: str


class _Candidate(NamedTuple):
    place: int
    """Counted from 0 through all inputs."""
    content: GameContent
    source: _File
    file: str
    """In JSON that was joined, this still tells the first files apart."""
    status: str
    deleted: bool


class _Joined(Decoded):
    """The games of several files, each of which remembers its own."""

    def __init__(self, games: Iterable[Game], files: list[_File]) -> None:
        super().__init__(games)
        self.files = files


def join(inputs: Sequence[Contents]) -> Contents:
    """One collection in memory, with the header of the first. A number that is taken gives way."""
    games = uniquely_numbered(game for each in inputs for game in each.games())
    return Contents(
        inputs[0].format,
        _Joined(games, [source for each in inputs for source in _files(each)]),
        inputs[0].header,
        tuple(prefixed(each.name, problem) for each in inputs for problem in each.problems),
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


def _files(contents: Contents) -> Iterable[_File]:
    if isinstance(contents.source, _Joined):
        return [contents.source.files[index] for index in contents.indices]
    return repeat(_File(contents.header.title), contents.size)


def _survey(
    inputs: Sequence[Contents], progress: Progress | None
) -> tuple[list[_Candidate], dict[int, list[Problem]]]:
    """Every game but those of which nothing is left, and the losses of each by its place."""
    candidates, lost = [], {}
    total = sum(each.size for each in inputs)
    games = (pair for each in inputs for pair in zip(each.games(), _files(each), strict=True))
    for place, (game, source) in enumerate(with_progress(games, total, progress)):
        if game.status != "lost":
            content = content_of(game)
            candidates.append(
                _Candidate(place, content, source, game.file, game.status, game.deleted)
            )
        if game.problems:
            lost[place] = [_in_spare_copy(problem) for problem in losses(game.problems)]
    return candidates, lost


def _in_spare_copy(problem: Problem) -> Problem:
    return replace(prefixed("in a spare copy", problem), game=None)


def _spare(candidates: list[_Candidate]) -> set[int]:
    """Return the places of the games that go."""
    lines = sorted({each.content.line for each in candidates})
    rivals: dict[str, list[_Candidate]] = {}
    dropped: dict[str, list[_Candidate]] = {}
    spare = set()
    # In this order, whatever can stand for a game is settled before it.
    for game in sorted(candidates, key=_rank, reverse=True):
        # A stub needs a rival from another file, and the only such copy may have been dropped.
        is_stub = game.content.is_partial and not game.content.has_moves
        pools = [rivals, dropped] if is_stub else [rivals]
        lines_for = _lines_for(game.content, lines)
        others = (each for line in lines_for for pool in pools for each in pool.get(line, ()))
        is_spare = any(_stands_for(other, game) for other in others)
        if is_spare:
            spare.add(game.place)
        if game.content.has_moves or not is_spare:
            (dropped if is_spare else rivals).setdefault(game.content.line, []).append(game)
    return spare


def _rank(game: _Candidate) -> tuple[int, ...]:
    return (
        not game.deleted,
        *game.content.completeness,
        -_BEST_FIRST.index(game.status),
        -game.place,
    )


def _lines_for(content: GameContent, lines: list[str]) -> Iterable[str]:
    """Those of the sorted `lines` that a game must have, to include `content`."""
    if not content.is_partial:
        return [content.line]
    if not content.has_moves:
        return lines
    following: Iterator[str] = map(
        lines.__getitem__, range(bisect_left(lines, content.line), len(lines))
    )
    return takewhile(lambda line: line.startswith(content.line), following)


def _stands_for(kept: _Candidate, game: _Candidate) -> bool:
    # A book may repeat a heading or a diagram on purpose, and two books may share one by chance.
    if not game.content.has_moves:
        is_same_file = (kept.source, kept.file) == (game.source, game.file)
        if is_same_file or kept.source.title != game.source.title:
            return False
    return kept.content.includes(game.content)
