"""The scripts that a file's text may be in, each with some of its own words as a sample."""

from collections.abc import Iterable
from dataclasses import dataclass

from sigmaconv import Game

SCRIPTS = {
    "mac_roman": "Western European (the usual)",
    "mac_latin2": "Central European",
    "mac_cyrillic": "Cyrillic",
    "mac_greek": "Greek",
    "mac_iceland": "Icelandic",
    "mac_turkish": "Turkish",
    "shift_jis": "Japanese",
    "latin-1": "Western, imported from PGN",
    "cp1251": "Cyrillic, imported from PGN",
    "utf-8": "Unicode, imported from PGN",
}
USUAL = next(iter(SCRIPTS))

_SAMPLES = 2
_SAMPLE_LENGTH = 24


@dataclass
class Script:
    codec: str
    name: str
    sample: str


class Sampler:
    """Keeps the first texts that depend on the script: names or, for want of those, words.

    What it is given must have been read in the usual script, which keeps every byte apart.
    """

    def __init__(self) -> None:
        self._names: list[str] = []
        self._words: list[str] = []

    def add_game(self, game: Game) -> None:
        _keep(self._names, (game.white, game.black, game.event, game.site, game.heading))
        self.add_texts([game.comment, *(move.comment for move in game.moves if move.comment)])

    def add_texts(self, texts: Iterable[str]) -> None:
        _keep(self._words, (word for text in texts if not text.isascii() for word in text.split()))

    def scripts(self) -> list[Script]:
        """None at all, if the text would be the same in each."""
        stored = [text.encode(USUAL) for text in (self._names + self._words)[:_SAMPLES]]
        return [Script(*each, _sample(stored, each[0])) for each in SCRIPTS.items() if stored]


def _keep(kept: list[str], texts: Iterable[str]) -> None:
    for text in texts:
        if len(kept) == _SAMPLES:
            return
        if not text.isascii() and text not in kept:
            kept.append(text)


def _sample(stored: Iterable[bytes], codec: str) -> str:
    texts = (each.decode(codec, "replace") for each in stored)
    sample = " · ".join(text[:_SAMPLE_LENGTH] for text in texts)
    return "".join(char if char.isprintable() else "\N{REPLACEMENT CHARACTER}" for char in sample)
