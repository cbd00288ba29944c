"""Variations as PGN holds them."""

from collections.abc import Iterable
from dataclasses import dataclass, field


@dataclass
class SideMove:
    """A move in a tree of variations, made after `ply` half-moves."""

    ply: int
    uci: str
    san: str
    nag: int | None = None
    replies: dict[str, "SideMove"] = field(default_factory=dict)
    """By their UCI. The first is the one that the variation goes on with."""


def descendants(nodes: Iterable[SideMove]) -> list[SideMove]:
    """Return `nodes` and all below them, each after its parent."""
    found = list(nodes)
    for node in found:
        found += node.replies.values()
    return found
