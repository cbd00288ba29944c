"""Which copies of a game are spare: a game that is kept holds everything that they hold."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cache
from itertools import takewhile
from typing import NamedTuple

from sigmaconv.pipeline.picking.content import Fact, GameContent

_BEST_FIRST = ("ok", "recovered", "partial")
_CROWD = 8
"""The size of a group of games with the same moves at which it is indexed by their facts."""


class Candidate(NamedTuple):
    place: int
    """Counted from 0 through all inputs."""
    content: GameContent
    file: int
    """A number for the file that it lies in."""
    title: str
    """That file's."""
    status: str
    deleted: bool


def spare_places(candidates: Sequence[Candidate]) -> set[int]:
    """Return the places of the games that go."""
    # In this order, whatever can stand for a game is settled before it.
    ranked = sorted(candidates, key=_rank, reverse=True)
    lines = sorted({each.content.line for each in candidates})
    remains = {s for each in candidates if each.content.is_partial for s in each.content.snippets()}
    kept, gone, spare = _GameIndex(lines, remains), _GameIndex(lines, remains), set()
    held: dict[int, set[int]] = defaultdict(set)
    for game in (each for each in ranked if each.content.has_moves):
        rival = next((each for each in kept.rivals(game) if _includes(each, game)), None)
        (gone if rival else kept).add(game)
        held[game.file].add((rival or game).place)
        if rival:
            spare.add(game.place)
    pages = [each for each in ranked if not each.content.has_moves]
    return spare | _spare_pages(pages, kept, gone, held)


def _spare_pages(
    pages: Sequence[Candidate], kept: "_GameIndex", gone: "_GameIndex", held: dict[int, set[int]]
) -> set[int]:
    """Return the places of the entries without moves that go, as copies from the same book.

    A book may repeat a heading or a diagram on purpose, and two books may share one by chance.
    `held` has, for each file, the places of the kept games that it has a copy of.
    """
    pages_in: dict[int, set[Hashable]] = defaultdict(set)
    for page in pages:
        pages_in[page.file].add(_key(page))

    @cache
    def are_copies(ours: int, theirs: int) -> bool:
        if held[ours] or held[theirs]:
            return not held[ours].isdisjoint(held[theirs])
        return pages_in[ours] == pages_in[theirs]

    def is_from_a_copy(rival: Candidate, page: Candidate) -> bool:
        if rival.file == page.file or rival.title != page.title:
            return False
        return bool(page.title) or page.content.is_partial or are_copies(page.file, rival.file)

    spare, added = set(), set()
    for page in pages:
        # Damage may have taken its moves, and the only copy in another file may be a spare one.
        indexes = (kept, gone) if page.content.is_partial else (kept,)
        rivals = (rival for index in indexes for rival in index.rivals(page))
        if any(is_from_a_copy(rival, page) and _includes(rival, page) for rival in rivals):
            spare.add(page.place)
        elif (page.file, _key(page)) not in added:
            added.add((page.file, _key(page)))
            kept.add(page)
    return spare


class _GameIndex:
    """An index of games, which finds those that may include another without trying all."""

    def __init__(self, sorted_lines: list[str], snippets: set[Fact]) -> None:
        """Of the snippets of its games, only those among `snippets` will be looked up."""
        self._lines, self._snippets = sorted_lines, snippets
        self._by_line: dict[str, list[Candidate]] = {}
        self._by_fact: dict[tuple[str, Fact], dict[int, Candidate]] = defaultdict(dict)
        """The games with a line and a fact, by their places."""

    def add(self, game: Candidate) -> None:
        line = game.content.line
        alike = self._by_line.setdefault(line, [])
        alike.append(game)
        if len(alike) >= _CROWD:
            for each in alike if len(alike) == _CROWD else [game]:
                snippets = self._snippets and self._snippets & each.content.snippets()
                for fact in ("title", each.title), *each.content.facts(), *snippets:
                    self._by_fact[line, fact][each.place] = each

    def rivals(self, game: Candidate) -> Iterator[Candidate]:
        """Yield every game that includes `game`, and perhaps some others."""
        title = [] if game.content.has_moves else [("title", game.title)]
        for line in self._lines_for(game.content):
            alike = self._by_line.get(line, [])
            if len(alike) >= _CROWD and (facts := [*game.content.sure_facts(), *title]):
                rarest, *rest = sorted((self._by_fact.get((line, f), {}) for f in facts), key=len)
                yield from (rarest[at] for at in rarest if all(at in games for games in rest))
            else:
                yield from alike

    def _lines_for(self, content: GameContent) -> Iterable[str]:
        """Return the lines of which a game must have one, to include `content`."""
        lines = self._lines
        if not content.is_partial:
            return [content.line]
        if content.line == ":":
            return lines
        following = map(lines.__getitem__, range(bisect_left(lines, content.line), len(lines)))
        return takewhile(lambda line: line.startswith(content.line), following)


def _rank(game: Candidate) -> tuple[int, ...]:
    status = _BEST_FIRST.index(game.status)
    return not game.deleted, *game.content.completeness, -status, -game.place


def _includes(rival: Candidate, game: Candidate) -> bool:
    """Whether `rival` can stand for `game`. A deleted game never displaces a live one."""
    return (game.deleted or not rival.deleted) and rival.content.includes(game.content)


def _key(page: Candidate) -> Hashable:
    return page.content.line, frozenset(page.content.facts())
