"""Which piece letters comments use, going by how many of their moves are legal with each set."""

import re
from collections import Counter
from typing import Self

from sigmaconv.sidelines.glyphs import ENGLISH, FIGURINES
from sigmaconv.sidelines.move_text import Word, letter_of, pieces_of
from sigmaconv.sidelines.reader import CommentReader, Positions
from sigmaconv.sidelines.score import Score
from sigmaconv.sidelines.tokens import Run, tokens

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
# Looser than a side line's move: a threat, a tour (Nf3-g5-e6) or a list of pieces counts too.
_PIECE_LETTER = re.compile(
    r"(?<![^\W\d])[A-Z](?=[a-h]?[1-8]?[-–x×:]?[a-h][1-8](?:ch)?\b)"
    r"|(?:(?<=[a-h][18])|(?<=[a-h][18][=/(]))[A-Z](?=(?:ch)?\b)"  # A promotion.
)


class Evidence:
    """For each set, how many moves with one of its letters are legal."""

    def __init__(self) -> None:
        self._legal = Counter(dict.fromkeys(LANGUAGES, 0))
        self._foreign: set[str] = set()
        """The sets with a legal move that no English writer would type."""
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
        for letters in LANGUAGES:
            if not set(letters).isdisjoint(typed):
                played = CommentReader(positions, ply, _PIECES[letters]).read(comment).played
                words = [step.word for step in played if letter_of(step.word) in set(letters)]
                self._legal[letters] += len(words)
                if not all(map(_may_be_english, words)):
                    self._foreign.add(letters)

    def likeliest(self) -> tuple[str, ...]:
        """Return the sets with the most legal moves: English, unless others are clearly ahead."""
        most = max(self._legal.values())
        best = tuple(letters for letters, legal in self._legal.items() if legal == most)
        lead = most - self._legal[ENGLISH]
        # One slip, such as Rf1 for Kf1, must not turn English into French.
        return best if lead > 1 or (lead and self._foreign.intersection(best)) else (ENGLISH,)


def with_figurines(game: Score, letters: tuple[str, ...]) -> list[str]:
    """Return the comments with figurines in their moves. `letters` are as for `find_lines`."""
    pieces = pieces_of(letters or Evidence().add(game).likeliest())
    table = {own: FIGURINES[ENGLISH.index(piece)] for own, piece in pieces.items() if piece}
    return [_PIECE_LETTER.sub(lambda m: table.get(m[0], m[0]), text) for text in game.comments]


def _may_be_english(word: Word) -> bool:
    """Whether its letter is an English piece's, or it may be a pawn's move: `Pc3`, `Cxd4`."""
    letter = letter_of(word)
    is_next_file = word["link"] == "x" and abs(ord(letter.lower()) - ord(word["target"][0])) == 1
    return letter in ENGLISH or letter == "P" or is_next_file
