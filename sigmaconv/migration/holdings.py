"""What one Sigma file holds, for the overview of a whole archive."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from sigmaconv.model.contents import Contents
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
    years, players, undecided = set[int](), Counter[str](), []
    for index, game in zip(saved.indices, saved.tags(), strict=True):
        years.update([game.year] if game.year else [])
        players.update(name.strip() for name in (game.white, game.black) if name.strip("? "))
        if game.result == "*":  # Only these can be text, which spares decoding the others.
            undecided.append(index)
    games = contents.only(undecided).games()
    pages = sum(not (game.moves or game.fen or game.damage) for game in games)
    span = (min(years), max(years)) if years else ()
    return Holdings(pages, span, tuple(players.most_common(PLAYERS_KEPT)))
