"""What one Sigma file holds, for the overview of a whole archive."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from sigmaconv.migration.manifest import FileRecord
from sigmaconv.model.contents import Contents
from sigmaconv.model.game import Game
from sigmaconv.model.problems import Problem, with_code
from sigmaconv.pipeline.finding.samples import Sampler

PLAYERS_KEPT = 20


def with_holdings(
    record: FileRecord, contents: Contents, problems: Iterable[Problem]
) -> FileRecord:
    """Return `record` with what was saved of `contents`, given the `problems` of their export."""
    sampler = Sampler(contents)
    if contents.library:
        return replace(record, positions=len(contents.library.positions), samples=sampler.samples())
    lost = {problem.game for problem in with_code(problems, "lost_game")}
    saved = contents.only([i for i in contents.indices if contents.source.number(i) not in lost])
    years, players, pages = set[int](), Counter[str](), 0
    for game, is_page in _games(saved):
        sampler.add(game)
        pages += is_page
        if not is_page:
            years.update([game.year] if game.year else [])
            players.update(name.strip() for name in (game.white, game.black) if name.strip("? "))
    return replace(
        record,
        title=contents.header.title,
        games=contents.size,
        pages=pages,
        years=(min(years), max(years)) if years else (),
        players=tuple(players.most_common(PLAYERS_KEPT)),
        samples=sampler.samples(),
    )


def _games(contents: Contents) -> Iterator[tuple[Game, bool]]:
    """Yield each game, perhaps only its tags, and whether it is only a page of text."""
    undecided = []  # Only these can be text, which spares decoding the others.
    for index, game in zip(contents.indices, contents.tags(), strict=True):
        if game.result == "*":
            undecided.append(index)
        else:
            yield game, False
    for game in contents.only(undecided).games():
        yield game, not (game.moves or game.fen or game.damage)
