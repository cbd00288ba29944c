"""Picking by player, and the spellings that a collection has of each name."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial

from sigmaconv.model.errors import OptionError
from sigmaconv.model.game import Game
from sigmaconv.pipeline.picking.names import finds, words_of


def count_players(games: Iterable[Game]) -> dict[str, int]:
    """Return each spelling of a player's name with its games, the most frequent first."""
    counts = Counter(name for game in games for name in {game.white, game.black})
    named = ((name, count) for name, count in counts.items() if name.strip("? "))
    return dict(sorted(named, key=lambda pair: (-pair[1], pair[0])))


def listed_spellings(counts: Sequence[tuple[str, int]], limit: int = 8) -> str:
    """Return the first spellings with their games, in words."""
    listed = ", ".join(f'"{name}" ({count:,})' for name, count in counts[:limit])
    return listed + (f" and {len(counts) - limit:,} more" if counts[limit:] else "")


class NameTest:
    """The test that a game has one of the `wanted` names on one of `sides`.

    It counts the spellings that it meets, so that it can say afterwards which it left out.
    """

    def __init__(self, wanted: Sequence[str], sides: Sequence[str], whole_words: bool) -> None:
        if not wanted or not all(map(words_of, wanted)):
            raise OptionError(f"there is nothing to search for in {', '.join(wanted)!r}")
        self._tests = {name: partial(finds, words_of(name), whole_words) for name in wanted}
        self._sides = sides
        self._picked_by: dict[str, list[str]] = {}
        self._left_out = Counter[str]()

    def __call__(self, game: Game) -> bool:
        spellings = [getattr(game, side) for side in self._sides]
        finders = [name for each in spellings for name in self.finders(each)]
        if not finders:
            self._left_out.update(spellings)
        return bool(finders)

    def finders(self, stored: str) -> list[str]:
        """Return the wanted names that find a `stored` one."""
        if stored not in self._picked_by:
            self._picked_by[stored] = [name for name, fits in self._tests.items() if fits(stored)]
        return self._picked_by[stored]

    def remarks(self) -> list[str]:
        """Return, in words, the wanted names that fit nobody, and the spellings left out."""
        said, surnames = [], set()
        for name in self._tests:
            if picked := [each for each, names in self._picked_by.items() if name in names]:
                surnames |= _surnames(name, picked)
            else:
                said.append(self._nearest(name))
        if others := [each for each in self._left_out if surnames & set(words_of(each))]:
            advice = "repeat the option for any that is the same person"
            said.append(f"did not pick {self._listed(others)}; {advice}")
        return said

    def _nearest(self, name: str) -> str:
        from difflib import get_close_matches  # Seldom needed.

        known = {word for each in self._left_out for word in words_of(each)}
        typed = (word for word in words_of(name) if len(word) > 2)
        near = {each for word in typed for each in get_close_matches(word, known, 2, 0.75)}
        shared = {each: sum(map(len, near & set(words_of(each)))) for each in self._left_out}
        most = max(shared.values(), default=0)
        nearest = self._listed([each for each, size in shared.items() if size and size == most])
        hint = f"; the nearest names, with their games, are {nearest}" if nearest else ""
        return f'found no "{name}"{hint}'

    def _listed(self, names: list[str]) -> str:
        return listed_spellings(Counter({n: self._left_out[n] for n in names}).most_common())


def _surnames(name: str, picked: Sequence[str]) -> set[str]:
    """Return the words of `name` that may be its surname. A comma tells, there or in a spelling."""
    words = words_of(name)
    before_commas = (each.partition(",")[0] for each in (name, *picked) if "," in each)
    surnames = {word for part in before_commas for word in words_of(part)[-1:] if word in words}
    # Else the first or the last, but not one that a spelling shortens to an initial.
    ends = {words[0], words[-1]}.intersection(*map(words_of, picked))
    return {word for word in surnames or ends if not word.endswith(".")}
