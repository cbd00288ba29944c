"""Which piece letters comments use, going by how many of their moves are legal with each set."""

from collections import Counter
from typing import Self

from sigmaconv.sidelines.move_text import letter_of, pieces_of
from sigmaconv.sidelines.reader import Positions, Reader
from sigmaconv.sidelines.score import Score
from sigmaconv.sidelines.tokens import Run, tokens

ENGLISH = "KQRBN"
LANGUAGES = {
    ENGLISH: "English",
    "KDTLS": "German or Scandinavian",
    "KDTLP": "Dutch",
    "KDTLR": "Finnish",
    "KDHBR": "Icelandic",
    "RDTFC": "French",
    "RDTAC": "Italian or Spanish",
    "RDTBC": "Portuguese",
    "RDTNC": "Romanian",
    "KDVSJ": "Czech",
    "KHWGS": "Polish",
    "KVBFH": "Hungarian",
}
"""Sigma's sets of letters, for king, queen, rook, bishop and knight."""

_PIECES = {letters: pieces_of([letters]) for letters in LANGUAGES}


class Evidence:
    """For each set, the letters of the moves that are legal with it."""

    def __init__(self) -> None:
        self._legal = {letters: Counter[str]() for letters in LANGUAGES}
        self.characters = self.moves = 0
        """How much it has read."""

    def add(self, game: Score) -> Self:
        positions = Positions(game)
        for ply, text in enumerate(game.comments):
            if text:
                self._add_comment(text, ply, positions)
        return self

    def _add_comment(self, text: str, ply: int, positions: Positions) -> None:
        comment = list(tokens(text))
        runs = (run for run in comment if isinstance(run, Run) and run.ply is not None)
        typed = [letter_of(word) for run in runs for word in run.words]
        self.characters += len(text)
        self.moves += len(typed)
        for letters, legal in self._legal.items():
            if not set(letters).isdisjoint(typed):
                played = Reader(positions, ply, _PIECES[letters]).read(comment).played
                legal.update(filter(set(letters).__contains__, (letter_of(s.word) for s in played)))

    def likeliest(self) -> tuple[str, ...]:
        """Return the sets with the most legal moves: English, unless others are clearly ahead."""
        most = max(legal.total() for legal in self._legal.values())
        best = {letters: legal for letters, legal in self._legal.items() if legal.total() == most}
        lead = most - self._legal[ENGLISH].total()
        # One slip, such as Rf1 for Kf1, must not turn English into French.
        is_foreign = any(legal.keys() - set(ENGLISH) for legal in best.values())
        return tuple(best) if lead > 1 or (lead and is_foreign) else (ENGLISH,)
