"""Each game once: one is dropped only if a game that is kept holds everything that it holds."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import repeat

from sigmaconv.model.contents import Contents, Decoded, header_dropped, with_progress
from sigmaconv.model.game import HEADER_TEXTS, Game, Header, uniquely_numbered
from sigmaconv.model.problems import Problem, Progress, losses
from sigmaconv.pipeline.picking.content import content_of
from sigmaconv.pipeline.picking.spare import Candidate, spare_places


@dataclass(frozen=True, eq=False)
class _File:
    """The file that a game lies in. Each is equal only to itself: two may have one name."""

    title: str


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
        tuple(problem for each in inputs for problem in each.problems),
        origins={origin for each in inputs for origin in each.origins},
    )


def unique(
    inputs: Sequence[Contents], progress: Progress | None = None
) -> tuple[list[Contents], int]:
    """Return `inputs` without their spare copies, and without the places of games that are lost.

    The losses of a game that goes become its file's. The number returned counts the spare copies.
    """
    candidates, lost = _survey(inputs, progress)
    staying = {each.place for each in candidates} - spare_places(candidates)
    result, start = [], 0
    for each in inputs:
        places = range(start, start + each.size)
        kept = [i for i, place in zip(each.indices, places, strict=True) if place in staying]
        told = (p for place in places if place not in staying for p in lost.get(place, ()))
        result.append(replace(each.only(kept), problems=(*each.problems, *told)))
        start += each.size
    left = [each.header for each in result if each.size]
    with_remarks = [
        _with_header_dropped(after, left) if before.size and not after.size else after
        for before, after in zip(inputs, result, strict=True)
    ]
    return with_remarks, len(candidates) - len(staying)


def _with_header_dropped(emptied: Contents, left: Sequence[Header]) -> Contents:
    """Warn of what a file said about itself, if all its games went and no other file says it."""
    why = "all its games are spare copies"
    said_too = [
        name
        for name in HEADER_TEXTS
        if any(getattr(other, name) == getattr(emptied.header, name) for other in left)
    ]
    return emptied.with_problems(*header_dropped(emptied.header, said_too, why))


def _files(contents: Contents) -> Iterable[_File]:
    if isinstance(contents.source, _Joined):
        return [contents.source.files[index] for index in contents.indices]
    return repeat(_File(contents.header.title), contents.size)


def _survey(
    inputs: Sequence[Contents], progress: Progress | None
) -> tuple[list[Candidate], dict[int, list[Problem]]]:
    """Every game but those of which nothing is left, and the losses of each by its place."""
    candidates, lost = [], {}
    numbers: dict[tuple[_File, str], int] = {}
    total = sum(each.size for each in inputs)
    games = (pair for each in inputs for pair in zip(each.games(), _files(each), strict=True))
    for place, (game, source) in enumerate(with_progress(games, total, progress)):
        if game.status != "lost":
            # In JSON that was joined, a game's `file` still tells the first files apart.
            file = numbers.setdefault((source, game.file), len(numbers))
            candidates.append(
                Candidate(place, content_of(game), file, source.title, game.status, game.deleted)
            )
        if game.problems:
            lost[place] = [_of_dropped_game(problem) for problem in losses(game.problems)]
    return candidates, lost


def _of_dropped_game(problem: Problem) -> Problem:
    note = "" if problem.code == "lost_game" else " (in a spare copy)"
    return replace(problem, game=None, reason=problem.reason + note)
