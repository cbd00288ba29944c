"""An opening library as immutable values. Fields are named as in its JSON."""

from dataclasses import dataclass, field
from typing import Literal

from sigmaconv.model.problems import Problem
from sigmaconv.model.text import counted

VERDICT_NAGS = {1: 10, 2: 13, 3: 14, 4: 16, 5: 18, 6: 44, 7: 15, 8: 17, 9: 19, 10: 45}
"""Sigma's verdicts. 0 means that the position is not to be played for."""


@dataclass(frozen=True, slots=True)
class Branch:
    uci: str
    san: str
    to: int
    """An index into the library's positions."""


@dataclass(frozen=True, slots=True)
class Position:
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
    """The start position is the first."""

    positions: tuple[Position, ...]
    unreached: tuple[Unreached, ...] = ()
    description: str = ""
    format: str = field(default="json", compare=False)
    problems: tuple[Problem, ...] = field(default=(), compare=False)

    def __repr__(self) -> str:
        positions = counted(len(self.positions), "position")
        return f"<Library: {positions}, {len(self.unreached):,} unreached>"
