"""Players' names as people type them, and the spellings that a collection has of them."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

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
        self._wanted, self._sides = wanted, sides
        as_typed = "|".join(re.escape(folded(name)) for name in wanted)
        in_words = "|".join(order for name in wanted for order in _orders(name))
        template = r"(?<!\w)(?:{})(?!\w)" if whole_words else "{}"
        self._as_typed = re.compile(template.format(as_typed))
        self._in_words = re.compile(template.format(in_words)) if in_words else None
        self._is_picked: dict[str, bool] = {}
        self._left_out = Counter[str]()

    def __call__(self, game: Game) -> bool:
        names = [getattr(game, side) for side in self._sides]
        if any(map(self._picks, names)):
            return True
        self._left_out.update(names)
        return False

    def other_spellings(self) -> str:
        """Return, in words, those of a wanted surname that were not picked; empty if none."""
        picked = [name for name, is_picked in self._is_picked.items() if is_picked]
        surnames = {surname for name in self._wanted for surname in _surnames(name, picked)}
        return self._listed([name for name in self._left_out if surnames & set(_words(name))])

    def nearest(self) -> str:
        """Return, in words, the spellings that are most like those wanted, if none was picked."""
        from difflib import get_close_matches  # Only an error needs it.

        if any(self._is_picked.values()):
            return ""
        known = {word for name in self._left_out for word in _words(name)}
        typed = {word for name in self._wanted for word in _words(name) if len(word) > 2}
        near = {each for word in typed for each in get_close_matches(word, known, 2, 0.75)}
        shared = {name: sum(map(len, near & set(_words(name)))) for name in self._left_out}
        most = max(shared.values(), default=0)
        return self._listed([name for name, size in shared.items() if size and size == most])

    def _picks(self, name: str) -> bool:
        if name not in self._is_picked:
            by_words = self._in_words and self._in_words.search(" ".join(_words(name)))
            self._is_picked[name] = bool(by_words or self._as_typed.search(folded(name)))
        return self._is_picked[name]

    def _listed(self, names: list[str]) -> str:
        names.sort(key=self._left_out.__getitem__, reverse=True)
        listed = ", ".join(f'"{name}" ({self._left_out[name]:,})' for name in names[:_MAX_NAMED])
        return listed + (f" and {len(names) - _MAX_NAMED:,} more" if names[_MAX_NAMED:] else "")


def _words(name: str) -> list[str]:
    """Return a name without its punctuation. An apostrophe parts no words, as in O'Kelly."""
    return re.findall("[a-z0-9]+", re.sub("['`]", "", folded(name)))


def _orders(name: str) -> list[str]:
    """Return patterns for a name as it was typed, and with each later word in front."""
    words = _words(name)
    turned = [r"\b" + " ".join(words[at:] + words[:at]) for at in range(1, len(words))]
    return [" ".join(words), *turned] if words else []


def _surnames(name: str, picked: Iterable[str]) -> set[str]:
    """Return the words of `name` that may be its surname. A comma tells, there or in a spelling."""
    words = _words(name)
    before_commas = (each.partition(",")[0] for each in (name, *picked) if "," in each)
    surnames = {word for part in before_commas for word in _words(part)[-1:] if word in words}
    return {word for word in surnames or {*words[:1], *words[-1:]} if len(word) > 1}
