"""An opening library as immutable values. Fields are named as in its JSON."""

from dataclasses import dataclass, field
from typing import Literal

from sigmaconv.model.problems import Problem
from sigmaconv.model.text import counted

VERDICT_NAGS = {1: 10, 2: 13, 3: 14, 4: 16, 5: 18, 6: 44, 7: 15, 8: 17, 9: 19, 10: 45}
"""Sigma's verdicts. 0 means that the position is not to be played for."""


@dataclass(frozen=True, slots=True)
class Branch:
    """A move of an opening library: `uci`, `san`, and the position that it leads `to`."""

    uci: str
    san: str
    to: int
    """An index into the library's positions."""


@dataclass(frozen=True, slots=True)
class Position:
    """A position of an opening library.

    Attributes:
        fen: The position.
        verdict: Sigma's, from 1 to 10 (see docs/opening-libraries.md); 0 for "do not play".
        eco, comment: Its note; either may be empty.
        moves: A `Branch` for each move from here that stays in the library.
    """

    fen: str
    verdict: int = 0
    eco: str = ""
    comment: str = ""
    moves: tuple[Branch, ...] = ()


@dataclass(frozen=True, slots=True)
class Unreached:
    """An entry that no line from the start leads to. In a damaged tree, it has no hash."""

    turn: Literal["white", "black"]
    hash: int | None = None
    verdict: int = 0
    eco: str = ""
    comment: str = ""


@dataclass(frozen=True, repr=False)
class Library:
    """An opening library, as `read_library` returns it: positions joined by moves.

    Attributes:
        positions: Each `Position` that a line from the start leads to. The start is the first.
        unreached: The entries that no line leads to.
        description: The author's text about it.
        format: What it was read from, such as `"lb6"`.
        problems: What is odd or lost in it.

    For example, `[move.san for move in library.positions[0].moves]` gives its first moves.
    """

    positions: tuple[Position, ...]
    unreached: tuple[Unreached, ...] = ()
    description: str = ""
    format: str = field(default="json", compare=False)
    problems: tuple[Problem, ...] = field(default=(), compare=False)

    def __repr__(self) -> str:
        positions = counted(len(self.positions), "position")
        return f"<Library: {positions}, {len(self.unreached):,} unreached>"
