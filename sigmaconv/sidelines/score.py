"""The finder's input: a position, moves and comments."""

from collections.abc import Sequence
from typing import NamedTuple


class Score(NamedTuple):
    """A game as the finder needs it."""

    fen: str | None
    """Its start; None for the normal one."""
    moves: Sequence[str]
    """In UCI."""
    comments: Sequence[str]
    """By ply: the first stands before any move."""
