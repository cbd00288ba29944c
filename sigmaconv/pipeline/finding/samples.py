"""A few of a file's own words, by which a person can tell which script it is in."""

import re
from collections.abc import Iterable
from heapq import nlargest
from operator import attrgetter

from sigmaconv.model.contents import Contents
from sigmaconv.model.game import HEADER_TEXTS, TEXT_TAGS, Game

_SAMPLES, _NAMES_SHOWN = 2, 3
_names = attrgetter(*TEXT_TAGS)
_WORD = re.compile(r"\S+", re.ASCII)  # What is a no-break space here is a letter in another script.
_TELLING = re.compile(r"[^\0-\x7f‘’“”–—…•\xa0]")  # Most scripts of the Mac share these marks.


def most_foreign(texts: Iterable[str]) -> list[str]:
    """Return a few of `texts` that have letters beyond ASCII, those with the most first."""
    telling = {text: "".join(_TELLING.findall(text)) for text in dict.fromkeys(texts)}
    with_letters = (text for text, chars in telling.items() if any(map(str.isalpha, chars)))
    return nlargest(_NAMES_SHOWN, with_letters, key=lambda text: len(telling[text]))


class Sampler:
    """Keeps the first texts that depend on the script: names, or else words, or else marks."""

    def __init__(self, contents: Contents) -> None:
        self._names: list[str] = []
        self._words: list[str] = []
        self._marked: list[str] = []
        self._add_words(getattr(contents.header, name) for name in HEADER_TEXTS)
        if library := contents.library:
            self._add_words([library.description, *(each.comment for each in library.positions)])

    def add(self, game: Game) -> None:
        self._keep(self._names, _names(game))
        if len(self._words) < _SAMPLES:
            self._add_words([game.comment, *(move.comment for move in game.moves if move.comment)])

    def samples(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self._names + self._words + self._marked))[:_SAMPLES]

    def _add_words(self, texts: Iterable[str]) -> None:
        words = (word for text in texts if not text.isascii() for word in _WORD.findall(text))
        self._keep(self._words, words)

    def _keep(self, telling: list[str], texts: Iterable[str]) -> None:
        for text in texts:
            if len(telling) == _SAMPLES:
                return
            if not text.isascii():
                kept = telling if _TELLING.search(text) else self._marked
                if len(kept) < _SAMPLES and text not in kept:
                    kept.append(text)
