"""What one Sigma file holds, for the overview of a whole archive."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from sigmaconv.model.contents import Contents
from sigmaconv.model.game import Game
from sigmaconv.model.problems import Problem, with_code

PLAYERS_KEPT = 20


class Holdings(NamedTuple):
    """Named as in `FileRecord`."""

    pages: int | None = None
    years: tuple[int, ...] = ()
    players: tuple[tuple[str, int], ...] = ()
    positions: int | None = None


def holdings_of(contents: Contents, problems: Iterable[Problem]) -> Holdings:
    """Return what was saved of `contents`, given the `problems` of converting them."""
    if contents.library:
        return Holdings(positions=len(contents.library.positions))
    lost = {problem.game for problem in with_code(problems, "lost_game")}
    saved = contents.only([i for i in contents.indices if contents.source.number(i) not in lost])
    years, players, played = set[int](), Counter[str](), 0
    for game in _without_pages(saved):
        years.update([game.year] if game.year else [])
        players.update(name.strip() for name in (game.white, game.black) if name.strip("? "))
        played += 1
    span = (min(years), max(years)) if years else ()
    return Holdings(saved.size - played, span, tuple(players.most_common(PLAYERS_KEPT)))


def _without_pages(contents: Contents) -> Iterator[Game]:
    undecided = []  # Only these can be text, which spares decoding the others.
    for index, game in zip(contents.indices, contents.tags(), strict=True):
        if game.result == "*":
            undecided.append(index)
        else:
            yield game
    games = contents.only(undecided).games()
    yield from (game for game in games if game.moves or game.fen or game.damage)
