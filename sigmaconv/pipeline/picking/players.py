"""Players' names as people type them, and the spellings that a collection has of them."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from sigmaconv.model.errors import OptionError
from sigmaconv.model.game import Game
from sigmaconv.model.text import folded

_MAX_NAMED = 8


def count_players(games: Iterable[Game]) -> dict[str, int]:
    """Return each spelling of a player's name with its games, the most frequent first."""
    counts = Counter(name for game in games for name in {game.white, game.black})
    named = ((name, count) for name, count in counts.items() if name.strip("? "))
    return dict(sorted(named, key=lambda pair: (-pair[1], pair[0])))


class NameTest:
    """The test that a game has one of the `wanted` names on one of `sides`.

    It counts the spellings that it meets, so that it can say afterwards which it left out.
    """

    def __init__(self, wanted: Sequence[str], sides: Sequence[str], whole_words: bool) -> None:
        if not wanted or not all(map(folded, wanted)):
            raise OptionError(f"there is nothing to search for in {', '.join(wanted)!r}")
        self._tests = {name: _test_for(name, whole_words) for name in wanted}
        self._sides = sides
        self._picked_by: dict[str, list[str]] = {}
        """For each spelling that it has met, the wanted names that fit it."""
        self._left_out = Counter[str]()

    def __call__(self, game: Game) -> bool:
        spellings = [getattr(game, side) for side in self._sides]
        for each in spellings:
            if each not in self._picked_by:
                self._picked_by[each] = [name for name, fits in self._tests.items() if fits(each)]
        if any(map(self._picked_by.__getitem__, spellings)):
            return True
        self._left_out.update(spellings)
        return False

    def remarks(self) -> list[str]:
        """Return, in words, the wanted names that fit nobody, and the spellings left out."""
        picked = [spelling for spelling, names in self._picked_by.items() if names]
        found = {name for names in self._picked_by.values() for name in names}
        said = [self._nearest(name) for name in self._tests if name not in found]
        surnames = {surname for name in found for surname in _surnames(name, picked)}
        if others := [each for each in self._left_out if surnames & set(_words(each))]:
            advice = "repeat the option for any that is the same person"
            said.append(f"did not pick {self._listed(others)}; {advice}")
        return said

    def _nearest(self, name: str) -> str:
        from difflib import get_close_matches  # Seldom needed.

        known = {word for each in self._left_out for word in _words(each)}
        typed = (word for word in _words(name) if len(word) > 2)
        near = {each for word in typed for each in get_close_matches(word, known, 2, 0.75)}
        shared = {each: sum(map(len, near & set(_words(each)))) for each in self._left_out}
        most = max(shared.values(), default=0)
        nearest = self._listed([each for each, size in shared.items() if size and size == most])
        hint = f"; the nearest names, with their games, are {nearest}" if nearest else ""
        return f'found no "{name}"{hint}'

    def _listed(self, names: list[str]) -> str:
        names.sort(key=self._left_out.__getitem__, reverse=True)
        listed = ", ".join(f'"{name}" ({self._left_out[name]:,})' for name in names[:_MAX_NAMED])
        return listed + (f" and {len(names) - _MAX_NAMED:,} more" if names[_MAX_NAMED:] else "")


def _test_for(name: str, whole_words: bool) -> Callable[[str], bool]:
    """Return the test that a spelling holds `name`: just as typed, or as words in either order."""
    words, template = _words(name), r"(?<!\w)(?:{})(?!\w)" if whole_words else "{}"
    orders = [words[at:] + words[:at] for at in range(len(words))]
    patterns = [" ".join(order) for order in orders[:1]]
    # Else "Tal, M" would find Adam Talbot.
    patterns += [r"\b" + " ".join(order) for order in orders[1:]]
    # Whole words may be parted otherwise, as "M.N." and "MN" are.
    patterns += [r"\b" + " ?".join("".join(order)) + r"\b" for order in orders]
    as_typed = re.compile(template.format(re.escape(folded(name))))
    as_words = re.compile(template.format("|".join(patterns)))
    return lambda spelling: bool(
        as_typed.search(folded(spelling)) or (words and as_words.search(" ".join(_words(spelling))))
    )


def _words(name: str) -> list[str]:
    """Return a name without its punctuation. An apostrophe parts no words, as in O'Kelly."""
    return re.findall("[a-z0-9]+", re.sub("['`]", "", folded(name)))


def _surnames(name: str, picked: Iterable[str]) -> set[str]:
    """Return the words of `name` that may be its surname. A comma tells, there or in a spelling."""
    words = _words(name)
    before_commas = (each.partition(",")[0] for each in (name, *picked) if "," in each)
    surnames = {word for part in before_commas for word in _words(part)[-1:] if word in words}
    return {word for word in surnames or {*words[:1], *words[-1:]} if len(word) > 1}
