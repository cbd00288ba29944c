"""A few of a file's own words, by which a person can tell which script it is in."""

from collections.abc import Iterable

from sigmaconv.model.contents import Contents
from sigmaconv.model.game import Game

_SAMPLES = 2


class Sampler:
    """Keeps the first texts that depend on the script: names or, for want of those, words."""

    def __init__(self, contents: Contents) -> None:
        self._names: list[str] = []
        self._words: list[str] = []
        notes = [each.comment for each in contents.library.positions] if contents.library else []
        self._add_words([contents.header.title, contents.header.author, *notes])

    def add(self, game: Game) -> None:
        _keep(self._names, (game.white, game.black, game.event, game.site, game.heading))
        if len(self._words) < _SAMPLES:
            self._add_words([game.comment, *(move.comment for move in game.moves if move.comment)])

    def samples(self) -> tuple[str, ...]:
        return tuple((self._names + self._words)[:_SAMPLES])

    def _add_words(self, texts: Iterable[str]) -> None:
        _keep(self._words, (word for text in texts if not text.isascii() for word in text.split()))


def _keep(kept: list[str], texts: Iterable[str]) -> None:
    for text in texts:
        if len(kept) == _SAMPLES:
            return
        if not text.isascii() and text not in kept:
            kept.append(text)
